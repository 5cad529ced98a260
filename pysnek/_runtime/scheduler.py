"""Runs the tasks of a job on a device.

The tasks go in batches, so that device memory does not grow with their number, and each batch runs in slices. Between
slices the scheduler offers the lanes more work, supplies memory, takes results and looks at the clock.

A job starts with nothing set up for waiting. When a task first has to wait, the scheduler makes a `Waits`, and from
then on the slices also resume the interpreters that are ready. The tasks that are running or finished are not affected.
"""

import functools
import math
import os
import secrets
import time
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from pysnek import _core
from pysnek._base.environment import Variables
from pysnek._base.errors import Timeout
from pysnek._base.shared import LARGEST_HEAP_WORDS, Job, PackedResultWord, Preemption, Tuning
from pysnek._image.programs import LoadedPrograms
from pysnek._runtime.job_spec import JobSpec
from pysnek._runtime.memory.lanes import LaneMemory
from pysnek._runtime.memory.workspace import Workspace
from pysnek._runtime.occupancy import OccupancyTuner
from pysnek._runtime.transfers.column_downloader import ColumnDownloader, has_room_for_column
from pysnek._runtime.transfers.column_uploader import ColumnUploader
from pysnek._runtime.transfers.downloader import Downloader, ResultBuffers
from pysnek._runtime.transfers.uploader import Uploader

if TYPE_CHECKING:
    from pysnek._runtime.waiting.waits import Waits

_BATCH_TASKS = 1 << 22
_OUTBOX_WORDS = 1 << 25
_SHARE_FOR_A_BUFFER = 1 / 32  # of the free memory
_SECONDS_BETWEEN_SHOWINGS, _FEW_TASKS = 0.25, 1 << 12
# All of a call's results may take a quarter of the host's memory, since they are copied as they grow and when decoded.
_MAX_RESULT_WORDS = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 4 // 8
_SMALL_RESULT_WORDS = 256
_NEVER_SECONDS = 1e9
_MAX_TASKS_FINISHED_OVER_BUDGET = 256
_MIN_OFFERED_TASKS, _LOOK_AHEAD_TASKS = 1 << 15, 1 << 19


class ModuleNeeded(Exception):
    """A task imported a module that is not in the image. The argument is the module's name.

    A task asks for an environment variable in the same way: see _base/environment.py.
    """


class WaitRefused(Exception):
    """A task had to wait, in a job that does not allow it."""


def new_signing_key() -> int:
    return secrets.randbits(64) | 1


class Scheduler:
    def __init__(
        self, workspace: Workspace, spec: JobSpec, buffers: ResultBuffers, tuning: Tuning, tuner: OccupancyTuner
    ) -> None:
        self._workspace, self._machine, self._spec, self._buffers = workspace, workspace.machine, spec, buffers
        self._tuner, self._shown, self._image = tuner, time.monotonic(), spec.programs.built.image
        self._job = job = Job.zeroed()
        self._job_bytes, self._job_address = job.as_bytes(), workspace.buffer("job", Job.SIZE)
        self._started = 0  # how many of the batch's tasks lanes have taken
        self._waits: Waits | None = None
        self._column: ColumnDownloader | None = None
        job.tuning = tuning
        self._describe_tasks()
        count, is_group = spec.task_count, spec.group is not None
        self._lanes = LaneMemory(workspace, job.lanes, spec.limits.heap_words, spec.lanes, count, is_group)
        self._make_outbox(min(_OUTBOX_WORDS, max(count * 64, 1 << 16)))
        skipped, table = 0 if spec.is_cross_product else spec.first_task, getattr(spec.inputs, "table", None)
        self._uploader = (
            Uploader(workspace, job.inputs, spec.inputs, skipped)
            if table is None
            else ColumnUploader(workspace, job.inputs, table, skipped)
        )
        decode = functools.partial(spec.programs.decode, self._image) if spec.decodes_early else None
        self._downloader = Downloader(self._machine, buffers, decode)
        if spec.is_cross_product:
            self._uploader.begin_batch(0, spec.inputs.count)
        if spec.column is not None and has_room_for_column(workspace, count):
            self._column = ColumnDownloader(workspace, job.column, count, keeps=spec.column == "keep")

    def _describe_tasks(self) -> None:
        job, spec, limits, crossed = self._job, self._spec, self._spec.limits, self._spec.is_cross_product
        job.image, job.member_count = self._workspace.upload_image(self._image), spec.call_size
        job.seed, job.first_stream, job.signing_key = spec.seed, spec.first_stream, new_signing_key()
        job.limits.steps, job.limits.heap_words = limits.steps, limits.heap_words
        job.limits.stdout_characters = limits.stdout
        job.slice.clock_epoch = time.time_ns() - time.monotonic_ns()
        job.inputs.per_program = 0 if spec.pairwise or (spec.first_task and not crossed) else spec.inputs.count
        job.lanes.run_same_program = spec.program_count == 1 or (crossed and spec.inputs.count >= 8)
        job.batch.ends_at_import = True
        self._upload_variables(spec.variables)

    def _upload_variables(self, variables: Variables) -> None:
        environment = self._job.environment
        environment.is_partial = not variables.is_complete
        if variables.entries:
            environment.entries = self._workspace.upload("variables", np.frombuffer(variables.entries, np.uint8))
            environment.bytes = len(variables.entries)

    def _make_outbox(self, words: int, least: int = 1) -> None:
        words = max(least, self._workspace.affordable("results", 8 * words, _SHARE_FOR_A_BUFFER) // 8)
        self._job.results.words, self._job.results.capacity = self._workspace.buffer("results", 8 * words), words

    def _drain_outbox(self) -> None:
        outbox = self._job.results
        outbox.drained, outbox.top, outbox.wanted = self._downloader.drain_outbox(), 0, 0

    @property
    def _programs(self) -> LoadedPrograms:
        return self._buffers.linked_programs or self._spec.programs

    def _allow_waiting(self) -> "Waits":
        """After this the job is never started again, so a missing module is linked into the image while tasks run."""
        if not self._spec.may_wait:
            raise WaitRefused
        from pysnek._runtime.waiting.waits import Waits

        self._waits = waits = Waits(self._workspace, self._job, self._spec)
        self._job.batch.ends_at_import = False
        if self._job.environment.is_partial:
            self._upload_variables(Variables.of_the_caller())
        # Values must be decoded with the image and the classes as they are at the end.
        self._buffers.linked_programs = waits.context.linker.programs
        self._downloader.cancel_early_decoding()
        return waits

    def _batch_size(self) -> int:
        if self._column is not None or self._spec.group is not None:
            return self._spec.task_count
        most = min(self._spec.task_count, _BATCH_TASKS)
        return max(1, self._workspace.affordable("outcomes", 8 * most, _SHARE_FOR_A_BUFFER) // 8)

    def run(self) -> None:
        total, size = self._spec.task_count, self._batch_size()
        if self._spec.group is not None:
            finished = self._run_command(self._allow_waiting())
        else:
            # Tasks that may call the host are likely to, and this spares their first calls a slice of waiting.
            if self._spec.grants.can_call:
                self._allow_waiting()
            finished = all(self._run_batch(first, min(size, total - first)) for first in range(0, total, size))
        if finished:
            self._workspace.keep_pool(self._lanes.pool)

    def _run_command(self, waits: "Waits") -> bool:
        """A group outlives a timeout or an exception, so the members that are still on lanes then are saved."""
        with waits.interruptions.watched():
            try:
                return self._run_batch(0, self._spec.task_count)
            except BaseException:
                self._save_members(waits)
                raise

    def _save_members(self, waits: "Waits") -> None:
        """If this fails, each member is as it was when it was last saved."""
        while waits.is_consistent and self._job.slice.busy:
            self._offer(0)
            with waits.around_slice(Preemption.FINAL):
                self._run_slice()
            waits.grow_outbox()

    def _run_batch(self, first: int, count: int) -> bool:
        """Returns whether all of its tasks finished."""
        workspace, spec, job, batch = self._workspace, self._spec, self._job, self._job.batch
        if not spec.is_cross_product:
            self._uploader.begin_batch(first, count)
        batch.first_task = spec.first_task + first
        batch.outcomes, batch.summaries = (
            workspace.buffer("outcomes", 8 * count),
            workspace.buffer("summaries", 8 * count),
        )
        self._machine.clear(batch.summaries, 8 * count)
        self._downloader.begin_batch(first, batch.outcomes, batch.summaries)
        self._started = job.slice.busy = job.slice.number = 0
        if self._waits is not None and first:
            self._waits.begin_batch()
        finished = self._run_tasks(first, count)
        if self._waits is not None and spec.group is not None:
            self._save_members(self._waits)
        self._drain_outbox()
        column = self._column if finished else None
        if column is None or column.finish(self._buffers, self._programs.built.image):
            self._downloader.end_batch(count)
        if batch.request:
            offset, part = int(self._buffers.outcomes[first + batch.request - 1]), PackedResultWord.VALUE
            raise ModuleNeeded(_core.decode_result(self._image.handle, self._buffers.packed, offset, part, None))
        return finished

    def _run_tasks(self, first: int, count: int) -> bool:
        """Runs slices until the batch is finished, and returns whether it is."""
        spec, job, done, preemption = self._spec, self._job, 0, int(Preemption.NOBODY)
        while not job.batch.request:
            is_over_budget, busy = self._is_over_budget(), job.slice.busy
            unstarted = 0 if is_over_budget else count - self._started
            waits = self._waits or (self._allow_waiting() if job.waiting.is_wanted else None)
            # Until one waits, tasks have no effects. If many are running, they are dropped and run again later.
            is_dropped = is_over_budget and waits is None and busy > _MAX_TASKS_FINISHED_OVER_BUDGET
            try:
                is_idle = not (unstarted or busy or (waits is not None and waits.sleep_until_ready()))
            except Timeout:
                return False
            if is_idle and self._started == count:
                return True
            if spec.limits.seconds_left() <= 0:
                return False
            if is_idle or is_dropped:
                self._buffers.is_over_budget = True
                return False
            if waits is None:
                self._note_finished(done)
                self._offer(unstarted)
                self._run_slice(is_full=job.lanes.per_warp > 16 and count - done > job.lanes.count // 2)
            elif (after := self._run_slice_with_waits(waits, unstarted, preemption)) is None:
                return False
            else:
                preemption = after
            done = max(done, self._started - job.slice.busy - (0 if waits is None else waits.unfinished))
            if spec.progress is not None:
                spec.progress(first + done, spec.task_count)
        return False

    def _run_slice_with_waits(self, waits: "Waits", unstarted: int, preemption: int) -> int | None:
        """Runs a slice and answers its events. Gives the Preemption for the next, or None if the timeout has come."""
        job, is_group, wanted = self._job, self._spec.group is not None, unstarted + waits.ready
        # Subtasks may come to outnumber the lanes. More can be arranged only once those that are busy have been saved.
        if self._lanes.are_too_few(wanted + job.slice.busy):
            if job.slice.busy:
                preemption, unstarted = Preemption.ALL, 0
            else:
                self._lanes.rearrange(2 * wanted)
                job.slice.number = 0
        self._offer(unstarted if is_group else min(unstarted, waits.room_for_new_tasks()))
        with waits.around_slice(preemption):
            self._run_slice(longest=waits.longest_slice())
        try:
            waits.answer_events()
        except Timeout:
            return None
        # Members that wait for each other in a loop must not keep the ones that they wait for from starting.
        is_stalled = is_group and wanted > 0 and not min(job.queue.next, job.queue.end) and not waits.host_was_called
        return Preemption.SMALL_HEAPS if is_stalled else Preemption.NOBODY

    def _is_over_budget(self) -> bool:
        budget = self._spec.result_budget
        return budget is not None and 8 * (self._job.results.drained + self._job.results.top) > budget

    def _note_finished(self, done: int) -> None:
        """Tells the downloaders which results have stopped changing, so that they can be read during the next slice."""
        if done and self._spec.decodes_early:
            self._downloader.note_finished(min(self._started - self._downloader.settled, _LOOK_AHEAD_TASKS))
        if self._column is not None and not self._job.slice.busy:
            self._column.finished = self._started

    def _offer(self, most: int) -> None:
        """Puts up to `most` new tasks in the run queue, as far as their inputs are on the device."""
        job, queue, spec = self._job, self._job.queue, self._spec
        if most and (spec.is_cross_product or spec.group is not None):
            self._uploader.send(spec.inputs.count)
        elif most:
            # That is enough for every idle lane, and on the CPU for many slices.
            self._uploader.send(self._started + max(job.lanes.count - job.slice.busy, _MIN_OFFERED_TASKS))
            most = min(most, self._uploader.ready - self._started)
        queue.first_new, queue.new_count, queue.next, queue.end = self._started, most, 0, most
        queue.plain_count = most if spec.group is None else 0

    def _work_ahead(self) -> bool:
        """Does a small piece of the host's work during a slice, and says whether there was any."""
        uploader, downloader = self._uploader, self._column or self._downloader
        is_urgent = self._column is not None or uploader.ready < self._started + 2 * self._job.lanes.count
        return (is_urgent and uploader.work_ahead()) or downloader.work_ahead() or uploader.work_ahead()

    def _largest_result(self) -> int:
        if (most := self._spec.limits.result_words) is None:
            return LARGEST_HEAP_WORDS * 2
        return min(most, max(_MAX_RESULT_WORDS - self._job.results.drained, _SMALL_RESULT_WORDS))

    def _run_slice(self, is_full: bool = False, longest: float = math.inf) -> None:
        """`is_full` says that the tasks fill the device, so that its occupancy is worth tuning."""
        machine, job, pool = self._machine, self._job, self._lanes.pool
        this, queue, outbox = job.slice, job.queue, job.results
        left = max(0.0, self._spec.limits.seconds_left())
        shifts = self._tuner.shifts() if is_full else 1
        this.duration = int(min(machine.slice_seconds, longest, left) * 1e9 / shifts)
        this.time_left = int(left * 1e9) + 1 if left < _NEVER_SECONDS else 0
        this.clock, this.alarm, this.busy, this.steps, this.collecting = time.monotonic_ns(), 0, 0, 0, 0
        job.limits.result_words, job.size_classes = self._largest_result(), pool.size_classes
        machine.write(self._job_address, self._job_bytes)
        started = time.perf_counter()
        machine.run_slice(self._job_address, job.image, self._lanes.warps, shifts, self._work_ahead)
        seconds = time.perf_counter() - started
        machine.read(self._job_address, self._job_bytes)

        this.number += 1
        self._started += min(queue.next, queue.new_count)
        self._buffers.kernel_seconds += seconds
        self._buffers.collecting_seconds += this.collecting * shifts / job.lanes.count / 1e9
        if is_full and queue.next < queue.end:
            self._tuner.record(shifts, this.steps, seconds)
        self._downloader.note_outbox(outbox.words, min(outbox.top, outbox.capacity))
        pool.serve(job.size_classes)
        if wanted := outbox.wanted:
            self._drain_outbox()
            self._make_outbox(max(outbox.capacity, min(4 * outbox.capacity, _OUTBOX_WORDS)), wanted)
        self._show_results()

    def _show_results(self) -> None:
        """Shows a watcher the results so far, so that those who wait for quick tasks need not wait for slow ones."""
        if (watch := self._spec.watch) is None:
            return
        count = self._spec.task_count
        is_due = count <= _FEW_TASKS or time.monotonic() - self._shown > _SECONDS_BETWEEN_SHOWINGS
        if not is_due or count > self._batch_size():
            return
        self._drain_outbox()
        so_far = replace(ResultBuffers.unfinished(count), packed=self._buffers.packed)
        self._machine.read(self._job.batch.outcomes, so_far.outcomes)
        self._machine.read(self._job.batch.summaries, so_far.summaries)
        watch(self._programs, so_far)
        self._shown = time.monotonic()
