"""collections. The classes that derive from collections.abc are made only when they are asked for."""

from __future__ import annotations

from _runtime import Any, deque

from ._dicts import Counter, OrderedDict, defaultdict
from ._namedtuple import namedtuple

__all__ = ["Counter", "OrderedDict", "defaultdict", "deque", "namedtuple"]
__all__ += ["ChainMap", "UserDict", "UserList", "UserString"]


def __getattr__(name: str) -> Any:
    if name == "abc":
        import collections.abc as found
    elif name in __all__:
        import collections._wrappers as wrappers

        found = getattr(wrappers, name)
    else:
        raise AttributeError(f"module 'collections' has no attribute '{name}'")
    return found
