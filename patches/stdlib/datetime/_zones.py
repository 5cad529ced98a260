"""The classes tzinfo and timezone, and checked calls of a tzinfo's methods."""

from __future__ import annotations

from _runtime import MISSING, Any, inherits_from, new_object, type_name

from ._days import DAY, clock_fields
from ._timedelta import span_of, timedelta
from ._values import shown_name

_BOUNDS = "offset must be a timedelta strictly between -timedelta(hours=24) and timedelta(hours=24)"


def is_datetime(value: object) -> bool:
    return inherits_from(type(value), tzinfo._served_)


def checked_zone(zone: object) -> tzinfo | None:
    if zone is not None and not isinstance(zone, tzinfo):
        raise TypeError(f"tzinfo argument must be None or of a tzinfo subclass, not type '{shown_name(zone)}'")
    return zone


def pickled_zone(zone: object) -> tzinfo | None:
    if zone is not None and not isinstance(zone, tzinfo):
        raise TypeError("bad tzinfo state arg")
    return zone


def ask_span(zone: tzinfo | None, question: str, moment: Any) -> timedelta | None:
    if zone is None or (span := getattr(zone, question)(moment)) is None:
        return None
    if not isinstance(span, timedelta):
        raise TypeError(f"tzinfo.{question}() must return None or timedelta, not '{shown_name(span)}'")
    if not -DAY < span._ticks_ < DAY:
        raise ValueError(f"{_BOUNDS}.")
    return span


def offset_in(zone: tzinfo | None, moment: Any) -> int | None:
    if type(zone) is timezone:
        return zone._offset._ticks_
    return None if (span := ask_span(zone, "utcoffset", moment)) is None else span._ticks_


def ask_name(zone: tzinfo | None, moment: Any) -> str | None:
    name = None if zone is None else zone.tzname(moment)
    if name is not None and not isinstance(name, str):
        raise TypeError(f"tzinfo.tzname() must return None or a string, not '{shown_name(name)}'")
    return name


def offset_text(offset: int | None, colon: str) -> str:
    if offset is None:
        return ""
    hours, minutes, seconds, microseconds = clock_fields(abs(offset))
    text = f"{'-' if offset < 0 else '+'}{hours:02}{colon}{minutes:02}"
    if seconds or microseconds:
        text += f"{colon}{seconds:02}"
    return f"{text}.{microseconds:06}" if microseconds else text


def _check_own(zone: tzinfo, moment: Any) -> None:
    if not is_datetime(moment):
        raise TypeError("fromutc: argument must be a datetime")
    if moment._tzinfo_ is not zone:
        raise ValueError("fromutc: dt.tzinfo is not self")


class tzinfo:
    __module__ = "datetime"
    __slots__ = ()
    _served_: type  # This is the class datetime, which is defined later.

    def __new__(cls, *args: object, **keywords: object) -> tzinfo:
        return new_object(cls)

    def tzname(self, moment: Any, /) -> str | None:
        raise NotImplementedError("a tzinfo subclass must implement tzname()")

    def utcoffset(self, moment: Any, /) -> timedelta | None:
        raise NotImplementedError("a tzinfo subclass must implement utcoffset()")

    def dst(self, moment: Any, /) -> timedelta | None:
        raise NotImplementedError("a tzinfo subclass must implement dst()")

    def fromutc(self, moment: Any, /) -> Any:
        _check_own(self, moment)
        if (offset := ask_span(self, "utcoffset", moment)) is None:
            raise ValueError("fromutc: non-None utcoffset() result required")
        if (saving := ask_span(self, "dst", moment)) is None:
            raise ValueError("fromutc: non-None dst() result required")
        standard = self._served_.__add__(moment, offset - saving)
        if (saving := ask_span(self, "dst", standard)) is None:
            raise ValueError("fromutc: tz.dst() gave inconsistent results; cannot convert")
        return self._served_.__add__(standard, saving)

    def __reduce__(self) -> tuple:
        return type(self), getattr(self, "__getinitargs__", tuple)(), self.__getstate__()


def _check_subject(question: str, moment: object) -> None:
    if moment is not None and not is_datetime(moment):
        raise TypeError(f"{question}(dt) argument must be a datetime instance or None, not {shown_name(moment)}")


class timezone(tzinfo):
    __module__ = "datetime"
    __slots__ = ("_offset", "_name")

    def __new__(cls, offset: timedelta, name: str = MISSING) -> timezone:
        if not isinstance(offset, timedelta):
            raise TypeError(f"timezone() argument 1 must be datetime.timedelta, not {type_name(offset)}")
        if name is MISSING and not offset._ticks_:
            return UTC
        if name is not MISSING and not isinstance(name, str):
            raise TypeError(f"timezone() argument 2 must be str, not {'None' if name is None else type_name(name)}")
        if not -DAY < offset._ticks_ < DAY:
            raise ValueError(f"{_BOUNDS}, not {offset!r}.")
        return _new_zone(offset, None if name is MISSING else name)

    def __init_subclass__(cls) -> None:
        raise TypeError("type 'datetime.timezone' is not an acceptable base type")

    def utcoffset(self, moment: Any, /) -> timedelta:
        _check_subject("utcoffset", moment)
        return self._offset

    def dst(self, moment: Any, /) -> None:
        _check_subject("dst", moment)

    def tzname(self, moment: Any, /) -> str:
        _check_subject("tzname", moment)
        return str(self)

    def fromutc(self, moment: Any, /) -> Any:
        _check_own(self, moment)
        return self._served_.__add__(moment, self._offset)

    def __getinitargs__(self) -> tuple:
        return (self._offset,) if self._name is None else (self._offset, self._name)

    def __getstate__(self) -> None:
        return None

    def __eq__(self, other: object, /) -> bool:
        return self._offset == other._offset if type(other) is timezone else NotImplemented

    def __hash__(self) -> int:
        return hash(self._offset)

    def __repr__(self) -> str:
        if self is UTC:
            return "datetime.timezone.utc"
        return f"datetime.timezone({', '.join(map(repr, self.__getinitargs__()))})"

    def __str__(self) -> str:
        return "UTC" + offset_text(self._offset._ticks_ or None, ":") if self._name is None else self._name


def _new_zone(offset: timedelta, name: str | None) -> timezone:
    made = new_object(timezone)
    made._offset, made._name = offset, name
    return made


def zone_at(offset: int) -> timezone:
    if offset and -DAY < offset < DAY:
        return _new_zone(span_of(offset), None)
    return timezone(span_of(offset))


timezone.utc = UTC = _new_zone(span_of(0), None)
timezone.min, timezone.max = zone_at(60_000_000 - DAY), zone_at(DAY - 60_000_000)
LOCAL = timezone(span_of(0), "UTC")
