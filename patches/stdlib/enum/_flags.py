"""Enumerations whose members combine as bits."""

from __future__ import annotations

from _runtime import Any, Iterator, class_lookup, define

from ._members import Enum, ReprEnum, StrEnum, _name_member, auto


class FlagBoundary(StrEnum):
    STRICT = auto()
    CONFORM = auto()
    EJECT = auto()
    KEEP = auto()


STRICT, CONFORM, EJECT, KEEP = FlagBoundary


def single_bits(value: int) -> list[int]:
    return [1 << place for place in range(value.bit_length()) if value >> place & 1]


def _show_bits(value: int, width: int) -> str:
    return f"0b{int(value < 0)} {value & (1 << width) - 1:0{width}b}"


def _bits_of(flag: Flag, other: Any) -> int | None:
    if isinstance(other, type(flag)):
        return other._value_
    return other if flag._member_type_ is not object and isinstance(other, flag._member_type_) else None


def _with_bits(cls: type, bits: int) -> Flag:
    found = cls._value2member_map_.get(bits)
    return cls._look_up_(bits) if found is None else found


class Flag(Enum, boundary=STRICT):
    _numeric_repr_ = repr

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list) -> int:
        return 1 << max(last_values).bit_length() if count else start

    @staticmethod
    def __is_canonical__(value: Any) -> bool:
        return not isinstance(value, int) or value > 0 and not value & value - 1

    @classmethod
    def __finish__(cls) -> None:
        mask = 0
        for value in cls._value2member_map_:
            mask |= value if isinstance(value, int) and value > 0 else 0
        define(cls, "_flag_mask_", mask)
        define(cls, "_singles_mask_", sum([flag._value_ for flag in cls if isinstance(flag._value_, int)]))
        define(cls, "_all_bits_", (1 << mask.bit_length()) - 1)
        for name in "or and xor ror rand rxor invert".split() if cls._member_type_ is not object else ():
            name = f"__{name}__"
            if class_lookup(cls, name) is class_lookup(cls._member_type_, name):
                define(cls, name, class_lookup(Flag, name))

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        if not isinstance(value, int):
            return None
        given, mask, every = value, cls._flag_mask_, cls._all_bits_
        if not ~every <= value <= every or value & (every ^ mask) and value > 0:
            if cls._boundary_ is STRICT:
                width = max(value.bit_length(), mask.bit_length())
                given, allowed = _show_bits(value, width), _show_bits(mask, width)
                raise ValueError(f"{cls!r} invalid value {value}\n    given {given}\n  allowed {allowed}")
            if cls._boundary_ is EJECT:
                return value
            if cls._boundary_ is CONFORM:
                value &= mask
            elif value < 0:
                value += max(every + 1, 1 << value.bit_length())
        if value < 0:
            value = value & (every if cls._boundary_ is KEEP else mask)
        made = cls._value2member_map_.get(value)
        if made is None:
            made = object.__new__(cls) if cls._member_type_ is object else cls._member_type_.__new__(cls, value)
            made._value_ = value
            _name_member(made, made.__compose_name__())
        cls._value2member_map_[value] = made
        if given < 0:
            cls._value2member_map_[given] = made
        return made

    def __compose_name__(self) -> str | None:
        value, parts = self._value_, list(self)
        if value & self._flag_mask_ & ~self._singles_mask_:
            for flag in self._member_map_.values():
                if flag not in parts and flag._value_ and flag._value_ & value == flag._value_:
                    parts.append(flag)
        for flag in parts:
            value &= ~flag._value_
        names = [flag._name_ for flag in parts] + ([self._numeric_repr_(value)] if value else [])
        return "|".join(names) if parts else None

    def __contains__(self, other: Flag) -> bool:
        if not isinstance(other, type(self)):
            kinds = f"{type(other).__qualname__!r} and {type(self).__qualname__!r}"
            raise TypeError(f"unsupported operand type(s) for 'in': {kinds}")
        return other._value_ & self._value_ == other._value_

    def __iter__(self) -> Iterator:
        return iter([flag for flag in self._canonical_ if flag._value_ & self._value_])

    def __len__(self) -> int:
        return self._value_.bit_count()

    def __bool__(self) -> bool:
        return bool(self._value_)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}{'' if self._name_ is None else '.' + self._name_}: {self._value_!r}>"

    def __str__(self) -> str:
        return type(self).__name__ + (f"({self._value_!r})" if self._name_ is None else "." + self._name_)

    def __or__(self, other: Any) -> Flag:
        bits = _bits_of(self, other)
        return NotImplemented if bits is None else _with_bits(type(self), self._value_ | bits)

    def __and__(self, other: Any) -> Flag:
        bits = _bits_of(self, other)
        return NotImplemented if bits is None else _with_bits(type(self), self._value_ & bits)

    def __xor__(self, other: Any) -> Flag:
        bits = _bits_of(self, other)
        return NotImplemented if bits is None else _with_bits(type(self), self._value_ ^ bits)

    def __invert__(self) -> Flag:
        keeps = self._boundary_ is KEEP or self._boundary_ is EJECT
        return _with_bits(type(self), ~self._value_ if keeps else self._singles_mask_ & ~self._value_)

    __ror__, __rand__, __rxor__ = __or__, __and__, __xor__


class IntFlag(int, ReprEnum, Flag, boundary=KEEP):
    pass
