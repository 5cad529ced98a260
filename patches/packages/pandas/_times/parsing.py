"""Reads a moment from text. Like pandas, it leaves the less usual forms to dateutil."""

from __future__ import annotations

import re
from datetime import UTC, datetime, tzinfo

from _dates import at_ticks, read_iso
from _runtime import Unsupported, load_module

from .units import MICROSECOND, NANOSECOND
from .zones import fixed_zone

# A datetime, its nanoseconds, and the step that the text calls for.
Reading = tuple[datetime, int, int]

_CLOCK = r"(\d\d?)(?::?(\d\d)(?::?(\d\d)(?:[.,](\d*))?)?)?"
_ISO = re.compile(
    rf"\s*(\d{{4}})(?:([-/. ])(\d\d?)\2(\d\d?)|(\d\d)(\d\d))(?:[T ]{_CLOCK}\s*(Z|[+-]\d\d?(?::?\d\d)?)?)?\s*"
)
_PLAIN = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?")
_DELIMITED = re.compile(r"(\d\d?)[-/. ](\d\d?)[-/. ](\d{4})")
_MONTH = re.compile(r"(\d{4})(?:[-/. ](\d\d?))?|(\d\d)[-/ ](\d{4})")
_QUARTER = re.compile(r"(\d{4}|\d\d)-?Q(\d)|(\d)Q-?(\d{4}|\d\d)", re.IGNORECASE)
_TIME_ALONE = re.compile(r"([01]?\d|2[0-3]):[0-5]\d")


class DateParseError(ValueError):
    __module__ = "pandas._libs.tslibs.parsing"


def _with_fraction(moment: datetime, digits: str) -> Reading:
    return moment, int(digits[6:9].ljust(3, "0")), NANOSECOND if len(digits) > 6 else MICROSECOND


def _zone_of(offset: str | None) -> tzinfo | None:
    if offset is None or offset == "Z":
        return offset and UTC
    hours, _, minutes = offset[1:].partition(":") if ":" in offset else (offset[1:3], "", offset[3:])
    return fixed_zone(int(f"{offset[0]}1") * (int(hours) * 3600 + int(minutes or 0) * 60))


def read_iso_8601(text: str, swaps: bool = False) -> Reading | None:
    """With `swaps`, the day comes before the month wherever that makes sense."""
    if not (found := _ISO.fullmatch(text)):
        return None
    year, _, month, day, short_month, short_day, hour, minute, second, fraction, offset = found.groups()
    month, day, fraction = int(month or short_month), int(day or short_day), fraction or ""
    month, day = (day, month) if swaps and day <= 12 else (month, day)
    clock = int(hour or 0), int(minute or 0), int(second or 0), int(fraction[:6].ljust(6, "0"))
    return _with_fraction(datetime(int(year), month, day, *clock, _zone_of(offset)), fraction)


def _read_day(text: str, dayfirst: bool) -> datetime | None:
    if found := _DELIMITED.fullmatch(text):
        month, day, year = map(int, found.groups())
        return datetime(year, day, month) if month > 12 or (dayfirst and day <= 12) else datetime(year, month, day)
    if found := _MONTH.fullmatch(text):
        return datetime(int(found[1] or found[4]), int(found[2] or found[3] or 1), 1)
    if found := _QUARTER.fullmatch(text):
        year = found[1] or found[4]
        return datetime(int(year) + (2000 if len(year) == 2 else 0), 3 * int(found[2] or found[3]) - 2, 1)
    return None


def _is_no_date(text: str) -> bool:
    try:
        return text[0] != "0" and not float(text) >= 1000
    except ValueError:
        return text in ("a", "A", "m", "M", "p", "P", "t", "T")


def _known_zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is None and name is not None:
        raise ValueError(f'it includes an unrecognized timezone "{name}"')
    return None if offset is None else fixed_zone(offset)


def _read_any(text: str, dayfirst: bool, yearfirst: bool) -> Reading:
    today = datetime.now().date() if _TIME_ALONE.match(text) else datetime.min
    default = datetime(today.year, today.month, today.day)
    try:
        parse = load_module("dateutil.parser").parse
    except ImportError:
        raise Unsupported(f"a Timestamp from {text!r} without dateutil; pass imports=['dateutil']") from None
    moment = parse(text, default=default, dayfirst=dayfirst, yearfirst=yearfirst, tzinfos=_known_zone)
    return moment, 0, MICROSECOND


def read_moment(text: str, dayfirst: bool = False, yearfirst: bool = False) -> Reading:
    if not dayfirst and type(ticks := read_iso(text)) is int and _PLAIN.fullmatch(text):
        return at_ticks(datetime, ticks, None), 0, MICROSECOND
    if text in ("now", "today"):
        return datetime.now(), 0, MICROSECOND
    if _is_no_date(text):
        raise ValueError(f'Given date string "{text}" not likely a datetime')
    try:
        if reading := read_iso_8601(text, dayfirst):
            return reading
        return (day, 0, MICROSECOND) if (day := _read_day(text, dayfirst)) else _read_any(text, dayfirst, yearfirst)
    except (ValueError, OverflowError) as error:
        if str(error).startswith(("Unknown string format", "String does not contain a date")):
            raise DateParseError(f"{text!r} is no date or time") from None
        raise DateParseError(f"{str(error).removesuffix(f': {text}')}: {text}") from None


def read_with_format(text: str, layout: str) -> Reading:
    """Unlike strptime(), it takes up to nine digits for %f."""
    if "%f" in layout and (found := re.search(r"(?<=[.,:])\d{7,9}(?!\d)", text)):
        return _with_fraction(datetime.strptime(text[: found.start() + 6] + text[found.end() :], layout), found[0])
    return datetime.strptime(text, layout), 0, MICROSECOND
