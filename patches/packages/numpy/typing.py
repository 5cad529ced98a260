"""The names for annotations."""

from typing import Any

from ._core.classes import ndarray

__all__ = ["ArrayLike", "DTypeLike", "NDArray"]

ArrayLike = DTypeLike = Any
NDArray = ndarray
