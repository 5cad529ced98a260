"""Deals a batch's tasks to the workers, slice by slice, and moves running tasks as the load balancer says."""

import math
import sys
import time
from typing import TYPE_CHECKING

from pysnek._base.thread_budget import Reservation
from pysnek._runtime.job_spec import JobSpec
from pysnek._runtime.scheduling.balancer import LoadBalancer
from pysnek._runtime.scheduling.large_inputs import find_large_inputs
from pysnek._runtime.scheduling.task_queue import TaskQueue
from pysnek._runtime.scheduling.worker import SlicePlan, SliceReport, Worker
from pysnek._runtime.transfers.host_inputs import HostInputs
from pysnek._runtime.transfers.migration import Migrant

if TYPE_CHECKING:
    from pysnek._runtime.waiting.waits import Waits

# An idle GPU waits until the inputs of this many tasks are packed, and of one for each lane, but only for so long.
_MIN_OFFERED_TASKS, _SECONDS_FOR_PACKING = 1 << 15, 0.01
_CPU_SECONDS_FOR_PACKING = 0.0003
_FIRST_SLICE_SECONDS = 0.0005
_MIN_THREADS_TO_SPARE_ONE = 4
# A job that has fewer threads than it wants looks for more this often.
_SECONDS_BETWEEN_RESERVATIONS = 0.01
# A slice that is to last this long ends once a quarter of its threads are idle, if another job or a watcher would gain.
_SECONDS_WORTH_ENDING_EARLY = 0.008
LAST_TASKS_OF_A_TURN = 256


class Dealer:
    def __init__(
        self, spec: JobSpec, inputs: HostInputs, workers: list[Worker], balancer: LoadBalancer, may_share: bool
    ) -> None:
        """`workers` is the scheduler's own list. In a job that may be shared, the first is the CPU's."""
        self._spec, self._inputs, self._workers, self._may_share = spec, inputs, workers, may_share
        self._balancer = balancer
        self._trial_seconds = _FIRST_SLICE_SECONDS
        self.waits: Waits | None = None
        self.is_shared = False  # whether a GPU works beside the CPU, or is about to
        self._has_gpu_started = False

    def begin_batch(self, count: int, later_tasks: int) -> None:
        self.queue, self._later_tasks = TaskQueue(count), later_tasks
        self._large_inputs: list[int] | None = None  # found once all the inputs are packed

    @property
    def _subtasks(self) -> int:
        return 0 if self.waits is None else self.waits.queue.subtask_count

    @property
    def unstarted(self) -> int:
        """The job's tasks and subtasks that no worker has been offered."""
        return self.queue.count + self._subtasks + self._later_tasks

    @property
    def busy(self) -> int:
        """The tasks and subtasks that are on lanes, or on their way to another device's."""
        return sum(worker.busy + len(worker.arrivals.waiting) for worker in self._workers)

    @property
    def unfinished(self) -> int:
        """How many of the job's tasks and subtasks are left, wherever they are."""
        offered, waiting = sum(len(worker.offer) for worker in self._workers), self.waits.waiting if self.waits else 0
        return self.unstarted + offered + self.busy + waiting

    @property
    def finished(self) -> int:
        """At least so many of the batch's tasks have ended. It is exact unless subtasks are left."""
        return self.queue.end + self._later_tasks - self.unfinished

    @property
    def has_room_for_new_tasks(self) -> bool:
        return any(map(self._new_tasks, self._workers))

    @property
    def could_use_gpu(self) -> bool:
        return self._balancer.could_use_gpu(self.unstarted)

    @property
    def gpu_saving(self) -> float | None:
        """As BorrowGpu takes it."""
        return self._balancer.gpu_saving(self.unstarted)

    @property
    def _shared_tasks(self) -> int:
        """Those that are unstarted or on the GPU."""
        return self.unstarted + sum(worker.busy + len(worker.offer) for worker in self._workers[1:])

    def _is_enough_for_gpu(self, tasks: int) -> bool:
        if not self.is_shared or 2 * tasks < self._balancer.min_gpu_tasks:
            return False
        return not self._balancer.is_cpu_overloaded(len(self._workers[0].arrivals.waiting))

    @property
    def _is_gpu_active(self) -> bool:
        """Whether it has tasks, or will be given some."""
        if len(self._workers) == 1 and not self.is_shared:
            return False
        has_tasks = any(worker.launch or worker.has_work for worker in self._workers[1:])
        return has_tasks or self._is_enough_for_gpu(max(len(self.queue.longest), self._subtasks))

    def _share(self, worker: Worker, available: range, elsewhere: int = 0) -> range:
        """Which of these unstarted tasks the worker may have. The queue has so many `elsewhere` for the CPU."""
        if not self._is_enough_for_gpu(len(available)):
            return available[:0] if worker.number else available
        share = self._balancer.cpu_share(self._shared_tasks)
        return available[max(0, share - elsewhere) :] if worker.number else available[:share]

    def _new_tasks(self, worker: Worker) -> range:
        queue = self.queue
        available = queue.longest if worker.number else queue.earliest
        tasks = self._share(worker, available, queue.count - len(available))
        # The GPU takes from the longest range. A gap before that would keep later results from being decoded.
        if not worker.number and available.stop < queue.end:
            tasks = available[: max(len(tasks), self._balancer.min_gpu_tasks // 2)]
        if self.waits is not None and self._spec.group is None:
            tasks = tasks[: self.waits.room_for_new_tasks(worker.job.lanes.count)]
        return tasks

    def _with_inputs(self, tasks: range) -> range:
        inputs = self._inputs
        if self._spec.needs_every_input:
            return tasks if inputs.ready == inputs.count else tasks[:0]
        return tasks[: max(0, inputs.ready - tasks.start)]

    def _are_enough(self, worker: Worker, ready: int, wanted: int) -> bool:
        """Whether an idle worker should start on the tasks whose inputs are ready, or wait for more."""
        lanes, waited = worker.job.lanes.count, time.perf_counter() - worker.idle_since
        if worker.machine.card is None:
            return ready >= wanted or (ready >= lanes and waited > _CPU_SECONDS_FOR_PACKING)
        if waited > _SECONDS_FOR_PACKING:
            return 2 * ready >= min(wanted, self._balancer.min_gpu_tasks if worker.number else 1)
        return ready >= min(wanted, max(lanes, _MIN_OFFERED_TASKS))

    @property
    def _is_packing_for_gpu(self) -> bool:
        """Whether the faster device still waits for its first inputs. Running tasks would slow their packing."""
        is_waiting = self.is_shared and not self._has_gpu_started and self._inputs.ready < self._inputs.count
        return is_waiting and self._is_gpu_active and self._balancer.was_gpu_faster(self._shared_tasks)

    def _start_large_inputs_first(self) -> None:
        """The CPU gets their tasks out of turn, as it does those that move to it."""
        cpu = self._workers[0]
        if cpu.machine.card is not None or self.waits is not None or self._inputs.ready < self._inputs.count:
            return
        if self._large_inputs is None:
            self._large_inputs = find_large_inputs(self._spec, self._inputs, self._balancer.threads)
        for task in self._large_inputs:
            if task in self.queue:
                self.queue.take(range(task, task + 1))
                cpu.arrivals.waiting.append(Migrant(task))

    def deal(self, worker: Worker) -> range | None:
        """Gives the worker its subtasks. Returns the new tasks for its next slice, or None if it should stay idle."""
        self._start_large_inputs_first()
        if self.waits is not None and worker.waits is not None and self._subtasks:
            if not (self._may_share and worker.waits.queue.offered):
                self.waits.queue.deal_subtasks(worker.waits.queue, self._subtasks_for(worker))
        if not (worker.number or worker.has_work) and self._is_packing_for_gpu:
            return None
        tasks = self._with_inputs(wanted := self._new_tasks(worker))
        return tasks if worker.has_work or (tasks and self._are_enough(worker, len(tasks), len(wanted))) else None

    def _subtasks_for(self, worker: Worker) -> int:
        """They cannot be taken back, so the CPU gets only a slice's worth while a GPU may yet join."""
        if self._may_share and not self.is_shared:
            return min(self._subtasks, self._balancer.cpu_quota(self._trial_seconds))
        return len(self._share(worker, range(self._subtasks)))

    def most_arrivals(self, worker: Worker) -> int:
        return sys.maxsize if worker.number else self._balancer.cpu_quota(worker.machine.slice_seconds)

    def plan(self, worker: Worker) -> SlicePlan:
        """The slice that the worker's run queue has just been filled for."""
        seconds = min(worker.machine.slice_seconds, math.inf if self.waits is None else self.waits.longest_slice())
        plan = self._plan_cpu(worker, seconds) if worker.machine.card is None else self._plan_gpu(worker, seconds)
        if (reservation := self._spec.reservation) is None or worker.number:
            return plan
        threads = self.resize(reservation)
        return self._within(reservation, threads, plan) if worker.machine.card is None else plan

    def resize(self, reservation: Reservation, unanswered: int = 0) -> int:
        """Fits the reservation to the tasks that are left, of which so many have just begun to wait."""
        tasks = self.unfinished + unanswered
        # A job on a GPU alone needs no threads. It holds later jobs back only for as long as its turn would.
        is_turn_over = self._workers[0].machine.card is not None and tasks <= LAST_TASKS_OF_A_TURN
        return reservation.resize(1 if is_turn_over else tasks)

    def _within(self, reservation: Reservation, threads: int, plan: SlicePlan) -> SlicePlan:
        seconds, warps, enough_idle = plan.seconds, min(plan.warps, threads), plan.enough_idle_warps
        if reservation.is_short:
            seconds = min(seconds, _SECONDS_BETWEEN_RESERVATIONS)
        if seconds >= _SECONDS_WORTH_ENDING_EARLY and (self._spec.watch is not None or reservation.is_contended):
            enough_idle = enough_idle or max(1, warps // 4)
        return SlicePlan(seconds, warps, enough_idle, longest_seconds=plan.longest_seconds)

    def _plan_cpu(self, cpu: Worker, seconds: float) -> SlicePlan:
        warps, is_large = cpu.lanes.warps, self.unstarted + len(cpu.offer) >= self._balancer.min_gpu_tasks
        longest = seconds
        if self._is_gpu_active:
            # The host needs a core of its own to keep a fast GPU busy.
            warps -= self._balancer.is_gpu_faster(self._shared_tasks) and warps >= _MIN_THREADS_TO_SPARE_ONE
            # The slice ends now and then, to show the tasks' speed and to give back those that have not started.
            if cpu.job.queue.end:
                seconds = min(seconds, 4 * self._trial_seconds, 2 * self._balancer.slice_seconds(self._shared_tasks))
                self._trial_seconds = min(2 * self._trial_seconds, cpu.machine.slice_seconds)
        elif is_large or self._spec.watch is not None:
            # Short slices come first, so that the first results and the tasks' speed are soon known.
            seconds = min(seconds, self._trial_seconds)
            self._trial_seconds = min(2 * self._trial_seconds, cpu.machine.slice_seconds)
        has_more = self.queue.count + self._subtasks + len(cpu.arrivals.waiting) - cpu.job.queue.arrival_count > 0
        return SlicePlan(seconds, warps, int(has_more and cpu.job.queue.end >= warps), longest_seconds=longest)

    def _plan_gpu(self, gpu: Worker, seconds: float) -> SlicePlan:
        warps, lanes, tasks = gpu.lanes.warps, gpu.job.lanes, gpu.busy + gpu.job.queue.end
        if tasks < lanes.count and self._inputs.ready < self._inputs.count:
            seconds = min(seconds, _SECONDS_FOR_PACKING)
        if not gpu.number:
            return SlicePlan(seconds, warps)
        self._has_gpu_started = True
        seconds, last_warps = min(seconds, self._balancer.slice_seconds(self._shared_tasks)), self._balancer.last_tasks
        if min(tasks // lanes.per_warp, warps) <= 2 * last_warps:
            return SlicePlan(seconds, warps)
        return SlicePlan(seconds, warps, warps - last_warps, self._balancer.grace_seconds())

    def rebalance(self, worker: Worker, report: SliceReport) -> None:
        """Takes note of a slice that has just ended. If it was the GPU's, some of its tasks may move to the CPU."""
        self.queue.give_back(report.untaken)
        if not worker.number:
            return self._balancer.record_cpu(report)
        self._balancer.record_gpu(report)
        cpu, unstarted = self._workers[0], self.queue.count + self._subtasks
        if worker.busy and (selection := self._balancer.select(report, unstarted, cpu.backlog)) is not None:
            cpu.arrivals.waiting += worker.export(selection)
        elif not (worker.busy or unstarted) and cpu.launch is not None and self._is_enough_for_gpu(cpu.backlog // 2):
            cpu.launch.stop()

    def note_idle_host(self, seconds: float) -> None:
        self._balancer.host_idle_seconds += seconds
        if self.is_shared and self._workers[0].launch is None:
            self._balancer.note_idle_cpu(seconds)

    def wake_cpu(self) -> None:
        """Ends the CPU's slice early if some of its threads are idle, and there is now more for them to do."""
        cpu = self._workers[0]
        if cpu.launch is None or cpu.machine.card is not None:
            return
        has_news = len(cpu.arrivals.waiting) > cpu.job.queue.arrival_count
        has_news = has_news or bool(self._with_inputs(self._new_tasks(cpu)))
        if cpu.waits is not None:
            has_news = has_news or cpu.waits.queue.pending > cpu.waits.queue.offered or self._subtasks_for(cpu) > 0
        if has_news and cpu.has_idle_warps:
            cpu.launch.stop()
