"""The default backend, in which the CPU and a GPU draw a job's tasks from one queue."""

import concurrent.futures
import os
import random
import threading
import time

import numpy as np
import pytest
from pretend_driver import Error

import pysnek
from pysnek import device
from pysnek._base import cores
from pysnek._runtime.backends import backend as backend_module
from pysnek._runtime.backends import local
from pysnek._runtime.scheduling import scheduler
from pysnek._runtime.scheduling.balancer import LoadBalancer
from pysnek._runtime.scheduling.task_queue import TaskQueue

pytestmark = pytest.mark.filterwarnings("error")


def spin(steps):
    total = 0
    for number in range(steps):
        total += number
    return total


def ran_on_both(results):
    counts = results.task_counts
    assert counts["cpu"] and counts["cuda"] and sum(counts.values()) == len(results)
    assert results.backend == "cuda" and "on cpu and cuda" in repr(results)
    return results


def describe(row):
    size = row["size"]
    if size % 1000 == 7:
        print(size)
    return [row["name"].upper(), spin(50_000 if size % 997 == 0 else 5), random.random()] if size % 3 else size


@pytest.mark.parametrize("batch", [1 << 22, 7000])
def test_results_do_not_depend_on_where_tasks_ran(shared, monkeypatch, batch):
    monkeypatch.setattr(scheduler, "_BATCH_TASKS", batch)
    rows = [{"name": "x" * (n % 50), "size": n} for n in range(20_000)]
    alone, both = (pysnek.run_many(describe, rows, seed=3, backend=name) for name in ("cpu", "auto"))
    assert ran_on_both(both).values() == alone.values()
    assert [(result.steps, result.stdout) for result in both] == [(result.steps, result.stdout) for result in alone]
    assert alone.task_counts == {"cpu": 20_000, "cuda": 0}


@pytest.mark.parametrize("inputs", [range(30_000), np.arange(30_000.0), np.arange(60_000).reshape(-1, 2)])
def test_each_form_of_input(shared, inputs):
    assert ran_on_both(pysnek.run_many(repr, inputs)).values() == pysnek.run_many(repr, inputs, backend="cpu").values()


def test_programs_crossed_with_inputs(shared):
    sources = [f"def f(x): return [x] * {n % 4}" for n in range(100)]
    results = ran_on_both(pysnek.run_many(sources, list(map(str, range(100))), entry="f"))
    assert results.values() == [[str(x)] * (n % 4) for n in range(100) for x in range(100)]


@pytest.mark.parametrize(
    "function", [lambda text: text * (len(text) % 3) + str(spin(40_000 * (text[-3:] == "777"))), str.isdigit, len]
)
def test_a_column(shared, function):
    pandas = pytest.importorskip("pandas")
    column = pandas.Series([f"row {n}" for n in range(40_000)], dtype="string[pyarrow]")
    assert pysnek.apply(function, column).tolist() == list(map(function, column))


def test_a_long_task_ends_on_the_cpu(shared):
    inputs = [20] * 5000
    inputs[3000] = 30_000_000
    results = ran_on_both(pysnek.run_many(spin, inputs))
    assert results[3000].value == 30_000_000 * 29_999_999 // 2
    (steps,) = [result.steps for result in pysnek.run_many(spin, inputs[3000:3001], backend="cpu")]
    assert results[3000].steps == steps


def test_a_timeout_keeps_what_has_finished_on_either_device(shared):
    results = pysnek.run_many(lambda n: spin(10**12 if n > 2990 else 3) + n, range(3000), timeout=1.5, max_steps=None)
    assert set(results.errors) >= set(range(2991, 3000))
    assert all(isinstance(error, pysnek.Timeout) for error in results.errors.values())
    assert all(result.value == 3 + n for n, result in enumerate(results) if result.ok) and results[0].ok


def call_and_meet(n):
    time.sleep(0.001 * (n % 2))
    return negate(n), device.allreduce(1)  # noqa: F821


def test_tasks_that_wait_on_both_devices(shared):
    called = []
    results = pysnek.run_many(call_and_meet, range(2000), host={"negate": lambda n: called.append(n) or -n})
    assert ran_on_both(results).values() == [(-n, 2000) for n in range(2000)]
    assert sorted(called) == list(range(2000))


def fan_out(count):
    return list(concurrent.futures.ProcessPoolExecutor().map(spin, [count + n % 100 for n in range(count)]))


def test_subtasks_are_shared(shared):
    assert pysnek.run_many(fan_out, [3000, 5, 700]).values() == [
        [spin(count + n % 100) for n in range(count)] for count in (3000, 5, 700)
    ]


def read_at(place):
    with open("/data/numbers", "rb") as file:
        file.seek(place * 100)
        return file.read(2)


def test_a_large_mounted_file(shared, tmp_path):
    (tmp_path / "numbers").write_bytes(contents := random.Random(0).randbytes(1 << 20))
    results = ran_on_both(pysnek.run_many(read_at, range(1000), mounts={"/data": tmp_path}))
    assert results.values() == [contents[place * 100 : place * 100 + 2] for place in range(1000)]


def noted_text(n):
    note(n)  # noqa: F821
    return "x" * (n // 1000 * 500)


def test_a_stream_over_its_budget_has_each_effect_once(shared, monkeypatch):
    monkeypatch.setattr("pysnek._api.pools.streams._BATCH_BYTES", 1 << 16)
    called = []
    with pysnek.Pool(host={"note": called.append}) as pool:
        sizes = list(map(len, pool.imap(noted_text, range(3000))))
    assert sizes == [n // 1000 * 500 for n in range(3000)] and sorted(called) == list(range(3000))


@pytest.fixture
def pretend(shared, request):
    if shared.machine.max_warps > 2:
        pytest.skip("needs the pretend driver")
    return request.getfixturevalue("driver")


def hoard(size):
    rows = [[size] * 1000 for _ in range(size)]
    return sum(row[-1] for row in rows)


def test_a_heap_that_the_gpu_cannot_hold_moves(pretend, monkeypatch):
    monkeypatch.setattr("pysnek._runtime.scheduling.balancer.LoadBalancer.cpu_quota", lambda *_: 1)
    monkeypatch.setattr("pysnek._runtime.scheduling.balancer._LAST_TASKS_PER_THREAD", 0)
    pysnek.run_many(hoard, [1] * 200)
    pretend.total = pretend.used + (4 << 20)
    sizes = [1500 if n % 20 == 19 else 3 for n in range(200)]
    assert ran_on_both(pysnek.run_many(hoard, sizes)).values() == [size * size for size in sizes]


def test_a_result_that_the_gpu_cannot_hold_moves(pretend):
    pysnek.run_many(bytes, [1] * 200)
    pretend.largest_piece = 3 << 20
    sizes = [800_000 if n % 50 == 49 else 3 for n in range(200)]
    pretend.total = pretend.used + (5 << 20)
    assert list(map(len, pysnek.run_many(bytes, sizes).values())) == sizes


def test_a_gpu_with_no_room_for_the_image_is_left_out(pretend):
    pretend.total, table = 8 << 20, bytes(16 << 20)
    results = pysnek.run_many(lambda place: table[place], range(1000))
    assert results.values() == [0] * 1000 and results.task_counts == {"cpu": 1000, "cuda": 0}


def test_a_small_job_does_not_start_cuda(driver):
    driver.failures["cuInit"] = AssertionError("CUDA was started")
    results = pysnek.run_many(spin, range(100))
    assert "on cpu," in repr(results) and not local._cuda.started and local.shared_backend(0)._starter is None


@pytest.fixture
def large_saving(monkeypatch):
    """A GPU seems worth starting from a job's first slice on, however fast this machine is."""
    monkeypatch.setattr(LoadBalancer, "gpu_saving", lambda self, tasks: 60.0)


def test_cuda_starts_in_the_background_for_a_large_job(driver, large_saving, monkeypatch):
    may_start, starters = threading.Event(), []
    monkeypatch.setattr(driver, "init", lambda: (starters.append(threading.current_thread()), may_start.wait()))
    count = 300 * cores.usable_cores()
    assert pysnek.run_many(spin, [3000] * count).task_counts == {"cpu": count, "cuda": 0}
    may_start.set()
    local.shared_backend(0)._starter.join()
    assert starters == [local.shared_backend(0)._starter]
    assert not local.cuda_backend(0).is_warm
    assert pysnek.run_many(spin, [3000] * count).values() == [spin(3000)] * count
    assert local.cuda_backend(0).is_warm


def test_a_gpu_that_cannot_start_is_reported(driver, large_saving):
    driver.failures["cuInit"] = Error("no CUDA-capable device is detected")
    with pytest.warns(RuntimeWarning, match="nvidia-smi"):
        for _ in range(2):
            assert pysnek.run_many(spin, [3000] * 300 * cores.usable_cores()).task_counts["cuda"] == 0
            local.shared_backend(0)._starter.join()


def test_the_measured_saving_of_a_long_job_starts_cuda(driver):
    def stop_once_starting(done, total):
        if local.shared_backend(0)._starter is not None:
            raise KeyError

    endless = [10**12] * 300 * cores.usable_cores()
    with pytest.raises(KeyError):
        pysnek.run_many(spin, endless, max_steps=None, timeout=60, progress=stop_once_starting)
    local.shared_backend(0)._starter.join()
    assert local._cuda.started


def test_where_results_lie_does_not_depend_on_where_tasks_ran(driver):
    results = pysnek.run_many(abs, range(3))
    assert results.task_counts["cuda"] == 0 and results.__dlpack_device__() == (2, 0) and results.backend == "cuda"


def test_memory_is_freed_on_request_and_when_idle(driver, monkeypatch):
    pysnek.run_many(hoard, [100] * 10, backend="cuda")
    assert driver.used and driver.stack_limit == 4096
    pysnek.release_memory()
    assert not driver.used and driver.stack_limit == 1024
    monkeypatch.setattr(backend_module, "_KEPT_BYTES", 0)
    monkeypatch.setattr(backend_module, "_IDLE_SECONDS", 0.05)
    others = set(threading.enumerate())
    assert pysnek.run_many(hoard, [100], backend="cuda").values() == [10_000]
    for thread in set(threading.enumerate()) - others:
        thread.join()
    assert not driver.used and driver.stack_limit == 1024


def test_a_slow_task_does_not_hold_back_another_thread_s_call(backend):
    has_started, stop = threading.Event(), threading.Event()

    def report(done, total):
        has_started.set()
        if stop.is_set():
            raise KeyError

    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        slow = pool.submit(pysnek.run_many, spin, [10**12], max_steps=None, progress=report, backend=backend)
        try:
            has_started.wait()
            assert pysnek.run_many(abs, [-1], backend=backend, timeout=60).values() == [1]
        finally:
            stop.set()
        assert isinstance(slow.exception(), KeyError)


@pytest.fixture
def lane_counts(monkeypatch):
    counts, machine = [], local.cpu_backend().machine
    launch = machine.launch
    monkeypatch.setattr(machine, "_fixed_warps", None)
    # Undoing a setattr() would leave a method on the instance, which hides later patches of its class.
    monkeypatch.setitem(vars(machine), "launch", lambda *given: counts.append(given[2]) or launch(*given))
    return counts


def test_threads_caps_the_cpu_s_lanes(lane_counts):
    assert pysnek.run_many(abs, range(100), backend="cpu", threads=1).values() == list(range(100))
    with pysnek.Interpreters(10, "cpu", threads=1) as group:
        assert group.eval("1").values() == [1] * 10
    assert set(lane_counts) == {1}
    with pytest.raises(ValueError, match="threads must be at least 1"):
        pysnek.run_many(abs, [1], threads=0)


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_the_threads_follow_the_affinity(lane_counts):
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        pysnek.run_many(abs, range(100), backend="cpu")
    finally:
        os.sched_setaffinity(0, cores)
    assert set(lane_counts) == {1}


@pytest.mark.parametrize(
    ("groups", "files", "quota"),
    [
        ("0::/pod/box", {"pod/box/cpu.max": "max 100000", "pod/cpu.max": "250000 100000"}, 2.5),
        ("0::/", {"cpu.max": "max 100000"}, float("inf")),
        (
            "3:memory:/box\n2:cpu,cpuacct:/outside/box",
            {"cpu,cpuacct/cpu.cfs_quota_us": "50000", "cpu,cpuacct/cpu.cfs_period_us": "100000"},
            0.5,
        ),
        ("2:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, float("inf")),
    ],
)
def test_a_container_s_quota(tmp_path, groups, files, quota):
    for name, text in (files | {"groups": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert cores.container_quota(tmp_path / "groups", tmp_path) == quota


def test_the_queue_joins_what_comes_back():
    queue = TaskQueue(100)
    queue.take(range(10, 100))
    queue.take(range(0, 5))
    queue.give_back(range(60, 100))
    queue.give_back(range(2, 5))
    assert (queue.earliest, queue.longest, queue.count) == (range(2, 10), range(60, 100), 48)
    queue.drop_last()
    assert (queue.longest, queue.end, queue.count) == (range(2, 10), 60, 8)


@pytest.mark.parametrize("backend", ["cpu", "auto"])
def test_the_task_of_a_far_larger_input_is_taken_out_of_turn(shared, backend, monkeypatch):
    if cores.usable_cores() < 2:
        pytest.skip("needs two cores")
    taken, take = [], TaskQueue.take
    monkeypatch.setattr(TaskQueue, "take", lambda queue, tasks: (taken.append(tasks), take(queue, tasks)))
    texts = [*map(str, range(2999)), "long" * 100_000]
    results = pysnek.run_many(len, texts, backend=backend)
    assert results.values() == list(map(len, texts)) and sum(results.task_counts.values()) == len(texts)
    assert [tasks for tasks in taken if 2999 in tasks] == [range(2999, 3000)]
