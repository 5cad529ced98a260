"""Makes the stand-ins for what the caller sends: see pysnek/_serialize/capture/pandas_values.py."""

from __future__ import annotations

import numpy as np
from _runtime import Any, Callable
from pysnek._calls import converted

from . import offsets
from ._missing import NaT, is_missing
from ._tables.cells import OBJECT, objects
from ._tables.frame import make_frame
from ._tables.index import Index, make_index
from ._tables.series import Series, make_series
from ._times.timedelta import duration
from ._times.timestamp import at_instant
from ._times.zones import as_zone  # noqa: F401  The host calls it.


def timestamp(step: int, zone: Any, count: int | None) -> Any:
    return NaT if count is None else at_instant(count * step, step, zone)


def timedelta(step: int, count: int | None) -> Any:
    return NaT if count is None else duration(count * step, step)


def offset(name: str, n: int, normalize: bool, keywords: dict) -> offsets.BaseOffset:
    return getattr(offsets, name)(n, normalize, **keywords)


def index(labels: list | range, name: Any, kind: str | None) -> Index:
    made = make_index(labels, name, kind)
    if type(labels) is not range:
        made.is_unique  # noqa: B018  This makes the table of places once, where all the tasks share it.
    return made


def _as_array(values: np.ndarray | list) -> np.ndarray:
    return objects(values) if type(values) is list else values


def series(values: np.ndarray | list, kind: str | None, labels: Index, name: Any) -> Series:
    return make_series(_as_array(values), kind, labels, name)


def frame(cells: list[tuple], labels: Index, columns: Index) -> Any:
    return make_frame([(_as_array(values), kind) for values, kind in cells], labels, columns)


def _is_plain(index: Index) -> bool:
    """Whether pandas would make this very Index from the labels alone."""
    labels = index._labels
    is_text = index._kind in (None, "str") and set(map(type, labels)) == {str}
    return index.name is None and len(labels) > 0 and (is_text or type(labels) is range)


def _in_parts(row: Series, columns: Index) -> Any:
    """What pysnek/_api/apply/returned_rows.py reads much faster than a Series."""
    index, values = row._index, row._values
    if row._kind not in (None, "str") or not (index is columns or _is_plain(index)):
        return row
    is_of_objects = type(values) is np.ndarray and values.dtype is OBJECT
    return (
        None if index is columns else index._labels,
        row._kind,
        values.tolist() if is_of_objects else values,
        row.name,
    )


def call_with_row(
    function: Callable, columns: Index, numbers: str | None, kind: str | None, converters: tuple, values: tuple
) -> Any:
    """The last of the values is the row's label. `numbers` is the name of NumPy's dtype for the others, if any."""
    if converters:
        values = converted(converters, values)
    cells = values[:-1]
    if numbers is not None and kind is None:
        cells = np.array(cells, numbers)
    elif numbers is not None:
        cells = [cell if is_missing(cell) else np.dtype(numbers).type(cell) for cell in cells]
    result = function(make_series(cells, kind, columns, values[-1]))
    if type(result) is Series:
        return _in_parts(result, columns)
    return (result,) if type(result) is tuple else result


def call_with_group(function: Callable, named_group: tuple) -> Any:
    name, group = named_group
    object.__setattr__(group, "name", name)
    return function(group)


def call_unless_missing(function: Callable, value: Any) -> Any:
    return value if is_missing(value) else function(value)
