"""Turns what a task made of the stand-ins for pandas' and some standard values back into the real ones."""

import contextlib
import datetime
import io
import sys
import time
import types
from collections.abc import Callable
from typing import Any

from pysnek._base import shared_modules
from pysnek._serialize.results.standard import take

STAND_IN_MODULES = ("pysnek._pandas",)
_LONGEST_TEXT = 1 << 30


def _real_struct_time(value: Any) -> Any:
    if not all(type(field) is int for field in value):
        return value
    return time.struct_time((*value, value.tm_zone, value.tm_gmtoff))


def _real_mapping_proxy(value: Any) -> Any:
    return types.MappingProxyType(value._mapping) if isinstance(value._mapping, dict) else value


def _placed_like(value: Any, file: io.IOBase) -> io.IOBase:
    file.seek(value._position_)
    if value._closed_:
        file.close()
    return file


def _real_string_io(value: Any) -> Any:
    """The text has had its line ends translated already, so it is put in as pickle does."""
    written = [value._text_] if type(value._text_) is str else take(vars(value._text_).copy(), "_blocks_", list)
    pieces = written + take(vars(value), "_appended_", list)
    if sum(map(len, pieces)) > _LONGEST_TEXT:  # A task can repeat one piece at no cost to itself.
        raise ValueError("the StringIO is too long")
    file: Any = io.StringIO()
    file.__setstate__(("".join(pieces), value._newline_, 0, None))
    return _placed_like(value, file)


def _real_bytes_io(value: Any) -> Any:
    return _placed_like(value, io.BytesIO(take(vars(value), "_data_", bytes, bytearray)))


# By module and name, the classes that are written in C here, and that arrive as stand-ins with a task's attributes.
CONVERTERS: dict[tuple[str, str], Callable[[Any], Any]] = {
    ("time", "struct_time"): _real_struct_time,
    ("builtins", "mappingproxy"): _real_mapping_proxy,
    ("_io", "StringIO"): _real_string_io,
    ("_io", "BytesIO"): _real_bytes_io,
}


def real_scalar(value: Any) -> Any:
    """Converts an instance of a class of STAND_IN_MODULES to the library's own.

    Anything but a single value stays as it is.
    """
    name = type(value).__name__
    if (pd := sys.modules.get("pandas")) is None:
        return value
    if name in ("Timestamp", "PreciseTimestamp"):
        moment = pd.Timestamp(datetime.datetime.combine(value.date(), value.timetz()))
        if nanoseconds := vars(value).get("nanosecond"):
            moment += pd.Timedelta(nanoseconds, "ns")
        zone, mark = value.tzname() or "", shared_modules.pandas().ZONE_MARK
        return moment.tz_convert(zone.removeprefix(mark)) if zone.startswith(mark) else moment
    if name == "Timedelta":
        return pd.Timedelta(datetime.timedelta(value.days, value.seconds, value.microseconds))
    return {"NAType": pd.NA, "NaTType": pd.NaT}.get(name, value)


def restore(value: Any, unit: str = "us") -> Any:
    """Converts the stand-ins in a result that goes to pandas.

    `unit` is that of the timestamps that the task was given.
    """
    kind, pd = type(value), sys.modules["pandas"]
    if kind is pd.Timestamp:
        with contextlib.suppress(ValueError):
            return value.as_unit(unit, round_ok=False)
    if kind.__module__ != "pysnek._pandas":
        return kind(restore(item, unit) for item in value) if kind in (list, tuple) else value
    if kind.__name__ == "Series":
        dtype = None if hasattr(value, "_is_made") else object
        return pd.Series([restore(item, unit) for item in value._values], list(value._labels), dtype)
    return [restore(item, unit) for item in value] if kind.__name__ == "Labels" else value
