"""Brings the axes that a statistic reduces to the end of an array, and shapes the result as was asked."""

from __future__ import annotations

import math

from _runtime import Any

import numpy as np


def axes_of(axis: Any, ndim: int) -> list[int]:
    axes = list(range(ndim) if axis is None else axis if isinstance(axis, (tuple, list)) else [axis])
    for each in axes:
        if not -ndim <= each < ndim:
            raise np.exceptions.AxisError(each, ndim)
    axes = [each % ndim for each in axes]
    if len(set(axes)) < len(axes):
        raise ValueError("repeated axis")
    return axes


def as_lanes(array: np.ndarray, axis: Any) -> np.ndarray:
    """Gives the array with the reduced axes merged into the last."""
    if axis is None:
        return np.asarray(array).ravel()
    axes = axes_of(axis, array.ndim)
    kept = [each for each in range(array.ndim) if each not in axes]
    shape = [array.shape[each] for each in kept] + [math.prod([array.shape[each] for each in axes])]
    return np.asarray(array).transpose(kept + axes).reshape(shape)


def delivered(result: Any, array: np.ndarray, axis: Any, keepdims: bool, out: Any, leading: tuple = ()) -> Any:
    if keepdims:
        axes = axes_of(axis, array.ndim)
        result = np.reshape(result, [*leading, *[1 if each in axes else size for each, size in enumerate(array.shape)]])
    if out is None:
        return result
    out[...] = result
    return out
