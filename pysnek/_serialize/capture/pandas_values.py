"""Says how tasks make their stand-ins for pandas' objects: see patches/packages/pandas/_arrivals.py."""

import datetime
import functools
import pkgutil
import sys
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from pysnek._formats.pandas_times import OFFSETS, STEPS
from pysnek._serialize.capture.packer import Refusal
from pysnek._serialize.capture.task_names import in_task

Recipe = tuple[Any, tuple[Any, ...]]

PANDAS_MODULES = "pandas", "pandas.offsets", "pandas.errors", "pandas.tseries"  # those that tasks have
arrival = functools.partial(in_task, "pandas._arrivals")


def is_of_pandas(cls: type) -> bool:
    """The named tuples that pandas makes, as itertuples() does, are ordinary ones."""
    return str(cls.__module__).partition(".")[0] == "pandas" and not issubclass(cls, tuple)


def pandas_name(subject: Any) -> tuple[str, str] | None:
    """The module and the name under which tasks look for a module, a class or a function of pandas."""
    module = subject.__name__ if isinstance(subject, ModuleType) else getattr(subject, "__module__", None)
    if not isinstance(module, str) or module.partition(".")[0] != "pandas":
        return None
    if isinstance(subject, type) and not is_of_pandas(subject):
        return None
    for name in PANDAS_MODULES:
        if subject is (holder := pkgutil.resolve_name(name)):
            return name, ""
        if vars(holder).get(getattr(subject, "__name__", "")) is subject:
            return name, subject.__name__
    if isinstance(subject, ModuleType):
        return module, ""
    if type(subject) is FunctionType and (owner := subject.__qualname__.partition(".")[0]) in ("Series", "Timestamp"):
        return "pandas", f"{owner}.{subject.__name__}"
    return f"{module}.{getattr(subject, '__qualname__', '')}", ""


@dataclass(frozen=True)
class _NamedZone:
    name: str

    def __reduce__(self) -> Recipe:
        return arrival("as_zone"), (self.name,)


def zone_for(zone: Any) -> Any:
    """What travels for a time zone, whichever library it is from."""
    if zone is None or isinstance(zone, datetime.timezone):
        return zone
    name = getattr(zone, "key", None) or getattr(zone, "zone", None)
    if name := name or str(getattr(zone, "_filename", "")).partition("zoneinfo/")[2]:
        return _named_zone(name)
    if (offset := zone.utcoffset(None)) is None:
        raise Refusal(f"a Timestamp in the time zone {zone!r}, which has no name,", "Convert it with tz_convert()")
    return datetime.timezone(offset) if offset else datetime.UTC


_named_zone = functools.cache(_NamedZone)


def kind_of(dtype: Any) -> str | None:
    """The name of a dtype whose values a task holds as objects, as patches/packages/pandas/_tables/cells.py has it."""
    if isinstance(dtype, np.dtype) and dtype.kind not in "Mm":
        return None
    name = str(dtype)
    if name.endswith("[pyarrow]") or name.startswith("Sparse"):
        number = getattr(dtype, "numpy_dtype", None) or dtype.subtype
        masked = {"b": "boolean", "u": f"UInt{8 * number.itemsize}", "i": number.name.title(), "f": number.name.title()}
        return "string" if number.kind == "U" else None if name.startswith("Sparse") else masked.get(number.kind)
    return name


def _cells(series: Any) -> tuple[Any, str | None]:
    kind = kind_of(series.dtype)
    if kind not in (None, "str", "string"):
        return list(series.array), kind
    array = np.asarray(series)
    return (array.tolist() if array.dtype.hasobject else array), kind


def _index_parts(index: Any) -> tuple[Any, ...]:
    pandas = sys.modules["pandas"]
    if isinstance(index, pandas.RangeIndex):
        return range(index.start, index.stop, index.step), index.name, None
    if isinstance(index, pandas.MultiIndex):
        return index.tolist(), tuple(index.names), "MultiIndex"
    has_only_days = isinstance(index, pandas.DatetimeIndex) and index.is_normalized
    return index.tolist(), index.name, "days" if has_only_days else str(index.dtype)


def pandas_recipe(subject: Any) -> Recipe:
    pandas, cls = sys.modules["pandas"], type(subject)
    if subject is pandas.NA or subject is pandas.NaT:
        return getattr, (pandas, "NA" if subject is pandas.NA else "NaT")
    if cls is pandas.Timestamp:
        return arrival("timestamp"), (STEPS[subject.unit], zone_for(subject.tz), int(subject.asm8.view(np.int64)))
    if cls is pandas.Timedelta:
        return arrival("timedelta"), (STEPS[subject.unit], int(subject.asm8.view(np.int64)))
    if cls is pandas.Series:
        return arrival("series"), (*_cells(subject), subject.index, subject.name)
    if cls is pandas.DataFrame:
        return arrival("frame"), ([_cells(column) for _, column in subject.items()], subject.index, subject.columns)
    if isinstance(subject, pandas.Index):
        return arrival("index"), _index_parts(subject)
    if cls.__name__ in OFFSETS:
        keywords = {name: value for name, value in subject.kwds.items() if name != "offset" or value}
        return arrival("offset"), (cls.__name__, subject.n, subject.normalize, keywords)
    raise Refusal(f"a pandas {cls.__name__}", "Convert it to numbers, text or timestamps first")
