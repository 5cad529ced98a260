"""Functions to call when a script ends."""

from __future__ import annotations

import sys

from _runtime import Any, Callable, exit_calls, is_loading_module


def register(func: Callable, /, *args: Any, **keywords: Any) -> Callable:
    if not callable(func):
        raise TypeError("the first argument must be callable")
    # Modules are shared with scripts that never import them.
    if not is_loading_module():
        exit_calls.append((func, args, keywords))
    return func


def unregister(func: Callable, /) -> None:
    exit_calls[:] = [entry for entry in exit_calls if entry[0] != func]


def _run_exitfuncs() -> None:
    while exit_calls:
        func, args, keywords = exit_calls.pop()
        try:
            func(*args, **keywords)
        except BaseException as failure:
            print("Exception ignored in atexit callback:", repr(failure), file=sys.stderr)
