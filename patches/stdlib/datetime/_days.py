"""The Gregorian calendar and the clock, as numbers."""

# A native's Python body has the same name as the native, which ruff takes for a redefinition.
# ruff: noqa: F811
from __future__ import annotations

from _dates import clock_ticks, fields_of, set_day
from _runtime import as_index, body

MINYEAR, MAXYEAR, LAST_ORDINAL = 1, 9999, 3652059
SECOND, MINUTE, HOUR, DAY = 1_000_000, 60_000_000, 3_600_000_000, 86_400_000_000
EPOCH = 719163 * DAY

_LENGTHS = (0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
# This has the days from 1 March to the start of each month, so that a leap day comes last in the year. The 306 days
# from 1 March of year 0 to 1 January of year 1 are subtracted.
_STARTS = tuple([(153 * ((month + 9) % 12) + 2) // 5 - 306 for month in range(13)])


def ordinal_of(year: int, month: int, day: int) -> int:
    if month < 3:
        year -= 1
    return year * 365 + year // 4 - year // 100 + year // 400 + _STARTS[month] + day


@body
def fields_of(ordinal: int) -> tuple[int, int, int]:
    quarters = 4 * ordinal + 1223
    century, quarters = quarters // 146097, quarters % 146097 | 3
    year, day = century * 100 + quarters // 1461, quarters % 1461 // 4
    month = (5 * day + 2) // 153
    day += 1 - (153 * month + 2) // 5
    return (year, month + 3, day) if month < 10 else (year + 1, month - 9, day)


def as_field(value: object) -> int:
    if not -(2**31) <= (number := as_index(value)) < 2**31:
        if not -(2**63) <= number < 2**63:
            raise OverflowError("Python int too large to convert to C long")
        raise OverflowError(f"signed integer is {'less than minimum' if number < 0 else 'greater than maximum'}")
    return number


@body
def set_day(made: object, year: int, month: int, day: int) -> int:
    """Checks and stores the year, month and day, and returns the ticks at the start of that day."""
    year, month, day = as_field(year), as_field(month), as_field(day)
    if not MINYEAR <= year <= MAXYEAR:
        raise ValueError(f"year {year} is out of range")
    if not 1 <= month <= 12:
        raise ValueError("month must be in 1..12")
    if not 1 <= day <= _LENGTHS[month] + (month == 2 and year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)):
        raise ValueError("day is out of range for month")
    made._year_, made._month_, made._day_ = year, month, day
    return ordinal_of(year, month, day) * DAY


@body
def clock_ticks(hour: int, minute: int, second: int, microsecond: int) -> int:
    fields = [as_field(field) for field in (hour, minute, second, microsecond)]
    for field, name, most in zip(fields, ("hour", "minute", "second", "microsecond"), (23, 59, 59, 999999)):  # noqa: B905
        if not 0 <= field <= most:
            raise ValueError(f"{name} must be in 0..{most}")
    return clock_ticks(*map(int, fields))


def clock_fields(ticks: int) -> tuple[int, int, int, int]:
    return ticks // HOUR % 24, ticks // MINUTE % 60, ticks // SECOND % 60, ticks % SECOND


def checked_fold(fold: int) -> int:
    if (fold := as_field(fold)) not in (0, 1):
        raise ValueError("fold must be either 0 or 1")
    return fold


def ordinal_of_week(year: int, week: int, weekday: int) -> int:
    """Returns the ordinal of an ISO week date. The first week of an ISO year is the one that has 4 January."""
    if not MINYEAR <= year <= MAXYEAR:
        raise ValueError(f"Year is out of range: {year}")
    fourth = ordinal_of(year, 1, 4)
    monday = fourth - (fourth + 6) % 7 + 7 * (week - 1)
    if week < 1 or monday + 3 >= ordinal_of(year + 1, 1, 1):
        raise ValueError(f"Invalid week: {week}")
    if not 1 <= weekday <= 7:
        raise ValueError(f"Invalid day: {weekday} (range is [1, 7])")
    return monday + weekday - 1
