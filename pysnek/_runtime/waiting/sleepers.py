"""Interpreters that are in time.sleep(). Each has asked for a time on the host's monotonic clock."""

import math

import numpy as np

from pysnek._base.shared import (
    SMALL_INT_UNIT,
    EventWord,
)
from pysnek._base.structs import Words
from pysnek._runtime.waiting.events import joined
from pysnek._runtime.waiting.run_queue import HostRunQueue


def _times(events: Words) -> "np.typing.NDArray[np.float64]":
    return (events[:, EventWord.OUTCOME] // np.uint64(SMALL_INT_UNIT)) / 1e9


class Sleepers:
    def __init__(self, queue: HostRunQueue) -> None:
        self._queue = queue
        self._pieces: list[Words] = []
        self.earliest = math.inf
        self.waiting = 0

    def add(self, events: Words) -> None:
        self._pieces.append(events)
        self.earliest, self.waiting = min(self.earliest, float(_times(events).min())), self.waiting + len(events)

    def wake(self, now: float) -> None:
        if now >= self.earliest:
            events = joined(self._pieces)
            due = _times(events) <= now
            self._pieces, self.earliest, self.waiting = [], math.inf, 0
            self._queue.answer(events[due], [None])
            if not due.all():
                self.add(events[~due])
