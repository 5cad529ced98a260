"""Records which device has the result of each task of a batch. Devices are known by their numbers in the job."""

import bisect
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pysnek._devices.machine import Machine

# Some of a batch's tasks, as NumPy indexes them. An array is in ascending order.
Tasks = slice | NDArray[np.intp]
NOWHERE = -1  # in place of the device of a task that is between two
_NEVER_MOVED, _FIRST_DEVICE = 0, 2


class _Segment(NamedTuple):
    start: int
    stop: int
    device: int


class Placement:
    def __init__(self, count: int) -> None:
        self._count = count
        self._segments: list[_Segment] = []  # where the tasks were first taken, in order
        self._moves: NDArray[np.int8] | None = None  # for each task, _FIRST_DEVICE + where it has moved to

    def note_started(self, tasks: range, device: int) -> None:
        segments, place = self._segments, bisect.bisect(self._segments, (tasks.start,))
        if place and segments[place - 1][1:] == (tasks.start, device):
            segments[place - 1] = _Segment(segments[place - 1].start, tasks.stop, device)
        elif tasks:
            segments.insert(place, _Segment(tasks.start, tasks.stop, device))

    def note_moved(self, tasks: list[int], device: int) -> None:
        if tasks:
            self._moves = np.zeros(self._count, np.int8) if self._moves is None else self._moves
            self._moves[tasks] = _FIRST_DEVICE + device

    def parts(self, start: int, stop: int) -> Iterator[tuple[int, Tasks]]:
        """The devices of these tasks, leaving out those that never started. A later part overrules an earlier one."""
        for place in range(max(bisect.bisect(self._segments, (start,)) - 1, 0), len(self._segments)):
            segment = self._segments[place]
            if segment.start >= stop:
                break
            if max(start, segment.start) < min(stop, segment.stop):
                yield segment.device, slice(max(start, segment.start), min(stop, segment.stop))
        if self._moves is not None:
            moved = start + np.flatnonzero(self._moves[start:stop] != _NEVER_MOVED)
            moves = self._moves[moved]
            for move in set(moves.tolist()):
                yield move - _FIRST_DEVICE, moved[moves == move]


def read_items(machine: Machine, address: int, tasks: Tasks, destination: NDArray[Any]) -> NDArray[Any]:
    """Copies these tasks' items from an array on a device to the same places in `destination`, and gives them.

    They are a view of `destination` if the tasks are a slice, and otherwise a copy.
    """
    size = destination.itemsize
    if isinstance(tasks, slice):
        machine.read(address + size * tasks.start, destination[tasks])
    else:
        first, last = int(tasks[0]), int(tasks[-1])
        destination[tasks] = machine.view(address + size * first, last - first + 1, destination.dtype)[tasks - first]
    return destination[tasks]
