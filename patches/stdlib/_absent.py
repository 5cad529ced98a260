"""Placeholders for the SYSTEM_MODULES of prelude/modules/imports.py, so that packages which import one load."""

from __future__ import annotations

from _runtime import Any, Unsupported, load_module


class _Placeholder(type):
    """A class that can be named, subclassed and listed in an `except` clause. Any real use raises Unsupported."""

    def __getattr__(cls, name: str) -> Any:
        if (name.startswith("_") and not name.isupper()) or Exception not in cls.__bases__:
            raise AttributeError(f"{cls.__name__!r} has no attribute {name!r}")
        return placeholder(f"{cls.__name__}.{name}")

    def _refuse(cls, *args: Any, **keywords: Any) -> None:
        name = next(base for base in cls.__mro__ if Exception in base.__bases__).__name__
        if name.startswith("socket."):
            load_module("socket")._refuse(name.removeprefix("socket."))
        raise Unsupported(name)

    __call__ = __iter__ = __index__ = __or__ = __ror__ = _refuse


def placeholder(name: str) -> _Placeholder:
    return _Placeholder(name, (Exception,), {})
