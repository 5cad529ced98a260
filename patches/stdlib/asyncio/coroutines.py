"""Tests for coroutines and coroutine functions."""

from __future__ import annotations

import inspect
from inspect import iscoroutine as iscoroutine

from _runtime import Any

_is_coroutine = object()  # unittest.mock marks its asynchronous mocks with this.


def iscoroutinefunction(func: Any) -> bool:
    return inspect.iscoroutinefunction(func) or getattr(func, "_is_coroutine", None) is _is_coroutine
