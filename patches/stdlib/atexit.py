"""Functions to call when a script ends."""

from __future__ import annotations

import sys

from _runtime import Any, Callable, exit_calls, perform_effect


def register(func: Callable, /, *args: Any, **keywords: Any) -> Callable:
    if not callable(func):
        raise TypeError("the first argument must be callable")
    perform_effect(_add, (func, args, keywords))
    return func


def unregister(func: Callable, /) -> None:
    perform_effect(_remove, func)


def _add(call: tuple) -> None:
    exit_calls.append(call)


def _remove(func: Callable) -> None:
    exit_calls[:] = [entry for entry in exit_calls if entry[0] != func]


def _run_exitfuncs() -> None:
    while exit_calls:
        func, args, keywords = exit_calls.pop()
        try:
            func(*args, **keywords)
        except BaseException as failure:
            print("Exception ignored in atexit callback:", repr(failure), file=sys.stderr)
