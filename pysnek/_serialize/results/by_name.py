"""Finds the host's own class or function for one that a task loaded from a module, as pickle does: by its name."""

import collections
import copy
import enum
import functools
import importlib
import sys
import typing
from types import FunctionType, ModuleType
from typing import Any

from pysnek._base.origins import Origin, is_patched
from pysnek._serialize.libraries.names import origin_of_module
from pysnek._serialize.results.standard import is_listed, public_module

_PYTHON_CLASS_MASK, _PYTHON_CLASS = 3 << 8, 2 << 8  # of a class's flags: on the heap, and not immutable
_PROGRAMS = ("__main__", "__program__")
_CONSTRUCTING_HOOKS = ("__reduce_ex__", "__reduce__", "__getnewargs_ex__", "__getnewargs__")
_STATE_HOOKS = ("__getstate__", "__setstate__")
# pysnek has its own code for these, which keeps the same attributes.
_SAME_LAYOUT = (collections.ChainMap, collections.UserDict, collections.UserList, collections.UserString)


def is_written_in_python(cls: type) -> bool:
    has_native_new = type(vars(cls).get("__new__")) is type(len)
    return cls.__flags__ & _PYTHON_CLASS_MASK == _PYTHON_CLASS and not has_native_new


def _look_up(module: object, qualname: str) -> object:
    """Looks up a dotted name without running a module's __getattr__."""
    found = module
    for name in qualname.split("."):
        found = vars(found).get(name) if isinstance(found, ModuleType | type) else None
    return found


def _is_named_tuple(cls: type) -> bool:
    return issubclass(cls, tuple) and hasattr(cls, "_fields")


def _has_the_same_layout(cls: type) -> bool:
    """Whether the attributes that this class gives an instance in a task are those that it gives one here."""
    if cls.__module__ in ("builtins", "abc", "collections.abc") or is_listed(cls) or cls is typing.Generic:
        return True
    is_replaced = is_patched(cls.__module__.partition(".")[0]) and not _is_named_tuple(cls)
    return is_written_in_python(cls) and (not is_replaced or cls in _SAME_LAYOUT)


def inert_standard_class(module: str, qualname: str) -> type | None:
    """A standard enum or named tuple that the caller has imported. Making one runs nothing that a task can choose."""
    found = _look_up(sys.modules.get(module), qualname)
    if not isinstance(found, type) or origin_of_module(module) is not Origin.STANDARD:
        return None
    if isinstance(found, enum.EnumType):
        return found if found.__members__ else None
    return found if _is_named_tuple(found) and is_written_in_python(found) else None


def _exported(module: str, qualname: str) -> object:
    """A class that a package makes at run time may have a name only at the package's top."""
    found = _look_up(sys.modules.get(module.partition(".")[0]), qualname)
    return found if isinstance(found, type) and (found.__module__, found.__qualname__) == (module, qualname) else None


def imported_class(module: str, qualname: str) -> type | None:
    """Finds a class by importing its module, which is allowed only for the result of a function.

    A class with a finalizer is not used, since that would act on resources that were the task's.
    """
    if module in _PROGRAMS or "<" in qualname or module.partition(".")[0] == "pysnek":
        return None
    try:
        found = _look_up(importlib.import_module(public_module(module)), qualname) or _exported(module, qualname)
    except (ImportError, ValueError):
        return None
    if not isinstance(found, type) or hasattr(found, "__del__") or found.__module__ == "builtins":
        return None
    if isinstance(found, enum.EnumType):
        return found if found.__members__ else None
    return found if is_written_in_python(found) and all(map(_has_the_same_layout, found.__mro__)) else None


def imported_function(module: str, qualname: str, first_line: int) -> FunctionType | None:
    """Finds a function in the same way. Its first line tells it from another function that has taken its name."""
    if module in _PROGRAMS or "<" in qualname or is_patched(module.partition(".")[0]):
        return None
    found = _look_up(importlib.import_module(module), qualname)
    found = found.__func__ if isinstance(found, staticmethod | classmethod) else found
    return found if isinstance(found, FunctionType) and found.__code__.co_firstlineno == first_line else None


def pickling_hooks(cls: type) -> frozenset[str]:
    """The methods by which a class of an installed package says how its instances are copied to another process."""
    if origin_of_module(cls.__module__) is not Origin.INSTALLED or issubclass(cls, BaseException | enum.Enum):
        return frozenset()
    owners = [base for base in cls.__mro__ if origin_of_module(base.__module__) is Origin.INSTALLED]
    hooks = frozenset(hook for hook in _CONSTRUCTING_HOOKS + _STATE_HOOKS for base in owners if hook in vars(base))
    return frozenset() if _is_named_tuple(cls) and hooks == {"__getnewargs__"} else hooks


def as_if_unpickled(instance: Any, hooks: frozenset[str], is_in_cycle: bool) -> Any:
    """Lets the class drop its caches, such as a hash that differs here, and find its singletons."""
    if is_in_cycle:
        if hooks >= set(_STATE_HOOKS):
            instance.__setstate__(copy.copy(instance.__getstate__()))
        return instance
    reduced = instance.__reduce_ex__(4)
    if isinstance(reduced, str):
        return functools.reduce(getattr, reduced.split("."), sys.modules[type(instance).__module__])
    return copy._reconstruct(instance, None, *reduced)  # type: ignore[attr-defined]
