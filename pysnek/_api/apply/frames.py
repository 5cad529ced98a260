"""apply() for pandas.

What pandas hands to a function, and the dtype that it infers, vary with its release and with the dtype. So both are
learnt from the installed pandas, by applying a function of our own to a few rows.
"""

import contextlib
import functools
import importlib.util
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pysnek._api.apply import returned_rows
from pysnek._api.apply.column_call import ColumnCall, Converter, Outcome, converters_of
from pysnek._base import shared_modules
from pysnek._base.errors import Unsupported
from pysnek._formats import arrow
from pysnek._formats.cells import Cells
from pysnek._formats.pandas_times import STEPS
from pysnek._formats.tables import Chunk, Column, Table
from pysnek._serialize.capture.pandas_values import arrival, kind_of, zone_for

_EXAMPLES = {
    "False": False,
    "True": True,
    "Int": 1,
    "LongInt": 1,
    "Float": 0.5,
    "NaN": np.nan,
    "None": None,
    "Text": "a",
}
_MASKED = {"b": pd.arrays.BooleanArray, "i": pd.arrays.IntegerArray, "f": pd.arrays.FloatingArray}


@functools.cache
def _has_arrow() -> bool:
    return importlib.util.find_spec("pyarrow") is not None


def _passed(series: Any) -> list[Any]:
    passed: list[Any] = []

    def note(value: Any) -> Any:
        passed.append(value)
        return value

    series.apply(note if isinstance(series.dtype, pd.SparseDtype) else passed.append)
    return passed


def _column(series: Any, in_row: bool = False) -> tuple[Column, Converter] | None:
    """Describes a Series as a column that lanes can read. Gives None if its values must be sent as objects."""
    dtype = series.dtype
    if isinstance(dtype, np.dtype) and dtype.kind not in "Mm":
        column = Column.of_numbers(series.to_numpy())
        return None if column is None else (column, None)
    if not _has_arrow() or getattr(dtype, "storage", None) == "python" or isinstance(dtype, pd.SparseDtype):
        return None
    import pyarrow as pa

    if dtype.kind in "Mm" and not isinstance(dtype, pd.ArrowDtype):
        maker = ("timestamp", zone_for(series.dt.tz)) if dtype.kind == "M" else ("timedelta",)
        convert = functools.partial(arrival(maker[0]), STEPS[series.dt.unit], *maker[1:])
        column = arrow.column_of(pa.array(series).cast(pa.int64()))
        return None if column is None else (column, convert)
    if not isinstance(dtype, pd.StringDtype | pd.ArrowDtype) and dtype.kind not in "biuf":
        return None
    array, missing = series.array.__arrow_array__(), dtype.na_value
    if array.null_count and not in_row:
        present, missing = _passed(pd.concat([series.iloc[:0], pd.Series([_example_of(dtype), None], dtype=dtype)]))
        if dtype.kind in "iu" and isinstance(present, float):
            array = array.cast(pa.float64(), safe=False)
    column = arrow.column_of(array, isinstance(missing, float))
    is_na = array.null_count and missing is pd.NA
    return (
        None
        if column is None
        else (column, functools.partial(shared_modules.calls().or_else, pd.NA) if is_na else None)
    )


def _example_of(dtype: Any) -> Any:
    return {"b": True, "i": 1, "u": 1, "f": 1.0, "U": "a"}.get(dtype.kind, "a" if dtype == "string" else None)


def _objects(series: Any) -> list[Any]:
    values: list[Any] = series.tolist() if isinstance(series.dtype, np.dtype) else _passed(series)
    return values


def _infer(like: Any, values: list[Any]) -> Any:
    """The Series or DataFrame that pandas makes when its function returns these values."""
    if isinstance(like, pd.Series):
        following = iter(values)
        return like.apply(lambda _: next(following))
    if isinstance(values[0], pd.Series):
        return pd.DataFrame(dict(enumerate(values))).T.set_axis(like.index).infer_objects()
    return pd.Series(dict(enumerate(values))).set_axis(like.index)


def _typed_array(like: Any, cells: Cells) -> Any:
    """Makes an array with the dtype that pandas would infer, without making an object for each value.

    Gives None if that is not possible.
    """
    examples = [_EXAMPLES[sort] for sort in sorted(cells.seen, reverse=True)]
    dtype = _infer(like.iloc[: len(examples)], examples).dtype
    if dtype.kind in "iuf" and dtype.itemsize < 8:
        return None  # Whether pandas keeps so narrow a dtype depends on the values.
    if isinstance(dtype, pd.ArrowDtype) or getattr(dtype, "storage", "").startswith("pyarrow"):
        array = arrow.array_of(cells, large=isinstance(dtype, pd.StringDtype), nan_is_missing=True)
        return None if array is None else dtype.__from_arrow__(array)
    if dtype.kind not in _MASKED or (numbers := cells.numbers()) is None:
        return None
    numbers = numbers.astype(getattr(dtype, "numpy_dtype", dtype), copy=False)
    if not isinstance(dtype, np.dtype):
        return _MASKED[dtype.kind](numbers, cells.are("None") | cells.are("NaN"))
    if "None" in cells.seen:
        numbers[cells.are("None")] = np.nan
    return numbers


def _typed_series(like: Any, outcome: Outcome) -> Any:
    cells = outcome.cells
    if cells is None or not cells.is_regular or (array := _typed_array(like, cells)) is None:
        return None
    return pd.Series(array, like.index, name=like.name if isinstance(like, pd.Series) else None, copy=False)


def _assemble(series: Any, outcome: Outcome) -> Any:
    typed = _typed_series(series, outcome)
    return _infer(series, outcome.values()) if typed is None else typed


def _apply_to_categories(call: ColumnCall, series: Any) -> Any:
    """pandas calls the function once for each value that is stored. To stay categorical, it needs its own NaN back."""
    values = call.run(_passed(series)).values()
    following = (np.nan if type(value) is float and value != value else value for value in values)
    return series.apply(lambda _: next(following))


def apply_to_series(call: ColumnCall, series: Any, na_action: str | None = None) -> Any:
    if na_action not in (None, "ignore"):
        raise ValueError(f"na_action is {na_action!r}, not 'ignore' or None")
    if na_action:
        call = replace(call, function=functools.partial(arrival("call_unless_missing"), call.function))
    if len(series) == 0:
        return series.copy()
    if isinstance(series.dtype, pd.CategoricalDtype | pd.SparseDtype):
        return _apply_to_categories(call, series)
    if (found := _column(series)) is None:
        return _assemble(series, call.run(_objects(series)))
    return _assemble(series, call.converting(found[1]).run(Table(len(series), [found[0]])))


def apply_to_index(call: ColumnCall, index: Any, na_action: str | None = None) -> Any:
    return apply_to_series(call, index.to_series(), na_action)


def _first_label(frame: Any) -> Any:
    """The name of the first row. Numbers in it are NumPy's for some dtypes of the frame, and otherwise Python's."""
    labels: list[Any] = []
    frame.iloc[:1].apply(lambda row: labels.append(row.name), axis=1)
    return labels[0]


def _has_numpy_scalar(label: Any) -> bool:
    return any(isinstance(part, np.generic) for part in (label if isinstance(label, tuple) else [label]))


def _labels(index: Any, first: Any) -> tuple[Column, Converter] | None:
    if isinstance(index, pd.RangeIndex):
        return Column("r", 8, [Chunk(len(index), (index.start, index.step))]), None
    if isinstance(index, pd.MultiIndex) or (found := _column(pd.Series(index, copy=False), in_row=True)) is None:
        return None
    if not _has_numpy_scalar(first):
        return found
    return (found[0], type(first)) if isinstance(index.dtype, np.dtype) else None


def _row_column(series: Any, dtype: Any) -> Any:
    """In a row, pandas gives all the values one dtype, unless that would be object."""
    if isinstance(series.dtype, pd.CategoricalDtype):
        return pd.Series(np.asarray(series)) if series.cat.categories.dtype.kind in "OU" else series.astype(object)
    with contextlib.suppress(TypeError, ValueError):
        return series.astype(dtype) if dtype.kind in "iuf" else series
    return series


def _run_rows(call: ColumnCall, frame: Any) -> Outcome:
    dtype = frame.iloc[0].dtype
    columns = [_row_column(series, dtype) for _, series in frame.items()]
    label = _first_label(frame)
    found = [*(_column(series, in_row=True) for series in columns), _labels(frame.index, label)]
    native = [pair for pair in found if pair is not None]
    inputs: Table | list[Any] = Table(len(frame), [column for column, _ in native], has_rows=True)
    if len(native) < len(found):
        index = frame.index
        labels = [index[place] for place in range(len(index))] if _has_numpy_scalar(label) else index.tolist()
        inputs, native = list(zip(*(series.tolist() for series in columns), labels, strict=True)), []
    numbers = np.dtype(getattr(dtype, "numpy_dtype", None) or dtype.type).name if dtype.kind in "biufc" else None
    parts = call.function, frame.columns, numbers, kind_of(dtype), converters_of(native)
    function: Callable[..., Any] = functools.partial(arrival("call_with_row"), *parts)
    return replace(call, function=function).run(inputs)


def _apply_to_empty(call: ColumnCall, frame: Any, keywords: dict[str, Any]) -> Any:
    """pandas tries the function on a row of NaNs to choose the shape of its result, and ignores any error."""
    refusals: list[Unsupported] = []

    def in_a_task(row: Any) -> Any:
        try:
            return call.run([row]).values()[0]
        except Unsupported as refusal:
            refusals.append(refusal)
            raise

    result = frame.apply(in_a_task, axis=1, **keywords)
    if refusals:
        raise refusals[0]
    return result


def apply_to_rows(call: ColumnCall, frame: Any, raw: bool = False, result_type: str | None = None) -> Any:
    if result_type not in (None, "expand", "reduce", "broadcast"):
        raise ValueError(f"result_type is {result_type!r}, not 'expand', 'reduce', 'broadcast' or None")
    keywords = {"raw": raw, "result_type": result_type}
    if frame.empty:
        return _apply_to_empty(call, frame, keywords)
    if raw and result_type != "broadcast":
        values = call.run(frame.to_numpy()).values()
    else:
        outcome = _run_rows(call, frame)
        if result_type is None and (typed := _typed_series(frame, outcome)) is not None:
            return typed
        results = outcome.values()
        if result_type in (None, "expand") and (table := returned_rows.joined(results, frame)) is not None:
            return table
        values = [returned_rows.unpacked(result, frame.columns) for result in results]
        if result_type is None:
            return _infer(frame, values)
    following = iter(values)
    return frame.apply(lambda _: next(following), axis=1, **keywords)


def apply_to_groups(call: ColumnCall, grouped: Any, **keywords: Any) -> Any:
    groups: list[tuple[Any, Any]] = []
    grouped.apply(lambda group: groups.append((getattr(group, "name", None), group.copy())), **keywords)
    function = functools.partial(arrival("call_with_group"), call.function)
    following = iter(replace(call, function=function).run(groups).values())
    return grouped.apply(lambda _: next(following), **keywords)
