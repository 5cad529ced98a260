"""Gathers the public names that are built on the array core: statistics, set operations, polynomials and the like.

Its modules may use `import numpy as np`, since every name of the core is bound before they load.
"""
