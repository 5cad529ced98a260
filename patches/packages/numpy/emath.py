"""numpy.emath: functions that give complex numbers where the real ones would give NaN."""

from __future__ import annotations

from _runtime import Any

import numpy as np

__all__ = ["arccos", "arcsin", "arctanh", "log", "log2", "log10", "logn", "power", "sqrt"]


def _widened(x: Any, is_bounded: bool = False) -> np.ndarray:
    """Makes the array complex if it has a negative number, or for a bounded domain one beyond 1."""
    x = np.asarray(x)
    if x.dtype.kind == "c" or not np.any(abs(x) > 1 if is_bounded else x < 0):
        return x
    return x.astype(np.complex64 if x.dtype.char in "fbBhH" else complex)


def sqrt(x: Any) -> Any:
    return np.sqrt(_widened(x))


def log(x: Any) -> Any:
    return np.log(_widened(x))


def log2(x: Any) -> Any:
    return np.log2(_widened(x))


def log10(x: Any) -> Any:
    return np.log10(_widened(x))


def logn(n: Any, x: Any) -> Any:
    return log(x) / log(n)


def power(x: Any, p: Any) -> Any:
    p = np.asarray(p)
    return np.power(_widened(x), p * 1.0 if p.dtype.kind == "i" and np.any(p < 0) else p)


def arccos(x: Any) -> Any:
    return np.arccos(_widened(x, True))


def arcsin(x: Any) -> Any:
    return np.arcsin(_widened(x, True))


def arctanh(x: Any) -> Any:
    return np.arctanh(_widened(x, True))
