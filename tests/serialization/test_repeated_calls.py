"""A function that is run again and again is not captured each time, and yet every call sees every change."""

import contextlib
import decimal
import gc
import importlib
import math
import multiprocessing
import sys
import weakref
from concurrent.futures import ProcessPoolExecutor

import pytest

import pysnek
from pysnek._serialize.capture import bundle

SOURCE = """
import collections.abc, copy, decimal, math, os, re
from dataclasses import dataclass, field
from typing import NamedTuple

SCALE, TABLE, WORD, LARGE = 2, {"a": [1, 2]}, re.compile("a+"), [0]

class Point(NamedTuple):
    x: int
    y: int = 5

class Base:
    def tag(self):
        return "base"

class Other:
    def tag(self):
        return "other"

@dataclass
class Box(Base):
    size: int = 3
    parts: list = field(default_factory=list)
    limits = [7]

    @property
    def double(self):
        return 2 * self.size

def make_adder(amount):
    def add(number, extra=1, *, more=0):
        return number + amount + extra + more
    return add

add = make_adder(10)

def late():
    try:
        return LATER, add.note
    except (NameError, AttributeError):
        return None

def _shrunk(box):
    return Box, (0,)

def _odd_abs(number):
    return 9 if number == -3 else max(number, -number)

def task(point):
    box = Box()
    return (
        add(point.x * SCALE), sum(TABLE["a"]), box.tag(), box.double, box.limits[0], type(box).__name__, Point(1).y,
        late(), abs(-3), math.tau, str(decimal.Decimal(1) / 3), isinstance(box, collections.abc.Sized), WORD.pattern,
        LARGE[-1], os.environ.get("REPEATED"), copy.copy(box).size,
    )
"""

CHANGES = [
    "SCALE = 3",
    "TABLE['a'].append(4)",
    "TABLE['a'][0] = 1.5",
    "Box.limits[0] = 8",
    "Box.limits = [9]",
    "Box.tag = Other.tag",
    "Base.tag = Other.tag",
    "Base.tag.__code__ = Other.tag.__code__",
    "Box.__bases__ = (Other,)",
    "Box.__name__ = 'Crate'",
    "Box.double = 0",
    "Point.__new__.__defaults__ = (6,)",
    "add.__defaults__ = (2,)",
    "add.__kwdefaults__['more'] = 4",
    "add.__kwdefaults__ = {'more': 5}",
    "add.__closure__[0].cell_contents = 20",
    "add = make_adder(30)",
    "LATER, add.note = 1, 2",
    "abs = str",
    "WORD = re.compile('b+')",
    "LARGE.extend(range(5000))",
    "collections.abc.Sized.register(Box)",
    "decimal.getcontext().prec = 5",
    "patch.setattr(math, 'tau', 6.0)",
    "patch.setattr('builtins.abs', _odd_abs)",
    "patch.setenv('REPEATED', 'yes')",
    "import copyreg; patch.setitem(copyreg.dispatch_table, Box, _shrunk)",
]


@contextlib.contextmanager
def imported_program(folder):
    (folder / "repeated.py").write_text(SOURCE)
    with pytest.MonkeyPatch.context() as patch, decimal.localcontext():
        patch.syspath_prepend(folder)
        program = importlib.import_module("repeated")
        program.patch = patch
        try:
            yield program
        finally:
            del sys.modules["repeated"]


@pytest.fixture
def program(tmp_path):
    with imported_program(tmp_path) as program:
        yield program


@pytest.fixture(scope="module")
def new_process():
    """Other tests leave changes in the standard library, and a capture that has such a change is never reused."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        yield executor


def call(program):
    return pysnek.run_many(program.task, [program.Point(4)], backend="cpu").values()


def check_change(folder, change):
    with imported_program(folder) as program:
        captures, capture = [], bundle._capture
        program.patch.setattr(bundle, "_capture", lambda *arguments: captures.append(None) or capture(*arguments))
        before = [call(program) for _ in range(8)][-1]
        assert len(captures) < 5 and before == [program.task(program.Point(4))]
        exec(change, vars(program))
        expected = [program.task(program.Point(4))]
        assert expected != before and [call(program) for _ in range(12)] == [expected] * 12


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_after_many_calls_is_seen(new_process, tmp_path, change):
    new_process.submit(check_change, tmp_path, change).result()


def test_a_large_table_is_read_at_each_call(program):
    program.LARGE.extend(range(5000))
    for number in range(12):
        program.LARGE[-1] = number // 6
        assert call(program) == [program.task(program.Point(4))]


def test_instances_and_closures_are_not_kept_alive(program):
    program.Box.limits[0] = held = type("Held", (), {"__module__": "repeated"})()
    outer = program.make_adder(math.pi)
    references = weakref.ref(held), weakref.ref(outer)
    for run in lambda: call(program), lambda: pysnek.run_many(outer, [1], backend="cpu"):  # noqa: F821
        for _ in range(8):
            run()
        program.Box.limits[0] = held = None
        gc.collect()
        assert references[0]() is None
    del outer
    gc.collect()
    assert references[1]() is None
