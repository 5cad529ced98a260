"""The class datetime.timedelta."""

from __future__ import annotations

from _runtime import new_object, type_name

from ._days import DAY, HOUR, MINUTE, SECOND, clock_fields
from ._values import shown_name, value_class

_LEAST, _BEYOND = -999_999_999 * DAY, 1_000_000_000 * DAY
_UNITS = {"microseconds": 1, "milliseconds": 1000, "seconds": SECOND, "minutes": MINUTE, "hours": HOUR}
_UNITS |= {"days": DAY, "weeks": 7 * DAY}


def _checked(ticks: int) -> int:
    if not _LEAST <= ticks < _BEYOND:
        if not -(2**31) <= ticks // DAY < 2**31:
            raise OverflowError("Python int too large to convert to C int")
        raise OverflowError(f"days={ticks // DAY}; must have magnitude <= 999999999")
    return ticks


def span_of(ticks: int) -> timedelta:
    made = new_object(timedelta)
    # The real limits are big ints, which are slow to compare with, so smaller ones are tested first.
    made._ticks_ = ticks if -(2**61) < ticks < 2**61 else _checked(ticks)
    return made


def _rounded_ticks(amounts: tuple) -> int:
    """Converts the arguments to ticks.

    Whole microseconds are added exactly, and the fractions are rounded once, to even.
    """
    ticks, left_over = 0, 0.0
    for amount, name in zip(amounts, _UNITS):  # noqa: B905
        if isinstance(amount, float):
            part = (amount - int(amount)) * _UNITS[name]
            ticks += int(amount) * _UNITS[name] + int(part)
            left_over += part - int(part)
        elif not isinstance(amount, int):
            raise TypeError(f"unsupported type for timedelta {name} component: {type_name(amount)}")
        elif amount:
            ticks += amount * _UNITS[name]
    odd = ticks & 1 if left_over % 1 == 0.5 else 0
    return ticks + round(left_over + odd) - odd


def _nearest_quotient(dividend: int, divisor: int) -> int:
    quotient, rest = divmod(dividend, divisor)
    excess = abs(2 * rest) - abs(divisor)
    return quotient + (excess > 0 or (excess == 0 and quotient & 1))


@value_class()
class timedelta:
    __module__ = "datetime"
    __slots__ = ("_ticks_",)
    _tzinfo_ = None

    def __new__(
        cls,
        days: float = 0,
        seconds: float = 0,
        microseconds: float = 0,
        milliseconds: float = 0,
        minutes: float = 0,
        hours: float = 0,
        weeks: float = 0,
    ) -> timedelta:
        # The types are tested by adding, because multiplying a str or a list would repeat it and not fail.
        try:
            is_whole = type(days + seconds + microseconds + milliseconds + minutes + hours + weeks) is int
        except (TypeError, OverflowError):
            is_whole = False
        if is_whole:
            seconds += (((weeks * 7 + days) * 24 + hours) * 60 + minutes) * 60
            ticks = (seconds * 1000 + milliseconds) * 1000 + microseconds
        else:
            ticks = _rounded_ticks((microseconds, milliseconds, seconds, minutes, hours, days, weeks))
        self = new_object(cls)
        self._ticks_ = ticks if -(2**61) < ticks < 2**61 else _checked(ticks)
        return self

    days = property(lambda self: self._ticks_ // DAY)
    seconds = property(lambda self: self._ticks_ % DAY // SECOND)
    microseconds = property(lambda self: self._ticks_ % SECOND)

    def total_seconds(self) -> float:
        return self._ticks_ / SECOND

    def _parts_(self) -> tuple[int, int, int]:
        return self._ticks_ // DAY, self._ticks_ % DAY // SECOND, self._ticks_ % SECOND

    def _ticks_after_(self, other: object, is_ordering: bool) -> int:
        return self._ticks_ - other._ticks_ if isinstance(other, timedelta) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._parts_())

    def __bool__(self) -> bool:
        return self._ticks_ != 0

    def __reduce__(self) -> tuple:
        return type(self), self._parts_()

    def __repr__(self) -> str:
        named = zip(("days", "seconds", "microseconds"), self._parts_(), strict=True)
        return f"{shown_name(self)}({', '.join([f'{name}={part}' for name, part in named if part]) or 0})"

    def __str__(self) -> str:
        hour, minute, second, microsecond = clock_fields(self._ticks_)
        text = f"{hour}:{minute:02}:{second:02}.{microsecond:06}" if microsecond else f"{hour}:{minute:02}:{second:02}"
        days = self._ticks_ // DAY
        return f"{days} {'day' if abs(days) == 1 else 'days'}, {text}" if days else text

    def __neg__(self) -> timedelta:
        return span_of(-self._ticks_)

    def __pos__(self) -> timedelta:
        return span_of(self._ticks_)

    def __abs__(self) -> timedelta:
        return span_of(abs(self._ticks_))

    def __add__(self, other: timedelta, /) -> timedelta:
        return span_of(self._ticks_ + other._ticks_) if isinstance(other, timedelta) else NotImplemented

    def __sub__(self, other: timedelta, /) -> timedelta:
        return span_of(self._ticks_ - other._ticks_) if isinstance(other, timedelta) else NotImplemented

    def __rsub__(self, other: timedelta, /) -> timedelta:
        return span_of(other._ticks_ - self._ticks_) if isinstance(other, timedelta) else NotImplemented

    def __mul__(self, factor: float, /) -> timedelta:
        if isinstance(factor, int):
            return span_of(self._ticks_ * factor)
        if not isinstance(factor, float):
            return NotImplemented
        numerator, denominator = factor.as_integer_ratio()
        return span_of(_nearest_quotient(self._ticks_ * numerator, denominator))

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, divisor: timedelta | float, /) -> timedelta | float:
        if isinstance(divisor, timedelta):
            return self._ticks_ / divisor._ticks_
        if not isinstance(divisor, (int, float)):
            return NotImplemented
        numerator, denominator = divisor.as_integer_ratio()
        return span_of(_nearest_quotient(self._ticks_ * denominator, numerator))

    def __floordiv__(self, divisor: timedelta | int, /) -> timedelta | int:
        if isinstance(divisor, timedelta):
            return self._ticks_ // divisor._ticks_
        return span_of(self._ticks_ // divisor) if isinstance(divisor, int) else NotImplemented

    def __mod__(self, divisor: timedelta, /) -> timedelta:
        return span_of(self._ticks_ % divisor._ticks_) if isinstance(divisor, timedelta) else NotImplemented

    def __divmod__(self, divisor: timedelta, /) -> tuple[int, timedelta]:
        if not isinstance(divisor, timedelta):
            return NotImplemented
        return self._ticks_ // divisor._ticks_, span_of(self._ticks_ % divisor._ticks_)


timedelta.min, timedelta.max, timedelta.resolution = span_of(_LEAST), span_of(_BEYOND - 1), span_of(1)
