"""apply(): a function over a column, an array or the rows of a table, which gives the kind of thing that it took."""

import datetime
import functools
import inspect
import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from . import _twins
from ._api import run_many
from ._arrays import convert_values
from ._data import arrow, tensors
from ._data.applying import Applying, Converter, Outcome, converters_of
from ._data.tables import Column, Table

_TICKS = {"s": 10**6, "ms": 1000, "us": 1}  # in microseconds
_RUN_KEYWORDS = {name for name in inspect.signature(run_many).parameters if name not in ("program", "inputs")}


def _arrow_column(array: Any) -> tuple[Column, Converter] | None:
    import pyarrow as pa

    kind, convert = array.type, None
    after_ticks = _twins.calls().after_ticks
    if pa.types.is_date32(kind):
        convert = functools.partial(after_ticks, datetime.date(1970, 1, 1), datetime.timedelta(1), None)
        array = array.cast(pa.int32())
    elif pa.types.is_timestamp(kind) and kind.tz is None and kind.unit in _TICKS:
        tick = datetime.timedelta(microseconds=_TICKS[kind.unit])
        convert, array = functools.partial(after_ticks, datetime.datetime(1970, 1, 1), tick, None), array.cast("int64")
    column = arrow.column_of(array)
    return None if column is None else (column, convert)


def _over_arrow_column(applying: Applying, array: Any, on_host: Callable[[], Any]) -> Outcome:
    if array is None or (found := _arrow_column(array)) is None:
        return applying.run(on_host())
    return applying.converting(found[1]).run(Table(len(array), [found[0]]))


def _over_arrow_rows(applying: Applying, names: list[str], arrays: list[Any], on_host: Callable[[], Any]) -> Outcome:
    native = [pair for array in arrays if array is not None and (pair := _arrow_column(array))]
    if len(native) < len(arrays) or not arrays:
        return applying.run(on_host())
    function = functools.partial(_twins.calls().call_with_record, applying.function, names, converters_of(native))
    return replace(applying, function=function).run(Table(len(arrays[0]), [pair[0] for pair in native], has_rows=True))


def _typed_arrow(outcome: Outcome, large: bool = False) -> Any:
    cells = outcome.cells
    return arrow.array_of(cells, large, nan_is_missing=False) if cells is not None and cells.is_regular else None


def _apply_to_arrow(applying: Applying, data: Any) -> Any:
    import pyarrow as pa

    if arrow.is_arrow_column(data):
        outcome = _over_arrow_column(applying, data, data.to_pylist)
    else:
        outcome = _over_arrow_rows(applying, data.column_names, data.columns, data.to_pylist)
    array = _typed_arrow(outcome, large=getattr(data, "type", None) == pa.large_string())
    array = pa.array(outcome.values()) if array is None else array
    is_chunked = isinstance(data, pa.ChunkedArray | pa.Table) and isinstance(array, pa.Array)
    return pa.chunked_array([array]) if is_chunked else array


def _apply_to_polars(applying: Applying, data: Any) -> Any:
    polars = sys.modules["polars"]
    if isinstance(data, polars.Series):
        name, outcome = data.name, _over_arrow_column(applying, arrow.from_polars(data), data.to_list)
    else:
        arrays = list(map(arrow.from_polars, data.get_columns()))
        name, outcome = "", _over_arrow_rows(applying, data.columns, arrays, data.to_dicts)
    array = _typed_arrow(outcome, large=True) if "pyarrow" in sys.modules else None
    return polars.Series(name, outcome.values() if array is None else array, strict=False)


def _apply_to_array(applying: Applying, data: Any) -> Any:
    outcome = applying.run(data)
    cells = outcome.cells
    numbers = cells.numbers() if cells is not None and "None" not in cells.seen else None
    return convert_values(outcome.values(), None) if numbers is None else numbers


def apply(f: Callable[..., Any], data: Any, *, args: tuple[Any, ...] = (), axis: Any = 1, **keywords: Any) -> Any:
    """`f` of each value of a column or an array, or of each row of a table, as the same library's column or array.

    Keywords of run_many() go to it. As in pandas, `args` and any other keywords go to `f`. Raises the first error.
    """
    if not callable(f):
        raise TypeError(f"apply() takes a function and then the data, not a {type(f).__name__} first")
    if axis not in (1, "columns"):
        raise ValueError("apply() takes a table row by row, as axis=1 does; for its columns, apply to each")
    extra = {name: keywords.pop(name) for name in keywords.keys() - _RUN_KEYWORDS}
    if args or extra:
        f = functools.partial(_twins.calls().call_with_more, f, tuple(args), extra)
    applying = Applying(f, keywords)
    if arrow.is_instance(data, "pandas", "Series", "DataFrame", "Index"):
        from ._data import frames

        if data.ndim == 2:
            return frames.apply_to_rows(applying, data)
        return frames.apply_to_series(applying, data.to_series() if hasattr(data, "to_series") else data)
    if arrow.is_instance(data, "pyarrow", "Array", "ChunkedArray", "Table", "RecordBatch"):
        return _apply_to_arrow(applying, data)
    if arrow.is_instance(data, "polars", "Series", "DataFrame"):
        return _apply_to_polars(applying, data)
    if isinstance(data, np.ndarray):
        return _apply_to_array(applying, data)
    if tensors.is_tensor(data):
        return tensors.like(data, run_many(f, data, **keywords))
    return applying.run(data).values()
