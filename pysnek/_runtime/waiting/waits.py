"""Keeps track of a job's waiting interpreters. Between slices it reads their events and queues their resumptions."""

import math
import time

import numpy as np

from pysnek._base.errors import Timeout
from pysnek._base.exiting import leave_if_exiting
from pysnek._base.shared import Reason
from pysnek._base.structs import Words
from pysnek._devices.machine import Machine
from pysnek._image.linker import IncrementalLinker
from pysnek._runtime.host.context import HostContext
from pysnek._runtime.job_spec import JobSpec
from pysnek._runtime.waiting.collectives import Collectives
from pysnek._runtime.waiting.events import Requests, reasons_of
from pysnek._runtime.waiting.run_queue import HostRunQueue
from pysnek._runtime.waiting.sleepers import Sleepers
from pysnek._runtime.waiting.subtasks import Subtasks

_MIN_UNDER_WAY, _MIN_UNDER_WAY_ON_A_BUDGET = 1 << 15, 256
# Slices are this short while tasks call the host, so that those which compute do not keep the callers waiting.
_SHORTEST_SLICE_SECONDS = 0.002
_SECONDS_BETWEEN_POLLS = 0.1


class Waits:
    def __init__(self, machine: Machine, spec: JobSpec) -> None:
        """`machine` is the job's first device."""
        self._spec = spec
        if spec.group is None:
            self.context = HostContext(machine, IncrementalLinker(spec.programs, spec.limits), spec.grants)
        else:
            self.context = spec.group.state.context
        self.queue = HostRunQueue(self.context.linker)
        self.host_was_called = False  # in the last slice
        self.begin_batch()

    def begin_batch(self) -> None:
        """Interpreters are known by their places in the batch, so nothing is kept from the last one."""
        spec, group, queue = self._spec, self._spec.group, self.queue
        self._sleepers, self._subtasks = Sleepers(queue), Subtasks(queue, self.context.linker, spec.limits.steps)
        members, descending = (spec.call_size, False) if group is None else (group.state.size, group.members.step < 0)
        self._collectives = Collectives(queue, members, 8 * spec.limits.heap_words, descending)

    @property
    def ready(self) -> int:
        """How many interpreters and new subtasks need only a lane."""
        return self.queue.pending

    @property
    def waiting(self) -> int:
        """How many tasks and subtasks are neither on a lane nor finished, apart from subtasks that no device has."""
        queued = self.queue.pending - self.queue.subtask_count
        return queued + self._sleepers.waiting + self._collectives.waiting + self._subtasks.waiting

    def room_for_new_tasks(self, lanes: int) -> int:
        """A task that has started takes memory until it ends, so new ones start only while few are under way."""
        fewest = _MIN_UNDER_WAY if self._spec.result_budget is None else _MIN_UNDER_WAY_ON_A_BUDGET
        return max(0, max(fewest, 8 * lanes) - self.queue.pending - self._subtasks.running)

    def _next_alarm(self) -> float:
        return min(self._sleepers.earliest, self._subtasks.earliest)

    def longest_slice(self) -> float:
        """How many seconds the next slice may last without keeping an interpreter waiting."""
        return max(0.0 if self.host_was_called else self._next_alarm() - time.monotonic(), _SHORTEST_SLICE_SECONDS)

    def _wake_those_due(self) -> None:
        now = time.monotonic()
        self._sleepers.wake(now)
        self._subtasks.send(now)

    def sleep_until_ready(self) -> bool:
        """Call this when no lane has work. It says whether any interpreter is left to run, and raises Timeout."""
        while not self.ready and self._next_alarm() < math.inf:
            if (left := self._spec.limits.seconds_left()) <= 0:
                raise Timeout("the timeout came while the tasks were waiting")
            leave_if_exiting()
            time.sleep(max(0.0, min(self._next_alarm() - time.monotonic(), left, _SECONDS_BETWEEN_POLLS)))
            self._wake_those_due()
        if not self.ready and self._collectives.waiting:
            self._collectives.give_up()
        return self.ready > 0

    def answer_events(self, events: Words, requests: Requests) -> None:
        """Deals with the events of a slice, and wakes the interpreters whose time has come. Raises Timeout."""
        reasons = reasons_of(events)
        present = np.flatnonzero(np.bincount(reasons)).tolist()
        for reason in present:
            self._answer(reason, events if len(present) == 1 else events[reasons == reason], requests)
        self.host_was_called = Reason.CALL in present
        self._wake_those_due()

    def _answer(self, reason: int, events: Words, requests: Requests) -> None:
        match reason:
            case Reason.IMPORT:
                self.queue.answer(events, list(map(self.context.linker.add_module, requests.values(events))))
            case Reason.CALL:
                self.queue.answer(events, self.context.services.answer_all(requests.pieces(events), self._spec.limits))
            case Reason.SLEEP:
                self._sleepers.add(events)
            case Reason.SUBTASKS:
                self._subtasks.request(events, requests)
            case Reason.PREEMPTED:
                self.queue.resume(events)
            case Reason.RETURNED | Reason.RAISED:
                self._subtasks.finish(events, requests)
            case _:
                self._collectives.arrive(events, requests)
