"""Timedelta."""

from __future__ import annotations

import operator
import re
from collections import namedtuple
from datetime import timedelta

import numpy as np
from _runtime import MISSING, Any, Callable, new_object

from .._missing import NaT, is_missing
from ..errors import OutOfBoundsTimedelta
from . import units
from .units import DAY, HOUR, MICROSECOND, MILLISECOND, MINUTE, NANOSECOND, NUMBERS, SECOND, UNIT_OF_STEP

Components = namedtuple("Components", "days hours minutes seconds milliseconds microseconds nanoseconds")
_KEYWORDS = dict(
    zip(("weeks", *Components._fields), (7 * DAY, DAY, HOUR, MINUTE, SECOND, MILLISECOND, MICROSECOND, 1), strict=True)
)
_NUMBER = r"(\d+(?:\.\d*)?)"
_ISO = re.compile(rf"(-?)P(?:{_NUMBER}W)?(?:(-?\d+)D)?(?:T(?:{_NUMBER}H)?(?:{_NUMBER}M)?(?:{_NUMBER}S)?)?")
_TERM = re.compile(rf"(\d+):(\d+):{_NUMBER}|{_NUMBER}([A-Za-zµ]+)")


def duration(length: int, step: int) -> Timedelta:
    if step == NANOSECOND and not -(2**63) < length < 2**63:
        raise OutOfBoundsTimedelta(f"{length} nanoseconds is out of the range of a Timedelta")
    made = new_object(Timedelta)
    made._ticks_, made._length, made._step = length // 1000, length, step
    return made


def as_duration(value: Any) -> Any:
    """Gives a Timedelta or NaT for any kind of length of time, and otherwise None."""
    if type(value) is Timedelta or value is NaT:
        return value
    if isinstance(value, timedelta):
        return duration(units.length_in(value), MICROSECOND)
    if isinstance(value, np.timedelta64):
        return NaT if value != value else duration(*units.from_numpy(value))
    return value._as_duration() if hasattr(value, "_as_duration") else None


def _of_digits(number: str, length: int) -> int:
    whole, _, fraction = number.partition(".")
    return int(whole) * length + int(fraction or 0) * length // 10 ** len(fraction)


def _parsed(text: str) -> Timedelta:
    """A minus sign covers every term, except a clock time that follows other terms."""
    if found := _ISO.fullmatch(text):
        lengths = 7 * DAY, DAY, HOUR, MINUTE, SECOND
        total = sum([_of_digits(number or "0", each) for number, each in zip(found.groups()[1:], lengths, strict=True)])
        return duration(-total if found[1] else total, NANOSECOND if total % 1000 else MICROSECOND)
    compact = text.replace(" ", "").replace(",", "").replace("+", "")
    sign, compact = (-1, compact[1:]) if compact.startswith("-") else (1, compact)
    if compact.isdigit():
        return duration(sign * int(compact), NANOSECOND)
    if not compact or _TERM.sub("", compact):
        raise ValueError("expected hh:mm:ss format" if ":" in text else f"Could not convert {text!r} to a Timedelta")
    total, is_fine = 0, False
    for place, (hours, minutes, seconds, number, unit) in enumerate(_TERM.findall(compact)):
        if unit:
            total += sign * _of_digits(number, length := units.length_of(unit))
            is_fine |= length == NANOSECOND
        else:
            total += (1 if place else sign) * (int(hours) * HOUR + int(minutes) * MINUTE + _of_digits(seconds, SECOND))
            is_fine |= len(seconds.partition(".")[2]) > 6
    return duration(total, NANOSECOND if is_fine or total % 1000 else MICROSECOND)


def _from_keywords(amounts: dict) -> Timedelta:
    if not amounts or not amounts.keys() <= _KEYWORDS.keys():
        raise ValueError(f"Timedelta needs a value, or some of the keywords {', '.join(_KEYWORDS)}")
    seconds = total = 0
    for name, amount in amounts.items():
        if not isinstance(amount, NUMBERS):
            raise TypeError(f"an amount of time is a number, not {type(amount).__name__}")
        amount, length = amount.item() if isinstance(amount, np.generic) else amount, _KEYWORDS[name]
        if length < SECOND:
            total += int(amount * length)
        else:
            seconds += amount * (length // SECOND)
    total += int(seconds * SECOND)
    return duration(total, NANOSECOND if total % 1000 else MICROSECOND)


class Timedelta(timedelta):
    __module__, __slots__ = "pandas", ("_length", "_step")
    __array_priority__ = 100

    def __new__(cls, value: Any = MISSING, unit: str | None = None, **amounts: float) -> Any:
        if value is MISSING:
            return _from_keywords(amounts)
        if amounts:
            raise ValueError("Timedelta takes a value or amounts by keyword, not both")
        if isinstance(value, str):
            if unit is not None:
                raise ValueError("text has its own units, so give no unit with it")
            return NaT if value in units.NAT_TEXTS else _parsed(value)
        if (made := NaT if is_missing(value) else as_duration(value)) is not None:
            return made
        if not isinstance(value, NUMBERS) or type(value) is bool:
            raise ValueError(
                f"Value must be Timedelta, string, integer, float, timedelta or convertible, not {type(value).__name__}"
            )
        return duration(*units.scaled(value, units.length_of(unit or "ns")))

    unit = property(lambda self: UNIT_OF_STEP[self._step])
    value = property(lambda self: self._length)
    nanoseconds = property(lambda self: self._length % 1000)

    @property
    def components(self) -> Components:
        days, rest = divmod(self._length, DAY)
        clock = rest // HOUR, rest // MINUTE % 60, rest // SECOND % 60
        return Components(days, *clock, rest // MILLISECOND % 1000, rest // 1000 % 1000, rest % 1000)

    def total_seconds(self) -> float:
        seconds, rest = divmod(self._length, SECOND)
        return seconds + rest / SECOND

    def as_unit(self, unit: str, round_ok: bool = True) -> Timedelta:
        return duration(units.with_step(self._length, step := units.step_of(unit), round_ok), step)

    def to_pytimedelta(self) -> timedelta:
        return timedelta(microseconds=self._length / 1000 if self._length % 1000 else self._ticks_)

    def to_timedelta64(self) -> np.timedelta64:
        return np.timedelta64(self._length // self._step, self.unit)

    to_numpy, asm8 = to_timedelta64, property(to_timedelta64)

    def isoformat(self) -> str:
        days, hours, minutes, seconds = self.components[:4]
        return f"P{days}DT{hours}H{minutes}M{f'{seconds}.{self._length % SECOND:09}'.rstrip('0').rstrip('.')}S"

    def __str__(self) -> str:
        days, hours, minutes, seconds = self.components[:4]
        rest = self._length % SECOND
        fraction = f".{rest:09}" if rest % 1000 else f".{rest // 1000:06}" if rest else ""
        return f"{days} days {'+' if days < 0 else ''}{hours:02}:{minutes:02}:{seconds:02}{fraction}"

    def __repr__(self) -> str:
        return f"Timedelta('{self}')"

    def __reduce__(self) -> tuple:
        return duration, (self._length, self._step)

    def __hash__(self) -> int:
        return hash(self._length) if self._length % 1000 else timedelta.__hash__(self)

    def __bool__(self) -> bool:
        return self._length != 0

    def __neg__(self) -> Timedelta:
        return duration(-self._length, self._step)

    def __pos__(self) -> Timedelta:
        return self

    def __abs__(self) -> Timedelta:
        return duration(abs(self._length), self._step)

    def _scaled(self, operation: Callable, number: Any) -> Any:
        if not isinstance(number, NUMBERS) or isinstance(number, np.timedelta64):
            return units.with_array(operator.truediv if operation is _quotient else operation, self, number)
        number = number.item() if isinstance(number, np.generic) else number
        return (
            NaT
            if number != number
            else duration(int(operation(self._length // self._step, number)) * self._step, self._step)
        )

    def __mul__(self, factor: Any) -> Any:
        return self._scaled(operator.mul, int(factor) if isinstance(factor, float) and factor % 1 == 0 else factor)

    def __truediv__(self, divisor: Any) -> Any:
        if (span := as_duration(divisor)) is None:
            return self._scaled(_quotient, divisor)
        step = self._step if span is NaT else min(self._step, span._step)
        return np.nan if span is NaT else self._length // step / float(span._length // step)

    def __floordiv__(self, divisor: Any) -> Any:
        if (span := as_duration(divisor)) is None:
            return self._scaled(operator.floordiv, divisor)
        return np.nan if span is NaT else self._length // span._length

    def __divmod__(self, divisor: Any) -> tuple:
        count = self // divisor
        return count, self - count * divisor

    def __mod__(self, divisor: Any) -> Any:
        return divmod(self, divisor)[1]

    def __add__(self, other: Any) -> Any:
        if (span := as_duration(other)) is None:
            return self._after(other)  # timestamp.py defines this.
        return NaT if span is NaT else duration(self._length + span._length, min(self._step, span._step))

    def __sub__(self, other: Any) -> Any:
        return units.with_array(operator.sub, self, other) if (span := as_duration(other)) is None else self + -span

    def __rsub__(self, other: Any) -> Any:
        return (-self).__add__(other)

    __radd__, __rmul__ = __add__, __mul__


def _quotient(count: int, divisor: float) -> float:
    """Rounds towards zero, and exactly if the divisor is an int."""
    if type(divisor) is float:
        return count / divisor
    return abs(count) // abs(divisor) * (1 if (count < 0) == (divisor < 0) else -1)


def _reflected(operation: Callable) -> Callable:
    def operate(self: Timedelta, other: Any) -> Any:
        span = as_duration(other)
        return units.with_array(operation, other, self) if span is None else operation(span, self)

    return operate


def _comparison(relation: Callable) -> Callable:
    def compare(self: Timedelta, other: Any) -> Any:
        span = as_duration(other)
        if span is None or span is NaT:
            return units.with_array(relation, self, other)
        return relation(self._length, span._length)

    return compare


def _rounding(direction: str) -> Callable:
    return lambda self, freq: duration(units.rounded(self._length, self._step, freq, direction), self._step)


for _name in "truediv", "floordiv", "mod":
    setattr(Timedelta, f"__r{_name}__", _reflected(getattr(operator, _name)))
for _name in "eq", "ne", "lt", "le", "gt", "ge":
    setattr(Timedelta, f"__{_name}__", _comparison(getattr(operator, _name)))
for _name in "round", "floor", "ceil":
    setattr(Timedelta, _name, _rounding(_name))
Timedelta.min, Timedelta.max, Timedelta.resolution = duration(1 - 2**63, 1), duration(2**63 - 1, 1), duration(1, 1)
