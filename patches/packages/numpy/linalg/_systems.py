"""solve(), inv() and determinants, by Gaussian elimination with partial pivoting."""

from __future__ import annotations

import math
import operator
from collections import namedtuple

from _linear_systems import factor, substitute
from _runtime import Any

import numpy as np

from ._stacks import as_matrices, dtypes_for, flattened, for_each, gathered, like
from ._transforms import LinAlgError, diagonal_of, triangulate

SlogdetResult = namedtuple("SlogdetResult", "sign logabsdet", module="numpy.linalg._linalg")
_FLOAT64, _INT64 = np.dtype(float), np.dtype(int)
_WORK_OF_A_CALL = 1 << 15  # The natives cannot pause, so each call gets only a few columns of a large matrix.


def _factored(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Gives L and U, with a column in each row of one array, and the row that each step took as its pivot."""
    size = len(matrix)
    factors, pivots, step = matrix.T.astype(_FLOAT64, "C"), np.empty(size, _INT64), _WORK_OF_A_CALL // (size**2 + 1) + 1
    for first in range(0, size, step):
        factor(factors._storage, pivots._storage, first, first + step)
    return factors, pivots


def _solved(matrix: np.ndarray, sides: np.ndarray) -> np.ndarray:
    size = len(matrix)
    if matrix.dtype.kind == "c" or sides.dtype.kind == "c":
        real, imaginary = matrix.real.astype(float), matrix.imag.astype(float)
        both = _solved(np.block([[real, -imaginary], [imaginary, real]]), np.concatenate([sides.real, sides.imag]))
        return both[:size] + 1j * both[size:]
    factors, pivots = _factored(matrix)
    columns, step = sides.T.astype(_FLOAT64, "C"), _WORK_OF_A_CALL // (size**2 + 1) + 1
    for first in range(0, len(columns) if sides.ndim == 2 else 1, step):
        if not substitute(factors._storage, pivots._storage, columns._storage, first, first + step):
            raise LinAlgError("Singular matrix")
    return columns if sides.ndim == 1 else columns.T.copy()


def solve(a: Any, b: Any) -> np.ndarray:
    stack, given = as_matrices(a, is_square=True), np.asarray(b)
    if (
        stack.dtype is given.dtype is _FLOAT64
        and len(given.shape) <= len(stack.shape) == 2
        and given.shape[:1] == stack.shape[1:]
    ):
        return like(b, _solved(stack, given))
    dtype, tail = dtypes_for(stack, given)[0], given.shape[-2:]
    if tail[:1] != stack.shape[-1:]:
        raise ValueError(
            f"solve: the matrix has {stack.shape[-1]} rows, but the right side has the shape {given.shape}"
        )
    if stack.ndim == 2 and given.ndim <= 2:
        return like(b, _solved(stack, given).astype(dtype, copy=False))
    shape = np.broadcast_shapes(stack.shape[:-2], given.shape[:-2])
    stack, given = np.broadcast_to(stack, shape + stack.shape[-2:]), np.broadcast_to(given, shape + tail)
    return np.array([_solved(stack[place], given[place]) for place in np.ndindex(shape)], dtype).reshape(shape + tail)


def inv(a: Any) -> np.ndarray:
    stack = as_matrices(a, is_square=True)
    return like(a, solve(stack, np.eye(stack.shape[-1], dtype=dtypes_for(stack)[0])))


def _sign_and_logarithm(factors: list) -> tuple[complex, float]:
    sign, logarithm = 1.0, 0.0
    if 0 in factors:
        return 0.0, -math.inf
    for number in factors:
        sign *= number / abs(number) if type(number) is complex else -1.0 if number < 0 else 1.0
        logarithm += math.log(abs(number))
    return sign, logarithm


def _of_real(matrix: np.ndarray) -> tuple[complex, float]:
    factors, pivots = _factored(matrix)
    swaps = [-1.0 for place, pivot in enumerate(pivots.tolist()) if pivot != place]
    return _sign_and_logarithm(diagonal_of(factors) + swaps)


def _of_complex(matrix: np.ndarray) -> tuple[complex, float]:
    weights = [complex(reflection[0]) for reflection in triangulate(matrix)]
    return _sign_and_logarithm(diagonal_of(matrix) + [-weight / weight.conjugate() for weight in weights if weight])


def _determinants(stack: np.ndarray) -> list[tuple[complex, float]]:
    return for_each(_of_complex, stack) if stack.dtype.kind == "c" else list(map(_of_real, flattened(stack)))


def slogdet(a: Any) -> SlogdetResult:
    stack = as_matrices(a, is_square=True)
    dtypes, found = dtypes_for(stack), _determinants(stack)
    return SlogdetResult(*[gathered([each[part] for each in found], stack, dtypes[part])[()] for part in (0, 1)])


def det(a: Any) -> Any:
    stack = as_matrices(a, is_square=True)
    dtype = dtypes_for(stack)[0]
    found = [sign * (math.inf if power > 709.782712893384 else math.exp(power)) for sign, power in _determinants(stack)]
    return dtype(found[0]) if stack.ndim == 2 else gathered(found, stack, dtype)


def matrix_power(a: Any, n: int) -> np.ndarray:
    as_matrices(a, is_square=True)
    try:
        n = operator.index(n)
    except TypeError as error:
        raise TypeError("matrix_power() takes a whole power") from error
    square, result = inv(a) if n < 0 else np.asanyarray(a), None
    if n == 0:
        result = np.empty_like(square)
        result[...] = np.eye(square.shape[-1], dtype=square.dtype)
        return result
    if abs(n) == 3:
        return square @ square @ square
    for place, bit in enumerate(reversed(f"{abs(n):b}")):
        square = square @ square if place else square
        if bit == "1":
            result = square if result is None else result @ square
    return result


def tensorsolve(a: Any, b: Any, axes: Any = None) -> np.ndarray:
    a, b = np.asarray(a), np.asarray(b)
    if axes is not None:
        a = np.moveaxis(a, axes, range(a.ndim - len(axes), a.ndim))
    if a.size != b.size**2:
        raise LinAlgError("the equations and the unknowns differ in number")
    return solve(a.reshape(b.size, b.size), b.ravel()).reshape(a.shape[b.ndim :])


def tensorinv(a: Any, ind: int = 2) -> np.ndarray:
    a = np.asarray(a)
    if ind <= 0:
        raise ValueError("Invalid ind argument.")
    return inv(a.reshape(math.prod(a.shape[ind:]), -1)).reshape(a.shape[ind:] + a.shape[:ind])
