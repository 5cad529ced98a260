"""Takes a Table to the machine, piece by piece, while the tasks before them run."""

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pysnek._base.layout import INPUT_FORM
from pysnek._devices.buffers import Buffers
from pysnek._formats.tables import Chunk, Table

_COLUMN_WORDS, _CHUNK_WORDS = 5, 6
_FIRST_PIECE, _LARGEST_PIECE = 1 << 18, 1 << 20
_ALIGNMENT = 16


def _arrays_of(chunk: Chunk) -> list[NDArray[Any] | None]:
    return [None if isinstance(chunk.values, tuple) else chunk.values, chunk.data, chunk.validity]


def _padded(array: NDArray[Any] | None) -> int:
    return 0 if array is None else (array.nbytes // _ALIGNMENT + 1) * _ALIGNMENT


class ColumnUploader:
    """Has the part of a Uploader. Lanes read a GPU's arrays in place, and on the CPU the host's."""

    def __init__(self, buffers: Buffers, table: Table, skipped: int) -> None:
        self._table, self._machine = table, buffers.machine
        self._in_place = table.card is not None or self._machine.card is None
        self._sent, self._piece = table.count if self._in_place else 0, _FIRST_PIECE
        self.ready = self._first = self._count = 0
        if table.card is not None:
            self._machine.synchronize()
        arrays = [array for column in table.columns for chunk in column.chunks for array in _arrays_of(chunk)]
        if self._in_place:
            places = iter([0 if array is None else array.ctypes.data for array in arrays])
        else:
            sizes = list(map(_padded, arrays))
            places = itertools.accumulate(sizes, initial=buffers.buffer("input words", sum(sizes)))
        self._places = [[(next(places), next(places), next(places)) for _ in column.chunks] for column in table.columns]
        self.fields = {
            "input_form": INPUT_FORM["Columns"],
            "inputs": self._describe(buffers),
            "input_detail": len(table.columns) + 1 if table.has_rows else 0,
            "first_input": skipped,
        }

    def _describe(self, buffers: Buffers) -> int:
        columns = self._table.columns
        head_words = _COLUMN_WORDS * len(columns)
        address = buffers.buffer("inputs", 8 * (head_words + _CHUNK_WORDS * sum(map(len, self._places))))
        heads: list[int] = []
        rows: list[int] = []
        for column, places in zip(columns, self._places, strict=True):
            chunks = address + 8 * (head_words + len(rows))
            heads += chunks, len(places), ord(column.code), column.size, int(column.missing_is_nan)
            first = 0
            for chunk, (values, data, validity) in zip(column.chunks, places, strict=True):
                if isinstance(chunk.values, tuple):
                    values, stride = chunk.values
                else:
                    stride = chunk.values.strides[0] if self._in_place else column.size
                    data -= 0 if chunk.data is None else int(chunk.values[0])
                rows += first, values, stride, data, 0 if chunk.validity is None else validity, chunk.first_bit
                first += chunk.count
        return buffers.upload("inputs", np.array([word % 2**64 for word in (*heads, *rows)], np.uint64))

    def begin_batch(self, first: int, count: int) -> None:
        self._first, self._count = first, count
        self.ready = min(max(self._sent - first, 0), count)

    def _send_rows(self, chunk: Chunk, places: tuple[int, int, int], start: int, stop: int) -> None:
        if isinstance(chunk.values, tuple):
            return
        values, data, _ = _arrays_of(chunk.part(start, stop))
        self._write(places[0] + start * chunk.values.itemsize, values)
        if data is not None:
            self._write(places[1] + int(chunk.values[start] - chunk.values[0]), data)
        if start == 0:
            self._write(places[2], chunk.validity)

    def _write(self, address: int, array: NDArray[Any] | None) -> None:
        if array is not None and array.size:
            self._machine.write(address, np.ascontiguousarray(array))

    def work_ahead(self) -> bool:
        if self._sent == self._table.count:
            return False
        stop = min(self._sent + self._piece, self._table.count)
        for column, places in zip(self._table.columns, self._places, strict=True):
            for number, begin, end in column.overlaps(self._sent, stop):
                self._send_rows(column.chunks[number], places[number], begin, end)
        self._sent, self._piece = stop, min(2 * self._piece, _LARGEST_PIECE)
        self.begin_batch(self._first, self._count)
        return True

    def send(self, count: int) -> None:
        while self.ready < min(count, self._count):
            self.work_ahead()
