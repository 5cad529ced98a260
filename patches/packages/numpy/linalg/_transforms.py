"""What the decompositions share. They change arrays of float64 or complex128 in place, with natives for each step.

core_cu/modules/arrays/reflections.cpp says how a reflection is kept.
"""

from __future__ import annotations

from math import frexp

from _numpy import clear_below, reflect

import numpy as np

Columns = list[list]
EPSILON, SMALLEST = 2.0**-53, 2.0**-1022


class LinAlgError(ValueError):
    __module__ = "numpy.linalg"


def moderate(matrix: np.ndarray, complaint: str) -> float:
    """Divides by a power of 2 if the squares of the entries could overflow or vanish, and gives that power."""
    largest = float(abs(matrix).max()) if 0 not in matrix.shape else 0.0
    if largest - largest != 0:
        raise LinAlgError(complaint)
    if not largest or 1e-50 < largest < 1e50:
        return 1.0
    scale = 2.0 ** (frexp(largest)[1] - 1)
    matrix /= scale
    return scale


def adjoint(matrix: np.ndarray) -> np.ndarray:
    """It may be a view."""
    return matrix.T.conj() if matrix.dtype.kind == "c" else matrix.T


def identity(height: int, width: int, dtype: np.dtype | type = float) -> np.ndarray:
    entries = np.zeros(height * width, dtype)
    entries[: width * width : width + 1] = 1
    return entries.reshape(height, width)


def multiplied(reflections: list[np.ndarray], matrix: np.ndarray) -> np.ndarray:
    """Multiplies the matrix, in place, by the product of the reflections."""
    for reflection in reflections[::-1]:
        reflect(matrix, reflection, False)
    return matrix


def triangulate(matrix: np.ndarray) -> list[np.ndarray]:
    """Turns the matrix into the R of its QR decomposition, and gives the factors of Q."""
    return [clear_below(matrix, place, place) for place in range(min(matrix.shape))]


def reduce_to_hessenberg_form(matrix: np.ndarray) -> list[np.ndarray]:
    """Gives the factors of the change of basis. A Hermitian matrix becomes tridiagonal."""
    reflections = []
    for place in range(len(matrix) - 1):
        reflections.append(reflection := clear_below(matrix, place + 1, place))
        reflect(matrix, reflection, True)
    return reflections


def diagonal_of(matrix: np.ndarray) -> list[float]:
    """The real parts of the diagonal."""
    reals = matrix.real if matrix.dtype.kind == "c" else matrix
    return [float(reals[place, place]) for place in range(min(matrix.shape))]
