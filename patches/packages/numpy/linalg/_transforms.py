"""Reflections and rotations, from which the decompositions are built.

A matrix here is a list of columns, each a list of floats or of complex numbers. The signs follow LAPACK's conventions,
so that eigenvectors and singular vectors come out with the signs that NumPy gives them.
"""

from __future__ import annotations

from math import copysign, hypot, sqrt
from operator import mul

Columns = list[list]
EPSILON, SMALLEST = 2.0**-53, 2.0**-1022


class LinAlgError(ValueError):
    __module__ = "numpy.linalg"


def length(vector: list) -> float:
    return hypot(*map(abs, vector))


def conjugated(vector: list) -> list:
    return [item.conjugate() for item in vector] if complex in map(type, vector) else vector


def adjoint(columns: Columns) -> Columns:
    return [conjugated(list(row)) for row in zip(*columns, strict=True)]


def identity(count: int, height: int) -> Columns:
    return [[float(row == column) for row in range(height)] for column in range(count)]


class Reflection:
    """Householder's matrix I - weight * v * v', whose adjoint maps a vector to `image` times the first axis.

    It acts on the coordinates from `start` on.
    """

    __slots__ = ("start", "image", "weight", "axis", "conjugate_axis")

    def __init__(self, vector: list, start: int) -> None:
        head, rest = vector[0], length(vector[1:])
        self.start, self.image, self.weight, self.axis = start, head.real, 0.0, [1.0, *vector[1:]]
        if rest or head.imag:
            self.image = image = -copysign(hypot(abs(head), rest), head.real)
            self.weight, scale = (image - head) / image, 1 / (head - image)
            self.axis[1:] = [item * scale for item in vector[1:]]
        self.conjugate_axis = conjugated(self.axis)

    def apply(self, columns: Columns, is_adjoint: bool = False) -> None:
        """Multiplies the columns by it from the left."""
        weight, start, axis = self.weight.conjugate() if is_adjoint else self.weight, self.start, self.axis
        for column in columns if weight else ():
            amount = weight * sum(map(mul, self.conjugate_axis, column[start : start + len(axis)]))
            for row, item in enumerate(axis, start):
                column[row] -= amount * item

    def apply_from_right(self, columns: Columns) -> None:
        if not self.weight:
            return
        affected = columns[self.start : self.start + len(self.axis)]
        combined = [sum(map(mul, row, self.axis)) for row in zip(*affected, strict=True)]
        for column, item in zip(affected, self.conjugate_axis, strict=True):
            amount = self.weight * item
            for row, total in enumerate(combined):
                column[row] -= amount * total


def multiplied(reflections: list[Reflection], columns: Columns) -> Columns:
    """Multiplies the columns, in place, by the product of the reflections."""
    for reflection in reversed(reflections):
        reflection.apply(columns)
    return columns


def clear_below(columns: Columns, column: int, row: int) -> Reflection:
    """Reflects this column and the later ones so that this one ends at the row."""
    reflection = Reflection(columns[column][row:], row)
    columns[column][row:] = [reflection.image] + [0.0] * (len(reflection.axis) - 1)
    reflection.apply(columns[column + 1 :], is_adjoint=True)
    return reflection


def triangulate(columns: Columns, height: int) -> list[Reflection]:
    """Turns the matrix into the R of its QR decomposition, and gives the factors of Q."""
    return [clear_below(columns, place, place) for place in range(min(len(columns), height))]


def rotation(f: float, g: float) -> tuple[float, float, float]:
    """The cosine and sine of Givens' rotation of (f, g) to (r, 0), and r."""
    if not g:
        return 1.0, 0.0, f
    if not f:
        return 0.0, copysign(1, g), abs(g)
    size = sqrt(f * f + g * g) if 1e-150 < abs(f) + abs(g) < 1e150 else hypot(f, g)
    return abs(f) / size, g / copysign(size, f), copysign(size, f)


def rotate(first: list, second: list, cosine: float, sine: float) -> None:
    for row, x in enumerate(first):
        y = second[row]
        first[row], second[row] = cosine * x + sine * y, cosine * y - sine * x
