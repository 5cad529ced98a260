"""Takes a batch's inputs from the host's memory to a device. The CPU's lanes read them where they are."""

import numpy as np

from pysnek._base.shared import InputForm, InputSource, PackedInputWord
from pysnek._devices.buffers import Buffers
from pysnek._devices.cpu import host_view
from pysnek._runtime.transfers.host_inputs import HostInputs, Objects

_ROW_BYTES = 8 * PackedInputWord.COUNT


class Uploader:
    def __init__(self, buffers: Buffers, source: InputSource, host: HostInputs, skipped: int) -> None:
        """Keeps `source` up to date. `skipped` is the index that the first of the inputs has among all the call's."""
        self._buffers, self._source, self._host, self._skipped = buffers, source, host, skipped
        self._in_place, inputs = buffers.machine.card is None, host.inputs
        self.ready = self._sent_words = 0  # the first `ready` inputs of the batch are on the device
        source.form = InputForm.PACKED if isinstance(inputs, Objects) else inputs.form
        if isinstance(inputs, Objects):
            return
        if inputs.form == InputForm.RANGE:
            source.range_start = inputs.numbers.start - skipped * inputs.numbers.step
            source.range_step = inputs.numbers.step
        elif inputs.array.ndim == 2:
            source.has_rows, source.row_length = True, inputs.array.shape[1]

    def begin_batch(self) -> None:
        host, source, buffers = self._host, self._source, self._buffers
        source.first, self.ready, self._sent_words = self._skipped + host.first, host.count, 0
        if source.form == InputForm.PACKED:
            source.packed = host.rows if self._in_place else buffers.buffer("inputs", _ROW_BYTES * host.count)
            source.packed_words, self.ready = 0, 0
        elif source.form != InputForm.RANGE:
            source.elements = host.elements.ctypes.data if self._in_place else buffers.upload("inputs", host.elements)

    def _has_room(self) -> bool:
        return bool(self._source.packed_words) and 8 * self._host.word_count <= self._buffers.held_bytes("input words")

    def _copy(self, destination: int, source: int, start: int, stop: int) -> None:
        self._buffers.machine.write(destination + start, host_view(source + start, stop - start, np.dtype(np.uint8)))

    def work_ahead(self) -> bool:
        """Sends what has been packed since the last time, unless there is nothing or the buffer must first grow."""
        host, source = self._host, self._source
        if self._in_place or self.ready == host.ready or not self._has_room():
            return False
        self._copy(source.packed, host.rows, _ROW_BYTES * self.ready, _ROW_BYTES * host.ready)
        self._copy(source.packed_words, host.words, 8 * self._sent_words, 8 * host.word_count)
        self.ready, self._sent_words = host.ready, host.word_count
        return True

    def send(self, count: int) -> None:
        """Sends at least the batch's first `count` inputs, as far as they are packed. Call it between slices."""
        host, source = self._host, self._source
        if source.form != InputForm.PACKED:
            return
        if self._in_place:
            source.packed_words, self.ready = host.words, host.ready
        elif not self._has_room():
            fits = 8 * host.word_count <= self._buffers.held_bytes("input words")
            source.packed_words = self._buffers.buffer("input words", 0 if fits else 8 * host.word_forecast)
            self.ready = self._sent_words = 0
        self.work_ahead()
