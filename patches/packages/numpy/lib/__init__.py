"""The part of numpy.lib that programs use directly."""

from _runtime import Unsupported, is_loading_module, load_module

from . import stride_tricks  # noqa: F401


def __getattr__(name: str) -> object:
    if name == "NumpyVersion":
        return load_module("numpy.lib._version").NumpyVersion
    if name in ("mixins", "scimath"):
        return load_module(f"numpy.lib.{name}")
    raise AttributeError(name) if name.startswith("_") or is_loading_module() else Unsupported(f"numpy.lib.{name}")
