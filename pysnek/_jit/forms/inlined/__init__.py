"""The natives that are done in line, if their arguments are of the simplest kinds. Importing this registers them."""

from pysnek._jit.forms.inlined import arithmetic, containers, instances, introspection, iterators, random

__all__ = ["arithmetic", "containers", "instances", "introspection", "iterators", "random"]
