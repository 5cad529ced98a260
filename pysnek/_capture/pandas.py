"""The objects of pandas that have a counterpart in a task: see patches/pysnek/_pandas.py."""

import datetime
import sys
from typing import Any

from .. import _twins

_NAMES = "NA", "NaT", "isna", "notna", "Series", "Timestamp", "Timedelta"
ZONE_MARK = "zone "  # begins the name of an offset that stands for a named time zone


def is_of_pandas(cls: type) -> bool:
    return str(cls.__module__).partition(".")[0] == "pandas"


def _fixed_zone(moment: Any) -> datetime.tzinfo | None:
    if moment.tzinfo is None or isinstance(moment.tzinfo, datetime.timezone):
        zone: datetime.tzinfo | None = moment.tzinfo
        return zone
    return datetime.timezone(moment.utcoffset(), ZONE_MARK + str(moment.tzinfo))


def counterpart(subject: Any) -> Any:
    """None if it has none."""
    if (pandas := sys.modules.get("pandas")) is None:
        return None
    if subject is pandas:
        return _twins.pandas()
    for name in _NAMES:
        if subject is vars(pandas).get(name, _NAMES):
            return getattr(_twins.pandas(), name)
    if type(subject) is vars(pandas).get("Timestamp"):
        return _twins.pandas().Timestamp(*subject.timetuple()[:6], subject.microsecond, _fixed_zone(subject))
    if type(subject) is vars(pandas).get("Timedelta"):
        return subject.to_pytimedelta()
    if type(subject) is vars(pandas).get("Series"):
        return _twins.pandas().Series(subject.tolist(), subject.index.tolist(), subject.name)
    return None
