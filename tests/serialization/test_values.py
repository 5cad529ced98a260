"""What goes to a task as its input, and what comes back."""

import array
import collections
import dataclasses
import datetime
import decimal
import fractions
import json
import random
import re
import sys
import types

import numpy as np
import pytest

import pysnek

BUILTIN_VALUES = [
    *(None, True, ..., 0, -(2**62), 2**62, -(10**40), 1.5, -0.0, 1e300, 5e-324, float("inf"), 2 - 3j),
    *("", "a", "é", "\U0001f40d", "\ud800", b"", b"\0\xff", bytearray(b"ab"), range(1, 10**30, 3), slice(1, None, "x")),
    *((), [], {}, set(), frozenset(), (1, [2, {3: {4}}]), {(1, 2): frozenset({3}), 1j: None}, int, len),
]
ZONE = datetime.timezone(datetime.timedelta(hours=2), "there")
STANDARD_VALUES = [
    collections.deque([1, 2], maxlen=5),
    collections.Counter("aab"),
    collections.defaultdict(list, a=[1]),
    collections.OrderedDict(b=1, a=2),
    fractions.Fraction(1, 3),
    decimal.Decimal("-1.50"),
    decimal.Decimal("Infinity"),
    datetime.date(2020, 2, 29),
    datetime.time(1, 2, 3, 4, ZONE, fold=1),
    datetime.datetime(2020, 1, 2, 3, 4, tzinfo=datetime.UTC),
    datetime.timedelta(-1, 2, 3),
    ZONE,
    array.array("d", [1.5]),
    array.array("b", [-1, 2]),
    types.SimpleNamespace(a=[1]),
    re.compile("a+", re.IGNORECASE),
]


@dataclasses.dataclass
class Box:
    content: object


@dataclasses.dataclass(frozen=True, slots=True)
class Key:
    name: str


def echo(x):
    return x


def test_builtin_values(run):
    assert repr(run(echo, BUILTIN_VALUES).values()) == repr(BUILTIN_VALUES)
    assert run(ascii, BUILTIN_VALUES).values() == list(map(ascii, BUILTIN_VALUES))


@pytest.mark.parametrize("value", STANDARD_VALUES, ids=lambda value: type(value).__name__)
def test_standard_values(run, value):
    given, captured = run(lambda x: (x, value), [value]).values()[0]
    assert given == captured == value and repr(given) == repr(captured) == repr(value)


def test_standard_values_made_in_the_task(run):
    source = """
import collections, random
queue = collections.deque(range(8)); queue.rotate(3); queue.popleft()
generator = random.Random(1); generator.gauss()
queue, collections.defaultdict(lambda: 0, a=1), collections.namedtuple("Pair", "a b")(1, 2), generator
"""
    queue, counts, pair, generator = run(source).values()[0]
    assert queue == collections.deque([6, 7, 0, 1, 2, 3, 4]) and counts == {"a": 1}
    assert (repr(pair), pair.b, pair._asdict()) == ("Pair(a=1, b=2)", 2, {"a": 1, "b": 2})
    expected = random.Random(1)
    expected.gauss()
    assert generator.getstate() == expected.getstate()
    assert run(random.Random.random, [expected]).values() == [expected.random()]


def test_sharing_and_cycles(run):
    shared = [1]
    ring = [shared, (shared,), Box(shared), collections.deque([shared])]
    ring.append(ring)
    copy = run(echo, [ring]).values()[0]
    assert copy[4] is copy and copy[0] is copy[1][0] is copy[2].content is copy[3][0]


def test_dict_views(run):
    table, keys, items = run("table = {1: 2}\ntable, table.keys(), table.items()").values()[0]
    table[3] = 4
    assert (list(keys), list(items)) == ([1, 3], [(1, 2), (3, 4)])


def test_deep_nesting(run):
    nest = []
    for _ in range(50_000):
        nest = [nest]
    copy, depth = run(echo, [nest]).values()[0], 0
    while copy:
        copy, depth = copy[0], depth + 1
    assert depth == 50_000


def test_classes_that_only_the_inputs_mention(agrees):
    agrees(echo, [Box(1), Box(Box([Key("a")])), {Key("b"): {Key("c")}}, 5, Key])
    agrees(lambda function: function(-2), [abs, echo, lambda x: x * 2, Box, "{}!".format])


def test_iterables_and_arrays(run):
    assert run(echo, (x for x in "ab")).values() == ["a", "b"]
    assert run(echo, range(10**20, 10**20 + 2)).values() == [10**20, 10**20 + 1]
    assert run(echo, range(5, -5, -4)).values() == [5, 1, -3]
    for dtype in (np.int8, np.int64, np.uint64, np.float32, np.float64, bool, complex, object):
        given = np.arange(6).astype(dtype)[::2]
        assert repr(run(echo, given).values()) == repr(given.tolist())
    assert run(echo, np.array([2**64 - 1], np.uint64)).values() == [2**64 - 1]
    assert run(echo, np.arange(4).reshape(2, 2).T).to_numpy().tolist() == [[0, 2], [1, 3]]
    assert run(echo, np.arange(2).reshape(1, 2, 1)).to_numpy().tolist() == [[[0], [1]]]
    nested = [np.int32(1), (np.float64(2), np.bool_(True)), {"a": np.arange(2)}, np.str_("s"), {np.int64(1): 2}]
    assert repr(run(echo, nested).values()) == repr(nested)


def test_a_captured_class_returns_with_none_of_its_code_run(run):
    calls = []

    class Guarded:
        __slots__ = ("slot", "__dict__")

        def __new__(cls):
            calls.append("new")
            return super().__new__(cls)

        def __setattr__(self, name, value):
            calls.append(name)
            super().__setattr__(name, value)

    def make(x):
        made = Guarded()
        made.slot, made.other = x, made
        return made

    made = run(make, [1]).values()[0]
    assert type(made) is Guarded and made.slot == 1 and made.other is made and calls == []


def test_equal_classes_return_as_the_ones_that_were_given(run):
    for _ in range(2):

        class Fresh:
            pass

        assert type(run(Fresh).values()[0]) is Fresh


def test_other_classes_return_as_stand_ins(run):
    source = """
import enum
class Row(list):
    def __len__(self): return 99
class Point:
    def __init__(self): self.x = 1
class Colour(enum.Enum):
    RED = 1
row = Row([1]); row.tag = "t"
row, Point(), Colour.RED
"""
    row, point, colour = run(source).values()[0]
    assert (type(row).__name__, isinstance(row, list), len(row), row.tag) == ("Row", True, 1, "t")
    assert (repr(point), colour.name, colour.value) == ("Point(x=1)", "RED", 1)


def test_a_class_s_name_imports_and_calls_nothing(run, monkeypatch):
    monkeypatch.delitem(sys.modules, "this", raising=False)
    source = "type(name, (), {'__module__': module, '__reduce__': lambda self: (print, ())})()"
    names = [
        ("colorsys", "X"),
        ("this", "s"),
        ("fractions", "Fraction"),
        ("collections", "deque"),
        ("builtins", "type"),
    ]
    results = run(source, [{"module": module, "name": name} for module, name in names])
    assert [type(result.error) for result in results] == [type(None)] * 2 + [pysnek.ResultError] * 3
    assert "this" not in sys.modules


def test_a_value_that_cannot_travel_is_its_task_s_error(run):
    results = run(["(x for x in ())", "[iter([1])]", "lambda: 0", "import math\nmath", "[].append", "1"])
    assert [type(error) for error in results.errors.values()] == [pysnek.ResultError] * 5
    assert "generator" in str(results[0].error) and results[5].value == 1
    with pytest.raises(pysnek.ResultError):
        results.values()


@pytest.mark.parametrize(
    "source",
    [
        "{}['key']",
        "raise OSError(2, 'missing', 'name')",
        "b'\\xff'.decode()",
        "class Odd(ValueError):\n def __str__(self): return 'odd'\nraise Odd(1, 2)",
        "class Key:\n def __repr__(self): return 'key'\n{}[Key()]",
        "raise ValueError(len)",
        "import json\njson.loads('[1,')",
        "import re\nre.compile('(')",
        "import decimal\ndecimal.Decimal(1).quantize(1.5)",
        "raise ExceptionGroup('two', [ValueError(1), KeyError(2)])",
        "import no_such_module",
    ],
)
def test_an_error_keeps_its_class_and_message(run, source):
    with pytest.raises(Exception) as expected:  # noqa: B017
        exec(source, {})
    error = run(source)[0].error
    assert type(error).__name__ == expected.type.__name__
    assert isinstance(error, expected.type if "Odd" not in source else ValueError)
    assert str(error) == str(expected.value) or "decimal" in source


def test_errors_keep_their_state(run):
    class Rejected(Exception):
        def __init__(self, code):
            super().__init__(f"code {code}")
            self.code = code

    def fail(text):
        try:
            json.loads(text)
        except ValueError as problem:
            raise Rejected(7) from problem

    error = run(fail, ["[1, x"])[0].error
    assert (type(error), error.code, str(error)) == (Rejected, 7, "code 7")
    assert type(error.__cause__) is json.JSONDecodeError and error.__cause__.pos == 4


def test_results_are_a_sequence(run):
    results = run(echo, range(4))
    assert [result.value for result in results[1::2]] == [1, 3] and results[-1].value == 3
    for key in (4, -5, (0, 0)):
        with pytest.raises(IndexError):
            results[key]


def test_to_numpy(run):
    for values, dtype in [([1, -2], np.int64), ([0.5, 1e300], np.float64), ([True], bool), ([1, 0.5], np.float64)]:
        converted = run(echo, values).to_numpy()
        assert converted.dtype == dtype and converted.tolist() == values
    for values in ([2**64, 1], [2**53 + 1, 0.5], ["a"], [(1, 2)]):
        assert run(echo, values).to_numpy().tolist() == values
    for values, dtype in [([2**53 + 1], float), ([300], np.uint8), ([-1], np.uint64), ([0.5], int)]:
        with pytest.raises(ValueError, match="dtype=object"):
            run(echo, values).to_numpy(dtype)
    results = run(lambda x: 6 // x, [2, 0])
    assert results.to_numpy(fill=-1).tolist() == [3, -1]
    with pytest.raises(ZeroDivisionError):
        results.to_numpy()


def test_strings_grown_by_appending_come_back(agrees):
    def grow(piece):
        text, stages = "a" * 300, []
        for _ in range(9):
            text += piece
            stages.append(text)
        return stages, dict.fromkeys(stages)

    agrees(grow, ["b", "bcd", "\u0436"])


def test_strings_grown_at_a_top_level_are_frozen(run):
    source = "t = 'a' * 300\nall = [t := t + c for c in 'bcd']\nd = dict.fromkeys(all, 1)\n"
    source += "def f(i): return all[i], d['a' * 300 + 'bcd'[: i + 1]], all[i] == ''.join(list(all[i]))"
    assert run(source, range(3), entry="f").values() == [("a" * 300 + end, 1, True) for end in ("b", "bc", "bcd")]
