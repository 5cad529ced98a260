"""Enum and its metaclass."""

from __future__ import annotations

import builtins

from _runtime import (
    MISSING,
    Any,
    Iterator,
    class_attributes,
    class_lookup,
    define,
    frame_at,
    function,
    mappingproxy,
    stands_for_builtin,
    store_attribute,
)

_SUNDER_NAMES = "_order_ _generate_next_value_ _numeric_repr_ _missing_ _ignore_ _iter_member_".split()


class auto:
    def __init__(self, value: Any = MISSING) -> None:
        self.value = value

    def __repr__(self) -> str:
        return f"auto({'_auto_null' if self.value is MISSING else repr(self.value)})"


class member:
    def __init__(self, value: Any) -> None:
        self.value = value


class nonmember:
    def __init__(self, value: Any) -> None:
        self.value = value


class property(builtins.property):
    """A property of an enumeration's members. A member may have the same name as the property."""

    member = None

    def __get__(self, instance: Enum | None, owner: type | None = None) -> Any:
        if instance is not None:
            return super().__get__(instance, owner)
        if self.member is None:
            raise AttributeError(f"{owner!r} has no attribute {self.fget.__name__!r}")
        return self.member


def _is_descriptor(value: Any) -> bool:
    return not stands_for_builtin(value) if type(value) is function else hasattr(type(value), "__get__")


class _Namespace(dict):
    """The namespace in which the body of an enumeration runs."""

    def __init__(self, class_name: str, first_base: EnumType | None) -> None:
        self.private_prefix, self.values_by_name, self.ignored = f"_{class_name}__", {}, ()
        self.next_value = getattr(first_base, "_generate_next_value_", None)

    def __setitem__(self, name: str, value: Any) -> None:
        if name.startswith(self.private_prefix):
            pass
        elif len(name) > 2 and name[0] == "_" == name[-1]:
            value = self.note_special(name, value)
        elif name in self.values_by_name:
            raise TypeError(f"{name!r} already defined as {self[name]!r}")
        elif type(value) is nonmember:
            value = value.value
        elif name not in self.ignored and not _is_descriptor(value):
            if name in self:
                raise TypeError(f"{name!r} already defined as {self[name]!r}")
            value = value.value if type(value) is member else value
            if type(value) is tuple and any(type(part) is auto for part in value):
                value = tuple([self.resolve(name, part) for part in value])
            value = self.values_by_name[name] = self.resolve(name, value)
        dict.__setitem__(self, name, value)

    def note_special(self, name: str, value: Any) -> Any:
        if name == "_generate_next_value_":
            self.next_value = value
        elif name == "_ignore_":
            self.ignored = value.replace(",", " ").split() if isinstance(value, str) else list(value)
        elif name[1] != "_" and name[-2] != "_" and name[-1] == "_" and name not in _SUNDER_NAMES:
            raise ValueError(f"_sunder_ names, such as {name!r}, are reserved for future Enum use")
        return value

    def resolve(self, name: str, value: Any) -> Any:
        if not isinstance(value, auto):
            return value
        if value.value is MISSING:
            value.value = self.next_value(name, 1, len(self.values_by_name), list(self.values_by_name.values()))
        return value.value

    def update(self, members: Any = (), /, **more: Any) -> None:
        for name, value in dict(members, **more).items():
            self[name] = value


def _data_type(bases: tuple) -> type:
    """Returns the mixed-in type of the members, such as int for an IntEnum."""
    for base in bases:
        candidate = None
        for ancestor in base.__mro__[:-1]:
            own = class_attributes(ancestor)
            if isinstance(ancestor, EnumType):
                if ancestor._member_type_ is not object:
                    return ancestor._member_type_
            elif "__new__" in own or "__dataclass_fields__" in own:
                return candidate or ancestor
            else:
                candidate = candidate or ancestor
    return object


def _find_new(cls: EnumType) -> Any:
    """Returns the __new__ that makes members.

    An enumeration's own is stored as __new_member__, since Enum's finds them.
    """
    for ancestor in cls.__mro__:
        if "__new_member__" in class_attributes(ancestor):
            return ancestor.__new_member__
    return cls._member_type_.__new__


def _add_member(cls: EnumType, name: str, value: Any, new: Any) -> None:
    data_type = cls._member_type_
    args = value if isinstance(value, tuple) and data_type is not tuple else (value,)
    made = new(cls) if new is object.__new__ else new(cls, *args)
    if not hasattr(made, "_value_"):
        made._value_ = value if data_type is object else data_type(*args)
    _name_member(made, name)
    made._sort_order_ = len(cls._member_names_)
    made.__init__(*args)
    _name_member(made, name)
    if (earlier := _find_member(cls, made._value_)) is not None:
        made = earlier
    else:
        if cls.__is_canonical__(made._value_):
            cls._member_names_.append(name)
            cls._canonical_.append(made)
        try:
            cls._value2member_map_[made._value_] = made
        except TypeError:
            pass
    cls._member_map_[name] = exposed = made
    if isinstance(inherited := class_lookup(cls, name), builtins.property):
        exposed = property(inherited.fget, inherited.fset, inherited.fdel)
        exposed.member = made
    elif name not in ("name", "value") and inherited is not None and hasattr(type(inherited), "__get__"):
        exposed = property(lambda self: inherited.__get__(self, cls))
        exposed.member = made
    define(cls, name, exposed)


def _name_member(made: Enum, name: str | None) -> None:
    made._name_ = name
    store_attribute(made, "name", name)
    store_attribute(made, "value", made._value_)


def _find_member(cls: EnumType, value: Any) -> Enum | None:
    try:
        return cls._value2member_map_.get(value)
    except TypeError:
        return next((found for found in cls._member_map_.values() if found._value_ == value), None)


def _choose_text_methods(cls: EnumType, bases: tuple) -> None:
    """Makes the enumeration's __repr__, __str__ and __format__ override the mixed-in type's, except in a ReprEnum."""
    own, data_type = class_attributes(cls), cls._member_type_
    if any("__shows_value__" in class_attributes(base) for base in bases):
        if data_type is object:
            raise TypeError("ReprEnum subclasses must be mixed with a data type (i.e. int, str, float, etc.)")
        shown = data_type.__repr__ if data_type.__str__ is object.__str__ or data_type is int else data_type.__str__
        for name, method in (("__str__", shown), ("__format__", data_type.__format__)):
            if name not in own:
                define(cls, name, method)
    for name in ("__repr__", "__str__", "__format__", "__reduce_ex__") if data_type is not object else ():
        if name not in own and class_lookup(cls, name) is class_lookup(data_type, name):
            define(cls, name, class_lookup(bases[-1], name))


def _from_names(base: EnumType, name: str, names: Any, module: str, mixin: type | None, start: int, **keywords: Any):
    bases = (base,) if mixin is None else (mixin, base)
    namespace, values = type(base).__prepare__(name, bases), []
    for item in names.replace(",", " ").split() if isinstance(names, str) else names:
        if not isinstance(item, str):
            item, value = item
        elif hasattr(names, "keys"):
            value = names[item]
        else:
            values.append(value := base._generate_next_value_(item, start, len(values), values[:]))
        namespace[item] = value
    namespace["__module__"] = module
    return type(base)(name, bases, namespace, **keywords)


class EnumType(type):
    @classmethod
    def __prepare__(metaclass, name: str, bases: tuple, **keywords: Any) -> _Namespace:
        for base in bases:
            if isinstance(base, EnumType) and base._member_map_:
                raise TypeError(f"<enum {name!r}> cannot extend {base!r}")
        return _Namespace(name, bases[-1] if bases else None)

    def __new__(metaclass, name: str, bases: tuple, body: _Namespace, *, boundary: Any = None, **keywords: Any):
        if bases and not isinstance(bases[-1], EnumType):
            raise TypeError(
                "new enumerations should be created as `EnumName([mixin_type, ...] [data_type,] enum_type)`"
            )
        values = body.values_by_name
        if "mro" in values:
            raise ValueError("invalid enum member name(s) 'mro'")
        own = {key: value for key, value in body.items() if key not in values and key not in body.ignored}
        if bases and "__new__" in own:
            own["__new_member__"] = staticmethod(own.pop("__new__"))
        if boundary is not None:
            own["_boundary_"] = boundary
        own.update(_member_names_=[], _canonical_=[], _member_map_={}, _value2member_map_={})
        own["_member_type_"] = _data_type(bases)
        cls = super().__new__(metaclass, name, bases, own, **keywords)
        _choose_text_methods(cls, bases)
        new = _find_new(cls)
        for key, value in values.items():
            _add_member(cls, key, value, new)
        if hasattr(cls, "__finish__"):
            cls.__finish__()
        return cls

    def __call__(cls, value: Any, names: Any = MISSING, *values: Any, **options: Any) -> Any:
        if cls._member_map_:
            return cls._look_up_(value if names is MISSING else (value, names, *values))
        if names is MISSING and "type" not in options:
            raise TypeError(f"{cls!r} has no members; specify `names=()` if you meant to create a new, empty, enum")
        module = options.pop("module", None) or frame_at(1)[0].__globals__.get("__name__")
        qualname, mixin, start = options.pop("qualname", None), options.pop("type", None), options.pop("start", 1)
        made = _from_names(cls, value, () if names is MISSING else names or (), module, mixin, start, **options)
        made.__qualname__ = qualname or value
        return made

    def _look_up_(cls, value: Any) -> Enum:
        found = value if type(value) is cls else _find_member(cls, value)
        if found is None:
            found = cls._missing_(value)
            if found is None:
                raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")
            if not isinstance(found, cls) and getattr(cls, "_boundary_", None) != "eject":
                raise TypeError(
                    f"error in {cls.__name__}._missing_: returned {found!r} instead of None or a valid member"
                )
        return found

    @builtins.property
    def __members__(cls) -> mappingproxy:
        return mappingproxy(cls._member_map_)

    def __getitem__(cls, name: str) -> Enum:
        return cls._member_map_[name]

    def __iter__(cls) -> Iterator:
        return iter(cls._canonical_)

    def __reversed__(cls) -> Iterator:
        return reversed(cls._canonical_)

    def __len__(cls) -> int:
        return len(cls._canonical_)

    def __bool__(cls) -> bool:
        return True

    def __contains__(cls, value: Any) -> bool:
        return isinstance(value, cls) or _find_member(cls, value) is not None

    def __dir__(cls) -> list[str]:
        names = "class contains doc getitem init_subclass iter len members module name qualname"
        return [f"__{name}__" for name in names.split()] + cls._member_names_

    def __repr__(cls) -> str:
        return f"<{'flag' if hasattr(cls, '_flag_mask_') else 'enum'} {cls.__name__!r}>"

    def __setattr__(cls, name: str, value: Any) -> None:
        if name in cls._member_map_:
            raise AttributeError(f"cannot reassign member {name!r}")
        super().__setattr__(name, value)

    def __delattr__(cls, name: str) -> None:
        if name in cls._member_map_:
            raise AttributeError(f"{cls.__name__!r} cannot delete member {name!r}.")
        super().__delattr__(name)


class _Fallback:
    """A descriptor for when the slot is bypassed or not yet set: in super().value, or while a member is being made."""

    def __init__(self, source: str) -> None:
        self.source = source

    def __get__(self, instance: Enum | None, owner: type | None = None) -> Any:
        if instance is None:
            raise AttributeError(f"{owner!r} has no attribute {self.source.strip('_')!r}")
        return getattr(instance, self.source)


class Enum(metaclass=EnumType):
    name, value = _Fallback("_name_"), _Fallback("_value_")

    def __new__(cls, value: Any) -> Enum:
        return cls._look_up_(value)

    def __init__(self, *args: Any, **keywords: Any) -> None:
        pass

    def __reserve_slots__(self) -> None:
        """This is never called. It exists because instances get a slot for each attribute that a method assigns."""
        self.name = self.value = self._name_ = self._value_ = self._sort_order_ = None

    def __setattr__(self, name: str, value: Any) -> None:
        if (name == "name" or name == "value") and not hasattr(class_lookup(type(self), name), "__set__"):
            raise AttributeError(f"<enum 'Enum'> cannot set attribute {name!r}")
        object.__setattr__(self, name, value)
        if name == "_value_":
            store_attribute(self, "value", value)

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list) -> Any:
        return max(last_values) + 1 if last_values else start

    @classmethod
    def _missing_(cls, value: Any) -> Enum | None:
        return None

    def __repr__(self) -> str:
        data_type, value = self._member_type_, self._value_
        shown = repr(value)
        if hasattr(data_type, "__dataclass_fields__") and data_type.__dataclass_params__.repr:
            shown = shown[len(data_type.__qualname__) + 1 : -1]
        return f"<{type(self).__name__}.{self._name_}: {shown}>"

    def __str__(self) -> str:
        return f"{type(self).__name__}.{self._name_}"

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __dir__(self) -> list[str]:
        public = [name for name in object.__dir__(self) if name[0] != "_"]
        public = [name for name in public if name not in self._member_map_ or name in ("name", "value")]
        return public + ["__class__", "__doc__", "__eq__", "__hash__", "__module__"]

    def __reduce_ex__(self, protocol: int) -> tuple:
        return type(self), (self._value_,)

    def __copy__(self) -> Enum:
        return self

    def __deepcopy__(self, memo: dict) -> Enum:
        return self

    @staticmethod
    def __is_canonical__(value: Any) -> bool:
        return True


class ReprEnum(Enum):
    __shows_value__ = True


class IntEnum(int, ReprEnum):
    pass


class StrEnum(str, ReprEnum):
    def __new__(cls, *values: Any) -> StrEnum:
        if len(values) == 1 and not isinstance(values[0], str):
            raise TypeError(f"{values[0]!r} is not a string")
        return str.__new__(cls, *values)

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list) -> str:
        return name.lower()
