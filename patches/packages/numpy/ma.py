"""Masked arrays are missing. This module can be imported, and each of its names raises Unsupported when it is used."""

from _runtime import Absent


def __getattr__(name: str) -> object:
    if name.startswith("_"):
        raise AttributeError(name)
    return Absent(f"numpy.ma.{name}")
