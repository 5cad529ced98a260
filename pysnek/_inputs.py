"""A call's inputs, in the forms that lanes read: a range, an array of numbers, or packed objects."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._layout import SMALL_INTS, Words

_ARRAY_FORMS = {
    "i": ("Signed", np.int64),
    "u": ("Unsigned", np.uint64),
    "f": ("Floats", np.float64),
    "b": ("Bools", np.uint64),
}


@dataclass(frozen=True)
class Inputs:
    count: int
    form: str  # an InputForm
    numbers: range = range(0)
    array: Any = None  # an element or a row for each input

    def words(self, first: int, count: int) -> Words:
        """The elements of some of the inputs."""
        part = self.array[first : first + count]
        words: Words = np.ascontiguousarray(part, _ARRAY_FORMS[part.dtype.kind][1]).reshape(-1).view(np.uint64)
        return words


def nested_tuples(rows: Any, depth: int) -> Any:
    return tuple(nested_tuples(row, depth - 1) for row in rows) if depth else rows


def classify_inputs(inputs: Any) -> Inputs | list[Any]:
    """Ranges and arrays of numbers as they are; anything else as a list, still to be packed."""
    if isinstance(inputs, str):
        raise TypeError("inputs must be an iterable of inputs, not a str; for one input, put it in a list")
    if isinstance(inputs, range) and all(number in SMALL_INTS for number in (inputs.start, inputs.stop, inputs.step)):
        return Inputs(len(inputs), "Range", numbers=inputs)
    if not isinstance(inputs, np.ndarray):
        if not isinstance(inputs, Iterable) and not hasattr(inputs, "__getitem__"):
            raise TypeError(f"inputs must be an iterable of inputs, not {type(inputs).__name__}")
        if not hasattr(inputs, "__array__"):
            return inputs if type(inputs) is list else list(inputs)
        inputs = np.asarray(inputs)
    if inputs.ndim == 0:
        raise TypeError("inputs must be an iterable of inputs, not an array with no dimensions")
    numeric = inputs.dtype.kind in _ARRAY_FORMS and not np.ma.is_masked(inputs)
    if numeric and inputs.ndim <= 2:
        return Inputs(len(inputs), _ARRAY_FORMS[inputs.dtype.kind][0], array=np.asarray(inputs))
    return [nested_tuples(row, inputs.ndim - 1) for row in inputs.tolist()]


def as_list(inputs: Inputs | list[Any]) -> list[Any]:
    if isinstance(inputs, list):
        return inputs
    return list(inputs.numbers if inputs.form == "Range" else nested_tuples(inputs.array.tolist(), inputs.array.ndim))
