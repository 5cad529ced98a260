"""Packs the caller's classes. None of their code runs again: not a metaclass's, nor __init_subclass__ or __set_name__.

What the standard library generates for a dataclass, a named tuple or an enum has no source, so it is generated again.
"""

import abc
import collections.abc
import copyreg
import dataclasses
import enum
import functools
import numbers
import sys
import types
import typing
import weakref
from typing import Any

from pysnek._base.lazy_annotations import annotations_of
from pysnek._base.origins import Origin
from pysnek._serialize.capture.capturer import Capturer
from pysnek._serialize.capture.instances import state_of
from pysnek._serialize.capture.packer import ATOMS, ATTRIBUTE, NAME, WITHIN, Packing
from pysnek._serialize.capture.submitted import as_submitted
from pysnek._serialize.libraries.names import origin_of_class, origin_of_module

_MADE_BY_PYTHON = frozenset(
    """__dict__ __weakref__ __module__ __slots__ __annotations__ __orig_bases__ __parameters__ __static_attributes__
    __firstlineno__ __slotnames__ __type_params__ _abc_impl _is_protocol __protocol_attrs__
    __non_callable_proto_members__ __callable_proto_members_only__ __dataclass_fields__ __dataclass_params__
    __annotate__ __annotate_func__ __annotations_cache__ __classdictcell__""".split()
)
_MADE_BY_ENUM = frozenset(
    """_member_names_ _member_map_ _value2member_map_ _unhashable_values_ _unhashable_values_map_ _hashable_values_
    _member_type_ _value_repr_ _new_member_ _use_args_ _boundary_ _flag_mask_ _singles_mask_ _all_bits_ _inverted_
    __new__ __new_member__ _value_ _name_ __objclass__ _sort_order_""".split()
)
_GENERATORS = ("dataclasses", "reprlib", "collections", "enum", "typing", "random")
_STANDARD_ABSTRACT = [
    member for module in (collections.abc, numbers) for member in vars(module).values() if type(member) is abc.ABCMeta
]
_HOLDERS_OF_FUNCTIONS = (staticmethod, classmethod, property, functools.cached_property)
_DATACLASS_OPTIONS = ("init", "repr", "eq", "order", "unsafe_hash", "frozen")
_FIELD_OPTIONS = ("default", "default_factory", "init", "repr", "hash", "compare", "kw_only")


def _functions_in(member: Any) -> list[types.FunctionType]:
    if type(member) is types.FunctionType:
        return [member]
    if not isinstance(member, _HOLDERS_OF_FUNCTIONS):
        return []
    if isinstance(member, property):
        parts = [member.fget, member.fset, member.fdel]
    else:
        parts = [member.func if isinstance(member, functools.cached_property) else member.__func__]
    return [part for part in parts if type(part) is types.FunctionType]


def _is_generated(cls: type, member: object) -> bool:
    if type(member) is types.MemberDescriptorType or type(member).__name__ == "_tuplegetter":
        return True
    if isinstance(cls, enum.EnumType) and type(member) in (cls, enum.property):
        return getattr(member, "fget", None) is None or type(member) is cls
    for function in _functions_in(member):
        module_name = function.__globals__.get("__name__", "")
        if function.__code__.co_filename == "<string>":
            return "__dataclass_params__" in vars(cls) or module_name.startswith("namedtuple_")
        if module_name in _GENERATORS and origin_of_module(module_name) is Origin.STANDARD:
            wrapped = getattr(function, "__wrapped__", None)
            return wrapped is None or _is_generated(cls, wrapped)
    return False


def _own_members(cls: type) -> dict[str, Any]:
    skipped = _MADE_BY_PYTHON | _MADE_BY_ENUM if isinstance(cls, enum.EnumType) else _MADE_BY_PYTHON
    members = {name: as_submitted(cls, name, item) for name, item in vars(cls).items() if name not in skipped}
    if "__dataclass_params__" in vars(cls) and "__doc__" in members:
        members["__doc__"] = cls.__doc__  # From Python 3.15 on, a descriptor makes it.
    return {name: item for name, item in members.items() if not _is_generated(cls, item)}


def _is_named_tuple(cls: type) -> bool:
    return tuple in cls.__bases__ and "_fields" in vars(cls) and "_make" in vars(cls)


def _dataclass_options(cls: Any) -> dict[str, bool]:
    options = {name: getattr(cls.__dataclass_params__, name) for name in _DATACLASS_OPTIONS}
    # Python 3.11 does not record these. A class's own __slots__ cannot coexist with a default.
    return options | {"slots": "__slots__" in vars(cls), "match_args": "__match_args__" in vars(cls)}


def _dataclass_fields(capturer: Capturer, cls: Any) -> Packing:
    """For each field that the class itself declares, its kind and the arguments of field()."""
    fields = {}
    for name in annotations_of(cls):
        field = cls.__dataclass_fields__.get(name)
        if field is None or field._field_type.name == "_FIELD_CLASSVAR":
            continue
        options = {option: getattr(field, option) for option in _FIELD_OPTIONS} | {"metadata": dict(field.metadata)}
        options = {option: value for option, value in options.items() if value is not dataclasses.MISSING}
        fields[name] = field._field_type.name == "_FIELD_INITVAR", (yield options, ATTRIBUTE, name)
    return fields


def _namespace(capturer: Capturer, cls: type, members: dict[str, Any]) -> Packing:
    """Packs the namespace that the class is made with.

    It must have the methods, since they decide the layout of instances.
    """
    namespace = {"__module__": cls.__module__, "__qualname__": cls.__qualname__}
    for name, member in members.items():
        if type(member) in ATOMS:
            namespace[name] = member
        elif type(member) is types.FunctionType and name != "__init_subclass__":
            capturer.store(namespace, name, (yield member, ATTRIBUTE, name))
        elif not name.startswith("__"):
            capturer.store(namespace, name, None)
    if "__slots__" in vars(cls):
        slots = vars(cls)["__slots__"]
        capturer.store(namespace, "__slots__", slots if type(slots) is str else tuple(slots))
    if annotations := annotations_of(cls):
        capturer.store(namespace, "__annotations__", dict.fromkeys(annotations))
    if typing.Generic in cls.__mro__ and "__orig_bases__" in vars(cls):
        capturer.store(namespace, "__orig_bases__", (yield vars(cls)["__orig_bases__"], ATTRIBUTE, "__orig_bases__"))
    return namespace


def _make_enum(capturer: Capturer, cls: Any, header: list[Any]) -> Packing:
    members = []
    for name, member in cls.__members__.items():
        base: Any = next((base for base in (int, float, str, bytes, tuple) if isinstance(member, base)), None)
        payload = base.__getnewargs__(member)[0] if base else None
        members.append((name, member._value_, payload))
    packed = yield members, ATTRIBUTE, "__members__"
    boundary = getattr(getattr(cls, "_boundary_", None), "value", None)
    names = {"__module__": cls.__module__, "__qualname__": cls.__qualname__}
    return capturer.make(cls, "enum", names, packed, boundary, *header)


def _make_class(capturer: Capturer, cls: Any, members: dict[str, Any]) -> Packing:
    """Packs the step that makes the class, and removes from `members` those that it then already has."""
    if typing.is_typeddict(cls):
        members.clear()
        maker = yield typing.TypedDict, WITHIN, None
        return capturer.make(cls, "call", maker, cls.__name__, dict.fromkeys(annotations_of(cls), "object"))
    if _is_named_tuple(cls):
        capturer.libraries["collections"] = None
        defaults = yield cls.__new__.__defaults__, ATTRIBUTE, "_field_defaults"
        return capturer.make(cls, "named_tuple", cls.__name__, cls.__qualname__, cls.__module__, cls._fields, defaults)
    metaclass: type = type(cls)
    # A library's metaclass may keep a register of its subclasses, so it runs again. But if the library itself made the
    # class, it may have given that metaclass any arguments.
    is_of_library = origin_of_module(cls.__module__) is Origin.INSTALLED
    origins = [Origin.STANDARD] if is_of_library else [Origin.STANDARD, Origin.INSTALLED]
    maker = next(base for base in metaclass.__mro__ if origin_of_class(base) in origins)
    header = [None, None, cls.__name__]
    if maker is not metaclass or metaclass not in map(type, cls.__bases__):
        header[:2] = (yield maker, WITHIN, None), (yield metaclass, NAME, metaclass.__name__)
    for base in cls.__bases__:
        header.append((yield base, NAME, base.__name__))
    if isinstance(cls, enum.EnumType):
        return (yield from _make_enum(capturer, cls, header))
    namespace = yield from _namespace(capturer, cls, members)
    if "__dataclass_params__" in vars(cls):
        capturer.libraries["dataclasses"] = None
        fields = yield from _dataclass_fields(capturer, cls)
        return capturer.make(cls, "dataclass", namespace, fields, _dataclass_options(cls), *header)
    for name in [name for name, member in members.items() if type(member) in ATOMS]:
        del members[name]
    return capturer.make(cls, "class", namespace, *header)


def _define(capturer: Capturer, made: Any, name: str, member: object) -> Packing:
    capturer.step("store_member", made, name, (yield member, ATTRIBUTE, name))


def _annotate(capturer: Capturer, made: Any, cls: type) -> Packing:
    capturer.step("store_annotations", made, (yield from capturer.pack_attributes(annotations_of(cls))))


def _registered_with(abstract: type) -> list[type]:
    return [reference() for reference in vars(abc)["_get_dump"](abstract)[0]]


def _register(capturer: Capturer, abstract: type, subclasses: list[type]) -> Packing:
    for subclass in subclasses:
        register = capturer.step("attribute", (yield abstract, WITHIN, None), "register")
        capturer.step("call", register, (yield subclass, WITHIN, None))


def _pack_for_pickle(capturer: Capturer, cls: type) -> Packing:
    """pickle looks a class up in its module."""
    module, name = sys.modules.get(cls.__module__), cls.__qualname__.partition(".")[0]
    if module is not None and name in vars(module) and not capturer.libraries.keys().isdisjoint(("pickle", "_pickle")):
        capturer.step("store_attribute", (yield module, WITHIN, None), name, (yield vars(module)[name], NAME, name))


def _register_reducer(capturer: Capturer, cls: type) -> Packing:
    capturer.step("call", *(yield from capturer.pack_each((copyreg.pickle, cls, copyreg.dispatch_table[cls]))))


@functools.lru_cache(1)
def _standard_registrations(token: object) -> dict[int, list[tuple[type, weakref.ref[type]]]]:
    """By the id of a class: each standard abstract class with which it was registered, and a reference to itself.

    Any registration changes the token.
    """
    found: dict[int, list[tuple[type, weakref.ref[type]]]] = collections.defaultdict(list)
    for abstract in _STANDARD_ABSTRACT:
        for subclass in _registered_with(abstract):
            found[id(subclass)].append((abstract, weakref.ref(subclass)))
    return found


def pack_class(capturer: Capturer, cls: type) -> Packing:
    members = _own_members(cls)
    for name, member in members.items():
        for function in _functions_in(member):
            capturer.method_names.setdefault(id(function), name)
    made = yield from _make_class(capturer, cls, members)
    if not capturer.first_time("members", cls):
        return made
    for name, member in members.items():
        if name == "__init_subclass__":
            capturer.last_members.append((made, name, (yield member, ATTRIBUTE, name)))
        elif _functions_in(member):
            yield from _define(capturer, made, name, member)
    yield from capturer.pack_mentioned()
    for name, member in members.items():
        if not _functions_in(member):
            yield from _define(capturer, made, name, member)
    if isinstance(cls, enum.EnumType):
        yield from capturer.pack_each(vars(cls)["_member_map_"].values())
    if annotations_of(cls) and not typing.is_typeddict(cls):
        capturer.when_mentioned(("__annotations__", "get_type_hints", "fields"), _annotate(capturer, made, cls))
    if isinstance(cls, abc.ABCMeta):
        capturer.optional(_register(capturer, cls, _registered_with(cls)))
    for abstract, reference in _standard_registrations(abc.get_cache_token()).get(id(cls), ()):
        if reference() is cls:
            yield from _register(capturer, abstract, [cls])
    capturer.when_mentioned(("pickle", "Pickler", "dump", "dumps"), _pack_for_pickle(capturer, cls))
    if cls in copyreg.dispatch_table:
        capturer.optional(_register_reducer(capturer, cls))
    capturer.when_mentioned(("__subclasses__",), capturer.pack_each(type.__subclasses__(cls)))
    return made


def pack_enum_member(capturer: Capturer, member: enum.Enum) -> Packing:
    cls = type(member)
    owner = yield cls, NAME, cls.__name__
    if capturer.has_packed(member):
        return capturer.packed(member)
    if member._name_ not in cls.__members__:
        return capturer.make(member, "call", owner, (yield member._value_, WITHIN, None))
    made = capturer.make(member, "item", owner, member._name_)
    state = {name: value for name, value in state_of(member, {}).items() if name not in _MADE_BY_ENUM}
    if state and origin_of_class(cls) is Origin.OWN:
        capturer.step("store_attributes", made, (yield from capturer.pack_attributes(state)))
    return made
