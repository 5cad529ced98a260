"""Several threads scan and pack a long list of inputs, and long lists of results take the fast path of the decoder."""

import collections
import dataclasses
import datetime
import decimal
import enum
import fractions
import gc
import os
import sys
import threading
import types
import typing
import uuid
import zoneinfo

import pytest

import pysnek
from pysnek import _core
from pysnek._base.cores import host_threads_limited
from pysnek._image.sessions import base_image
from pysnek._runtime.transfers.host_inputs import Objects
from pysnek._serialize.capture.inputs import pack_inputs
from pysnek._serialize.capture.object_map import ObjectMap

COUNT = 20_000
Pair = collections.namedtuple("Pair", "left right")


class Span(typing.NamedTuple):
    start: int
    label: str = "none"

    def end(self):
        return self.start + len(self.label)


class Color(enum.Enum):
    RED = 1
    BLUE = 2


@dataclasses.dataclass
class Point:
    x: object
    y: object


@dataclasses.dataclass(frozen=True, slots=True)
class Cell:
    row: int
    column: object


class Name(str):
    pass


class Guarded:
    def __init__(self, number):
        self.__dict__["size"] = number

    @property
    def size(self):
        return -self.__dict__["size"]

    @size.setter
    def size(self, number):
        raise AssertionError("the setter ran")

    def __eq__(self, other):
        return vars(self) == vars(other)

    def __repr__(self):
        return f"Guarded({self.size})"


KINDS = {
    "text": lambda n: [
        "",
        "a",
        f"line {n}",
        f"café {n}",
        f"日本 {n}",
        f"😀 {n}",
        f"\ud800{n}\udc00",
        "ā",
        "x" * (n % 300),
    ][n % 9],
    "numbers": lambda n: [n, -n, n / 7, n * 1e200, 2**62 + n, 7**40 * n, n % 2 == 0, None, complex(n, 1)][n % 9],
    "records": lambda n: {"id": n, f"key {n % 3}": [n, (n / 2, str(n))], "é": {}, "日": b"%d" % n},
    "records in two orders": lambda n: {"a": n, "b": 0} if n % 5 else {"b": n, "a": 0},
    "other keys": lambda n: {n: 1, (n, "a"): 2, frozenset([n]): 3, None: 4, 10**30: 5, "k" * 300: 6},
    "sets": lambda n: ({n, n + 8, n * 64}, frozenset([(n, 1)]), set(), bytearray(n % 5)),
    "named tuples": lambda n: Pair(Span(n), [Pair(n, ())]),
    "instances": lambda n: Point(n, [Cell(n, Color(n % 2 + 1)), Name(n), collections.Counter(str(n))]),
    "a property in the way": lambda n: Guarded(n),
    "a few that are not plain": lambda n: [n, range(n)] if n % 997 == 0 else Point(n, 0) if n % 499 == 0 else [n],
    "a few that are large": lambda n: list(range(n)) if n % 4001 == 0 else (n,),
}


@pytest.mark.parametrize("kind", KINDS)
def test_values_go_and_come_back(run, kind):
    given = list(map(KINDS[kind], range(COUNT // 8 if kind in ("instances", "a property in the way") else COUNT)))
    values = run(lambda value: value, given).values()
    assert values == given
    if kind != "sets":
        assert list(map(repr, values)) == list(map(repr, given))


class Tagged(list):
    __slots__ = ("tag", "unset")


def tagged(items, tag):
    made = Tagged(items)
    made.tag = tag
    return made


EAST = datetime.timezone(datetime.timedelta(hours=5, minutes=30))
VALUES = [
    *(datetime.date.min, datetime.date(2024, 2, 29), datetime.datetime.max, datetime.time(1, 2, 3, 4, fold=1)),
    *(datetime.datetime(2021, 10, 31, 1, 30, 5, 7, zone, fold=1) for zone in (None, EAST, datetime.UTC)),
    datetime.time(23, 59, tzinfo=datetime.timezone(-datetime.timedelta(seconds=1), "near")),
    *(datetime.timedelta.min, datetime.timedelta.max, datetime.timedelta(-1, 2, 3), datetime.timedelta()),
    *map(decimal.Decimal, ["0", "-0.00", "12.340", "-9E+999", "1" * 5000, "-Inf", "NaN", "-sNaN123"]),
    *(fractions.Fraction(-3, 4), fractions.Fraction(10**30, 7), complex(-0.0, 1e300), uuid.UUID(int=2**127 + 5)),
    *(collections.Counter("hello"), collections.defaultdict(list, a=[1]), collections.OrderedDict(b=1, a=2)),
    *(Cell(1, [datetime.date.max]), Name("x"), types.SimpleNamespace(a=1), tagged([1, 2], "t")),
]


class Suit(enum.Enum):
    CLUBS, HEARTS = 1, 2


class Rank(enum.IntEnum):
    ACE = 1


class Loose(enum.Enum):
    ONE = 1

    def __hash__(self):
        return 1


class LoosePair(Pair):
    __slots__ = ()

    def __hash__(self):
        return hash(self.left)


def test_members_and_named_tuples_as_keys(run):
    keys = [Suit.CLUBS, Rank.ACE, Pair(1, Suit.HEARTS), (Pair(2, "b"), Suit.CLUBS), frozenset({Pair(3, 4)})]
    given = [{key: number for key in keys} for number in range(100)]
    assert pack_inputs(given, ObjectMap()) is given
    given += [{Loose.ONE: 1, 1: 2}, {LoosePair(1, 2): 3}, {Pair(Loose.ONE, 2): 3}, {Pair(datetime.date.min, 2): 3}]
    assert run(lambda table: [table[key] for key in table], given).values() == [list(t.values()) for t in given]
    assert run(lambda table: (table[1], table[1, Suit.HEARTS]), given[:2]).values() == [(0, 0), (1, 1)]


def examined(value):
    """What a task sees of a value, and what it makes of it."""
    made = None
    if isinstance(value, datetime.date):
        made = (value - value.replace(day=1), value.weekday(), getattr(value, "tzinfo", None) is datetime.UTC)
    elif isinstance(value, datetime.timedelta | fractions.Fraction):
        made = value / 3
    elif isinstance(value, decimal.Decimal):
        made = value.is_finite() and (value * 2, {value: 1})
    elif isinstance(value, dict):
        made = value.copy(), list(value.items())
    elif isinstance(value, Tagged):
        made = value.tag, hasattr(value, "unset")
    return type(value).__name__, None if isinstance(value, dict) else repr(value), made, value


def test_standard_values_and_subclasses_need_no_steps(run):
    assert pack_inputs(VALUES, ObjectMap()) is VALUES
    assert list(map(repr, run(examined, VALUES).values())) == [repr(examined(value)) for value in VALUES]


def test_ints_near_the_edges_of_a_word(run):
    given = [
        sign * (2**bits + step) for bits in (*range(61, 70), 96, 128, 50_000) for step in (-1, 0) for sign in (1, -1)
    ]
    assert run(lambda n: (n, hex(n), n + 1), given).values() == [(n, hex(n), n + 1) for n in given]


def test_moments_in_a_named_zone(run):
    given = [datetime.datetime(2024, month, 1, tzinfo=zoneinfo.ZoneInfo("Europe/Paris")) for month in (1, 7)]
    assert run(lambda moment: (moment, moment.tzname()), given).values() == [(given[0], "CET"), (given[1], "CEST")]


def test_a_subclass_of_a_container_keeps_its_cycles_and_its_sharing(run):
    table = collections.defaultdict(list)
    table["self"] = table
    assert run(lambda pair: pair[0]["self"] is pair[0] is pair[1], [(table, table)]).values() == [True]


def test_a_constant_that_one_task_tampers_with_stays_whole_for_the_others(run):
    source = """
import datetime
DAY = datetime.date(2000, 1, 2)
NOON = datetime.time(12, tzinfo=datetime.timezone(datetime.timedelta(hours=1)))
def f(n):
    if n == 2: DAY._day_ = 9
    if n == 0: NOON.tzinfo._offset._ticks_ *= 2
    return [DAY, (1, 'a'), NOON]
"""
    values = run(source, range(5), entry="f").values()
    assert [value[:2] for value in values] == [[datetime.date(2000, 1, 9 if n == 2 else 2), (1, "a")] for n in range(5)]
    assert [value[2].utcoffset().seconds for value in values] == [7200, 3600, 3600, 3600, 3600]


@pytest.mark.parametrize("junk", ["'9' * 99", "None", "[1]", "10**50", "made"])
@pytest.mark.parametrize("slot", ["_ticks_", "_day_", "_tzinfo_"])
def test_a_date_with_junk_in_its_slots_comes_back_or_fails_alone(run, slot, junk):
    source = f"import datetime\nmade = datetime.datetime(2000, 1, 1)\nif n: made.{slot} = {junk}\nmade"
    fine, spoilt = run(source, [{"n": 0}, {"n": 1}])
    assert fine.value == datetime.datetime(2000, 1, 1)
    assert type(spoilt.value) is datetime.datetime or type(spoilt.error) is pysnek.ResultError


def test_named_tuples_need_no_python_code_to_be_packed(run):
    given = [Span(n, "ab") for n in range(COUNT)]
    assert pack_inputs(given, ObjectMap()) is given
    assert run(Span.end, given).values() == list(range(2, COUNT + 2))


def test_parts_stay_shared_and_cycles_closed(run):
    def tangle(number):
        part, ring = [number], []
        ring.append(Pair(ring, number) if number % 100 == 0 else number)
        return {"first": part, "second": (part, Point(part, ring))}

    made = run(tangle, range(COUNT // 4)).values()
    for values in (made, run(lambda value: value, made).values()):
        for number, value in enumerate(values):
            part, point = value["second"]
            assert value["first"] is part is point.x
            assert part == [number]
            assert point.y[0].left is point.y if number % 100 == 0 else point.y == [number]


def test_results_share_their_keys_and_nothing_that_can_change(run):
    values = run(lambda n: {"name": [], "".join(["si", "ze"]): {}}, range(100)).values()
    assert len({id(part) for value in values for part in (value, *value.values())}) == 300
    values[50]["name"].append(1)
    del values[51]["size"]
    assert values[52] == {"name": [], "size": {}}
    assert len({id(key) for value in values for key in value}) < 10


def test_a_dict_that_was_copied_from_a_template_is_seen_by_the_collector(run):
    assert all(map(gc.is_tracked, run(lambda n: {"parts": [n]}, range(100)).values()))


def record(n):
    return {f"key {k}": (k, [n], None, str(n), n / 7, 7**n, b"x")[(n + k) % 7] for k in range(n // 20 * 23 + 1)}


def test_dicts_from_templates_of_every_size_are_ordinary_dicts(run):
    values = run(record, range(200)).values()
    for n, value in enumerate(values):
        assert list(value.items()) == list(record(n).items())
        value[n] = value.pop("key 0")
        assert value[n] == record(n)["key 0"] and len(value) == len(record(n))


def test_an_instance_with_a_finalizer_is_made_once(run):
    class Noted:
        ended: typing.ClassVar = []

        def __del__(self):
            self.ended.append(1)

    values = run(lambda n: [Noted(), range(n)], range(10)).values()
    assert [type(value[0]) for value in values] == [Noted] * 10
    assert not Noted.ended


def test_inputs_are_packed_without_changing_them():
    given = [f"naïve {n}" for n in range(COUNT)]
    before = [(sys.getrefcount(text), sys.getsizeof(text)) for text in given]
    assert pysnek.run_many(len, given, backend="cpu").values() == list(map(len, given))
    if sys.version_info < (3, 14):
        assert [(sys.getrefcount(text), sys.getsizeof(text)) for text in given] == before


def test_large_inputs_that_repeat_are_packed_once():
    tables = [list(range(1000)) for _ in range(3)]
    given = [tables[n % 3] if n > COUNT else n for n in range(2 * COUNT)]
    _, words = Objects(given, base_image(), ObjectMap(), len(given)).pack_all()
    assert len(words) < 10_000


def test_the_first_input_that_cannot_travel_is_named(run):
    given = [(n, str(n)) for n in range(COUNT)]
    given[15_000] = given[17_000] = (1, threading.Lock())
    with pytest.raises(pysnek.CaptureError, match=r"inputs\[15000\]"):
        run(len, given)


def table_with_gaps():
    table = {f"key {n}": [n, (n / 2, "é日"[n % 2])] for n in range(2 * COUNT)}
    for n in range(0, 2 * COUNT, 3):
        del table[f"key {n}"]
    return table


CHANGES = {
    "a number": lambda row: row.__setitem__(0, -1),
    "a type": lambda row: row.__setitem__(0, float(row[0])),
    "a huge number": lambda row: row.__setitem__(0, row[0] + 2**64),
    "nesting": lambda row: row.__setitem__(slice(None), [(row[0], *row[1])]),
    "a set": lambda row: row.append({1}),
    "a cycle": lambda row: row.append(row),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_the_digest_of_a_large_table_shows_a_change_anywhere(change):
    table = table_with_gaps()
    digests = [_core.digest(table)]
    assert digests == [_core.digest(table_with_gaps())]
    for number in (1, 4096, 4097, 8191, 8192, 26_000, 2 * COUNT - 2):
        change(table[f"key {number}"])
        digests.append(_core.digest(table))
    assert len(set(digests)) == len(digests)


@pytest.mark.parametrize("length", [1, 500])
def test_the_digest_of_a_large_table_shows_sharing_but_not_other_references(length):
    table = [[0] * length if n in (5, COUNT - 5) else [n] for n in range(COUNT)]
    before, held = _core.digest(table), table[:100]
    assert _core.digest(table) == before
    table[-5] = held[5]
    assert _core.digest(table) != before


def test_the_prescan_finds_a_foreign_value_at_the_end_of_a_table_with_gaps():
    table = table_with_gaps()
    assert _core.foreign_places(table) == []
    table["last"] = [object()]
    assert _core.foreign_places(table) == [2 * len(table) - 1]


def test_threads_decode_at_once_and_leave_the_collector_as_it_was():
    results, lists = pysnek.run_many(lambda n: Point(n, [str(n)]), range(2 * COUNT), backend="cpu"), []
    threads = [threading.Thread(target=lambda: lists.append(results.values())) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert lists == [[Point(n, [str(n)]) for n in range(2 * COUNT)]] * 3
    assert gc.isenabled()


@pytest.mark.skipif(not os.path.isdir("/proc/self/task"), reason="it lists the threads in /proc")
def test_bulk_work_starts_no_thread_beyond_the_limit():
    given, before = [str(n) * 5 for n in range(10 * COUNT)], set(os.listdir("/proc/self/task"))
    with host_threads_limited(1):
        assert not _core.foreign_places(given)
        Objects(given, base_image(), ObjectMap(), len(given)).pack_all()
    assert set(os.listdir("/proc/self/task")) <= before
