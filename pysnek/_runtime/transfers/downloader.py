"""Gathers the results of a job's tasks from its devices."""

from dataclasses import replace

import numpy as np

from pysnek._base.errors import ResultError
from pysnek._base.shared import ENDING_MASK, Ending
from pysnek._runtime.transfers.device_results import DeviceResults
from pysnek._runtime.transfers.placement import NOWHERE, Placement
from pysnek._runtime.transfers.result_buffers import DECODED_AT_ONCE, Decode, ResultBuffers

_MAX_EARLY_VALUES, _MAX_EARLY_WORDS = 1 << 22, 1 << 26
_READ_AT_ONCE, _DECODED_WORDS_AT_ONCE = 1 << 19, 1 << 16


class Downloader:
    """Fills a ResultBuffers, batch by batch. What has stopped changing is read while later slices run.

    Making Python objects costs about as much as the tasks do, so the host spends the rest of its wait on that.
    """

    def __init__(self, buffers: ResultBuffers, decode: Decode | None) -> None:
        self._buffers, self._decode = buffers, decode
        self.devices: list[DeviceResults] = []

    def begin_batch(self, first: int, placement: Placement) -> None:
        self._first, self._placement = first, placement
        self.finished = self._read = 0  # counts of the batch's first tasks; the scheduler advances `finished`

    def _fetch(self, buffers: ResultBuffers, start: int, stop: int) -> None:
        outcomes, summaries = buffers.outcomes[self._first :], buffers.summaries[self._first :]
        for device in self.devices:
            device.read_outbox()
        for number, tasks in self._placement.parts(start, stop):
            if number == NOWHERE:
                summaries[tasks] = Ending.UNFINISHED
            else:
                self.devices[number].read_outcomes(tasks, outcomes, summaries)

    def end_batch(self, count: int) -> None:
        """No slice may be running."""
        self._fetch(self._buffers, self._read, count)
        self.finished = self._read = count

    def results_so_far(self) -> ResultBuffers:
        """A copy of the results of a job with one batch. No slice may be running."""
        so_far = ResultBuffers.unfinished(count := len(self._buffers.outcomes))
        self._fetch(so_far, 0, count)
        return replace(so_far, packed=self._buffers.packed)

    def cancel_early_decoding(self) -> None:
        self._decode, self._buffers.early_values = None, []

    def _next_piece(self) -> range:
        start, read = len(self._buffers.early_values), self._first + self._read
        if self._decode is None or len(self._buffers.packed) > _MAX_EARLY_WORDS:
            return range(0)
        # A piece is short, so that a device whose slice ends meanwhile is not kept waiting.
        size = min(DECODED_AT_ONCE, 1 + _DECODED_WORDS_AT_ONCE * read // (len(self._buffers.packed) + 1))
        return range(start, min(start + size, read, _MAX_EARLY_VALUES))

    @property
    def has_work(self) -> bool:
        return self._read < self.finished or bool(self._next_piece())

    def work_ahead(self) -> bool:
        """Does a small piece of work, if there is any."""
        if self._read < self.finished:
            start, self._read = self._read, min(self.finished, self._read + _READ_AT_ONCE)
            self._fetch(self._buffers, start, self._read)
            return True
        if self._decode is None or not (piece := self._next_piece()):
            return False
        endings = self._buffers.summaries[piece.start : piece.stop] & np.uint64(ENDING_MASK)
        if ((endings == Ending.UNFINISHED) | (endings > Ending.OBJECTS)).any():
            self._decode = None
            return False
        try:
            self._buffers.decode_more(self._decode, piece.stop)
        except ResultError:
            self._decode = None
        return True
