"""The class datetime.datetime. It gets the local time zone from the module `time`."""

from __future__ import annotations

from time import _offset_of_local, _period_at, _zone, struct_time, time_ns

from _dates import at_ticks, read_iso, read_numbers
from _runtime import DATETIME_SLOTS, MISSING, new_object, type_name

from ._date import date, day_state, ticks_at, time_tuple
from ._days import DAY, EPOCH, SECOND, checked_fold, clock_fields, clock_ticks, set_day
from ._reading import ISO_DATETIME, iso_clock, iso_day, iso_groups, parsed
from ._time import clock_state, lead_between_zones, time
from ._timedelta import span_of, timedelta
from ._values import shown_name, value_class
from ._writing import clock_arguments, clock_text
from ._zones import (
    LOCAL,
    UTC,
    ask_name,
    ask_span,
    checked_zone,
    offset_in,
    offset_text,
    pickled_zone,
    timezone,
    tzinfo,
    zone_at,
)

_HASH_MODULUS = 1_000_000_007


def _at(cls: type, ticks: int, zone: tzinfo | None) -> datetime:
    made = at_ticks(datetime, ticks, zone)
    return made if cls is datetime else cls(made._year_, made._month_, made._day_, *clock_fields(ticks), zone)


def _from_utc(cls: type, ticks: int, zone: tzinfo | None) -> datetime:
    if type(zone) is timezone:
        return _at(cls, ticks + zone._offset._ticks_, zone)
    if zone is None and _zone:
        offset = _period_at(seconds := (ticks - EPOCH) // SECOND)[0]
        made = _at(cls, ticks + offset * SECOND, None)
        return made if _offset_of_local(seconds + offset, 0) == offset else made.replace(fold=1)
    made = _at(cls, ticks, checked_zone(zone))
    return made if zone is None else zone.fromutc(made)


def _local_offset(moment: datetime) -> int:
    """Returns the local zone's offset from UTC at a naive time, in ticks."""
    return _offset_of_local((moment._ticks_ - EPOCH) // SECOND, moment._fold_) * SECOND if _zone else 0


def _local_zone_at(ticks: int) -> timezone:
    if not _zone:
        return LOCAL
    offset, _, name = _period_at((ticks - EPOCH) // SECOND)
    return timezone(span_of(offset * SECOND), name)


def _clock_of(moment: datetime, zone: tzinfo | None) -> time:
    made = new_object(time)
    made._ticks_, made._tzinfo_, made._fold_ = moment._ticks_ % DAY, zone, moment._fold_
    return made


def _depends_on_fold(moment: datetime, offset: int | None) -> bool:
    zone = moment._tzinfo_
    return type(zone) is not timezone and offset_in(zone, datetime.replace(moment, fold=1 - moment._fold_)) != offset


@value_class(zone_slot=len(date.__slots__), divisor=1, modulus=_HASH_MODULUS)
class datetime(date):
    __module__ = "datetime"
    __slots__ = DATETIME_SLOTS

    def __new__(
        cls,
        year: int,
        month: int = MISSING,
        day: int = MISSING,
        hour: int = 0,
        minute: int = 0,
        second: int = 0,
        microsecond: int = 0,
        tzinfo: tzinfo | None = None,
        *,
        fold: int = 0,
    ) -> datetime:
        if day is MISSING or month is MISSING:
            state, tzinfo = day_state(year, 10, month, day), None if month is MISSING else pickled_zone(month)
            year, month, day, fold = state[0] << 8 | state[1], state[2] & 127, state[3], state[2] >> 7
            hour, minute, second, microsecond = state[4], state[5], state[6], int.from_bytes(state[7:])
        self = new_object(cls)
        self._ticks_ = set_day(self, year, month, day) + clock_ticks(hour, minute, second, microsecond)
        self._fold_ = 0 if fold == 0 else checked_fold(fold)
        self._tzinfo_ = None if tzinfo is None else checked_zone(tzinfo)
        return self

    hour, minute, second, microsecond, fold = time.hour, time.minute, time.second, time.microsecond, time.fold

    @classmethod
    def now(cls, tz: tzinfo | None = None) -> datetime:
        return _from_utc(cls, EPOCH + time_ns() // 1000, tz)

    @classmethod
    def utcnow(cls) -> datetime:
        return _at(cls, EPOCH + time_ns() // 1000, None)

    @classmethod
    def fromtimestamp(cls, timestamp: float, tz: tzinfo | None = None) -> datetime:
        return _from_utc(cls, ticks_at(timestamp), tz)

    @classmethod
    def utcfromtimestamp(cls, timestamp: float, /) -> datetime:
        return _at(cls, ticks_at(timestamp), None)

    @classmethod
    def combine(cls, date: date, time: time, tzinfo: tzinfo | None = MISSING) -> datetime:
        for place, given, wanted in (1, date, _PARTS[0]), (2, time, _PARTS[1]):
            if not isinstance(given, wanted):
                shown = "None" if given is None else shown_name(given)
                raise TypeError(f"combine() argument {place} must be datetime.{wanted.__name__}, not {shown}")
        zone = time._tzinfo_ if tzinfo is MISSING else checked_zone(tzinfo)
        made = _at(cls, date._ticks_ // DAY * DAY + time._ticks_, zone)
        if time._fold_ and isinstance(made, datetime):
            made._fold_ = 1
        return made

    @classmethod
    def fromisoformat(cls, text: str, /) -> datetime:
        if type(read := read_iso(text)) is int:
            return _at(cls, read, None)
        if read is not None:
            return _at(cls, read[0], zone_at(read[1]) if read[1] else UTC)
        groups = iso_groups(ISO_DATETIME, text)
        year, month, day = iso_day(groups, text)
        hour, minute, second, microsecond, zone = iso_clock(groups, 6)
        return cls(year, month, day, hour, minute, second, microsecond, zone)

    @classmethod
    def strptime(cls, text: str, layout: str, /) -> datetime:
        if cls is datetime and (ticks := read_numbers(text, layout)) is not None:
            return at_ticks(datetime, ticks, None)
        if not (isinstance(text, str) and isinstance(layout, str)):
            place, given = (2, layout) if isinstance(text, str) else (1, text)
            shown = "None" if given is None else shown_name(given)
            raise TypeError(f"strptime() argument {place} must be str, not {shown}")
        return parsed(cls, datetime, text, layout)

    def replace(
        self,
        year: int = MISSING,
        month: int = MISSING,
        day: int = MISSING,
        hour: int = MISSING,
        minute: int = MISSING,
        second: int = MISSING,
        microsecond: int = MISSING,
        tzinfo: tzinfo | None = MISSING,
        *,
        fold: int = MISSING,
    ) -> datetime:
        made, ticks = new_object(type(self)), self._ticks_ % DAY
        if year is month is day is MISSING:
            made._year_, made._month_, made._day_, midnight = (
                self._year_,
                self._month_,
                self._day_,
                self._ticks_ - ticks,
            )
        else:
            year, month = self._year_ if year is MISSING else year, self._month_ if month is MISSING else month
            midnight = set_day(made, year, month, self._day_ if day is MISSING else day)
        if not hour is minute is second is microsecond is MISSING:
            own = clock_fields(ticks)
            ticks = clock_ticks(
                own[0] if hour is MISSING else hour,
                own[1] if minute is MISSING else minute,
                own[2] if second is MISSING else second,
                own[3] if microsecond is MISSING else microsecond,
            )
        made._ticks_, made._fold_ = midnight + ticks, self._fold_ if fold is MISSING else checked_fold(fold)
        made._tzinfo_ = self._tzinfo_ if tzinfo is MISSING else checked_zone(tzinfo)
        return made

    def timetz(self) -> time:
        return _clock_of(self, self._tzinfo_)

    def utcoffset(self) -> timedelta | None:
        return ask_span(self._tzinfo_, "utcoffset", self)

    def dst(self) -> timedelta | None:
        return ask_span(self._tzinfo_, "dst", self)

    def tzname(self) -> str | None:
        return ask_name(self._tzinfo_, self)

    def astimezone(self, tz: tzinfo | None = None) -> datetime:
        if tz is not None and tz is self._tzinfo_:
            return self
        offset = offset_in(self._tzinfo_, self)
        ticks = self._ticks_ - (_local_offset(self) if offset is None else offset)
        return _from_utc(type(self), ticks, _local_zone_at(ticks) if tz is None else tz)

    def timestamp(self) -> float:
        if self._tzinfo_ is None:
            return (self._ticks_ - _local_offset(self) - EPOCH) // SECOND + self._ticks_ % SECOND / 1e6
        if (offset := offset_in(self._tzinfo_, self)) is None:
            raise TypeError("can't subtract offset-naive and offset-aware datetimes")
        return (self._ticks_ - offset - EPOCH) / SECOND

    def timetuple(self) -> struct_time:
        saving = ask_span(self._tzinfo_, "dst", self)
        return time_tuple(self, -1 if saving is None else int(bool(saving)))

    def utctimetuple(self) -> struct_time:
        return time_tuple(at_ticks(date, self._ticks_ - (offset_in(self._tzinfo_, self) or 0)), 0)

    def isoformat(self, sep: str = "T", timespec: str = "auto") -> str:
        if not isinstance(sep, str) or len(sep) != 1:
            raise TypeError(f"isoformat() argument 1 must be a unicode character, not {type_name(sep)}")
        text = f"{date.isoformat(self)}{sep}{clock_text(self._ticks_, timespec)}"
        return text if self._tzinfo_ is None else text + offset_text(offset_in(self._tzinfo_, self), ":")

    def __str__(self) -> str:
        return self.isoformat(" ")

    def __repr__(self) -> str:
        zone = "" if self._tzinfo_ is None else f", tzinfo={self._tzinfo_!r}"
        fields = f"{self._year_}, {self._month_}, {self._day_}, {clock_arguments(self._ticks_)}"
        return f"{shown_name(self)}({fields}{', fold=1' * self._fold_}{zone})"

    def __reduce_ex__(self, protocol: int, /) -> tuple:
        month = self._month_ + 128 * (protocol > 3 and self._fold_)
        state = bytes((self._year_ >> 8, self._year_ & 255, month, self._day_)) + clock_state(self._ticks_)
        return type(self), (state,) if self._tzinfo_ is None else (state, self._tzinfo_)

    def __reduce__(self) -> tuple:
        return datetime.__reduce_ex__(self, 2)

    def __hash__(self) -> int:
        zone = self._tzinfo_
        if zone is None or (offset := offset_in(zone, datetime.replace(self, fold=0) if self._fold_ else self)) is None:
            return self._ticks_ % _HASH_MODULUS
        return hash(span_of(self._ticks_ - offset))

    def _ticks_after_(self, other: object, is_ordering: bool) -> int:
        if not isinstance(other, datetime):
            if is_ordering and isinstance(other, date):
                raise TypeError(f"can't compare {shown_name(self)} to {shown_name(other)}")
            return 1 if isinstance(other, date) else NotImplemented
        if self._tzinfo_ is other._tzinfo_:
            return self._ticks_ - other._ticks_
        own, theirs = offset_in(self._tzinfo_, self), offset_in(other._tzinfo_, other)
        lead = lead_between_zones(self, other, own, theirs, "datetimes" if is_ordering else None)
        # A time that its zone repeats or skips never equals one in another zone, so that equal times hash alike.
        return lead or int(not is_ordering and (_depends_on_fold(self, own) or _depends_on_fold(other, theirs)))

    def __add__(self, span: timedelta, /) -> datetime:
        if not isinstance(span, timedelta):
            return NotImplemented
        return _at(type(self), self._ticks_ + span._ticks_, self._tzinfo_)

    __radd__ = __add__

    def __sub__(self, other: datetime | timedelta, /) -> datetime | timedelta:
        if isinstance(other, datetime):
            if self._tzinfo_ is other._tzinfo_:
                return span_of(self._ticks_ - other._ticks_)
            own, theirs = offset_in(self._tzinfo_, self), offset_in(other._tzinfo_, other)
            if (own is None) != (theirs is None):
                raise TypeError("can't subtract offset-naive and offset-aware datetimes")
            return span_of(lead_between_zones(self, other, own, theirs, None))
        if not isinstance(other, timedelta):
            return NotImplemented
        return _at(type(self), self._ticks_ - other._ticks_, self._tzinfo_)

    # These come last, as they hide the classes of the same names.
    def date(self) -> date:
        return at_ticks(date, self._ticks_ // DAY * DAY)

    def time(self) -> time:
        return _clock_of(self, None)

    tzinfo = property(lambda self: self._tzinfo_)


_PARTS = date, time  # These classes need another name, because the parameters of combine() hide theirs.
tzinfo._served_ = datetime
datetime.min, datetime.max = datetime(1, 1, 1), datetime.combine(date.max, time.max)
datetime.resolution = timedelta.resolution
