"""The class datetime.date."""

from __future__ import annotations

import time as _clocks
from collections import namedtuple
from time import _DAYS, _MONTHS, _period_at, _zone, struct_time

from _dates import at_ticks, read_iso, write_numbers
from _runtime import DATE_SLOTS, MISSING, as_index, new_object

from ._days import (
    DAY,
    EPOCH,
    LAST_ORDINAL,
    SECOND,
    as_field,
    clock_fields,
    fields_of,
    ordinal_of,
    ordinal_of_week,
    set_day,
)
from ._reading import ISO_DATE, iso_day, iso_groups
from ._timedelta import span_of, timedelta
from ._values import pickled_state, shown_name, value_class
from ._writing import formatted, written
from ._zones import is_datetime

END_OF_TIME = (LAST_ORDINAL + 1) * DAY

IsoCalendarDate = namedtuple("IsoCalendarDate", "year week weekday", module="datetime")
IsoCalendarDate.__repr__ = lambda self: "datetime.IsoCalendarDate(year={}, week={}, weekday={})".format(*self)
IsoCalendarDate.__reduce__ = lambda self: (tuple, (tuple(self),))


def day_state(given: object, size: int, month: object, day: object) -> bytes:
    """Returns the pickled state that a constructor was given in place of its fields, or raises for a missing field."""
    state = pickled_state(given, size)
    if state is None or day is not MISSING or not 1 <= state[2] & 127 <= 12:
        as_index(given)
        lacking = "'month' (pos 2)" if month is MISSING else "'day' (pos 3)"
        raise TypeError(f"function missing required argument {lacking}")
    return state


def ticks_at(timestamp: float) -> int:
    if isinstance(timestamp, float):
        if timestamp != timestamp:
            raise ValueError("Invalid value NaN (not a number)")
        whole = int(timestamp) if abs(timestamp) < 2**63 else 2**63
        ticks = whole < 2**63 and round((timestamp - whole) * 1e6)
    else:
        whole, ticks = as_index(timestamp), 0
    ticks += whole * SECOND + EPOCH
    if not DAY <= ticks < END_OF_TIME:
        if abs(whole) >= 2**63:
            raise OverflowError("timestamp out of range for platform time_t")
        raise ValueError(f"year {fields_of(ticks // DAY)[0]} is out of range")
    return ticks


def time_tuple(day: date, is_saving: int) -> struct_time:
    ordinal = day._ticks_ // DAY
    place = (ordinal + 6) % 7, ordinal - ordinal_of(day._year_, 1, 0)
    return struct_time((day._year_, day._month_, day._day_, *clock_fields(day._ticks_)[:3], *place, is_saving))


def _on(cls: type, ticks: int) -> date:
    made = at_ticks(date, ticks)
    return made if cls is date else cls(made._year_, made._month_, made._day_)


@value_class(divisor=DAY, modulus=DAY)
class date:
    __module__ = "datetime"
    __slots__ = DATE_SLOTS
    _tzinfo_ = None

    def __new__(cls, year: int, month: int = MISSING, day: int = MISSING) -> date:
        if day is MISSING or month is MISSING:
            state = day_state(year, 4, month, day)
            year, month, day = state[0] << 8 | state[1], state[2], state[3]
        self = new_object(cls)
        self._ticks_ = set_day(self, year, month, day)
        return self

    year = property(lambda self: self._year_)
    month = property(lambda self: self._month_)
    day = property(lambda self: self._day_)

    @classmethod
    def today(cls) -> date:
        return cls.fromtimestamp(_clocks.time())

    @classmethod
    def fromtimestamp(cls, timestamp: float, /) -> date:
        is_finite_float = isinstance(timestamp, float) and abs(timestamp) < 2**63
        ticks = ticks_at(timestamp // 1 if is_finite_float else timestamp)
        return cls(*fields_of((ticks + _period_at((ticks - EPOCH) // SECOND)[0] * SECOND if _zone else ticks) // DAY))

    @classmethod
    def fromordinal(cls, ordinal: int, /) -> date:
        if (ordinal := as_field(ordinal)) < 1:
            raise ValueError("ordinal must be >= 1")
        year, month, day = fields_of(ordinal)
        return cls(year, month, day)

    @classmethod
    def fromisoformat(cls, text: str, /) -> date:
        if (ticks := read_iso(text)) is not None and len(text) == 10:
            return _on(cls, ticks)
        year, month, day = iso_day(iso_groups(ISO_DATE, text), text)
        return cls(year, month, day)

    @classmethod
    def fromisocalendar(cls, year: int, week: int, day: int) -> date:
        fields = as_index(year), as_index(week), as_index(day)
        if max(map(abs, fields)) >= 2**31:
            raise ValueError("ISO calendar component out of range")
        return cls(*fields_of(ordinal_of_week(*fields)))

    def replace(self, year: int = MISSING, month: int = MISSING, day: int = MISSING) -> date:
        return date.__new__(
            type(self),
            self._year_ if year is MISSING else year,
            self._month_ if month is MISSING else month,
            self._day_ if day is MISSING else day,
        )

    def toordinal(self) -> int:
        return self._ticks_ // DAY

    def weekday(self) -> int:
        return (self._ticks_ // DAY + 6) % 7

    def isoweekday(self) -> int:
        return (self._ticks_ // DAY + 6) % 7 + 1

    def isocalendar(self) -> IsoCalendarDate:
        """Returns the ISO year, week and weekday. A week belongs to the year that has its Thursday."""
        ordinal, year = self._ticks_ // DAY, self._year_
        weekday = (ordinal + 6) % 7
        if self._month_ == 1:
            year -= self._day_ - weekday + 3 < 1
        elif self._month_ == 12:
            year += self._day_ - weekday + 3 > 31
        return IsoCalendarDate(year, (ordinal - weekday + 3 - ordinal_of(year, 1, 1)) // 7 + 1, weekday + 1)

    def timetuple(self) -> struct_time:
        return time_tuple(self, -1)

    def isoformat(self) -> str:
        return write_numbers(self._ticks_, "%Y-%m-%d") or f"{self._year_:04}-{self._month_:02}-{self._day_:02}"

    def strftime(self, format: str) -> str:
        return written(format, self, self, self)

    def ctime(self) -> str:
        names = f"{_DAYS[self.weekday()][:3]} {_MONTHS[self._month_ - 1][:3]}"
        return written(f"{names} {self._day_:2} %H:%M:%S {self._year_:04}", self, self, self)

    __format__ = formatted

    def __str__(self) -> str:
        return self.isoformat()

    def __repr__(self) -> str:
        return f"{shown_name(self)}({self._year_}, {self._month_}, {self._day_})"

    def __reduce__(self) -> tuple:
        return type(self), (bytes((self._year_ >> 8, self._year_ & 255, self._month_, self._day_)),)

    def __hash__(self) -> int:
        return self._ticks_ // DAY

    def _ticks_after_(self, other: object, is_ordering: bool) -> int:
        return self._ticks_ - other._ticks_ if isinstance(other, date) and not is_datetime(other) else NotImplemented

    def __add__(self, span: timedelta, /) -> date:
        if not isinstance(span, timedelta):
            return NotImplemented
        ticks = self._ticks_ + span._ticks_ // DAY * DAY
        return at_ticks(date, ticks) if type(self) is date else _on(type(self), ticks)

    __radd__ = __add__

    def __sub__(self, other: date | timedelta, /) -> date | timedelta:
        if type(other) is date or (isinstance(other, date) and not is_datetime(other)):
            return span_of(self._ticks_ - other._ticks_)
        if not isinstance(other, timedelta):
            return NotImplemented
        return _on(type(self), self._ticks_ - other._ticks_ // DAY * DAY)


date.min, date.max, date.resolution = date(1, 1, 1), date(9999, 12, 31), timedelta(1)
