"""The host's side of moving running tasks between devices, which core_cu/runtime/migration.h describes."""

from typing import NamedTuple

import numpy as np

from pysnek._base.shared import AGE_CLASSES, FIRST_SUBTASK, ArrivalWord, Departures, DepartureWord, RunQueue
from pysnek._base.structs import Words
from pysnek._devices.buffers import Buffers
from pysnek._devices.cpu import host_view
from pysnek._devices.machine import Machine, Memory

_MAX_DEPARTURES, _MAX_DEPARTURE_WORDS, _MIN_DEPARTURE_WORDS = 1 << 16, 1 << 22, 1 << 17
_SHARE_FOR_DEPARTURES = 1 / 32  # of the free memory


class Migrant(NamedTuple):
    id: int  # as in ResumeState
    # Where its interpreter is in the host's memory. Without one, it starts from its beginning.
    address: int = 0
    words: int = 0
    owner: Words | None = None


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
    rows, start = rows.reshape(count, DepartureWord.COUNT), words.ctypes.data
    is_large = (rows[:, DepartureWord.HEAP_WORDS] | rows[:, DepartureWord.COLLECTED_WORDS]) > 0
    small = rows[~is_large][:, [DepartureWord.ID, DepartureWord.PLACE, DepartureWord.WORDS]].tolist()
    migrants = [Migrant(task, start + 8 * place, size, words) if size else Migrant(task) for task, place, size in small]
    return [_with_large_heap(machine, row, words) for row in rows[is_large].tolist()] + migrants


def _with_large_heap(machine: Machine, row: list[int], words: Words) -> Migrant:
    head, heap = row[DepartureWord.WORDS], row[DepartureWord.HEAP_WORDS]
    whole = np.empty(head + heap + row[DepartureWord.COLLECTED_WORDS], np.uint64)
    whole[:head] = words[row[DepartureWord.PLACE] :][:head]
    machine.read(row[DepartureWord.HEAP], whole[head : head + heap])
    machine.read(row[DepartureWord.COLLECTED], whole[head + heap :])
    return Migrant(row[DepartureWord.ID], whole.ctypes.data, len(whole), whole)


class Arrivals:
    """The tasks that have been sent to a device, until its lanes have loaded them."""

    def __init__(self, buffers: Buffers) -> None:
        self._buffers = buffers
        self.waiting: list[Migrant] = []
        self._being_read: list[Migrant | Memory] = []  # what lanes may still be copying from

    def _address_of(self, migrant: Migrant) -> int:
        if self._buffers.machine.card is None or not migrant.words:
            return migrant.address
        memory = self._buffers.machine.share(host_view(migrant.address, migrant.words, np.dtype(np.uint64)))
        self._being_read.append(memory)
        return memory.address

    def offer(self, queue: RunQueue, count: int) -> None:
        """Puts the first `count` of them in the run queue."""
        queue.arrival_count = count
        if count:
            rows = np.empty((count, ArrivalWord.COUNT), np.uint64)
            rows[:, ArrivalWord.ID] = [migrant.id for migrant in self.waiting[:count]]
            rows[:, ArrivalWord.WORDS] = list(map(self._address_of, self.waiting[:count]))
            queue.arrivals = self._buffers.upload("arrivals", rows)

    def note_slice(self, taken: int, are_all_read: bool) -> list[Migrant]:
        """Gives those that lanes have taken."""
        migrants = self.waiting[:taken]
        del self.waiting[:taken]
        self._being_read = [] if are_all_read else self._being_read + migrants
        return migrants
