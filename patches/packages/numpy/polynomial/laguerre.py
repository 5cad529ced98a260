"""Laguerre series."""

import numpy as np

from ._basis import LAGUERRE
from ._series import Series, missing_name

globals().update(LAGUERRE.functions("lag"))
__getattr__ = missing_name(__name__)


class Laguerre(Series):
    _basis, basis_name = LAGUERRE, "L"
    domain, window = np.array([0.0, 1.0]), np.array([0.0, 1.0])
