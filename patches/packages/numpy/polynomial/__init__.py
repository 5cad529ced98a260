"""numpy.polynomial."""

from ._series import missing_name, settings
from .chebyshev import Chebyshev
from .hermite import Hermite
from .hermite_e import HermiteE
from .laguerre import Laguerre
from .legendre import Legendre
from .polynomial import Polynomial

__all__ = ["Chebyshev", "Hermite", "HermiteE", "Laguerre", "Legendre", "Polynomial", "set_default_printstyle"]
__getattr__ = missing_name(__name__)


def set_default_printstyle(style: str) -> None:
    if style not in ("unicode", "ascii"):
        raise ValueError(f"the style {style!r} is neither 'ascii' nor 'unicode'")
    settings["style"] = style
