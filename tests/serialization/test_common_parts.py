"""A large object that many inputs hold travels once, and each task still behaves as if it had its own copy."""

import collections
import copy
import dataclasses
import datetime
import itertools
import random
import threading

import numpy as np
import pandas as pd
import pytest

import pysnek
from pysnek._serialize import copies
from pysnek._serialize.common_parts import find_common_parts

COUNT, SIZE = 200, 20_000
TABLE = list(range(SIZE))


@pytest.fixture(autouse=True)
def quick_images(monkeypatch):
    monkeypatch.setattr("pysnek._api.run_many.latest_build_seconds", lambda: 0.0)


@dataclasses.dataclass(eq=False, repr=False)
class Node:
    number: int
    links: list
    graph: object = None


class Reduced:
    def __init__(self, rows):
        self.rows = rows

    def __reduce__(self):
        return Reduced, (self.rows,)


def check(run, function, inputs, is_shared=True):
    """Compares some of the tasks with CPython on a copy of their input."""
    results = run(function, inputs)
    assert bool(len(results._programs.object_map.common)) == is_shared
    values = results.values()
    for place in (0, 1, len(inputs) // 2, -1):
        assert values[place] == function(copy.deepcopy(inputs[place]))
    return results


def change(job):
    place, table = job
    table[place] = -1
    return len(table), table[place], table[place + 1], table[max(place - 1, 0)]


@pytest.mark.parametrize(
    "table",
    [
        TABLE,
        dict(enumerate(map(str, TABLE))),
        collections.Counter(TABLE),
        collections.deque(TABLE),
        np.arange(SIZE),
        np.array([[0], *map(str, TABLE)], object),
        pd.Series(TABLE),
    ],
    ids=lambda table: type(table).__name__,
)
def test_a_write_is_seen_only_by_its_task(run, table):
    before = list(table)
    check(run, change, [(place, table) for place in range(COUNT)])
    assert list(table) == before


@pytest.mark.parametrize("text", ["aé€" * SIZE * 4, b"ab" * SIZE * 4, bytearray(SIZE * 8)], ids=type)
def test_text(run, text):
    check(run, lambda job: job["text"][job["at"] :][:3], [{"at": at, "text": text} for at in range(COUNT)])


def test_steps_do_not_depend_on_sharing(run):
    inputs = [(place, TABLE) for place in range(COUNT)]
    assert check(run, change, inputs)[1].steps == check(run, change, inputs[:4], is_shared=False)[1].steps


def through_a_row(job):
    row, rows = job[0], getattr(job[1], "rows", job[1])
    row.append("mine")
    return [place for place, other in enumerate(rows) if other is row or other[-1] == "mine"]


@pytest.mark.parametrize("holder", [list, tuple, Reduced])
@pytest.mark.parametrize("company", [None, ValueError("an input that needs steps")])
def test_a_piece_stays_part_of_the_whole(run, holder, company):
    rows = [[number, *range(200)] for number in range(COUNT)]
    whole = holder(rows)
    check(run, through_a_row, [(row, whole, company) for row in rows])


class FirstRow(Reduced):
    def __reduce__(self):
        return Reduced, (self.rows[0],)


def test_a_recipe_may_reach_into_the_whole(run):
    rows = [list(range(200)) for _ in range(COUNT)]
    check(run, lambda job: job[0].rows is job[1][0], [(FirstRow(rows), rows) for _ in rows], is_shared=False)


def test_inputs_that_are_pieces(run):
    nodes = [Node(number, list(range(100))) for number in range(COUNT)]
    for node in nodes:
        node.graph = nodes
    results = run(lambda node: (node.graph[node.number] is node, node.graph.index(node)), nodes)
    assert len(results._programs.object_map.common) and results.values() == [(True, n) for n in range(COUNT)]


def test_pieces_as_keys(run):
    nodes = [Node(number, list(range(200))) for number in range(COUNT)]
    graph = {node: (node.number, datetime.date(2020, 1, 1)) for node in nodes}
    check(run, lambda job: [job[1][node] for node in job[0]], [({node}, graph) for node in nodes])


def test_an_input_is_not_the_captured_global(run):
    def alias(job):
        job[1][0] = "changed"
        return job[1] is TABLE, TABLE[0]

    results = run(alias, [(place, TABLE) for place in range(COUNT)])
    assert len(results._programs.object_map.common) and set(results.values()) == {(False, 0)}


def test_results_are_separate_copies(run):
    first, second = run(lambda job: job[1], [(place, TABLE) for place in range(COUNT)]).values()[:2]
    assert first == second == TABLE and first is not second and first is not TABLE


def test_a_change_between_calls_is_seen(run):
    table = TABLE.copy()
    inputs = [(place, table) for place in range(COUNT)]
    for table[7] in range(6):
        assert run(lambda job: job[1][7], inputs).values() == [table[7]] * COUNT


@pytest.mark.parametrize("generator", [random.Random(1), np.random.default_rng(1)], ids=type)
def test_a_generator_still_draws_as_an_input_does(run, generator):
    table = [generator, *TABLE]
    check(run, lambda job: job[1][0].random(), [(place, table) for place in range(COUNT)], is_shared=False)


def test_a_part_that_cannot_travel_is_named(run):
    table = [*TABLE, threading.Lock().acquire, (line for line in ())]
    with pytest.raises(pysnek.CaptureError, match=r"inputs\[0\]\[1\]"):
        run(len, [(place, table) for place in range(COUNT)])


def test_parts_that_would_not_pay_are_left():
    rows = [list(TABLE) for _ in range(20)]
    assert find_common_parts([(row, row) for row in rows], 0.0) == []
    assert find_common_parts([(place, TABLE) for place in range(COUNT)], image_seconds=10.0) == []
    assert len(find_common_parts(list(itertools.product(rows, range(COUNT))), 0.0)) == len(rows)


def test_inputs_that_nothing_can_change_meanwhile_are_copied_together():
    rows = [[number, *range(200)] for number in range(20)]
    made = copies.Copier().each(zip(rows, itertools.repeat(rows)))
    assert all(whole is made[0][1] and whole[place] is row for place, (row, whole) in enumerate(made))
    assert made[0][1] == rows and made[0][0] is not rows[0]


def test_a_generator_may_change_a_table_between_inputs():
    rows = [[0] * 10 for _ in range(1000)]

    def jobs():
        for number in range(12):
            rows[500][3] = number // 4
            yield number, rows

    made = copies.Copier().each(jobs())
    assert [table[500][3] for _, table in made] == [number // 4 for number in range(12)]
    assert len({id(table) for _, table in made}) == 3


def test_a_background_call_copies_what_zip_gives():
    table = TABLE.copy()
    with pysnek.Pool() as pool:
        result = pool.starmap_async(lambda place, table: table[place], zip(range(COUNT), itertools.repeat(table)))
        table.clear()
        assert result.get() == TABLE[:COUNT]
