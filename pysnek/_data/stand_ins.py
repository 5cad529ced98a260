"""Turns what a task made of the stand-ins for pandas' classes back into pandas' own."""

import contextlib
import datetime
import sys
from typing import Any

from .._capture.stand_ins import ZONE_MARK


def restore(value: Any, unit: str = "us") -> Any:
    """`unit` is that of the timestamps that the task had."""
    kind = type(value)
    if kind.__module__ != "pysnek._pandas":
        if kind is dict:
            return {key: restore(item, unit) for key, item in value.items()}
        return kind(restore(item, unit) for item in value) if kind in (list, tuple) else value
    pd = sys.modules["pandas"]
    if kind.__name__ == "Series":
        dtype = None if hasattr(value, "_is_made") else object
        return pd.Series([restore(item, unit) for item in value._values], list(value._labels), dtype)
    if kind.__name__ == "Timestamp":
        moment = pd.Timestamp(datetime.datetime.combine(value.date(), value.timetz()))
        if nanoseconds := vars(value).get("nanosecond"):
            moment += pd.Timedelta(nanoseconds, "ns")
        with contextlib.suppress(ValueError):
            moment = moment.as_unit(unit, round_ok=False)
        zone = value.tzname() or ""
        return moment.tz_convert(zone.removeprefix(ZONE_MARK)) if zone.startswith(ZONE_MARK) else moment
    if kind.__name__ == "Labels":
        return [restore(item, unit) for item in value]
    return {"NAType": pd.NA, "NaTType": pd.NaT}.get(kind.__name__, value)
