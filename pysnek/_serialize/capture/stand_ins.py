"""Finds the stand-ins that tasks have for objects of pandas and NumPy. They are defined in patches/packages/pysnek."""

import datetime
import dis
import itertools
import sys
from types import CodeType
from typing import Any

import numpy as np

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


def stand_in_for_time(subject: np.datetime64 | np.timedelta64) -> Any:
    stand_ins, (unit, multiple) = shared_modules.numpy_times(), np.datetime_data(subject.dtype)
    unit = "ns" if unit == "generic" and np.isnat(subject) else unit
    if unit not in stand_ins.UNITS or multiple != 1:
        raise Refusal(f"a NumPy {subject.dtype}", "Convert it to a single unit, from years to nanoseconds")
    return getattr(stand_ins, type(subject).__name__)(int(subject.view(np.int64)), unit)


def _uses_only(code: CodeType, name: str, attributes: list[str]) -> bool:
    instructions = [each for each in dis.get_instructions(code) if each.opname != "EXTENDED_ARG"]
    for load, following in itertools.pairwise(instructions):
        if load.opname in ("LOAD_GLOBAL", "LOAD_NAME") and load.argval == name:
            if following.opname not in ("LOAD_ATTR", "LOAD_METHOD") or following.argval not in attributes:
                return False
    return all(_uses_only(inner, name, attributes) for inner in code.co_consts if isinstance(inner, CodeType))


def numpy_for(code: CodeType, name: str, value: object) -> Any:
    """The stand-in for NumPy, if this global holds NumPy and the code uses only what the stand-in has.

    Otherwise None.
    """
    if value is sys.modules["numpy"] and _uses_only(code, name, shared_modules.numpy().__all__):
        return shared_modules.numpy()
    return None
