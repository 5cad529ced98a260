"""The singular value decomposition: reduction to bidiagonal form, then Demmel and Kahan's implicit QR method."""

from __future__ import annotations

from math import copysign, hypot, sqrt

from _numpy import bidiagonal_step, clear_below, rotate

import numpy as np

from ._transforms import (
    EPSILON,
    SMALLEST,
    LinAlgError,
    adjoint,
    diagonal_of,
    identity,
    moderate,
    multiplied,
    triangulate,
)

_TOLERANCE, _COMPLAINT = EPSILON**0.875, "SVD did not converge"
Factors = tuple[np.ndarray | None, list[float], np.ndarray | None]


def _solve_bidiagonal(diagonal: list, above: list, left: np.ndarray, right: np.ndarray) -> list[float]:
    """Gives the singular values, with signs."""
    order, band, ends = len(diagonal), np.array([diagonal, [*above, 0.0]]), (0, 0)
    least = bound = abs(diagonal[0])  # The least bound estimates the smallest singular value.
    for place, coupling in enumerate(above, 1):
        bound = bound and abs(diagonal[place]) * (bound / (bound + abs(coupling)))
        least = min(least, bound)
    negligible = max(_TOLERANCE * least / sqrt(order), 6 * order**2 * SMALLEST)
    for _ in range(40 * order):
        if not (ends := bidiagonal_step(band, left, right, negligible, ends[0], ends[1])):
            return band[0].tolist()
    raise LinAlgError(_COMPLAINT)


def _transpose_band(diagonal: list, above: list, vectors: np.ndarray) -> None:
    """Rotates the entries beside the diagonal to its other side."""
    for place, g in enumerate(above):
        f, after = diagonal[place], diagonal[place + 1]
        size = copysign(sqrt(f * f + g * g) if abs(f) + abs(g) > 1e-150 else hypot(f, g), f or 1) if g else f
        cosine, sine = (abs(f / size), g / size) if g else (1.0, 0.0)
        diagonal[place], above[place], diagonal[place + 1] = size, sine * after, cosine * after
        rotate(vectors, place, cosine, sine)


def _bidiagonalize(matrix: np.ndarray) -> tuple[list, list]:
    """Gives the reflections from the left, and the conjugates of those from the right."""
    from_left, from_right, turned = [], [], matrix.T
    for place in range(len(turned)):
        from_left.append(clear_below(matrix, place, place))
        if place + 1 < len(turned):
            from_right.append(clear_below(turned, place + 1, place))
    return from_left, from_right


def _padded(square: np.ndarray, height: int, width: int, dtype: np.dtype) -> np.ndarray:
    """Puts a square matrix in the corner of an identity matrix."""
    padded = identity(height, width, dtype) if width > len(square) else np.zeros((height, width), dtype)
    padded[: len(square), : len(square)] = square
    return padded


def _decompose_tall(matrix: np.ndarray, count: int, is_adjoint: bool) -> Factors:
    """Gives `count` left vectors, the values and the right vectors.

    For the adjoint of the caller's matrix, it takes the steps that mirror those for the matrix itself.
    """
    (height, order), dtype = matrix.shape, matrix.dtype
    if height > order and height >= order * 11 // 6:
        reflections, square = triangulate(matrix), matrix[:order]
        found = _decompose_tall(adjoint(square) if is_adjoint else square, count and order, False)
        left, values, right = found[::-1] if is_adjoint else found
        return multiplied(reflections, _padded(left, height, count, dtype)) if count else None, values, right
    from_left, from_right = _bidiagonalize(matrix)
    diagonal, above = diagonal_of(matrix), diagonal_of(matrix[:, 1:])
    left, right = identity(order, count and order), identity(order, count and order)  # Each row is a vector.
    if is_adjoint:
        _transpose_band(diagonal, above, right.T)
    sides = (right, left) if is_adjoint else (left, right)
    diagonal = _solve_bidiagonal(diagonal, above, sides[0].T, sides[1].T)
    sizes = list(map(abs, diagonal))
    if not count:
        return None, sorted(sizes, reverse=True), None
    for place, value in enumerate(diagonal):
        if copysign(1, value) < 0:
            sides[order > 1][place] *= -1.0  # LAPACK puts the sign on these sides.
    ranks = np.array(sorted(range(order), key=sizes.__getitem__, reverse=True))
    left = multiplied(from_left, _padded(left[ranks].T, height, count, dtype))
    return left, sorted(sizes, reverse=True), adjoint(multiplied(from_right, right[ranks].T.astype(dtype)).T)


def singular_decomposition(matrix: np.ndarray, wants_vectors: bool, is_full: bool) -> Factors:
    """Gives the left vectors, the values and the right vectors."""
    (height, width), scale = matrix.shape, moderate(matrix, _COMPLAINT)
    if not height or not width:
        return identity(height, height if is_full else 0), [], identity(width, width if is_full else 0)
    count = (max if is_full else min)(height, width) if wants_vectors else 0
    left, values, right = (
        _decompose_tall(matrix, count, False)
        if width <= height
        else _decompose_tall(adjoint(matrix), count, True)[::-1]
    )
    return left, values if scale == 1 else [value * scale for value in values], right
