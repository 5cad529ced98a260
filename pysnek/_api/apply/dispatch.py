"""apply() runs a function over a column, an array or a table's rows, and returns the same kind of object."""

import datetime
import functools
import inspect
import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from pysnek._api.apply.column_call import ColumnCall, Converter, Outcome, converters_of
from pysnek._api.run_many import run_many
from pysnek._base import shared_modules
from pysnek._base.origins import Origin
from pysnek._formats import arrow, exact, tensors
from pysnek._formats.arrays import stacked_values
from pysnek._formats.tables import Column, Table
from pysnek._serialize.capture.pandas_values import is_of_pandas
from pysnek._serialize.libraries.names import origin_of_source
from pysnek._serialize.results.output import pass_on

_TICKS = {"s": 10**6, "ms": 1000, "us": 1}  # in microseconds
_RUN_KEYWORDS = {name for name in inspect.signature(run_many).parameters if name not in ("program", "inputs")}
_OWN_KEYWORDS = _RUN_KEYWORDS | {"allow_changes"}
_OWN_PREFIX = "pysnek_"
# Grouped, windowed and lazy objects have these attributes. Their libraries do not apply a function to their items.
_OF_GROUPS = "apply agg aggregate groups construct map_groups map_batches map_partitions scanner".split()
# By the name of a class of pandas, the function of frames.py that applies to it, and pandas' keywords that this takes.
_FOR_PANDAS = {
    "DataFrame": ("apply_to_rows", "raw", "result_type"),
    "Series": ("apply_to_series", "na_action"),
    "Index": ("apply_to_index", "na_action"),
    "SeriesGroupBy": ("apply_to_groups",),
    "DataFrameGroupBy": ("apply_to_groups", "include_groups"),
}
_NOT_GIVEN: Any = object()


def _arrow_column(array: Any) -> tuple[Column, Converter] | None:
    import pyarrow as pa

    kind, convert = array.type, None
    after_ticks = shared_modules.calls().after_ticks
    if pa.types.is_date32(kind):
        convert = functools.partial(after_ticks, datetime.date(1970, 1, 1), datetime.timedelta(1), None)
        array = array.cast(pa.int32())
    elif pa.types.is_timestamp(kind) and kind.tz is None and kind.unit in _TICKS:
        tick = datetime.timedelta(microseconds=_TICKS[kind.unit])
        convert, array = functools.partial(after_ticks, datetime.datetime(1970, 1, 1), tick, None), array.cast("int64")
    column = arrow.column_of(array)
    return None if column is None else (column, convert)


def _over_arrow_column(call: ColumnCall, array: Any, on_host: Callable[[], Any]) -> Outcome:
    if array is None or (found := _arrow_column(array)) is None:
        return call.run(on_host())
    return call.converting(found[1]).run(Table(len(array), [found[0]]))


def _over_arrow_rows(call: ColumnCall, names: list[str], arrays: list[Any], on_host: Callable[[], Any]) -> Outcome:
    if len(set(names)) < len(names):
        raise ValueError(
            f"a row is a dict, but the table has the column {max(names, key=names.count)!r} more than once"
        )
    native = [pair for array in arrays if array is not None and (pair := _arrow_column(array))]
    if len(native) < len(arrays) or not arrays:
        return call.run(on_host())
    function = functools.partial(shared_modules.calls().call_with_record, call.function, names, converters_of(native))
    return replace(call, function=function).run(Table(len(arrays[0]), [pair[0] for pair in native], has_rows=True))


def _typed_arrow(outcome: Outcome, large: bool = False) -> Any:
    cells = outcome.cells
    return arrow.array_of(cells, large, nan_is_missing=False) if cells is not None and cells.is_regular else None


def _apply_to_arrow(call: ColumnCall, data: Any) -> Any:
    import pyarrow as pa

    if arrow.is_arrow_column(data):
        outcome = _over_arrow_column(call, data, data.to_pylist)
    else:
        outcome = _over_arrow_rows(call, data.column_names, data.columns, data.to_pylist)
    array = _typed_arrow(outcome, large=getattr(data, "type", None) == pa.large_string())
    array = exact.arrow_column(outcome.values()) if array is None else array
    is_chunked = isinstance(data, pa.ChunkedArray | pa.Table) and isinstance(array, pa.Array)
    return pa.chunked_array([array]) if is_chunked else array


def _apply_to_polars(call: ColumnCall, data: Any) -> Any:
    polars = sys.modules["polars"]
    if isinstance(data, polars.Series):
        name, outcome = data.name, _over_arrow_column(call, arrow.from_polars(data), data.to_list)
    else:
        arrays = list(map(arrow.from_polars, data.get_columns()))
        name, outcome = "", _over_arrow_rows(call, data.columns, arrays, data.to_dicts)
    array = _typed_arrow(outcome, large=True) if "pyarrow" in sys.modules else None
    return exact.polars_column(name, outcome.values()) if array is None else polars.Series(name, array)


def _apply_to_array(call: ColumnCall, data: Any) -> Any:
    outcome = call.run(data)
    cells = outcome.cells
    numbers = cells.numbers() if cells is not None and "None" not in cells.seen else None
    return stacked_values(outcome.values(), None) if numbers is None else numbers


def _declared_keywords(f: Callable[..., Any], positional: int) -> set[str]:
    """The names of the function's parameters that the positional arguments leave unfilled."""
    try:
        parameters = inspect.signature(f).parameters.values()
    except (TypeError, ValueError):
        return set()
    return {
        parameter.name
        for place, parameter in enumerate(parameters)
        if parameter.kind is parameter.KEYWORD_ONLY
        or (parameter.kind is parameter.POSITIONAL_OR_KEYWORD and place >= positional)
    }


def _pandas_class(data: Any) -> str | None:
    return next((cls.__name__ for cls in type(data).__mro__ if cls.__name__ in _FOR_PANDAS and is_of_pandas(cls)), None)


def _split_keywords(
    f: Callable[..., Any], data: Any, positional: int, given: dict[str, Any]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Splits the keywords into those for pysnek, which include those of pandas, and those for the function."""
    declared = _declared_keywords(f, positional) if given else set()
    is_frame = arrow.is_instance(data, "pandas", "DataFrame")
    if (is_frame or "axis" not in declared) and given.pop("axis", 1) not in (1, "columns"):
        raise ValueError("apply() takes a table row by row, as axis=1 does; for its columns, apply to each")
    of_pandas = _FOR_PANDAS.get(_pandas_class(data) or "", ())[1:]
    own = {name: given.pop(name) for name in of_pandas if name in given and (is_frame or name not in declared)}
    extra = {}
    for name, value in given.items():
        if name in declared or (bare := name.removeprefix(_OWN_PREFIX)) not in _OWN_KEYWORDS:
            extra[name] = value
        elif bare in own:
            raise TypeError(f"apply() got both {bare!r} and {_OWN_PREFIX + bare!r}, and the function declares neither")
        else:
            own[bare] = value
    return own, extra


def apply(
    f: Callable[..., Any] = _NOT_GIVEN, data: Any = _NOT_GIVEN, /, *, args: tuple[Any, ...] = (), **keywords: Any
) -> Any:
    """`f` of each value of a column or an array, or of each row of a table, as the same library's column or array.

    As in pandas, `args` and keywords go to `f`. Those of run_many() that `f` does not declare go to that, as does any
    with the prefix `pysnek_`, such as `pysnek_timeout`. Raises the first error. Changing the caller's data is one,
    unless `allow_changes` lets each task change a copy of its own.
    """
    f = keywords.pop("f", f) if f is _NOT_GIVEN else f
    data = keywords.pop("data", data) if data is _NOT_GIVEN else data
    if f is _NOT_GIVEN or data is _NOT_GIVEN:
        raise TypeError("apply() takes a function and the data")
    if not callable(f):
        raise TypeError(f"apply() takes a function and then the data, not a {type(f).__name__} first")
    keywords, extra = _split_keywords(f, data, 1 + len(args), keywords)
    if args or extra:
        f = functools.partial(shared_modules.calls().call_with_more, f, tuple(args), extra)
    allow_changes = bool(keywords.pop("allow_changes", False))
    if (pandas_class := _pandas_class(data)) is not None:
        from pysnek._api.apply import frames

        function, *names = _FOR_PANDAS[pandas_class]
        of_pandas = {name: keywords.pop(name) for name in names if name in keywords}
        return getattr(frames, function)(ColumnCall(f, keywords, allow_changes), data, **of_pandas)
    call = ColumnCall(f, keywords, allow_changes)
    if arrow.is_instance(data, "pyarrow", "Array", "ChunkedArray", "Table", "RecordBatch"):
        return _apply_to_arrow(call, data)
    if arrow.is_instance(data, "polars", "Series", "DataFrame"):
        return _apply_to_polars(call, data)
    if isinstance(data, np.ndarray):
        return _apply_to_array(call, data)
    if tensors.is_tensor(data):
        results = call.results(data)
        if results._cells is None or not results._cells.is_regular:  # A task that prints makes the column irregular.
            pass_on(results._all_printed())
        return tensors.like(data, results)
    is_of_a_library = origin_of_source(type(data).__module__) is Origin.INSTALLED
    if is_of_a_library and any(hasattr(type(data), name) for name in _OF_GROUPS):
        raise TypeError(
            f"apply() takes a column, a table or an array, and would not give the library's answer for a "
            f"{type(data).__name__}; collect or aggregate it first, or apply to a list of its groups' values"
        )
    return call.run(data).values()
