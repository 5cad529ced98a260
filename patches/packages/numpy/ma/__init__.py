"""Masked arrays are missing. A task never has one, so the tests for them, which libraries often make, are all false."""

from _runtime import Any, Unsupported

from .._core.classes import ndarray
from .._lacking import names_of


class MaskedArray(ndarray):
    def __new__(cls, *arguments: Any, **keywords: Any) -> None:
        raise Unsupported("numpy.ma.MaskedArray")

    __array_finalize__ = __new__


def isMaskedArray(x: Any) -> bool:
    return False


isMA = is_masked = isMaskedArray
masked_array, __getattr__ = MaskedArray, names_of(__name__)
