"""Routes subtasks to lanes, and their results back. What it passes on are messages, which only interpreters open.

A request is (context, the number of the first call, the calls, what to wait for, until when). Its answer is a list
of (number, outcome) for the subtasks that have finished since the last, or None if none is left to wait for.
"""

import heapq
import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from pysnek._base.errors import StepLimitExceeded, Unsupported
from pysnek._base.shared import (
    ANY_SUBTASK,
    FIRST_SUBTASK,
    SMALL_INT_UNIT,
    EventWord,
    Reason,
    ResumeKind,
    ResumptionWord,
)
from pysnek._base.structs import Words
from pysnek._image.linker import IncrementalLinker
from pysnek._runtime.waiting.events import Requests, ids_of, reasons_of, with_kind
from pysnek._runtime.waiting.run_queue import HostRunQueue
from pysnek._serialize.answers import failure

STEPS_FOR_A_SUBTASK = 1000
DEEPEST = 200

# Subtasks start level by level, so a recursion with no end would use up its whole allowance before it got deep. Once a
# family is this large and deep with none returned, only its deepest launch goes ahead, to find the bottom.
_RUNAWAY_SIZE, _RUNAWAY_DEPTH, _SECONDS_FOR_A_PROBE = 4096, 6, 0.1


@dataclass(eq=False)
class _Family:
    """A task and all that descends from it."""

    root: int
    started: int = 0
    running: int = 0
    waiting: int = 0
    fatal_error: slice | None = None  # an uncatchable error that ends the task; its subtasks are then never resumed
    is_trusted: bool = False  # one has returned, or a probe has found work to do
    held: "list[_Launch]" = field(default_factory=list)
    probed_depth: int = 0  # the depth of the last probe


@dataclass(eq=False)
class _Parent:
    id: int
    family: _Family
    depth: int
    running: int = 0
    finished: list[tuple[int, Any]] = field(default_factory=list)
    event: list[int] | None = None  # while it waits
    wanted: int = ANY_SUBTASK
    until: float = math.inf


class _Launch(NamedTuple):
    parent: _Parent
    context: bytes
    first: int
    calls: list[bytes]
    steps: int


class Subtasks:
    def __init__(self, queue: HostRunQueue, linker: IncrementalLinker, max_steps: int) -> None:
        self._queue, self._linker, self._allowance = queue, linker, max_steps // STEPS_FOR_A_SUBTASK
        self._parents: dict[int, _Parent] = {}
        self._children: dict[int, tuple[_Parent, int]] = {}  # by id, with the parent's number for it
        self._families: dict[int, _Family] = {}
        self.running = 0
        self.waiting = 0  # the parents that wait for their subtasks
        self._timeouts: list[tuple[float, int]] = []
        self._next_id = FIRST_SUBTASK
        self._woken: list[list[int]] = []
        self._answers: list[Any] = []
        self._launches: list[_Launch] = []
        self._possible_runaways: dict[
            _Family, float
        ] = {}  # with the time at which each is trusted; inf if it has just asked

    @property
    def earliest(self) -> float:
        return min([self._timeouts[0][0] if self._timeouts else math.inf, *self._possible_runaways.values()])

    def _parent(self, task: int) -> _Parent:
        if task not in self._parents:
            if task >= FIRST_SUBTASK:
                above = self._children[task][0]
                self._parents[task] = _Parent(task, above.family, above.depth + 1)
            else:
                self._parents[task] = _Parent(task, self._families.setdefault(task, _Family(task)), 0)
        return self._parents[task]

    def _end(self, family: _Family, error: BaseException) -> None:
        family.fatal_error = failure(error, plainly=True)
        self.running, self.waiting = self.running - family.running, self.waiting - family.waiting
        if (root := self._parents.get(family.root)) is not None and root.event is not None:
            self._wake(root, family.fatal_error)

    def _count_waiting(self, family: _Family, change: int) -> None:
        if family.fatal_error is None:
            self.waiting, family.waiting = self.waiting + change, family.waiting + change

    def _wake(self, parent: _Parent, answer: Any) -> None:
        assert parent.event is not None
        self._woken.append(parent.event)
        self._answers.append(answer)
        self._count_waiting(parent.family, -1)
        parent.event, parent.until = None, math.inf
        if not parent.running and not parent.finished:
            self._parents.pop(parent.id, None)

    def _hand_over(self, parent: _Parent) -> None:
        finished, parent.finished = parent.finished, []
        self._wake(parent, finished if finished or parent.running else None)

    def _launch(self, parent: _Parent, context: bytes, first: int, calls: list[bytes], steps: int) -> None:
        if type(context) is not bytes or type(first) is not int or set(map(type, calls)) != {bytes}:
            raise TypeError("these are not messages")
        family = parent.family
        if parent.depth >= DEEPEST and family.held:
            return self._end(family, StepLimitExceeded(f"subtasks multiplied {DEEPEST} deep, and none has returned"))
        if parent.depth >= DEEPEST:
            raise RecursionError(f"subtasks may be nested only {DEEPEST} deep")
        if family.started + len(calls) > self._allowance:
            why = f"the task started more than {self._allowance} subtasks (max_steps / {STEPS_FOR_A_SUBTASK})"
            return self._end(family, StepLimitExceeded(why))
        parent.running, self.running = parent.running + len(calls), self.running + len(calls)
        family.started, family.running = family.started + len(calls), family.running + len(calls)
        launch = _Launch(parent, context, first, calls, steps)
        if family.is_trusted or family.started < _RUNAWAY_SIZE or parent.depth < _RUNAWAY_DEPTH:
            return self._launches.append(launch)
        family.held.append(launch)
        self._possible_runaways[family] = math.inf

    def _probe(self, family: _Family, now: float) -> None:
        held = family.held
        if family.fatal_error is None and not family.is_trusted:
            if self._possible_runaways[family] == math.inf:
                self._possible_runaways[family] = now + _SECONDS_FOR_A_PROBE
                deepest = max(range(len(held)), key=lambda place: held[place].parent.depth)
                if held[deepest].parent.depth > family.probed_depth:
                    family.probed_depth = held[deepest].parent.depth
                    self._launches.append(held.pop(deepest))
            if now < self._possible_runaways[family]:
                return
        self._launches += held if family.fatal_error is None else []
        family.held, family.is_trusted = [], True
        del self._possible_runaways[family]

    def request(self, events: Words, requests: Requests) -> None:
        for task, event, request in zip(ids_of(events).tolist(), events.tolist(), requests.values(events), strict=True):
            parent = self._parent(task)
            parent.event = event
            self._count_waiting(parent.family, 1)
            if parent.family.fatal_error is None:
                self._accept(parent, request, event[EventWord.STEPS_LEFT])
            elif task == parent.family.root:
                self._wake(parent, parent.family.fatal_error)

    def _accept(self, parent: _Parent, request: Any, steps: int) -> None:
        try:
            context, first, calls, wanted, until = request
            parent.wanted, parent.until = int(wanted), math.inf if until is None else until / 1e9
            if calls:
                self._launch(parent, context, first, calls, steps)
        except Exception as problem:
            return self._wake(parent, failure(problem, plainly=True))
        if parent.family.fatal_error is not None:
            parent.until = math.inf
        elif not parent.running or any(parent.wanted in (ANY_SUBTASK, number) for number, _ in parent.finished):
            self._hand_over(parent)
        elif parent.until < math.inf:
            heapq.heappush(self._timeouts, (parent.until, parent.id))

    def finish(self, events: Words, requests: Requests) -> None:
        """Takes the events of subtasks that ended.

        Either all returned, or all raised an error that they could not send as a message.
        """
        returned = reasons_of(events[:1])[0] == Reason.RETURNED
        ready: dict[_Parent, None] = {}
        for task, outcome in zip(ids_of(events).tolist(), requests.values(events) if returned else events, strict=True):
            parent, number = self._children.pop(task)
            self._parents.pop(task, None)
            if parent.family.fatal_error is not None:
                continue
            if not returned:
                if isinstance(error := requests.error(outcome), StepLimitExceeded | Unsupported):
                    self._end(parent.family, error)
                    continue
                outcome = failure(error, plainly=True)
            parent.running, parent.family.running = parent.running - 1, parent.family.running - 1
            self.running, parent.family.is_trusted = self.running - 1, True
            parent.finished.append((number, outcome))
            if not parent.running or parent.wanted in (ANY_SUBTASK, number):
                ready[parent] = None
        for parent in ready:
            if parent.event is not None and parent.family.fatal_error is None:
                self._hand_over(parent)

    def send(self, now: float) -> None:
        while self._timeouts:
            until, task = self._timeouts[0]
            parent = self._parents.get(task)
            if parent is not None and parent.until == until and parent.family.fatal_error is None:
                if until > now:
                    break
                self._hand_over(parent)
            heapq.heappop(self._timeouts)
        if self._woken:
            self._queue.answer(np.array(self._woken, np.uint64), self._answers)
            self._woken, self._answers = [], []
        for family in list(self._possible_runaways):
            self._probe(family, now)
        if self._launches:
            self._send_launches()

    def _send_launches(self) -> None:
        messages: list[bytes] = []
        rows = []
        for parent, context, first, calls, steps_left in self._launches:
            for number in range(first, first + len(calls)):
                self._children[self._next_id], self._next_id = (parent, number), self._next_id + 1
            rows.append((len(messages), len(calls), steps_left))
            messages += [context, *calls]
        packed, (places, counts, steps), self._launches = self._linker.pack_answers(messages), np.array(rows).T, []
        resumptions = np.empty((counts.sum(), ResumptionWord.COUNT), np.uint64)
        resumptions[:, ResumptionWord.ID] = with_kind(
            np.arange(self._next_id - len(resumptions), self._next_id, dtype=np.uint64), ResumeKind.SUBTASK
        )
        resumptions[:, ResumptionWord.SLOT], resumptions[:, ResumptionWord.SPAN] = (
            np.repeat(packed.spans[places], counts),
            np.delete(packed.spans, places),
        )
        resumptions[:, ResumptionWord.VALUE] = np.repeat(steps * SMALL_INT_UNIT, counts)
        self._queue.add_subtasks(resumptions, packed.words)
