"""Decides how the CPU and a GPU share a job, from the speeds that their slices show.

One CPU thread runs a task tens of times faster than one GPU lane, but a GPU has a hundred thousand lanes. So the GPU
joins a job only if the CPU's first tasks, or the program's latest job, show that enough work is left to repay that. The
CPU is given as many tasks as it can finish in a slice or two, and the GPU all the others. Whenever the CPU would run
out, it takes the GPU's oldest tasks, since a task that has run for long is the likeliest to go on running.
"""

import time
from dataclasses import dataclass

from pysnek._runtime.scheduling.worker import SliceReport
from pysnek._runtime.transfers.migration import Selection

# Until it has been measured, this many of a GPU's lanes do the work of one thread, up to that of this many threads.
_LANES_FOR_A_THREAD, _MAX_THREADS_OF_A_GPU = 60, 200
_MIN_GPU_TASKS_PER_THREAD = 30
# Tasks that fill large heaps in few steps are slower on a GPU, and start again if they move. So its work on them counts
# only if it can finish them before the CPU would have, which takes this many times as many.
_FACTOR_FOR_HEAVY_TASKS = 4
_SECONDS_TO_SHOW_HEAVINESS = 0.001  # Every task starts with a small heap.
_TASKS_WORTH_A_GPU_UNSEEN = 1 << 18
# Below the first share of the GPU's speed, the CPU's lanes cost more by getting in the host's way than they add. The
# second holds once the host has been idle for so long, and for most of the job.
_MIN_CPU_SHARE, _MIN_CPU_SHARE_OF_AN_IDLE_HOST, _SECONDS_TO_SHOW_IDLENESS = 0.15, 0.03, 0.05
_SHORTEST_SLICE_SECONDS, _LONGEST_SLICE_SECONDS = 0.001, 0.03
_MAX_LATENESS = 4  # The CPU is given work for a GPU's slice that takes up to so many times as long as was planned.
_SLICES_OF_WORK = 1.5  # that the CPU is given at once
_MEASURED_SECONDS = 0.002  # of the threads together, before a new figure for a task's time replaces the last
_UNMEASURED_TASKS_PER_THREAD = 16
# With this few tasks for each thread left, the GPU gives them all up. As many move at once at first, and then more and
# more while the CPU keeps up, since the GPU's tasks may be much longer than those that the CPU has seen.
_LAST_TASKS_PER_THREAD, _MAX_MOVES_PER_THREAD = 4, 64
_OUTLIER_FACTOR, _MIN_OUTLIER_STEPS = 16, 1 << 14
# The GPU waits while tasks are taken off it. So a move should save it a few times what it costs. If it does not, or the
# GPU is the faster device, only this share of the GPU's time may go on moves.
_SECONDS_TO_MOVE_A_TASK, _SECONDS_TO_COPY_A_WORD = 3e-6, 4e-9
_MIN_GAIN_OF_A_MOVE, _SHARE_FOR_MOVES = 3, 0.06
# Long builtins can make a GPU's slice end this much too late. The CPU could not be kept busy with a few tasks after
# each such slice, so it takes them all, unless the GPU is worth this share of its threads.
_LONG_OVERRUN_SECONDS, _MIN_SHARE_OF_A_LATE_GPU = 0.01, 0.5
# If the CPU has lost this much more by waiting for the GPU than the GPU has done, so many later jobs do without it.
_SECONDS_TO_REGRET, _JOBS_WITHOUT_GPU = 0.003, 8


@dataclass
class _Totals:
    seconds: float = 0.0
    steps: int = 0
    ended: int = 0


@dataclass
class TaskEstimate:
    """What a program's latest job has shown. The next job goes by it until it has figures of its own."""

    seconds: float = 0.0  # that one takes a thread; 0 if that is unknown
    are_heavy: bool = False
    lanes_for_a_thread: float = _LANES_FOR_A_THREAD
    gpu_threads: float = 0.0  # that a full GPU is worth; 0 if that job did not show it
    tasks_lost_on_gpu: int = 0  # the size of a job that the GPU slowed down
    jobs_without_gpu: int = 0  # how many more jobs, of up to twice that size, leave the GPU out


class LoadBalancer:
    def __init__(self, threads: int, estimate: TaskEstimate) -> None:
        self.threads, self._started = threads, time.monotonic()
        self._estimate, self._is_known = estimate, estimate.seconds > 0
        self.min_gpu_tasks = self._fewest_gpu_tasks(estimate.are_heavy)
        self.last_tasks = self._move_limit = _LAST_TASKS_PER_THREAD * threads
        self._all, self._recent = _Totals(), _Totals()  # of both devices, and of the CPU since its last measurement
        self._task_seconds, self._measured_task_seconds = estimate.seconds, 0.0  # as in TaskEstimate
        self._thread_speed = 0.0  # in steps a second
        self._lanes_for_a_thread = estimate.lanes_for_a_thread
        self._max_gpu_threads, estimate.gpu_threads = estimate.gpu_threads or _MAX_THREADS_OF_A_GPU, 0.0
        self._full_gpu = _Totals()  # of the slices in which it had tasks enough for its top speed
        self.host_idle_seconds = 0.0  # in which the host had nothing to do but wait for a slice
        self._cpu_steps = self._block_words = 0  # of the CPU's tasks so far
        self._gpu_slice_seconds = 0.0  # how long its last slice really took
        self._cpu_idle_seconds = 0.0  # while the host too waited for the GPU
        self._most_tasks_without_gpu = 2 * estimate.tasks_lost_on_gpu if estimate.jobs_without_gpu else 0
        estimate.jobs_without_gpu = max(0, estimate.jobs_without_gpu - 1)

    def _fewest_gpu_tasks(self, are_heavy: bool) -> int:
        return _MIN_GPU_TASKS_PER_THREAD * self.threads * (_FACTOR_FOR_HEAVY_TASKS if are_heavy else 1)

    def record_cpu(self, report: SliceReport) -> None:
        counts, recent = report.counts, self._recent
        for totals in (self._all, recent):
            totals.seconds += counts.working / 1e9
            totals.steps += counts.steps
            totals.ended += report.ended
        self._cpu_steps += counts.steps
        self._block_words += counts.ended_block_words
        if not recent.seconds:
            return
        self._thread_speed = recent.steps / recent.seconds
        are_heavy = self._cpu_steps < (self._block_words + counts.busy_block_words) * self._steps_worth_a_word
        self.min_gpu_tasks = self._fewest_gpu_tasks(are_heavy)
        at_least = recent.seconds / max(1, recent.ended + counts.busy)
        if recent.ended >= self.threads and recent.seconds >= _MEASURED_SECONDS:
            self._measured_task_seconds, self._recent = at_least, _Totals()
        self._task_seconds = max(self._measured_task_seconds, at_least)
        if self._has_shown_heaviness:
            self._estimate.are_heavy = are_heavy
        self._update_estimate()

    @property
    def _gpu_steps(self) -> int:
        return self._all.steps - self._cpu_steps

    def _update_estimate(self) -> None:
        if self._all.ended and self._thread_speed:
            self._estimate.seconds = self._all.steps / self._all.ended / self._thread_speed
            # A program's first job is not held against the GPU, since the next one is shared by what it has shown.
            if self._gpu_steps and self._is_known:
                self._judge_gpu()

    @property
    def _has_shown_heaviness(self) -> bool:
        """Whether the first tasks have ended, or have had time to fill their heaps."""
        return self._all.ended >= self.threads or self._all.seconds >= self.threads * _SECONDS_TO_SHOW_HEAVINESS

    def note_idle_cpu(self, seconds: float) -> None:
        self._cpu_idle_seconds += seconds

    def _judge_gpu(self) -> None:
        saved = self._gpu_steps / (self._thread_speed * self.threads)
        is_loss = self._cpu_idle_seconds > saved + _SECONDS_TO_REGRET
        self._estimate.tasks_lost_on_gpu = self._all.ended
        self._estimate.jobs_without_gpu = _JOBS_WITHOUT_GPU * is_loss

    def record_gpu(self, report: SliceReport) -> None:
        counts, tasks = report.counts, report.ended + report.counts.busy
        self._all.steps += counts.steps
        self._all.ended += report.ended
        self._update_estimate()
        self._gpu_slice_seconds = min(report.seconds, _LONGEST_SLICE_SECONDS * _MAX_LATENESS)
        # A slice that is over almost at once shows only how long it takes to launch one.
        if not (counts.steps and self._thread_speed) or report.seconds < 2 * _SHORTEST_SLICE_SECONDS:
            return
        threads = counts.steps / report.seconds / self._thread_speed
        if tasks >= _LANES_FOR_A_THREAD * _MAX_THREADS_OF_A_GPU:
            self._max_gpu_threads, full = threads, self._full_gpu
            full.steps, full.seconds = full.steps + counts.steps, full.seconds + report.seconds
            self._estimate.gpu_threads = full.steps / full.seconds / self._thread_speed
            return
        if counts.busy > report.ended:
            self._lanes_for_a_thread = tasks / threads
        # A GPU that seemed slow may have compiled code by the next job, or may have been idle for most of the slice.
        if tasks >= self.min_gpu_tasks and (counts.busy > report.ended or tasks / threads < self._lanes_for_a_thread):
            self._estimate.lanes_for_a_thread = min(tasks / threads, _LANES_FOR_A_THREAD)

    @property
    def _steps_worth_a_word(self) -> int:
        """One thread copies a heap that moves, while all of them could be running tasks."""
        return max(1, round(_SECONDS_TO_COPY_A_WORD * self.threads * self._thread_speed))

    def _gpu_threads(self, tasks: int) -> float:
        """How many threads the GPU is worth, with so many tasks."""
        return min(tasks / self._lanes_for_a_thread, self._max_gpu_threads)

    def _cpu_fraction(self, tasks: int) -> float:
        return self.threads / (self.threads + self._gpu_threads(tasks))

    def _cpu_helps(self, tasks: int) -> bool:
        return self.threads >= _MIN_CPU_SHARE * self._gpu_threads(tasks)

    def _cpu_gets_new_tasks(self, tasks: int) -> bool:
        is_host_idle = self.host_idle_seconds > max(_SECONDS_TO_SHOW_IDLENESS, self._elapsed / 2)
        least = _MIN_CPU_SHARE_OF_AN_IDLE_HOST if is_host_idle else _MIN_CPU_SHARE
        return self.threads >= least * self._gpu_threads(tasks)

    def _gain_of_a_move(self, tasks: int) -> float:
        """The GPU's time that it saves, over the time that it costs."""
        return self._task_seconds / max(self._gpu_threads(tasks), 1) / _SECONDS_TO_MOVE_A_TASK

    def _are_moves_worthwhile(self, tasks: int) -> bool:
        is_gain_large = self._gain_of_a_move(tasks) >= _MIN_GAIN_OF_A_MOVE
        return is_gain_large and self._cpu_helps(tasks)

    def is_gpu_faster(self, tasks: int) -> bool:
        return self._gpu_threads(tasks) > self.threads

    def was_gpu_faster(self, tasks: int) -> bool:
        """Like is_gpu_faster(), but false in a program's first job, where that begins as a guess."""
        return self._is_known and self.is_gpu_faster(tasks)

    def _cpu_seconds(self, tasks: int) -> float:
        return tasks * self._task_seconds / self.threads

    def could_use_gpu(self, tasks: int) -> bool:
        """Tasks count as heavy until they have shown that they are not."""
        if tasks <= self._most_tasks_without_gpu:
            return False
        if not self._has_shown_heaviness and (self._estimate.are_heavy or not self._is_known):
            return tasks >= self._fewest_gpu_tasks(are_heavy=True)
        return tasks >= self.min_gpu_tasks

    def gpu_saving(self, tasks: int) -> float | None:
        """The seconds that a GPU is expected to save on so many tasks, or None if it need not wait to find out."""
        if not self._task_seconds and tasks >= _TASKS_WORTH_A_GPU_UNSEEN:
            return None
        return self._cpu_seconds(tasks) * (1 - self._cpu_fraction(tasks))

    @property
    def _elapsed(self) -> float:
        return time.monotonic() - self._started

    def slice_seconds(self, tasks: int) -> float:
        """Tasks stay on the GPU for a whole slice, so it is a fraction of the time that the CPU would need alone.

        `tasks` counts those that are unstarted or on the GPU.
        """
        if not self._task_seconds:
            return _LONGEST_SLICE_SECONDS
        if self._are_moves_worthwhile(tasks):
            moves_last = self._cpu_seconds(_MAX_MOVES_PER_THREAD * self.threads) / _SLICES_OF_WORK
            seconds = min(self._cpu_seconds(tasks) / 8, self._elapsed / 4, moves_last)
        else:
            seconds = max(self._cpu_seconds(tasks) / 3, self._elapsed / 5)
        # No move can end a job before its lanes have had time for a typical task, unless the CPU could take them all.
        if self.was_gpu_faster(tasks):
            seconds = max(seconds, self._task_seconds * self._lanes_for_a_thread - self._elapsed)
        return min(max(seconds, _SHORTEST_SLICE_SECONDS), _LONGEST_SLICE_SECONDS)

    def grace_seconds(self) -> float:
        """How long the GPU's last few warps may go on, before their tasks move to the CPU."""
        return _SHORTEST_SLICE_SECONDS / 2 + self._elapsed / 50

    def cpu_quota(self, seconds: float) -> int:
        """How many tasks the CPU should have in hand for a slice of this length."""
        if not self._task_seconds:
            return self.threads * _UNMEASURED_TASKS_PER_THREAD
        return int(self.threads * (1 + _SLICES_OF_WORK * seconds / self._task_seconds))

    def _shared_quota(self, tasks: int) -> int:
        planned = self.slice_seconds(tasks)
        return self.cpu_quota(max(planned, min(self._gpu_slice_seconds, _MAX_LATENESS * planned)))

    def cpu_share(self, tasks: int) -> int:
        """How many unstarted tasks the CPU should have in hand, if so many are unstarted or on the GPU."""
        if not self._task_seconds:
            return self.cpu_quota(0)
        fair = max(int(tasks * self._cpu_fraction(tasks)), self.cpu_quota(_SHORTEST_SLICE_SECONDS))
        share, helps = min(self._shared_quota(tasks), fair), self._cpu_gets_new_tasks(tasks)
        # The GPU may take all of a middling job in its first slice, and then turn out to be slow.
        if tasks < _TASKS_WORTH_A_GPU_UNSEEN // 2 and (helps or not self._gpu_slice_seconds):
            return max(share * helps, fair // 2)
        return share * helps

    def is_cpu_overloaded(self, arrivals: int) -> bool:
        """A GPU that is short of memory would pass on all the job's tasks, faster than the CPU can run them."""
        return arrivals > max(self.cpu_quota(_LONGEST_SLICE_SECONDS), 2 * _MAX_MOVES_PER_THREAD * self.threads)

    def _is_late_and_slow(self, report: SliceReport) -> bool:
        steps_to_match = _MIN_SHARE_OF_A_LATE_GPU * self.threads * self._thread_speed * report.seconds
        return report.overrun_seconds > _LONG_OVERRUN_SECONDS and report.counts.steps < steps_to_match

    def select(self, report: SliceReport, unstarted: int, backlog: int) -> Selection | None:
        """Chooses the tasks that move to the CPU after this slice of the GPU. `backlog` already wait for the CPU."""
        counts, tasks = report.counts, unstarted + report.counts.busy
        steps_worth_a_word = self._steps_worth_a_word
        takes_all = not (unstarted or backlog) and self._is_late_and_slow(report)
        last_tasks = _MAX_MOVES_PER_THREAD * self.threads if takes_all else self.last_tasks
        if counts.busy <= last_tasks and unstarted < self.min_gpu_tasks:
            return Selection(0, counts.busy, steps_worth_a_word)
        selection = Selection(steps_worth_a_word=steps_worth_a_word) if counts.stranded else None
        hunger, youngest = self._shared_quota(tasks) - backlog, 0
        if hunger > unstarted and self._cpu_helps(tasks):
            hunger -= unstarted
        else:
            mean_steps = self._all.steps // max(1, self._all.ended + counts.busy)
            youngest = max(_OUTLIER_FACTOR * mean_steps, _MIN_OUTLIER_STEPS).bit_length()
        if self.is_gpu_faster(tasks) or self._gain_of_a_move(tasks) < _MIN_GAIN_OF_A_MOVE:
            hunger = min(hunger, max(self.threads, int(_SHARE_FOR_MOVES * report.seconds / _SECONDS_TO_MOVE_A_TASK)))
        left = min(hunger, self._move_limit - backlog)
        for age_class, count in reversed(list(enumerate(counts.by_age))[youngest:]):
            if count and left > 0:
                selection, left = Selection(age_class, min(count, left), steps_worth_a_word), left - count
        if left <= 0 and not backlog and hunger >= self._move_limit:
            slices = max(1.0, self._gpu_slice_seconds / _LONGEST_SLICE_SECONDS)
            self._move_limit = int(min(3**slices * self._move_limit, _MAX_MOVES_PER_THREAD * self.threads * slices))
        return selection
