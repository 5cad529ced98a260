"""A call's inputs, in the forms that lanes read: a range, an array of numbers, columns, or packed objects."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ._data import arrow, tensors
from ._data.tables import Table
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
    table: Table | None = None

    @classmethod
    def of_table(cls, table: Table) -> "Inputs":
        return cls(table.count, "Columns", table=table)

    def part(self, start: int, stop: int) -> "Inputs":
        if self.table is not None:
            return self.of_table(self.table.part(start, stop))
        array = None if self.array is None else self.array[start:stop]
        return replace(self, count=stop - start, numbers=self.numbers[start:stop], array=array)

    def on_host(self) -> "Inputs | list[Any]":
        """The same inputs, in any form but columns."""
        if self.table is None or self.table.on_host is None:
            return self
        return classify_inputs(self.table.on_host())

    def words(self, first: int, count: int) -> Words:
        """The elements of some of the inputs."""
        part = self.array[first : first + count]
        words: Words = np.ascontiguousarray(part, _ARRAY_FORMS[part.dtype.kind][1]).reshape(-1).view(np.uint64)
        return words


def card_of(inputs: object) -> int | None:
    """The GPU that has them, if they are on one."""
    return inputs.table.card if isinstance(inputs, Inputs) and inputs.table is not None else None


def nested_tuples(rows: Any, depth: int) -> Any:
    return tuple(nested_tuples(row, depth - 1) for row in rows) if depth else rows


def classify_inputs(inputs: Any) -> Inputs | list[Any]:
    """Ranges and arrays of numbers as they are; anything else as a list, still to be packed."""
    if isinstance(inputs, Inputs):
        return inputs
    if isinstance(inputs, str):
        raise TypeError("inputs must be an iterable of inputs, not a str; for one input, put it in a list")
    if isinstance(inputs, range) and all(number in SMALL_INTS for number in (inputs.start, inputs.stop, inputs.step)):
        return Inputs(len(inputs), "Range", numbers=inputs)
    if not isinstance(inputs, np.ndarray | list):
        if (column := arrow.as_inputs(inputs)) is not None:
            inputs = column
        elif tensors.is_tensor(inputs):
            inputs = tensors.as_inputs(inputs)
        if isinstance(inputs, Table):
            return Inputs.of_table(inputs)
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
    inputs = inputs if isinstance(inputs, list) else inputs.on_host()
    if isinstance(inputs, list):
        return inputs
    return list(inputs.numbers if inputs.form == "Range" else nested_tuples(inputs.array.tolist(), inputs.array.ndim))
