"""Gathers the public names of the array core: arrays, dtypes, scalars, ufuncs, reductions, shapes and sorting."""
