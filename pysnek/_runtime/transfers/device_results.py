"""The results that one device holds: its tasks' outcomes and summaries, and its outbox of packed results."""

import numpy as np

from pysnek import _core
from pysnek._base.shared import Job
from pysnek._base.structs import Words
from pysnek._devices.buffers import Buffers
from pysnek._runtime.transfers.placement import Tasks, read_items
from pysnek._runtime.transfers.result_buffers import ResultBuffers

SHARE_FOR_A_BUFFER = 1 / 32  # of the free memory
_OUTBOX_WORDS = 1 << 25
_GRAIN_WORDS, _TASKS_WORTH_A_GRAIN = 512, 1 << 13


class DeviceResults:
    def __init__(self, workspace: Buffers, job: Job, buffers: ResultBuffers) -> None:
        self._workspace, self._machine, self._buffers = workspace, workspace.machine, buffers
        self._batch, self._outbox, count = job.batch, job.results, len(buffers.outcomes)
        self._read = self._settled = 0  # in the outbox; the words before `_settled` have stopped changing
        # The lanes count offsets as if no other device shared the job. From each start on, these are off by its shift.
        self._starts, self._shifts = [0], [0]
        self._make_outbox(min(_OUTBOX_WORDS, max(count * 64, 1 << 16)))
        if self._machine.warp_size == 1 and count >= _TASKS_WORTH_A_GRAIN:
            self._outbox.grain = min(_GRAIN_WORDS, self._outbox.capacity)

    def _make_outbox(self, words: int, least: int = 1) -> None:
        words = max(least, self._workspace.affordable("results", 8 * words, SHARE_FOR_A_BUFFER) // 8)
        self._outbox.words, self._outbox.capacity = self._workspace.buffer("results", 8 * words), words

    def begin_batch(self, count: int) -> None:
        self._batch.outcomes = self._workspace.buffer("outcomes", 8 * count)
        self._batch.summaries = self._workspace.buffer("summaries", 8 * count)

    @property
    def word_count(self) -> int:
        """The size of all the packed results that the device has made."""
        return self._outbox.drained + self._outbox.top

    def note_slice(self) -> None:
        self._settled = min(self._outbox.top, self._outbox.capacity)

    def grow_outbox(self) -> None:
        """If a result did not fit, empties the outbox and makes it larger. Call it between slices."""
        outbox = self._outbox
        if wanted := outbox.wanted:
            self.read_outbox()
            outbox.drained += self._settled
            outbox.top = outbox.wanted = self._read = self._settled = 0
            self._make_outbox(max(outbox.capacity, min(4 * outbox.capacity, _OUTBOX_WORDS)), wanted)

    def read_outbox(self) -> None:
        """Appends what has settled to the host's packed results."""
        if fresh := self._settled - self._read:
            start = self._outbox.drained + self._read
            if (shift := len(self._buffers.packed) - start) != self._shifts[-1]:
                self._starts.append(start)
                self._shifts.append(shift)
            self._machine.read(self._outbox.words + 8 * self._read, self._buffers.extend_packed(fresh))
            self._read = self._settled

    def read_outcomes(self, tasks: Tasks, outcomes: Words, summaries: Words) -> None:
        """Fills in these tasks' places in the batch's arrays. Call read_outbox() first."""
        own_outcomes = read_items(self._machine, self._batch.outcomes, tasks, outcomes)
        own_summaries = read_items(self._machine, self._batch.summaries, tasks, summaries)
        if self._shifts[-1]:
            starts, shifts = np.array(self._starts, np.uint64), np.array(self._shifts, np.uint64)
            _core.relocate_results(own_outcomes, own_summaries, starts, shifts)
            if not isinstance(tasks, slice):
                outcomes[tasks] = own_outcomes
