"""Series of the physicists' Hermite polynomials."""

from ._basis import HERMITE
from ._series import Series, missing_name

globals().update(HERMITE.functions("herm"))
__getattr__ = missing_name(__name__)


class Hermite(Series):
    _basis, basis_name = HERMITE, "H"
