"""Products of vectors and matrices, and of stacks of them."""

from __future__ import annotations

from _numpy import matrix_product, stacked_product
from _runtime import Any

from .classes import native_function, ndarray
from .conversion import asarray
from .dtypes import promote_types
from .elements import as_type, complex_array, flattened, reshaped, single
from .errors import checked_axis, shape_text
from .layout import allocate, moved, operands_shape, product, stretched
from .ufunc import delivered, ufunc, wrapped
from .ufuncs import UFUNCS

__all__ = ["dot", "inner", "matmul", "matvec", "outer", "vdot", "vecdot", "vecmat"]

_SIGNATURE = "with gufunc signature (n?,k),(k,m?)->(n?,m?)"


def _multiply(left: ndarray, right: ndarray) -> Any:
    """Multiplies arrays of one or two axes, whose lengths agree."""
    if (made := matrix_product(left, right)) is not None:
        return made
    of = promote_types(left.dtype, right.dtype)
    left, right = as_type(left, of), as_type(right, of)
    if (made := matrix_product(left, right)) is not None:
        return made
    if of.kind == "c":
        a, b, c, d = left.real, left.imag, right.real, right.imag
        return single(complex_array(_multiply(a, c) - _multiply(b, d), _multiply(a, d) + _multiply(b, c), of))
    return (left * right).sum(-1) if len(right.shape) == 1 else (left[..., None] * right).sum(-2)


def _matmul(left: Any, right: Any) -> Any:
    left, right = asarray(left), asarray(right)
    for place, operand in enumerate((left, right)):
        if not operand.shape:
            raise ValueError(
                f"matmul: Input operand {place} does not have enough dimensions (has 0, gufunc core "
                f"{_SIGNATURE.replace('gufunc ', '')} requires 1)"
            )
    if (depth := right.shape[-2:][0]) != left.shape[-1]:
        raise ValueError(
            f"matmul: Input operand 1 has a mismatch in its core dimension 0, {_SIGNATURE} (size {depth} is different "
            f"from {left.shape[-1]})"
        )
    if len(right.shape) <= 2:
        return _dot(left, right)
    if len(left.shape) == 1:
        return _matmul(left[None], right)[..., 0, :]
    of = promote_types(left.dtype, right.dtype)
    if (made := stacked_product(left := as_type(left, of), right := as_type(right, of))) is not None:
        return made
    stack = operands_shape([left.shape[:-2], right.shape[:-2]])
    lefts, rights = (
        reshaped(stretched(each, stack + each.shape[-2:]), (product(stack), *each.shape[-2:])) for each in (left, right)
    )
    made = allocate((len(lefts), left.shape[-2], right.shape[-1]), of)
    for index in range(len(made)):
        made[index] = _multiply(lefts[index], rights[index])
    return reshaped(made, stack + made.shape[1:])


def _dot(left: ndarray, right: ndarray) -> Any:
    if not left.shape or not right.shape:
        return left * right
    axis = max(len(right.shape) - 2, 0)
    if (depth := left.shape[-1]) != right.shape[axis]:
        raise ValueError(
            f"shapes {shape_text(left.shape)} and {shape_text(right.shape)} not aligned: {depth} "
            f"(dim {len(left.shape) - 1}) != {right.shape[axis]} (dim {axis})"
        )
    if len(left.shape) <= 2 and len(right.shape) <= 2:
        return _multiply(left, right)
    right = moved(right, axis, 0)
    rows, columns = left.shape[:-1], right.shape[1:]
    made = _multiply(reshaped(left, (product(rows), depth)), reshaped(right, (depth, product(columns))))
    return reshaped(made, rows + columns)


@native_function("dot")
def dot(a: Any, b: Any, out: ndarray | None = None) -> Any:
    result = _dot(asarray(a), asarray(b))
    if out is None and isinstance(result, ndarray):
        return wrapped(result, [each for each in (a, b) if isinstance(each, ndarray)])
    return delivered(result, out)


def inner(a: Any, b: Any, /) -> Any:
    b = asarray(b)
    return _dot(asarray(a), b.swapaxes(-1, -2) if len(b.shape) > 1 else b)


def outer(a: Any, b: Any, out: ndarray | None = None) -> ndarray:
    return delivered(flattened(asarray(a))[:, None] * flattened(asarray(b)), out)


def vdot(a: Any, b: Any, /) -> Any:
    a = flattened(asarray(a))
    return _dot(a.conj(), reshaped(asarray(b), a.shape))


def vecdot(x1: Any, x2: Any, /, out: ndarray | None = None, *, axis: int = -1, dtype: Any = None) -> Any:
    x1, x2 = (
        moved(each, checked_axis(axis, each.ndim), each.ndim - 1) for each in (asarray(x1, dtype), asarray(x2, dtype))
    )
    return delivered(single(_matmul(x1.conj()[..., None, :], x2[..., None])[..., 0, 0]), out)


matmul = UFUNCS["matmul"] = ufunc("matmul", 2, _matmul)
matvec = ufunc("matvec", 2, lambda matrix, vector: _matmul(matrix, asarray(vector)[..., None])[..., 0])
vecmat = ufunc("vecmat", 2, lambda vector, matrix: _matmul(asarray(vector).conj()[..., None, :], matrix)[..., 0, :])
matmul.signature, matvec.signature, vecmat.signature = "(n?,k),(k,m?)->(n?,m?)", "(m,n),(n)->(m)", "(n),(n,m)->(m)"
