"""Protocol, NamedTuple and TypedDict."""

from __future__ import annotations

from abc import ABCMeta, abstractmethod
from collections import namedtuple

from _runtime import Callable, class_attributes, class_lookup

from ._forms import Annotated, Any, Generic, NotRequired, Required, TypeVar, _AnnotatedAlias, as_type, caller_module

__name__ = "typing"

_NOT_PROTOCOL_MEMBERS = frozenset(
    """__abstractmethods__ __annotations__ __class_getitem__ __dict__ __doc__ __init__ __module__ __new__ __orig_bases__
    __parameters__ __protocol_attrs__ __slots__ __subclasshook__ __type_params__ __weakref__ _abc_impl _is_protocol
    _is_runtime_protocol""".split()
)


def _refuse_instances(self: object, *args: Any, **keywords: Any) -> None:
    if type(self)._is_protocol:
        raise TypeError("Protocols cannot be instantiated")
    # A class whose own __init__ called this one has been initialized already.
    if type(self).__init__ is _refuse_instances:
        starts = [class_attributes(ancestor).get("__init__") for ancestor in type(self).__mro__]
        next(start for start in starts if start not in (None, _refuse_instances))(self, *args, **keywords)


def _has_members(cls: type, other: type) -> Any:
    if not class_attributes(cls).get("_is_protocol"):
        return NotImplemented
    return all(class_lookup(other, name) is not None for name in cls.__protocol_attrs__) or NotImplemented


class _ProtocolMeta(ABCMeta):
    def __init__(cls, *args: Any, **keywords: Any) -> None:
        names = set()
        for ancestor in cls.__mro__[:-1] if cls._is_protocol else ():
            if ancestor.__name__ not in ("Protocol", "Generic"):
                names.update(class_attributes(ancestor), class_attributes(ancestor).get("__annotations__", ()))
        cls.__protocol_attrs__ = names - _NOT_PROTOCOL_MEMBERS

    def _require_checkable(cls) -> None:
        if not cls._is_runtime_protocol:
            raise TypeError("Instance and class checks can only be used with @runtime_checkable protocols")

    def __subclasscheck__(cls, other: type) -> bool:
        if cls is Protocol:
            return type.__subclasscheck__(cls, other)
        # An abstract base class checks against all its subclasses, including protocols, and that must not raise.
        if cls._is_protocol and caller_module() != "abc":
            cls._require_checkable()
            if not all(callable(getattr(cls, name, None)) for name in cls.__protocol_attrs__):
                raise TypeError("Protocols with non-method members don't support issubclass()")
        return super().__subclasscheck__(other)

    def __instancecheck__(cls, instance: object) -> bool:
        if cls is Protocol or not cls._is_protocol:
            return super().__instancecheck__(instance)
        cls._require_checkable()
        if super().__instancecheck__(instance):
            return True
        return all(
            hasattr(instance, name) and (getattr(instance, name) is not None or not callable(getattr(cls, name, None)))
            for name in cls.__protocol_attrs__
        )


class Protocol(Generic, metaclass=_ProtocolMeta):
    __slots__ = ()
    _is_protocol, _is_runtime_protocol = True, False

    def __init_subclass__(cls, *args: Any, **keywords: Any) -> None:
        super().__init_subclass__(*args, **keywords)
        cls._is_protocol = Protocol in cls.__bases__
        if "__subclasshook__" not in class_attributes(cls):
            cls.__subclasshook__ = classmethod(_has_members)
        if cls._is_protocol and cls.__init__ is object.__init__:
            cls.__init__ = _refuse_instances


def runtime_checkable(cls: type) -> type:
    if not getattr(cls, "_is_protocol", False):
        raise TypeError(f"@runtime_checkable can be only applied to protocol classes, got {cls!r}")
    cls._is_runtime_protocol = True
    return cls


def supporting(word: str) -> type:
    """Makes a protocol such as SupportsInt."""
    body = {f"__{word.lower()}__": abstractmethod(lambda self: None), "__module__": "typing", "__slots__": ()}
    made = runtime_checkable(_ProtocolMeta(f"Supports{word}", (Protocol,), body))
    if word in ("Abs", "Round"):
        made.__parameters__ = (TypeVar("T"),)
    return made


def _named_tuple(name: str, types: dict, defaults: list, module: str) -> type:
    made = namedtuple(name, list(types), defaults=defaults, module=module)
    made.__annotations__ = made.__new__.__annotations__ = {field: as_type(kind) for field, kind in types.items()}
    return made


class NamedTupleMeta(type):
    def __new__(metaclass, name: str, bases: tuple, body: dict) -> type:
        if any(base is not _NamedTuple and base is not Generic for base in bases):
            raise TypeError("can only inherit from a NamedTuple type and Generic")
        types, defaulted = body.get("__annotations__", {}), []
        for field in types:
            if field in body:
                defaulted.append(field)
            elif defaulted:
                fields = f"field{'s' if len(defaulted) > 1 else ''} {', '.join(defaulted)}"
                raise TypeError(f"Non-default namedtuple field {field} cannot follow default {fields}")
        made = _named_tuple(name, types, [body[field] for field in defaulted], body["__module__"])
        for key, value in body.items():
            if key in ("__new__", "__init__", "__slots__", "_fields", "_make", "_replace", "_asdict"):
                raise AttributeError(f"Cannot overwrite NamedTuple attribute {key}")
            if key not in types and key not in ("__annotations__", "__classcell__"):
                setattr(made, key, value)
        if Generic in bases:
            made.__class_getitem__ = classmethod(type(list[int]))
        return made


def NamedTuple(typename: str, fields: Any = None, /, **keywords: Any) -> type:
    return _named_tuple(typename, dict(keywords if fields is None else fields), [], caller_module())


def _requirement(kind: Any) -> Callable | None:
    return getattr(kind.__origin__ if type(kind) is _AnnotatedAlias else kind, "__origin__", Annotated)


class _TypedDictMeta(type):
    def __new__(metaclass, name: str, bases: tuple, body: dict, total: bool = True) -> type:
        if any(type(base) is not _TypedDictMeta and base is not Generic for base in bases):
            raise TypeError("cannot inherit from both a TypedDict type and a non-TypedDict base class")
        types, required = {}, set()
        for base in bases:
            types.update(class_attributes(base).get("__annotations__", ()))
            required.update(class_attributes(base).get("__required_keys__", ()))
        for key, kind in body.get("__annotations__", {}).items():
            types[key], marker = as_type(kind), _requirement(kind)
            (required.add if marker is Required or (total and marker is not NotRequired) else required.discard)(key)
        made = type.__new__(metaclass, name, (Generic, dict) if Generic in bases else (dict,), body)
        made.__annotations__, made.__total__ = types, total
        made.__required_keys__, made.__optional_keys__ = frozenset(required), frozenset(types.keys() - required)
        return made

    def __call__(cls, /, *args: Any, **keywords: Any) -> dict:
        return dict(*args, **keywords)

    def __subclasscheck__(cls, other: Any) -> bool:
        raise TypeError("TypedDict does not support instance and class checks")

    __instancecheck__ = __subclasscheck__


def TypedDict(typename: str, fields: Any = None, /, *, total: bool = True, **keywords: Any) -> type:
    body = {"__annotations__": dict(keywords if fields is None else fields), "__module__": caller_module()}
    return _TypedDictMeta(typename, (), body, total=total)


def is_typeddict(tp: Any) -> bool:
    return isinstance(tp, _TypedDictMeta)


_NamedTuple = type.__new__(NamedTupleMeta, "NamedTuple", (), {})
_TypedDict = type.__new__(_TypedDictMeta, "TypedDict", (), {})
NamedTuple.__mro_entries__ = lambda bases: (_NamedTuple,)
TypedDict.__mro_entries__ = lambda bases: (_TypedDict,)
