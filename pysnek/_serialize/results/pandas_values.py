"""Makes pandas' own objects from the stand-ins in a result. Those are defined in patches/packages/pandas."""

import datetime
import functools
import importlib
from typing import Any

import numpy as np

from pysnek._formats.pandas_times import OFFSETS, STEPS
from pysnek._serialize.results.makers import Maker, take

_MOST_SHARED_LABELS = 1000
_UNITS = {step: unit for unit, step in STEPS.items()}


def _pandas() -> Any:
    return importlib.import_module("pandas")


def _ticks(state: dict[str, Any], name: str) -> tuple[int, Any]:
    step = take(state, "_step", int)
    return take(state, name, int) // step, _UNITS[step]


def _make_timestamp(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    moment, zone = _pandas().Timestamp(np.datetime64(*_ticks(state, "_instant"))), state.pop("_tzinfo_")
    # Given a name, pandas uses the library of zones that it prefers.
    return moment if zone is None else moment.tz_localize(datetime.UTC).tz_convert(getattr(zone, "key", None) or zone)


def _make_timedelta(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    return _pandas().Timedelta(np.timedelta64(*_ticks(state, "_length")))


def _make_offset(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    return base(take(state, "n", int), bool(state.pop("normalize")), **take(state, "kwds", dict))


@functools.lru_cache(16)
def _index_of_text(labels: tuple[str, ...], kind: str | None) -> Any:
    """The rows that tasks return mostly have the same labels, and pandas joins them quickly if they share an Index."""
    return _pandas().Index(list(labels), kind)


def _make_index(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    labels, name, kind = take(state, "_labels", list, range), state.pop("name"), take(state, "_kind", str, type(None))
    if kind == "MultiIndex":
        # pandas hashes each part, which for nested tuples can take for ever.
        if not all(type(label) is tuple and not any(isinstance(part, tuple) for part in label) for label in labels):
            raise TypeError("a label of a MultiIndex is not a flat tuple")
        return _pandas().MultiIndex.from_tuples(labels, names=name)
    if type(labels) is list and len(labels) <= _MOST_SHARED_LABELS and set(map(type, labels)) == {str}:
        index = _index_of_text(tuple(labels), kind).view()
        index.name = name
        return index
    dtype = None if kind in (None, "days") or type(labels) is range else kind
    return _pandas().Index(labels, dtype, name=name, tupleize_cols=False)


def _series(values: Any, kind: Any, index: Any, name: Any) -> Any:
    if not isinstance(values, np.ndarray | list | tuple) or not isinstance(kind, str | None):
        raise TypeError("its values are damaged")
    if len(values) != len(index):
        raise ValueError("its values and its labels differ in number")
    if kind == "category":
        raise TypeError("a categorical Series cannot leave its task; convert it with astype()")
    if not isinstance(values, np.ndarray):
        values = np.fromiter(values, object, len(values))
    return _pandas().Series(values, index, kind or values.dtype, name)


def _make_series(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    return _series(state.pop("_values"), state.pop("_kind"), take(state, "_index", _pandas().Index), state.pop("name"))


def _make_frame(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    pandas = _pandas()
    index, columns = take(state, "index", pandas.Index), take(state, "columns", pandas.Index)
    places, pairs = pandas.RangeIndex(len(index)), take(state, "_cells", list)
    cells = {place: _series(values, kind, places, None) for place, (values, kind) in enumerate(pairs)}
    return pandas.DataFrame(cells, places).set_axis(index).set_axis(columns, axis=1)


# The public modules of the classes that name a private one, as most do before pandas 3.
PANDAS_HOMES = {
    **{f"pandas.core.{name}": "pandas" for name in ("series", "frame", "indexes.base")},
    **{f"pandas._libs.tslibs.{name}": "pandas" for name in ("timestamps", "timedeltas")},
    **{f"pandas._libs.{name}": "pandas.api.typing" for name in ("missing", "tslibs.nattype")},
    "pandas._libs.tslibs.np_datetime": "pandas.errors",
    "pandas._libs.tslibs.offsets": "pandas.offsets",
}
# By the name of the class in a task: its maker, and the only attributes that this reads.
PANDAS_MAKERS: dict[str, tuple[Maker, str]] = {
    "pandas.api.typing.NAType": (lambda *_: _pandas().NA, ""),
    "pandas.api.typing.NaTType": (lambda *_: _pandas().NaT, ""),
    "pandas.Timestamp": (_make_timestamp, "_instant _step _tzinfo_"),
    "pandas.Timedelta": (_make_timedelta, "_length _step"),
    "pandas.Index": (_make_index, "_labels name _kind"),
    "pandas.Series": (_make_series, "_values _kind _index name"),
    "pandas.DataFrame": (_make_frame, "_cells index columns"),
    "pandas.DateOffset": (_make_offset, "n normalize kwds"),
    **{f"pandas.offsets.{name}": (_make_offset, "n normalize kwds") for name in OFFSETS},
}
