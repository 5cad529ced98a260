"""Finds the stand-ins that tasks have for objects of pandas. They are defined in patches/packages/pysnek."""

import datetime
import sys
from typing import Any

from pysnek._base import shared_modules
from pysnek._serialize.capture.packer import Refusal

_NAMES = "NA", "NaT", "isna", "notna", "Series", "Timestamp", "Timedelta"


def is_of_pandas(cls: type) -> bool:
    return str(cls.__module__).partition(".")[0] == "pandas"


def _fixed_zone(moment: Any) -> datetime.tzinfo | None:
    if moment.tzinfo is None or isinstance(moment.tzinfo, datetime.timezone):
        zone: datetime.tzinfo | None = moment.tzinfo
        return zone
    return datetime.timezone(moment.utcoffset(), shared_modules.pandas().ZONE_MARK + str(moment.tzinfo))


def stand_in_for(subject: Any) -> Any:
    """The object's stand-in. Gives None if it has none, and a Refusal if the stand-in would have another value."""
    if (pandas := sys.modules.get("pandas")) is None:
        return None
    if subject is pandas:
        return shared_modules.pandas()
    for name in _NAMES:
        if subject is vars(pandas).get(name, _NAMES):
            return getattr(shared_modules.pandas(), name)
    if type(subject) is vars(pandas).get("Timestamp"):
        year, month, day, hour, minute, second = subject.timetuple()[:6]
        moment = datetime.datetime(year, month, day, hour, minute, second, subject.microsecond, _fixed_zone(subject))
        return shared_modules.pandas().timestamp_of(moment, subject.nanosecond)
    if type(subject) is vars(pandas).get("Timedelta"):
        if subject.nanoseconds:
            return Refusal("a Timedelta with nanoseconds", "Round it first, with round('us')")
        return shared_modules.pandas().Timedelta(subject.to_pytimedelta())
    if type(subject) is vars(pandas).get("Series"):
        return shared_modules.pandas().Series(subject.tolist(), subject.index.tolist(), subject.name)
    return None
