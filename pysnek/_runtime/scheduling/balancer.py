"""Decides how the CPU and a GPU share a job, from the speeds that their slices show.

One CPU thread runs a task tens of times faster than one GPU lane, but a GPU has a hundred thousand lanes. So the CPU
starts every job alone, and the GPU joins only if enough work is left to repay that. The CPU is given as many tasks as
it can finish in a slice or two, and the GPU all the others. Whenever the CPU would run out, it takes the GPU's oldest
tasks, since a task that has run for long is the likeliest to go on running.
"""

import time

from pysnek._runtime.scheduling.worker import SliceReport
from pysnek._runtime.transfers.migration import Selection

# What is assumed of a GPU: this many lanes do the work of one thread, up to that of this many threads.
_LANES_FOR_A_THREAD, _MAX_THREADS_OF_A_GPU = 60, 400
_MIN_GPU_TASKS_PER_THREAD = 30
_TASKS_WORTH_A_GPU_UNSEEN = 1 << 18
# Below this share of the GPU's speed, the CPU's lanes cost more by getting in the host's way than they add.
_MIN_CPU_SHARE = 0.08
_SHORTEST_SLICE_SECONDS, _UNMEASURED_SLICE_SECONDS, _SLICES_TO_FINISH = 0.001, 0.004, 8
_SLICES_OF_WORK = 1.5  # that the CPU is given at once
_UNMEASURED_TASKS_PER_THREAD = 64
# With this few tasks for each thread left, the GPU gives them all up. With the second, it is no longer at full speed.
_LAST_TASKS_PER_THREAD, _TAIL_TASKS_PER_THREAD = 4, 64
_OUTLIER_FACTOR, _MIN_OUTLIER_STEPS = 16, 1 << 14
_STEPS_WORTH_A_WORD_PER_THREAD = 0.25  # one thread copies a heap, while all of them could be running tasks


class LoadBalancer:
    def __init__(self, threads: int) -> None:
        self.threads, self._started = threads, time.monotonic()
        self.min_gpu_tasks = _MIN_GPU_TASKS_PER_THREAD * threads
        self.last_tasks = _LAST_TASKS_PER_THREAD * threads
        # Totals of the CPU's slices, in which each earlier slice counts half as much.
        self._seconds = self._steps = self._ended = 0.0
        self._task_seconds = 0.0  # how long a task takes one thread, or 0 if that is not yet known
        self._gpu_speed = 0.0  # in steps a second, during its last slice
        self._all_steps = self._all_ended = 0

    def record(self, report: SliceReport, is_gpu: bool) -> None:
        counts = report.counts
        self._all_steps, self._all_ended = self._all_steps + counts.steps, self._all_ended + report.ended
        if is_gpu:
            self._gpu_speed = counts.steps / report.seconds
        elif counts.working:
            self._seconds = self._seconds / 2 + counts.working / 1e9
            self._steps, self._ended = self._steps / 2 + counts.steps, self._ended / 2 + report.ended
            self._task_seconds = self._seconds / max(1.0, self._ended + counts.busy)

    @property
    def _cpu_speed(self) -> float:
        return self.threads * self._steps / self._seconds if self._seconds else 0.0

    @property
    def cpu_helps(self) -> bool:
        return not self._seconds or self._cpu_speed >= _MIN_CPU_SHARE * self._gpu_speed

    def _gpu_share(self, tasks: int) -> float:
        threads = min(tasks / _LANES_FOR_A_THREAD, _MAX_THREADS_OF_A_GPU)
        return threads / (threads + self.threads)

    def _cpu_seconds(self, tasks: int) -> float:
        return tasks * self._task_seconds / self.threads

    def gpu_saving(self, tasks: int) -> float:
        """The seconds that a GPU is expected to save on so many tasks."""
        return self._cpu_seconds(tasks) * self._gpu_share(tasks) if tasks >= self.min_gpu_tasks else 0.0

    def is_plainly_for_gpu(self, tasks: int) -> bool:
        """Whether a GPU that is ready should start on so many tasks before any has been timed."""
        return not self._task_seconds and tasks >= _TASKS_WORTH_A_GPU_UNSEEN

    @property
    def _elapsed(self) -> float:
        return time.monotonic() - self._started

    def slice_seconds(self, unstarted: int, on_gpu: int) -> float:
        """Tasks stay on the GPU for a whole slice, so it is a fraction of the time that the CPU would need alone."""
        if not self._task_seconds:
            return _UNMEASURED_SLICE_SECONDS
        seconds = self._cpu_seconds(unstarted + on_gpu) / _SLICES_TO_FINISH
        if unstarted < self.min_gpu_tasks:
            seconds = min(seconds, self._elapsed / 4)
        return max(seconds, _SHORTEST_SLICE_SECONDS)

    def grace_seconds(self) -> float:
        """How long the GPU's last few warps may go on, before their tasks move to the CPU."""
        return _SHORTEST_SLICE_SECONDS / 2 + self._elapsed / 100

    def cpu_quota(self, seconds: float) -> int:
        """How many tasks the CPU should have in hand for a slice of this length."""
        if not self._task_seconds:
            return self.threads * _UNMEASURED_TASKS_PER_THREAD
        return int(self.threads * (1 + _SLICES_OF_WORK * seconds / self._task_seconds))

    def cpu_reserve(self, unstarted: int, seconds: float) -> int:
        """How many of the unstarted tasks the GPU should leave for the CPU."""
        if not self.cpu_helps:
            return 0
        return min(self.cpu_quota(seconds), int(unstarted * (1 - self._gpu_share(unstarted))))

    def select(
        self, report: SliceReport, unstarted: int, backlog: int, arrivals: int, seconds: float
    ) -> Selection | None:
        """Chooses the tasks that move to the CPU after this slice of the GPU.

        `backlog` is how many tasks already wait for the CPU, and `arrivals` how many of those came from the GPU.
        """
        counts, quota = report.counts, self.cpu_quota(seconds)
        steps_worth_a_word = 1 + int(_STEPS_WORTH_A_WORD_PER_THREAD * self.threads)
        stranded = Selection(steps_worth_a_word=steps_worth_a_word) if counts.stranded else None
        if counts.busy <= self.last_tasks and unstarted < self.min_gpu_tasks:
            return Selection(0, counts.busy, steps_worth_a_word) if counts.busy else None
        hunger = quota - backlog - unstarted
        if hunger > 0 and (self.cpu_helps or counts.busy <= _TAIL_TASKS_PER_THREAD * self.threads):
            most, youngest = hunger, 0
        elif arrivals < self.threads:
            mean_steps = self._all_steps // max(1, self._all_ended + counts.busy)
            most, youngest = quota, max(_OUTLIER_FACTOR * mean_steps, _MIN_OUTLIER_STEPS).bit_length()
        else:
            return stranded
        # A task is expected to take about as many steps again as it has taken.
        budget, chosen, selection = int(_SLICES_OF_WORK * seconds * self._cpu_speed), 0, stranded
        for age_class, count in reversed(list(enumerate(counts.by_age))[youngest:]):
            taken = min(count, most - chosen, max(budget >> age_class, self.threads - chosen))
            if taken > 0:
                selection = Selection(age_class, taken, steps_worth_a_word)
                budget, chosen = budget - (taken << age_class), chosen + taken
            if taken < count:
                break
        return selection
