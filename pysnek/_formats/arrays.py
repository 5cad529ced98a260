"""Turns tasks' values into a NumPy array, without ever changing an int unnoticed."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pysnek import _core
from pysnek._base.structs import Words


def _check_ints(values: list[Any], array: NDArray[Any]) -> None:
    """Checks that the array holds the ints exactly. Python compares an int with a float without rounding."""
    if array.dtype.kind in "iufc":
        for index, (value, stored) in enumerate(zip(values, array.tolist(), strict=True)):
            if value != stored and (isinstance(value, int) or array.dtype.kind in "iu"):
                raise ValueError(f"the value {value!r} of task {index} would change as {array.dtype}; use dtype=object")


def immediates_as_array(outcomes: Words, summaries: Words, dtype: DTypeLike | None) -> NDArray[Any] | None:
    """Makes an array straight from the outcomes' words, without Python objects.

    It gives None unless the values are all small ints, all tagged floats or all bools, and the dtype changes none of
    them.
    """
    arrays: Iterator[NDArray[Any]] = (np.empty(len(outcomes), plain) for plain in (np.int64, np.float64, np.bool_))
    filled = (array for array in arrays if _core.convert_immediates(outcomes, summaries, array.dtype.kind, array))
    if not len(outcomes) or (array := next(filled, None)) is None:
        return None
    if dtype is None or np.dtype(dtype) == array.dtype:
        return array
    kind = np.dtype(dtype).kind
    if kind not in "iuf" or (array.dtype.kind == "f" and kind != "f"):
        return None
    with np.errstate(all="ignore"):
        converted = array.astype(dtype)
        exact = (
            array.dtype.kind == "f"
            or ((converted.astype(array.dtype) == array) & ((converted < 0) == (array < 0))).all()
        )
    return converted if exact else None


def convert_values(values: list[Any], dtype: DTypeLike | None) -> NDArray[Any]:
    """Makes an array of the values. With no dtype, they stay objects unless a numeric dtype holds them exactly."""
    objects = np.fromiter(values, object, len(values))
    if dtype is None:
        types = set(map(type, values))
        if types in ({np.datetime64}, {np.timedelta64}) and len({value.dtype for value in values}) == 1:
            return np.array(values)
        if not types <= {bool, int, float, complex}:
            return objects
        try:
            return convert_values(values, next((t for t in (complex, float, int, bool) if t in types), float))
        except ValueError:
            return objects
    try:
        array = objects.astype(dtype)
    except (OverflowError, TypeError) as problem:
        raise ValueError(f"the values do not fit {np.dtype(dtype)} ({problem}); use dtype=object") from None
    _check_ints(values, array)
    return array


def nested_tuples(rows: Any, depth: int) -> Any:
    return tuple(nested_tuples(row, depth - 1) for row in rows) if depth else rows


def _has_times(dtype: np.dtype[Any]) -> bool:
    return dtype.base.kind in "mM" or any(_has_times(dtype.base[name]) for name in dtype.base.names or ())


def python_values(array: Any) -> Any:
    """The elements as tolist() gives them, except that times stay NumPy's.

    tolist() would turn those into ints or datetimes.
    """
    if array is np.ma.masked or not _has_times(array.dtype):
        return array.tolist()
    if array.ndim:
        return list(map(python_values, array))
    return tuple(python_values(array[name]) for name in array.dtype.names) if array.dtype.names else array[()]
