"""The part of numpy.lib that programs use directly."""

from _runtime import Unsupported, is_loading_module

from . import stride_tricks  # noqa: F401


def __getattr__(name: str) -> object:
    raise AttributeError(name) if name.startswith("_") or is_loading_module() else Unsupported(f"numpy.lib.{name}")
