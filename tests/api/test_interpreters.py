"""Interpreters: commands, the state between them, limits, and the prompt."""

import dataclasses
import fractions
import os
import signal
import threading
import traceback
import weakref

import numpy as np
import pytest

import pysnek
from pysnek._devices.cpu import CpuMachine
from pysnek._runtime.backends.backend import Backend
from pysnek._runtime.memory import arena

INDEX = "from pysnek.device import index"


@dataclasses.dataclass
class Point:
    x: int
    y: int


def error_types(results):
    return [type(result.error) for result in results]


def test_state_persists_and_is_each_interpreters_own(group_of):
    group = group_of(5)
    assert group.exec("items = []").values() == [None] * 5
    group.exec("def add(item):\n    items.append(item)\n    return len(items)")
    assert group.call("add", range(5)).values() == [1] * 5
    assert group.call("add", list("abcde")).values() == [2] * 5
    assert group.eval("items").values() == [[number, letter] for number, letter in enumerate("abcde")]
    assert group.exec("print('hello')\nlen(items)")[4].stdout == "hello\n"
    assert group.eval(" len(items)").to_numpy().tolist() == [2] * 5
    assert (group.eval("0").backend, group.eval("0").shape) == (group.backend, (5,))


def test_a_result_is_a_copy_with_its_sharing(group_of):
    group = group_of(2)
    group.exec("inner = [1]; cycle = [inner, inner]; cycle.append(cycle)")
    cycle = group.eval("cycle")[0].value
    assert cycle[0] is cycle[1] and cycle[2] is cycle
    assert group.eval("cycle[0] is inner and cycle[2] is cycle").values() == [True, True]


def test_generators_classes_and_closures_outlive_their_command(group_of):
    group = group_of(3)
    group.exec(
        "import dataclasses\n@dataclasses.dataclass\nclass Cell:\n    value: int\n"
        "def numbers():\n    yield from map(Cell, range(9))\nstream = numbers()\nkeys = {object(): 1}"
    )
    assert [group.eval("next(stream).value").values() for _ in range(3)] == [[0] * 3, [1] * 3, [2] * 3]
    assert group.eval("all(key in keys for key in keys)").values() == [True] * 3
    assert repr(group.eval("Cell(4)")[0].value) == "Cell(value=4)"


def test_a_global_may_hide_a_builtin_from_earlier_code(group_of):
    group = group_of(2)
    group.exec("def size(): return len('abc')")
    group[1].exec("len = str.upper")
    assert group.call("size").values() == [3, "ABC"]


def test_an_error_leaves_all_usable(group_of):
    group = group_of(3)
    group.exec(f"{INDEX}\nx = index()")
    results = group.exec("x += 10\ny = 1 // (x - 11)")
    assert error_types(results) == [type(None), ZeroDivisionError, type(None)]
    assert "y = 1 // (x - 11)" in "".join(traceback.format_exception(results[1].error))
    assert error_types(group.eval("(n for n in [x])")) == [pysnek.ResultError] * 3
    assert error_types(group.exec("import os\nos.system('ls')")) == [pysnek.Unsupported] * 3
    with pytest.raises(SyntaxError):
        group.exec("x = (")
    with pytest.raises(SyntaxError):
        group.eval("x = 1")
    assert group.eval("x").values() == [10, 11, 12]


def test_slices(group_of):
    group = group_of(10)
    group.exec(f"{INDEX}\nx = 0")
    assert len(group) == 10 and len(group[2:8:3]) == 2
    assert group[::-3].eval("index()").values() == [9, 6, 3, 0]
    assert group[2:][1:3].call("divmod", [(7, 2), (9, 4)], star=True).values() == [(3, 1), (2, 1)]
    group[:3].exec("x = 1")
    group[-1].exec("x = 2")
    assert group[5:5].exec("x = 3").values() == []
    assert group.eval("x").values() == [1, 1, 1, 0, 0, 0, 0, 0, 0, 2]
    with pytest.raises(IndexError):
        group[10]


def test_each_compiles_its_own_source(group_of):
    group = group_of(300)
    group.exec([f"def f(x):\n    return x * {n}\nclass Box:\n    size{n} = {n}" for n in range(300)])
    assert group.call("f", np.full(300, 2)).values() == list(range(0, 600, 2))
    assert group.call("eval", [f"Box.size{n}" for n in range(300)]).values() == list(range(300))
    assert group[7].exec("def g(): return Box().size7\ng()").values() == [7]
    assert error_types(group[:2].eval(["1 +", "1"])) == [SyntaxError, type(None)]


def test_inputs_of_any_kind(group_of):
    group = group_of(2)
    group.exec("kept = []\ndef keep(item):\n    kept.append(item)\n    return item")
    for inputs in ([Point(1, 2), {"a": {3}}], [Point(3, 4), fractions.Fraction(1, 3)], [1.5, 2**70]):
        assert group.call("keep", inputs).values() == inputs
    assert group[0].eval("type(kept[0]) is type(kept[1])").values() == [True]
    assert group.call("keep", np.arange(4).reshape(2, 2)).to_numpy().tolist() == [[0, 1], [2, 3]]
    assert error_types(group.call("missing", [1, 2])) == [NameError] * 2


def test_imports_at_any_time(group_of, write_module):
    write_module("live_helper", "VALUE = 7", load=False)
    group = group_of(4, imports=["live_helper"])
    group.exec("import sys\nsys.modules['mine'] = sys\nbefore = 1")
    group.exec("import textwrap, live_helper, importlib.util")
    assert group.eval("textwrap.dedent(' a'), live_helper.VALUE").values() == [("a", 7)] * 4
    assert group.exec("before += 1\n__import__('graph' + 'lib').__name__, before").values() == [("graphlib", 2)] * 4
    assert error_types(group.exec(["import no_such_module", "import chunk_of_nothing", "import keyword", ""])) == [
        *[ModuleNotFoundError] * 2,
        *[type(None)] * 2,
    ]
    assert error_types(group_of(1).exec("import live_helper")) == [ModuleNotFoundError]


def test_random_numbers_go_on_and_repeat(group_of):
    def draws():
        group = group_of(2, seed=5)
        first = group.exec("import random\nrandom.random()").values()
        return first + group.exec("def draw(): return random.random()\ndraw()").values()

    assert len(set(draws())) == 4 and draws() == draws()


def test_limits_apply_to_each_command(group_of):
    group = group_of(3, max_steps=200_000, max_heap=1 << 18)
    assert error_types(group.exec("n = 0\nwhile True: n += 1")) == [pysnek.StepLimitExceeded] * 3
    for _ in range(3):
        assert group.eval("n > 1000 and sum(1 for _ in range(20_000))").values() == [20_000] * 3
    assert error_types(group.exec("big = [0] * 50_000")) == [MemoryError] * 3
    assert error_types(group.exec("chain = None\nwhile True: chain = (chain, 1, 2, 3)")) == [MemoryError] * 3
    assert group.exec("del chain\nlen([0] * 10_000)").values() == [10_000] * 3


def test_heaps_grow_and_shrink(group_of):
    group = group_of(40)
    for size in (100, 3_000, 100_000, 10):
        group.exec(f"data = list(range({size}))")
        assert group.eval("sum(data)").values() == [sum(range(size))] * 40
    group[:2].exec("data = list(range(100_000))")
    assert group[:2].eval("data").values() == [list(range(100_000))] * 2


def test_no_room_to_keep_a_heap_is_a_memory_error(group_of, monkeypatch):
    group = group_of(50)
    group.exec("data = 'old'")
    monkeypatch.setattr(arena, "_KEPT_FREE_BYTES", 1 << 60)
    monkeypatch.setattr(arena, "_ALWAYS_ALLOWED_BYTES", 0)
    results = group.exec("data = [0] * 20_000")
    assert error_types(results) == [MemoryError] * 50 and "fewer interpreters" in str(results[0].error)
    assert group.eval("data").values() == ["old"] * 50


def test_timeout_keeps_what_was_done(group_of):
    group = group_of(1, max_steps=None)
    group.exec("import time\nn = 0")
    assert error_types(group.exec("def late(): pass", timeout=0)) == [pysnek.Timeout]
    assert error_types(group.exec("while True: n += 1", timeout=0.5)) == [pysnek.Timeout]
    assert error_types(group.exec("slept = n > 0\ntime.sleep(100)", timeout=0.5)) == [pysnek.Timeout]
    assert group.eval("slept").values() == [True]


def test_ctrl_c_leaves_all_usable(group_of):
    def interrupt_soon():
        threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()

    group = group_of(4, max_steps=None, host={"interrupt_soon": interrupt_soon})
    group.exec(f"{INDEX}\nn = 0")
    with pytest.raises(KeyboardInterrupt):
        group[:1].exec("interrupt_soon()\nwhile True: n += 1", timeout=30)
    assert group.eval("n > 0").values() == [True, False, False, False]


def test_many_interpreters_take_little_memory(group_of):
    group = group_of(20_000)
    group.exec(f"{INDEX}\nx = index()")
    assert (group.eval("x + 1").to_numpy() == np.arange(1, 20_001)).all()
    assert group._group.held_bytes < 20_000 * 2048


def test_short_commands_do_not_grow_the_image(group_of):
    group = group_of(2)
    image = group._group.context.linker.image
    assert [group.exec(f"x = {n}\nx")[1].value for n in range(50)] == list(range(50))
    assert group._group.context.linker.image is image


def test_a_long_session_stops_growing_the_image(group_of, monkeypatch):
    monkeypatch.setattr("pysnek._api.group._MAX_KEPT_COMMANDS", 10)
    group = group_of(2)
    linker, images, sizes, kept = group._group.context.linker, weakref.WeakSet(), set(), []
    for number in range(40):
        kept.append(group.exec(f"import colorsys\ndef f(): return ['text {number}', colorsys.ONE_THIRD]\nf()"))
        images.add(linker.image)
        sizes.add(linker.image.size)
    assert len(sizes) == 10 and len(images) == 1
    assert [results[1].value for results in kept] == [[f"text {number}", 1 / 3] for number in range(40)]
    assert group.exec("import fractions\nstr(fractions.Fraction(2, 4))").values() == ["1/2"] * 2


def test_only_what_changed_in_the_image_is_uploaded(group_of, monkeypatch):
    group = group_of(2)
    machine, sizes = group._group.backend.machine, []
    group.exec("def f(): return 0")
    write = machine.write
    monkeypatch.setattr(machine, "write", lambda address, words: (sizes.append(words.nbytes), write(address, words)))
    for number in range(10):
        assert group.exec(f"def f(): return 'new {number}'\nf()").values() == [f"new {number}"] * 2
    assert sum(sizes) < 3 * group._group.context.linker.image.size


@pytest.mark.memcheck
def test_groups_and_calls_side_by_side(group_of, run):
    first, second = group_of(2), group_of(3)
    first.exec("x = 'first'")
    second.exec("def x(): return 'second'")
    assert run(abs, [-1]).values() == [1]
    assert first.eval("x").values() == ["first"] * 2 and second.call("x").values() == ["second"] * 3


def test_closing(backend):
    with pysnek.Interpreters(2, backend=backend) as group:
        results, some = group.eval("[1]"), group[:1]
    group.close()
    assert results.values() == [[1], [1]] and "closed" in repr(group)
    with pytest.raises(RuntimeError, match="closed"):
        some.eval("1")


def test_bad_arguments(group_of):
    for size, error in ((0, ValueError), (-1, ValueError), (1 << 40, ValueError), ("3", TypeError), (2.5, TypeError)):
        with pytest.raises(error, match="n must be"):
            group_of(size)
    group = group_of(2, lanes=1)
    with pytest.raises(ValueError, match="each of the 2 interpreters, not 3"):
        group.call("abs", [1, 2, 3])
    with pytest.raises(ValueError, match="each of the 2 interpreters, not 1"):
        group.exec(["1"])
    with pytest.raises(ValueError, match="identifier"):
        group.call("f()", [1, 2])
    with pytest.raises(TypeError, match="source must be"):
        group.exec(len)


class CrampedMachine(CpuMachine):
    """Its heaps start tiny and its slices are short, so that every stage of saving and resuming is interrupted."""

    initial_heap_words, slice_seconds = 128, 0.0001


def test_interpreters_survive_being_moved_between_any_two_slices():
    cramped = Backend(CrampedMachine())
    cramped.machine.max_warps, cramped.tuning.rotation = 3, 1
    source = f"""{INDEX}, allreduce
from concurrent.futures import ProcessPoolExecutor
kept = [echo(list(range(n * 300))) for n in range(index())]
rows = ProcessPoolExecutor().map(lambda row: echo([str(n) for n in row]), kept)
allreduce([sum(map(len, rows)), __import__("color" + "sys").ONE_THIRD][:1])"""
    with pysnek.Interpreters(7, cramped, host={"echo": list}) as group:
        assert group.exec(source).values() == [[150 * n * (n - 1) for n in range(7)]] * 7
        assert group.eval("sum(map(len, kept))").values() == [150 * n * (n - 1) for n in range(7)]
