"""Reduces a Hessenberg matrix to Schur's form by the QR method. `h[j][i]` is the entry in row i and column j."""

from __future__ import annotations

from math import copysign, hypot, sqrt

from _numpy import chase_bulge, rotate

import numpy as np

from ._transforms import EPSILON, SMALLEST, Columns, LinAlgError

_PRECISION = 2 * EPSILON
_TINY = SMALLEST / _PRECISION


def _is_negligible(h: Columns, k: int) -> bool:
    """Ahues and Tisseur's test of the entry to the left of the diagonal in row k."""
    below, scale = abs(h[k - 1][k]), abs(h[k - 1][k - 1]) + abs(h[k][k])
    if below <= _TINY:
        return True
    if not scale:
        scale = (abs(h[k - 2][k - 1]) if k > 1 else 0) + (abs(h[k][k + 1]) if k + 1 < len(h) else 0)
    if below > _PRECISION * scale:
        return False
    off, on = sorted([below, abs(h[k][k - 1])]), sorted([abs(h[k][k]), abs(h[k - 1][k - 1] - h[k][k])])
    total = off[1] + on[1]
    return off[0] * (off[1] / total) <= max(_TINY, _PRECISION * (on[0] * (on[1] / total)))


def _shift(h: Columns, top: int, bottom: int, sweeps: int) -> complex:
    """The eigenvalue of the last 2 by 2 block that is nearer to its corner. Every tenth is made up, to end cycles."""
    a, b, c, d = h[bottom - 1][bottom - 1], h[bottom][bottom - 1], h[bottom - 1][bottom], h[bottom][bottom]
    if sweeps % 10 == 0:
        first = max(bottom - 2, top) if sweeps % 20 == 0 else top
        c = sum([abs(h[k][k + 1]) for k in range(first, min(first + 2, bottom))])
        a = d = 0.75 * c + (d if sweeps % 20 == 0 else h[top][top])
        b = -0.4375 * c
    middle = (a + d) / 2
    square = b * c - (a - middle) * (d - middle)
    root = square**0.5 if type(square) is complex else sqrt(square) if square >= 0 else complex(0, sqrt(-square))
    return middle + root if abs(middle + root - d) <= abs(middle - root - d) else middle - root


def _first_bulge(h: Columns, top: int, bottom: int, shift: complex) -> tuple[int, list]:
    """For a shift and its conjugate. The sweep starts as low as two small entries allow."""
    for m in range(bottom - 2, top - 1, -1):
        gap = h[m][m] - shift.real
        scale = abs(gap) + abs(shift.imag) + abs(h[m][m + 1])
        below = h[m][m + 1] / scale
        x = below * h[m + 1][m] + gap * (gap / scale) + shift.imag * (shift.imag / scale)
        y, z = below * (h[m][m] + h[m + 1][m + 1] - shift.real - shift.real), below * h[m + 1][m + 2]
        nearby = abs(h[m - 1][m - 1]) + abs(h[m][m]) + abs(h[m + 1][m + 1])
        if m == top or abs(h[m - 1][m]) * (abs(y) + abs(z)) <= _PRECISION * abs(x) * nearby:
            break
    scale = abs(x) + abs(y) + abs(z)
    return m, [x / scale, y / scale, z / scale]


def _equalized(a: float, b: float, c: float, d: float) -> tuple[float, ...]:
    """Rotates a block whose eigenvalues are complex or close, so that its diagonal is constant."""
    size = hypot(b + c, a - d)
    cosine = sqrt(0.5 * (1 + abs(b + c) / size))
    sine = -(0.5 * (a - d) / (size * cosine)) * copysign(1, b + c)
    a, b, c, d = a * cosine + b * sine, b * cosine - a * sine, c * cosine + d * sine, d * cosine - c * sine
    middle = 0.5 * (a * cosine + c * sine + (d * cosine - b * sine))
    b, c = b * cosine + d * sine, c * cosine - a * sine
    if not c or (b and (b < 0) != (c < 0)):
        return middle, b, c, middle, cosine, sine
    if not b:
        return middle, -c, 0.0, middle, -sine, cosine
    root, scale = copysign(sqrt(abs(b)) * sqrt(abs(c)), c), 1 / sqrt(abs(b + c))
    x, y = sqrt(abs(b)) * scale, sqrt(abs(c)) * scale
    return middle + root, b - c, 0.0, middle - root, cosine * x - sine * y, cosine * y + sine * x


def _standard_block(a: float, b: float, c: float, d: float) -> tuple[float, ...]:
    """Gives a real block's entries once it is triangular or has a constant diagonal, and the rotation to that."""
    if not b:
        return d, -c, 0.0, a, 0.0, 1.0
    if a == d and (b < 0) != (c < 0):
        return a, b, c, d, 1.0, 0.0
    half, large = 0.5 * (a - d), max(abs(b), abs(c))
    small, scale = min(abs(b), abs(c)) * copysign(1, b) * copysign(1, c), max(abs(half), large)
    square = half / scale * half + large / scale * small
    if square < 4 * _PRECISION:
        return _equalized(a, b, c, d)
    z = half + copysign(sqrt(scale) * sqrt(square), half)
    return d + z, b - c, 0.0, d - large / z * small, z / hypot(c, z), c / hypot(c, z)


def _standardize(matrix: np.ndarray, basis: np.ndarray, h: Columns, i: int) -> None:
    j = i + 1
    *block, cosine, sine = _standard_block(h[i][i], h[j][i], h[i][j], h[j][j])
    for turned in matrix.T[j + 1 :], matrix, basis:
        rotate(turned, i, cosine, sine)
    matrix[i, i], matrix[i, j], matrix[j, i], matrix[j, j] = block


def reduce_to_schur_form(matrix: np.ndarray, basis: np.ndarray) -> Columns:
    """A real matrix keeps a 2 by 2 block on its diagonal for each pair of complex eigenvalues."""
    bottom, sweeps, turned, is_complex = len(matrix) - 1, 0, matrix.T, matrix.dtype.kind == "c"
    while bottom > 0:
        top, h = bottom, turned.tolist()
        while top and not _is_negligible(h, top):
            top -= 1
        if top:
            matrix[top, top - 1] = 0.0
        if top == bottom or (top == bottom - 1 and not is_complex):
            if top < bottom:
                _standardize(matrix, basis, h, top)
            bottom, sweeps = top - 1, 0
            continue
        if (sweeps := sweeps + 1) > 30 * max(10, len(h)):
            raise LinAlgError("Eigenvalues did not converge")
        shift = _shift(h, top, bottom, sweeps)
        start, bulge = (
            (top, [h[top][top] - shift, h[top][top + 1]]) if is_complex else _first_bulge(h, top, bottom, shift)
        )
        chase_bulge(matrix, basis, np.array(bulge, matrix.dtype), top, start, bottom)
    return turned.tolist()
