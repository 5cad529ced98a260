"""eig(), eigh(), svd(), qr() and cholesky(), and what follows from singular values."""

from __future__ import annotations

from collections import namedtuple
from math import frexp, sqrt
from operator import mul

from _runtime import Any, Unsupported

import numpy as np

from .._release import RELEASE
from ._eigen import general_eigen
from ._hermitian import hermitian_eigen
from ._singular import singular_decomposition
from ._stacks import as_matrices, dtypes_for, for_each, gathered, like
from ._transforms import Columns, LinAlgError, conjugated, identity, multiplied, triangulate

_HOME = "numpy.linalg._linalg"
EigResult = namedtuple("EigResult", "eigenvalues eigenvectors", module=_HOME)
EighResult = namedtuple("EighResult", "eigenvalues eigenvectors", module=_HOME)
QRResult = namedtuple("QRResult", "Q R", module=_HOME)
SVDResult = namedtuple("SVDResult", "U S Vh", module=_HOME)


def _moderated(stack: np.ndarray, complaint: str) -> tuple[np.ndarray, float]:
    """Divides by a power of 2 if the squares of the entries could overflow or vanish, and gives that power."""
    largest = float(abs(stack).max()) if stack.size else 0.0
    if largest - largest != 0:
        raise LinAlgError(complaint)
    if not largest or 1e-50 < largest < 1e50:
        return stack, 1.0
    scale = 2.0 ** (frexp(largest)[1] - 1)
    return stack / scale, scale


def _eig(a: Any, wants_vectors: bool) -> tuple:
    stack = as_matrices(a, is_square=True)
    size, (dtype, real) = stack.shape[-1], dtypes_for(stack)
    stack, scale = _moderated(stack, "the matrix has an infinity or a NaN")
    found = for_each(general_eigen, stack, wants_vectors, dtype is not real)
    if RELEASE >= (2, 5) or any([value.imag for values, _ in found for value in values]):
        dtype = np.complex64 if real is np.float32 else np.complex128
    values = gathered([values for values, _ in found], stack, dtype, size)
    vectors = gathered([vectors for _, vectors in found], stack, dtype, size, size) if wants_vectors else None
    return values if scale == 1 else values * scale, vectors


def eigvals(a: Any) -> np.ndarray:
    return _eig(a, False)[0]


def eig(a: Any) -> EigResult:
    values, vectors = _eig(a, True)
    return EigResult(values, like(a, vectors))


def _from_triangle(columns: Columns, wants_vectors: bool, is_upper: bool) -> tuple[list, Columns]:
    for j, column in enumerate(columns):
        for i in range(j + 1, len(columns)) if is_upper else range(j):
            column[i] = columns[i][j].conjugate()
        column[j] = column[j].real
    return hermitian_eigen(columns, wants_vectors, is_upper)


def _eigh(a: Any, triangle: str, wants_vectors: bool) -> tuple:
    if triangle.upper() not in ("L", "U"):
        raise ValueError("UPLO is neither 'L' nor 'U'")
    stack = as_matrices(a, is_square=True)
    size, (dtype, real), is_upper = stack.shape[-1], dtypes_for(stack), triangle.upper() == "U"
    stack, scale = _moderated(np.triu(stack) if is_upper else np.tril(stack), "Eigenvalues did not converge")
    found = for_each(_from_triangle, stack, wants_vectors, is_upper)
    vectors = gathered([vectors for _, vectors in found], stack, dtype, size, size) if wants_vectors else None
    return gathered([values for values, _ in found], stack, real, size) * scale, vectors


def eigvalsh(a: Any, UPLO: str = "L") -> np.ndarray:
    return _eigh(a, UPLO, False)[0]


def eigh(a: Any, UPLO: str = "L") -> EighResult:
    values, vectors = _eigh(a, UPLO, True)
    return EighResult(values, like(a, vectors))


def _hermitian_svd(a: Any, compute_uv: bool) -> Any:
    values, vectors = _eigh(a, "L", compute_uv)
    order = abs(values).argsort()[..., ::-1]
    values = np.take_along_axis(values, order, -1)
    if not compute_uv:
        return abs(values)
    vectors = np.take_along_axis(vectors, order[..., None, :], -1)
    rows = (vectors * np.copysign(1, values)[..., None, :]).conj().swapaxes(-1, -2)
    return SVDResult(like(a, vectors), abs(values), like(a, rows))


def svd(a: Any, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False) -> Any:
    if hermitian:
        return _hermitian_svd(a, compute_uv)
    stack = as_matrices(a)
    (height, width), (dtype, real), order = stack.shape[-2:], dtypes_for(stack), min(stack.shape[-2:])
    lefts, rights = (height, width) if full_matrices else (order, order)
    stack, scale = _moderated(stack, "SVD did not converge")
    if order:
        found = for_each(singular_decomposition, stack, compute_uv, full_matrices)
    else:
        found = for_each(lambda _: (identity(lefts, height), [], identity(rights, width)), stack)
    values = gathered([each[1] for each in found], stack, real, order) * scale
    if not compute_uv:
        return values
    rows = np.array([list(map(conjugated, each[2])) for each in found], dtype).reshape(*stack.shape[:-2], rights, width)
    return SVDResult(like(a, gathered([each[0] for each in found], stack, dtype, height, lefts)), values, like(a, rows))


def svdvals(x: Any, /) -> np.ndarray:
    return svd(x, compute_uv=False)


def _qr(columns: Columns, height: int, count: int, wants_q: bool) -> tuple[Columns, Columns]:
    reflections = triangulate(columns, height)
    return multiplied(reflections, identity(count, height)) if wants_q else [], [column[:count] for column in columns]


def qr(a: Any, mode: str = "reduced") -> Any:
    if mode in ("raw", "economic", "e"):
        raise Unsupported(f"numpy.linalg.qr with the mode {mode!r}")
    if mode not in ("reduced", "complete", "r", "full", "f"):
        raise ValueError(f"qr() has no mode {mode!r}")
    stack = as_matrices(a)
    (height, width), dtype = stack.shape[-2:], dtypes_for(stack)[0]
    count = height if mode == "complete" else min(height, width)
    found = for_each(_qr, stack, height, count, mode != "r")
    r = like(a, gathered([r for _, r in found], stack, dtype, count, width))
    return r if mode == "r" else QRResult(like(a, gathered([q for q, _ in found], stack, dtype, height, count)), r)


def _cholesky(columns: Columns) -> Columns:
    rows = [[] for _ in columns]
    for j, column in enumerate(columns):
        known = conjugated(rows[j].copy())
        square = (column[j] - sum(map(mul, rows[j], known))).real
        if square <= 0:
            raise LinAlgError("Matrix is not positive definite")
        column[: j + 1] = [0.0] * j + [sqrt(square)]
        for i in range(j + 1, len(columns)):
            column[i] = (column[i] - sum(map(mul, rows[i], known))) * (1 / column[j])
            rows[i].append(column[i])
    return columns


def cholesky(a: Any, /, *, upper: bool = False) -> np.ndarray:
    stack = as_matrices(a, is_square=True)
    found = for_each(_cholesky, stack.swapaxes(-1, -2) if upper else stack)
    factor = gathered(found, stack, dtypes_for(stack)[0], *stack.shape[-2:])
    return like(a, factor.swapaxes(-1, -2).copy() if upper else factor)


def matrix_rank(A: Any, tol: Any = None, hermitian: bool = False, *, rtol: Any = None) -> Any:
    if tol is not None and rtol is not None:
        raise ValueError("give tol or rtol, not both")
    stack = np.asarray(A)
    if stack.ndim < 2:
        return int(stack.any())
    values = svd(stack, compute_uv=False, hermitian=hermitian)
    if tol is None:
        rtol = max(stack.shape[-2:]) * np.finfo(values.dtype).eps if rtol is None else rtol
        tol = values.max(-1, initial=0) * rtol
    return (values > np.asarray(tol)[..., None]).sum(-1)


def _inverted(values: np.ndarray, ratio: Any) -> np.ndarray:
    """Gives 0 for the singular values that are at most this share of the largest."""
    is_kept = values > np.asarray(ratio)[..., None] * values[..., :1]
    return is_kept / np.where(is_kept, values, 1)


def pinv(a: Any, rcond: Any = None, hermitian: bool = False, *, rtol: Any = 1e-15) -> np.ndarray:
    stack = as_matrices(a)
    left, values, right = svd(stack.conj(), False, hermitian=hermitian)
    if rcond is None:
        rcond = max(stack.shape[-2:]) * np.finfo(values.dtype).eps if rtol is None else rtol
    return like(a, right.swapaxes(-1, -2) @ (_inverted(values, rcond)[..., None] * left.swapaxes(-1, -2)))


def lstsq(a: Any, b: Any, rcond: float | None = None) -> tuple:
    matrix, given = np.asarray(a), np.asarray(b)
    sides = given[:, None] if given.ndim == 1 else given
    for array in matrix, sides:
        if array.ndim != 2:
            raise LinAlgError(f"lstsq() got an array of {array.ndim} dimensions")
    if len(matrix) != len(sides):
        raise LinAlgError("Incompatible dimensions")
    (height, width), (dtype, real) = matrix.shape, dtypes_for(matrix, sides)
    left, values, right = svd(matrix.astype(float if dtype is real else complex), False)
    inverses = _inverted(
        values, 2.0**-52 * max(height, width) if rcond is None else rcond if 0 < rcond < 1 else 2.0**-53
    )
    solution = right.conj().T @ (inverses[:, None] * (left.conj().T @ sides))
    rank, residuals = np.int32(np.count_nonzero(inverses)), np.empty(0, real)
    if rank == width < height:
        residuals = (abs(sides - matrix @ solution) ** 2).sum(0).astype(real)
    solution = (solution[:, 0] if given.ndim == 1 else solution).astype(dtype)
    return like(b, solution), like(b, residuals), rank, values.astype(real)
