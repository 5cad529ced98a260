"""A task that moves between the CPU and a GPU, after every instruction, gives what it gives if it never moves."""

import concurrent.futures
import gc
import itertools
import random
import sys
import time

import pytest
from oracle import SCRIPT_NAMES, SCRIPTS

import pysnek
from pysnek import device
from pysnek._runtime.backends import local
from pysnek._runtime.scheduling.dealer import Dealer
from pysnek._runtime.transfers.migration import EVERY_TASK


@pytest.fixture
def moves(shared, monkeypatch):
    """Moves every task to the other device after each slice, and counts the moves from each.

    A real GPU's shortest slice is one period. The others' is one instruction, or one piece of a collection.
    """
    counts = [0, 0]

    def move_all(self, worker, report):
        self.queue.give_back(report.untaken)
        if worker.busy and len(self._workers) == 2:
            worker.allow_departures()
            migrants = worker.export(EVERY_TASK)
            self._workers[1 - worker.number].arrivals.waiting += migrants
            counts[worker.number] += len(migrants)

    monkeypatch.setattr(Dealer, "rebalance", move_all)
    monkeypatch.setattr(shared.machine, "slice_seconds", 1e-6)
    monkeypatch.setattr(shared.tuning, "single_steps", True)
    monkeypatch.setattr(shared.machine, "initial_heap_words", 256)
    return counts


def outcomes(results):
    return [(result.value, repr(result.error), result.stdout, result.stderr, result.steps) for result in results]


@pytest.fixture
def check(moves, shared, monkeypatch):
    def check(function, inputs, failing=(), **keywords):
        expected = outcomes(pysnek.run_many(function, inputs, backend="cpu", seed=1, **keywords))
        with monkeypatch.context() as patch:
            patch.setattr(local.cpu_backend().tuning, "single_steps", True)
            # Compiled code, which a slow machine would have time to make, runs many instructions in a slice.
            results = pysnek.run_many(function, inputs, seed=1, jit=False, **keywords)
        assert outcomes(results) == expected
        assert list(results.errors) == list(failing) and moves[0] > 0
        assert moves[1] > 0 or shared.machine.max_warps > 2
        assert sum(results.task_counts.values()) == len(results)
        return results

    return check


class Noisy:
    def __del__(self):
        print("gone")


TABLE = list(range(5000))


def depth(n):
    return 0 if n == 0 else 1 + depth(n - 1)


def varied(n):
    def squares():
        try:
            yield from (k * k for k in range(n + 3))
        finally:
            print("closed", file=sys.stderr)

    TABLE[n] = -1
    Noisy()
    gc.collect()
    try:
        share = 1 / (n % 3)
    except ZeroDivisionError as problem:
        share = repr(problem)
    if n == 4:
        raise KeyError([n])
    return sorted(squares(), key=lambda k: -k), share, random.random(), TABLE[: n + 1], hash(Noisy) != 0


@pytest.mark.memcheck
def test_values_output_steps_and_random_numbers(check):
    check(varied, range(2, 5), failing=[2])


def test_code_that_a_task_compiled(check):
    source = "def f(n): return eval('lambda a: [a + n for _ in range(2)]', {'n': n})(1)"
    assert check(source, range(3), entry="f").values() == [[1, 1], [2, 2], [3, 3]]


def test_frames_that_were_spilled(check, moves, shared):
    results = check(depth, [200, 200, 200])
    assert results.values() == [200] * 3
    if shared.machine.max_warps <= 2:
        assert sum(moves) > 0.9 * 3 * results[0].steps


def hoard(n):
    rows = [[str(n)] * n for _ in range(6)]
    return len(rows), rows[-1][:3]


@pytest.mark.memcheck
def test_heaps_that_grow_and_are_in_the_middle_of_a_collection(check):
    check(hoard, [10, 3000, 40_000, 100_000])


def test_large_inputs_and_results(check):
    check(lambda text: [text, text.upper()], ["x" * 10, "y" * 300_000, "z" * 2_000_000])


@pytest.mark.parametrize("stay", [2, 3, 4, 5])
def test_a_heap_that_moves_while_it_grows_keeps_its_room(check, monkeypatch, stay):
    """A real GPU does several pieces of a collection in its shortest slice."""
    move_all, slices = Dealer.rebalance, itertools.count()

    def move_later(self, worker, report):
        if worker.number and next(slices) % stay:
            return self.queue.give_back(report.untaken)
        move_all(self, worker, report)

    monkeypatch.setattr(Dealer, "rebalance", move_later)
    check(lambda text: len(text.upper()), ["x", "y" * 300_000, "z" * 300_000], timeout=60)


def exhaust(n):
    kept = []
    try:
        while n:
            kept.append([n] * 500)
    except MemoryError:
        return len(kept) > 5
    while True:
        sum(TABLE[:100])


def test_limits(check):
    results = check(exhaust, [0, 1], failing=[0], max_heap=1 << 15, max_steps=20_000)
    assert isinstance(results[0].error, pysnek.StepLimitExceeded)


def importer(n):
    return __import__("colorsys" if n else "math").__name__


def test_a_module_that_the_image_lacks(check):
    assert check(importer, range(3)).values() == ["math", "colorsys", "colorsys"]


def waiter(n):
    kept = [random.random()] * (n * 500)
    time.sleep(0.001)
    return double(n), device.allreduce(n), len(kept), kept[:1]  # noqa: F821


def test_tasks_that_wait(check):
    check(waiter, range(4), host={"double": lambda n: 2 * n})


def draw(n):
    return n, random.random()


def parent(n):
    return list(concurrent.futures.ProcessPoolExecutor().map(draw, range(n)))


def test_subtasks(check):
    check(parent, [3, 1])


def test_the_conformance_scripts(moves, shared, monkeypatch):
    """They move every few thousand steps, since every step would take hours."""
    monkeypatch.setattr(shared.tuning, "single_steps", False)
    monkeypatch.setattr(shared.machine, "slice_seconds", 0.0002)
    monkeypatch.setattr(local.cpu_backend().machine, "slice_seconds", 1e-6)
    paths = [SCRIPTS / name for name in SCRIPT_NAMES]
    paths = [path for path in paths if "sleep(" not in path.read_text()]
    # A real lane is slow.
    paths = paths if shared.machine.max_warps <= 2 else [path for path in paths if path.parent.name == "language"][::3]
    expected = outcomes(pysnek.run_many(paths, backend="cpu", seed=1))
    assert outcomes(pysnek.run_many(paths, seed=1, timeout=240)) == expected
    assert min(moves) > len(paths)
