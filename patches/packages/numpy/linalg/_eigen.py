"""The eigenvalues and eigenvectors of any square matrix: balancing, Schur's form, and back substitution."""

from __future__ import annotations

from math import hypot, sqrt
from operator import mul

import numpy as np

from ._schur import reduce_to_schur_form
from ._transforms import EPSILON, SMALLEST, Columns, identity, moderate, multiplied, reduce_to_hessenberg_form


def _length(vector: list) -> float:
    return hypot(*map(abs, vector))


def _isolate(a: Columns, order: list[int]) -> slice:
    """Moves the rows and columns that show an eigenvalue at once to the ends, and gives the range of the others."""

    def swap(i: int, j: int) -> None:
        for items in (a, order, *a):
            items[i], items[j] = items[j], items[i]

    start, stop, before = 0, len(a), None
    if stop > 1 and all(map(all, a)):
        return slice(start, stop)
    while before != stop:
        before = stop
        for row in reversed(range(stop)):
            if not any([a[column][row] for column in range(stop) if column != row]):
                swap(row, stop := stop - 1)
    before = None
    while before != start:
        before = start
        for column in range(start, stop):
            if not any([a[column][row] for row in range(start, stop) if row != column]):
                swap(column, start)
                start += 1
    return slice(start, stop)


def _balance(a: Columns, places: slice) -> list[float]:
    """Scales by powers of 2 until each row is about as long as its column."""
    scales, has_changed = [1.0] * len(a), True
    while has_changed:
        has_changed = False
        for i in range(places.start, places.stop):
            down, across = _length(a[i][places]), _length([column[i] for column in a[places]])
            factor, before = 1.0, down + across
            while down and across and (down < across / 2 or down / 2 >= across):
                step = 2.0 if down < across else 0.5
                factor, down, across = factor * step, down * step, across / step
            if down + across < 0.95 * before:
                has_changed, scales[i] = True, scales[i] * factor
                a[i] = [item * factor for item in a[i]]
                for column in a:
                    column[i] /= factor
    return scales


def _value_at(t: Columns, k: int) -> complex:
    for other, sign in (k + 1, 1), (k - 1, -1):
        if 0 <= other < len(t) and t[k][other] and t[other][k]:
            return complex(t[k][k], sign * sqrt(abs(t[k][other])) * sqrt(abs(t[other][k])))
    return t[k][k]


def _back_substitute(t: Columns, k: int, value: complex) -> list:
    """An eigenvector of the Schur form, for a value that is alone at k or is the first of a pair."""
    x = [0.0] * k + [1.0]
    if k + 1 < len(t) and t[k][k + 1]:
        above, below = t[k + 1][k], t[k][k + 1]
        x[k:] = (1.0, complex(0, value.imag / above)) if abs(above) >= abs(below) else (-value.imag / below, 1j)
    least, j = max(2 * EPSILON * (abs(value.real) + abs(value.imag)), SMALLEST / EPSILON), k - 1

    def rest_of(row: int) -> complex:
        total = 0.0
        for column in range(j + 1, len(x)):
            total += t[column][row] * x[column]
        return -total

    def nonzero(number: complex) -> complex:
        return number if abs(number) >= least else least

    while j >= 0:
        if j and t[j - 1][j]:
            a, b, c, d, p, q = (
                t[j - 1][j - 1] - value,
                t[j][j - 1],
                t[j - 1][j],
                t[j][j] - value,
                rest_of(j - 1),
                rest_of(j),
            )
            determinant = a * d - b * c or least * abs(b)
            x[j - 1], x[j] = (p * d - b * q) / determinant, (a * q - c * p) / determinant
            j -= 2
        else:
            x[j] = rest_of(j) / nonzero(t[j][j] - value)
            j -= 1
        if (size := abs(x[j + 1])) > 1e10:
            x = [item / size for item in x]
    return x


def _normalized(vector: list, is_complex: bool) -> list:
    """Gives the vector a length of 1, and makes its largest entry real."""
    scale = 1 / _length(vector)
    vector = [item * scale for item in vector]
    sizes = list(map(abs, vector))
    largest = sizes.index(max(sizes))
    if type(entry := vector[largest]) is complex:
        turn = entry.conjugate() / abs(entry) * (-1 if entry.real < 0 and not is_complex else 1)
        vector = [item * turn for item in vector]
        vector[largest] = vector[largest].real
    return vector


def general_eigen(matrix: np.ndarray, wants_vectors: bool) -> tuple[list, np.ndarray]:
    size, magnitude = len(matrix), moderate(matrix, "the matrix has an infinity or a NaN")
    if not size:
        return [], matrix
    a, order, vectors, is_complex = matrix.T.tolist(), list(range(size)), [], matrix.dtype.kind == "c"
    scales = _balance(a, _isolate(a, order))
    matrix, basis = np.array(a, matrix.dtype).T, identity(size if wants_vectors else 0, size, matrix.dtype)
    reflections = reduce_to_hessenberg_form(matrix)
    a = reduce_to_schur_form(matrix, multiplied(reflections, basis) if wants_vectors else basis)
    values, rows = [_value_at(a, k) for k in range(size)], basis.tolist()
    for k in range(size) if wants_vectors else ():
        if k and a[k - 1][k]:
            vectors.append([item.conjugate() if item.imag else item for item in vectors[-1]])
            continue
        x, vector = _back_substitute(a, k, values[k]), [0.0] * size
        for place, row, scale in zip(order, rows, scales, strict=True):
            vector[place] = sum(map(mul, row, x)) * scale
        vectors.append(_normalized(vector, is_complex))
    return values if magnitude == 1 else [value * magnitude for value in values], np.array(vectors).T
