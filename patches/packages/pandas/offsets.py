"""DateOffset and the everyday offsets of the calendar. All but those of a fixed length move the wall time."""

from __future__ import annotations

from datetime import date, timedelta

import numpy as np
from _runtime import Absent, Any, Unsupported, as_index

from ._missing import NaT
from ._times import units
from ._times.timedelta import Timedelta, duration
from ._times.timestamp import Timestamp, days_in_month

_CLOCK_AMOUNTS = {"hours", "minutes", "seconds", "milliseconds", "microseconds", "nanoseconds"}
_AMOUNTS = {"years", "months", "weeks", "days", *_CLOCK_AMOUNTS}
_FIELDS = {"year", "month", "day", "hour", "minute", "second", "microsecond", "nanosecond"}


def __getattr__(name: str) -> object:
    if name[:1].isupper():
        return Absent(f"pandas.offsets.{name}")
    raise AttributeError(f"module 'pandas.offsets' has no attribute {name!r}")


def _days_later(wall: Timestamp, count: int) -> Timestamp:
    return wall + duration(count * units.DAY, wall._step)


def _months_later(wall: Timestamp, count: int, day: int) -> Timestamp:
    """The day is cut down to the length of the month."""
    year, month = divmod(wall.year * 12 + wall.month - 1 + count, 12)
    return wall.replace(year, month + 1, min(day, days_in_month(year, month + 1)))


class BaseOffset:
    """A subclass has `_moved`, which adds the offset to a Timestamp with no zone."""

    __array_ufunc__ = None
    _defaults: dict = {}  # of the subclass's own keywords

    def __init__(self, n: int = 1, normalize: bool = False, **kwds: Any) -> None:
        if unknown := kwds.keys() - self._defaults.keys():
            raise Unsupported(f"pandas.offsets.{type(self).__name__} with the keyword {min(unknown)!r}")
        if n != int(n):
            raise ValueError(f"`n` argument must be an integer, got {n}")
        self.n, self.normalize, self.kwds = int(n), normalize, self._defaults | kwds
        vars(self).update(self.kwds)

    def __repr__(self) -> str:
        name = type(self).__name__ if self.n == 1 else f"{self.n} * {type(self).__name__}{'s' * (abs(self.n) != 1)}"
        details = ", ".join([f"{key}={value!r}" for key, value in sorted(self.kwds.items())])
        return f"<{name}: {details}>" if details else f"<{name}>"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(self.n)

    def __mul__(self, factor: int) -> BaseOffset:
        return type(self)(self.n * as_index(factor), self.normalize, **self.kwds)

    def __neg__(self) -> BaseOffset:
        return self * -1

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, (date, np.datetime64)):
            return NaT if other is NaT else NotImplemented
        moved = self._added_to(Timestamp(other))
        return moved.normalize() if self.normalize else moved

    def __rsub__(self, other: Any) -> Any:
        return (-self).__add__(other)

    __radd__, __rmul__ = __add__, __mul__

    def _added_to(self, moment: Timestamp) -> Timestamp:
        return self._moved(moment.tz_localize(None)).tz_localize(moment.tz)

    def _is_on(self, moment: Timestamp) -> bool:
        return True

    def is_on_offset(self, dt: date) -> bool:
        moment = Timestamp(dt)
        return self._is_on(moment) and not (self.normalize and moment != moment.normalize())

    def rollforward(self, dt: date) -> Timestamp:
        return Timestamp(dt) if self.is_on_offset(dt) else dt + type(self)(1, self.normalize, **self.kwds)

    def rollback(self, dt: date) -> Timestamp:
        if self.normalize and self._is_on(moment := Timestamp(dt)):
            return moment.normalize()
        return Timestamp(dt) if self.is_on_offset(dt) else dt - type(self)(1, self.normalize, **self.kwds)

    @property
    def nanos(self) -> int:
        raise ValueError(f"{self} is a non-fixed frequency")


class _AnyOffset(type):
    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, BaseOffset)


class DateOffset(BaseOffset, metaclass=_AnyOffset):
    def __init__(self, n: int = 1, normalize: bool = False, **kwds: Any) -> None:
        super().__init__(n, normalize)
        if unknown := kwds.keys() - _AMOUNTS - _FIELDS - {"weekday"}:
            raise ValueError(f"DateOffset has no keyword {min(unknown)!r}")
        if kwds.get("years", 0) % 1 or kwds.get("months", 0) % 1:
            raise ValueError("years and months must be whole")
        if not isinstance(kwds.get("weekday", 0), int):
            raise Unsupported("pandas.DateOffset with a weekday that is not an int")
        self.kwds = kwds
        vars(self).update(kwds)

    def _span(self, step: int) -> Timedelta:
        amounts = {name: self.kwds[name] for name in _AMOUNTS - {"years", "months"} if name in self.kwds}
        nanoseconds = amounts.pop("nanoseconds", 0)
        length = (timedelta(**amounts)._ticks_ * 1000 + nanoseconds) * self.n if self.kwds else self.n * units.DAY
        return duration(length, max([each for each in units.STEPS.values() if each <= step and not length % each]))

    def _added_to(self, moment: Timestamp) -> Timestamp:
        is_elapsed_time = self.kwds and self.kwds.keys() <= _CLOCK_AMOUNTS
        return moment + self._span(moment._step) if is_elapsed_time else super()._added_to(moment)

    def _moved(self, wall: Timestamp) -> Timestamp:
        kwds = self.kwds
        months = int(12 * kwds.get("years", 0) + kwds.get("months", 0)) * self.n
        months += 12 * (kwds.get("year", wall.year) - wall.year) + kwds.get("month", wall.month) - wall.month
        wall = _months_later(wall, months, kwds.get("day", wall.day))
        wall = wall.replace(**{name: kwds[name] for name in _FIELDS - {"year", "month", "day"} if name in kwds})
        wall += self._span(wall._step)
        return _days_later(wall, (kwds["weekday"] - wall.weekday()) % 7) if "weekday" in kwds else wall


class Tick(BaseOffset):
    """An offset of a fixed length."""

    nanos = property(lambda self: self.n * self._length)

    def _as_duration(self) -> Timedelta:
        return duration(self.nanos, min(self._length, units.SECOND))

    def __add__(self, other: Any) -> Any:
        if isinstance(other, (Tick, timedelta)):
            return self._as_duration() + other
        return super().__add__(other)

    __radd__ = __add__

    def _added_to(self, moment: Timestamp) -> Timestamp:
        return moment + self._as_duration()


Hour, Minute, Second, Milli, Micro, Nano = (
    type(name, (Tick,), {"_length": units.length_of(name), "__module__": __name__})
    for name in ("Hour", "Minute", "Second", "Milli", "Micro", "Nano")
)


class Day(BaseOffset):
    nanos = property(lambda self: self.n * units.DAY)

    def _moved(self, wall: Timestamp) -> Timestamp:
        return _days_later(wall, self.n)


class Week(BaseOffset):
    _defaults = {"weekday": None}

    def _is_on(self, moment: Timestamp) -> bool:
        return self.weekday in (None, moment.weekday())

    def _moved(self, wall: Timestamp) -> Timestamp:
        ahead = 0 if self.weekday is None else (self.weekday - wall.weekday()) % 7
        return _days_later(wall, ahead + 7 * (self.n - (ahead > 0 and self.n > 0)))


class BusinessDay(BaseOffset):
    def _is_on(self, moment: Timestamp) -> bool:
        return moment.weekday() < 5

    def _moved(self, wall: Timestamp) -> Timestamp:
        """A day of a weekend counts as the Friday when going forward, and otherwise as the Monday."""
        today = wall.weekday()
        weeks, day = divmod(min(today, 4 if self.n > 0 else 5) + self.n, 5)
        return _days_later(wall, 7 * weeks + day - today)


class _MonthEdge(BaseOffset):
    """The first or the last day of every so many months, one of which is named by the only keyword."""

    def _months_past(self, moment: Timestamp) -> int:
        return (moment.month - sum(self.kwds.values())) % self._months

    def _is_on(self, moment: Timestamp) -> bool:
        return not self._months_past(moment) and moment.day == min(self._day, moment.days_in_month)

    def _moved(self, wall: Timestamp) -> Timestamp:
        past, day, count = self._months_past(wall), min(self._day, wall.days_in_month), self.n
        if count > 0 and not past and wall.day < day:
            count -= 1
        elif count <= 0 and (past or wall.day > day):
            count += 1
        return _months_later(wall, count * self._months - past, self._day)


def _edge(name: str, months: int, **defaults: int) -> type:
    members = {"_months": months, "_day": 31 if name.endswith("End") else 1, "_defaults": defaults}
    return type(name, (_MonthEdge,), {**members, "__module__": __name__})


BDay = BusinessDay
MonthBegin, MonthEnd = _edge("MonthBegin", 1), _edge("MonthEnd", 1)
QuarterBegin, QuarterEnd = _edge("QuarterBegin", 3, startingMonth=3), _edge("QuarterEnd", 3, startingMonth=3)
YearBegin, YearEnd = _edge("YearBegin", 12, month=1), _edge("YearEnd", 12, month=12)
