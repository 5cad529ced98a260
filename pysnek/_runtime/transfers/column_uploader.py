"""Takes a Table to the machine, piece by piece, while the tasks before them run."""

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pysnek._base import shared
from pysnek._base.shared import InputForm, InputSource
from pysnek._base.structs import Address, joined_bytes
from pysnek._devices.buffers import Buffers
from pysnek._formats.tables import Chunk, Table
from pysnek._runtime.transfers.host_inputs import HostInputs

_FIRST_PIECE, _LARGEST_PIECE = 1 << 18, 1 << 20
_ALIGNMENT = 16


def _arrays_of(chunk: Chunk) -> list[NDArray[Any] | None]:
    return [None if isinstance(chunk.values, tuple) else chunk.values, chunk.data, chunk.validity]


def _padded(array: NDArray[Any] | None) -> int:
    return 0 if array is None else (array.nbytes // _ALIGNMENT + 1) * _ALIGNMENT


class ColumnUploader:
    """Does for a Table what Uploader does for other inputs. Columns that are already on the device are not copied."""

    def __init__(self, buffers: Buffers, source: InputSource, host: HostInputs, table: Table, skipped: int) -> None:
        self._table, self._machine, self._host = table, buffers.machine, host
        self._in_place = table.card is not None or self._machine.card is None
        self._sent, self._piece = table.count if self._in_place else 0, _FIRST_PIECE
        self.ready = 0
        if table.card is not None:
            assert table.card == self._machine.card
            self._machine.synchronize()
        arrays = [array for column in table.columns for chunk in column.chunks for array in _arrays_of(chunk)]
        if self._in_place:
            places = iter([0 if array is None else array.ctypes.data for array in arrays])
        else:
            sizes = list(map(_padded, arrays))
            places = itertools.accumulate(sizes, initial=buffers.buffer("input words", sum(sizes)))
        self._places = [[(next(places), next(places), next(places)) for _ in column.chunks] for column in table.columns]
        source.form, source.columns, source.first = InputForm.COLUMNS, self._describe(buffers), skipped
        source.has_rows, source.row_length = table.has_rows, len(table.columns)

    def _describe(self, buffers: Buffers) -> Address:
        """Uploads the core's Column for each column, followed by all their Chunks."""
        columns = self._table.columns
        head_bytes = shared.Column.SIZE * len(columns)
        address = buffers.buffer("inputs", head_bytes + shared.Chunk.SIZE * sum(map(len, self._places)))
        heads: list[shared.Column] = []
        chunks: list[shared.Chunk] = []
        for column, places in zip(columns, self._places, strict=True):
            heads.append(
                shared.Column(
                    chunks=address + head_bytes + shared.Chunk.SIZE * len(chunks),
                    chunk_count=len(places),
                    code=ord(column.code),
                    size=column.size,
                    missing_is_nan=column.missing_is_nan,
                )
            )
            first = 0
            for chunk, (values, data, validity) in zip(column.chunks, places, strict=True):
                if isinstance(chunk.values, tuple):
                    values, stride = chunk.values
                else:
                    stride = chunk.values.strides[0] if self._in_place else column.size
                    data -= 0 if chunk.data is None else int(chunk.values[0])
                chunks.append(
                    shared.Chunk(
                        first_row=first,
                        values=values,
                        stride=stride,
                        data=data,
                        validity=0 if chunk.validity is None else validity,
                        first_bit=chunk.first_bit,
                    )
                )
                first += chunk.count
        return buffers.upload("inputs", joined_bytes([*heads, *chunks]))

    def begin_batch(self) -> None:
        self.ready = min(max(self._sent - self._host.first, 0), self._host.count)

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
        self.begin_batch()
        return True

    def send(self, count: int) -> None:
        while self.ready < min(count, self._host.count):
            self.work_ahead()
