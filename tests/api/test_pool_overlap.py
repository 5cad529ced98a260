"""A pool's batches run side by side: later work waits only while earlier tasks have all the threads."""

import concurrent.futures
import contextlib
import functools
import itertools
import multiprocessing
import queue
import random
import threading
import time

import pytest

import pysnek
from pysnek._api.pools import streams
from pysnek._devices.cpu import CpuMachine
from pysnek._runtime.backends import local

THREADS, PATIENCE = 4, 60


def spin(n):
    while n < 0:
        pass
    return n


def nap(n):
    time.sleep(1000 if n < 0 else 0)
    return n


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


@pytest.fixture(autouse=True)
def four_threads(monkeypatch):
    monkeypatch.setattr(local.cpu_backend().machine, "_fixed_warps", THREADS)


@pytest.fixture
def pool(backend):
    with pysnek.Pool(backend=backend, max_steps=None) as made:
        yield made


@contextlib.contextmanager
def interrupted_executor(**keywords):
    """Its endless tasks end with the block."""
    with pytest.raises(KeyboardInterrupt), pysnek.Executor(max_steps=None, **keywords) as executor:
        try:
            yield executor
        finally:
            executor._interrupt()
        raise KeyboardInterrupt


def has_started(pool, batches):
    return len(pool._runner.threads.reservations) == batches


SLOW = {
    "apply_async": lambda pool, task: pool.apply_async(task, [-1]),
    "map_async": lambda pool, task: pool.map_async(task, [*range(999), -1, *range(999)]),
    "imap": lambda pool, task: pool.imap(task, [1, -1, 2]),
}


@pytest.mark.parametrize("task", [spin, nap])
@pytest.mark.parametrize("slow", SLOW)
def test_later_work_of_every_kind_passes_a_slow_task(slow, task, pool):
    kept = SLOW[slow](pool, task)
    wait_until(lambda: has_started(pool, 1))
    assert [pool.apply_async(task, [n]).get(PATIENCE) for n in range(3)] == [0, 1, 2]
    assert pool.map_async(task, range(99)).get(PATIENCE) == pool.map(task, range(99)) == list(range(99))
    assert list(pool.imap(task, range(99))) == sorted(pool.imap_unordered(task, range(99))) == list(range(99))
    assert slow == "imap" or not kept.ready()


def test_an_executor_passes_slow_calls_and_maps(backend):
    with interrupted_executor(backend=backend) as executor:
        slow = executor.submit(spin, -1)
        wait_until(slow.running)
        maps = [executor.map(spin, [0, -1, 1], buffersize=size) for size in (None, 2)]
        assert list(map(next, maps)) == [0, 0]
        assert executor.submit(spin, 5).result(PATIENCE) == 5
        assert list(executor.map(spin, range(9), timeout=PATIENCE)) == list(range(9))
    assert isinstance(slow.exception(0), KeyboardInterrupt)


def test_a_call_passes_one_that_waits_in_a_host_function(backend):
    entered, released = threading.Event(), threading.Event()
    host = {"wait": lambda: entered.set() or released.wait(PATIENCE)}
    with pysnek.Executor(backend=backend, threads=2, host=host) as executor:
        slow = executor.submit(lambda: wait())  # noqa: F821
        assert entered.wait(PATIENCE)
        executor.submit(abs, -1).add_done_callback(lambda _: released.set())
        assert slow.result() is True


def test_work_waits_for_a_free_thread_and_can_be_cancelled_until_then():
    with interrupted_executor(backend="cpu", threads=2) as executor:
        wait_until(executor.submit(spin, -1).running)
        stoppable = executor.map(spin, [0, -1])
        assert next(stoppable) == 0
        cancelled, later = executor.submit(spin, 1), executor.submit(spin, 2)
        wait_until(lambda: executor._runner.threads.waiting)
        assert cancelled.cancel() and not later.running()
        stoppable.close()
        assert later.result(PATIENCE) == 2
        wait_until(executor.submit(spin, -1).running)
        dropped = executor.submit(spin, 3)
        executor.shutdown(wait=False, cancel_futures=True)
        assert dropped.cancelled()


def count_up(n):
    for _ in range(5_000_000):
        pass
    return n


@pytest.mark.parametrize("waits_for_one", [False, True])
def test_shutdown_cancels_the_calls_of_a_batch_that_have_not_started(waits_for_one):
    executor = pysnek.Executor(backend="cpu", threads=2, jit=False)
    futures = [executor.submit(count_up, n) for n in range(600)]
    futures[20].result() if waits_for_one else wait_until(futures[0].running)
    executor.shutdown(cancel_futures=True)
    assert not concurrent.futures.wait(futures[:21], PATIENCE).not_done
    assert all(future.cancelled() or future.result(0) == n for n, future in enumerate(futures))
    assert not futures[0].cancelled() and sum(future.cancelled() for future in futures) > 500


@pytest.fixture
def launches(monkeypatch):
    """Notes the threads that each slice is given, and those of all the slices that are running then."""
    running, noted, launch = {}, [], CpuMachine.launch

    def counted(self, job, image, warps, occupancy, may_block, code):
        running[job] = warps
        noted.append((warps, sum(running.copy().values())))
        try:
            return launch(self, job, image, warps, occupancy, True, code)
        finally:
            del running[job]

    monkeypatch.setattr(CpuMachine, "launch", counted)
    return noted


def count_to(n):
    return sum(1 for _ in range(n))


@pytest.mark.parametrize("threads", [1, 3])
def test_threads_caps_the_whole_pool(threads, launches):
    sizes = [1000, 300_000, 10, 50_000] * 5
    with pysnek.Pool(backend="cpu", threads=threads) as pool:
        streamed = [pool.imap(count_to, sizes) for _ in range(2)]
        later = [pool.map_async(count_to, sizes[:count]) for count in range(1, 9)]
        assert pool.map(count_to, sizes) == list(streamed[0]) == list(streamed[1]) == sizes
        assert [result.get(PATIENCE) for result in later] == [sizes[:count] for count in range(1, 9)]
    assert max(together for _, together in launches) == threads


def test_a_batch_takes_the_threads_that_earlier_ones_give_up(launches):
    with interrupted_executor(backend="cpu") as executor:
        earlier = executor.map(spin, [0, -1, -1, -1])
        assert next(earlier) == 0
        later = executor.map(spin, [0] + [-1] * 9)
        assert next(later) == 0 and launches[-1][0] < THREADS
        launches.clear()
        earlier.close()
        wait_until(lambda: (THREADS, THREADS) in launches)


def test_the_hosts_threads_are_bounded():
    before = set(threading.enumerate())

    def count():
        return sum(thread.name == "pysnek pool" for thread in set(threading.enumerate()) - before)

    with pysnek.Pool(backend="cpu", max_steps=None) as pool:
        for _ in range(50):
            pool.map_async(nap, [-1])
        wait_until(lambda: has_started(pool, THREADS) and pool._runner.threads.waiting)
        assert count() == THREADS + 1
    assert count() == 0


@pytest.mark.parametrize("task", [spin, nap])
def test_imap_unordered_passes_slow_items(task, pool):
    items = (-1 if n in (0, 70, 3000) else n for n in itertools.count())
    results = pool.imap_unordered(task, items)
    missing = set(range(30_000)) - {0, 70, 3000}
    while missing:
        missing.discard(results.next(PATIENCE))


def test_a_task_that_sleeps_does_not_hold_back_the_results_of_a_large_batch(backend):
    with interrupted_executor(backend=backend) as executor:
        results = executor.map(nap, [*range(5000), -1], timeout=PATIENCE)
        assert list(itertools.islice(results, 5000)) == list(range(5000))


@pytest.mark.parametrize("kind", ["imap", "Executor.map"])
def test_ordered_results_pile_up_behind_a_slow_item_only_so_far(kind, backend, monkeypatch):
    monkeypatch.setitem(streams._LARGEST_BATCH, backend, 500)
    heard, numbers = set(), itertools.count(-1)

    def task(n):
        while n < 0 and not is_released():  # noqa: F821
            time.sleep(0.002)
        hear(n)  # noqa: F821
        return n

    released = threading.Event()
    keywords = {"backend": backend, "host": {"hear": heard.add, "is_released": released.is_set}}
    with (pysnek.Pool if kind == "imap" else pysnek.Executor)(**keywords) as pool:
        results = pool.imap(task, numbers) if kind == "imap" else pool.map(task, numbers, buffersize=9)
        try:
            wait_until(lambda: len(heard) >= 500)
            wait_until(lambda: has_started(pool, 1))
            assert -1 not in heard and len(heard) <= 1000
        finally:
            released.set()
        assert list(itertools.islice(results, 3000)) == list(range(-1, 2999))
        del results


def test_imap_prints_in_order_though_its_batches_overlap(backend, capsys):
    heard = set()

    def task(n):
        while n == 0 and not has_heard(99):  # noqa: F821
            time.sleep(0.002)
        print(n)
        hear(n)  # noqa: F821

    with pysnek.Pool(backend=backend, host={"hear": heard.add, "has_heard": heard.__contains__}) as pool:
        assert len(list(pool.imap(task, range(100)))) == 100
    assert capsys.readouterr().out.split() == list(map(str, range(100)))


class Overlaps:
    """A function that notes how many calls of it are under way."""

    def __init__(self):
        self.inside, self.seen = [], []

    def __call__(self, *_):
        self.inside.append(threading.current_thread())
        time.sleep(0.002)
        self.seen.append((len(self.inside), self.inside.pop()))


def test_callbacks_and_host_functions_each_run_one_at_a_time_off_the_callers_thread(backend):
    host, callback = Overlaps(), Overlaps()
    pool = pysnek.Pool(backend=backend, host={"note": host})

    def task(n):
        time.sleep(0.005)
        note()  # noqa: F821

    for _ in range(10):
        pool.apply_async(task, [0], callback=callback)
        pool.map_async(task, [0], callback=callback)
        pool.imap(task, [0])
    pool.close()
    pool.join()
    assert [count for count, _ in host.seen + callback.seen] == [1] * 50
    assert threading.current_thread() not in {thread for _, thread in callback.seen}


def test_an_idle_pool_runs_apply_on_the_callers_thread_and_join_waits_for_it(backend):
    started, release, values = threading.Event(), threading.Event(), []

    def hold():
        started.set()
        return release.wait(60) and threading.get_ident()

    with pysnek.Pool(backend=backend, host={"hold": hold}) as pool:
        caller = threading.Thread(target=lambda: values.append(pool.apply(lambda: hold())))
        caller.start()
        assert started.wait(60)
        pool.close()
        threading.Timer(0.05, release.set).start()
        pool.join()
        assert release.is_set()
    caller.join()
    assert values == [caller.ident]


def test_ctrl_c_is_not_lost_if_it_comes_as_apply_ends(backend, monkeypatch):
    def interrupt(results):
        raise KeyboardInterrupt

    with pysnek.Pool(backend=backend) as pool:
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(pysnek.Results, "_ended_count", interrupt)
            pool.apply(abs, [-1])
        assert pool.apply(abs, [-2]) == 2


@pytest.mark.parametrize("how", ["plain", "timeout", "callback", "cancelled"])
def test_result_runs_a_lone_call_itself_unless_it_has_a_timeout_or_a_callback(how, backend, monkeypatch):
    def where():
        return threading.get_ident()

    release = threading.Event()
    with pysnek.Executor(backend=backend, host={"where": where}) as executor:
        monkeypatch.setattr(executor._dispatcher, "_wait_for_burst_to_end", lambda seen: release.wait(60))
        future = executor.submit(lambda: where())
        if how == "callback":
            future.add_done_callback(lambda done: None)
        if how in ("timeout", "callback"):
            threading.Timer(0.02, release.set).start()
        if how == "cancelled":
            assert future.cancel()
            with pytest.raises(concurrent.futures.CancelledError):
                future.result()
        else:
            assert (future.result(60 if how == "timeout" else None) == where()) == (how == "plain")
        release.set()


def test_a_callback_may_map_and_terminate(backend):
    heard = queue.Queue()
    with pysnek.Pool(backend=backend, threads=2, max_steps=None) as pool:
        pool.apply_async(spin, [-1])
        wait_until(lambda: has_started(pool, 1))
        pool.apply_async(spin, [1], callback=lambda _: heard.put((pool.map(abs, [-1]), pool.terminate())))
        assert heard.get(timeout=PATIENCE) == ([1], None)


def test_terminate_frees_a_map_that_waits_for_a_thread():
    with pysnek.Pool(backend="cpu", threads=1, max_steps=None) as pool, concurrent.futures.ThreadPoolExecutor() as side:
        endless = pool.apply_async(spin, [-1])
        wait_until(lambda: has_started(pool, 1))
        waiting = side.submit(pool.map, abs, [1])
        wait_until(lambda: pool._runner.threads.waiting)
        pool.terminate()
        assert isinstance(waiting.exception(PATIENCE), pysnek.Timeout)
        with pytest.raises(multiprocessing.TimeoutError):
            endless.get(0)


def draw(seconds):
    time.sleep(seconds)
    return random.random()


def test_tasks_are_numbered_in_the_order_of_their_submission(backend, run):
    with pysnek.Pool(backend=backend, seed=7) as pool:
        results = []
        for seconds in (0.03, 0.02, 0.01, 0):
            results.append((pool.apply_async(draw, [seconds]), pool.map_async(draw, [seconds])))
        drawn = [value for one, many in results for value in (one.get(), *many.get())]
    assert drawn == run(draw, [0] * 8, seed=7).values()


def test_the_initializer_runs_once_for_each_pool(backend):
    heard = []
    for _ in range(2):
        with pysnek.Pool(initializer=lambda: hear(1), backend=backend, host={"hear": heard.append}) as pool:  # noqa: F821
            streamed, results = pool.imap(draw, [0] * 99), [pool.map_async(draw, [0.01]) for _ in range(3)]
            assert len({*streamed, *(result.get()[0] for result in results)}) == 102
    assert heard == [1, 1]


@pytest.mark.parametrize("name", ["cuda", "auto"])
def test_work_passes_a_slow_task_with_a_gpu(name, shared):
    with pysnek.Pool(backend=name, max_steps=None) as pool:
        pool.map_async(spin, [*range(999), -1, *range(999)])
        assert pool.apply_async(spin, [1]).get(PATIENCE) == 1
        assert list(pool.imap(spin, range(999))) == list(range(999))


@pytest.mark.parametrize("maker", [pysnek.Pool, pysnek.Executor])
def test_a_pool_with_little_work_does_not_start_cuda(maker, driver):
    with maker() as pool:
        repr(pool)
        mapping = pool.imap if maker is pysnek.Pool else functools.partial(pool.map, buffersize=2)
        assert list(pool.map(spin, range(99))) == list(mapping(spin, range(99))) == list(range(99))
    assert not local._cuda.started and local.shared_backend(0)._starter is None
