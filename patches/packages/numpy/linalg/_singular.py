"""The singular value decomposition: reduction to bidiagonal form, then Demmel and Kahan's implicit QR method."""

from __future__ import annotations

from math import copysign, hypot, sqrt

from ._transforms import (
    EPSILON,
    SMALLEST,
    Columns,
    LinAlgError,
    Reflection,
    adjoint,
    clear_below,
    conjugated,
    identity,
    multiplied,
    rotate,
    rotation,
    triangulate,
)

_TOLERANCE = EPSILON**0.875


def _solve_pair(f: float, g: float, h: float) -> tuple[float, float, tuple, tuple]:
    """Diagonalizes [[f, g], [0, h]]. Gives two signed singular values, and the left and right rotations."""
    if abs(h) > abs(f):
        large, small, left, right = _solve_pair(h, g, f)
        return large, small, right[::-1], left[::-1]
    if abs(f) < EPSILON * abs(g):
        return g, f / g * h, (1.0, h / g), (f / g, 1.0)
    gap, slope = (abs(f) - abs(h)) / abs(f), g / f
    outer, inner = sqrt((2 - gap) ** 2 + slope * slope), hypot(gap, slope)
    growth = 0.5 * (outer + inner)
    tangent = (slope / (outer + (2 - gap)) + slope / (inner + gap)) * (1 + growth)
    size = sqrt(tangent * tangent + 4)
    cosine, sine = 2 / size, tangent / size
    return f * growth, h / growth, ((cosine + sine * slope) / growth, h / f * sine / growth), (cosine, sine)


def _sweep_without_shift(diagonal: list, above: list, left: Columns, right: Columns) -> None:
    cosine, left_cosine, left_sine = 1.0, 1.0, 0.0
    for place in range(len(above)):
        cosine, sine, size = rotation(diagonal[place] * cosine, above[place])
        if place:
            above[place - 1] = left_sine * size
        left_cosine, left_sine, diagonal[place] = rotation(left_cosine * size, diagonal[place + 1] * sine)
        rotate(right[place], right[place + 1], cosine, sine)
        rotate(left[place], left[place + 1], left_cosine, left_sine)
    last = diagonal[-1] * cosine
    diagonal[-1], above[-1] = last * left_cosine, last * left_sine


def _sweep(d: list, e: list, left: Columns, right: Columns, shift: float) -> None:
    f, g = (abs(d[0]) - shift) * (copysign(1, d[0]) + shift / d[0]), e[0]
    for i in range(len(e)):
        cosine, sine, size = rotation(f, g)
        if i:
            e[i - 1] = size
        f, e[i] = cosine * d[i] + sine * e[i], cosine * e[i] - sine * d[i]
        g, d[i + 1] = sine * d[i + 1], cosine * d[i + 1]
        rotate(right[i], right[i + 1], cosine, sine)
        cosine, sine, d[i] = rotation(f, g)
        f, d[i + 1] = cosine * e[i] + sine * d[i + 1], cosine * d[i + 1] - sine * e[i]
        if i + 1 < len(e):
            g, e[i + 1] = sine * e[i + 1], cosine * e[i + 1]
        rotate(left[i], left[i + 1], cosine, sine)
    e[-1] = f


def _lower_bounds(diagonal: list, above: list) -> list[float]:
    """The least of these estimates the smallest singular value."""
    bounds = [abs(diagonal[0])]
    for entry, coupling in zip(diagonal[1:], above, strict=True):
        bounds.append(bounds[-1] and abs(entry) * (bounds[-1] / (bounds[-1] + abs(coupling))))
    return bounds


def _improve(diagonal: list, above: list, left: Columns, right: Columns, order: int) -> None:
    """Drops a negligible entry of a block, or else makes one sweep from its top to its bottom."""
    bounds = _lower_bounds(diagonal, above)
    for place, bound in [(-1, abs(diagonal[-1])), *enumerate(bounds[:-1])]:
        if abs(above[place]) <= _TOLERANCE * bound:
            above[place] = 0.0
            return
    shift = 0.0
    if order * _TOLERANCE * (min(bounds) / max(map(abs, diagonal + above))) > EPSILON:
        shift = abs(_solve_pair(diagonal[-2], above[-1], diagonal[-1])[1])
    if shift and (shift / diagonal[0]) ** 2 >= EPSILON:
        _sweep(diagonal, above, left, right, shift)
    else:
        _sweep_without_shift(diagonal, above, left, right)


def _solve_bidiagonal(diagonal: list, above: list, left: Columns, right: Columns) -> None:
    order = stop = len(diagonal)
    negligible = max(_TOLERANCE * min(_lower_bounds(diagonal, above)) / sqrt(order), 6 * order**2 * SMALLEST)
    step, last_start, last_stop = 1, 0, 0
    for _ in range(40 * order):
        if stop <= 1:
            return
        start = stop - 1
        while start and abs(above[start - 1]) > negligible:
            start -= 1
        if stop - start == 2:
            diagonal[start], diagonal[start + 1], *turns = _solve_pair(
                diagonal[start], above[start], diagonal[start + 1]
            )
            for vectors, turn in zip((left, right), turns, strict=True):
                rotate(vectors[start], vectors[start + 1], *turn)
        if stop - start <= 2:
            stop = start
            continue
        if start >= last_stop or stop <= last_start:  # A new block is turned so that its larger end is at the top.
            step = 1 if abs(diagonal[start]) >= abs(diagonal[stop - 1]) else -1
        last_start, last_stop = start, stop
        entries, couplings = diagonal[start:stop][::step], above[start : stop - 1][::step]
        _improve(entries, couplings, *[side[start:stop][::step] for side in (left, right)[::step]], order)
        diagonal[start:stop], above[start : stop - 1] = entries[::step], couplings[::step]
    raise LinAlgError("SVD did not converge")


def _bidiagonalize(columns: Columns) -> tuple[list[Reflection], list[Reflection]]:
    from_left, from_right = [], []
    for place in range(len(columns)):
        from_left.append(clear_below(columns, place, place))
        if place + 1 < len(columns):
            from_right.append(Reflection(conjugated([column[place] for column in columns[place + 1 :]]), place + 1))
            from_right[-1].apply_from_right(columns)
    return from_left, from_right


def _padded(columns: Columns, count: int, height: int) -> Columns:
    """Puts a square matrix in the corner of an identity matrix."""
    padded = [column + [0.0] * (height - len(column)) for column in columns]
    return padded + identity(count, height)[len(columns) :] if count > len(columns) else padded


def _decompose_tall(columns: Columns, count: int, is_adjoint: bool) -> tuple[Columns, list, Columns]:
    """Gives `count` left vectors, the values and the right vectors.

    For the adjoint of the caller's matrix, it takes the steps that mirror those for the matrix itself.
    """
    order, height = len(columns), len(columns[0])
    if height > order and height >= order * 11 // 6:
        reflections = triangulate(columns, height)
        square = [column[:order] for column in columns]
        found = _decompose_tall(adjoint(square) if is_adjoint else square, count and order, False)
        left, values, right = found[::-1] if is_adjoint else found
        return multiplied(reflections, _padded(left, count, height)) if count else [], values, right
    from_left, from_right = _bidiagonalize(columns)
    diagonal, above = [each.image for each in from_left], [each.image for each in from_right]
    left, right = identity(order, count and order), identity(order, count and order)
    for place in range(order - 1) if is_adjoint else ():
        cosine, sine, diagonal[place] = rotation(diagonal[place], above[place])
        above[place], diagonal[place + 1] = sine * diagonal[place + 1], cosine * diagonal[place + 1]
        rotate(right[place], right[place + 1], cosine, sine)
    sides = (right, left) if is_adjoint else (left, right)
    _solve_bidiagonal(diagonal, above, *sides)
    for value, vector in zip(diagonal, sides[order > 1], strict=True):  # LAPACK puts the sign on these sides.
        if copysign(1, value) < 0:
            vector[:] = [-item for item in vector]
    ranks = sorted(range(order), key=lambda place: -abs(diagonal[place]))
    values, left, right = [[items[place] for place in ranks] for items in (list(map(abs, diagonal)), left, right)]
    if not count:
        return [], values, []
    return multiplied(from_left, _padded(left, count, height)), values, multiplied(from_right, right)


def singular_decomposition(columns: Columns, wants_vectors: bool, is_full: bool) -> tuple[Columns, list, Columns]:
    """Gives the left vectors, the values and the right vectors of a matrix that is not empty."""
    short, long = sorted([len(columns), len(columns[0])])
    count = (long if is_full else short) if wants_vectors else 0
    if len(columns) == short:
        return _decompose_tall(columns, count, False)
    return _decompose_tall(adjoint(columns), count, True)[::-1]
