"""Chebyshev series."""

import numpy as np

from ._basis import CHEBYSHEV
from ._series import Series, missing_name

globals().update(CHEBYSHEV.functions("cheb"))
__getattr__ = missing_name(__name__)


class Chebyshev(Series):
    _basis, basis_name = CHEBYSHEV, "T"

    @classmethod
    def interpolate(cls, func: object, deg: int, domain: object = None, args: tuple = ()) -> Series:
        x = cls.identity(domain).coef
        return cls(chebinterpolate(lambda points: func(x[0] + x[1] * points, *args), deg), domain)


def chebpts1(npts: int) -> np.ndarray:
    return np.sin(0.5 * np.pi / npts * np.arange(1 - npts, npts + 1, 2))


def chebpts2(npts: int) -> np.ndarray:
    return np.cos(np.linspace(-np.pi, 0, npts))


def chebgauss(deg: int) -> tuple[np.ndarray, np.ndarray]:
    return np.cos(np.pi * np.arange(1, 2 * deg, 2) / (2.0 * deg)), np.full(deg, np.pi / deg)


def chebinterpolate(func: object, deg: int, args: tuple = ()) -> np.ndarray:
    points = chebpts1(deg + 1)
    coefficients = CHEBYSHEV.vander(points, deg).T.dot(func(points, *args)) / (0.5 * (deg + 1))
    coefficients[0] /= 2
    return coefficients
