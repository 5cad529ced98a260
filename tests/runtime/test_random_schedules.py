"""Mixed jobs give the same results whatever the batches, slices and buffers are, and whichever tasks move."""

import concurrent.futures
import os
import random
import time

import pytest

import pysnek
from pysnek._runtime.backends import local
from pysnek._runtime.scheduling import balancer, scheduler
from pysnek._runtime.transfers import device_results
from pysnek._runtime.transfers.migration import Selection

PLAIN_KINDS = ["value"] * 3 + ["error", "output", "variable", "builtins"]


def fill(size):
    kept = []
    for number in range(size):
        kept.append(str(number))
        if size % 2 and number % 1000 == 0:
            kept = kept[-50:]
    return len(kept)


def task(kind, size):
    length = fill(size)
    match kind:
        case "error":
            raise KeyError(length)
        case "output":
            print(length)
            return [length] * size
        case "variable":
            return os.environ.get("HOME")
        case "builtins":
            return len(sorted(range(size * 10, 0, -1))) + len(str(7 ** min(size, 4000)))
        case "sleep":
            time.sleep(0.001)
            return fill(size), random.random()
        case "subtasks":
            return sum(concurrent.futures.ProcessPoolExecutor().map(fill, [size] * 5))
    return length if size % 3 else "x" * (size % 40)


@pytest.fixture(params=range(12))
def chance(request, shared, monkeypatch):
    chance = random.Random(request.param)

    def select(*_):
        return chance.choice([None, Selection(chance.randrange(14), chance.randrange(40), chance.choice([0, 0, 3]))])

    monkeypatch.setattr(balancer.LoadBalancer, "select", select)
    monkeypatch.setattr(scheduler, "_BATCH_TASKS", chance.choice([300, 1 << 22]))
    monkeypatch.setattr(device_results, "_OUTBOX_WORDS", chance.choice([2000, 1 << 25]))
    monkeypatch.setattr(shared.machine, "slice_seconds", chance.choice([1e-5, 1e-3]))
    monkeypatch.setattr(shared.machine, "initial_heap_words", chance.choice([256, 4096]))
    monkeypatch.setattr(local.cpu_backend().machine, "slice_seconds", chance.choice([1e-4, 0.1]))
    return chance


def test_tasks_of_mixed_kinds(chance):
    kinds = chance.choice([["value"], PLAIN_KINDS, [*PLAIN_KINDS, "sleep", "subtasks"]])
    sizes = [chance.choice([2] * 20 + [0, 10, 100, chance.randrange(6000)]) for _ in range(chance.choice([70, 900]))]
    inputs = [(chance.choice(kinds), size) for size in sizes]
    both, alone = (pysnek.run_many(task, inputs, star=True, seed=1, backend=name) for name in ("auto", "cpu"))
    for ours, expected in zip(both, alone, strict=True):
        assert (ours.value, repr(ours.error)) == (expected.value, repr(expected.error))
        assert (ours.stdout, ours.steps) == (expected.stdout, expected.steps)
    assert sum(both.task_counts.values()) == len(inputs)


def repeated(text):
    return text * (fill(3000 if text.endswith("77") else 1) % 3 + len(text) % 2)


def test_a_column_of_texts(chance):
    column = pytest.importorskip("pandas").Series([f"row number {n}" for n in range(3000)], dtype="string[pyarrow]")
    assert pysnek.apply(repeated, column).tolist() == list(map(repeated, column))
