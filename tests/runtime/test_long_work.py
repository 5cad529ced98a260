"""Long work outside loops that can pause: a GPU's lane copies in pieces, or leaves the work to the host or the CPU."""

import concurrent.futures
import json
import random
import re
import struct
import time

import pytest

import pysnek
from pysnek._runtime.backends import local
from pysnek._runtime.scheduling import worker
from pysnek._runtime.scheduling.balancer import LoadBalancer
from pysnek._runtime.scheduling.dealer import Dealer
from pysnek._runtime.transfers import deferred_copies

TABLE = {"seen": []}


@pytest.fixture
def copies(shared, monkeypatch):
    """The sizes of the copies that the host makes for the GPU, which leaves it all but the smallest."""
    sizes, copy = [], shared.machine.copy
    monkeypatch.setattr(shared.machine, "copy", lambda *given: sizes.append(given[2]) or copy(*given))
    monkeypatch.setattr(deferred_copies, "_MIN_WORDS", 1000)
    return sizes


@pytest.fixture
def slices(shared, monkeypatch):
    """Has each slice of the pretend GPU do one piece of work in each lane, and counts the slices."""
    finished, finish = [], worker.Worker.finish_slice
    monkeypatch.setattr(shared.tuning, "single_steps", True)
    monkeypatch.setattr(shared.machine, "slice_seconds", 1e-6)
    monkeypatch.setattr(worker.Worker, "finish_slice", lambda self: finished.append(None) or finish(self))
    return finished


def value_of(size):
    rows = [[number, str(number), {number}] for number in range(size)]
    return rows, rows[: size // 2], bytes(range(256)) * size, set(range(size))


def after_sleep(size):
    value = value_of(size)
    TABLE["seen"].append(size)
    time.sleep(0.001)
    return value, TABLE


def test_the_host_copies_large_results(copies):
    sizes = [0, 300, 5, 2000] * 20
    assert pysnek.run_many(value_of, sizes, backend="cuda").values() == list(map(value_of, sizes))
    assert len(copies) == 40


def test_the_host_saves_large_heaps(copies):
    sizes = [0, 300, 5, 2000] * 5
    values = pysnek.run_many(after_sleep, sizes, backend="cuda").values()
    assert values == [(value_of(size), {"seen": [size]}) for size in sizes] and len(copies) == 20


def round_trip(size):
    sent = value_of(size)
    return echo(sent) == sent == echo(sent)  # noqa: F821


def in_subtask(function, argument):
    return concurrent.futures.ProcessPoolExecutor().submit(function, argument).result()


def fan_out(size):
    return in_subtask(value_of, size) == value_of(size) and in_subtask(len, value_of(size)[0])


def test_large_values_go_to_the_host_and_to_subtasks_and_come_back(copies):
    sizes = [1, 300, 700] * 23
    assert all(pysnek.run_many(round_trip, sizes, backend="cuda", host={"echo": lambda value: value}).values())
    assert pysnek.run_many(fan_out, sizes[:6], backend="cuda").values() == sizes[:6]


@pytest.mark.parametrize("large", [bytes(4 << 20), [[number] for number in range(70_000)]], ids=["bytes", "lists"])
def test_a_member_receives_loads_and_sends_in_pieces(copies, slices, large):
    def count_slices(command):
        slices.clear()
        return command().values(), len(slices)

    with pysnek.Interpreters(1, backend="cuda") as group:
        group.exec("def keep(value):\n    global kept\n    kept = value")
        _, small = count_slices(lambda: group.call("keep", [[1]]))
        _, receiving = count_slices(lambda: group.call("keep", [large]))
        _, loading = count_slices(lambda: group.eval("0"))
        values, sending = count_slices(lambda: group.eval("kept"))
    assert values == [large] and copies
    if local.cuda_backend(0).machine.max_warps <= 2:
        assert receiving > small + 30 and sending > loading + 30


def test_a_member_is_saved_whole_if_its_command_is_abandoned(copies, monkeypatch):
    def fail_once_it_is_saved(self):
        job = self._live_job()
        if job.deferred_copies.count:
            raise KeyError("the host failed")
        return finish(self)

    finish = worker.Worker.finish_slice
    with pysnek.Interpreters(1, backend="cuda") as group:
        group.exec("kept = [str(number) for number in range(5000)]")
        with monkeypatch.context() as patch, pytest.raises(KeyError):
            patch.setattr(worker.Worker, "finish_slice", fail_once_it_is_saved)
            group.exec("kept = [[text] for text in kept[::2]]")
        assert group.eval("kept[-1]").values() == [["4998"]]


def quote(size):
    try:
        int("x" * size)
    except ValueError as error:
        return len(str(error)) > 0


def shrink(size):
    table = dict.fromkeys(range(size))
    for number in range(size - 2):
        del table[number]
    return table


UNBROKEN = {
    "float": lambda size: float("0." + "3" * size),
    "blanks": lambda size: int(" " * (8 * size) + "7"),
    "json": lambda size: json.loads(" " * (8 * size) + "[1]"),
    "compile": lambda size: compile("1" + " " * size, "text", "eval").co_name,
    "message": lambda size: quote(8 * size),
    "pattern": lambda size: re.compile("a" * (size // 8)).groups,
    "backreference": lambda size: re.match(r"(a*)b\1", "a" * (8 * size) + "b" + "a" * (8 * size)).end(),
    "keywords": lambda size: len((lambda **given: given)(**{f"k{number}": 0 for number in range(size // 16)})),
    "zip": lambda size: len(next(zip(*["a"] * (size // 16)))),  # noqa: B905
    "struct": lambda size: struct.calcsize("b" * (size // 16)),
    "seed": lambda size: random.Random(1 << 32 * size).random(),
    "divisor": lambda size: (1 << 128 * size + 64) // ((1 << 128 * size) + 1),
    "widening": lambda size: len("%s%c" % ("a" * (8 * size), 0x2019)),  # noqa: UP031
    "shrinking": shrink,
    "subtask": lambda size: in_subtask(len, [0] * (2 * size)),
}


@pytest.mark.parametrize("name", UNBROKEN)
def test_work_that_cannot_pause_moves_to_the_cpu(shared, monkeypatch, name):
    def move_only_the_stranded(self, report, *_):
        stranded.append(report.counts.stranded)
        return worker.Selection() if report.counts.stranded else None

    expected = {size: pysnek.run_many(UNBROKEN[name], [size], backend="cpu")[0] for size in (3000, 300_000)}
    monkeypatch.setattr(LoadBalancer, "select", move_only_the_stranded)
    monkeypatch.setattr(Dealer, "_new_tasks", lambda self, worker: self.queue.earliest if worker.number else range(0))
    for size, moves in ((3000, 0), (300_000, 1)):
        stranded, alone = [], expected[size]
        (both,) = pysnek.run_many(UNBROKEN[name], [size])
        assert both.ok and (both.value, both.steps) == (alone.value, alone.steps)
        assert min(sum(stranded), 1) == moves
