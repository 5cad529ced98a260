"""Runs the tasks of a job, on one device or on the CPU and a GPU together.

The tasks go in batches, so that device memory does not grow with their number. Each device runs its part of a batch in
slices. Between a device's slices the scheduler offers it more work, supplies memory and looks at the clock. While
slices run, it packs the inputs that come next and decodes the results that came before.

A job starts with nothing set up for waiting. When a task first has to wait, the scheduler makes a `Waits`, and from
then on the slices also resume the interpreters that are ready. The tasks that are running or finished are not affected.
"""

import contextlib
import secrets
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from pysnek import _core
from pysnek._base.environment import Variables
from pysnek._base.errors import Timeout
from pysnek._base.exiting import leave_if_exiting
from pysnek._base.shared import VARIABLE_REQUEST, PackedResultWord, Preemption
from pysnek._image.programs import Programs
from pysnek._runtime.job_spec import JobSpec
from pysnek._runtime.scheduling.balancer import LoadBalancer, TaskEstimate
from pysnek._runtime.scheduling.dealer import LAST_TASKS_OF_A_TURN, Dealer
from pysnek._runtime.scheduling.worker import Device, Worker
from pysnek._runtime.transfers.column_downloader import ColumnDownloader, has_room_for_column
from pysnek._runtime.transfers.device_results import SHARE_FOR_A_BUFFER
from pysnek._runtime.transfers.downloader import Downloader
from pysnek._runtime.transfers.host_inputs import HostInputs
from pysnek._runtime.transfers.migration import EVERY_TASK
from pysnek._runtime.transfers.placement import Placement
from pysnek._runtime.transfers.result_buffers import ResultBuffers
from pysnek._runtime.waiting.interruptions import Interruptions

if TYPE_CHECKING:
    from pysnek._runtime.waiting.waits import Waits

# Lends a GPU, if one is free and worth using for a saving of so many seconds. None stands for a saving that has not
# been measured, but is plain if the GPU can start at once.
BorrowGpu = Callable[[float | None], Device | None]

_BATCH_TASKS = 1 << 22
_SECONDS_BETWEEN_SHOWINGS, _FEW_TASKS = 0.1, 1 << 12
_MAX_TASKS_FINISHED_OVER_BUDGET = 256
_POLL_SECONDS, _LONE_POLL_SECONDS = 0.0001, 0.02


class ModuleNeeded(Exception):
    """A task imported a module that is not in the image. The argument is the module's name.

    A task asks for an environment variable in the same way, with VARIABLE_REQUEST before the name.
    """


class WaitRefused(Exception):
    """A task had to wait, in a job that does not allow it."""


def new_signing_key() -> int:
    return secrets.randbits(64) | 1


class Scheduler:
    def __init__(
        self,
        device: Device,
        spec: JobSpec,
        buffers: ResultBuffers,
        borrow_gpu: BorrowGpu | None,
        estimate: TaskEstimate | None = None,
    ) -> None:
        self._spec, self._buffers, self._borrow_gpu = spec, buffers, borrow_gpu
        self._signing_key, self._variables = new_signing_key(), spec.variables
        self._waits: Waits | None = None
        self._interruptions = Interruptions()
        self._shown = self._running_since = time.perf_counter()
        workspace, count = device.workspace, spec.task_count
        if count > 1 and workspace.machine.card is None and spec.reservation is None:
            # The threads wake while the job is being set up.
            _core.expect_slice(min(count, _core.count_usable_threads()) - 1)
        self._inputs = HostInputs(workspace.host, spec.inputs, spec.grants.can_call)
        if spec.is_cross_product:
            self._inputs.begin_batch(0, spec.inputs.count)
        self._downloader = Downloader(buffers, spec.programs.decode if spec.decodes_early else None)
        has_column = spec.column is not None and has_room_for_column(workspace, count)
        self._column = ColumnDownloader(count, keeps=spec.column == "keep") if has_column else None
        self._batch_size = count
        if self._column is None and spec.group is None:
            room = workspace.affordable("outcomes", 8 * min(count, _BATCH_TASKS), SHARE_FOR_A_BUFFER)
            self._batch_size = max(1, room // 8)
        self._workers: list[Worker] = []  # those that may still run slices
        self._all_workers: list[Worker] = []
        self._add(first := self._new_worker(device))
        balancer = LoadBalancer(first.lanes.max_warps, estimate or TaskEstimate())
        self._dealer = Dealer(spec, self._inputs, self._workers, balancer, borrow_gpu is not None)

    @property
    def _programs(self) -> Programs:
        return self._buffers.linked_programs or self._spec.programs

    def _new_worker(self, device: Device) -> Worker:
        return Worker(len(self._all_workers), device, self._spec, self._inputs, self._buffers, self._signing_key)

    def _add(self, worker: Worker) -> None:
        if self._column is not None:
            self._column.prepare_device(worker.device.workspace, worker.job.column)
        self._downloader.devices.append(worker.results)
        self._workers.append(worker)
        self._all_workers.append(worker)

    def run(self) -> None:
        total, size = self._spec.task_count, self._batch_size
        try:
            if self._spec.group is not None:
                finished = self._run_command()
            else:
                # Tasks that may call the host are likely to, and this spares their first calls a slice of waiting.
                if self._spec.grants.can_call:
                    self._allow_waiting()
                finished = all(self._run_batch(first, min(size, total - first)) for first in range(0, total, size))
        finally:
            for worker in self._all_workers:
                worker.abandon_slice()
        for worker in self._workers if finished else ():
            worker.finish_job()
        self._buffers.task_counts = {worker.machine.name: worker.task_count for worker in self._all_workers}

    def _run_command(self) -> bool:
        """A group outlives a timeout or an exception, so the members that are still on lanes then are saved."""
        self._allow_waiting()
        with self._interruptions.watched():
            try:
                return self._run_batch(0, self._spec.task_count)
            except BaseException:
                self._save_members()
                raise

    def _save_members(self) -> None:
        """If this fails, each member is as it was when it was last saved."""
        (worker,) = self._workers
        while worker.is_consistent and worker.busy:
            worker.preemption = Preemption.FINAL
            self._start(worker, range(0))
            self._finish_slices(answers_events=False)

    def _run_batch(self, first: int, count: int) -> bool:
        """Returns whether all of its tasks finished."""
        self._first, self._count, self._done, self._placement = first, count, 0, Placement(count)
        if not self._spec.is_cross_product:
            self._inputs.begin_batch(first, count)
        for worker in self._workers.copy():
            with self._retiring_if_short(worker):
                worker.begin_batch(first, count, self._placement)
        self._downloader.begin_batch(first, self._placement)
        self._dealer.begin_batch(count, self._spec.task_count - first - count)
        if self._column is not None:
            self._column.begin_batch(self._placement)
        if self._waits is not None and first:
            self._waits.begin_batch()
        try:
            finished = self._run_tasks()
        except Timeout:
            finished = False
        self._finish_slices(answers_events=False)
        if self._spec.group is not None:
            self._save_members()
        column = self._column if finished else None
        if column is None or column.finish(self._buffers, self._programs.image):
            self._downloader.end_batch(count)
        else:
            for worker in self._all_workers:
                worker.results.read_outbox()
        if request := self._request:
            offset, part = int(self._buffers.outcomes[first + request - 1]), PackedResultWord.VALUE
            image = self._spec.programs.image
            raise ModuleNeeded(_core.decode_result(image.handle, self._buffers.packed, offset, part, None))
        return finished

    @property
    def _request(self) -> int:
        return max([worker.job.batch.request for worker in self._all_workers])

    @property
    def _running(self) -> list[Worker]:
        return [worker for worker in self._workers if worker.launch is not None]

    def _run_tasks(self) -> bool:
        """Runs slices until the batch is finished, and returns whether it is. Raises Timeout."""
        queue, workers = self._dealer.queue, self._workers
        while not self._request:
            if self._waits is None and any(worker.job.waiting.is_wanted for worker in self._all_workers):
                # A slice that is running may yet ask for the job to start again, so no task may have an effect before.
                self._finish_slices() if self._running else self._allow_waiting()
                continue
            if is_over_budget := self._is_over_budget():
                queue.drop_last()
            is_idle = not (queue.count or any(worker.launch or worker.has_work for worker in workers))
            if is_idle and self._waits is not None:
                is_idle = not self._waits.sleep_until_ready()
            if is_idle and queue.end == self._count:
                return True
            if self._spec.limits.seconds_left() <= 0:
                return False
            # Until one waits, tasks have no effects. If many are running, they are dropped and run again later.
            is_dropped = is_over_budget and self._waits is None and self._dealer.busy > _MAX_TASKS_FINISHED_OVER_BUDGET
            if is_idle or is_dropped:
                self._buffers.is_over_budget = True
                return False
            if not self._inputs.ready:
                self._inputs.pack_more()
            self._start_slices()
            if (worker := self._wait_for_slice()) is not None:
                self._finish(worker)
                self._report_progress()
        return False

    def _is_over_budget(self) -> bool:
        return self._spec.is_over_budget(sum(worker.results.word_count for worker in self._all_workers))

    def _allow_waiting(self) -> None:
        """After this the job is never started again, so a missing module is linked into the image while tasks run."""
        if not self._spec.may_wait:
            raise WaitRefused
        # A task that is about to ask for a variable would take more steps than one that finds it in the job.
        if any(worker.job.environment.was_lacking for worker in self._all_workers):
            raise ModuleNeeded(VARIABLE_REQUEST)
        from pysnek._runtime.waiting.waits import Waits

        self._waits = self._dealer.waits = waits = Waits(self._workers[0].machine, self._spec)
        if not self._variables.is_complete:
            self._variables = Variables.of_the_caller()
        for worker in self._workers.copy():
            with self._retiring_if_short(worker):
                waits.queue.devices.append(worker.allow_waiting(waits.context, self._variables).queue)
        # Values must be decoded with the image and the classes as they are at the end.
        self._buffers.linked_programs = waits.context.linker.programs
        self._downloader.cancel_early_decoding()

    def _start_slices(self) -> None:
        gpu = None
        if self._borrow_gpu is not None and self._workers[0].launch is None and self._dealer.could_use_gpu:
            gpu = self._borrow_gpu(self._dealer.gpu_saving)
            self._dealer.is_shared = gpu is not None
        for worker in self._workers[::-1]:
            if worker.launch is None and (tasks := self._dealer.deal(worker)) is not None:
                with self._retiring_if_short(worker):
                    self._start(worker, tasks)
        if gpu is not None:
            self._join(gpu)
            self._start_slices()

    def _join(self, gpu: Device) -> None:
        """A GPU that has too little memory for the job is left out."""
        self._borrow_gpu = None
        try:
            worker = self._new_worker(gpu)
            worker.begin_batch(self._first, self._count, self._placement)
            waits = None if self._waits is None else worker.allow_waiting(self._waits.context, self._variables)
            self._add(worker)
        except MemoryError:
            self._dealer.is_shared = False
            return gpu.end_turn()
        if self._waits is not None and waits is not None:
            self._waits.queue.devices.append(waits.queue)

    @contextlib.contextmanager
    def _retiring_if_short(self, worker: Worker) -> Iterator[None]:
        """If a GPU that shares the job runs out of memory, the CPU takes over its tasks."""
        try:
            yield
        except MemoryError:
            if not worker.number or (worker.waits is not None and worker.waits.holds_interpreters):
                raise
            cpu = self._workers[0]
            while worker.busy and (migrants := worker.export(EVERY_TASK)):
                cpu.arrivals.waiting += migrants
            if worker.has_work:
                raise
            self._workers.remove(worker)
            self._dealer.is_shared = False
            worker.device.end_turn()

    def _start(self, worker: Worker, tasks: range) -> None:
        if not self._running:
            self._running_since = time.perf_counter()
        self._interruptions.hold()
        worker.fill_queue(tasks, self._dealer.most_arrivals(worker))
        self._dealer.queue.take(worker.offer)
        has_host_work = self._inputs.ready < self._inputs.count or (self._column or self._downloader).has_work
        worker.start_slice(self._dealer.plan(worker), may_block=not (has_host_work or self._dealer.is_shared))

    def _wait_for_slice(self) -> Worker | None:
        """Does the host's own work until a slice ends. Gives None if an idle device may have new work instead."""
        running = self._running
        while True:
            leave_if_exiting()
            for worker in reversed(running):
                if worker.launch is not None and worker.launch.wait(0):
                    return worker
            if self._inputs.pack_more():
                self._dealer.wake_cpu()
                if len(running) < len(self._workers):
                    return None
            elif not running:
                # New tasks may have to wait until some of those under way have woken and finished.
                if self._waits is not None and not self._dealer.has_room_for_new_tasks:
                    self._waits.sleep_until_ready()
                return None
            elif not (running[-1].uploader.work_ahead() or (self._column or self._downloader).work_ahead()):
                launch, idle_since = running[-1].launch, time.perf_counter()
                assert launch is not None
                launch.wait(_POLL_SECONDS if len(running) > 1 else _LONE_POLL_SECONDS)
                self._dealer.note_idle_host(time.perf_counter() - idle_since)

    def _finish_slices(self, answers_events: bool = True) -> None:
        """Ends the slices that are running."""
        for worker in (running := self._running):
            assert worker.launch is not None
            worker.launch.stop()
        for worker in running:
            while worker.launch is not None and not worker.launch.wait(_LONE_POLL_SECONDS):
                leave_if_exiting()
            self._finish(worker, answers_events)

    def _finish(self, worker: Worker, answers_events: bool = True) -> None:
        """Raises Timeout."""
        report = worker.finish_slice()
        if not self._running:
            self._buffers.kernel_seconds += time.perf_counter() - self._running_since
        self._dealer.rebalance(worker, report)
        worker.supply_heaps()
        self._interruptions.release()
        if self._spec.reservation is not None and not worker.number:
            waiting = worker.job.waiting  # A task with a ticket is still on its lane, and is counted there.
            self._dealer.resize(self._spec.reservation, waiting.event_count - waiting.tickets)
        last = self._workers[-1]
        if self._dealer.unstarted + len(last.offer) + last.busy <= LAST_TASKS_OF_A_TURN:
            last.device.end_turn()
        if self._waits is None:
            finished = min(self._dealer.queue.first, *(each.first_unfinished for each in self._workers))
            (self._column or self._downloader).finished = finished
        elif answers_events and worker.waits is not None:
            self._waits.answer_events(*worker.waits.read_events())
            # Members that wait for each other in a loop must not keep the ones that they wait for from starting.
            is_stalled = self._spec.group is not None and report.is_stalled and not self._waits.host_was_called
            worker.preemption = Preemption.SMALL_HEAPS if is_stalled else Preemption.NOBODY
        self._dealer.wake_cpu()

    def _will_sleep_long(self) -> bool:
        """Whether nothing can run until a sleeping task wakes, which is later than the next showing is due."""
        if self._waits is None or self._waits.ready or any(worker.has_work for worker in self._workers):
            return False
        return self._waits.longest_slice() > _SECONDS_BETWEEN_SHOWINGS and not self._dealer.has_room_for_new_tasks

    def _report_progress(self) -> None:
        spec, count = self._spec, self._spec.task_count
        if spec.progress is not None:
            self._done = max(self._done, self._dealer.finished)
            spec.progress(self._first + self._done, count)
        # A watcher is shown the results so far, so that those who wait for quick tasks need not wait for slow ones.
        if spec.watch is not None and count <= self._batch_size and self._dealer.unfinished:
            is_cheap = not self._running and (count <= _FEW_TASKS or self._will_sleep_long())
            if is_cheap or time.perf_counter() - self._shown > _SECONDS_BETWEEN_SHOWINGS * (1 + count / (1 << 19)):
                self._finish_slices()
                spec.watch(self._programs, self._downloader.results_so_far())
                self._shown = time.perf_counter()
