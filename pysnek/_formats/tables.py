"""Inputs that lanes read from columns: see core_cu/runtime/columns.h."""

import bisect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

CODES = dict(zip("b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8".split(), "?bhiqBHIQefd", strict=True))


@dataclass(frozen=True)
class Chunk:
    count: int
    # A pair is the start and step of a range, or of addresses on the machine that will read them.
    values: NDArray[Any] | tuple[int, int]
    data: NDArray[np.uint8] | None = None  # the bytes of a column of texts, from the first offset to the last
    validity: NDArray[np.uint8] | None = None
    first_bit: int = 0

    def part(self, start: int, stop: int) -> "Chunk":
        values, data = self.values, self.data
        if isinstance(values, tuple):
            return Chunk(stop - start, (values[0] + start * values[1], values[1]))
        if data is not None:
            data = data[values[start] - values[0] : values[stop] - values[0]]
        bit = self.first_bit + start
        validity = None if self.validity is None else self.validity[bit // 8 : (self.first_bit + stop + 7) // 8]
        return Chunk(stop - start, values[start : stop + (data is not None)], data, validity, bit % 8)


@dataclass(frozen=True)
class Column:
    code: str
    size: int
    chunks: list[Chunk]
    missing_is_nan: bool = False

    @classmethod
    def of_numbers(cls, array: NDArray[Any]) -> "Column | None":
        if array.dtype.str[1:] not in CODES or not array.dtype.isnative or not array.flags.aligned:
            return None
        return cls(CODES[array.dtype.str[1:]], array.itemsize, [Chunk(len(array), array)])

    def overlaps(self, start: int, stop: int) -> Iterator[tuple[int, int, int]]:
        """The number of each chunk that has some of these rows, and where they begin and end in it."""
        first = 0
        for number, chunk in enumerate(self.chunks):
            if (begin := max(start - first, 0)) < (end := min(stop - first, chunk.count)):
                yield number, begin, end
            first += chunk.count

    def part(self, start: int, stop: int) -> "Column":
        return replace(self, chunks=[self.chunks[number].part(*rows) for number, *rows in self.overlaps(start, stop)])


@dataclass(frozen=True)
class Table:
    count: int
    columns: list[Column]
    has_rows: bool = False  # an input is a tuple of the columns' values, rather than the value of the only one
    on_host: Callable[[], Any] | None = None  # gives the same inputs as a list or a NumPy array
    card: int | None = None  # if the columns are in a GPU's memory
    owner: object = None  # keeps that memory alive
    row_dtype: np.dtype[Any] | None = None  # if the rows are those of an array

    def part(self, start: int, stop: int) -> "Table":
        columns = [column.part(start, stop) for column in self.columns]
        return Table(stop - start, columns, self.has_rows, None, self.card, self.owner, self.row_dtype)

    def downloaded(self, read: Callable[[int, NDArray[Any]], None]) -> "Table":
        """A copy on the host of columns that are on a GPU. Those that are interleaved are read together."""
        starts = [_place_on_device(column) for column in self.columns]
        spans: list[list[int]] = []
        for column, (address, stride) in sorted(zip(self.columns, starts, strict=True), key=lambda pair: pair[1]):
            low, high = sorted((address, address + (self.count - 1) * stride))
            if not spans or low > spans[-1][1]:
                spans.append([low, high])
            spans[-1][1] = high + column.size
        copies = [np.empty(high - low, np.uint8) for low, high in spans]
        for (low, _), copy in zip(spans, copies, strict=True):
            read(low, copy)
        columns = []
        for column, (address, stride) in zip(self.columns, starts, strict=True):
            number = bisect.bisect_right(spans, address, key=lambda span: span[0]) - 1
            moved = copies[number].ctypes.data + address - spans[number][0]
            columns.append(replace(column, chunks=[Chunk(self.count, (moved, stride))]))
        return replace(self, columns=columns, card=None, owner=copies)


def _place_on_device(column: Column) -> tuple[int, int]:
    """The address of its first value, and the bytes from one value to the next."""
    (chunk,) = column.chunks
    assert isinstance(chunk.values, tuple)
    return chunk.values
