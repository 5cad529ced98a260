"""Legendre series."""

from ._basis import LEGENDRE
from ._series import Series, missing_name

globals().update(LEGENDRE.functions("leg"))
__getattr__ = missing_name(__name__)


class Legendre(Series):
    _basis, basis_name = LEGENDRE, "P"
