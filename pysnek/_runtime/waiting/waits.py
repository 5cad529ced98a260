"""Keeps track of a job's waiting interpreters. Between slices it reads their events and queues their resumptions."""

import contextlib
import math
import time
from collections.abc import Iterator

import numpy as np

from pysnek._base.environment import REQUEST, read_variable
from pysnek._base.errors import Timeout
from pysnek._base.exiting import leave_if_exiting
from pysnek._base.shared import SLOT_CLASSES, EventWord, Job, Preemption, Reason
from pysnek._base.structs import Address, Words
from pysnek._image.linker import IncrementalLinker, entry_points
from pysnek._runtime.host.context import GroupCommand, HostContext
from pysnek._runtime.job_spec import JobSpec
from pysnek._runtime.memory.arena import HostArena
from pysnek._runtime.memory.workspace import Workspace
from pysnek._runtime.waiting.collectives import Collectives
from pysnek._runtime.waiting.events import Requests, reasons_of
from pysnek._runtime.waiting.interruptions import Interruptions
from pysnek._runtime.waiting.run_queue import HostRunQueue
from pysnek._runtime.waiting.sleepers import Sleepers
from pysnek._runtime.waiting.subtasks import Subtasks

_FIRST_OUTBOX_WORDS, _LARGEST_OUTBOX_WORDS = 1 << 16, 1 << 25
_MIN_UNDER_WAY, _MIN_UNDER_WAY_ON_A_BUDGET = 1 << 15, 256
# Slices are this short while tasks call the host, so that those which compute do not keep the callers waiting.
_SHORTEST_SLICE_SECONDS = 0.002
_SECONDS_BETWEEN_POLLS = 0.1


class Waits:
    def __init__(self, workspace: Workspace, job: Job, spec: JobSpec) -> None:
        """Gives the Job what its tasks need in order to wait."""
        self._workspace, self._machine, self._job, self._spec = workspace, workspace.machine, job, spec
        machine, waiting = workspace.machine, job.waiting
        self._arenas = [(HostArena(machine), waiting.arena)]
        if spec.group is None:
            self.context = HostContext(machine, IncrementalLinker(spec.programs, spec.limits), spec.grants)
        else:
            self.context = spec.group.state.context
            self._describe_group(spec.group)
        self.interruptions = Interruptions()
        self.is_consistent = True  # false if an exception has left the host's copy of the Job behind the lanes'
        self.host_was_called = False  # in the last slice
        size = 8 * SLOT_CLASSES * machine.most_warps * machine.warp_size
        waiting.free_slots, waiting.subtask_starter = workspace.buffer("free slots", size), entry_points().subtask
        machine.clear(waiting.free_slots, size)
        self._make_outbox(min(_LARGEST_OUTBOX_WORDS, max(_FIRST_OUTBOX_WORDS, 16 * spec.task_count)))
        self.begin_batch()

    def _describe_group(self, command: GroupCommand) -> None:
        job, group, state = self._job, self._job.group, command.state
        job.member_count, job.signing_key = state.size, state.signing_key
        job.limits.heap_slack, job.lanes.run_same_program = command.heap_slack, command.is_uniform
        group.slots, group.starter, group.command = state.slots.address, entry_points().command, command.word
        group.first_member, group.member_step = command.members.start, command.members.step
        if state.context.files is not None:
            state.context.files.describe(group)
        self._arenas.append((state.arena, group.arena))

    def _make_outbox(self, words: int) -> None:
        outbox = self._job.waiting.requests
        outbox.words, outbox.capacity = self._workspace.buffer("requests", 8 * words), words

    def begin_batch(self) -> None:
        """Interpreters are known by their places in the batch, so nothing is kept from the last one."""
        linker, limits, group = self.context.linker, self._spec.limits, self._spec.group
        self._queue = queue = HostRunQueue(self._workspace, linker)
        self._sleepers, self._subtasks = Sleepers(queue), Subtasks(queue, linker, limits.steps)
        descending = group is not None and group.members.step < 0
        self._collectives = Collectives(queue, self._job.member_count, 8 * limits.heap_words, descending)

    @property
    def ready(self) -> int:
        """How many interpreters and new subtasks need only a lane."""
        return self._queue.pending

    @property
    def unfinished(self) -> int:
        """About how many tasks have started, and are now neither on a lane nor finished."""
        return self._queue.pending + self._sleepers.waiting + self._collectives.waiting + self._subtasks.running

    def room_for_new_tasks(self) -> int:
        """A task that has started takes memory until it ends, so new ones start only while few are under way."""
        fewest = _MIN_UNDER_WAY if self._spec.result_budget is None else _MIN_UNDER_WAY_ON_A_BUDGET
        return max(0, max(fewest, 8 * self._job.lanes.count) - self._queue.pending - self._subtasks.running)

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

    @contextlib.contextmanager
    def around_slice(self, preemption: int) -> Iterator[None]:
        """Adds the resumptions to the Job's run queue for one slice, and afterwards notes which were taken."""
        job, queue, waiting = self._job, self._job.queue, self._job.waiting
        waiting.answers = 0
        if preemption != Preemption.FINAL:
            self._queue.upload(queue, waiting)
        if preemption < Preemption.ALL:
            queue.end += self._queue.offered
        job.image = self._workspace.upload_image(self.context.linker.image)
        job.arrays, job.array_count = self.context.arrays.upload()
        waiting.events = self._workspace.buffer("events", 8 * EventWord.COUNT * (queue.end + job.lanes.count))
        waiting.preemption = preemption
        waiting.event_count = waiting.tickets = waiting.unread = waiting.requests.top = waiting.requests.wanted = 0
        self.interruptions.hold()
        try:
            self.is_consistent = False
            for arena, fields in self._arenas:
                arena.lend(fields)
            yield
            for arena, fields in self._arenas:
                arena.take_back(fields)
            self._queue.note_taken(max(0, min(queue.next, queue.end) - queue.new_count))
            self.is_consistent = True
        finally:
            self.interruptions.release()

    def _read(self, address: Address, count: int) -> Words:
        words = np.empty(count, np.uint64)
        if count:
            self._machine.read(address, words)
        return words

    def grow_outbox(self) -> None:
        """Replaces the outbox with a larger one if a request did not fit. What it holds is lost."""
        outbox = self._job.waiting.requests
        if outbox.wanted:
            self._make_outbox(max(outbox.wanted, outbox.capacity, min(4 * outbox.capacity, _LARGEST_OUTBOX_WORDS)))

    def answer_events(self) -> None:
        """Deals with the events of the last slice, and wakes the interpreters whose time has come. Raises Timeout."""
        waiting, outbox = self._job.waiting, self._job.waiting.requests
        events = self._read(waiting.events, EventWord.COUNT * waiting.event_count).reshape(-1, EventWord.COUNT)
        requests = Requests(self.context.linker.programs, self._read(outbox.words, min(outbox.top, outbox.capacity)))
        self.grow_outbox()
        reasons = reasons_of(events)
        present = np.flatnonzero(np.bincount(reasons)).tolist()
        for reason in present:
            self._answer(reason, events if len(present) == 1 else events[reasons == reason], requests)
        self.host_was_called = Reason.CALL in present
        self._wake_those_due()

    def _answer(self, reason: int, events: Words, requests: Requests) -> None:
        match reason:
            case Reason.IMPORT:
                self._queue.answer(events, list(map(self._answer_import, requests.values(events))))
            case Reason.CALL:
                self._queue.answer(events, self.context.services.answer_all(requests.pieces(events), self._spec.limits))
            case Reason.SLEEP:
                self._sleepers.add(events)
            case Reason.SUBTASKS:
                self._subtasks.request(events, requests)
            case Reason.PREEMPTED:
                self._queue.resume(events)
            case Reason.RETURNED | Reason.RAISED:
                self._subtasks.finish(events, requests)
            case _:
                self._collectives.arrive(events, requests)

    def _answer_import(self, name: object) -> object:
        # A task may have decided to ask for an environment variable just before the Job was given them all.
        if isinstance(name, str) and name.startswith(REQUEST) and not self._spec.variables.is_complete:
            return read_variable(name.removeprefix(REQUEST))
        return self.context.linker.add_module(name)
