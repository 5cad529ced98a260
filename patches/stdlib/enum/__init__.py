"""Enumerations. A member's name and value are plain attributes, and its hash is that of its identity."""

from __future__ import annotations

from types import DynamicClassAttribute as DynamicClassAttribute

from _runtime import Any, Callable

from ._flags import CONFORM, EJECT, KEEP, STRICT, Flag, FlagBoundary, IntFlag, single_bits
from ._members import Enum, EnumType, IntEnum, ReprEnum, StrEnum, auto, member, nonmember, property

__all__ = ["CONFORM", "CONTINUOUS", "EJECT", "KEEP", "NAMED_FLAGS", "STRICT", "UNIQUE", "Enum", "EnumCheck"]
__all__ += ["EnumMeta", "EnumType", "Flag", "FlagBoundary", "IntEnum", "IntFlag", "ReprEnum", "StrEnum", "auto"]
__all__ += ["global_enum", "member", "nonmember", "property", "unique", "verify"]

EnumMeta = EnumType


class EnumCheck(StrEnum):
    CONTINUOUS = "no skipped integer values"
    NAMED_FLAGS = "multi-flag aliases may not contain unnamed flags"
    UNIQUE = "one name per value"


CONTINUOUS, NAMED_FLAGS, UNIQUE = EnumCheck

for _ in (EnumType, Enum, ReprEnum, IntEnum, StrEnum, Flag, IntFlag, FlagBoundary, auto, member, nonmember, property):
    _.__module__ = "enum"


def _aliases(enumeration: EnumType) -> str:
    members = enumeration.__members__.items()
    return ", ".join([f"{name} -> {found._name_}" for name, found in members if name != found._name_])


def unique(enumeration: EnumType) -> EnumType:
    if aliases := _aliases(enumeration):
        raise ValueError(f"duplicate values found in {enumeration!r}: {aliases}")
    return enumeration


def _check_continuous(enumeration: EnumType) -> None:
    values, is_flag = {found._value_ for found in enumeration}, issubclass(enumeration, Flag)
    if values:
        wanted = single_bits(2 * max(values) - min(values)) if is_flag else range(min(values), max(values))
        if missing := ", ".join([str(value) for value in wanted if value not in values]):
            kind = "flag" if is_flag else "enum"
            raise ValueError(f"invalid {kind} {enumeration.__name__!r}: missing values {missing}")


def verify(*checks: EnumCheck) -> Callable:
    def check(enumeration: EnumType) -> EnumType:
        if UNIQUE in checks and (aliases := _aliases(enumeration)):
            raise ValueError(f"aliases found in {enumeration!r}: {aliases}")
        if CONTINUOUS in checks:
            _check_continuous(enumeration)
        for name, found in enumeration.__members__.items() if NAMED_FLAGS in checks else ():
            if found._value_ > 0 and (unnamed := found._value_ & ~enumeration._singles_mask_):
                raise ValueError(f"invalid Flag {enumeration.__name__!r}: alias {name} is missing value {unnamed:#x}")
        return enumeration

    return check


def global_str(self: Enum) -> str:
    return self._name_ or f"{type(self).__name__}({self._value_!r})"


def global_enum_repr(self: Enum) -> str:
    module = type(self).__module__.rpartition(".")[2]
    return "|".join([name if name[0].isdigit() else f"{module}.{name}" for name in global_str(self).split("|")])


global_flag_repr = global_enum_repr


def global_enum(cls: EnumType, update_str: bool = False) -> EnumType:
    cls.__repr__ = global_enum_repr
    if update_str or not issubclass(cls, ReprEnum):
        cls.__str__ = global_str
    __import__("sys").modules[cls.__module__].__dict__.update(cls.__members__)
    return cls


def _simple_enum(etype: EnumType = Enum, *, boundary: Any = None, use_args: Any = None) -> Callable:
    """Turns a plain class into an enumeration. Modules of the host's library use it."""

    def convert(cls: type) -> EnumType:
        namespace = EnumType.__prepare__(cls.__name__, (etype,))
        for name, value in cls.__dict__.items():
            namespace[name] = value
        return EnumType(cls.__name__, (etype,), namespace, boundary=boundary)

    return convert
