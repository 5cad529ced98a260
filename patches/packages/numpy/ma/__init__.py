"""The everyday part of numpy.ma. Its other names raise Unsupported when they are used."""

from __future__ import annotations

from _runtime import Any, Callable

import numpy as np

from .._lacking import names_of
from ._array import (  # noqa: F401
    PARTIAL,
    MaskedArray,
    MaskError,
    applied,
    assembled,
    getdata,
    getmask,
    getmaskarray,
    masked,
    nomask,
)

masked_array, __getattr__ = MaskedArray, names_of(__name__)


def isMaskedArray(x: Any) -> bool:
    return isinstance(x, MaskedArray)


isMA = isMaskedArray


def is_masked(x: Any) -> bool:
    return bool(getmask(x).any())


def array(data: Any, dtype: Any = None, copy: bool = False, *, mask: Any = nomask, fill_value: Any = None) -> Any:
    return MaskedArray(data, mask, dtype, copy, fill_value=fill_value)


def filled(a: Any, fill_value: Any = None) -> np.ndarray:
    return array(a).filled(fill_value)


def count_masked(arr: Any, axis: Any = None) -> Any:
    return getmaskarray(arr).sum(axis)


def masked_where(condition: Any, a: Any, copy: bool = True) -> MaskedArray:
    condition = filled(condition, True)
    if condition.shape and condition.shape != getdata(a).shape:
        raise IndexError(f"the condition has the shape {condition.shape}, and the array {getdata(a).shape}")
    made = MaskedArray(a, condition, copy=copy)
    if not made.mask.any():
        made._mask = nomask
    if not copy and isinstance(a, MaskedArray):
        a.mask = made.mask
    return made


def masked_invalid(a: Any, copy: bool = True) -> MaskedArray:
    made = masked_where(~np.isfinite(getdata(a)), a, copy)
    made.mask = made.mask
    return made


def masked_equal(x: Any, value: Any, copy: bool = True) -> MaskedArray:
    return array(masked_where(getdata(x) == value, x, copy), fill_value=value)


def masked_values(x: Any, value: Any, rtol: float = 1e-5, atol: float = 1e-8, copy: bool = True) -> MaskedArray:
    data = filled(x, value)
    condition = np.isclose(data, value, rtol, atol) if data.dtype.kind == "f" else data == value
    return array(masked_where(condition, data, copy), fill_value=value)


def masked_inside(x: Any, v1: Any, v2: Any, copy: bool = True) -> MaskedArray:
    low, high = sorted([v1, v2])
    return masked_where((getdata(x) >= low) & (getdata(x) <= high), x, copy)


def masked_outside(x: Any, v1: Any, v2: Any, copy: bool = True) -> MaskedArray:
    low, high = sorted([v1, v2])
    return masked_where((getdata(x) < low) | (getdata(x) > high), x, copy)


def concatenate(arrays: Any, axis: int = 0) -> MaskedArray:
    data, mask = (np.concatenate(list(map(part, arrays)), axis) for part in (getdata, getmaskarray))
    return masked_where(mask, data)


def average(a: Any, axis: Any = None, weights: Any = None) -> Any:
    a = array(a)
    if weights is None:
        return a.mean(axis)
    weights = array(weights)
    if weights.shape != a.shape:
        if axis is None or weights.shape != (a.shape[axis],):
            raise ValueError("the weights must have the shape of the array, or the length of its axis")
        weights = weights.reshape(-1, *[1] * (a.ndim - 1 - axis % a.ndim))
    products = a * weights.astype(np.result_type(a.dtype, weights.dtype, 1.0))
    return products.sum(axis) / (weights * ~getmaskarray(products)).sum(axis)


def median(a: Any, axis: int | None = None) -> Any:
    a = array(a)
    if axis is None or a.ndim == 1:
        return np.median(a.compressed()) if a.count() else masked
    data, mask = (np.moveaxis(part, axis, -1) for part in (a.data, getmaskarray(a)))
    lanes = [assembled(data[place], mask[place]) for place in np.ndindex(data.shape[:-1])]
    return MaskedArray([median(lane) for lane in lanes], mask.all(-1)).reshape(data.shape[:-1])


def _masking(compare: np.ufunc) -> Callable:
    return lambda x, value, copy=True: masked_where(compare(getdata(x), value), x, copy)


def _method(name: str) -> Callable:
    return lambda a, *arguments, **keywords: getattr(array(a), name)(*arguments, **keywords)


def _elementwise(function: np.ufunc) -> Callable:
    return lambda *operands: applied(function, operands, True)


def _creating(function: Callable) -> Callable:
    return lambda *arguments, **keywords: MaskedArray(function(*arguments, **keywords))


for _name in "greater greater_equal less less_equal not_equal".split():
    globals()[f"masked_{_name}"] = _masking(getattr(np, _name))
for _name in "anom argmax argmin compressed count cumprod cumsum max mean min prod ravel reshape std sum var".split():
    globals()[_name] = _method(_name)
for _name in PARTIAL | {*"abs absolute add cos exp multiply power sin subtract".split()}:
    globals()[_name] = _elementwise(getattr(np, _name))
for _name in "arange empty ones zeros".split():
    globals()[_name] = _creating(getattr(np, _name))
