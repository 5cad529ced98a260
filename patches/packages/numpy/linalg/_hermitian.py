"""The eigenvalues and eigenvectors of a Hermitian matrix: a tridiagonal form, then the implicit QL method."""

from __future__ import annotations

from math import sqrt

from _numpy import tridiagonal_step

import numpy as np

from ._transforms import EPSILON, LinAlgError, diagonal_of, identity, moderate, multiplied, reduce_to_hessenberg_form

_COMPLAINT = "Eigenvalues did not converge"


def _solve_block(band: np.ndarray, vectors: np.ndarray, first: int, last: int) -> None:
    step, left = 1 if first < last else -1, abs(last - first)
    for _ in range(32 * (left + 1)):
        if left <= 0:
            return
        left -= tridiagonal_step(band, vectors, vectors, last - step * left, last)
    raise LinAlgError(_COMPLAINT)


def _solve_tridiagonal(diagonal: list, beside: list, vectors: np.ndarray) -> list[float]:
    """Each block is solved from the end with the smaller entry."""
    band, start = np.array([diagonal, [*beside, 0.0]]), 0
    for end, entry in enumerate(diagonal):
        if end == len(beside) or abs(beside[end]) <= sqrt(abs(entry * diagonal[end + 1])) * EPSILON:
            _solve_block(band, vectors, *((end, start) if abs(entry) < abs(diagonal[start]) else (start, end)))
            start = end + 1
    return band[0].tolist()


def _sort(values: list[float]) -> list[int]:
    """Gives where each came from. A selection sort leaves equal values in LAPACK's order."""
    order = list(range(len(values)))
    for place in range(len(values) - 1):
        least = values.index(min(values[place:]), place)
        values[place], values[least] = values[least], values[place]
        order[place], order[least] = order[least], order[place]
    return order


def hermitian_eigen(matrix: np.ndarray, wants_vectors: bool, is_upper: bool) -> tuple[list, np.ndarray]:
    """It reads one triangle. For the upper one, the reduction begins at the last column."""
    size, step = len(matrix), -1 if is_upper else 1
    if not size:
        return [], matrix
    matrix = matrix[::step, ::step]
    for place in range(1, size):
        matrix[:place, place] = matrix[place, :place].conj() if matrix.dtype.kind == "c" else matrix[place, :place]
    if matrix.dtype.kind == "c":
        np.fill_diagonal(matrix.imag, 0)
    scale = moderate(matrix, _COMPLAINT)
    reflections, rows = reduce_to_hessenberg_form(matrix), identity(size, size if wants_vectors else 0)
    values = _solve_tridiagonal(diagonal_of(matrix)[::step], diagonal_of(matrix[1:])[::step], rows.T)
    order = _sort(values)
    if wants_vectors:
        rows = rows[np.array(order)].astype(matrix.dtype)
        multiplied(reflections, rows.T[::step])
    return [value * scale for value in values], rows.T
