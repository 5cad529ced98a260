"""Gives the host's pure-Python datetime the messages and names of the C module that CPython uses in its place.

`datetime` imports this first (3.12 on) or last (3.11), and keeps to its own classes if that fails. So it fails.
"""

from __future__ import annotations

from _runtime import as_index, load_module, modules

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


if "datetime" in modules:
    _pure = modules["datetime"] if hasattr(modules["datetime"], "timezone") else load_module("_pydatetime")
    _pure._check_date_fields, _pure._check_time_fields = _check_date_fields, _check_time_fields
    _pure._IsoCalendarDate.__repr__ = lambda self: "datetime.IsoCalendarDate(year={}, week={}, weekday={})".format(
        *self
    )
    for _name in ("date", "datetime", "time", "timedelta", "timezone", "tzinfo"):
        getattr(_pure, _name).__module__ = "datetime"

raise ModuleNotFoundError("No module named '_datetime' in pysnek: CPython has it in C", name="_datetime")
