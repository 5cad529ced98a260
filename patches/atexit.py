"""Functions to call at exit. A task ends without calling them."""

from __future__ import annotations

from _runtime import Any, Callable

_registered = []


def register(func: Callable, /, *args: Any, **keywords: Any) -> Callable:
    _registered.append((func, args, keywords))
    return func


def unregister(func: Callable, /) -> None:
    _registered[:] = [entry for entry in _registered if entry[0] != func]


def _run_exitfuncs() -> None:
    while _registered:
        func, args, keywords = _registered.pop()
        func(*args, **keywords)
