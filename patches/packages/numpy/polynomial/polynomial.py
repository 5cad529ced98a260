"""Power series."""

from ._basis import POWERS
from ._series import Series, missing_name

globals().update(POWERS.functions("poly"))
__getattr__ = missing_name(__name__)


class Polynomial(Series):
    _basis, basis_name = POWERS, None
