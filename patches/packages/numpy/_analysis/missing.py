"""The reductions that leave out NaNs."""

from __future__ import annotations

import warnings

from _runtime import Any

import numpy as np

from .lanes import delivered

__all__ = [
    *("nanargmax", "nanargmin", "nancumprod", "nancumsum", "nanmax", "nanmean", "nanmin", "nanprod", "nanstd"),
    *("nansum", "nanvar"),
]


def _filled(a: Any, filler: float) -> tuple[np.ndarray, Any]:
    """Gives the array with the filler in place of its NaNs, and where they were, or None if it can have none."""
    a = np.asanyarray(a)
    if a.dtype.kind not in "fcO":
        return a, None
    filled, missing = a.copy("K"), a != a
    filled[missing] = filler
    return filled, missing


def _warn(message: str) -> None:
    warnings.warn(message, RuntimeWarning, stacklevel=3)


def nansum(a: Any, axis: Any = None, dtype: Any = None, out: Any = None, keepdims: bool = False, **more: Any) -> Any:
    return np.asarray(_filled(a, 0)[0]).sum(axis, dtype, out, keepdims, **more)


def nanprod(a: Any, axis: Any = None, dtype: Any = None, out: Any = None, keepdims: bool = False, **more: Any) -> Any:
    return np.asarray(_filled(a, 1)[0]).prod(axis, dtype, out, keepdims, **more)


def nancumsum(a: Any, axis: int | None = None, dtype: Any = None, out: Any = None) -> np.ndarray:
    return _filled(a, 0)[0].cumsum(axis, dtype, out)


def nancumprod(a: Any, axis: int | None = None, dtype: Any = None, out: Any = None) -> np.ndarray:
    return _filled(a, 1)[0].cumprod(axis, dtype, out)


def _extreme(ufunc: np.ufunc, a: Any, axis: Any, out: Any, keepdims: bool, more: dict) -> Any:
    found = ufunc.reduce(np.asarray(a), axis, out=out, keepdims=keepdims, **more)
    if np.any(found != found):
        _warn("All-NaN slice encountered")
    return found


def nanmin(a: Any, axis: Any = None, out: Any = None, keepdims: bool = False, **more: Any) -> Any:
    return _extreme(np.fmin, a, axis, out, keepdims, more)


def nanmax(a: Any, axis: Any = None, out: Any = None, keepdims: bool = False, **more: Any) -> Any:
    return _extreme(np.fmax, a, axis, out, keepdims, more)


def _searchable(a: Any, filler: float, axis: int | None) -> np.ndarray:
    a, missing = _filled(a, filler)
    if missing is not None and a.size and np.any(np.all(missing, axis)):
        raise ValueError("All-NaN slice encountered")
    return a


def nanargmin(a: Any, axis: int | None = None, out: Any = None, *, keepdims: bool = False) -> Any:
    return np.argmin(_searchable(a, np.inf, axis), axis, out, keepdims=keepdims)


def nanargmax(a: Any, axis: int | None = None, out: Any = None, *, keepdims: bool = False) -> Any:
    return np.argmax(_searchable(a, -np.inf, axis), axis, out, keepdims=keepdims)


def _quotient(total: Any, count: Any) -> Any:
    """Divides in the precision of the total. A count that is not positive gives NaN."""
    quotient = total / np.where(count > 0, count, np.nan)
    return quotient.astype(total.dtype) if hasattr(total, "dtype") else quotient


def nanmean(
    a: Any, axis: Any = None, dtype: Any = None, out: Any = None, keepdims: bool = False, *, where: Any = True
) -> Any:
    a, missing = _filled(np.asarray(a), 0)
    if missing is None:
        return a.mean(axis, dtype, out, keepdims, where=where)
    count = np.sum(~missing & where, axis)
    if np.any(count == 0):
        _warn("Mean of empty slice")
    return delivered(_quotient(a.sum(axis, dtype, where=where), count), a, axis, keepdims, out)


def nanvar(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
    mean: Any = None,
    correction: float | None = None,
) -> Any:
    a, missing = _filled(np.asarray(a), 0)
    ddof = ddof if correction is None else correction
    if missing is None:
        return a.var(axis, dtype, out, ddof, keepdims, where=where, **({} if mean is None else {"mean": mean}))
    is_counted = ~missing & where
    if mean is None:
        mean = _quotient(a.sum(axis, dtype, keepdims=True, where=where), np.sum(is_counted, axis, keepdims=True))
    gaps, freedom = np.where(is_counted, a - mean, 0).astype(a.dtype), np.sum(is_counted, axis) - ddof
    if np.any(freedom <= 0):
        _warn("Degrees of freedom <= 0 for slice.")
    squares = (gaps * gaps.conj()).real if a.dtype.kind == "c" else gaps * gaps
    return delivered(_quotient(np.sum(squares, axis, dtype), freedom), a, axis, keepdims, out)


def nanstd(
    a: Any, axis: Any = None, dtype: Any = None, out: Any = None, ddof: float = 0, keepdims: bool = False, **more: Any
) -> Any:
    return np.sqrt(nanvar(a, axis, dtype, out, ddof, keepdims, **more), out=out)
