"""The host's side of moving running tasks between devices, which core_cu/runtime/migration.h describes."""

from typing import NamedTuple

import numpy as np

from pysnek._base.shared import AGE_CLASSES, FIRST_SUBTASK, ArrivalWord, Departures, DepartureWord, RunQueue
from pysnek._base.structs import Words
from pysnek._devices.buffers import Buffers
from pysnek._devices.machine import Memory

_MAX_DEPARTURES, _MAX_DEPARTURE_WORDS, _MIN_DEPARTURE_WORDS = 1 << 16, 1 << 22, 1 << 17
_SHARE_FOR_DEPARTURES = 1 / 32  # of the free memory


class Migrant(NamedTuple):
    id: int  # as in ResumeState
    words: Words | None  # its interpreter, or None if it starts from its beginning


class Selection(NamedTuple):
    """Which tasks leave a device. See Departures in core_cu/runtime/job.h."""

    age_class: int = AGE_CLASSES
    quota: int = 0
    steps_worth_a_word: int = 0


EVERY_TASK = Selection(0, _MAX_DEPARTURES)


def task_indices(migrants: list[Migrant]) -> list[int]:
    """Their places in the batch. Subtasks have none."""
    return [migrant.id for migrant in migrants if migrant.id < FIRST_SUBTASK]


def make_room_for_departures(buffers: Buffers, departures: Departures, lanes: int) -> None:
    """This is done before any task starts, since tasks may have to leave for want of memory."""
    departures.max_count = min(lanes, _MAX_DEPARTURES)
    departures.rows = buffers.buffer("departures", 8 * DepartureWord.COUNT * departures.max_count)
    size = buffers.affordable("departing words", 8 * _MAX_DEPARTURE_WORDS, _SHARE_FOR_DEPARTURES)
    departures.capacity = max(size // 8, _MIN_DEPARTURE_WORDS)
    departures.words = buffers.buffer("departing words", 8 * departures.capacity)


def read_departures(buffers: Buffers, departures: Departures) -> list[Migrant]:
    """Call it straight after an export, while the blocks that the tasks gave back still hold their heaps."""
    machine, count = buffers.machine, min(departures.count, departures.max_count)
    rows = machine.view(departures.rows, count * DepartureWord.COUNT, np.dtype(np.uint64))
    machine.read(departures.words, words := np.empty(min(departures.top, departures.capacity), np.uint64))
    migrants = []
    for row in rows.reshape(count, DepartureWord.COUNT).tolist():
        own = words[row[DepartureWord.PLACE] : row[DepartureWord.PLACE] + row[DepartureWord.WORDS]]
        heap_words, collected_words = row[DepartureWord.HEAP_WORDS], row[DepartureWord.COLLECTED_WORDS]
        if heap_words or collected_words:
            head, own = own, np.empty(len(own) + heap_words + collected_words, np.uint64)
            own[: len(head)] = head
            machine.read(row[DepartureWord.HEAP], own[len(head) : len(head) + heap_words])
            machine.read(row[DepartureWord.COLLECTED], own[len(head) + heap_words :])
        migrants.append(Migrant(row[DepartureWord.ID], own if len(own) else None))
    return migrants


class Arrivals:
    """The tasks that have been sent to a device, until its lanes have loaded them."""

    def __init__(self, buffers: Buffers) -> None:
        self._buffers = buffers
        self.waiting: list[Migrant] = []
        self._shared: list[Memory | None] = []  # for the first of those that wait
        self._being_read: list[Memory | None] = []

    def offer(self, queue: RunQueue, count: int) -> None:
        """Puts the first `count` of them in the run queue."""
        queue.arrival_count = count
        if not count:
            return
        share = self._buffers.machine.share
        self._shared += [
            None if words is None else share(words) for _, words in self.waiting[len(self._shared) : count]
        ]
        rows = np.empty((count, ArrivalWord.COUNT), np.uint64)
        rows[:, ArrivalWord.ID] = [migrant.id for migrant in self.waiting[:count]]
        rows[:, ArrivalWord.WORDS] = [memory.address if memory else 0 for memory in self._shared[:count]]
        queue.arrivals = self._buffers.upload("arrivals", rows)

    def note_slice(self, taken: int, are_all_read: bool) -> list[Migrant]:
        """Gives those that lanes have taken."""
        self._being_read = [] if are_all_read else self._being_read + self._shared[:taken]
        migrants = self.waiting[:taken]
        del self.waiting[:taken], self._shared[:taken]
        return migrants
