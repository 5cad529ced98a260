"""Reads Arrow arrays as columns without copying their buffers, and makes Arrow arrays of the tasks' cells."""

import sys
from typing import Any

import numpy as np

from pysnek._formats.cells import Cells
from pysnek._formats.tables import CODES, Chunk, Column, Table

_SHORTEST_MEAN_CHUNK = 1 << 14


def is_instance(subject: object, module: str, *names: str) -> bool:
    """isinstance() for classes that are given by name, so that their module need not be imported."""
    return isinstance(subject, tuple(getattr(sys.modules.get(module), name, ()) for name in names))


def is_arrow_column(subject: object) -> bool:
    return is_instance(subject, "pyarrow", "Array", "ChunkedArray")


def from_polars(series: Any) -> Any:
    """Converts a Polars column to Arrow. Gives None if it has no form there, or if pyarrow is not installed."""
    try:
        return None if series.dtype == sys.modules["polars"].Object else series.to_arrow()
    except (ImportError, ValueError):
        return None


def _readable(array: Any) -> Any:
    """Converts an array whose layout the lanes cannot read to one that they can."""
    import pyarrow as pa

    if pa.types.is_dictionary(array.type):
        array = array.cast(array.type.value_type)
    stand_ins = {"bool": pa.uint8(), "string_view": pa.large_string(), "binary_view": pa.large_binary()}
    return array.cast(stand_ins[str(array.type)]) if str(array.type) in stand_ins else array


def _chunk(array: Any, dtype: Any, is_text: bool) -> Chunk:
    validity, values, *data = array.buffers()
    count = array.offset + len(array)
    items = np.frombuffer(values, dtype, count + is_text)
    whole = Chunk(
        count,
        items if items.flags.aligned else items.copy(),
        np.frombuffer(data[0] or b"", np.uint8)[items[0] :] if is_text else None,
        np.frombuffer(validity, np.uint8) if array.null_count else None,
    )
    return whole.part(array.offset, count)


def column_of(array: Any, missing_is_nan: bool = False) -> Column | None:
    """Describes an array of numbers, bools, strs or bytes as a column that lanes can read."""
    import pyarrow as pa

    is_bool = pa.types.is_boolean(getattr(array.type, "value_type", array.type))
    array = _readable(array)
    name = str(array.type)
    if is_text := name.removeprefix("large_") in ("string", "binary"):
        code, dtype = "s" if "string" in name else "y", np.dtype("i8" if name.startswith("large_") else "i4")
    elif pa.types.is_integer(array.type) or pa.types.is_floating(array.type):
        kind = "f" if pa.types.is_floating(array.type) else name[0]
        dtype = np.dtype(f"{kind}{array.type.bit_width // 8}")
        code = "?" if is_bool else CODES[dtype.str[1:]]
    else:
        return None
    if getattr(array, "num_chunks", 1) > 1 + len(array) // _SHORTEST_MEAN_CHUNK:
        array = pa.table([array], [""]).combine_chunks().column(0)
    chunks = [_chunk(chunk, dtype, is_text) for chunk in getattr(array, "chunks", [array]) if len(chunk)]
    return Column(code, dtype.itemsize, chunks, missing_is_nan)


def as_inputs(subject: Any) -> Table | list[Any] | None:
    """Converts a column of Arrow or Polars to inputs. Gives None for any other object."""
    if is_instance(subject, "polars", "Series"):
        array, on_host = from_polars(subject), subject.to_list
    elif is_arrow_column(subject):
        array, on_host = subject, subject.to_pylist
    else:
        return None
    column = None if array is None else column_of(array)
    return list(on_host()) if column is None else Table(len(array), [column], on_host=on_host)


def array_of(cells: Cells, large: bool, nan_is_missing: bool) -> Any:
    """Makes an Arrow array of the cells.

    Gives None unless the values that are not missing are all strs, all bools or all numbers.
    """
    import pyarrow as pa

    if cells.has_only("Text", "None", *(["NaN"] if nan_is_missing else [])) and "Text" in cells.seen:
        offsets, data, validity = cells.texts(large)
        buffers = [None if part is None else pa.py_buffer(part) for part in (validity, offsets, data)]
        return pa.Array.from_buffers(pa.large_string() if offsets.itemsize == 8 else pa.string(), cells.count, buffers)
    if (numbers := cells.numbers()) is None:
        return None
    return pa.array(numbers, mask=cells.are("None") if "None" in cells.seen else None, from_pandas=nan_is_missing)
