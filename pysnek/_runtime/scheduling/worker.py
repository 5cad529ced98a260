"""One device's part in a job. A worker has the Job struct that the lanes read, and runs one slice at a time."""

import contextlib
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from pysnek._base.environment import Variables
from pysnek._base.shared import LARGEST_HEAP_WORDS, MAX_CHUNK, CompiledCode, Job, Preemption, SliceCounts, Tuning
from pysnek._devices.machine import ALL_WARPS, BoundCode, Launch
from pysnek._runtime.job_spec import JobSpec
from pysnek._runtime.memory.lanes import LaneMemory
from pysnek._runtime.memory.workspace import Workspace
from pysnek._runtime.scheduling.occupancy import OccupancyTuner
from pysnek._runtime.transfers.column_uploader import ColumnUploader
from pysnek._runtime.transfers.deferred_copies import allow_deferred_copies, make_deferred_copies
from pysnek._runtime.transfers.device_results import DeviceResults
from pysnek._runtime.transfers.host_inputs import HostInputs
from pysnek._runtime.transfers.migration import (
    Arrivals,
    Migrant,
    Selection,
    make_room_for_departures,
    read_departures,
    task_indices,
)
from pysnek._runtime.transfers.placement import NOWHERE, Placement
from pysnek._runtime.transfers.result_buffers import ResultBuffers
from pysnek._runtime.transfers.uploader import Uploader

if TYPE_CHECKING:
    from pysnek._jit.recipe import Tables
    from pysnek._runtime.host.context import HostContext
    from pysnek._runtime.waiting.device_waits import DeviceWaits

# All of a call's results may take a quarter of the host's memory, since they are copied as they grow and when decoded.
_MAX_RESULT_WORDS = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 4 // 8
_SMALL_RESULT_WORDS = 256
_NEVER_SECONDS = 1e9
_NO_COUNTS = SliceCounts.zeroed()
_ALL_BITS = (1 << 64) - 1


class CodeSupplier(Protocol):
    """Watches a job's slices, and in time may come to have compiled code for it."""

    code: "tuple[BoundCode, Tables] | None"
    problem: str | None  # why there will be none

    def note_slice(
        self, spec: JobSpec, code: BoundCode | None, seconds: float, counts: SliceCounts, ended: int
    ) -> None:
        """`code` is what the slice ran, and `ended` is how many tasks it finished."""


@dataclass(frozen=True)
class Device:
    """What a backend lends to a job."""

    workspace: Workspace
    tuning: Tuning
    tuner: OccupancyTuner
    end_turn: Callable[[], None]  # lets another job start, once this one leaves the device nearly idle
    compilation: CodeSupplier | None


class SlicePlan(NamedTuple):
    seconds: float
    warps: int  # that take new tasks
    enough_idle_warps: int = 0  # this and the grace are as in TimeSlice
    grace_seconds: float = 0.0
    longest_seconds: float = 0.0  # that the CPU's slice may last, with its overtime


class SliceReport(NamedTuple):
    counts: SliceCounts
    seconds: float
    ended: int  # the tasks that finished or began to wait
    untaken: range  # of the new tasks that were offered
    is_stalled: bool  # whether the lanes were offered work, and took none
    overrun_seconds: float = 0.0  # by which it lasted longer than was planned


class Worker:
    def __init__(
        self, number: int, device: Device, spec: JobSpec, inputs: HostInputs, buffers: ResultBuffers, signing_key: int
    ) -> None:
        """`number` is 0 for the job's first device, and 1 for a GPU that joins the CPU."""
        self.number, self.device, self._spec, self._inputs, self._buffers = number, device, spec, inputs, buffers
        self._workspace, self.machine = workspace, machine = device.workspace, device.workspace.machine
        self.job = job = Job.zeroed()
        self._job_bytes, self._job_address = job.as_bytes(), workspace.buffer("job", Job.SIZE)
        job.tuning, job.signing_key = device.tuning, signing_key
        self._describe_tasks()
        self.lanes = LaneMemory(
            workspace, job.lanes, spec.limits.heap_words, spec.lanes, self._warp_limit(), spec.group is not None
        )
        self.lanes.arrange(spec.task_count)
        self.results, self.arrivals = DeviceResults(workspace, job, buffers), Arrivals(workspace)
        skipped, table = 0 if spec.is_cross_product else spec.first_task, getattr(spec.inputs, "table", None)
        self.uploader = (
            Uploader(workspace, job.inputs, inputs, skipped)
            if table is None
            else ColumnUploader(workspace, job.inputs, inputs, table, skipped)
        )
        if machine.card is None and spec.task_count > MAX_CHUNK:
            job.queue.returned = workspace.buffer("returned", 8 * MAX_CHUNK * self.lanes.max_warps * 2)
        if machine.card is not None:
            allow_deferred_copies(workspace, job.deferred_copies, self.lanes.max_lanes)
        if number:
            self.allow_departures()
            job.departures.are_possible = True
        self._code: BoundCode | None = None
        self._image = spec.programs.image
        self.waits: DeviceWaits | None = None
        self.launch: Launch | None = None  # while a slice is running
        self.is_consistent = True  # false while the host's copy of the Job is behind the lanes'
        self.preemption: int = Preemption.NOBODY
        self.idle_since = time.perf_counter()
        self.busy = 0  # the lanes that had a task after the last slice
        self.task_count = 0  # the tasks that it has taken, and not passed on

    def _warp_limit(self) -> int | None:
        """A GPU holds fewer warps of compiled code. If that comes only later, the job's warps take turns."""
        if self.machine.card is None:
            return self._spec.threads
        if (compilation := self.device.compilation) is None or compilation.code is None:
            return None
        code = compilation.code[0]
        return None if self.device.tuner.for_code(code).may_prefer_interpreter else code.module.max_warps

    def _describe_tasks(self) -> None:
        job, spec, limits, crossed = self.job, self._spec, self._spec.limits, self._spec.is_cross_product
        job.image, job.member_count = self._workspace.upload_image(spec.programs.image), spec.call_size
        job.seed, job.first_stream = spec.seed, spec.first_stream
        job.limits.steps, job.limits.heap_words = limits.steps, limits.heap_words
        job.limits.stdout_characters = limits.stdout
        job.slice.clock_epoch = time.time_ns() - time.monotonic_ns()
        job.inputs.per_program = 0 if spec.pairwise or (spec.first_task and not crossed) else spec.inputs.count
        job.lanes.run_same_program = spec.program_count == 1 or (crossed and spec.inputs.count >= 8)
        job.batch.ends_at_import = True
        self._upload_variables(spec.variables)

    def _upload_variables(self, variables: Variables) -> None:
        environment = self.job.environment
        environment.is_partial = not variables.is_complete
        if variables.entries:
            environment.entries = self._workspace.upload("variables", np.frombuffer(variables.entries, np.uint8))
            environment.bytes = len(variables.entries)

    def allow_departures(self) -> None:
        make_room_for_departures(self._workspace, self.job.departures, self.lanes.max_lanes)

    def allow_waiting(self, context: "HostContext", variables: Variables) -> "DeviceWaits":
        from pysnek._runtime.waiting.device_waits import DeviceWaits

        self.waits = DeviceWaits(self.number, self._workspace, self.job, self._spec, context, self.lanes.max_lanes)
        self.job.batch.ends_at_import = False
        self._upload_variables(variables)
        return self.waits

    def begin_batch(self, first: int, count: int, placement: Placement) -> None:
        self.uploader.begin_batch()
        self.results.begin_batch(count)
        self.job.batch.first_task, self.job.slice.number = self._spec.first_task + first, 0
        self._placement, self._count = placement, count
        self._first_busy = count  # the lowest task of the busy lanes
        self.offer = range(0)  # the new tasks of the running slice

    @property
    def has_work(self) -> bool:
        """Whether it has anything to do besides taking new tasks."""
        return bool(self.busy or self.arrivals.waiting or (self.waits is not None and self.waits.queue.pending))

    @property
    def first_unfinished(self) -> int:
        """The lowest task that it has or may take. It does not know of tasks that have waited."""
        offered = self.offer.start if self.offer else self._count
        return min(self._first_busy, offered, *(migrant.id for migrant in self.arrivals.waiting))

    def _live_job(self) -> Job:
        """The Job as the running lanes have it. Only the CPU can be asked."""
        return Job.copied_from(self.machine.view(self._job_address, Job.SIZE, np.dtype(np.uint8)))

    @property
    def backlog(self) -> int:
        """The tasks that wait for one of its lanes."""
        waiting = len(self.offer) + len(self.arrivals.waiting) + (0 if self.waits is None else self.waits.queue.pending)
        return waiting if self.launch is None else waiting - min(self._live_job().queue.next, self.job.queue.end)

    @property
    def has_idle_warps(self) -> bool:
        """Whether some of those that may take tasks in the running slice have none."""
        return self.busy + self.job.queue.end < self._plan.warps or self._live_job().slice.counts.idle_warps > 0

    def _largest_result(self) -> int:
        if (most := self._spec.limits.result_words) is None:
            return LARGEST_HEAP_WORDS * 2
        return min(most, max(_MAX_RESULT_WORDS - len(self._buffers.packed), _SMALL_RESULT_WORDS))

    def _make_room_for(self, wanted: int) -> bool:
        """Subtasks may come to outnumber the lanes. More can be arranged only once the busy ones have been saved."""
        if self.preemption == Preemption.FINAL or not self.lanes.are_too_few(wanted + self.busy):
            return True
        if self.busy:
            self.preemption = Preemption.ALL
            return False
        self.lanes.rearrange(2 * wanted)
        self.job.slice.number = 0
        return True

    def fill_queue(self, tasks: range, most_arrivals: int) -> None:
        """Readies the next slice, whose lanes are offered these new tasks if possible. May raise MemoryError."""
        job, queue, spec = self.job, self.job.queue, self._spec
        self.results.grow_outbox()
        arrivals = min(len(self.arrivals.waiting), most_arrivals)
        if self.waits is not None and not self._make_room_for(arrivals + len(tasks) + self.waits.queue.pending):
            tasks, arrivals = range(0), 0
        if spec.needs_every_input or arrivals:
            self.uploader.send(self._inputs.count)
        else:
            self.uploader.send(min(tasks.stop, tasks.start + job.lanes.count - self.busy + 1))
        if not spec.needs_every_input:
            tasks = range(tasks.start, min(tasks.stop, self.uploader.ready))
        self.arrivals.offer(queue, arrivals)
        queue.first_new, queue.new_count, queue.plain_count = tasks.start, len(tasks), len(tasks) * (spec.group is None)
        queue.next, queue.end, queue.returned_count = 0, arrivals + len(tasks), 0
        if self.waits is not None:
            self.waits.grow_outbox()
            self.waits.begin_slice(self.preemption)
        self.offer = tasks

    def _choose_code(self) -> None:
        """Compiled code is for one image, and a task that imports a module late changes that."""
        compilation, workspace = self.device.compilation, self._workspace
        if compilation is None or compilation.code is None:
            return
        code, tables = compilation.code
        if self.waits is not None and self.waits.image is not self._image:
            self._code, self.job.compiled = None, CompiledCode.zeroed()
        elif code is not self._code:
            with contextlib.suppress(MemoryError):
                self._code, self.job.compiled = None, CompiledCode.zeroed()
                tables.describe(self.job.compiled, workspace.upload("compiled code", tables.memory))
                self._code, self.job.compiled.host_module = code, code.module.address
                self._buffers.recipe = tables.recipe

    def _choose_occupancy(self, plan: SlicePlan) -> None:
        """It matters only if the tasks fill much of a GPU, and can be measured only if there are more than that."""
        lanes, tasks = self.job.lanes, self.busy + len(self.offer)
        self._tuner = tuner = self.device.tuner.for_code(self._code)
        is_dense = lanes.per_warp > 16 and self.waits is None
        is_fair = self.lanes.max_warps == self.machine.max_warps or not tuner.may_prefer_interpreter
        is_trial = is_dense and is_fair and tasks > lanes.count and plan.seconds >= self.machine.slice_seconds
        self._trial = tuner.next_trial() if is_trial else None
        self._occupancy = self._trial or tuner.best
        if not is_dense or tasks <= lanes.count // 4 * self._occupancy.shifts:
            self._occupancy = ALL_WARPS
        if (code := self._running_code) is not None and (most := code.module.max_warps) is not None:
            self._occupancy = self._occupancy._replace(shifts=max(self._occupancy.shifts, -(-plan.warps // most)))

    def start_slice(self, plan: SlicePlan, may_block: bool) -> None:
        machine, job, this = self.machine, self.job, self.job.slice
        left = max(0.0, self._spec.limits.seconds_left())
        self._choose_code()
        self._choose_occupancy(plan)
        this.duration = int(min(plan.seconds, left) * 1e9 / self._occupancy.shifts)
        this.overtime = int(max(0.0, min(plan.longest_seconds, left) - plan.seconds) * 1e9)
        this.enough_idle_warps, this.grace = plan.enough_idle_warps, int(plan.grace_seconds * 1e9)
        this.time_left = int(left * 1e9) + 1 if left < _NEVER_SECONDS else 0
        this.clock, this.counts, job.waiting.unread = time.monotonic_ns(), _NO_COUNTS, 0
        job.limits.result_words, job.size_classes = self._largest_result(), self.lanes.pool.size_classes
        machine.write(self._job_address, self._job_bytes)
        self._started, self._plan, self.is_consistent = time.perf_counter(), plan, False
        self.launch = machine.launch(
            self._job_address, job.image, plan.warps, self._occupancy, may_block, self._running_code
        )

    @property
    def _running_code(self) -> BoundCode | None:
        return None if self._occupancy.interprets else self._code

    def _read_job(self) -> None:
        self.machine.read(self._job_address, self._job_bytes)
        if self.job.deferred_copies.count:
            make_deferred_copies(self.machine, self.job.deferred_copies)

    def finish_slice(self) -> SliceReport:
        """Call it once the launch has ended, and then supply_heaps()."""
        job, queue, counts = self.job, self.job.queue, self.job.slice.counts
        self.idle_since, self.launch = time.perf_counter(), None
        seconds = self.idle_since - self._started
        self._read_job()
        job.slice.number += 1
        taken = min(queue.next, queue.end)
        arrived = min(taken, queue.arrival_count)
        new = min(taken - arrived, queue.new_count)
        offer, self.offer = self.offer, range(0)
        self._placement.note_started(offer[:new], self.number)
        tasks = task_indices(self.arrivals.note_slice(arrived, not job.waiting.unread))
        self._placement.note_moved(tasks, self.number)
        self.task_count += new + len(tasks)
        if queue.returned_count:
            returned = self.machine.view(queue.returned, queue.returned_count, np.dtype(np.uint64)).tolist()
            self.arrivals.waiting += self._note_departed(list(map(Migrant, returned)))
        if self.waits is not None:
            self.waits.end_slice(taken - arrived - new)
        ended = self.busy + taken - queue.returned_count - counts.busy
        self.busy, self._first_busy = counts.busy, min(counts.first_busy ^ _ALL_BITS, self._count)
        self.is_consistent = True
        self.results.note_slice()
        self._buffers.collecting_seconds += counts.collecting * self._occupancy.shifts / job.lanes.count / 1e9
        if self._trial is not None and queue.next < queue.end:
            self._tuner.record(self._trial, counts.steps, seconds)
        self._buffers.steps, self._buffers.compiled_steps = (
            self._buffers.steps + counts.steps,
            self._buffers.compiled_steps + counts.compiled,
        )
        if (compilation := self.device.compilation) is not None:
            self._buffers.compiler_problem = self._buffers.compiler_problem or compilation.problem
            compilation.note_slice(self._spec, self._running_code, seconds, counts, ended)
        is_stalled = queue.end > 0 and not taken
        return SliceReport(counts, seconds, ended, offer[new:], is_stalled, max(0.0, seconds - self._plan.seconds))

    def _note_departed(self, migrants: list[Migrant]) -> list[Migrant]:
        self._placement.note_moved(tasks := task_indices(migrants), NOWHERE)
        self.task_count -= len(tasks)
        return migrants

    def export(self, selection: Selection) -> list[Migrant]:
        """Takes tasks off their lanes, between slices."""
        job, departures = self.job, self.job.departures
        departures.age_class, departures.quota, departures.steps_worth_a_word = selection
        departures.count = departures.top = 0
        self.machine.write(self._job_address, self._job_bytes)
        self.machine.export_tasks(self._job_address, job.lanes.count)
        self.machine.read(self._job_address, self._job_bytes)
        migrants = read_departures(self._workspace, departures)
        self.busy -= len(migrants)
        if not self.busy:
            self._first_busy = self._count
        return self._note_departed(migrants)

    def supply_heaps(self) -> None:
        self.lanes.pool.serve(self.job.size_classes)

    def abandon_slice(self) -> None:
        if self.launch is not None:
            self.launch.abandon()
            self.launch = None
            # A group lives on, so no member may be left half saved.
            if self._spec.group is not None and self.job.deferred_copies.min_words:
                self._read_job()

    def finish_job(self) -> None:
        """Call it if every task has finished."""
        self._workspace.keep_pool(self.lanes.pool)
