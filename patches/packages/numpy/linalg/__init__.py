"""numpy.linalg."""

from __future__ import annotations

import functools

from _runtime import Any

import numpy as np

from ._decompositions import cholesky, eig, eigh, eigvals, eigvalsh, lstsq, matrix_rank, pinv, qr, svd, svdvals
from ._norms import cond, matrix_norm, norm, vector_norm
from ._systems import det, inv, matrix_power, slogdet, solve, tensorinv, tensorsolve
from ._transforms import LinAlgError

__all__ = [
    *("LinAlgError", "cholesky", "cond", "det", "eig", "eigh", "eigvals", "eigvalsh", "inv", "lstsq", "matrix_norm"),
    *("matrix_power", "matrix_rank", "norm", "pinv", "qr", "slogdet", "solve", "svd", "svdvals", "tensorinv"),
    *("tensorsolve", "vector_norm", "cross", "diagonal", "matmul", "matrix_transpose", "multi_dot", "outer"),
    *("tensordot", "trace", "vecdot"),
]


def multi_dot(arrays: Any, *, out: Any = None) -> Any:
    if len(arrays) < 2:
        raise ValueError("multi_dot() needs two arrays or more")
    return np.dot(functools.reduce(np.dot, arrays[:-1]), arrays[-1], out=out)


def cross(x1: Any, x2: Any, /, *, axis: int = -1) -> np.ndarray:
    if np.shape(x1)[axis] != 3 or np.shape(x2)[axis] != 3:
        raise ValueError("cross() takes vectors of 3 components")
    return np.cross(x1, x2, axis=axis)


def diagonal(x: Any, /, *, offset: int = 0) -> np.ndarray:
    return np.diagonal(x, offset, -2, -1)


def trace(x: Any, /, *, offset: int = 0, dtype: Any = None) -> Any:
    return np.trace(x, offset, -2, -1, dtype)


def outer(x1: Any, x2: Any, /) -> np.ndarray:
    if np.ndim(x1) != 1 or np.ndim(x2) != 1:
        raise ValueError("outer() takes two vectors")
    return np.outer(x1, x2)


def matmul(x1: Any, x2: Any, /) -> Any:
    return np.matmul(x1, x2)


def matrix_transpose(x: Any, /) -> np.ndarray:
    return np.matrix_transpose(x)


def tensordot(x1: Any, x2: Any, /, *, axes: Any = 2) -> np.ndarray:
    return np.tensordot(x1, x2, axes)


def vecdot(x1: Any, x2: Any, /, *, axis: int = -1) -> Any:
    return np.vecdot(x1, x2, axis=axis)
