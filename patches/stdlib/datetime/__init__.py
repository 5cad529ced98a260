"""datetime. Each value is a count of microseconds, `_ticks_`, so that arithmetic and comparison are those of ints."""

from ._date import date
from ._datetime import datetime
from ._days import MAXYEAR, MINYEAR
from ._time import time
from ._timedelta import timedelta
from ._zones import UTC, timezone, tzinfo

__all__ = ("date", "datetime", "time", "timedelta", "timezone", "tzinfo", "MINYEAR", "MAXYEAR", "UTC")
