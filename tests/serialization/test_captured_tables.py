"""A task's writes to a large captured table cost in proportion to the writes, and give CPython's answers."""

import array
import collections
import copy
import functools
import heapq
import json
import random
import struct
import sys
import textwrap
import time
import types
from concurrent.futures import ProcessPoolExecutor

import pytest

LARGE, SMALL_HEAP = 100_000, 128 << 10


class Key:
    def __init__(self, number):
        self.number = number

    def __hash__(self):
        return self.number % 1009

    def __eq__(self, other):
        return type(other) is Key and self.number == other.number

    def __repr__(self):
        return f"Key({self.number})"


def use_mapping(table, n):
    table[n] += 1
    table[-n] = 5
    table.setdefault(-n - 1, 6)
    table.update({n + 1: 7, "new": 8})
    del table[n + 2]
    oldest = table.pop(next(iter(table)))
    seen = [table[n], table.get(-n), n + 2 in table, "new" in table.keys(), len(table), bool(table), oldest]  # noqa: SIM118
    return seen, table.pop(n + 3), table.popitem(), next(reversed(table)), isinstance(table, dict), table.get(Key(1))


def use_counts(table, n):
    return table[-2 * n], len(table), use_mapping(table, n)


def use_ordered(table, n):
    table.move_to_end(n)
    return next(reversed(table)), table.popitem(last=False), use_mapping(table, n)


def use_set(table, n):
    table.add(-n)
    table.discard(n)
    table.remove(n + 1)
    table |= {-n - 1}
    table -= {n + 2}
    table.update([Key(n)])
    table.add(table.pop())
    return len(table), [item in table for item in (n, -n, -n - 1, n + 2, n + 3, Key(n))], table & {n + 3, -n}


def use_sequence(table, n):
    table[n] += 1
    table.append(7)
    table.extend(table[:3])
    table += table[n : n + 2]
    table[n + 1 : n + 3] = table[:2]
    table.insert(len(table) - 1, 9)
    del table[-2]
    return table.pop(), len(table), list(table[-8:]), list(table[n - 1 : n + 4]), table[-1], bool(table)


def use_bytearray(table, n):
    table.append(1)
    del table[:3]
    return use_sequence(table, n)


def use_nested(holder, n):
    holder.tables["counts"][n] += 1
    holder.tables["rows"][n].append(n)
    holder.tables["rows"].append([])
    return holder.tables["counts"][n], holder.tables["rows"][n], len(holder.tables["rows"])


def numbers():
    return {n: n for n in range(LARGE)}


def nested():
    return types.SimpleNamespace(tables={"counts": numbers(), "rows": [[] for _ in range(LARGE // 4)]})


POINT_USES = {
    "dict": (numbers, use_mapping),
    "defaultdict": (lambda: collections.defaultdict(int, numbers()), use_counts),
    "defaultdict of a lambda": (lambda: collections.defaultdict(lambda: 3, numbers()), use_counts),
    "Counter": (lambda: collections.Counter(numbers()), use_counts),
    "OrderedDict": (lambda: collections.OrderedDict(numbers()), use_ordered),
    "set": (lambda: set(range(LARGE)), use_set),
    "list": (lambda: list(range(LARGE)), use_sequence),
    "bytearray": (lambda: bytearray(range(200)) * 5000, use_bytearray),
    "array": (lambda: array.array("q", range(LARGE)), use_sequence),
    "nested": (nested, use_nested),
}


@pytest.mark.parametrize("kind", POINT_USES)
def test_point_operations_fit_in_a_small_heap(run, kind):
    make, use = POINT_USES[kind]
    got = run(functools.partial(use, make()), [5, 70], max_heap=SMALL_HEAP).values()
    assert got == [use(make(), 5), use(make(), 70)]


@pytest.mark.parametrize("maxsize", [None, 30_000])
@pytest.mark.parametrize("copies", [1, 2])
def test_a_cache_and_globals_that_a_top_level_filled_are_not_copied(run, tmp_path, monkeypatch, maxsize, copies):
    name = f"filled_{maxsize}_{copies}"
    (tmp_path / f"{name}.py").write_text(
        textwrap.dedent(f"""
        import functools
        square = functools.lru_cache({maxsize})(lambda n: n * n)
        for n in range(30_000):
            globals()[f"name{{n}}"] = square(n)
        def use(n):
            global name7, fresh
            ballast = bytes((16 << 20) - {SMALL_HEAP})
            name7 += n
            fresh = square(-n) + square(n)
            return name7, fresh, name9, square.cache_info().hits, len(ballast) > 0
        """)
    )
    monkeypatch.syspath_prepend(tmp_path)
    source = f"from {name} import use"
    results = run([source] * copies, [3, 4], entry="use", imports=[name], max_heap=16 << 20)
    assert results.values() == [(52, 18, 81, 1, True), (53, 32, 81, 1, True)] * copies


def test_a_push_may_be_the_first_write_to_a_heap(run):
    heap = list(range(LARGE))

    def push(number):
        heapq.heappush(heap, number)
        return heap[0], len(heap)

    assert run(push, [-1, 5]).values() == [(-1, LARGE + 1), (0, LARGE + 1)]
    assert isinstance(run(push, [-1], max_heap=4 * LARGE)[0].error, MemoryError)


def test_a_changed_table_comes_back_without_room_for_it(run):
    tables = [numbers(), set(range(LARGE)), list(range(LARGE)), bytearray(8 * LARGE)]

    def change(n):
        tables[0][-n] = tables[2][n] = tables[3][n] = 9
        del tables[0][n], tables[3][:2]
        tables[1].add(-n)
        tables[2].append(n)
        return tables

    assert run(change, [4], max_heap=SMALL_HEAP).values() == [change(4)]


def test_subtasks_see_changed_tables(run):
    table, row = dict.fromkeys(range(2000), 0), [0] * 2000

    def look(given):
        return table[1], len(table), given[0][5], len(given[0])

    def spread(n):
        table[1] = table[-1] = row[5] = n
        row.append(n)
        with ProcessPoolExecutor() as pool:
            return list(pool.map(look, [[row]] * 2)), table[1]

    assert run(spread, [7]).values() == [([(7, 2001, 7, 2001)] * 2, 7)]


def test_changes_outlast_a_wait(run):
    table = list(range(5000))

    def wait(n):
        table[3] = n
        time.sleep(0.001)
        return table[3], sum(table)

    assert run(wait, [3, 4]).values() == [(3, sum(table)), (4, sum(table) + 1)]


def random_key(draw):
    number = draw.choice([draw.randrange(-20, 20), draw.randrange(1190, 1230), draw.randrange(1200)])
    return draw.choice([number, number, number, str(number), (number, 1), Key(number)])


def toggle(table, key):
    return table.remove(key) if key in table else table.add(key)


def delete_slice(table, start, stop):
    del table[start:stop]


def spread(*arguments, **keywords):
    return len(arguments), arguments[-3:], len(keywords)


# For each kind: changes to single items, and then uses of the whole.
DICT_STEPS = (
    [
        lambda table, draw: table.__setitem__(random_key(draw), draw.randrange(9)),
        lambda table, draw: table.pop(random_key(draw), None),
        lambda table, draw: table.setdefault(random_key(draw), 1),
        lambda table, draw: (table.get(random_key(draw)), len(table)),
        lambda table, draw: table.popitem(),
        lambda table, draw: table.pop(next(iter(table))),
        lambda table, draw: table.update({random_key(draw): 2}),
    ],
    [
        lambda table: list(table.items()),
        lambda table: list(reversed(table.values())),
        lambda table: [(key, table.__setitem__(key, 0)) for key in table],
        lambda table: (repr([table]), f"{table}"),
        lambda table: [table] == [dict(table.items())],
        lambda table: (sum(table.values()), 8 in table.values()),
        lambda table: ({**table}, table | {}, copy.copy(table)),
        lambda table: json.dumps([table], skipkeys=True),
        lambda table: (len(set(table)), len({1, 2, 3}.difference(table)), len(table.keys() & {1, 2})),
        lambda table: table.clear(),
    ],
)
SET_STEPS = (
    [
        lambda table, draw: toggle(table, random_key(draw)),
        lambda table, draw: table.add(random_key(draw)),
        lambda table, draw: table.discard(random_key(draw)),
        lambda table, draw: (table.add(table.pop()), len(table)),
        lambda table, draw: table.update({random_key(draw)}),
    ],
    [
        lambda table: sorted(map(repr, table)),
        lambda table: (len(repr([table])), [table] == [set(table)], table <= table | {0.5}),
        lambda table: (table in {frozenset(table)}, table.isdisjoint([3]), len(table ^ {1, 2})),
        lambda table: table.symmetric_difference_update({1, -1}),
        lambda table: table.intersection_update(range(600)),
    ],
)
SEQUENCE_STEPS = [
    lambda table, draw: table.__setitem__(draw.randrange(-99, 99), draw.randrange(99)),
    lambda table, draw: table.append(draw.randrange(99)),
    lambda table, draw: table.pop(draw.randrange(-30, 0)),
    lambda table, draw: table.insert(draw.randrange(-30, 0), 5),
    lambda table, draw: table.extend(table[: draw.randrange(30)]),
    lambda table, draw: delete_slice(table, -draw.randrange(9, 30), -draw.randrange(1, 9)),
    lambda table, draw: (table[draw.randrange(-99, 99)], table[-40 :: draw.randrange(1, 4)], len(table)),
]
SEQUENCE_USES = [
    lambda table: (list(table), list(zip(table, reversed(table), strict=True))),
    lambda table: (repr([table]), [table] == [table[:]], [table] < [table[:]]),
    lambda table: (table + table, table * 2),
    lambda table: (table.count(5), 98 in table, table.index(table[-1])),
    lambda table: (sum(table), max(table), sorted(table)),
    lambda table: (spread(*table), [*table], tuple(table)),
    lambda table: (bytes(table), copy.deepcopy([table])),
    lambda table: table.extend(table),
    lambda table: table.reverse(),
    lambda table: table.remove(table[7]),
]
LIST_USES = [lambda table: json.dumps([table]), lambda table: table.sort(), lambda table: collections.deque(table, 3)]
BYTES_USES = [
    lambda table: b"-".join([table, table]),
    lambda table: (b"%s" % (table,), table.hex(), table.decode("latin-1")),
    lambda table: (bytes(table[:]).startswith((table,)), table.find(b"ab"), struct.unpack_from("<i", table, 40)),
    lambda table: bytes(memoryview(table)[-50:]),
]
KINDS = {
    "dict": (lambda: dict.fromkeys(range(1200), 1), *DICT_STEPS),
    "set": (lambda: set(range(1200)), *SET_STEPS),
    "list": (lambda: list(range(100)) * 30, SEQUENCE_STEPS, SEQUENCE_USES + LIST_USES),
    "bytearray": (
        lambda: bytearray(range(100)) * 90,
        [*SEQUENCE_STEPS, lambda table, draw: delete_slice(table, 0, draw.randrange(9))],
        SEQUENCE_USES + BYTES_USES,
    ),
    "array": (lambda: array.array("i", range(100)) * 30, SEQUENCE_STEPS, SEQUENCE_USES),
}


def exercise(table, steps, uses, seed):
    draw = random.Random(seed)
    seen = [draw.choice(steps)(table, draw) for _ in range(draw.choice([1, 4, 15, 150]))]
    seen.append(uses[seed % len(uses)](table))
    return repr(seen), sorted(map(repr, table)) if type(table) is set else repr(table)


@pytest.mark.parametrize("kind", KINDS)
def test_random_operations_give_cpythons_answers(run, kind):
    if kind == "bytearray" and sys.version_info >= (3, 15):
        pytest.skip("this host escapes the quotes in a bytearray in another way")
    make, steps, uses = KINDS[kind]
    seeds = range(6 * len(uses))
    got = run(functools.partial(exercise, make(), steps, uses), seeds).values()
    for seed in seeds:
        assert got[seed] == exercise(make(), steps, uses, seed), seed


@pytest.mark.parametrize("kind", KINDS)
def test_steps_are_those_of_a_table_of_the_tasks_own(run, kind):
    make, steps, _ = KINDS[kind]
    captured = make()

    def change(seed, own, is_shared):
        table, draw = (own, captured)[is_shared], random.Random(seed)
        for _ in range(40):
            draw.choice(steps)(table, draw)
        return repr(table)

    shared, own = (run(change, [(seed, make(), flag) for seed in range(8)], star=True) for flag in (1, 0))
    assert shared.values() == own.values()
    assert [result.steps for result in shared] == [result.steps for result in own]
