"""Reduces a Hessenberg matrix to Schur's form by the QR method."""

from __future__ import annotations

from math import copysign, hypot, sqrt

from _numpy import chase_bulge, rotate

import numpy as np

from ._transforms import EPSILON, SMALLEST, Columns, LinAlgError

_PRECISION = 2 * EPSILON
_TINY = SMALLEST / _PRECISION


Diagonals = tuple[list, list, list]  # the one below the main diagonal, that itself, and the one above


def _is_negligible(band: Diagonals, k: int) -> bool:
    """Ahues and Tisseur's test of the entry to the left of the diagonal in row k."""
    lower, main, upper = band
    below, scale = abs(lower[k - 1]), abs(main[k - 1]) + abs(main[k])
    if below <= _TINY:
        return True
    if not scale:
        scale = (abs(lower[k - 2]) if k > 1 else 0) + (abs(lower[k]) if k < len(lower) else 0)
    if below > _PRECISION * scale:
        return False
    off, on = (below, abs(upper[k - 1])), (abs(main[k]), abs(main[k - 1] - main[k]))
    total = max(off) + max(on)
    return min(off) * (max(off) / total) <= max(_TINY, _PRECISION * (min(on) * (max(on) / total)))


def _shift(band: Diagonals, top: int, bottom: int, sweeps: int) -> complex:
    """The eigenvalue of the last 2 by 2 block that is nearer to its corner. Every tenth is made up, to end cycles."""
    lower, main, upper = band
    a, b, c, d = main[bottom - 1], upper[bottom - 1], lower[bottom - 1], main[bottom]
    if sweeps % 10 == 0:
        first = max(bottom - 2, top) if sweeps % 20 == 0 else top
        c = sum([abs(entry) for entry in lower[first : min(first + 2, bottom)]])
        a = d = 0.75 * c + (d if sweeps % 20 == 0 else main[top])
        b = -0.4375 * c
    middle = (a + d) / 2
    square = b * c - (a - middle) * (d - middle)
    root = square**0.5 if type(square) is complex else sqrt(square) if square >= 0 else complex(0, sqrt(-square))
    return middle + root if abs(middle + root - d) <= abs(middle - root - d) else middle - root


def _first_bulge(band: Diagonals, top: int, bottom: int, shift: complex) -> tuple[int, list]:
    """For a shift and its conjugate. The sweep starts as low as two small entries allow."""
    (lower, main, upper), real, imaginary = band, shift.real, shift.imag
    for m in range(bottom - 2, top - 1, -1):
        gap = main[m] - real
        scale = abs(gap) + abs(imaginary) + abs(lower[m])
        below = lower[m] / scale
        x = below * upper[m] + gap * (gap / scale) + imaginary * (imaginary / scale)
        y, z = below * (main[m] + main[m + 1] - real - real), below * lower[m + 1]
        nearby = abs(main[m - 1]) + abs(main[m]) + abs(main[m + 1])
        if m == top or abs(lower[m - 1]) * (abs(y) + abs(z)) <= _PRECISION * abs(x) * nearby:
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


def _standardize(matrix: np.ndarray, basis: np.ndarray, band: Diagonals, i: int) -> None:
    (lower, main, upper), j = band, i + 1
    *block, cosine, sine = _standard_block(main[i], upper[i], lower[i], main[j])
    for turned in matrix.T[j + 1 :], matrix, basis:
        rotate(turned, i, cosine, sine)
    matrix[i, i], matrix[i, j], matrix[j, i], matrix[j, j] = block


def reduce_to_schur_form(matrix: np.ndarray, basis: np.ndarray) -> Columns:
    """A real matrix keeps a 2 by 2 block on its diagonal for each pair of complex eigenvalues.

    If the basis has no rows, only those blocks and the diagonal come out right.
    """
    bottom, sweeps, is_complex = len(matrix) - 1, 0, matrix.dtype.kind == "c"
    lower, main, upper = matrix.diagonal(-1), matrix.diagonal(), matrix.diagonal(1)
    bulge = np.zeros(2 if is_complex else 3, matrix.dtype)
    while bottom > 0:
        top, band = bottom, (lower.tolist(), main.tolist(), upper.tolist())
        while top and not _is_negligible(band, top):
            top -= 1
        if top:
            matrix[top, top - 1] = 0.0
        if top == bottom or (top == bottom - 1 and not is_complex):
            if top < bottom:
                _standardize(matrix, basis, band, top)
            bottom, sweeps = top - 1, 0
            continue
        if (sweeps := sweeps + 1) > 30 * max(10, len(matrix)):
            raise LinAlgError("Eigenvalues did not converge")
        shift = _shift(band, top, bottom, sweeps)
        if is_complex:
            start, bulge[0], bulge[1] = top, band[1][top] - shift, band[0][top]
        else:
            start, (bulge[0], bulge[1], bulge[2]) = _first_bulge(band, top, bottom, shift)
        chase_bulge(matrix, basis, bulge, top, start, bottom)
    return matrix.T.tolist()
