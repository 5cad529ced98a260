"""The norms of vectors and matrices, and condition numbers."""

from __future__ import annotations

from math import inf

from _runtime import Any

import numpy as np

from ._decompositions import svdvals
from ._stacks import as_matrices
from ._systems import inv
from ._transforms import LinAlgError


def _squares(x: np.ndarray) -> np.ndarray:
    return (x.conj() * x).real if x.dtype.kind == "c" else x * x


def _of_vectors(x: np.ndarray, order: Any, axis: Any, keepdims: bool) -> Any:
    if order is None or order == 2:
        return np.sqrt(_squares(x).sum(axis, keepdims=keepdims))
    if isinstance(order, str):
        raise ValueError(f"vectors have no norm of order {order!r}")
    if order == inf:
        return abs(x).max(axis, keepdims=keepdims, initial=0)
    if order == -inf:
        return abs(x).min(axis, keepdims=keepdims)
    if order == 0 or order == 1:
        return (abs(x) if order else (x != 0).astype(x.real.dtype)).sum(axis, keepdims=keepdims)
    total = (abs(x) ** order).sum(axis, keepdims=keepdims)
    return total ** (1 / total.dtype.type(order))


def _of_matrices(x: np.ndarray, order: Any, axes: tuple) -> Any:
    if order in (None, "fro", "f"):
        return np.sqrt(_squares(x).sum(axes))
    x = np.moveaxis(x, axes, (-2, -1))
    if order == "nuc":
        return svdvals(x).sum(-1)
    if order not in (1, -1, 2, -2, inf, -inf):
        raise ValueError("matrices have no norm of that order")
    sizes = svdvals(x) if abs(order) == 2 else abs(x).sum(-2 if abs(order) == 1 else -1)
    return sizes.max(-1, initial=0) if order > 0 else sizes.min(-1)


def norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    x = np.asarray(x)
    kind = x.dtype.kind
    if kind not in "fcO":
        x = x.astype(float)
    if axis is None:
        if ord is None or (ord == 2 and x.ndim == 1) or (ord in ("f", "fro") and x.ndim == 2):
            flat = x if x.ndim == 1 else x.ravel("K")
            length = np.sqrt(flat.real.dot(flat.real) + flat.imag.dot(flat.imag) if kind == "c" else flat.dot(flat))
            return np.reshape(length, (1,) * x.ndim) if keepdims else length
        axis = tuple(range(x.ndim))
    if not isinstance(axis, tuple) or len(axis) == 1:
        return _of_vectors(x, ord, axis, keepdims)
    if len(axis) != 2:
        raise ValueError("a norm is taken over one axis or two")
    sizes = _of_matrices(x, ord, axis)
    return np.expand_dims(sizes, axis) if keepdims else sizes


def vector_norm(x: Any, /, *, axis: Any = None, keepdims: bool = False, ord: Any = 2) -> Any:
    x = np.asarray(x)
    return _of_vectors(x if x.dtype.kind in "fc" else x.astype(float), ord, axis, keepdims)


def matrix_norm(x: Any, /, *, keepdims: bool = False, ord: Any = "fro") -> Any:
    return norm(x, ord, (-2, -1), keepdims)


def cond(x: Any, p: Any = None) -> Any:
    x = as_matrices(x, is_square=p not in (None, 2, -2))
    if 0 in x.shape[-2:]:
        raise LinAlgError("an empty matrix has no condition number")
    if p in (None, 2, -2):
        values = svdvals(x)
        with np.errstate(all="ignore"):
            ratio = values[..., -1] / values[..., 0] if p == -2 else values[..., 0] / values[..., -1]
        return np.where(np.isnan(ratio), inf, ratio)[()]
    if x.ndim > 2:
        return np.array([cond(part, p) for part in x])
    try:
        return norm(x, p, (0, 1)) * norm(inv(x), p, (0, 1))
    except LinAlgError:
        return np.float64(inf)
