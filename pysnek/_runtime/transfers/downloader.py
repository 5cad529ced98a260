"""Brings the results of a job's tasks from the device to the host."""

import gc
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pysnek import _core
from pysnek._base.errors import ResultError
from pysnek._base.shared import (
    ENDING_MASK,
    Ending,
)
from pysnek._base.structs import Words
from pysnek._devices.machine import Machine, Memory
from pysnek._formats.cells import Cells
from pysnek._image.programs import LoadedPrograms
from pysnek._serialize.capture.packer import collector_paused

# Decodes these outcomes and summaries, given the packed results.
Decode = Callable[[Words, Words, Words], list[Any]]

_DECODED_AT_ONCE, _GROWTH = 2048, 8
_MAX_EARLY_VALUES, _MAX_EARLY_WORDS = 1 << 22, 1 << 26


@dataclass
class ResultBuffers:
    """The tasks' results as the lanes wrote them. Batch and Ending in core_cu/runtime/job.h explain the words."""

    outcomes: Words
    summaries: Words
    packed: Words = field(default_factory=lambda: np.empty(0, np.uint64))
    early_values: list[Any] = field(default_factory=list)  # of the first tasks, decoded while the others ran
    kernel_seconds: float = 0.0
    collecting_seconds: float = 0.0  # the part of that which the average lane spent collecting
    cells: Cells | None = None  # if this is set, the outcomes and summaries may not have been read
    on_device: dict[str, Memory] = field(default_factory=dict)  # buffers that have not been downloaded, by name
    linked_programs: LoadedPrograms | None = None  # set if the image may have grown while the tasks ran
    is_over_budget: bool = False  # if so, the unfinished tasks have had no effects, and can be run later

    @classmethod
    def unfinished(cls, count: int) -> "ResultBuffers":
        return cls(np.zeros(count, np.uint64), np.zeros(count, np.uint64))

    def decode_more(self, decode: Decode, end: int) -> None:
        """Decodes values into `early_values` up to `end`.

        Python's cycle collector is run after each piece, while the new objects are still in the processor's cache.
        """
        collects = gc.isenabled()
        with collector_paused():
            for start in range(len(self.early_values), end, _DECODED_AT_ONCE):
                piece = slice(start, min(start + _DECODED_AT_ONCE, end))
                self.early_values += decode(self.outcomes[piece], self.summaries[piece], self.packed)
                if collects:
                    gc.collect(1)


class Downloader:
    """Fills a ResultBuffers, batch by batch. What has stopped changing is read while later slices run.

    Making Python objects costs about as much as the tasks do, so the host spends the rest of its wait on that.
    """

    def __init__(self, machine: Machine, buffers: ResultBuffers, decode: Decode | None) -> None:
        self._machine, self._buffers, self._decode = machine, buffers, decode
        self._outbox = self._outbox_read = self._outbox_settled = 0
        self._room = buffers.packed
        self.begin_batch(0, 0, 0)

    def begin_batch(self, first: int, outcomes: int, summaries: int) -> None:
        """Takes the index of the batch's first task, and the addresses of its outcomes and summaries."""
        self._first, self._outcomes, self._summaries = first, outcomes, summaries
        self._read = self._settled = first

    def _fetch(self, address: int, words: Words, start: int, end: int) -> Words:
        self._machine.read(address + 8 * (start - self._first), words[start:end])
        return words[start:end]

    def note_finished(self, limit: int) -> None:
        """Finds how many of the batch's first tasks have all finished, looking at up to `limit` more.

        Call it between slices.
        """
        end = min(self._settled + limit, len(self._buffers.summaries))
        summaries = self._fetch(self._summaries, self._buffers.summaries, self._settled, end)
        self._settled += len(summaries) if summaries.all() else int(summaries.argmin())

    def note_outbox(self, address: int, words: int) -> None:
        self._outbox, self._outbox_settled = address, words

    def _read_outbox(self) -> None:
        held, fresh = len(self._buffers.packed), self._outbox_settled - self._outbox_read
        if not fresh:
            return
        if held + fresh > len(self._room):
            # Pages cost nothing until they are written to.
            self._room = np.empty((held + fresh) * (_GROWTH if held + fresh < _MAX_EARLY_WORDS else 2), np.uint64)
            _core.copy_memory(self._room.ctypes.data, self._buffers.packed.ctypes.data, 8 * held)
        self._machine.read(self._outbox + 8 * self._outbox_read, self._room[held : held + fresh])
        self._buffers.packed, self._outbox_read = self._room[: held + fresh], self._outbox_settled

    def drain_outbox(self) -> int:
        """Reads the rest of the outbox, so that the lanes can fill it again.

        Returns how many words it has held in all.
        """
        self._read_outbox()
        self._outbox_read = self._outbox_settled = 0
        return len(self._buffers.packed)

    def end_batch(self, count: int) -> None:
        end = self._first + count
        self._fetch(self._outcomes, self._buffers.outcomes, self._read, end)
        self._fetch(self._summaries, self._buffers.summaries, self._settled, end)
        self._read = self._settled = end

    def cancel_early_decoding(self) -> None:
        self._decode, self._buffers.early_values = None, []

    @property
    def settled(self) -> int:
        return self._settled - self._first

    def work_ahead(self) -> bool:
        """Does a small piece of work, if there is any."""
        if self._read < self._settled:
            self._read_outbox()
            self._fetch(self._outcomes, self._buffers.outcomes, self._read, self._settled)
            self._read = self._settled
            return True
        buffers, start = self._buffers, len(self._buffers.early_values)
        piece = slice(start, min(start + _DECODED_AT_ONCE, self._read, _MAX_EARLY_VALUES))
        if self._decode is None or piece.stop <= start or len(buffers.packed) > _MAX_EARLY_WORDS:
            return False
        endings = buffers.summaries[piece] & np.uint64(ENDING_MASK)
        if ((endings == Ending.UNFINISHED) | (endings > Ending.OBJECTS)).any():
            self._decode = None
            return False
        try:
            buffers.decode_more(self._decode, piece.stop)
        except ResultError:
            self._decode = None
        return True
