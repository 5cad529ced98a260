"""Timestamp. The fields of datetime hold its wall time, and `_instant` its nanoseconds since 1970 in UTC."""

from __future__ import annotations

import operator
from datetime import UTC, date, datetime, timezone, tzinfo
from datetime._days import EPOCH
from datetime._zones import offset_in, offset_text
from time import _DAYS, _MONTHS

import numpy as np
from _dates import at_ticks
from _runtime import MISSING, Any, Callable, Unsupported

from .._missing import NaT, is_missing
from ..errors import OutOfBoundsDatetime
from . import units
from .parsing import read_moment
from .timedelta import Timedelta, as_duration, duration
from .units import HOUR, MICROSECOND, NANOSECOND, NUMBERS, SECOND, UNIT_OF_STEP
from .zones import as_zone

_FIELDS = "year", "month", "day", "hour", "minute", "second", "microsecond", "tzinfo"


def _stamp(ticks: int, zone: tzinfo | None, instant: int, step: int) -> Timestamp:
    if step == NANOSECOND and not -(2**63) < instant < 2**63:
        raise OutOfBoundsDatetime(f"{at_ticks(datetime, ticks, None)} is out of range at a resolution of nanoseconds")
    try:
        made = at_ticks(Timestamp, ticks, zone)
    except OverflowError:
        raise Unsupported("a Timestamp outside the years 1 to 9999") from None
    made._instant, made._step = instant, step
    return made


def at_instant(instant: int, step: int, zone: tzinfo | None) -> Timestamp:
    ticks = instant // 1000 + EPOCH
    if zone is None or type(zone) is timezone:
        return _stamp(ticks if zone is None else ticks + offset_in(zone, None), zone, instant, step)
    wall = zone.fromutc(at_ticks(datetime, ticks, zone))
    made = _stamp(wall._ticks_, zone, instant, step)
    made._fold_ = wall._fold_
    return made


def _at_wall_time(wall: datetime, nanosecond: int, step: int) -> Timestamp:
    """Takes the offset that the zone gives, even for a time that it skips or repeats."""
    zone, offset = as_zone(wall._tzinfo_), offset_in(wall._tzinfo_, wall) or 0
    instant = (wall._ticks_ - offset - EPOCH) * 1000 + nanosecond
    if zone is not wall._tzinfo_:
        return at_instant(instant, step, zone)
    made = _stamp(wall._ticks_, zone, instant, step)
    made._fold_ = wall._fold_
    return made


def from_reading(moment: datetime, nanosecond: int, step: int, zone: tzinfo | None) -> Timestamp:
    made = _at_wall_time(moment, nanosecond, step)
    return made if zone is None else made.tz_localize(zone) if made._tzinfo_ is None else made.tz_convert(zone)


def _from_value(value: Any, zone: tzinfo | None, unit: str | None, nanosecond: int, fold: int | None) -> Any:
    if isinstance(value, str):
        if value in ("now", "today"):
            return Timestamp.now(zone)
        return NaT if value in units.NAT_TEXTS else from_reading(*read_moment(value), zone)
    if is_missing(value):
        return NaT
    if isinstance(value, datetime):
        if zone is not None and value._tzinfo_ is not None:
            raise ValueError(
                "Cannot pass a datetime or Timestamp with tzinfo with the tz parameter. Use tz_convert instead."
            )
        step = NANOSECOND if nanosecond else getattr(value, "_step", MICROSECOND)
        wall = at_ticks(datetime, value._ticks_, value._tzinfo_ or zone)
        wall._fold_ = value._fold_ if fold is None else fold
        return _at_wall_time(wall, nanosecond or getattr(value, "nanosecond", 0), step)
    if isinstance(value, date):
        return _at_wall_time(at_ticks(datetime, value._ticks_, zone), 0, SECOND)
    if isinstance(value, np.datetime64):
        return at_instant(*units.from_numpy(value), None).tz_localize(zone)
    if not isinstance(value, NUMBERS) or type(value) is bool:
        raise TypeError(f"a Timestamp cannot be made from {type(value).__name__}")
    return at_instant(*units.scaled(value, units.length_of(unit or "ns")), zone)


def as_moment(value: Any) -> Any:
    """Gives a Timestamp or NaT for any kind of moment, and otherwise None."""
    if type(value) is Timestamp or value is NaT:
        return value
    return _from_value(value, None, None, 0, None) if isinstance(value, (datetime, np.datetime64)) else None


def days_in_month(year: int, month: int) -> int:
    return 31 if month == 12 else (date(year, month + 1, 1) - date(year, month, 1)).days


class Timestamp(datetime):
    __module__, __slots__ = "pandas", ("_instant", "_step")
    __array_priority__ = 100

    def __new__(
        cls,
        ts_input: Any = MISSING,
        *parts: Any,
        tz: Any = None,
        unit: str | None = None,
        nanosecond: int | None = None,
        fold: int | None = None,
        **fields: Any,
    ) -> Any:
        if parts or ts_input is MISSING:
            fields |= zip(_FIELDS, () if ts_input is MISSING else (ts_input, *parts), strict=False)
        if (zone := fields.pop("tzinfo", None)) is not None and tz is not None:
            raise ValueError("Can provide at most one of tz, tzinfo")
        if fields or ts_input is MISSING:
            ts_input = datetime(**{name: field for name, field in fields.items() if field is not None})
        if nanosecond is not None and not 0 <= nanosecond < 1000:
            raise ValueError("nanosecond must be in 0..999")
        return _from_value(ts_input, as_zone(tz if zone is None else zone), unit, nanosecond or 0, fold)

    @classmethod
    def now(cls, tz: Any = None) -> Timestamp:
        return cls(datetime.now(as_zone(tz)))

    @classmethod
    def utcnow(cls) -> Timestamp:
        return cls.now(UTC)

    @classmethod
    def fromtimestamp(cls, ts: float, tz: Any = None) -> Timestamp:
        return cls(datetime.fromtimestamp(ts, as_zone(tz)))

    @classmethod
    def utcfromtimestamp(cls, ts: float) -> Timestamp:
        return cls.fromtimestamp(ts, UTC)

    @classmethod
    def fromordinal(cls, ordinal: int, tz: Any = None) -> Timestamp:
        return cls(datetime.fromordinal(ordinal), tz=tz)

    @classmethod
    def combine(cls, date: date, time: Any) -> Timestamp:
        return cls(datetime.combine(date, time))

    @classmethod
    def strptime(cls, date_string: str, format: str) -> None:
        raise NotImplementedError("Timestamp has no strptime(); use to_datetime()")

    today = now
    tz = datetime.tzinfo
    unit = property(lambda self: UNIT_OF_STEP[self._step])
    value = property(lambda self: self._instant)
    nanosecond = property(lambda self: self._instant % 1000)
    dayofweek = day_of_week = property(datetime.weekday)
    dayofyear = day_of_year = property(lambda self: self.toordinal() - date(self._year_, 1, 1).toordinal() + 1)
    days_in_month = daysinmonth = property(lambda self: days_in_month(self._year_, self._month_))
    week = weekofyear = property(lambda self: self.isocalendar()[1])
    quarter = property(lambda self: (self._month_ + 2) // 3)
    is_leap_year = property(lambda self: days_in_month(self._year_, 2) == 29)
    is_month_start = property(lambda self: self._day_ == 1)
    is_month_end = property(lambda self: self._day_ == self.days_in_month)
    is_quarter_start = property(lambda self: self._month_ % 3 == 1 and self._day_ == 1)
    is_quarter_end = property(lambda self: self._month_ % 3 == 0 and self.is_month_end)
    is_year_start = property(lambda self: self._month_ == self._day_ == 1)
    is_year_end = property(lambda self: self._month_ == 12 and self._day_ == 31)

    def day_name(self) -> str:
        return _DAYS[self.weekday()]

    def month_name(self) -> str:
        return _MONTHS[self._month_ - 1]

    def timestamp(self) -> float:
        """Unlike datetime, it takes a time with no zone to be in UTC."""
        return round(self._instant // self._step / (SECOND // self._step), 6)

    def to_pydatetime(self, warn: bool = True) -> datetime:
        made = at_ticks(datetime, self._ticks_, self._tzinfo_)
        made._fold_ = self._fold_
        return made

    def to_datetime64(self) -> np.datetime64:
        return np.datetime64(self._instant // self._step, self.unit)

    to_numpy, asm8 = to_datetime64, property(to_datetime64)

    def as_unit(self, unit: str, round_ok: bool = True) -> Timestamp:
        return at_instant(units.with_step(self._instant, step := units.step_of(unit), round_ok), step, self._tzinfo_)

    def _wall_instant(self) -> int:
        return (self._ticks_ - EPOCH) * 1000 + self._instant % 1000

    def tz_localize(self, tz: Any, ambiguous: Any = "raise", nonexistent: Any = "raise") -> Any:
        if (zone := as_zone(tz)) is None:
            return at_instant(self._wall_instant(), self._step, None)
        if self._tzinfo_ is not None:
            raise TypeError("the Timestamp has a time zone already; use tz_convert()")
        wall = at_ticks(datetime, self._ticks_, zone)
        before, after = offset_in(zone, wall) * 1000, offset_in(zone, wall.replace(fold=1)) * 1000
        if before < after:
            return _for_skipped_time(self, zone, nonexistent)
        if before > after and ambiguous == "NaT":
            return NaT
        if before > after and isinstance(ambiguous, str):
            raise ValueError(f"{self} occurs twice in this zone; choose one with ambiguous=")
        return at_instant(self._instant - (before if ambiguous else after), self._step, zone)

    def tz_convert(self, tz: Any) -> Timestamp:
        if self._tzinfo_ is None:
            raise TypeError("the Timestamp has no time zone yet; use tz_localize()")
        return at_instant(self._instant, self._step, as_zone(tz))

    astimezone = tz_convert

    def replace(self, *parts: Any, nanosecond: int | None = None, **fields: Any) -> Timestamp:
        fields = {name: field for name, field in fields.items() if field is not None or name == "tzinfo"}
        if "tzinfo" in fields:
            fields["tzinfo"] = as_zone(fields["tzinfo"])
        step = min(self._step, MICROSECOND) if "microsecond" in fields else self._step
        wall = self.to_pydatetime().replace(*parts, **fields)
        return _at_wall_time(wall, *((self._instant % 1000, step) if nanosecond is None else (nanosecond, NANOSECOND)))

    def normalize(self) -> Timestamp:
        return self.floor("D")

    def isoformat(self, sep: str = "T", timespec: str = "auto") -> str:
        if timespec != "nanoseconds" and not (timespec == "auto" and self._instant % 1000):
            return datetime.isoformat(self, sep, timespec)
        text = datetime.isoformat(self, sep, "microseconds")
        return f"{text[:26]}{self._instant % 1000:03}{text[26:]}"

    def __repr__(self) -> str:
        if (zone := self._tzinfo_) is None:
            return f"Timestamp('{self}')"
        return f"Timestamp('{self.tz_localize(None)}{offset_text(offset_in(zone, self), '')}', tz='{zone}')"

    def __reduce_ex__(self, protocol: int = 2) -> tuple:
        return at_instant, (self._instant, self._step, self._tzinfo_)

    __reduce__ = __reduce_ex__

    def __hash__(self) -> int:
        return hash(self._instant) if self._instant % 1000 else datetime.__hash__(self)

    def __add__(self, other: Any) -> Any:
        if (span := as_duration(other)) is None:
            if isinstance(other, (int, np.integer)):
                raise TypeError("an int cannot be added to a Timestamp or subtracted from it; use a Timedelta")
            return units.with_array(operator.add, self, other)
        return (
            NaT if span is NaT else at_instant(self._instant + span._length, min(self._step, span._step), self._tzinfo_)
        )

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, np.ndarray):
            return units.with_array(operator.sub, self, other)
        if (moment := as_moment(other)) is None:
            return self.__add__(other) if (span := as_duration(other)) is None else self + -span
        if moment is NaT:
            return NaT
        if (self._tzinfo_ is None) != (moment._tzinfo_ is None):
            raise TypeError("of two moments to subtract, only one has a time zone")
        return duration(self._instant - moment._instant, min(self._step, moment._step))

    def __rsub__(self, other: Any) -> Any:
        return units.with_array(operator.sub, other, self) if (moment := as_moment(other)) is None else moment - self


def _for_skipped_time(wall: Timestamp, zone: tzinfo, action: Any) -> Any:
    if action == "NaT":
        return NaT
    if action in ("shift_forward", "shift_backward"):
        rest = wall._instant % HOUR
        action = duration(HOUR - rest if action == "shift_forward" else -rest - wall._step, wall._step)
    if (span := as_duration(action)) is None:
        raise ValueError(f"{wall} is nonexistent in this zone, as the clocks skipped it; give nonexistent=")
    return (wall + span).tz_localize(zone)


def _comparison(relation: Callable, is_ordering: bool) -> Callable:
    def compare(self: Timestamp, other: Any) -> Any:
        if (moment := as_moment(other)) is None or moment is NaT:
            if moment is NaT or not isinstance(other, date):
                return units.with_array(relation, self, other)
            complaint = "a Timestamp and a date have no order; compare its date()"
        elif (self._tzinfo_ is None) == (moment._tzinfo_ is None):
            return relation(self._instant, moment._instant)
        else:
            complaint = "of two moments to compare, only one has a time zone"
        if is_ordering:
            raise TypeError(complaint)
        return relation is operator.ne

    return compare


def _rounding(direction: str) -> Callable:
    def to_multiple(self: Timestamp, freq: Any, ambiguous: Any = "raise", nonexistent: Any = "raise") -> Any:
        wall = at_instant(units.rounded(self._wall_instant(), self._step, freq, direction), self._step, None)
        return wall if self._tzinfo_ is None else wall.tz_localize(self._tzinfo_, ambiguous, nonexistent)

    return to_multiple


def _after(span: Timedelta, start: Any) -> Any:
    """A date stays a date, but any other moment becomes a Timestamp."""
    return units.with_array(operator.add, span, start) if (moment := as_moment(start)) is None else moment + span


for _name in "eq", "ne", "lt", "le", "gt", "ge":
    setattr(Timestamp, f"__{_name}__", _comparison(getattr(operator, _name), _name not in ("eq", "ne")))
for _name in "round", "floor", "ceil":
    setattr(Timestamp, _name, _rounding(_name))
Timestamp.min, Timestamp.max = at_instant(1 - 2**63, 1, None), at_instant(2**63 - 1, 1, None)
Timestamp.resolution, Timedelta._after = Timedelta.resolution, _after
