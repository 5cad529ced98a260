"""apply() stands in for a serial loop, so a function that changes the caller's data is an error."""

import array
import collections
import dataclasses
import decimal
import enum
import functools
import heapq
import io
import ipaddress
import itertools
import logging
import pathlib
import random
import re
import sys
import textwrap
import types
import warnings

import numpy as np
import pytest

import pysnek

pd = pytest.importorskip("pandas")


@pytest.fixture
def apply(backend):
    return functools.partial(pysnek.apply, backend=backend)


PREAMBLE = """\
import array, collections, functools, graphlib, heapq, io, itertools, random, types
class Lazy:
    @functools.cached_property
    def seen(self):
        return set()
    @functools.cached_property
    def groups(self):
        return collections.defaultdict(list)
class Plain:
    count = 0
    items = []
    def __init__(self):
        self.total, self.rows = 0, []
class Knot:
    def __init__(self):
        self.next, self.rows = self, []
    def __call__(self):
        self.rows.append(0)
def counter():
    count = 0
    def step():
        nonlocal count
        count += 1
    return step
class Slotted:
    __slots__ = ("total",)
"""
# What the caller has, the statement that changes it, and the variable that the error names.
CHANGES = [
    ("seen = set()", "seen.add(x)", "seen"),
    ("seen = set(range(9, 5000))", "seen.add(x)", "seen"),
    ("memo = {}", "memo[x] = 1", "memo"),
    ("memo = dict.fromkeys(range(5000))", "del memo[x]", "memo"),
    ("memo = {}", "memo.setdefault(x, 0)", "memo"),
    ("rows = []", "rows.append(x)", "rows"),
    ("rows = [2, 1]", "rows.sort()", "rows"),
    ("rows = [2, 1]", "random.shuffle(rows)", "rows"),
    ("rows = []", "heapq.heappush(rows, x)", "rows"),
    ("deep = {'a': ([], 1)}", "deep['a'][0].append(x)", "deep"),
    ("total = 0", "global total; total += x", "total"),
    ("", "global fresh; fresh = x", "fresh"),
    ("total = 0", "global total; del total", "total"),
    ("state = Plain()", "state.total += x", "state"),
    ("state = Plain()", "state.other = x", "state"),
    ("state = Plain()", "state.rows.append(x)", "state"),
    ("state = Plain()", "setattr(state, 'total', x)", "state"),
    ("state = Plain()", "vars(state)['total'] = x", "state"),
    ("state = Slotted()", "state.total = x", "state"),
    ("state = types.SimpleNamespace(n=0)", "state.n += x", "state"),
    ("", "Plain.count += x", "Plain"),
    ("", "Plain().items.append(x)", "Plain.items"),
    ("counts = collections.Counter()", "counts[x] += 1", "counts"),
    ("counts = collections.Counter()", "counts.update([x])", "counts"),
    ("counts = collections.defaultdict(int)", "counts[x] += 1", "counts"),
    ("groups = collections.defaultdict(list)", "groups[x].append(x)", "groups"),
    ("groups = collections.defaultdict(lambda: collections.defaultdict(int))", "groups[x][x] += 1", "groups"),
    ("pairs = collections.defaultdict(lambda: collections.defaultdict(lambda: 1))", "pairs[x][x] += 1", "pairs"),
    ("pairs = collections.defaultdict(lambda: collections.defaultdict(lambda: [0]))", "pairs[x][x][0] = 1", "pairs"),
    ("pairs = collections.defaultdict(lambda: collections.defaultdict(int))", "pairs[x][x] = 0", "pairs"),
    ("deep = collections.defaultdict(lambda: [[[[[[[[[0]]]]]]]]])", f"deep[x]{'[0]' * 9} = 1", "deep"),
    ("knots = collections.defaultdict(Knot)", "knots[x].next.next.rows.append(x)", "knots"),
    ("knots = collections.defaultdict(Knot)", "knots[x]()", "knots"),
    ("counters = collections.defaultdict(counter)", "counters[x]()", "counters"),
    ("texts = collections.defaultdict(io.StringIO)", "texts[x].write('a')", "texts"),
    ("spaces = collections.defaultdict(types.SimpleNamespace)", "spaces[x].n = x", "spaces"),
    ("queues = collections.defaultdict(collections.deque)", "queues[x].append(x)", "queues"),
    ("rows = collections.defaultdict(lambda: array.array('i', [0]))", "rows[x][0] = x", "rows"),
    ("lazy = Lazy()", "lazy.seen.add(x)", "lazy"),
    ("lazy = Lazy()", "lazy.groups[x].append(x)", "lazy"),
    ("recent = collections.deque(maxlen=2)", "recent.append(x)", "recent"),
    ("order = collections.OrderedDict({1: 1, 2: 2})", "order.move_to_end(x)", "order"),
    ("data = bytearray(9)", "data[x] = 1", "data"),
    ("data = array.array('i', [0] * 9)", "data[x] = 1", "data"),
    ("text = io.StringIO()", "text.write('a')", "text"),
    ("data = io.BytesIO(b'abc')", "data.getbuffer()[x] = 0", "data"),
    ("numbers = itertools.count()", "next(numbers)", "numbers"),
    ("ids = collections.defaultdict(itertools.count().__next__)", "ids[x]", "ids"),
    ("order = graphlib.TopologicalSorter()", "order.add(x)", "order"),
    ("import logging; log = logging.getLogger('guarded')", "log.setLevel(x)", "log"),
    ("import decimal; context = decimal.Context()", "context.prec = x", "context"),
    ("import configparser; settings = configparser.ConfigParser()", "settings.read_string('[a]')", "settings"),
    (
        "import argparse; given, parser = argparse.Namespace(), argparse.ArgumentParser(); parser.add_argument('a')",
        "parser.parse_args(['1'], given)",
        "given",
    ),
    ("add = [].append", "add(x)", "add"),
]


@pytest.mark.parametrize(("setup", "statement", "name"), CHANGES, ids=[f"{row[0]}; {row[1]}" for row in CHANGES])
def test_a_change_is_an_error_that_names_the_variable_and_the_line(apply, tmp_path, setup, statement, name):
    source = f"{PREAMBLE}{setup}\ndef f(x):\n    try:\n        {statement}\n    except BaseException:\n        pass\n"
    path = tmp_path / "script.py"
    path.write_text(source)
    names = {"__name__": "script"}
    exec(compile(source, str(path), "exec"), names)
    line = PREAMBLE.count("\n") + 4
    with pytest.raises(pysnek.Unsupported, match=f"'{name}' at line {line} of .*script.py.*allow_changes=True"):
        apply(names["f"], [1, 2])
    assert apply(names["f"], [1, 2], allow_changes=True) == [None, None]


def test_closures_defaults_arguments_and_methods_are_guarded(apply):
    total = 0

    def add(x):
        nonlocal total
        total += x

    def remember(x, earlier=[]):  # noqa: B006
        earlier.append(x)

    def count(x):
        count.calls += 1

    class Tally:
        def __init__(self):
            self.seen = {}

        def __call__(self, x):
            self.seen[x] = True

    count.calls = 0
    for name, f, more in [
        ("total", add, {}),
        ("total", functools.lru_cache(add), {}),
        ("earlier", remember, {}),
        ("earlier", remember, {"args": ([1],)}),
        ("earlier", remember, {"earlier": [1]}),
        ("earlier", functools.partial(remember, earlier=[1]), {}),
        ("count", count, {}),
        ("self", Tally(), {}),
        ("self", Tally().__call__, {}),
    ]:
        with pytest.raises(pysnek.Unsupported, match=f"'{name}' at line"):
            apply(f, [1, 2], **more)


def test_the_state_of_the_callers_own_module_is_guarded(apply, tmp_path, monkeypatch):
    (tmp_path / "own_helper.py").write_text(
        textwrap.dedent("""\
        log = []
        def note(x):
            log.append(x)
        """)
    )
    monkeypatch.syspath_prepend(tmp_path)
    import own_helper

    with pytest.raises(pysnek.Unsupported, match=r"'log' at line 3 of .*own_helper"):
        apply(lambda x: own_helper.note(x), [1])


@pytest.mark.parametrize("data", [pd.Series([1, 2]), pd.DataFrame({"a": [1, 2]}), np.arange(2)], ids=type)
def test_every_kind_of_data_is_guarded(apply, data):
    rows = []
    with pytest.raises(pysnek.Unsupported, match="'rows'"):
        apply(lambda x: rows.append(1), data)


def test_with_the_keyword_each_task_changes_its_own_copy(apply, run):
    rows = []

    def f(x, allow_changes=None):
        rows.append(x)
        return len(rows), allow_changes

    assert apply(f, [1, 2], allow_changes="f's", pysnek_allow_changes=True) == [(1, "f's")] * 2
    assert run(f, [1, 2]).values() == [(1, None)] * 2
    assert rows == []


class Permission(enum.Flag):
    READ, WRITE = 1, 2


@dataclasses.dataclass
class Shape:
    side: int

    @functools.cached_property
    def area(self):
        return self.side**2


@functools.lru_cache(maxsize=2)
def double(n):
    return 2 * n


@functools.singledispatch
def describe(value):
    return "thing"


class Node:
    def __init__(self, depth):
        self.depth = depth

    @functools.cached_property
    def children(self):
        return [Node(self.depth + 1)]

    @functools.cached_property
    def groups(self):
        return collections.defaultdict(list)


def test_cached_values_may_be_read_and_may_fill_their_own_caches(apply):
    root = Node(0)
    assert apply(lambda x: root.children[0].children[0].depth + len(root.groups[x]) + x, [1, 2]) == [3, 4]


def test_caches_and_the_state_of_libraries_may_change(apply):
    shape, pattern, logger = Shape(3), re.compile("a+"), logging.getLogger("quiet")
    path, network = pathlib.PurePosixPath("a/b.txt"), ipaddress.ip_network("10.0.0.0/8")
    lists, ones = collections.defaultdict(list), collections.defaultdict(lambda: 1)
    levels = collections.defaultdict(lambda: collections.defaultdict(int))
    known, table, text, grid = {1, 2}, {Shape: 1, 1: 2}, io.StringIO("abc"), np.arange(4)
    settings, row = types.SimpleNamespace(n=1), array.array("i", [3, 1, 2])

    def f(x):
        logger.debug("at %s", x)
        with warnings.catch_warnings(record=True):
            warnings.warn("old", stacklevel=1)
        known.add(x)
        table.setdefault(1, 5)
        own = [*lists[x], ones[x], levels[x][x], *heapq.nsmallest(1, row), *itertools.islice(row, 1)]
        own.append(double(x) + double(x + 1) + double(x + 2) + shape.area + vars(settings)["n"])
        own += [pattern.sub("", "baa"), path.suffix, str(path), str(network.broadcast_address), describe(x)]
        own += [(Permission.READ | Permission.WRITE).value, str(decimal.Decimal(x) / 3), int(grid[x]), text.getvalue()]
        return own, dataclasses.asdict(shape), isinstance(shape, collections.abc.Sized)

    assert apply(f, [1, 2]) == [f(1), f(2)]


def test_the_buffer_of_a_stream_may_be_read(apply):
    stream = io.BytesIO(b"abc")
    assert apply(lambda x: (stream.getbuffer()[x], stream.getvalue()), [0, 2]) == [(97, b"abc"), (99, b"abc")]


def test_a_librarys_container_may_be_read_and_not_changed(apply):
    containers = pytest.importorskip("sortedcontainers")
    rows, seen, counts = containers.SortedList(range(9000)), containers.SortedSet([1]), containers.SortedDict()
    # Indexing builds a table inside the list.
    assert apply(lambda x: (rows[x], seen.add(1)), [4000, 5000]) == [(4000, None), (5000, None)]

    def check(x):
        rows.index(x)

    assert apply(check, [4000]) == [None]
    changes = {
        "rows": lambda x: rows.remove(x),
        "seen": lambda x: seen.add(x),
        "counts": lambda x: counts.update({x: 1}),
    }
    for name, change in changes.items():
        with pytest.raises(pysnek.Unsupported, match=f"'{name}' at line"):
            apply(change, [2, 3])


TALLIES = """
class Tally:
    def __init__(self):
        self.counts, self.total, self._cache, self._ready, self._tables = {}, 0, {}, False, {}
    def record(self, x):
        self.counts[x] = 1
    def count(self, x):
        self.total += x
        return self.total
    def number(self, x):
        return self.counts.setdefault(x, len(self.counts))
    def scan(self, x):
        self.total = 0
        self.total += x
        return self.total
    def check(self, x):
        self._ready = self._cache[x] = True
        if x in self.table:
            raise ValueError
    def parse(self, x):
        self._tables[x] = x
        return x
    @property
    def table(self):
        return self._tables.setdefault("first", [])
"""


def test_a_library_call_that_is_made_for_its_effect_may_not_change_the_callers_object(apply, tmp_path, monkeypatch):
    (installed := tmp_path / "site-packages").mkdir()
    (installed / "tallies.py").write_text(TALLIES)
    monkeypatch.syspath_prepend(installed)
    tally = __import__("tallies").Tally()
    monkeypatch.setitem(sys.modules, "tallies", sys.modules.pop("tallies"))

    def drop_result(x):
        for _ in reversed(list(range(x))):
            tally.count(x)

    def is_valid(x):
        try:
            tally.parse(x)
        except ValueError:
            return False
        return True

    def guarded(x):
        try:
            tally.count(x)
        except ValueError:
            return None

    uses = lambda x: tally.count(x) + 1, lambda x: [tally.number(x)]
    assert apply(lambda x: tally.scan(x) + 1, [1, 2]) == [2, 3]
    for change in (lambda x: tally.record(x), drop_result, guarded, *uses):
        with pytest.raises(pysnek.Unsupported, match="'tally' at line"):
            apply(change, [1, 2])
    assert apply(lambda x: (tally.check(x), tally.parse(x), is_valid(x)), [1]) == [(None, 1, True)]


def test_loggers_and_caches_may_be_called_as_statements(apply):
    logger, path = logging.getLogger("quiet"), pathlib.Path("a")

    def f(x):
        logger.info("at %s", x)
        double(x)
        describe(x)
        path.with_name("b")
        return x

    assert apply(f, [1, 2]) == [1, 2]


def test_a_defaultdict_may_not_number_its_keys(apply):
    by_closure, by_method = collections.defaultdict(lambda: len(by_closure)), collections.defaultdict()
    by_method.default_factory = by_method.__len__
    for ids in by_closure, by_method:
        with pytest.raises(pysnek.Unsupported, match="whose factory reads it"):
            apply(lambda word: ids[word], ["a", "b"])  # noqa: B023


def test_random_generators_and_the_tasks_own_row_may_change(apply):
    generator = random.Random(1)

    def f(row):
        row["b"] = row["a"] + generator.randrange(1) + random.randrange(1) + int(0 * generator.gauss(0, 1))
        return row["b"]

    assert apply(f, pd.DataFrame({"a": [1, 2]})).tolist() == [1, 2]
    assert apply(lambda own: own.pop(), [[1], [2]]) == [1, 2]
