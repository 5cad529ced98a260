"""Turns what a task made of the stand-ins for pandas' and NumPy's values back into the libraries' own."""

import contextlib
import datetime
import sys
from typing import Any

import numpy as np

from pysnek._base import shared_modules

STAND_IN_MODULES = "pysnek._pandas", "pysnek._numpy_times"


def real_scalar(value: Any) -> Any:
    """Converts an instance of a class of STAND_IN_MODULES to the library's own.

    Anything but a single value stays as it is.
    """
    name = type(value).__name__
    if name in ("datetime64", "timedelta64"):
        return getattr(np, name)(int(value._ticks), str(value._unit))
    if (pd := sys.modules.get("pandas")) is None:
        return value
    if name in ("Timestamp", "PreciseTimestamp"):
        moment = pd.Timestamp(datetime.datetime.combine(value.date(), value.timetz()))
        if nanoseconds := vars(value).get("nanosecond"):
            moment += pd.Timedelta(nanoseconds, "ns")
        zone, mark = value.tzname() or "", shared_modules.pandas().ZONE_MARK
        return moment.tz_convert(zone.removeprefix(mark)) if zone.startswith(mark) else moment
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
