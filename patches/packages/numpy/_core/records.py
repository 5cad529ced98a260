"""recarray and record, whose fields are also attributes."""

from __future__ import annotations

from _runtime import Any, Unsupported, store_attribute

from .classes import ndarray, void
from .creation import empty
from .dtypes import as_dtype
from .layout import as_class, plain
from .printing import array2string

__all__ = ["recarray", "record"]


class _WithFieldAttributes:
    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        if name not in ("dtype", "_array") and name in (self.dtype.fields or ()):
            return self[name]
        raise AttributeError(f"{type(self).__name__} has no attribute {name}")

    def __setattr__(self, name: str, value: Any) -> None:
        if name != "_array" and name in (self.dtype.fields or ()):
            self[name] = value
        else:
            super().__setattr__(name, value)


class record(_WithFieldAttributes, void):
    __slots__ = ()
    __module__ = "numpy"


class recarray(_WithFieldAttributes, ndarray):
    __module__ = "numpy.rec"

    def __new__(cls, shape: Any, dtype: Any = None, *more: Any, **keywords: Any) -> recarray:
        if more or keywords:
            raise Unsupported("numpy.recarray with more than a shape and a dtype")
        return as_class(empty(shape, dtype), cls, None)

    def __array_finalize__(self, source: Any) -> None:
        if self.dtype.fields is not None and self.dtype.type is not record:
            store_attribute(self, "dtype", as_dtype((record, self.dtype)))

    def __getitem__(self, key: Any) -> Any:
        found = ndarray.__getitem__(self, key)
        return plain(found) if isinstance(found, ndarray) and found.dtype.fields is None else found

    def __repr__(self) -> str:
        text = array2string(self, separator=", ", prefix="rec.array(", suffix=",")
        return (
            f"rec.array({text},\n          dtype={as_dtype((void, self.dtype)) if self.dtype.fields else self.dtype})"
        )
