"""The older name of numpy.strings, with a few more functions."""

from _runtime import Unsupported, is_loading_module

from ._core.classes import OBJECT
from .strings import *  # noqa: F403
from .strings import _mapping, _method

split, rsplit, splitlines = (_mapping(_method(name), OBJECT) for name in ("split", "rsplit", "splitlines"))
join = _mapping(_method("join"), None)


def __getattr__(name: str) -> object:
    raise AttributeError(name) if name.startswith("_") or is_loading_module() else Unsupported(f"numpy.char.{name}")
