"""Gives the host's pure-Python datetime quicker arithmetic, and the messages and names of CPython's C module.

`datetime` imports this first (3.12 on) or last (3.11), and keeps to its own classes if that fails. So it fails.
"""

from __future__ import annotations

from _runtime import as_index, load_module, modules, new_object

_CLOCK = (("hour", 23), ("minute", 59), ("second", 59), ("microsecond", 999999))


def _check_date_fields(year: int, month: int, day: int) -> tuple[int, int, int]:
    if type(year) is not int or type(month) is not int or type(day) is not int:
        year, month, day = as_index(year), as_index(month), as_index(day)
    if not 1 <= year <= 9999:
        raise ValueError(f"year {year} is out of range")
    if not 1 <= month <= 12:
        raise ValueError("month must be in 1..12")
    if day < 1 or day > 28 and day > _pure._days_in_month(year, month):
        raise ValueError("day is out of range for month")
    return year, month, day


def _check_time_fields(hour: int, minute: int, second: int, microsecond: int, fold: int) -> tuple:
    fields = as_index(hour), as_index(minute), as_index(second), as_index(microsecond), fold
    for index, (name, most) in enumerate(_CLOCK):
        if not 0 <= fields[index] <= most:
            raise ValueError(f"{name} must be in 0..{most}")
    if fold != 0 and fold != 1:
        raise ValueError("fold must be either 0 or 1")
    return fields


def _ymd2ord(year: int, month: int, day: int) -> int:
    """Years are counted from March, so that a leap day comes last."""
    year, month = (year, month - 3) if month > 2 else (year - 1, month + 9)
    return year * 365 + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 + day - 306


def _ord2ymd(ordinal: int) -> tuple[int, int, int]:
    quarters = 4 * (ordinal + 305) + 3
    century, quarters = quarters // 146097, quarters % 146097 | 3
    year, day = century * 100 + quarters // 1461, quarters % 1461 // 4
    month = (5 * day + 2) // 153
    day += 1 - (153 * month + 2) // 5
    return (year, month + 3, day) if month < 10 else (year + 1, month - 9, day)


def _new_timedelta(
    cls: type,
    days: float = 0,
    seconds: float = 0,
    microseconds: float = 0,
    milliseconds: float = 0,
    minutes: float = 0,
    hours: float = 0,
    weeks: float = 0,
) -> object:
    """Whole numbers need none of the host's care over rounding."""
    whole = ((weeks * 7 + days) * 24 + hours) * 3600 + minutes * 60 + seconds
    fraction = milliseconds * 1000 + microseconds
    if type(whole + fraction) is not int or not -(10**13) < (whole := whole + fraction // 1000000) < 10**13:
        return _careful_timedelta(cls, days, seconds, microseconds, milliseconds, minutes, hours, weeks)
    self = new_object(cls)
    self._days, self._seconds, self._microseconds = whole // 86400, whole % 86400, fraction % 1000000
    self._hashcode = -1
    return self


if "datetime" in modules:
    _pure = modules["datetime"] if hasattr(modules["datetime"], "timezone") else load_module("_pydatetime")
    _pure._check_date_fields, _pure._check_time_fields = _check_date_fields, _check_time_fields
    _pure._ymd2ord, _pure._ord2ymd = _ymd2ord, _ord2ymd
    _careful_timedelta, _pure.timedelta.__new__ = _pure.timedelta.__new__, staticmethod(_new_timedelta)
    _pure._IsoCalendarDate.__repr__ = lambda self: "datetime.IsoCalendarDate(year={}, week={}, weekday={})".format(
        *self
    )
    for _name in ("date", "datetime", "time", "timedelta", "timezone", "tzinfo"):
        getattr(_pure, _name).__module__ = "datetime"

raise ModuleNotFoundError("No module named '_datetime' in pysnek: CPython has it in C", name="_datetime")
