"""barrier() and allreduce(). The host only counts who has come, and hands values on: interpreters apply the operator.

Values are folded in the order of their interpreters, in shares of up to 1,024, and then the shares' results likewise.
"""

import itertools
from typing import Any

import numpy as np

from pysnek._base.shared import (
    FIRST_SUBTASK,
    Reason,
)
from pysnek._base.structs import Words
from pysnek._runtime.waiting.events import Requests, ids_of, joined, reasons_of
from pysnek._runtime.waiting.run_queue import HostRunQueue
from pysnek._serialize.answers import failure

_LARGEST_SHARE = 1024
_HEAP_PER_BYTE_FOLDED = 8


class _Gathering:
    """Interpreters that wait, with the value that each brought."""

    def __init__(self) -> None:
        self.pieces: list[Words] = []
        self.values: list[Any] = []
        self.count = 0

    def add(self, events: Words, values: list[Any]) -> None:
        self.pieces.append(events)
        self.values += values
        self.count += len(events)


class Collectives:
    def __init__(self, queue: HostRunQueue, members: int, heap_bytes: int, descending: bool) -> None:
        """With `descending`, the tasks' order is the reverse of their interpreters'."""
        self._queue, self._members, self._heap_bytes, self._descending = queue, members, heap_bytes, descending
        self._arrived, self._folded = _Gathering(), _Gathering()
        self._folding = 0  # how many were given a share
        self._not_folding: list[Words] = []  # those that wait for the folding

    @property
    def waiting(self) -> int:
        return self._arrived.count + self._folded.count + sum(map(len, self._not_folding))

    def _refuse(self, events: Words, why: str) -> None:
        self._queue.answer(events, [failure(RuntimeError(why))])

    def arrive(self, events: Words, requests: Requests) -> None:
        """Takes events that all have the same reason, which is BARRIER, REDUCE or FOLDED."""
        reason, are_subtasks = reasons_of(events[:1])[0], ids_of(events) >= FIRST_SUBTASK
        if reason == Reason.FOLDED and not self._folding:
            return self._refuse(events, "the allreduce() was given up")
        if are_subtasks.any():
            self._refuse(events[are_subtasks], "a subtask is no member of the group, and cannot wait at its barrier")
            events = events[~are_subtasks]
        gathering = self._folded if reason == Reason.FOLDED else self._arrived
        gathering.add(events, [] if reason == Reason.BARRIER else requests.values(events))
        if reason == Reason.FOLDED and gathering.count == self._folding:
            self._folded, self._folding = _Gathering(), 0
            self._reduce(gathering)
        elif reason != Reason.FOLDED and gathering.count == self._members:
            self._arrived = _Gathering()
            self._meet(gathering)

    def _meet(self, gathering: _Gathering) -> None:
        if len(gathering.values) == gathering.count:
            self._reduce(gathering)
        elif gathering.values:
            self._refuse(joined(gathering.pieces), "some interpreters called barrier() and others allreduce()")
        else:
            self._queue.answer(joined(gathering.pieces), [None])

    def _share_size(self, values: list[Any]) -> int:
        """How many values one interpreter can fold within its heap.

        Any value but a number is a tuple that holds a message.
        """
        if tuple not in set(map(type, values)):
            return _LARGEST_SHARE
        parts = itertools.chain.from_iterable(value for value in values if type(value) is tuple)
        largest = max((len(part) for part in parts if type(part) is bytes), default=1)
        return max(2, min(_LARGEST_SHARE, self._heap_bytes // (_HEAP_PER_BYTE_FOLDED * largest + 1)))

    def _reduce(self, gathering: _Gathering) -> None:
        events = joined(gathering.pieces)
        if len(events) == 1:
            everyone, self._not_folding = joined([events, *self._not_folding]), []
            return self._queue.answer(everyone, gathering.values)
        order = np.argsort(ids_of(events), kind="stable")[:: -1 if self._descending else 1]
        values, size = np.fromiter(gathering.values, object, len(events))[order], self._share_size(gathering.values)
        leaders = order[::size]
        self._not_folding.append(np.delete(events, leaders, axis=0))
        self._folding = len(leaders)
        self._queue.answer(
            events[leaders], [values[first : first + size].tolist() for first in range(0, len(values), size)]
        )

    def give_up(self) -> None:
        """Raises an error in every interpreter that waits. Call this when nothing else can run."""
        if self._folding:
            why = "the allreduce() can never finish: its operator failed in another interpreter"
        else:
            why = (
                f"the barrier can never be met: only {self._arrived.count:,} of the {self._members:,} interpreters "
                "came to it, and the others have finished, failed or were not given this command"
            )
        self._refuse(joined([*self._arrived.pieces, *self._folded.pieces, *self._not_folding]), why)
        self._arrived, self._folded, self._folding, self._not_folding = _Gathering(), _Gathering(), 0, []
