"""Dates and times as text."""

from __future__ import annotations

from time import _DAYS, _MONTHS, strftime

from _dates import write_numbers
from _runtime import Any, type_name

from ._days import DAY, HOUR, MINUTE, SECOND
from ._zones import ask_name, offset_in, offset_text

TWO_DIGITS = tuple([f"{number:02}" for number in range(100)])
_TIMESPECS = {"hours": 2, "minutes": 5, "seconds": 8, "milliseconds": 12, "microseconds": 15}
# The common directives, which need no time tuple.
_FAST_DIRECTIVES = {
    "Y": lambda day: str(day._year_),
    "y": lambda day: TWO_DIGITS[day._year_ % 100],
    "m": lambda day: TWO_DIGITS[day._month_],
    "d": lambda day: TWO_DIGITS[day._day_],
    "B": lambda day: _MONTHS[day._month_ - 1],
    "b": lambda day: _MONTHS[day._month_ - 1][:3],
    "A": lambda day: _DAYS[(day._ticks_ // DAY + 6) % 7],
    "a": lambda day: _DAYS[(day._ticks_ // DAY + 6) % 7][:3],
    "H": lambda day: TWO_DIGITS[day._ticks_ // HOUR % 24],
    "I": lambda day: TWO_DIGITS[day._ticks_ // HOUR % 12 or 12],
    "p": lambda day: "AM" if day._ticks_ // HOUR % 24 < 12 else "PM",
    "M": lambda day: TWO_DIGITS[day._ticks_ // MINUTE % 60],
    "S": lambda day: TWO_DIGITS[day._ticks_ // SECOND % 60],
    "f": lambda day: f"{day._ticks_ % SECOND:06}",
}


def clock_text(ticks: int, timespec: str) -> str:
    if timespec == "auto":
        return write_numbers(ticks, "%H:%M:%S.%f" if ticks % SECOND else "%H:%M:%S")
    if not isinstance(timespec, str):
        raise TypeError(f"isoformat() argument must be str, not {type_name(timespec)}")
    if timespec not in _TIMESPECS:
        raise ValueError("Unknown timespec value")
    return write_numbers(ticks, "%H:%M:%S.%f")[: _TIMESPECS[timespec]]


def _with_zone_written(layout: str, value: Any, asked: Any) -> str:
    """Replaces the directives that time.strftime() cannot write: those for microseconds and for the zone."""
    first, *pieces = layout.split("%")
    zone, is_escaped = value._tzinfo_, False
    for piece in pieces:
        if is_escaped or not piece:
            first, is_escaped = f"{first}%{piece}", not is_escaped
        elif piece[0] == "f":
            first += f"{value._ticks_ % SECOND:06}{piece[1:]}"
        elif piece[0] == "Z":
            first += (ask_name(zone, asked) or "").replace("%", "%%") + piece[1:]
        elif piece.startswith(("z", ":z")):
            colon, _, rest = piece.partition("z")
            first += offset_text(offset_in(zone, asked), colon) + rest
        else:
            first += "%" + piece
    return first


def written(layout: str, value: Any, day: Any, asked: Any) -> str:
    """Does the work of strftime().

    `day` is the value itself, or for a time, a datetime with that time. `asked` is the argument for the methods of the
    value's tzinfo.
    """
    if (text := write_numbers(day._ticks_, layout)) is not None:
        return text
    if not isinstance(layout, str):
        raise TypeError(f"strftime() argument 1 must be str, not {type_name(layout)}")
    pieces = layout.split("%")
    for place in range(1, len(pieces)):
        piece = pieces[place]
        if (write := _FAST_DIRECTIVES.get(piece[:1])) is None:
            return strftime(_with_zone_written(layout, value, asked), day.timetuple())
        pieces[place] = write(day) + piece[1:]
    return "".join(pieces)


def formatted(value: Any, spec: str, /) -> str:
    if not isinstance(spec, str):
        raise TypeError(f"__format__() argument 1 must be str, not {type_name(spec)}")
    return value.strftime(spec) if spec else str(value)


def clock_arguments(ticks: int) -> str:
    text = f"{ticks // HOUR % 24}, {ticks // MINUTE % 60}"
    if ticks % MINUTE:
        text += f", {ticks // SECOND % 60}"
    return f"{text}, {ticks % SECOND}" if ticks % SECOND else text
