"""Names for the annotations of patches/, which are never evaluated. Importing the real ones would slow every start."""

Any = Callable = Iterable = Iterator = Mapping = Sequence = object
