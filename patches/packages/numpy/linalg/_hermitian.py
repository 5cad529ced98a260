"""The eigenvalues and eigenvectors of a Hermitian matrix: a tridiagonal form, then the implicit QL method."""

from __future__ import annotations

from math import copysign, hypot, sqrt

from ._transforms import EPSILON, SMALLEST, Columns, LinAlgError, Reflection, identity, multiplied, rotate, rotation


def _solve_pair(a: float, b: float, c: float) -> tuple[float, float, float, float]:
    """The eigenvalues of [[a, b], [b, c]], with the one of larger magnitude first, and that one's eigenvector."""
    total, gap = a + c, a - c
    root = hypot(gap, b + b)
    first = 0.5 * (total - root if total < 0 else total + root)
    large, small = (a, c) if abs(a) > abs(c) else (c, a)
    second = large / first * small - b / first * b if total else -first
    across = gap + root if gap >= 0 else gap - root
    if abs(across) > abs(b + b):
        slope = -(b + b) / across
        sine = 1 / sqrt(1 + slope * slope)
        cosine = slope * sine
    else:
        slope = -across / (b + b)
        cosine = 1 / sqrt(1 + slope * slope)
        sine = slope * cosine
    return (first, second, -sine, cosine) if (total < 0) == (gap < 0) else (first, second, cosine, sine)


def _sweep(diagonal: list, beside: list, vectors: Columns, top: int, bottom: int) -> None:
    """One step with Wilkinson's shift, which chases a bulge from the bottom to the top."""
    g = (diagonal[top + 1] - diagonal[top]) / (2 * beside[top])
    g = diagonal[bottom] - diagonal[top] + beside[top] / (g + copysign(hypot(g, 1), g))
    sine, cosine, change = 1.0, 1.0, 0.0
    for place in range(bottom - 1, top - 1, -1):
        f, b = sine * beside[place], cosine * beside[place]
        cosine, sine, size = rotation(g, f)
        if place != bottom - 1:
            beside[place + 1] = size
        g = diagonal[place + 1] - change
        r = (diagonal[place] - g) * sine + 2 * cosine * b
        change = sine * r
        diagonal[place + 1], g = g + change, cosine * r - b
        rotate(vectors[place + 1], vectors[place], cosine, sine)
    diagonal[top] -= change
    beside[top] = g


def _solve_block(diagonal: list, beside: list, vectors: Columns) -> list:
    """Works from the end with the smaller entry, which it makes the top by turning the block over."""
    step = -1 if abs(diagonal[-1]) < abs(diagonal[0]) else 1
    diagonal, beside, vectors, top = diagonal[::step], beside[::step], vectors[::step], 0
    for _ in range(32 * len(diagonal)):
        if top >= len(beside):
            return diagonal[::step]
        bottom = top
        while bottom < len(beside):
            if beside[bottom] ** 2 <= EPSILON**2 * abs(diagonal[bottom]) * abs(diagonal[bottom + 1]) + SMALLEST:
                beside[bottom] = 0.0
                break
            bottom += 1
        if bottom > top + 1:
            _sweep(diagonal, beside, vectors, top, bottom)
            continue
        if bottom > top:
            i, j = (top, bottom)[::step]
            diagonal[i], diagonal[j], cosine, sine = _solve_pair(diagonal[i], beside[top], diagonal[j])
            rotate(vectors[i], vectors[j], cosine, sine)
        top = bottom + 1
    raise LinAlgError("Eigenvalues did not converge")


def _solve_tridiagonal(diagonal: list, beside: list, vectors: Columns) -> None:
    start = 0
    for stop in range(1, len(diagonal) + 1):
        if stop == len(diagonal) or abs(beside[stop - 1]) <= sqrt(abs(diagonal[stop - 1] * diagonal[stop])) * EPSILON:
            diagonal[start:stop] = _solve_block(diagonal[start:stop], beside[start : stop - 1], vectors[start:stop])
            start = stop
    for place in range(len(diagonal)):
        least = diagonal.index(min(diagonal[place:]), place)
        diagonal[place], diagonal[least] = diagonal[least], diagonal[place]
        vectors[place], vectors[least] = vectors[least], vectors[place]


def hermitian_eigen(columns: Columns, wants_vectors: bool, is_upper: bool) -> tuple[list, Columns]:
    """The matrix must be complete. For its upper triangle, the reduction begins at the last column."""
    size, step, reflections = len(columns), -1 if is_upper else 1, []
    columns = [column[::step] for column in columns[::step]]
    for place in range(size - 1):
        reflections.append(reflection := Reflection(columns[place][place + 1 :], place + 1))
        reflection.apply(columns[place + 1 :], is_adjoint=True)
        reflection.apply_from_right(columns)
    diagonal = [columns[place][place].real for place in range(size)][::step]
    vectors = identity(size, size if wants_vectors else 0)
    _solve_tridiagonal(diagonal, [reflection.image for reflection in reflections[::step]], vectors)
    if wants_vectors:
        vectors = [vector[::step] for vector in multiplied(reflections, [vector[::step] for vector in vectors])]
    return diagonal, vectors
