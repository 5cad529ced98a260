"""Joins the Series that a function returns for a frame's rows, if it can without making each of them.

A task sends a simple Series as a tuple of its parts, and puts any tuple of the function's own inside another: see
call_with_row() in patches/packages/pandas/_arrivals.py.
"""

from typing import Any

import numpy as np
import pandas as pd


def _is_in_parts(result: Any) -> bool:
    return type(result) is tuple and len(result) > 1


def _objects(values: Any) -> Any:
    return values if isinstance(values, np.ndarray) else np.fromiter(values, object, len(values))


def unpacked(result: Any, columns: Any) -> Any:
    """What the function returned."""
    if not _is_in_parts(result):
        return result[0] if type(result) is tuple else result
    labels, kind, values, name = result
    array = _objects(values)
    return pd.Series(array, columns if labels is None else labels, kind or array.dtype, name)


def joined(results: list[Any], frame: Any) -> Any:
    """The DataFrame of rows that have the same labels and are all numbers, all text or all objects. Otherwise None."""
    if not all(map(_is_in_parts, results)):
        return None
    labels, kinds, rows, _ = zip(*results, strict=True)
    if labels.count(labels[0]) < len(labels) or len(set(kinds)) > 1:
        return None
    arrays = list(map(_objects, rows))
    dtypes = {array.dtype for array in arrays}
    if len(dtypes) > 1 and not all(dtype.kind in "if" and dtype.itemsize == 8 for dtype in dtypes):
        return None
    cells, columns = np.array(arrays), unpacked(results[0], frame.columns).index
    return pd.DataFrame(cells, frame.index, columns, kinds[0] or cells.dtype).infer_objects()
