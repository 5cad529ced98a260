"""Inputs are packed, and values made, while tasks run. Neither may show in the results."""

import collections
import gc
import time

import numpy as np
import pytest

import pysnek
from pysnek._runtime.backends import choose_backend
from pysnek._runtime.scheduling import dealer, scheduler
from pysnek._runtime.transfers import device_results, host_inputs

Pair = collections.namedtuple("Pair", "left right")


@pytest.fixture
def overlapping(backend, monkeypatch):
    """Short slices, small batches and a small outbox. The host decodes all that it can, however soon a slice ends."""

    def decode_and_wait(self):
        while self._running and self._downloader.work_ahead():
            pass
        return wait(self)

    wait = scheduler.Scheduler._wait_for_slice
    monkeypatch.setattr(scheduler.Scheduler, "_wait_for_slice", decode_and_wait)
    machine = choose_backend(backend).machine
    monkeypatch.setattr(machine, "slice_seconds", 0.0005)
    monkeypatch.setattr(machine, "max_warps", min(machine.max_warps, 16))
    monkeypatch.setattr(scheduler, "_BATCH_TASKS", 7000)
    monkeypatch.setattr(device_results, "_OUTBOX_WORDS", 1 << 16)
    monkeypatch.setattr(dealer, "_MIN_OFFERED_TASKS", 100)
    monkeypatch.setattr(host_inputs, "_LARGEST_PIECE", 4096)
    return backend


def describe(row):
    return [row["name"].upper(), Pair(len(row["parts"]), 1 / row["size"])] if row["size"] % 3 else row["size"]


def rows(count):
    shared = list(range(500))
    return [{"name": "x" * (n // 50), "parts": shared if n % 100 == 0 else [n], "size": n + 1} for n in range(count)]


def test_values_made_early_are_right_and_are_given_once(overlapping):
    given = rows(20_000)
    results = pysnek.run_many(describe, given, backend=overlapping)
    assert results._buffers.early_values
    first, second = results.values(), results.values()
    assert first == second == list(map(describe, given))
    assert first[0] is not second[0]
    assert gc.isenabled()


def test_a_failure_among_values_made_early(overlapping):
    given = rows(10_000)
    given[6000]["name"] = None
    results = pysnek.run_many(describe, given, backend=overlapping)
    assert list(results.errors) == [6000]
    assert results[9999].value == describe(given[9999])
    with pytest.raises(AttributeError):
        results.values()


def test_inputs_that_grow_far_beyond_the_first(overlapping):
    pysnek.release_memory()
    given = [n if n < 3000 else "y" * n for n in range(5000)]
    assert pysnek.run_many(lambda x: len(str(x)), given, backend=overlapping).values() == [len(str(x)) for x in given]


def test_a_list_of_inputs_that_shrinks_meanwhile(overlapping):
    given = [str(n) for n in range(50_000)]
    with pytest.raises(RuntimeError, match="changed size"):
        pysnek.run_many(len, given, backend=overlapping, progress=lambda done, total: given.clear())


@pytest.mark.parametrize("function", [lambda x: x * x, lambda x: x / 4, lambda x: x % 3 == 0])
def test_arrays_that_several_cores_convert(backend, function):
    array = pysnek.run_many(function, range(600_000), backend=backend).to_numpy()
    expected = function(np.arange(600_000))
    assert array.dtype == expected.dtype
    assert (array == expected).all()


@pytest.mark.parametrize("lanes", [1, 3, 32])
def test_lanes_change_no_result(backend, lanes):
    assert pysnek.run_many(str, range(5000), backend=backend, lanes=lanes).values() == list(map(str, range(5000)))


@pytest.mark.parametrize("lanes", [0, 33, -1])
def test_lanes_beyond_a_warp_are_refused(lanes):
    with pytest.raises(ValueError, match="lanes must be from 1 to 32"):
        pysnek.run_many(str, [1], lanes=lanes)


def test_the_cpu_works_on_while_the_host_is_too_busy_to_start_a_slice(monkeypatch):
    def wait_until_all_are_taken(self):
        (worker,) = self._workers
        while worker.launch is not None and worker.backlog and time.monotonic() < give_up:
            time.sleep(0.001)
        backlogs.append(worker.backlog)
        return wait(self)

    wait, backlogs, give_up = scheduler.Scheduler._wait_for_slice, [], time.monotonic() + 30
    machine = choose_backend("cpu").machine
    launch = machine.launch
    monkeypatch.setattr(machine, "slice_seconds", 60)
    monkeypatch.setitem(vars(machine), "launch", lambda *given: launch(*given[:-2], False, given[-1]))
    monkeypatch.setattr(scheduler.Scheduler, "_wait_for_slice", wait_until_all_are_taken)
    sums = pysnek.run_many(lambda n: sum(k for k in range(n)), range(1000), backend="cpu", threads=2).values()
    assert sums == [n * (n - 1) // 2 for n in range(1000)] and backlogs[0] == 0
