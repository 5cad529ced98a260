"""Compiled code gives the same answers when the warps of a GPU's thread block keep in step."""

import time

import pytest
from known_programs import regression
from tiers import FAILING_GUARDS, compare_tiers, compiling_forced

import pysnek
from pysnek._devices.machine import Occupancy
from pysnek._runtime.scheduling.worker import Worker


@pytest.fixture(autouse=True)
def in_step(gpu, monkeypatch):
    choose = Worker._choose_occupancy

    def keep_in_step(self, plan):
        choose(self, plan)
        self._occupancy, self._trial = Occupancy(keeps_blocks_in_step=True), None

    monkeypatch.setattr(Worker, "_choose_occupancy", keep_in_step)


@pytest.mark.parametrize(("name", "flags"), [("protocols", ""), ("memory", ""), ("generators", FAILING_GUARDS)])
def test_program(name, flags, backend):
    with compiling_forced(flags):
        assert compare_tiers(regression(name), backend, "cpu").differences == []


def uneven(n):
    rows = {str(k): [k] * (k % 7) for k in range(n % 40 if n % 997 else 3000)}
    while n % 1500 == 1499:
        pass
    if n == 2500:
        time.sleep(0.001)
    return sum(map(len, rows.values())) // (n % 50)


@pytest.mark.memcheck
@pytest.mark.parametrize("lanes", [None, 32])
def test_tasks_that_grow_fail_wait_or_never_end(run, lanes):
    def outcomes(results):
        return [(each.value, repr(each.error), each.steps) for each in results]

    expected = pysnek.run_many(uneven, range(3100), backend="cpu", jit=False, max_steps=300_000)
    assert outcomes(run(uneven, range(3100), jit="wait", lanes=lanes, max_steps=300_000)) == outcomes(expected)
