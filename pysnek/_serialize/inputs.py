"""A call's inputs, in the forms that lanes read: a range, an array of numbers, columns, or packed objects."""

from collections.abc import Iterable, Sized
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pysnek._base.shared import (
    MAX_SMALL_INT,
    MIN_SMALL_INT,
    InputForm,
)
from pysnek._base.structs import Words
from pysnek._formats import arrow, tensors
from pysnek._formats.arrays import nested_tuples, python_values
from pysnek._formats.tables import Table

_SMALL_INTS = range(MIN_SMALL_INT, MAX_SMALL_INT + 1)
_ARRAY_FORMS = {
    "i": (InputForm.SIGNED, np.int64),
    "u": (InputForm.UNSIGNED, np.uint64),
    "f": (InputForm.FLOATS, np.float64),
    "b": (InputForm.BOOLS, np.uint64),
}


@dataclass(frozen=True)
class Inputs:
    count: int
    form: int  # an InputForm
    numbers: range = range(0)
    array: Any = None  # an element or a row for each input
    table: Table | None = None

    @classmethod
    def of_table(cls, table: Table) -> "Inputs":
        return cls(table.count, InputForm.COLUMNS, table=table)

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
        """The elements of `count` of the inputs, as 64-bit words."""
        part = self.array[first : first + count]
        words: Words = np.ascontiguousarray(part, _ARRAY_FORMS[part.dtype.kind][1]).reshape(-1).view(np.uint64)
        return words


def card_of(inputs: object) -> int | None:
    """The number of the GPU that holds the inputs, or None if they are on the host."""
    return inputs.table.card if isinstance(inputs, Inputs) and inputs.table is not None else None


def _changed_by_numpy(inputs: Any) -> list[Any] | None:
    """The values or rows of a library's column or table, if one array of numbers would not hold them as they are."""
    if arrow.is_instance(inputs, "pandas", "DataFrame"):
        dtypes = set(inputs.dtypes)
        is_plain = len(dtypes) == 1 and isinstance(dtype := dtypes.pop(), np.dtype) and dtype.kind not in "mM"
        return None if is_plain else list(inputs.itertuples(index=False, name=None))
    if arrow.is_instance(inputs, "polars", "DataFrame"):
        is_plain = len(set(inputs.dtypes)) == 1 and not any(inputs.null_count().row(0))
        return None if is_plain and inputs.dtypes[0].is_float() | (str(inputs.dtypes[0]) == "Int64") else inputs.rows()
    if arrow.is_instance(inputs, "pyarrow", "Table", "RecordBatch"):
        is_plain = set(map(str, inputs.schema.types)) in ({"double"}, {"float"}, {"int64"}, {"int32"})
        is_plain = is_plain and not any(column.null_count for column in inputs.columns)
        return None if is_plain else list(zip(*(column.to_pylist() for column in inputs.columns), strict=True))
    if type(inputs).__module__.partition(".")[0] == "pandas" or arrow.is_instance(inputs, "pandas", "Series", "Index"):
        kind = inputs.dtype.kind
        is_plain = (
            kind not in "mM" if isinstance(inputs.dtype, np.dtype) else kind in "biuf" and not inputs.isna().any()
        )
        return None if is_plain else list(inputs)
    return None


def _read(inputs: Iterable[Any]) -> list[Any]:
    """Reads the inputs into a list.

    They are copied as they come unless they are in a builtin container, since another iterable may change one item as
    it gives the next.
    """
    from pysnek._serialize.copies import Copier

    return (
        list(inputs) if type(inputs).__module__ == "builtins" and isinstance(inputs, Sized) else Copier().each(inputs)
    )


def classify_inputs(inputs: Any) -> Inputs | list[Any]:
    """Gives Inputs for ranges, columns and arrays of numbers.

    Anything else becomes a list, which is still to be packed.
    """
    if isinstance(inputs, Inputs):
        return inputs
    if isinstance(inputs, str):
        raise TypeError("inputs must be an iterable of inputs, not a str; for one input, put it in a list")
    if isinstance(inputs, range) and all(number in _SMALL_INTS for number in (inputs.start, inputs.stop, inputs.step)):
        return Inputs(len(inputs), InputForm.RANGE, numbers=inputs)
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
            return inputs if type(inputs) is list else _read(inputs)
        if (values := _changed_by_numpy(inputs)) is not None:
            return values
        inputs = np.asarray(inputs)
    if inputs.ndim == 0:
        raise TypeError("inputs must be an iterable of inputs, not an array with no dimensions")
    numeric = inputs.dtype.kind in _ARRAY_FORMS and inputs.itemsize <= 8 and not np.ma.is_masked(inputs)
    if numeric and inputs.ndim <= 2:
        return Inputs(len(inputs), _ARRAY_FORMS[inputs.dtype.kind][0], array=np.asarray(inputs))
    return [nested_tuples(row, inputs.ndim - 1) for row in python_values(inputs)]


def as_list(inputs: Inputs | list[Any]) -> list[Any]:
    inputs = inputs if isinstance(inputs, list) else inputs.on_host()
    if isinstance(inputs, list):
        return inputs
    return list(
        inputs.numbers if inputs.form == InputForm.RANGE else nested_tuples(inputs.array.tolist(), inputs.array.ndim)
    )
