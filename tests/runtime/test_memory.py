"""Collection and the pool of heap blocks, when lanes differ in their needs and when memory is short."""

import weakref

import pytest

import pysnek
from pysnek import _core
from pysnek._devices.machine import Memory
from pysnek._runtime.backends import choose_backend
from pysnek._runtime.backends.backend import Backend
from pysnek._runtime.memory import heap_pool
from pysnek._runtime.transfers import device_results


def churn(x):
    kept, caught = {}, 0
    for turn in range(150 + x % 7 * 30):
        kept[turn % (5 + x % 60)] = [str(turn)] * (x % 40), (turn, 1e300 * x, 7**40)
        try:
            if turn % 50 == x % 50:
                raise ValueError(turn)
        except ValueError as error:
            caught += error.args[0]
    if x % 10 == 3:
        raise KeyError(caught)
    return caught, sorted(kept.items())[:2]


def hoard(size):
    rows = [[size] * 1000 for _ in range(size)]
    return sum(row[-1] for row in rows)


def outcome(function, x):
    try:
        return function(x), None
    except KeyError as error:
        return None, error.args


@pytest.fixture
def fresh_backend(backend, monkeypatch):
    """One that has kept nothing from other tests."""
    fresh = Backend(choose_backend(backend).machine)
    monkeypatch.setattr("pysnek._api.run_many.choose_backend", lambda *_, **__: fresh)
    return fresh


@pytest.mark.memcheck
def test_lanes_collect_and_raise_side_by_side(run, fresh_backend, monkeypatch):
    monkeypatch.setattr(fresh_backend.machine, "max_warps", 2)
    monkeypatch.setattr(fresh_backend.machine, "initial_heap_words", 512)
    results = run(churn, range(150))
    assert [(r.value, r.error and r.error.args) for r in results] == [outcome(churn, x) for x in range(150)]


def test_tasks_wait_their_turn_when_the_pool_is_empty(run, fresh_backend, monkeypatch):
    machine, held = fresh_backend.machine, []
    monkeypatch.setattr(machine, "max_warps", 8)
    monkeypatch.setattr(machine, "initial_heap_words", 512)
    monkeypatch.setattr(heap_pool.HeapPool, "_affordable", lambda self, size_class: held.append(self.held_bytes()) or 0)
    sizes = [100 + x for x in range(24)]
    assert run(hoard, sizes).values() == [size * size for size in sizes]
    one_of_each_size_class = sum(8 * _core.block_words(512, 1 << 25, size_class) for size_class in range(1, 6))
    assert 0 < max(held) <= one_of_each_size_class


def test_heaps_skip_the_size_classes_that_like_tasks_outgrew(monkeypatch):
    def blocks_taken(sizes):
        monkeypatch.setattr(heap_pool.HeapPool, "rewind", lambda pool: note(pool) or rewind(pool))
        values = pysnek.run_many(hoard, sizes, backend="cpu", threads=1).values()
        assert values == [size * size for size in sizes]
        return taken

    def note(pool):
        taken[:] = [size_class.cursor for size_class in pool.size_classes][1:4]

    taken, rewind = [], heap_pool.HeapPool.rewind
    small, middle, large = blocks_taken([700] * 100)
    assert small < 30 and middle < 30 and large == 100
    assert blocks_taken([700] + [50] * 99) == [100, 1, 1]


@pytest.mark.memcheck
def test_results_larger_than_the_outbox(run, fresh_backend, monkeypatch):
    monkeypatch.setattr(device_results, "_OUTBOX_WORDS", 1000)
    sizes = [10, 5000, 300, 0, 20000, 700] * 3
    assert run(lambda n: list(range(n)), sizes).values() == [list(range(n)) for n in sizes]


def test_an_input_larger_than_a_lane_s_initial_heap(run):
    large = list(range(100_000))
    assert run(len, [large, [1], large]).values() == [100_000, 1, 100_000]
    assert isinstance(run(len, [large], max_heap=100_000)[0].error, MemoryError)


class PretendDevice:
    """Keeps the accounts of 70 GB that do not exist."""

    card = 0

    name = "cuda"

    def __init__(self):
        self.allocations = weakref.WeakSet()

    def free_bytes(self):
        return (70 << 30) - sum(memory.size for memory in self.allocations)

    def allocate(self, size):
        assert size <= self.free_bytes()
        self.allocations.add(memory := Memory(0, size, object()))
        return memory

    def write(self, address, source):
        pass


def slices_for_climbers(tasks, path, dwell):
    """Plays tasks that stay `dwell` slices in each class of `path`, taking and returning blocks as lanes do."""
    supply = heap_pool.HeapPool(PretendDevice(), 4096, 1 << 25, tasks)
    held, size_classes, ready, working = [0, *path], supply.size_classes, [tasks] + [0] * len(path), {}
    for number in range(10**6):
        for stage, count in working.pop(number, ()):
            ready[stage] += count
        size_classes[held[-1]].available += ready[-1]
        tasks, ready[-1] = tasks - ready[-1], 0
        if not tasks:
            return number
        for stage in reversed(range(len(path))):
            size_class = size_classes[path[stage]]
            moved = min(ready[stage], size_class.available)
            ready[stage] -= moved
            size_class.available -= moved
            size_class.cursor += moved
            size_class.waiting = ready[stage]
            size_classes[held[stage]].available += moved if stage else 0
            working.setdefault(number + dwell, []).append((stage + 1, moved))
        supply.serve(size_classes)


@pytest.mark.parametrize("tasks", [1000, 10_000])
@pytest.mark.parametrize("path", [[6], [1, 2, 3, 4, 5, 6]], ids=["at once", "bit by bit"])
def test_lower_size_classes_leave_room_for_the_highest(tasks, path):
    dwell, blocks_at_most = 10, 280
    assert slices_for_climbers(tasks, path, dwell) < dwell * (3 * tasks / blocks_at_most + 2 * len(path) + 8)


SWEPT = """
import json, re
class Item:
    def __init__(self, number): self.name, self.parts = f"item {number}", {n: [n / 7e300] * n for n in range(number)}
items = sorted((Item(number) for number in range(9)), key=lambda item: -len(item.parts))
text = json.dumps([vars(item) for item in items[4:]])
print(len(text), re.findall(r"item (\\d)", text))
7**99, {*text.split()[:3]}, items[0].parts[2]
"""


def test_each_size_of_heap_gives_the_answer_or_a_memory_error(run):
    """`tools/stress.py sweep` is the long form, which fails each allocation in turn."""
    usual, fitted = run(SWEPT)[0], []
    for size in (int(1024 * 1.02**power) for power in range(250)):
        result = run(SWEPT, max_heap=size)[0]
        fitted.append(result.ok)
        assert usual.stdout.startswith(result.stdout)
        assert (result.value, result.steps) == (usual.value, usual.steps) or type(result.error) is MemoryError
    assert fitted == sorted(fitted) and not fitted[0] and fitted[-1]


def thin_out(stride):
    keys = [start + number * stride for number in range(6000) for start in (0, 10**9)]
    table = dict.fromkeys(keys, 1)
    for key in keys[::3] + keys[1::6]:
        del table[key]
    table.update((str(key), 2) for key in keys[::5])
    return [table.get(key) or table.get(str(key)) for key in keys], len(table)


def test_a_large_dict_finds_its_keys_after_deletions(run):
    """Its index keeps nearby ints together, and is probed with a long stride."""
    strides = [1, -1, 7, 64, 4096, 1 << 15, 1 << 40]
    assert run(thin_out, strides).values() == list(map(thin_out, strides))
