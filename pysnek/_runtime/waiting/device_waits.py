"""Gives one device what its tasks need in order to wait, and reads the events that they leave."""

import numpy as np

from pysnek._base.shared import SLOT_CLASSES, EventWord, Job, Preemption
from pysnek._base.structs import Address, Words
from pysnek._image.linker import prelude_word
from pysnek._image.sessions import Image
from pysnek._runtime.host.arrays import ArrayMirror
from pysnek._runtime.host.context import GroupCommand, HostContext
from pysnek._runtime.job_spec import JobSpec
from pysnek._runtime.memory.arena import HostArena
from pysnek._runtime.memory.workspace import Workspace
from pysnek._runtime.waiting.device_queue import DeviceQueue
from pysnek._runtime.waiting.events import Requests, mark_device

_FIRST_OUTBOX_WORDS, _LARGEST_OUTBOX_WORDS = 1 << 16, 1 << 25


class DeviceWaits:
    def __init__(
        self, number: int, workspace: Workspace, job: Job, spec: JobSpec, context: HostContext, max_lanes: int
    ) -> None:
        self._number, self._workspace, self._job, self._context = number, workspace, job, context
        self._machine = machine = workspace.machine
        self.queue, waiting = DeviceQueue(workspace), job.waiting
        self._arenas = [(HostArena(machine), waiting.arena)]
        self._arrays = ArrayMirror(context.arrays, machine) if number else context.arrays
        if spec.group is not None:
            self._describe_group(spec.group)
        size = 8 * SLOT_CLASSES * max_lanes
        waiting.free_slots, waiting.subtask_starter = (
            workspace.buffer("free slots", size),
            prelude_word("start_subtask"),
        )
        machine.clear(waiting.free_slots, size)
        self._make_outbox(min(_LARGEST_OUTBOX_WORDS, max(_FIRST_OUTBOX_WORDS, 16 * spec.task_count)))

    def _describe_group(self, command: GroupCommand) -> None:
        job, group, state = self._job, self._job.group, command.state
        job.member_count, job.signing_key = state.size, state.signing_key
        job.limits.heap_slack, job.lanes.run_same_program = command.heap_slack, command.is_uniform
        group.slots, group.starter, group.command = state.slots.address, prelude_word("start_command"), command.word
        group.first_member, group.member_step = command.members.start, command.members.step
        if state.context.files is not None:
            state.context.files.describe(group)
        self._arenas.append((state.arena, group.arena))

    def _make_outbox(self, words: int) -> None:
        outbox = self._job.waiting.requests
        outbox.words, outbox.capacity = self._workspace.buffer("requests", 8 * words), words

    @property
    def image(self) -> Image:
        return self._context.linker.image

    @property
    def holds_interpreters(self) -> bool:
        """Whether any may be saved on the device."""
        return bool(self._arenas[0][0].blocks)

    def begin_slice(self, preemption: int) -> None:
        """Adds the resumptions to the Job's run queue."""
        job, queue, waiting = self._job, self._job.queue, self._job.waiting
        waiting.answers = 0
        if preemption != Preemption.FINAL:
            self.queue.upload(queue, waiting)
        if preemption < Preemption.ALL:
            queue.end += self.queue.offered
        job.image = self._workspace.upload_image(self._context.linker.image)
        job.arrays, job.array_count = self._arrays.upload()
        waiting.events = self._workspace.buffer("events", 8 * EventWord.COUNT * (queue.end + job.lanes.count))
        waiting.preemption = preemption
        waiting.event_count = waiting.tickets = waiting.requests.top = waiting.requests.wanted = 0
        for arena, fields in self._arenas:
            arena.lend(fields)

    def end_slice(self, resumptions_taken: int) -> None:
        for arena, fields in self._arenas:
            arena.take_back(fields)
        self.queue.note_taken(resumptions_taken)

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

    def read_events(self) -> tuple[Words, Requests]:
        waiting, outbox = self._job.waiting, self._job.waiting.requests
        events = self._read(waiting.events, EventWord.COUNT * waiting.event_count).reshape(-1, EventWord.COUNT)
        requests = Requests(self._context.linker.programs, self._read(outbox.words, min(outbox.top, outbox.capacity)))
        if self._number:
            mark_device(events, self._number)
        return events, requests
