"""Collection and the pool of heap blocks, when lanes differ in their needs and when memory is short."""

import pytest

from pysnek import _core
from pysnek._backends import choose_backend, pool, scheduler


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
    fresh = scheduler.Backend(choose_backend(backend).machine)
    monkeypatch.setattr("pysnek._api.choose_backend", lambda name: fresh)
    return fresh


def test_lanes_collect_and_raise_side_by_side(run, fresh_backend, monkeypatch):
    monkeypatch.setattr(fresh_backend.machine, "most_warps", 2)
    monkeypatch.setattr(fresh_backend.machine, "home_words", 512)
    results = run(churn, range(150))
    assert [(r.value, r.error and r.error.args) for r in results] == [outcome(churn, x) for x in range(150)]


def test_tasks_wait_their_turn_when_the_pool_is_empty(run, fresh_backend, monkeypatch):
    machine, held = fresh_backend.machine, []
    monkeypatch.setattr(machine, "most_warps", 8)
    monkeypatch.setattr(machine, "home_words", 512)
    monkeypatch.setattr(pool.Pool, "_affordable", lambda self, tier: held.append(self.held_bytes()) or 0)
    sizes = [100 + x for x in range(24)]
    assert run(hoard, sizes).values() == [size * size for size in sizes]
    one_of_each_tier = sum(8 * _core.block_words(512, 1 << 25, tier) for tier in range(1, 6))
    assert 0 < max(held) <= one_of_each_tier


def test_results_larger_than_the_arena(run, fresh_backend, monkeypatch):
    monkeypatch.setattr(scheduler, "_ARENA_WORDS", 1000)
    sizes = [10, 5000, 300, 0, 20000, 700] * 3
    assert run(lambda n: list(range(n)), sizes).values() == [list(range(n)) for n in sizes]


def test_an_input_larger_than_a_lane_s_home(run):
    large = list(range(100_000))
    assert run(len, [large, [1], large]).values() == [100_000, 1, 100_000]
    assert isinstance(run(len, [large], max_heap=100_000)[0].error, MemoryError)
