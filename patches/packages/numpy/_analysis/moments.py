"""Weighted averages, covariances and correlations."""

from __future__ import annotations

import warnings

from _runtime import Any

import numpy as np

from .lanes import axes_of

__all__ = ["average", "corrcoef", "cov"]


def _aligned_weights(weights: np.ndarray, a: np.ndarray, axis: Any) -> np.ndarray:
    if weights.shape == a.shape:
        return weights
    if axis is None:
        raise TypeError("weights of another shape than the array's need an axis")
    axes = axes_of(axis, a.ndim)
    if weights.shape != tuple([a.shape[each] for each in axes]):
        raise ValueError("the weights do not have the shape of those axes")
    in_order = weights.transpose(sorted(range(len(axes)), key=axes.__getitem__))
    return in_order.reshape([size if each in axes else 1 for each, size in enumerate(a.shape)])


def average(a: Any, axis: Any = None, weights: Any = None, returned: bool = False, *, keepdims: bool = False) -> Any:
    a, kept = np.asanyarray(a), {"keepdims": True} if keepdims else {}
    if weights is None:
        mean = a.mean(axis, **kept)
        total = np.asarray(mean).dtype.type(a.size / np.size(mean)) if returned else None
    else:
        weights = _aligned_weights(np.asanyarray(weights), a, axis)
        dtype = np.result_type(a.dtype, weights.dtype, float if a.dtype.kind in "biu" else a.dtype)
        total = weights.sum(axis, dtype, **kept)
        if np.any(total == 0):
            raise ZeroDivisionError("the sum of the weights is zero")
        mean = np.multiply(a, weights, dtype=dtype).sum(axis, **kept) / total
    if not returned:
        return mean
    return mean, total if np.shape(total) == np.shape(mean) else np.broadcast_to(total, mean.shape).copy()


def _variables(data: np.ndarray, name: str, rowvar: bool) -> np.ndarray:
    if data.ndim > 2:
        raise ValueError(f"{name} has more than 2 dimensions")
    if data.ndim < 2:
        return data.reshape(1, -1)
    return data if rowvar or (name == "y" and len(data) == 1) else data.T


def _observation_weights(given: Any, name: str, count: int) -> np.ndarray:
    weights = np.asarray(given, float)
    if name == "fweights" and (weights != weights.round()).any():
        raise TypeError("fweights must be integer")
    if weights.shape != (count,):
        raise RuntimeError(f"{name} needs one weight for each observation")
    if (weights < 0).any():
        raise ValueError(f"{name} cannot be negative")
    return weights


def cov(
    m: Any,
    y: Any = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: int | None = None,
    fweights: Any = None,
    aweights: Any = None,
    *,
    dtype: Any = None,
) -> np.ndarray:
    if ddof is not None and ddof != int(ddof):
        raise ValueError("ddof must be integer")
    data = _variables(np.asarray(m), "m", rowvar)
    if not len(data):
        return np.empty((0, 0))
    if y is not None:
        data = np.concatenate([data, _variables(np.asarray(y), "y", rowvar)])
    if dtype is None:
        dtype = complex if data.dtype.kind == "c" else object if data.dtype.kind == "O" else float
    data, count = data.astype(dtype), data.shape[1]
    ddof = int(not bias) if ddof is None else ddof
    if fweights is None and aweights is None:
        data -= data.mean(1, keepdims=True)
        weighted, freedom = data, count - ddof
    else:
        reliability = 1 if aweights is None else _observation_weights(aweights, "aweights", count)
        weights = reliability if fweights is None else _observation_weights(fweights, "fweights", count) * reliability
        data -= average(data, 1, weights, keepdims=True)
        weighted, freedom = data * weights, weights.sum() - ddof * sum(weights * reliability) / weights.sum()
    if freedom <= 0:
        warnings.warn("Degrees of freedom <= 0 for slice", RuntimeWarning, stacklevel=2)
    products = data.dot(weighted.T.conj() if data.dtype.kind == "c" else weighted.T)
    products *= 1 / np.float64(max(freedom, 0))
    return products.squeeze() if len(products) == 1 else products


def corrcoef(x: Any, y: Any = None, rowvar: bool = True, *, dtype: Any = None) -> Any:
    matrix = cov(x, y, rowvar, dtype=dtype)
    if not matrix.ndim:
        return matrix / matrix
    deviations = np.sqrt(matrix.diagonal().real)
    matrix = matrix / deviations[:, None] / deviations
    if matrix.dtype.kind == "c":
        return matrix.real.clip(-1, 1) + 1j * matrix.imag.clip(-1, 1)
    return matrix.clip(-1, 1)
