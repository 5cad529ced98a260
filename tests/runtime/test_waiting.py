"""A task that first has to wait goes on from there, and the tasks around it are not disturbed."""

import concurrent.futures
import importlib
import os
import threading
import time

import numpy as np
import pytest

import pysnek
from pysnek import device
from pysnek._runtime.backends import choose_backend
from pysnek._runtime.scheduling import scheduler
from pysnek._runtime.transfers.placement import Placement


def sleep():
    time.sleep(0.001)


def start_a_subtask():
    assert concurrent.futures.ProcessPoolExecutor().submit(abs, -3).result() == 3


@pytest.fixture
def starts(monkeypatch):
    """Counts the new tasks that lanes take, slice by slice. The compiler's sample runs in another thread."""
    counts, note_started, tester = [], Placement.note_started, threading.current_thread()

    def counting(self, tasks, device):
        note_started(self, tasks, device)
        if threading.current_thread() is tester:
            counts.append(len(tasks))

    monkeypatch.setattr(Placement, "note_started", counting)
    return counts


@pytest.mark.parametrize("wait", [sleep, start_a_subtask])
@pytest.mark.parametrize("batch", [1 << 22, 300])
def test_no_task_starts_twice_when_a_late_one_waits(run, starts, monkeypatch, wait, batch):
    def task(n):
        before = [n] * (n % 5)
        if n in (700, 999):
            wait()
        return before, str(n)

    monkeypatch.setattr(scheduler, "_BATCH_TASKS", batch)
    assert run(task, range(1000)).values() == [([n] * (n % 5), str(n)) for n in range(1000)]
    assert sum(starts) == 1000


def test_no_task_starts_twice_at_a_barrier(run, starts):
    assert run(lambda n: (n, device.allreduce([n])[-1]), range(50)).values() == [(n, 49) for n in range(50)]
    assert sum(starts) == 50


def test_what_a_task_did_before_its_first_wait_is_kept(run):
    def task(n):
        print("before", n)
        marker = object()
        identity, table = id(marker), {marker: list(range(3000 * n))}
        time.sleep(0.001)
        print("after")
        return id(marker) == identity and len(table[marker])

    results = run(task, range(4))
    assert [(each.value, each.stdout) for each in results] == [(3000 * n, f"before {n}\nafter\n") for n in range(4)]


def test_steps_do_not_depend_on_whether_another_task_waits(run):
    def task(seconds):
        if seconds:
            time.sleep(seconds)
        return sum(range(100))

    assert run(task, [0, 0])[1].steps == run(task, [0.001, 0])[1].steps


def test_running_tasks_follow_an_image_that_grows(run, backend, monkeypatch):
    def task(n):
        if n == 0:
            time.sleep(0.001)
            return importlib.import_module("color" + "sys").ONE_THIRD
        things = [object() for _ in range(100)]
        return len({id(thing) for thing in things}) + sum(k % 7 for k in range(200_000))

    monkeypatch.setattr(choose_backend(backend).machine, "slice_seconds", 0.0005)
    assert run(task, range(4)).values() == [1 / 3, *[task(1)] * 3]


def test_a_variable_is_read_after_the_first_wait(run, starts, monkeypatch):
    def task(name):
        time.sleep(0.001)
        return os.environ.get(name)

    monkeypatch.setenv("SHOP_NAME", "corner")
    assert run(task, ["SHOP_NAME", "UNSET"]).values() == ["corner", None]
    assert sum(starts) == 2


@pytest.mark.parametrize("make", [float, "a text of some length, number {}".format, lambda n: n % 2 == 0])
def test_a_column_has_the_values_of_tasks_that_waited(backend, make):
    def task(n):
        if n % 100 == 99:
            time.sleep(0.001)
        return make(n)

    assert pysnek.apply(task, np.arange(500), backend=backend).tolist() == list(map(make, range(500)))


def test_subtasks_are_finished_when_their_task_raises(run, tmp_path):
    def write(path):
        with open(path, "w") as file:
            file.write("done")

    def task(n):
        concurrent.futures.ProcessPoolExecutor().submit(write, f"/out/{n}")
        raise KeyError(n)

    results = run(task, range(2), mounts={"/out": (tmp_path, "rw")})
    assert [(type(each.error), each.error.args) for each in results] == [(KeyError, (0,)), (KeyError, (1,))]
    assert [(tmp_path / name).read_text() for name in "01"] == ["done", "done"]


def wait_in_turn(n):
    if n % 50 == 49:
        (sleep if n % 100 == 49 else start_a_subtask)()
    return [n] * (n % 3)


def test_waiting_through_the_cuda_backend(driver, starts):
    results = pysnek.run_many(wait_in_turn, list(range(300)), backend="cuda")
    assert results.values() == [[n] * (n % 3) for n in range(300)] and sum(starts) == 300


def test_a_job_that_waits_can_be_profiled(backend):
    profile = pysnek.profile(wait_in_turn, range(100), backend=backend)
    assert profile.results.values() == [[n] * (n % 3) for n in range(100)]
    assert "return [n] * (n % 3)" in [line.source for line in profile.lines]


def test_new_tasks_wait_while_many_subtasks_sleep(monkeypatch):
    def task(n):
        return len(list(concurrent.futures.ProcessPoolExecutor().map(time.sleep, [0.01] * 40)))

    monkeypatch.setattr("pysnek._runtime.waiting.waits._MIN_UNDER_WAY", 2)
    assert pysnek.run_many(task, range(30), backend="cpu", threads=1, timeout=60).values() == [40] * 30
