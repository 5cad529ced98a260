"""The stand-in for NumPy that a task gets if its function uses only these names. The host loads this file too."""

from __future__ import annotations

from math import e, inf, isfinite, isinf, isnan, nan, pi

from pysnek import Unsupported

__all__ = ["e", "inf", "isfinite", "isinf", "isnan", "nan", "pi"]


def __getattr__(name: str) -> object:
    raise AttributeError(name) if name.startswith("__") else Unsupported(f"numpy.{name} in a task")
