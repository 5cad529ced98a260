"""Columns and arrays of other libraries, as inputs and as results. No library is imported unless it is in use."""
