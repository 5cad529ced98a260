"""What the classes of datetime have in common."""

from __future__ import annotations

from _runtime import Callable, define, made_by_new

# Two values of one class and zone compare as their ticks do. For any other pair, the class's `_ticks_after_` gives a
# number with the sign of their difference, or NotImplemented.


def __eq__(self: object, other: object, /) -> bool:
    if type(self) is type(other) and self._tzinfo_ is other._tzinfo_:
        return self._ticks_ == other._ticks_
    return lead if (lead := self._ticks_after_(other, False)) is NotImplemented else lead == 0


def __ne__(self: object, other: object, /) -> bool:
    if type(self) is type(other) and self._tzinfo_ is other._tzinfo_:
        return self._ticks_ != other._ticks_
    return lead if (lead := self._ticks_after_(other, False)) is NotImplemented else lead != 0


def __lt__(self: object, other: object, /) -> bool:
    if type(self) is type(other) and self._tzinfo_ is other._tzinfo_:
        return self._ticks_ < other._ticks_
    return lead if (lead := self._ticks_after_(other, True)) is NotImplemented else lead < 0


def __le__(self: object, other: object, /) -> bool:
    if type(self) is type(other) and self._tzinfo_ is other._tzinfo_:
        return self._ticks_ <= other._ticks_
    return lead if (lead := self._ticks_after_(other, True)) is NotImplemented else lead <= 0


def __gt__(self: object, other: object, /) -> bool:
    if type(self) is type(other) and self._tzinfo_ is other._tzinfo_:
        return self._ticks_ > other._ticks_
    return lead if (lead := self._ticks_after_(other, True)) is NotImplemented else lead > 0


def __ge__(self: object, other: object, /) -> bool:
    if type(self) is type(other) and self._tzinfo_ is other._tzinfo_:
        return self._ticks_ >= other._ticks_
    return lead if (lead := self._ticks_after_(other, True)) is NotImplemented else lead >= 0


def value_class(zone_slot: int = 0, divisor: int = 0, modulus: int = 0) -> Callable[[type], type]:
    """The arguments tell the core how to compare and hash the instances: see core_cu/objects/classes/ticks.h."""

    def decorate(cls: type) -> type:
        for comparison in (__eq__, __ne__, __lt__, __le__, __gt__, __ge__):
            define(cls, comparison.__name__, comparison)
        cls._keyed_by_ticks_ = cls, zone_slot, divisor, modulus
        return made_by_new(cls)

    return decorate


def shown_name(value: object) -> str:
    """Returns the class name for a repr. This module's own classes get the prefix `datetime.`."""
    cls = type(value)
    return f"datetime.{cls.__name__}" if cls.__module__ == "datetime" else cls.__name__


def pickled_state(given: object, size: int) -> bytes | None:
    """Returns the argument as bytes if it is a state from __reduce__(), or else None. Python 2 pickled it as a str."""
    if isinstance(given, (bytes, str)) and len(given) == size:
        return given.encode("latin-1") if isinstance(given, str) else given
    return None
