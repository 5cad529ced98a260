"""Clocks and calendars. The clocks are the host's, but a task's processor time counts its steps."""

from __future__ import annotations

from bisect import bisect_right as _bisect_right
from types import SimpleNamespace

from _dates import fields_of as _fields_of
from _runtime import (
    REASON_SLEEP,
    Any,
    Unsupported,
    as_index,
    ask_for,
    frame_at,
    has_alarm,
    is_loading_module,
    modules,
    payload,
    read_clock,
    steps_taken,
    type_name,
    wrap,
)

timezone = altzone = daylight = 0
tzname = ("UTC", "UTC")
_STRUCT_TM_ITEMS = 11

# This is empty for UTC. Otherwise it has the times at which the local zone changes, and then a list with (offset, is
# daylight saving, name) for each period between them.
_zone = []
_END_OF_ZONE = 5049129600  # The table of the zone ends here, in the year 2130.

_NANOSECONDS_A_STEP = 10
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_MONTHS = "January February March April May June July August September October November December".split()
_FIELDS = "tm_year tm_mon tm_mday tm_hour tm_min tm_sec tm_wday tm_yday tm_isdst".split()


def process_time_ns() -> int:
    return steps_taken() * _NANOSECONDS_A_STEP


def monotonic_ns() -> int:
    return read_clock(False)


def time_ns() -> int:
    return read_clock(True)


def process_time() -> float:
    return process_time_ns() / 1e9


def monotonic() -> float:
    return read_clock(False) / 1e9


def time() -> float:
    return read_clock(True) / 1e9


perf_counter, perf_counter_ns, thread_time, thread_time_ns = monotonic, monotonic_ns, process_time, process_time_ns


def sleep(seconds: float, /) -> None:
    """Sleeps. The time counts towards max_steps, so that no program can sleep for ever."""
    seconds = seconds if isinstance(seconds, float) else as_index(seconds)
    if seconds < 0:
        raise ValueError("sleep length must be non-negative")
    if seconds and "_thread" in modules:
        modules["_thread"]._note_sleep(seconds)
    if nanoseconds := min(round(seconds * 10**9), 10**18):
        modules["signal"]._sleep(_wait, nanoseconds) if has_alarm() else _wait(nanoseconds)


def _wait(nanoseconds: int) -> None:
    until = read_clock(False) + nanoseconds
    ask_for(REASON_SLEEP, nanoseconds)
    while (left := until - read_clock(False)) > 0:
        ask_for(REASON_SLEEP, left)


def get_clock_info(name: str, /) -> SimpleNamespace:
    counts_steps = name in ("process_time", "thread_time")
    if not counts_steps and name not in ("time", "monotonic", "perf_counter"):
        raise ValueError("unknown clock")
    source, resolution = ("steps", _NANOSECONDS_A_STEP / 1e9) if counts_steps else ("the host's clock", 1e-6)
    return SimpleNamespace(
        adjustable=name == "time", implementation=source, monotonic=name != "time", resolution=resolution
    )


class struct_time(tuple):
    n_fields, n_sequence_fields = 11, 9

    def __new__(cls, sequence: Any) -> struct_time:
        items = tuple(sequence)
        if len(items) < 9:
            raise TypeError(f"time.struct_time() takes an at least 9-sequence ({len(items)}-sequence given)")
        self = wrap(cls, items[:9])
        self.tm_zone, self.tm_gmtoff = (*items, None, None)[9:11]
        return self

    def __repr__(self) -> str:
        return f"time.struct_time({', '.join([f'{name}={self[index]!r}' for index, name in enumerate(_FIELDS)])})"


for _index, _name in enumerate(_FIELDS):
    setattr(struct_time, _name, property(lambda self, index=_index: payload(self)[index]))


def _day_number(year: int, month: int, day: int) -> int:
    """Returns the days since 1970. Years are counted from March, so that a leap day comes last."""
    year, month = divmod(year * 12 + month - 3, 12)
    return year * 365 + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 + day - 719469


def gmtime(seconds: float | None = None, /) -> struct_time:
    seconds = time() if seconds is None else seconds
    days, rest = divmod(int(seconds // 1) if isinstance(seconds, float) else as_index(seconds), 86400)
    cycles, in_cycle = divmod(days + 719163, 146097)  # The calendar repeats after 400 years.
    year, month, day = _fields_of(in_cycle + 146097)
    year += 400 * (cycles - 1)
    of_year = days - _day_number(year, 1, 0)
    made = wrap(struct_time, (year, month, day, rest // 3600, rest // 60 % 60, rest % 60, (days + 3) % 7, of_year, 0))
    made.tm_zone, made.tm_gmtoff = "UTC", 0
    return made


def _set_zone(changes: tuple, periods: tuple) -> None:
    _zone[:] = changes, periods


def _period_at(seconds: int) -> tuple[int, int, str]:
    """Returns the zone's period at a time. A year past the table uses a late year in it that has the same calendar."""
    if seconds >= _END_OF_ZONE:
        year = gmtime(seconds)[0]
        first, length = _day_number(year, 1, 1), _day_number(year + 1, 1, 1) - _day_number(year, 1, 1)
        for like in range(2102, 2130):
            start = _day_number(like, 1, 1)
            if (first - start) % 7 == 0 and _day_number(like + 1, 1, 1) - start == length:
                seconds -= (first - start) * 86400
                break
    return _zone[1][_bisect_right(_zone[0], seconds)]


def _offset_of_local(clock: int, fold: int) -> int:
    """Returns the offset at a local time in seconds. If the zone repeats or skips that time, `fold` picks the rule."""
    before, after = _period_at(clock - 86400)[0], _period_at(clock + 86400)[0]
    if before == after:
        return before
    fits_before, fits_after = _period_at(clock - before)[0] == before, _period_at(clock - after)[0] == after
    return after if (fold if fits_before == fits_after else fits_after) else before


def localtime(seconds: float | None = None, /) -> struct_time:
    if not _zone:
        return gmtime(seconds)
    seconds = time() if seconds is None else seconds
    whole = int(seconds // 1) if isinstance(seconds, float) else as_index(seconds)
    offset, is_saving, name = _period_at(whole)
    return struct_time((*gmtime(whole + offset)[:8], is_saving, name, offset))


def _checked(moment: tuple, caller: str) -> tuple:
    if not isinstance(moment, tuple):
        raise TypeError("Tuple or struct_time argument required")
    if len(moment) != 9:
        raise TypeError(f"{caller}(): illegal time tuple argument")
    return moment


def mktime(moment: tuple, /) -> float:
    year, month, day, hour, minute, second = _checked(moment, "mktime")[:6]
    clock = _day_number(year, month, day) * 86400 + hour * 3600 + minute * 60 + second
    if not _zone:
        return float(clock)
    offset = _offset_of_local(clock, 0)
    if moment[8] < 0:
        return float(clock - offset)
    # As in the C library, if tm_isdst disagrees with the zone, the offset is that of the nearest period that agrees.
    for weeks in range(520):
        for near in (_period_at(clock - offset - weeks * 601200), _period_at(clock - offset + weeks * 601200)):
            if bool(near[1]) == bool(moment[8]):
                return float(clock - near[0])
    return float(clock - offset - (3600 if moment[8] else -3600))


def _offset_text(moment: tuple) -> str:
    offset = getattr(moment, "tm_gmtoff", None) or 0
    return f"{'-' if offset < 0 else '+'}{abs(offset) // 3600:02}{abs(offset) // 60 % 60:02}"


def _iso_week(moment: tuple) -> tuple[int, int]:
    thursday = gmtime((_day_number(moment[0], 1, moment[7]) - moment[6] + 3) * 86400)
    return thursday[0], (thursday[7] + 6) // 7


_COMPOSITES = {"c": "%a %b %e %H:%M:%S %Y", "D": "%m/%d/%y", "x": "%m/%d/%y", "F": "%Y-%m-%d", "T": "%H:%M:%S"}
_COMPOSITES |= {"X": "%H:%M:%S", "R": "%H:%M", "r": "%I:%M:%S %p", "h": "%b", "n": "\n", "t": "\t", "%": "%"}
# A directive gives a text, or a number with its width and padding.
_DIRECTIVES = {
    "a": lambda t: _DAYS[t[6] % 7][:3],
    "A": lambda t: _DAYS[t[6] % 7],
    "b": lambda t: _MONTHS[(t[1] or 1) - 1][:3],
    "B": lambda t: _MONTHS[(t[1] or 1) - 1],
    "C": lambda t: (t[0] // 100, 2, "0"),
    "d": lambda t: (t[2] or 1, 2, "0"),
    "e": lambda t: (t[2] or 1, 2, " "),
    "g": lambda t: (_iso_week(t)[0] % 100, 2, "0"),
    "G": lambda t: (_iso_week(t)[0], 1, "0"),
    "H": lambda t: (t[3], 2, "0"),
    "I": lambda t: (t[3] % 12 or 12, 2, "0"),
    "j": lambda t: (t[7] or 1, 3, "0"),
    "k": lambda t: (t[3], 2, " "),
    "l": lambda t: (t[3] % 12 or 12, 2, " "),
    "m": lambda t: (t[1] or 1, 2, "0"),
    "M": lambda t: (t[4], 2, "0"),
    "p": lambda t: "AM" if t[3] < 12 else "PM",
    "P": lambda t: "am" if t[3] < 12 else "pm",
    "s": lambda t: (int(mktime(t)), 1, "0"),
    "S": lambda t: (t[5], 2, "0"),
    "u": lambda t: (t[6] % 7 + 1, 1, "0"),
    "U": lambda t: ((t[7] + 6 - (t[6] + 1) % 7) // 7, 2, "0"),
    "V": lambda t: (_iso_week(t)[1], 2, "0"),
    "w": lambda t: ((t[6] + 1) % 7, 1, "0"),
    "W": lambda t: ((t[7] + 6 - t[6]) // 7, 2, "0"),
    "y": lambda t: (t[0] % 100, 2, "0"),
    "Y": lambda t: (t[0], 1, "0"),
    "z": _offset_text,
    "Z": lambda t: getattr(t, "tm_zone", None) or tzname[t[8] > 0],
}


_FLAGS = "-_0^#"
_foreign_directives = set()  # These are the letters of the directives that mean something else in the caller's locale.


def _check_locale(format: str) -> None:
    """Refuses directives that depend on the caller's locale.

    A module that is loading, such as _strptime, may use them.
    """
    for piece in format.replace("%%", "").split("%")[1:]:
        if (letter := piece.lstrip(_FLAGS + "123456789EO")[:1]) in _foreign_directives and not is_loading_module():
            raise Unsupported(f"%{letter} under the caller's locale, which cannot travel to the tasks")


def _expand(directive: str, moment: tuple) -> str:
    """As in glibc, the letter may follow flags, a width, and an E or an O."""
    letter, options = directive[-1], directive[1:-1].rstrip("EO")
    digits = options.lstrip(_FLAGS)
    flags, width = options[: len(options) - len(digits)], int(digits or 0)
    padding = flags.replace("^", "").replace("#", "")[-1:]
    if letter in _COMPOSITES:
        value = _written(_COMPOSITES[letter], moment)
    else:
        value = _DIRECTIVES[letter](moment) if letter in _DIRECTIVES else directive
    if type(value) is str:
        if "#" in flags and letter in "pZ":
            value = value.lower()
        elif letter != "P" and ("^" in flags or ("#" in flags and letter in "aAbBh")):
            value = value.upper()
        return value.rjust(width, "0" if padding == "0" else " ")
    number, digits, filler = value
    filler = {"": filler, "0": "0"}.get(padding, " ")
    return str(number).rjust(width if padding == "-" else max(width, digits), filler)


def strftime(format: str, moment: tuple | None = None, /) -> str:
    if not isinstance(format, str):
        raise TypeError(f"strftime() argument 1 must be str, not {type_name(format)}")
    if _foreign_directives:
        _check_locale(format)
    return _written(format, moment)


def _written(format: str, moment: tuple | None) -> str:
    moment = localtime() if moment is None else _checked(moment, "strftime")
    for index, most, name in ((1, 12, "month"), (2, 31, "day of month"), (3, 23, "hour"), (4, 59, "minute")):
        if not 0 <= moment[index] <= most:
            raise ValueError(f"{name} out of range")
    pieces, start = [], 0
    while (place := format.find("%", start, len(format) - 1)) >= 0:
        end = place + 1
        for allowed in (_FLAGS, "0123456789") if not format[end].isalpha() else ():
            while end < len(format) - 1 and format[end] in allowed:
                end += 1
        end += 2 if format[end] in "EO" and end < len(format) - 1 else 1
        pieces += format[start:place], _expand(format[place:end], moment)
        start = end
    return "".join(pieces) + format[start:]


def asctime(moment: tuple | None = None, /) -> str:
    return _written("%c", moment)


def ctime(seconds: float | None = None, /) -> str:
    return asctime(localtime(seconds))


def strptime(text: str, format: str = "%a %b %d %H:%M:%S %Y", /) -> struct_time:
    import _strptime

    if _foreign_directives:
        _check_locale(format)
    return _strptime._strptime_time(text, format)


def tzset() -> None:
    """Switches to UTC if TZ asks for that, and refuses other zones. A call from _strptime changes nothing."""
    global timezone, altzone, daylight, tzname
    wanted = modules["os"].environ._changes.get("TZ") if "os" in modules else None
    if wanted is None or frame_at(1)[0].__globals__.get("__name__") == "_strptime":
        return
    if wanted not in ("", "UTC", "UTC0", "Etc/UTC"):
        raise Unsupported(f"time.tzset() with TZ={wanted!r} in a task; set the zone in the caller, or use zoneinfo")
    _zone.clear()
    timezone, altzone, daylight, tzname = 0, 0, 0, ("UTC", "UTC")
