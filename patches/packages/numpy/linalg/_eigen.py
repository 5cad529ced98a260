"""The eigenvalues and eigenvectors of any square matrix: balancing, Schur's form, and back substitution."""

from __future__ import annotations

from math import sqrt
from operator import mul

from ._schur import reduce_to_schur_form
from ._transforms import EPSILON, SMALLEST, Columns, clear_below, identity, length, multiplied


def _isolate(a: Columns, order: list[int]) -> range:
    """Moves the rows and columns that show an eigenvalue at once to the ends, and gives the range of the others."""

    def swap(i: int, j: int) -> None:
        for items in (a, order, *a):
            items[i], items[j] = items[j], items[i]

    start, stop, before = 0, len(a), None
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
    return range(start, stop)


def _balance(a: Columns, places: range) -> list[float]:
    """Scales by powers of 2 until each row is about as long as its column."""
    scales, has_changed = [1.0] * len(a), True
    while has_changed:
        has_changed = False
        for i in places:
            down, across = length([a[i][k] for k in places]), length([a[k][i] for k in places])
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
        return -sum([t[column][row] * x[column] for column in range(j + 1, len(x))])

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
    scale = 1 / length(vector)
    vector = [item * scale for item in vector]
    largest = max(range(len(vector)), key=lambda place: abs(vector[place]))
    if type(entry := vector[largest]) is complex:
        turn = entry.conjugate() / abs(entry) * (-1 if entry.real < 0 and not is_complex else 1)
        vector = [item * turn for item in vector]
        vector[largest] = vector[largest].real
    return vector


def general_eigen(a: Columns, wants_vectors: bool, is_complex: bool) -> tuple[list, Columns]:
    size, order, reflections, vectors = len(a), list(range(len(a))), [], []
    scales = _balance(a, _isolate(a, order))
    for place in range(size - 1):
        reflections.append(clear_below(a, place, place + 1))
        reflections[-1].apply_from_right(a)
    basis = multiplied(reflections, identity(size, size)) if wants_vectors else identity(size, 0)
    reduce_to_schur_form(a, basis, is_complex)
    values, rows = [_value_at(a, k) for k in range(size)], list(zip(*basis, strict=True))
    for k in range(size) if wants_vectors else ():
        if k and a[k - 1][k]:
            vectors.append([item.conjugate() if item.imag else item for item in vectors[-1]])
            continue
        x, vector = _back_substitute(a, k, values[k]), [0.0] * size
        for place, row, scale in zip(order, rows, scales, strict=True):
            vector[place] = sum(map(mul, row, x)) * scale
        vectors.append(_normalized(vector, is_complex))
    return values, vectors
