"""The dealer and the load balancer, on simulated devices with a simulated clock."""

import heapq
from types import SimpleNamespace

import numpy as np
import pytest

from pysnek._base.shared import AGE_CLASSES
from pysnek._runtime.scheduling import balancer, dealer
from pysnek._runtime.scheduling.balancer import TaskEstimate
from pysnek._runtime.scheduling.worker import SliceReport

THREADS, THREAD_SPEED, TICK = 16, 1e8, 1e-4
MILLISECOND = THREAD_SPEED / 1000  # in steps of one thread


class Device:
    """Stands for a Worker. A task is a pair: the steps that it has taken, and those that are left."""

    def __init__(self, number, clock, lengths, lanes, lane_speed, max_speed, overrun=0.0):
        self.number, self._clock, self._lengths, self._speeds = number, clock, lengths, (lane_speed, max_speed)
        self._overrun = overrun
        per_warp = -(-lanes // 4224) if number else 1
        self.machine = SimpleNamespace(card=0 if number else None, slice_seconds=0.03 if number else 0.1)
        self.job = SimpleNamespace(lanes=SimpleNamespace(count=lanes, per_warp=per_warp), queue=SimpleNamespace())
        self.lanes, self.arrivals = SimpleNamespace(warps=-(-lanes // per_warp)), SimpleNamespace(waiting=[])
        self._taken, self._left, self._stalled_until = np.zeros(lanes), np.zeros(lanes), 0.0
        self.launch, self.waits, self.offer, self.busy, self.idle_since = None, None, range(0), 0, -1.0

    has_work = property(lambda self: bool(self.busy or self.arrivals.waiting))
    backlog = property(lambda self: len(self.offer) + len(self.arrivals.waiting) - (self._next if self.launch else 0))
    has_idle_warps = property(lambda self: np.count_nonzero(self._left) < self._plan.warps)

    def fill_queue(self, tasks, most_arrivals):
        arrivals, self.offer = self.arrivals.waiting[:most_arrivals], tasks
        self.job.queue.arrival_count, self.job.queue.end = len(arrivals), len(arrivals) + len(tasks)
        new = np.stack([np.zeros(len(tasks)), self._lengths[tasks.start : tasks.stop]], axis=1)
        self._queue = np.concatenate([np.reshape(arrivals, (-1, 2)), new])

    def start(self, plan):
        """Starting a slice takes two ticks, and a GPU looks at the clock once a millisecond."""
        self._started = max(self._clock.now, self._stalled_until)
        self._plan, self._next, self._steps, self._working = plan, 0, 0.0, 0.0
        self._deadline = self._started + 2 * TICK + plan.seconds + 0.0005 * self.number
        self.launch = SimpleNamespace(stop=lambda: setattr(self, "_deadline", 0))

    def tick(self):
        """Says whether the slice has ended."""
        if self._clock.now < self._started + 2 * TICK:
            return False
        takers = self._plan.warps * self.job.lanes.per_warp
        seconds = np.full(len(self._left), TICK)
        while True:
            idle = np.flatnonzero((self._left[:takers] == 0) & (seconds[:takers] > 0))[: len(self._queue) - self._next]
            self._taken[idle], self._left[idle] = self._queue[self._next : self._next + len(idle)].T
            self._next += len(idle)
            if not (running := (self._left > 0) & (seconds > 0)).any():
                break
            speed = min(self._speeds[0], self._speeds[1] / np.count_nonzero(self._left))
            steps = np.minimum(self._left, seconds * speed) * running
            self._taken, self._left = self._taken + steps, self._left - steps
            seconds = np.where(self._left > 0, 0, seconds - steps / speed)
            self._steps, self._working = self._steps + steps.sum(), self._working + steps.sum() / speed
        busy_warps = len(np.unique(np.flatnonzero(self._left) // self.job.lanes.per_warp))
        if self._next == len(self._queue) and 0 < self._plan.enough_idle_warps <= self._plan.warps - busy_warps:
            self._deadline = min(self._deadline, self._clock.now + self._plan.grace_seconds)
        return self._clock.now >= self._deadline + self._overrun or (not busy_warps and self._next == len(self._queue))

    def _age_classes(self):
        return np.where(self._left > 0, np.frexp(self._taken)[1], -1)

    def finish(self):
        arrived = min(self._next, self.job.queue.arrival_count)
        del self.arrivals.waiting[:arrived]
        busy, untaken, ages = int(np.count_nonzero(self._left)), self.offer[self._next - arrived :], self._age_classes()
        by_age = np.bincount(ages[ages >= 0], minlength=AGE_CLASSES).tolist()
        counts = SimpleNamespace(
            steps=int(self._steps), working=self._working * 1e9, busy=busy, by_age=by_age, stranded=0
        )
        counts.ended_block_words = counts.busy_block_words = 0
        seconds, ended = self._clock.now - self._started, self.busy + self._next - busy
        report = SliceReport(counts, seconds, ended, untaken, False, max(0, seconds - self._plan.seconds))
        self.launch, self.offer, self.busy = None, range(0), busy
        return report

    def export(self, selection):
        ages = self._age_classes()
        chosen = [
            *np.flatnonzero(ages > selection.age_class),
            *np.flatnonzero(ages == selection.age_class)[: selection.quota],
        ]
        tasks = [(self._taken[lane], self._left[lane]) for lane in chosen]
        self._stalled_until = self._clock.now + TICK + 3e-6 * len(chosen)
        self._left[chosen], self.busy = 0, self.busy - len(chosen)
        return tasks


def is_worthwhile(saving):
    return saving is None or saving > 0.002


def simulate(monkeypatch, lengths, slowdown, gpu_threads, watch=lambda now, deals: None, estimate=None, overrun=0.0):
    """The seconds that a job takes. Its loop is the scheduler's, without inputs, results or waiting."""
    clock = SimpleNamespace(now=0.0)
    for module in (balancer, dealer):
        monkeypatch.setattr(
            module, "time", SimpleNamespace(monotonic=lambda: clock.now, perf_counter=lambda: clock.now)
        )
    count, workers = len(lengths), [Device(0, clock, lengths, THREADS, THREAD_SPEED, np.inf)]
    spec = SimpleNamespace(needs_every_input=False, group=None, watch=None, reservation=None)
    loads = balancer.LoadBalancer(THREADS, estimate or TaskEstimate())
    deals = dealer.Dealer(spec, SimpleNamespace(ready=count, count=count, word_count=0), workers, loads, may_share=True)
    deals.begin_batch(count, 0)
    while deals.queue.count or any(worker.launch or worker.has_work for worker in workers):
        if not (deals.is_shared or workers[0].launch) and deals.could_use_gpu and is_worthwhile(deals.gpu_saving):
            lanes, deals.is_shared = min(count, 135_168), True
            speeds = THREAD_SPEED / slowdown, THREAD_SPEED * gpu_threads
            workers.append(Device(1, clock, lengths, lanes, *speeds, overrun))
        for worker in reversed(workers):
            if worker.launch is None and (tasks := deals.deal(worker)) is not None:
                worker.fill_queue(tasks, deals.most_arrivals(worker))
                deals.queue.take(tasks)
                worker.start(deals.plan(worker))
        clock.now += TICK
        deals.note_idle_host(TICK)
        watch(clock.now, deals)
        for worker in workers:
            if worker.launch and worker.tick():
                deals.rebalance(worker, worker.finish())
                deals.wake_cpu()
    return clock.now


def seconds_on_cpu(lengths):
    ends = [0.0] * THREADS
    for length in lengths.tolist():
        heapq.heapreplace(ends, ends[0] + length / THREAD_SPEED)
    return max(ends)


# The lengths of their tasks, in milliseconds of one thread.
SHAPES = {
    "600 like tasks": np.full(600, 2.0),
    "2,000 like tasks": np.full(2000, 0.6),
    "20,000 like tasks": np.full(20_000, 0.15),
    "one long task": np.concatenate([np.full(10_000, 0.01), [60], np.full(10_000, 0.01)]),
    "Pareto lengths": np.minimum(0.03 * (1 + np.random.default_rng(1).pareto(1.2, 20_000)), 60),
    "short, then long": np.concatenate([np.full(20_000, 0.002), np.full(3000, 0.6)]),
    "long, then short": np.concatenate([np.full(100, 10), np.full(10_000, 0.02)]),
    "growing": np.linspace(0.01, 1, 4000),
}


@pytest.mark.parametrize(("slowdown", "gpu_threads", "margin"), [(60, 150, 1.2), (20, 400, 1.2), (600, 5, 1.5)])
@pytest.mark.parametrize("shape", SHAPES)
def test_sharing_keeps_up_with_the_better_device(monkeypatch, shape, slowdown, gpu_threads, margin):
    """The last GPU is ten times slower than the balancer expects, which takes it a slice to find out."""
    lengths = SHAPES[shape] * MILLISECOND
    on_gpu = max(lengths.sum() / gpu_threads, lengths.max() * slowdown) / THREAD_SPEED
    shared = simulate(monkeypatch, lengths, slowdown, gpu_threads)
    assert shared < margin * min(seconds_on_cpu(lengths), on_gpu) + 0.005


def test_the_first_tasks_of_a_large_job_are_not_left_for_last(monkeypatch):
    firsts = []
    lengths = np.full(300_000, 0.03 * MILLISECOND)
    simulate(monkeypatch, lengths, 60, 200, lambda now, deals: now > 0.01 and firsts.append(deals.queue.first))
    assert min(firsts) > 100_000


def report_of(steps, ended, heap_words):
    """Of a slice in which each thread took so many steps."""
    counts = SimpleNamespace(steps=THREADS * steps, working=THREADS * 1e9 * steps / THREAD_SPEED, busy=THREADS - ended)
    counts.ended_block_words, counts.busy_block_words = ended * heap_words, counts.busy * heap_words
    return SliceReport(counts, steps / THREAD_SPEED, ended, range(0), False)


@pytest.mark.parametrize(("steps", "is_used"), [(100_000, False), (100_000_000, True)])
def test_a_gpu_needs_more_tasks_if_they_mostly_fill_memory(steps, is_used):
    loads = balancer.LoadBalancer(THREADS, TaskEstimate())
    loads.record_cpu(report_of(steps, 8, 100_000))
    assert loads.could_use_gpu(1000) == is_used and loads.could_use_gpu(5000)


@pytest.mark.parametrize(("heap_words", "is_used"), [(50_000, False), (0, True)])
def test_a_middling_job_waits_to_see_whether_its_heaps_grow(heap_words, is_used):
    loads = balancer.LoadBalancer(THREADS, TaskEstimate())
    loads.record_cpu(report_of(10_000, 0, 0))
    assert not loads.could_use_gpu(500) and loads.could_use_gpu(5000)
    loads.record_cpu(report_of(100_000, 0, heap_words))
    assert loads.could_use_gpu(500) == is_used


def test_a_program_s_next_job_need_not_wait_for_its_first_tasks(monkeypatch):
    lengths, estimate = SHAPES["2,000 like tasks"] * MILLISECOND, TaskEstimate()
    first, second = (simulate(monkeypatch, lengths, 20, 400, estimate=estimate) for _ in range(2))
    assert estimate.seconds == pytest.approx(0.0006, rel=0.01) and second < 0.9 * first
    loads = balancer.LoadBalancer(THREADS, estimate)
    assert loads.could_use_gpu(1000) and is_worthwhile(loads.gpu_saving(1000))


@pytest.mark.parametrize("seconds", [1e-7, 0.1])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_wrong_estimate_costs_little(monkeypatch, shape, seconds):
    lengths = SHAPES[shape] * MILLISECOND
    misled = simulate(monkeypatch, lengths, 60, 150, estimate=TaskEstimate(seconds))
    assert misled < 1.25 * simulate(monkeypatch, lengths, 60, 150) + 0.002


def test_short_tasks_stay_on_a_slow_gpu_and_the_next_job_gives_it_fewer(monkeypatch):
    """Moving such a task takes the GPU longer than running it."""
    lengths, estimate = np.full(50_000, 0.025 * MILLISECOND), TaskEstimate()
    first, *later = (simulate(monkeypatch, lengths, 600, 14, estimate=estimate) for _ in range(3))
    assert first < 1.1 * lengths.sum() / 14 / THREAD_SPEED and max(later) < seconds_on_cpu(lengths)


def test_a_slow_gpu_that_overruns_its_slices_gives_up_its_tasks_and_is_left_out_for_a_while(monkeypatch):
    lengths, estimate = np.full(900, 0.9 * MILLISECOND), TaskEstimate()
    first, _, *later = (simulate(monkeypatch, lengths, 600, 5, estimate=estimate, overrun=0.04) for _ in range(10))
    assert first < seconds_on_cpu(lengths) + 0.04 and max(later) < 1.1 * seconds_on_cpu(lengths)
    assert balancer.LoadBalancer(THREADS, estimate).could_use_gpu(900)
    assert balancer.LoadBalancer(THREADS, TaskEstimate(1e-3, tasks_lost_on_gpu=900, jobs_without_gpu=8)).could_use_gpu(
        2000
    )


def test_the_cpu_has_work_for_the_whole_of_a_late_slice(monkeypatch):
    lengths = np.full(20_000, 0.7 * MILLISECOND)
    shared = simulate(monkeypatch, lengths, 600, 14, overrun=0.04)
    assert shared < 1.45 * lengths.sum() / (THREADS + 14) / THREAD_SPEED


def test_a_job_of_one_task_for_each_lane_takes_few_slices(monkeypatch):
    lengths, estimate, launches = np.full(2000, 0.18 * MILLISECOND), TaskEstimate(), set()
    simulate(monkeypatch, lengths, 50, 400, estimate=estimate)
    simulate(monkeypatch, lengths, 50, 400, lambda _, deals: launches.add(deals._workers[-1]._started), estimate)
    assert len(launches) <= 2


@pytest.mark.parametrize(("idle_seconds", "helps"), [(0.2, False), (0.8, True)])
def test_the_cpu_helps_a_much_faster_gpu_only_if_the_host_has_time(monkeypatch, idle_seconds, helps):
    monkeypatch.setattr(balancer.LoadBalancer, "_elapsed", 1.0)
    loads = balancer.LoadBalancer(THREADS, TaskEstimate(1e-4, gpu_threads=300))
    loads.host_idle_seconds = idle_seconds
    assert (loads.cpu_share(1_000_000) > 0) == helps


@pytest.mark.parametrize(
    ("task_seconds", "ready", "waits"), [(1e-4, 900, True), (0, 900, False), (1e-4, 20_000, False)]
)
def test_the_cpu_lets_a_faster_gpu_s_first_inputs_be_packed(task_seconds, ready, waits):
    cpu = Device(0, None, None, THREADS, THREAD_SPEED, np.inf)
    spec, loads = SimpleNamespace(needs_every_input=False), balancer.LoadBalancer(THREADS, TaskEstimate(task_seconds))
    deals = dealer.Dealer(spec, SimpleNamespace(ready=ready, count=20_000, word_count=0), [cpu], loads, may_share=True)
    deals.begin_batch(20_000, 0)
    deals.is_shared = True
    assert (deals.deal(cpu) is None) == waits
