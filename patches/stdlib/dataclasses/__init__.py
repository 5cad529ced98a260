"""Data classes."""

from __future__ import annotations

from types import new_class

from _runtime import Any, Callable, Iterable, frame_at

from ._fields import _FIELD, _FIELD_CLASSVAR, _FIELD_INITVAR, KW_ONLY, MISSING, Field, InitVar, field
from ._methods import FrozenInstanceError, Parameters, process

__all__ = ["KW_ONLY", "MISSING", "Field", "FrozenInstanceError", "InitVar", "asdict", "astuple", "dataclass", "field"]
__all__ += ["fields", "is_dataclass", "make_dataclass", "replace"]

_ATOMS = frozenset([type(None), bool, int, float, str, bytes, complex])


def dataclass(
    cls: type | None = None,
    /,
    *,
    init: bool = True,
    repr: bool = True,
    eq: bool = True,
    order: bool = False,
    unsafe_hash: bool = False,
    frozen: bool = False,
    match_args: bool = True,
    kw_only: bool = False,
    slots: bool = False,
    weakref_slot: bool = False,
) -> Any:
    options = Parameters(init, repr, eq, order, unsafe_hash, frozen, match_args, kw_only, slots, weakref_slot)
    return (lambda cls: process(cls, options)) if cls is None else process(cls, options)


def fields(class_or_instance: Any) -> tuple[Field, ...]:
    found = getattr(class_or_instance, "__dataclass_fields__", None)
    if found is None:
        raise TypeError("must be called with a dataclass type or instance")
    return tuple([each for each in found.values() if each._field_type is _FIELD])


def _is_dataclass_instance(obj: Any) -> bool:
    return hasattr(type(obj), "__dataclass_fields__")


def is_dataclass(obj: Any) -> bool:
    return hasattr(obj if isinstance(obj, type) else type(obj), "__dataclass_fields__")


def _convert(value: Any, gather: Callable) -> Any:
    """Returns a copy in which each dataclass instance is replaced by gather() of its (name, value) pairs."""
    cls = type(value)
    if cls in _ATOMS:
        return value
    if _is_dataclass_instance(value):
        return gather([(each.name, _convert(getattr(value, each.name), gather)) for each in fields(value)])
    if isinstance(value, (list, tuple)):
        items = [_convert(item, gather) for item in value]
        return cls(*items) if hasattr(value, "_fields") else cls(items)
    if isinstance(value, dict):
        pairs = [(_convert(key, gather), _convert(item, gather)) for key, item in value.items()]
        return cls(value.default_factory, pairs) if hasattr(cls, "default_factory") else cls(pairs)
    import copy

    return copy.deepcopy(value)


def _require_instance(obj: Any, caller: str) -> None:
    if not _is_dataclass_instance(obj):
        raise TypeError(f"{caller}() should be called on dataclass instances")


def asdict(obj: Any, *, dict_factory: Callable = dict) -> Any:
    _require_instance(obj, "asdict")
    return _convert(obj, dict_factory)


def astuple(obj: Any, *, tuple_factory: Callable = tuple) -> Any:
    _require_instance(obj, "astuple")
    return _convert(obj, lambda pairs: tuple_factory([value for _, value in pairs]))


def replace(obj: Any, /, **changes: Any) -> Any:
    if not hasattr(type(obj), "__dataclass_fields__"):
        _require_instance(obj, "replace")
    for name, each in obj.__dataclass_fields__.items():
        if name in changes:
            if not each.init and each._field_type is not _FIELD_CLASSVAR:
                raise ValueError(f"field {name} is declared with init=False, it cannot be specified with replace()")
        elif each.init and (kind := each._field_type) is not _FIELD_CLASSVAR:
            if kind is _FIELD_INITVAR and each.default is MISSING:
                raise ValueError(f"InitVar {name!r} must be specified with replace()")
            changes[name] = getattr(obj, name)
    return obj.__class__(**changes)


def make_dataclass(
    cls_name: str,
    fields: Iterable,
    *,
    bases: tuple = (),
    namespace: dict | None = None,
    module: str | None = None,
    **options: bool,
) -> type:
    from keyword import iskeyword

    annotations, members = {}, dict(namespace or ())
    for item in fields:
        if not isinstance(item, str) and len(item) not in (2, 3):
            raise TypeError(f"Invalid field: {item!r}")
        name, annotation, *default = (item, "typing.Any") if isinstance(item, str) else item
        if not isinstance(name, str) or not name.isidentifier():
            raise TypeError(f"Field names must be valid identifiers: {name!r}")
        if iskeyword(name):
            raise TypeError(f"Field names must not be keywords: {name!r}")
        if name in annotations:
            raise TypeError(f"Field name duplicated: {name!r}")
        annotations[name] = annotation
        if default:
            members[name] = default[0]
    members["__annotations__"] = annotations
    members["__module__"] = module or frame_at(1)[0].__globals__.get("__name__", "__main__")
    return dataclass(new_class(cls_name, bases, {}, lambda body: body.update(members)), **options)
