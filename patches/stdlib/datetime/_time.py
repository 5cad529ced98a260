"""The class datetime.time, and the methods that datetime.datetime shares with it."""

from __future__ import annotations

from _runtime import MISSING, Any, new_object

from ._days import DAY, HOUR, MINUTE, SECOND, checked_fold, clock_fields, clock_ticks
from ._reading import ISO_TIME, iso_clock, iso_groups
from ._timedelta import span_of, timedelta
from ._values import pickled_state, shown_name, value_class
from ._writing import clock_arguments, clock_text, formatted, written
from ._zones import ask_name, ask_span, checked_zone, offset_in, offset_text, pickled_zone, tzinfo


def clock_state(ticks: int) -> bytes:
    hour, minute, second, microsecond = clock_fields(ticks)
    return bytes((hour, minute, second)) + microsecond.to_bytes(3)


def lead_between_zones(first: Any, second: Any, offset: int | None, other: int | None, kinds: str | None) -> int:
    """Returns how many ticks the first value is after the second, given their offsets from UTC.

    A naive value and an aware one are unequal. For an ordering, `kinds` names their class, and they raise TypeError.
    """
    if offset == other:
        return first._ticks_ - second._ticks_
    if offset is not None and other is not None:
        return first._ticks_ - offset - second._ticks_ + other
    if kinds:
        raise TypeError(f"can't compare offset-naive and offset-aware {kinds}")
    return 1


@value_class(zone_slot=1)
class time:
    __module__ = "datetime"
    __slots__ = ("_ticks_", "_tzinfo_", "_fold_")

    def __new__(
        cls,
        hour: int = 0,
        minute: int = 0,
        second: int = 0,
        microsecond: int = 0,
        tzinfo: tzinfo | None = None,
        *,
        fold: int = 0,
    ) -> time:
        if type(hour) is not int and (state := pickled_state(hour, 6)) and state[0] & 127 < 24:
            tzinfo, fold = None if type(minute) is int and not minute else pickled_zone(minute), state[0] >> 7
            hour, minute, second, microsecond = state[0] & 127, state[1], state[2], int.from_bytes(state[3:])
        self = new_object(cls)
        self._ticks_ = clock_ticks(hour, minute, second, microsecond)
        self._fold_ = 0 if fold == 0 else checked_fold(fold)
        self._tzinfo_ = None if tzinfo is None else checked_zone(tzinfo)
        return self

    hour = property(lambda self: self._ticks_ // HOUR % 24)
    minute = property(lambda self: self._ticks_ // MINUTE % 60)
    second = property(lambda self: self._ticks_ // SECOND % 60)
    microsecond = property(lambda self: self._ticks_ % SECOND)
    tzinfo = property(lambda self: self._tzinfo_)
    fold = property(lambda self: self._fold_)

    @classmethod
    def fromisoformat(cls, text: str, /) -> time:
        return cls(*iso_clock(iso_groups(ISO_TIME, text), 0))

    def replace(
        self,
        hour: int = MISSING,
        minute: int = MISSING,
        second: int = MISSING,
        microsecond: int = MISSING,
        tzinfo: tzinfo | None = MISSING,
        *,
        fold: int = MISSING,
    ) -> time:
        given, own = (hour, minute, second, microsecond, tzinfo), (*clock_fields(self._ticks_), self._tzinfo_)
        fields = [old if new is MISSING else new for new, old in zip(given, own, strict=True)]
        return time.__new__(type(self), *fields, fold=self._fold_ if fold is MISSING else fold)

    def utcoffset(self) -> timedelta | None:
        return ask_span(self._tzinfo_, "utcoffset", None)

    def dst(self) -> timedelta | None:
        return ask_span(self._tzinfo_, "dst", None)

    def tzname(self) -> str | None:
        return ask_name(self._tzinfo_, None)

    def isoformat(self, timespec: str = "auto") -> str:
        text = clock_text(self._ticks_, timespec)
        return text if self._tzinfo_ is None else text + offset_text(offset_in(self._tzinfo_, None), ":")

    def strftime(self, format: str) -> str:
        return written(format, self, tzinfo._served_(1900, 1, 1, *clock_fields(self._ticks_)), None)

    __format__ = formatted

    def __str__(self) -> str:
        return self.isoformat()

    def __repr__(self) -> str:
        zone = "" if self._tzinfo_ is None else f", tzinfo={self._tzinfo_!r}"
        return f"{shown_name(self)}({clock_arguments(self._ticks_)}{zone}{', fold=1' * self._fold_})"

    def __reduce_ex__(self, protocol: int, /) -> tuple:
        state = clock_state(self._ticks_)
        state = bytes((state[0] + 128 * (protocol > 3 and self._fold_),)) + state[1:]
        return type(self), (state,) if self._tzinfo_ is None else (state, self._tzinfo_)

    def __reduce__(self) -> tuple:
        return time.__reduce_ex__(self, 2)

    def __hash__(self) -> int:
        offset = offset_in(self._tzinfo_, None)
        return self._ticks_ % 1_000_003 if offset is None else hash(span_of(self._ticks_ - offset))

    def _ticks_after_(self, other: object, is_ordering: bool) -> int:
        if not isinstance(other, time):
            return NotImplemented
        if self._tzinfo_ is other._tzinfo_:
            return self._ticks_ - other._ticks_
        offsets = offset_in(self._tzinfo_, None), offset_in(other._tzinfo_, None)
        return lead_between_zones(self, other, *offsets, "times" if is_ordering else None)


time.min, time.max, time.resolution = time(), time(*clock_fields(DAY - 1)), timedelta.resolution
