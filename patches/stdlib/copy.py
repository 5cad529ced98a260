"""Shallow and deep copies, with short cuts for builtin containers and plain instances."""

from __future__ import annotations

import _weakref
from copyreg import dispatch_table

import _reduction  # noqa: F401  (object.__reduce__() would otherwise ask for it in the middle of a task)
import _runtime
from _runtime import HAS_DICT, MISSING, Any, class_flags, class_lookup, copy_instance, instance_items, store_attribute

__all__ = ["Error", "copy", "deepcopy"]


class Error(Exception):
    pass


error = Error

_ATOMS = frozenset(
    [type(None), int, float, bool, complex, str, bytes, range, type, property, type(...), type(NotImplemented)]
    + [_runtime.function, _runtime.builtin_function_or_method, _runtime.code, _weakref.ref]
)
_HOOKS = "__copy__ __deepcopy__ __reduce_ex__ __reduce__ __getstate__ __setstate__ __new__ __getnewargs__".split()
_HOOKS += ["__getnewargs_ex__", "__getattr__", "__getattribute__"]
_plainness = {}


def _is_plain(cls: type) -> bool:
    """Whether the class's instances hold nothing but a __dict__, and have no copying methods of their own."""
    plain = _plainness.get(cls)
    if plain is None:
        plain = class_flags(cls) == HAS_DICT and not _reduction.slot_names(cls)
        for hook in _HOOKS:
            plain = plain and class_lookup(cls, hook) is class_lookup(object, hook)
        _plainness[cls] = plain
    return plain and cls not in dispatch_table


def copy(x: Any) -> Any:
    cls = type(x)
    if cls is list or cls is dict or cls is set or cls is bytearray:
        return x.copy()
    if cls in _ATOMS or cls is tuple or cls is frozenset or cls is slice or isinstance(x, type):
        return x
    if _is_plain(cls):
        return copy_instance(x)
    hook = getattr(cls, "__copy__", None)
    return _rebuild(x, None) if hook is None else hook(x)


def deepcopy(x: Any, memo: dict | None = None) -> Any:
    cls = type(x)
    if cls in _ATOMS:
        return x
    if memo is None:
        memo = {}
    # An id() is never reused, so the memo need not keep the originals alive.
    identity = id(x)
    made = memo.get(identity, MISSING)
    if made is not MISSING:
        return made
    if cls is list:
        made = memo[identity] = x.copy()
        index = 0
        for item in x:
            if type(item) is not int and type(item) not in _ATOMS:
                made[index] = deepcopy(item, memo)
            index += 1
    elif cls is dict:
        made = memo[identity] = {}
        for key, item in x.items():
            item = item if type(item) in _ATOMS else deepcopy(item, memo)
            made[key if type(key) in _ATOMS else deepcopy(key, memo)] = item
    elif cls is tuple:
        made = _deepcopy_tuple(x, memo)
    elif cls is set:
        made = memo[identity] = set([item if type(item) in _ATOMS else deepcopy(item, memo) for item in x])
    elif _is_plain(cls):
        made = memo[identity] = copy_instance(x)
        for name, item in instance_items(x):
            if type(item) not in _ATOMS:
                store_attribute(made, name, deepcopy(item, memo))
    elif isinstance(x, type):
        made = x
    elif cls is _runtime.method:
        made = cls(x.__func__, deepcopy(x.__self__, memo))
    else:
        hook = getattr(x, "__deepcopy__", None)
        made = memo[identity] = _rebuild(x, memo) if hook is None else hook(memo)
    return made


def _deepcopy_tuple(original: tuple, memo: dict) -> tuple:
    for item in original:
        if type(item) not in _ATOMS:
            break
    else:
        return original
    items = [deepcopy(item, memo) for item in original]
    if all(item is original[index] for index, item in enumerate(items)):
        return original
    return memo.setdefault(id(original), tuple(items))


def _rebuild(original: Any, memo: dict | None) -> Any:
    """Copies by way of __reduce_ex__(), deeply if there is a memo."""
    reducer = dispatch_table.get(type(original))
    recipe = original.__reduce_ex__(4) if reducer is None else reducer(original)
    if isinstance(recipe, str):
        return original

    def part(value: Any) -> Any:
        return value if memo is None else deepcopy(value, memo)

    make, args, state, items, pairs = (*recipe, None, None, None)[:5]
    made = make(*[part(argument) for argument in args])
    if memo is not None:
        memo[id(original)] = made
    if state is not None:
        _set_state(made, part(state))
    for item in () if items is None else items:
        made.append(part(item))
    for key, item in () if pairs is None else pairs:
        made[part(key)] = part(item)
    return made


def _set_state(made: Any, state: Any) -> None:
    if hasattr(made, "__setstate__"):
        made.__setstate__(state)
        return
    attributes, slots = state if isinstance(state, tuple) and len(state) == 2 else (state, None)
    if attributes:
        made.__dict__.update(attributes)
    for name, value in (slots or {}).items():
        setattr(made, name, value)
