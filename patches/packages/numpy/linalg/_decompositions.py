"""eig(), eigh(), svd(), qr() and cholesky(), and what follows from singular values."""

from __future__ import annotations

from collections import namedtuple

from _numpy import factor_column
from _runtime import Any, Unsupported

import numpy as np

from .._release import RELEASE
from ._eigen import general_eigen
from ._hermitian import hermitian_eigen
from ._singular import singular_decomposition
from ._stacks import as_matrices, dtypes_for, for_each, gathered, like
from ._transforms import LinAlgError, adjoint, identity, multiplied, triangulate

_HOME = "numpy.linalg._linalg"
EigResult = namedtuple("EigResult", "eigenvalues eigenvectors", module=_HOME)
EighResult = namedtuple("EighResult", "eigenvalues eigenvectors", module=_HOME)
QRResult = namedtuple("QRResult", "Q R", module=_HOME)
SVDResult = namedtuple("SVDResult", "U S Vh", module=_HOME)


def _eig(a: Any, wants_vectors: bool) -> tuple:
    stack = as_matrices(a, is_square=True)
    size, (dtype, real) = stack.shape[-1], dtypes_for(stack)
    found = for_each(general_eigen, stack, wants_vectors)
    if RELEASE >= (2, 5) or any([value.imag for values, _ in found for value in values]):
        dtype = np.complex64 if real is np.float32 else np.complex128
    values = gathered([values for values, _ in found], stack, dtype, size)
    vectors = gathered([vectors for _, vectors in found], stack, dtype, size, size) if wants_vectors else None
    return values, vectors


def eigvals(a: Any) -> np.ndarray:
    return _eig(a, False)[0]


def eig(a: Any) -> EigResult:
    values, vectors = _eig(a, True)
    return EigResult(values, like(a, vectors))


def _eigh(a: Any, triangle: str, wants_vectors: bool) -> tuple:
    if triangle.upper() not in ("L", "U"):
        raise ValueError("UPLO is neither 'L' nor 'U'")
    stack = as_matrices(a, is_square=True)
    size, (dtype, real), is_upper = stack.shape[-1], dtypes_for(stack), triangle.upper() == "U"
    found = for_each(hermitian_eigen, stack, wants_vectors, is_upper)
    vectors = gathered([vectors for _, vectors in found], stack, dtype, size, size) if wants_vectors else None
    return gathered([values for values, _ in found], stack, real, size), vectors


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
    found = for_each(singular_decomposition, stack, compute_uv, full_matrices)
    values = gathered([each[1] for each in found], stack, real, order)
    if not compute_uv:
        return values
    rows = gathered([adjoint(each[2]) for each in found], stack, dtype, rights, width)
    return SVDResult(like(a, gathered([each[0] for each in found], stack, dtype, height, lefts)), values, like(a, rows))


def svdvals(x: Any, /) -> np.ndarray:
    return svd(x, compute_uv=False)


def _qr(matrix: np.ndarray, count: int, wants_q: bool) -> tuple[np.ndarray | None, np.ndarray]:
    reflections = triangulate(matrix)
    return multiplied(reflections, identity(len(matrix), count, matrix.dtype)) if wants_q else None, matrix[:count]


def qr(a: Any, mode: str = "reduced") -> Any:
    if mode in ("raw", "economic", "e"):
        raise Unsupported(f"numpy.linalg.qr with the mode {mode!r}")
    if mode not in ("reduced", "complete", "r", "full", "f"):
        raise ValueError(f"qr() has no mode {mode!r}")
    stack = as_matrices(a)
    (height, width), dtype = stack.shape[-2:], dtypes_for(stack)[0]
    count = height if mode == "complete" else min(height, width)
    found = for_each(_qr, stack, count, mode != "r")
    r = like(a, gathered([r for _, r in found], stack, dtype, count, width))
    return r if mode == "r" else QRResult(like(a, gathered([q for q, _ in found], stack, dtype, height, count)), r)


def _cholesky(matrix: np.ndarray) -> np.ndarray:
    for column in range(len(matrix)):
        if not factor_column(matrix, column):
            raise LinAlgError("Matrix is not positive definite")
    return matrix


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
    kind = float if dtype is real else complex
    left, values, right = singular_decomposition(matrix.astype(kind), True, False)
    ratio = 2.0**-52 * max(height, width) if rcond is None else float(rcond) if 0 < rcond < 1 else 2.0**-53
    inverses = [1 / value if value > ratio * values[0] else 0.0 for value in values]
    solution = right @ (np.array(inverses)[:, None] * (adjoint(left) @ sides))
    rank, residuals = len(values) - inverses.count(0.0), np.empty(0, real)
    if rank == width < height:
        residuals = (abs(sides - matrix @ solution) ** 2).sum(0).astype(real)
    solution = (solution[:, 0] if given.ndim == 1 else solution).astype(dtype)
    return like(b, solution), like(b, residuals), np.int32(rank), np.array(values, real)
