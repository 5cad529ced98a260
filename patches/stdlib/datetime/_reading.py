"""Parses ISO 8601, and the common formats of strptime()."""

from __future__ import annotations

import re
from time import _DAYS, _MONTHS, _check_locale, _foreign_directives

from _runtime import Any

from ._days import HOUR, MINUTE, SECOND, fields_of, ordinal_of_week
from ._zones import UTC, timezone, zone_at

_DAY = r"(\d{4})(-?)(?:(\d\d)\2(\d\d)|W(\d\d)(?:\2(\d))?)"
_CLOCK = r"(\d\d)(?:(?P<{0}>:?)(\d\d)(?:(?P={0})(\d\d))?)?(?:[.,](\d+))?"
_TIME = f"{_CLOCK.format('colon')}(?: (?=[Z+-]))?(Z|([+-]){_CLOCK.format('again')})?"
ISO_DATE = re.compile(_DAY, re.ASCII)
ISO_TIME = re.compile(f"T?{_TIME}", re.ASCII)
ISO_DATETIME = re.compile(f"{_DAY}(?:.{_TIME})?", re.ASCII | re.DOTALL)


def _invalid(text: str) -> ValueError:
    return ValueError(f"Invalid isoformat string: {text!r}")


def iso_groups(pattern: re.Pattern, text: str) -> tuple:
    if not isinstance(text, str):
        raise TypeError("fromisoformat: argument must be str")
    if (found := pattern.fullmatch(text)) is None:
        raise _invalid(text)
    return found.groups()


def iso_day(groups: tuple, text: str) -> tuple[int, int, int]:
    if groups[2]:
        return int(groups[0]), int(groups[2]), int(groups[3])
    try:
        return fields_of(ordinal_of_week(int(groups[0]), int(groups[4]), int(groups[5] or 1)))
    except ValueError:
        raise _invalid(text) from None


def _microseconds(fraction: str | None) -> int:
    return int((fraction + "00000")[:6]) if fraction else 0


def iso_clock(groups: tuple, first: int) -> tuple:
    """Returns the hour, minute, second, microsecond and zone from the match groups that start at index `first`."""
    hour, _, minute, second, fraction, zone = groups[first : first + 6]
    if zone == "Z":
        zone = UTC
    elif zone:
        sign, hours, _, minutes, seconds, rest = groups[first + 6 :]
        offset = int(hours) * HOUR + int(minutes or 0) * MINUTE + int(seconds or 0) * SECOND
        offset += _microseconds(rest) if offset else 0
        zone = zone_at(-offset if sign == "-" else offset)
    return int(hour or 0), int(minute or 0), int(second or 0), _microseconds(fraction), zone


# The host's _strptime module would compile a regular expression for each format, in each task. This faster parser
# accepts a text only if that expression would read it in the same way without backtracking. Any other text goes to
# _strptime.
_YEAR, _MONTH, _DATE, _HOUR, _MINUTE, _SECOND, _FRACTION, _ZONE, _WEEKDAY, _AFTERNOON = range(10)
_NUMBERS = {"m": _MONTH, "d": _DATE, "H": _HOUR, "I": _HOUR, "M": _MINUTE, "S": _SECOND}
_TWO = {f"{number:02}": number for number in range(60)}
_ONE = {str(number): number for number in range(10)}


def _words(place: int, names: list[str]) -> tuple:
    pattern = re.compile("|".join(names), re.ASCII | re.IGNORECASE)
    numbers = {name.lower(): number for number, name in enumerate(names, 1)}
    return place, pattern, lambda word: numbers[word.lower()]


def _zone_of(word: str) -> timezone:
    offset = 0 if word == "Z" else int(word[1:3]) * HOUR + int(word[-2:]) * MINUTE
    return zone_at(-offset if word[0] == "-" else offset)


_OTHERS = {
    "Y": (_YEAR, re.compile("[0-9]{4}"), int),
    "y": (_YEAR, re.compile("[0-9]{2}"), lambda word: (int(word) + 31) % 100 + 1969),
    "f": (_FRACTION, re.compile(r"[0-9]{1,6}"), _microseconds),
    "z": (_ZONE, re.compile(r"Z|[+-](?:[01][0-9]|2[0-3]):?[0-5][0-9](?![\d:])"), _zone_of),
    "B": _words(_MONTH, _MONTHS),
    "b": _words(_MONTH, [name[:3] for name in _MONTHS]),
    "A": _words(_WEEKDAY, _DAYS),
    "a": _words(_WEEKDAY, [name[:3] for name in _DAYS]),
    "p": _words(_AFTERNOON, ["AM", "PM"]),
}


def _fields_in(text: str, pieces: list[str]) -> list | None:
    if not text.startswith(pieces[0]):
        return None
    fields, at, seen, is_half_day = [1900, 1, 1, 0, 0, 0, 0, None, 0, 1], len(pieces[0]), 0, False
    for piece in pieces[1:]:
        letter, after = piece[:1], piece[1:]
        if (place := _NUMBERS.get(letter)) is not None:
            if (value := _TWO.get(text[at : at + 2])) is not None:
                at += 2
            elif (value := _ONE.get(text[at : at + 1])) is None or text[at + 1 : at + 2].isdecimal():
                return None
            else:
                at += 1
            is_half_day = is_half_day or letter == "I"
        elif letter in _OTHERS:
            place, pattern, convert = _OTHERS[letter]
            if (found := pattern.match(text, at)) is None:
                return None
            value, at = convert(found[0]), found.end()
        else:
            return None
        end = at + len(after)
        if seen >> place & 1 or text[at:end] != after:
            return None
        fields[place], seen, at = value, seen | 1 << place, end
    if is_half_day:
        if not 1 <= fields[_HOUR] <= 12:
            return None
        fields[_HOUR] = fields[_HOUR] % 12 + 12 * (fields[_AFTERNOON] - 1)
    return fields[:_WEEKDAY] if at == len(text) else None


def _cannot_match(text: str, pieces: list[str]) -> bool:
    """Whether the format is valid but has punctuation that the text lacks.

    It helps programs that try several formats.
    """
    letters = {piece[:1] for piece in pieces[1:]}
    if len(letters) < len(pieces) - 1 or not all(letter in _NUMBERS or letter in _OTHERS for letter in letters):
        return False
    layout = "".join(pieces)
    return any(mark in layout and mark not in text for mark in "-/:.,")


def parsed(cls: Any, plain: type, text: str, layout: str) -> Any:
    pieces = layout.split("%")
    if (fields := _fields_in(text, pieces)) is not None:
        try:
            made = plain(*fields)
        except ValueError:
            pass
        else:
            return made if cls is plain else cls(*fields[: _ZONE + (fields[_ZONE] is not None)])
    elif _cannot_match(text, pieces):
        raise ValueError(f"time data {text!r} does not match format {layout!r}")
    import _strptime

    if _foreign_directives:
        _check_locale(layout)

    # Python 3.14 gave the function a new name.
    parse = getattr(_strptime, "_strptime_datetime_datetime", None) or _strptime._strptime_datetime
    return parse(cls, text, layout)
