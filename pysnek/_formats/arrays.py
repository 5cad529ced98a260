"""Turns tasks' values into a NumPy array, without ever changing an int unnoticed."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pysnek import _core
from pysnek._base.structs import Words

_NUMBERS = {bool, int, float, complex}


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


def _shared_dtype(values: list[Any], types: set[type]) -> np.dtype[Any] | None:
    """The dtype of the values, if all are NumPy's scalars of one dtype."""
    if len(types) != 1 or not isinstance(values[0], np.generic):
        return None
    dtype: np.dtype[Any] = values[0].dtype
    return (
        dtype
        if dtype.kind in "biufc" or (dtype.kind in "Mm" and all(value.dtype == dtype for value in values))
        else None
    )


def stacked_values(values: list[Any], dtype: DTypeLike | None) -> NDArray[Any]:
    """Stacks the values if they are arrays of one shape, and is otherwise convert_values().

    A number among arrays, such as the filling for a failed task, is repeated to their shape.
    """
    shapes = {value.shape for value in values if isinstance(value, np.ndarray)}
    are_numeric = len(shapes) == 1 and all(isinstance(value, (np.ndarray, np.number, *_NUMBERS)) for value in values)
    if not are_numeric or (dtype is not None and np.dtype(dtype).kind == "O"):
        return convert_values(values, dtype)
    shape = shapes.pop()
    kinds = {value.dtype if isinstance(value, np.ndarray) else value for value in values}
    stack = np.empty((len(values), *shape), np.result_type(*kinds) if dtype is None else dtype)
    if kinds == {stack.dtype}:
        return np.array(values, stack.dtype)
    for index, value in enumerate(values):
        with np.errstate(all="ignore"):
            stack[index] = value
        if "i" in (given := np.asarray(value).dtype.kind + stack.dtype.kind) or "u" in given:
            if np.broadcast_to(value, shape).tolist() != stack[index].tolist():
                raise ValueError(f"the array of task {index} would change as {stack.dtype}; use dtype=object")
    return stack


def convert_values(values: list[Any], dtype: DTypeLike | None) -> NDArray[Any]:
    """Makes an array of the values. With no dtype, they stay objects unless a numeric dtype holds them exactly."""
    types = set(map(type, values))
    if dtype is None and (common := _shared_dtype(values, types)) is not None:
        return np.array(values, common)
    if any(issubclass(cls, np.number | np.bool_) for cls in types) and (dtype is None or np.dtype(dtype).kind != "O"):
        plain = [
            value.item() if isinstance(value, np.generic) and value.dtype.kind in "biufc" else value for value in values
        ]
        if (plain_types := set(map(type, plain))) <= _NUMBERS:
            values, types = plain, plain_types
    objects = np.fromiter(values, object, len(values))
    if dtype is None:
        if not types <= _NUMBERS:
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
