"""Series of the probabilists' Hermite polynomials."""

from ._basis import HERMITE_E
from ._series import Series, missing_name

globals().update(HERMITE_E.functions("herme"))
__getattr__ = missing_name(__name__)


class HermiteE(Series):
    _basis, basis_name = HERMITE_E, "He"
