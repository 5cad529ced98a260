"""A call's inputs, in the forms that lanes read: a range, an array of numbers, columns, or packed objects."""

import functools
from collections.abc import Callable, Iterable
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
from pysnek._formats.tables import Table

_SMALL_INTS = range(MIN_SMALL_INT, MAX_SMALL_INT + 1)
_ARRAY_FORMS = {
    "i": (InputForm.SIGNED, np.int64),
    "u": (InputForm.UNSIGNED, np.uint64),
    "f": (InputForm.FLOATS, np.float64),
    "b": (InputForm.BOOLS, np.uint64),
}


@functools.cache
def _row_maker(code: str) -> Callable[[Any], Any]:
    return functools.partial(np.array, dtype=code)


@dataclass(frozen=True)
class Inputs:
    count: int
    form: int  # an InputForm
    numbers: range = range(0)
    array: Any = None  # an element or a row for each input
    table: Table | None = None
    # Lanes read Python's numbers, and tuples of them. If this is set, a task turns those into NumPy's of this dtype.
    dtype: np.dtype[Any] | None = None

    @classmethod
    def of_table(cls, table: Table) -> "Inputs":
        return cls(table.count, InputForm.COLUMNS, table=table, dtype=table.row_dtype)

    @property
    def has_rows(self) -> bool:
        return self.table.has_rows if self.table is not None else self.array is not None and self.array.ndim == 2

    @property
    def converter(self) -> Callable[[Any], Any] | None:
        return None if self.dtype is None else _row_maker(self.dtype.char) if self.has_rows else self.dtype.type

    def part(self, start: int, stop: int) -> "Inputs":
        if self.table is not None:
            return replace(self, count=stop - start, table=self.table.part(start, stop))
        array = None if self.array is None else self.array[start:stop]
        return replace(self, count=stop - start, numbers=self.numbers[start:stop], array=array)

    def on_host(self) -> "Inputs | list[Any]":
        """The same inputs, in any form but columns."""
        if self.table is None or self.table.on_host is None:
            return self
        return classify_inputs(self.table.on_host(), star=self.dtype is None)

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
    """Reads the inputs into a list. They are copied as they come if the iterable may go on to change them."""
    from pysnek._serialize.copies import Copier, is_passive

    return list(inputs) if is_passive(inputs) else Copier().each(inputs)


def classify_inputs(inputs: Any, star: bool = False, as_iterated: bool = False) -> Inputs | list[Any]:
    """Gives Inputs for ranges, columns and arrays of numbers.

    Anything else becomes a list, which is still to be packed. The numbers of an array of one dimension, or of the rows
    that `star` spreads, become Python's. With `as_iterated`, they are NumPy's scalars.
    """
    if isinstance(inputs, Inputs):
        return inputs
    if isinstance(inputs, str):
        raise TypeError("inputs must be an iterable of inputs, not a str; for one input, put it in a list")
    if isinstance(inputs, range) and all(number in _SMALL_INTS for number in (inputs.start, inputs.stop, inputs.step)):
        return Inputs(len(inputs), InputForm.RANGE, numbers=inputs)
    is_array, is_table = isinstance(inputs, np.ndarray), hasattr(type(inputs), "columns")
    if not isinstance(inputs, np.ndarray | list):
        if (column := arrow.as_inputs(inputs)) is not None:
            inputs = column
        elif tensors.is_tensor(inputs):
            inputs = tensors.as_inputs(inputs)
        if isinstance(inputs, Table):
            return Inputs.of_table(replace(inputs, row_dtype=None) if star else inputs)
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
    has_rows = inputs.ndim > 1 and not is_table
    stays_numpy = (as_iterated and is_array) or (has_rows and not star)
    is_plain = type(inputs) in (np.ndarray, np.memmap) or not (stays_numpy or np.ma.is_masked(inputs))
    if is_plain and inputs.dtype.kind in _ARRAY_FORMS and inputs.itemsize <= 8 and inputs.ndim <= 2:
        form, dtype = _ARRAY_FORMS[inputs.dtype.kind][0], np.dtype(inputs.dtype.str[1:]) if stays_numpy else None
        return Inputs(len(inputs), form, array=np.asarray(inputs), dtype=dtype)
    if inputs.ndim > 2 or inputs.dtype.kind in "MmV" or (stays_numpy and (has_rows or not np.ma.is_masked(inputs))):
        return list(inputs)
    return _python_values(inputs)


def _python_values(array: Any) -> list[Any]:
    return list(map(tuple, array.tolist())) if array.ndim == 2 else list(array.tolist())


def as_list(inputs: Inputs | list[Any]) -> list[Any]:
    if isinstance(inputs, list):
        return inputs
    is_converted, inputs = inputs.dtype is not None, inputs.on_host()
    if isinstance(inputs, list) or inputs.form == InputForm.RANGE:
        return inputs if isinstance(inputs, list) else list(inputs.numbers)
    return list(inputs.array) if is_converted else _python_values(inputs.array)
