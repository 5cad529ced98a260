"""What a pool's background work sees of the caller, and when it runs and stops."""

import array
import collections
import concurrent.futures
import contextlib
import copy
import dataclasses
import decimal
import functools
import gc
import itertools
import math
import os
import random
import threading
import time
import types
import weakref
from unittest import mock

import numpy as np
import pytest

import pysnek
from pysnek._api.pools import runner, streams
from pysnek._api.snapshots import records
from pysnek._image import programs
from pysnek._serialize.capture import bundle
from pysnek._serialize.copies import Copier

mpmath = pytest.importorskip("mpmath")

SCALE, SETTINGS, MARK = 1, {"offsets": [0]}, object()


@dataclasses.dataclass
class Box:
    size: int
    factor = 1

    def scaled(self, n=1):
        return n * self.size * self.factor * SCALE


def scaled(n):
    return helper(n) + sum(SETTINGS["offsets"])


def helper(n):
    return n * SCALE


def spin(forever):
    while forever:
        pass


@pytest.fixture
def pool(backend):
    with pysnek.Pool(backend=backend) as made:
        yield made


@pytest.fixture
def held(backend):
    """An executor whose calls cannot start until the test lets them."""
    release = threading.Event()
    with pysnek.Executor(backend=backend) as executor:
        executor._dispatcher.submit_job(release.wait, done=None)
        yield executor, release.set
        release.set()


BUFFERS = {
    "list": (lambda: [0], lambda it, n: it.__setitem__(0, n), lambda it: it[0]),
    "nested": (lambda: ({"a": [0]},), lambda it, n: it[0]["a"].append(n), lambda it: it[0]["a"][-1]),
    "large": (lambda: [0] * 999, lambda it, n: it.append(n), lambda it: it[-1]),
    "instance": (lambda: Box(0), lambda it, n: setattr(it, "size", n), lambda it: it.size),
    "deque": (lambda: collections.deque([MARK]), lambda it, n: it.append(n), lambda it: it[0] is MARK and it[-1]),
    "array": (lambda: np.zeros(2, int), lambda it, n: it.fill(n), lambda it: it[0]),
    "bytes": (lambda: bytearray(1), lambda it, n: it.append(n), lambda it: it[-1]),
}


@pytest.mark.parametrize("kind", BUFFERS)
def test_an_input_is_copied_when_it_is_read(kind, pool, run, backend):
    make, change, read = BUFFERS[kind]

    def reused():
        buffer = make()
        for n in range(1, 5):
            change(buffer, n)
            yield buffer

    with pysnek.Executor(backend=backend) as executor:
        futures = [executor.submit(read, it=buffer) for buffer in reused()]
        assert [future.result() for future in futures] == list(executor.map(read, reused())) == [1, 2, 3, 4]
    assert list(pool.imap(read, reused())) == pool.map(read, reused()) == run(read, reused()).values() == [1, 2, 3, 4]


def test_copies_keep_sharing_and_cycles_and_an_unchanged_table_is_copied_once():
    part, cycle, table = [1], [], list(range(999))
    cycle.append(cycle)
    shared, looped, first, second = Copier().each([(part, {"p": part}), cycle, (table, 1), (table, 2)])
    assert shared[0] is shared[1]["p"] is not part and looped[0] is looped is not cycle
    assert first[0] is second[0] is not table and second == (table, 2)


def test_a_call_sees_variables_as_they_were_when_it_was_submitted(held, monkeypatch, write_module):
    executor, release = held
    config, box, local = write_module("timing_config", "LIMIT = 1"), Box(1), 1
    monkeypatch.setitem(SETTINGS, "offsets", [0])
    calls = [(scaled, 1), (box.scaled,), (Box.scaled, box), (functools.partial(box.scaled, 2),)]
    calls += [(lambda: local * config.LIMIT,)]
    changes = [
        lambda: monkeypatch.setitem(globals(), "SCALE", 2),
        lambda: SETTINGS["offsets"].append(100),
        lambda: monkeypatch.setattr(Box, "factor", 3),
        lambda: setattr(box, "size", 5),
        lambda: setattr(config, "LIMIT", 7),
        lambda: monkeypatch.setitem(globals(), "helper", lambda n: -n),
        lambda: monkeypatch.delitem(globals(), "SCALE"),
    ]
    futures, maps, expected = [], [], []
    for change in changes:
        expected.append([function(*arguments) for function, *arguments in calls])
        futures.append([executor.submit(*call) for call in calls])
        maps.append(executor.map(lambda box: box.scaled(), [box]))
        change()
        local += 1
    release()
    assert [[future.result() for future in group] for group in futures] == expected
    assert list(map(next, maps)) == [values[1] for values in expected]


def test_later_batches_of_imap_see_no_later_global(pool, monkeypatch):
    results = pool.imap(helper, [1] * 200)
    monkeypatch.setitem(globals(), "SCALE", 2)
    assert set(results) == {1} and pool.map(helper, [1]) == [2]


@pytest.mark.parametrize("is_kept", [True, False])
def test_join_waits_for_imap(is_kept, backend):
    heard = []
    pool = pysnek.Pool(backend=backend, host={"hear": heard.append})
    results = pool.imap_unordered(lambda n: hear(n), range(400))  # noqa: F821
    results = results if is_kept else ()
    pool.close()
    pool.join()
    assert sorted(heard) == list(range(400)) and len(list(results)) == 400 * is_kept


def test_a_stop_iteration_does_not_end_the_results(pool, backend):
    executor, inputs = pysnek.Executor(backend=backend), [[1], [], [2]]
    for mapping in (pool.imap, executor.map, functools.partial(executor.map, buffersize=2)):
        with pytest.raises(RuntimeError, match="StopIteration"):
            list(mapping(lambda items: next(iter(items)), inputs))


@pytest.mark.parametrize("buffersize", [None, 4])
def test_executor_map_stops_at_its_timeout(buffersize, backend):
    with pysnek.Executor(backend=backend, max_steps=None) as executor:
        results = executor.map(spin, [True] * 9, timeout=0.05, buffersize=buffersize)
        with pytest.raises(TimeoutError):
            next(results)
        assert executor.submit(abs, -1).result(60) == 1


def test_ctrl_c_ends_an_executors_work(backend):
    with pytest.raises(KeyboardInterrupt), pysnek.Executor(backend=backend, max_steps=None) as executor:
        future, results = executor.submit(spin, True), executor.map(spin, [True])
        while not future.running():
            time.sleep(0.001)
        raise KeyboardInterrupt
    assert isinstance(future.exception(0), KeyboardInterrupt)
    with pytest.raises(concurrent.futures.CancelledError):
        next(results)


@pytest.mark.parametrize("has_effects", [False, True])
@pytest.mark.parametrize("method", ["imap", "imap_unordered"])
def test_a_batch_is_cut_short_when_results_grow(method, has_effects, backend, monkeypatch):
    monkeypatch.setattr(streams, "_BATCH_BYTES", 1 << 20)
    heard, sizes, deliver = [], [], streams.OutcomeQueue.deliver
    monkeypatch.setattr(
        streams.OutcomeQueue,
        "deliver",
        lambda self, places, values: (
            deliver(self, places, values),
            sizes.append(sum(len(v[1]) for v in self.outcomes.copy())),
        ),
    )

    def make(n):
        if has_effects and n >= 1500:
            hear(n)  # noqa: F821
        return n, bytes(50_000 if n >= 1500 else 0)

    with pysnek.Pool(backend=backend, **({"host": {"hear": heard.append}} if has_effects else {})) as pool:
        numbers = [n for n, _ in getattr(pool, method)(make, range(2500))]
    assert (numbers if method == "imap" else sorted(numbers)) == list(range(2500))
    assert sorted(heard) == list(range(1500, 2500)) * has_effects
    # A GPU starts all of so small a batch at once, and a task that has had effects must finish.
    assert max(sizes) < 25_000_000 or (has_effects and backend != "cpu")


def test_a_dropped_pool_stops_its_streams(backend):
    results = pysnek.Pool(backend=backend).imap(abs, itertools.count())
    stream = results._pool._streams[0]
    assert next(results) == 0
    del results
    stream.thread.join(60)
    assert not stream.thread.is_alive()


TABLES = {
    "list": lambda: [0] * 999,
    "dict": lambda: dict.fromkeys(range(999), 0),
    "Counter": lambda: collections.Counter(dict.fromkeys(range(999), 0)),
    "deque": lambda: collections.deque([0] * 999),
    "bytearray": lambda: bytearray(9),
    "NumPy": lambda: np.zeros(9, int),
}


@pytest.mark.parametrize("kind", TABLES)
def test_a_call_sees_a_large_table_as_it_was_when_it_was_submitted(held, kind):
    (executor, release), table, futures, maps = held, TABLES[kind](), [], []

    def read(place):
        return table[place]

    for _ in range(3):
        futures += [executor.submit(read, 5), executor.submit(lambda: table[5])]
        maps.append(executor.map(read, [5]))
        table[5] += 1
    release()
    assert [future.result() for future in futures] == [0, 0, 1, 1, 2, 2]
    assert list(map(next, maps)) == [0, 1, 2]


def test_many_submissions_share_one_record_of_a_table_and_seldom_compare_it(held, monkeypatch):
    (executor, release), table, compared = held, [[n] for n in range(50_000)], []
    monkeypatch.setattr(records, "perf_counter", lambda: 0.0)
    is_current = records.TableRecord.is_current
    monkeypatch.setattr(records.TableRecord, "is_current", lambda self: compared.append(self) or is_current(self))
    futures = [executor.submit(lambda n: table[n][0], n) for n in range(200)]
    table.reverse()
    release()
    assert [future.result() for future in futures] == list(range(200))
    assert len(compared) < 20 and len(set(compared)) == 1


def test_a_change_during_a_pause_in_a_long_series_is_seen(held, monkeypatch):
    (executor, release), table, futures, clock = held, [0] * 100_000, [], [0.0]
    monkeypatch.setattr(records, "perf_counter", lambda: clock[0])

    def read():
        return table[-1], os.environ["ROUND"]

    for round_number in range(3):
        table[-1], clock[0] = round_number, clock[0] + 0.003
        monkeypatch.setenv("ROUND", str(round_number))
        futures += [executor.submit(read) for _ in range(700)]
    release()
    assert [future.result() for future in futures] == [(n, str(n)) for n in range(3) for _ in range(700)]


ROW_CHANGES = {
    "list": (lambda: [0], lambda row: row.__setitem__(0, 1)),
    "longer list": (lambda: [0], lambda row: row.append(0)),
    "value": (lambda: {"a": 0}, lambda row: row.update(a=1)),
    "key": (lambda: {"a": 0}, lambda row: row.update(b=row.pop("a"))),
    "set": (lambda: {0}, lambda row: row.add(1)),
    "attribute": (lambda: Finalized(0), lambda row: setattr(row, "items", 1)),
    "__dict__": (lambda: Finalized(0), lambda row: setattr(row, "__dict__", {"items": 1})),
}


@pytest.mark.parametrize("kind", ROW_CHANGES)
def test_an_idle_pool_sees_a_change_to_any_row_of_a_large_table(kind, backend):
    make, change = ROW_CHANGES[kind]
    table = [make() for _ in range(10_000)]

    def show(place):
        return repr(getattr(table[place], "__dict__", table[place]))

    with pysnek.Pool(backend=backend) as pool:
        for place in (0, 4096, 9999):
            assert pool.apply(show, [place]) == show(place)
            change(table[place])
            assert pool.apply(show, [place]) == show(place)


def test_snapshots_of_an_object_with_a_state_are_equal_until_it_changes():
    holder, take = Slotted([1]), runner.Runner(None, (), {}).snapshot

    def read():
        return holder.items

    first = take(read)
    assert first.equals(take(read))
    holder.items = holder.items.copy()
    assert not first.equals(second := take(read))
    holder.items.append(2)
    assert not second.equals(take(read))


class Slotted:
    __slots__ = ("items",)

    def __init__(self, items):
        self.items = items


class Pickled(Slotted):
    def __getstate__(self):
        return {"saved": list(self.items)}

    def __setstate__(self, state):
        self.items = state["saved"]


class Finalized:
    def __init__(self, items):
        self.items = items

    def __del__(self):
        pass


def in_array(items):
    (made := np.empty(1, object))[0] = items
    return made


# How to put a list inside an object, and how to get it out again.
HOLDERS = {
    "list": (lambda items: [[[items]]], lambda it: it[0][0][0]),
    "tuple": (lambda items: ((0, (items,)),), lambda it: it[0][1][0]),
    "dict": (lambda items: {"a": {"b": items}}, lambda it: it["a"]["b"]),
    "instance": (Box, lambda it: it.size),
    "slots": (Slotted, lambda it: it.items),
    "getstate": (Pickled, lambda it: it.items),
    "finalized": (Finalized, lambda it: it.items),
    "key": (lambda items: {Slotted(items)}, lambda it: next(iter(it)).items),
    "named tuple": (collections.namedtuple("Row", "items"), lambda it: it.items),
    "deque": (collections.deque, lambda it: it),
    "defaultdict": (lambda items: collections.defaultdict(list, a=items), lambda it: it["a"]),
    "UserList": (collections.UserList, lambda it: it),
    "namespace": (lambda items: types.SimpleNamespace(a=items), lambda it: it.a),
    "proxy": (lambda items: types.MappingProxyType({"a": items}), lambda it: it["a"]),
    "closure": (lambda items: lambda: items, lambda it: it()),
    "default": (lambda items: lambda a=items: a, lambda it: it()),
    "method": (lambda items: {"a": items}.get, lambda it: it("a")),
    "bytearray": (lambda items: [bytearray(items)], lambda it: it[0]),
    "array": (lambda items: array.array("i", items), lambda it: it),
    "NumPy": (np.array, lambda it: it),
    "objects": (in_array, lambda it: it[0]),
}


@pytest.mark.parametrize("count", [1, 40, 300])
@pytest.mark.parametrize("kind", HOLDERS)
def test_a_call_sees_no_later_change_at_any_depth_of_a_table(held, kind, count):
    (executor, release), (wrap, unwrap), futures, maps = held, HOLDERS[kind], [], []
    table = [wrap([0] * (200 if count == 40 else 1)) for _ in range(count)]

    def read(place):
        return unwrap(table[place])[0]

    for _ in range(2):
        futures += [executor.submit(read, -1), executor.submit(lambda: read(-1))]
        maps.append(executor.map(read, [-1]))
        unwrap(table[-1])[0] += 1
    release()
    assert [future.result() for future in futures] == [0, 0, 1, 1]
    assert list(map(next, maps)) == [0, 1]


def test_recorded_objects_keep_their_sharing_and_cycles(pool):
    nodes = [Slotted([]) for _ in range(300)]
    for node, following in itertools.pairwise(nodes):
        node.items.append(following)
    ranks, lists, chain = {node: rank for rank, node in enumerate(nodes)}, [node.items for node in nodes], ([],)
    chain[0].append(chain)
    for _ in range(2000):
        chain = (chain,)

    def check(n):
        inner = chain
        while type(inner[0]) is tuple:
            inner = inner[0]
        return ranks[nodes[n].items[0]], lists[n] is nodes[n].items, inner[0][0] is inner

    assert pool.apply(check, (200,)) == (201, True, True)


def test_a_change_during_the_capture_is_not_seen(backend, monkeypatch):
    small, large, capture = {"a": [0]}, [[0] for _ in range(300)], programs.capture

    def changing(*arguments, **keywords):
        small["a"][0] = large[-1][0] = 1
        return capture(*arguments, **keywords)

    with pysnek.Executor(backend=backend) as executor:
        monkeypatch.setattr(programs, "capture", changing)
        assert executor.submit(lambda: (small["a"], large[-1])).result() == ([0], [0])


class Model:
    def __init__(self):
        self.weights = [0] * 999

    def __call__(self):
        return self.weights[5]


def test_a_callables_own_data_is_never_out_of_date(held, monkeypatch):
    monkeypatch.setattr(records, "_FIRST_BUDGET", 0)
    (executor, release), model, futures = held, Model(), []
    for model.weights[5] in range(3):
        futures += [executor.submit(call) for call in (model, model.__call__, functools.partial(Model.__call__, model))]
    model.weights[5] = None
    release()
    assert [future.result() for future in futures] == [0, 0, 0, 1, 1, 1, 2, 2, 2]


class Reader:
    def read(self):
        return SETTINGS["offsets"][0]


def test_data_that_only_eval_or_an_input_reaches_is_recorded(held, monkeypatch, write_module):
    executor, release = held
    module = write_module("timing_data", "ROWS = [[0]]\ndef read(text): return eval(text)")
    monkeypatch.setitem(SETTINGS, "offsets", [0])
    futures = [executor.submit(module.read, "ROWS[0][0]"), executor.submit(lambda name: getattr(module, name), "ROWS")]
    results = executor.map(lambda reader: reader.read(), [Reader()])
    module.ROWS[0][0] = SETTINGS["offsets"][0] = 1
    release()
    assert [*(future.result() for future in futures), *results] == [0, [[0]], 0]


SURROUNDINGS = {
    "variable": (lambda: mock.patch.dict(os.environ, MODE="fast"), lambda _: os.environ.get("MODE")),
    "patch": (lambda: mock.patch.object(math, "pi", 3), lambda _: math.pi),
    "builtin": (lambda: mock.patch("builtins.oct", hex), lambda _: oct(9)),
    "decimal": (lambda: decimal.localcontext(prec=3), lambda _: str(decimal.Decimal(1) / 3)),
    "package": (lambda: mpmath.workdps(30), lambda _: str(mpmath.mpf(1) / 3)),
}


@pytest.mark.parametrize("kind", SURROUNDINGS)
def test_a_call_sees_the_surroundings_in_which_it_was_submitted(held, kind):
    (executor, release), (changed, read), expected, futures, maps = held, SURROUNDINGS[kind], [], [], []
    for context in (contextlib.nullcontext, changed, contextlib.nullcontext):
        with context():
            expected.append(read(0))
            futures.append(executor.submit(read, 0))
            maps.append(executor.map(read, [0]))
    release()
    assert [future.result() for future in futures] == list(map(next, maps)) == expected
    assert expected[0] != expected[1]


def test_a_library_that_keeps_changing_is_seen_as_it_was_at_each_submission(held, monkeypatch):
    (executor, release), futures = held, []
    for count in range(150):
        monkeypatch.setattr(math, "tau", count)
        futures.append(executor.submit(lambda: math.tau))
    monkeypatch.setattr(math, "tau", -1)
    release()
    assert [future.result() for future in futures] == list(range(150))


def test_a_call_sees_no_later_change_inside_a_setting_or_a_patch(held, monkeypatch):
    (executor, release), futures, options, box = held, [], {"sizes": [0]}, Box(0)
    monkeypatch.setattr(math, "tau", options)
    monkeypatch.setattr(math, "e", box)
    monkeypatch.setattr(math, "cbrt", lambda: SETTINGS["offsets"][0])
    for count in range(1, 4):
        futures.append(executor.submit(lambda: (math.tau["sizes"][0], math.e.size, math.cbrt())))
        options["sizes"][0] = box.size = count
        monkeypatch.setitem(SETTINGS, "offsets", [count])
    release()
    assert [future.result() for future in futures] == [(0, 0, 0), (1, 1, 1), (2, 2, 2)]


DRAWS = {
    "closure": lambda generator: lambda _=None: generator.gauss(),
    "in a table": lambda generator: lambda _=None, table=[Box(generator), *range(500)]: table[0].size.gauss(),  # noqa: B006, B008
    "method": lambda generator: functools.partial(lambda draw, _=None: draw(), generator.gauss),
}


@pytest.mark.parametrize("kind", DRAWS)
@pytest.mark.parametrize("method", ["submit", "map"])
def test_a_call_sees_a_generator_as_it_was_when_it_was_submitted(held, kind, method):
    (executor, release), generator, waiting, expected = held, random.Random(), [], []
    draw = DRAWS[kind](generator)
    for seed, skipped in (1, 0), (2, 0), (2, 0), (3, 1), (4, 700):
        generator.seed(seed)
        for _ in range(skipped):
            generator.gauss()
        expected.append(copy.copy(generator).gauss())
        waiting.append(executor.submit(draw).result if method == "submit" else executor.map(draw, [0]).__next__)
    generator.seed(5)
    state = generator.getstate()
    release()
    assert [wait() for wait in waiting] == expected
    assert generator.getstate() == state


def test_calls_on_one_state_of_a_generator_share_a_batch_and_draw_what_a_map_draws(held, run):
    (executor, release), generator = held, random.Random(1)

    def draw(_):
        return generator.random()

    futures = [executor.submit(draw, n) for n in range(50)]
    assert len({call.snapshot for call in executor._dispatcher._queue if call.snapshot}) == 1
    generator.seed(2)
    release()
    numbers = [future.result() for future in futures]
    generator.seed(1)
    assert numbers == run(draw, range(50)).values() and len(set(numbers)) == 50


def test_restoring_a_generator_repeats_a_pools_streams(pool):
    generator = random.Random(1)

    def draw():
        return pool.apply_async(generator.random).get()

    first, saved, second, third = draw(), generator.getstate(), draw(), draw()
    generator.setstate(saved)
    assert len({first, second, third}) == 3 and (draw(), draw()) == (second, third)


@pytest.fixture
def captures(monkeypatch):
    noted, capture = [], bundle._capture
    monkeypatch.setattr(bundle, "_capture", lambda *arguments: noted.append(1) or capture(*arguments))
    monkeypatch.setattr(runner, "_SECONDS_WORTH_A_SNAPSHOT", 0)
    return noted


CALLS = {
    "map": lambda pool, function: pool.map(function, [0])[0],
    "apply": lambda pool, function: pool.apply(function, [0]),
    "keyword": lambda pool, function: pool.apply(function, kwds={"n": 0}),
    "imap": lambda pool, function: list(pool.imap(function, [0] * 99))[-1],
}


@pytest.mark.parametrize("kind", CALLS)
def test_an_unchanged_table_is_captured_once_and_every_change_is_seen(kind, pool, captures, monkeypatch):
    table, box, small = [[n] for n in range(999)], Box(1), [0]

    def read(n, default=0):
        return table[500][0], box.size, box.factor, small[0], SCALE, default, math.pi, getattr(box, "extra", None)

    for _ in range(3):
        CALLS[kind](pool, read)
    captures.clear()
    assert CALLS[kind](pool, read) == read(0)
    assert len(captures) <= (kind == "imap")  # Its snapshot takes in pytest's own changing objects.
    for change in [
        lambda: table[500].insert(0, -1),
        lambda: setattr(box, "size", 2),
        lambda: small.insert(0, 1),
        lambda: monkeypatch.setattr(Box, "factor", 3),
        lambda: monkeypatch.setattr(Box, "extra", 4, raising=False),
        lambda: monkeypatch.setitem(globals(), "SCALE", 2),
        lambda: monkeypatch.setattr(math, "pi", 3),
        lambda: setattr(read, "__defaults__", (5,)),
    ]:
        change()
        assert [CALLS[kind](pool, read) for _ in range(2)] == [read(0)] * 2


def test_a_simple_function_is_captured_once_and_every_change_is_seen(pool, captures, monkeypatch):
    def shifted(n, by=0):
        return math.floor(scaled(n)) + by

    monkeypatch.setitem(SETTINGS, "offsets", [0])
    assert [pool.apply(shifted, [n]) for n in range(5)] == [0, 1, 2, 3, 4] and len(captures) == 1
    for change in (
        lambda: monkeypatch.setitem(globals(), "SCALE", 3),
        lambda: SETTINGS["offsets"].append(10),
        lambda: setattr(shifted, "__defaults__", (100,)),
        lambda: monkeypatch.setattr(helper, "__code__", (lambda n: -n).__code__),
        lambda: monkeypatch.setattr(math, "floor", lambda x: 2 * x),
    ):
        before = shifted(2)
        change()
        assert pool.apply(shifted, [2]) == pool.apply_async(shifted, [2]).get() == shifted(2) != before


def test_functions_that_take_turns_are_each_captured_once(pool, captures):
    table = list(range(5000))
    functions = scaled, helper, lambda n: table[n]
    assert [pool.apply(function, [n]) for n in range(3) for function in functions] == [0] * 3 + [1] * 3 + [2] * 3
    assert len(captures) == 3


def test_a_pool_keeps_no_global_that_its_calls_did_not_use(pool):
    globals()["UNUSED"] = Box(1)
    unused = weakref.ref(globals()["UNUSED"])
    assert pool.map_async(helper, [1]).get() == [1]
    pool.close()
    pool.join()
    del globals()["UNUSED"]
    gc.collect()
    assert unused() is None


def test_a_capture_is_not_reused_if_it_has_what_a_snapshot_does_not_record(pool):
    describe = functools.singledispatch(lambda value: "any")

    def annotated(n: int):
        return list(annotated.__annotations__)

    assert pool.apply(describe, [1]) == "any"
    describe.register(int, lambda value: "int")
    assert pool.apply(describe, [1]) == "int"
    assert pool.apply(annotated, [1]) == ["n"]
    annotated.__annotations__["return"] = list
    assert pool.apply(annotated, [1]) == ["n", "return"]


def test_a_capture_is_not_reused_if_some_of_its_data_has_no_record(pool, captures):
    table, generator = list(range(999)), random.Random(1)

    def draw(_):
        return table[0] + generator.random()

    drawn = []
    for seed in (1, 2, 1):
        generator.seed(seed)
        drawn.append(pool.apply(draw, [0]))
    assert drawn == [random.Random(seed).random() for seed in (1, 2, 1)]


def test_a_call_in_the_background_does_not_reuse_the_capture_of_a_map(pool, captures):
    table, release = list(range(999)), threading.Event()

    def read(place):
        return table[place]

    assert [pool.map(read, [5]) for _ in range(3)] == [[5]] * 3
    pool._dispatcher.submit_job(release.wait, done=None)
    result = pool.apply_async(read, [5])
    table[5] = None
    release.set()
    assert result.get() == 5


def test_partials_that_differ_only_in_simple_values_share_an_image(pool, monkeypatch):
    assert pool.apply(functools.partial(helper, 1)) == 1
    monkeypatch.setattr(programs, "_Builder", None)
    assert [pool.apply(functools.partial(helper, n)) for n in (2, "a")] == [2, "a"]
