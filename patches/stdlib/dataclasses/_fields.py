"""The fields of a data class, and how they are read from its body."""

from __future__ import annotations

from _runtime import Any, GenericAlias, class_attributes, mappingproxy, member_descriptor, modules, show_type


class _Marker:
    def __init__(self, text: str) -> None:
        self.name = text

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> str:
        return self.name


class _MISSING_TYPE:
    __module__ = "dataclasses"

    def __reduce__(self) -> str:
        return "MISSING"


MISSING, KW_ONLY = _MISSING_TYPE(), _Marker("KW_ONLY")
_FIELD, _FIELD_CLASSVAR, _FIELD_INITVAR = _Marker("_FIELD"), _Marker("_FIELD_CLASSVAR"), _Marker("_FIELD_INITVAR")
_NO_METADATA = mappingproxy({})


class InitVar:
    __module__ = "dataclasses"

    def __init__(self, type: Any) -> None:
        self.type = type

    def __class_getitem__(cls, type: Any) -> InitVar:
        return InitVar(type)

    def __repr__(self) -> str:
        return f"dataclasses.InitVar[{show_type(self.type)}]"


class Field:
    __module__ = "dataclasses"
    __slots__ = tuple("name type default default_factory init repr hash compare metadata kw_only _field_type".split())
    __class_getitem__ = classmethod(GenericAlias)

    def __init__(
        self, default: Any, default_factory: Any, init: bool, repr: bool, hash: Any, compare: bool, *others: Any
    ) -> None:
        self.name = self.type = self._field_type = None
        self.default, self.default_factory, self.init, self.repr = default, default_factory, init, repr
        self.hash, self.compare, (metadata, self.kw_only) = hash, compare, others
        self.metadata = _NO_METADATA if metadata is None else mappingproxy(metadata)

    def __repr__(self) -> str:
        return f"Field({','.join([f'{name}={getattr(self, name)!r}' for name in self.__slots__])})"

    def __set_name__(self, owner: type, name: str) -> None:
        if announce := getattr(type(self.default), "__set_name__", None):
            announce(self.default, owner, name)


def field(
    *,
    default: Any = MISSING,
    default_factory: Any = MISSING,
    init: bool = True,
    repr: bool = True,
    hash: bool | None = None,
    compare: bool = True,
    metadata: Any = None,
    kw_only: Any = MISSING,
) -> Field:
    if default is not MISSING and default_factory is not MISSING:
        raise ValueError("cannot specify both default and default_factory")
    return Field(default, default_factory, init, repr, hash, compare, metadata, kw_only)


def _role_of(annotation: Any) -> _Marker:
    if isinstance(annotation, str):
        head = annotation.partition("[")[0].rpartition(".")[2].strip()
        return {"ClassVar": _FIELD_CLASSVAR, "InitVar": _FIELD_INITVAR, "KW_ONLY": KW_ONLY}.get(head, _FIELD)
    if annotation is KW_ONLY:
        return KW_ONLY
    if annotation is InitVar or type(annotation) is InitVar:
        return _FIELD_INITVAR
    typing = modules.get("typing")
    return _FIELD_CLASSVAR if typing and getattr(annotation, "__origin__", annotation) is typing.ClassVar else _FIELD


def _read_field(cls: type, name: str, annotation: Any, role: _Marker, kw_only: bool) -> Field:
    found = getattr(cls, name, MISSING)
    if isinstance(found, Field):
        if found.default is not MISSING:
            setattr(cls, name, found.default)
        elif name in class_attributes(cls):
            delattr(cls, name)
    else:
        found = field(default=MISSING if type(found) is member_descriptor else found)
    found.name, found.type, found._field_type = name, annotation, role
    if role is not _FIELD and found.default_factory is not MISSING:
        raise TypeError(f"field {name} cannot have a default factory")
    if role is _FIELD_CLASSVAR:
        if found.kw_only is not MISSING:
            raise TypeError(f"field {name} is a ClassVar but specifies kw_only")
    elif found.kw_only is MISSING:
        found.kw_only = kw_only
    if role is _FIELD and type(found.default).__hash__ is None:
        raise ValueError(f"mutable default {type(found.default)} for field {name} is not allowed: use default_factory")
    return found


def collect_fields(cls: type, kw_only: bool) -> dict[str, Field]:
    collected, marked = {}, False
    for ancestor in cls.__mro__[:0:-1]:
        collected.update(getattr(ancestor, "__dataclass_fields__", ()))
    for name, annotation in class_attributes(cls).get("__annotations__", {}).items():
        role = _role_of(annotation)
        if role is not KW_ONLY:
            collected[name] = _read_field(cls, name, annotation, role, kw_only)
        elif marked:
            raise TypeError(f"{name!r} is KW_ONLY, but KW_ONLY has already been specified")
        else:
            kw_only = marked = True
    for name, value in class_attributes(cls).items():
        if isinstance(value, Field):
            raise TypeError(f"{name!r} is a field but has no type annotation")
    return collected
