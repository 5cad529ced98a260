"""Functions bring what they reach, as it is at the call."""

import collections
import contextlib
import functools
import importlib
import io
import itertools
import linecache
import math
import operator
import os
import random
import re
import struct
import sys
import threading
import typing
from math import sqrt as root
from random import randint

import numpy as np
import pytest

import pysnek

SCALE = 3
CONFIG = {"name": "x", "log": None}
TABLE = {"rows": [1, 2, 3]}


def helper(x):
    return SCALE * x


def in_cell(source, namespace, name, mode="exec"):
    """Runs source as a notebook or doctest does."""
    linecache.cache[name] = len(source), None, source.splitlines(True), name
    exec(compile(source, name, mode), namespace)


def test_globals_and_libraries(agrees):
    agrees(lambda x: helper(x) + root(x) + math.floor(x / 2) + operator.neg(x), [1, 4])
    agrees(lambda x: isinstance(x, collections.abc.Sized), [1, "a"])


def test_values_are_those_at_the_call(run, monkeypatch):
    def read(x):
        return helper(x), TABLE["rows"][-1]

    assert run(read, [1]).values() == [(3, 3)]
    monkeypatch.setattr(sys.modules[__name__], "SCALE", 3.0)
    assert repr(run(read, [1]).values()) == "[(3.0, 3)]"
    monkeypatch.setitem(TABLE, "rows", [1, 2, 4])
    assert run(read, [1]).values() == [(3, 4)]


def test_a_change_of_sharing_is_a_change(run):
    pair = [[], []]

    def same(_):
        return pair[0] is pair[1]

    assert run(same, [0]).values() == [False]
    pair[1] = pair[0]
    assert run(same, [0]).values() == [True]


def test_an_unchanged_capture_reuses_its_image(run):
    assert run(helper, [1])._programs.image is run(helper, [2])._programs.image


def test_two_lambdas_on_a_line(run):
    functions = [lambda x: x + 1, lambda x: x + 2, lambda x: 1, lambda x: 2, (lambda: lambda x: -x)()]
    assert run(functions, [10]).values() == [11, 12, 1, 2, -10]


def test_closures_share_cells(run):
    def counter(count):
        def bump():
            nonlocal count
            count += 1

        return bump, lambda: count

    bump, read = counter(5)
    assert run(lambda _: (bump(), bump(), read())[2], [0, 0]).values() == [7, 7]


def test_recursion_defaults_and_attributes(agrees):
    def even(n, *, base=True, extra=helper):
        return (base, extra(1), even.note) if n == 0 else odd(n - 1)

    def odd(n, base=(False,)):
        return base if n == 0 else even(n - 1)

    even.note = collections.Counter("aab")
    agrees(even, [4, 5])


def test_rewritten_asserts(run):
    def check(x):
        assert x > 0, "not positive"
        assert all([item for item in (x, 1)])
        return x

    results = run(check, [1, 0])
    assert results[0].value == 1 and str(results[1].error) == "not positive"


def test_other_callables(agrees):
    class Scaler:
        def __init__(self, factor):
            self.factor = factor

        def __call__(self, x):
            return self.factor * x

        def shift(self, x):
            return self.factor + x

        @classmethod
        def name(cls, x):
            return cls.__name__ * x

    scaler = Scaler(2)
    for function in (scaler, scaler.shift, Scaler.name, functools.partial(pow, exp=2), functools.partial(scaler)):
        agrees(function, [1, 2])
    for function in (str, math.sqrt, "a{}".format, {1: 2}.get, int.bit_length, (5).__add__, [1, 1].count):
        agrees(function, [1, 4])
    agrees(operator.itemgetter(1), ["ab"])


def test_decorated_functions(agrees):
    def twice(function):
        @functools.wraps(function)
        def wrapper(x):
            return function(function(x))

        return wrapper

    @twice
    def grow(x):
        return x * 3

    @functools.lru_cache(maxsize=100)
    def fibonacci(n):
        return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

    @contextlib.contextmanager
    def lend(x):
        yield x + 1

    @functools.singledispatch
    def describe(x):
        return "thing"

    describe.register(int, lambda x: "int")

    def use(x):
        with lend(x) as lent:
            return grow(lent), grow.__name__, fibonacci(x), describe(x), describe("")

    agrees(use, [1, 40])
    agrees(fibonacci, [30])


def test_standard_objects(agrees):
    class Printer:
        @functools.singledispatchmethod
        def show(self, x):
            return "thing"

        @show.register(int)
        def _(self, x):
            return "int"

    Name = typing.NewType("Name", str)
    backwards, file = functools.cmp_to_key(lambda a, b: b - a), io.StringIO("ab\ncd")
    layout, match, numbers = struct.Struct("<h"), re.compile("a+").match, itertools.count(1)
    file.readline(), next(numbers)
    agrees(lambda x: (Printer().show(x), Name("n"), sorted([1, 2], key=backwards), file.read()), [1])
    agrees(lambda x: (layout.pack(x), match("aab").end(), next(numbers), os.path.join("a", "b")), [1])


def test_a_global_may_hide_a_builtin(run):
    namespace = {}
    in_cell("def sum(items): return 'mine'\n", namespace, "<cell 1>")
    in_cell("x = 1\ndef f(n): return sum(i for i in range(n))\n", namespace, "<cell 2>")
    assert run(namespace["f"], [3]).values() == ["mine"]


def test_notebook_and_doctest(run):
    namespace = {"__name__": "__main__"}
    in_cell("import math\nclass P:\n    def size(self): return math.hypot(3, 4)\n", namespace, "<cell 3>")
    in_cell("f = lambda x: P().size() + x + eval('later')\n", namespace, "<doctest x[0]>", "single")
    namespace["later"] = 10
    assert run(namespace["f"], [1]).values() == [16.0]


def test_a_timed_cell(run):
    namespace = {"_ih": ["", "get_ipython().run_line_magic('time', 'f = lambda x: x + 1')\n"]}
    exec(compile("f = lambda x: x + 1", "<timed exec>", "exec"), namespace)
    assert run(namespace["f"], [1]).values() == [2]


def test_a_function_with_no_source(run):
    with pytest.raises(pysnek.CaptureError, match='source is not kept.*entry="f"'):
        run(eval("lambda x: x"), [1])


def test_a_file_edited_since(run, write_module):
    module = write_module("edited", "def f(x): return x + 1")
    write_module("edited", "def f(x): return x + 2")
    with pytest.raises(pysnek.CaptureError, match="edited since"):
        run(module.f, [1])
    assert run(importlib.reload(module).f, [1]).values() == [3]


def test_own_modules_travel_as_they_are(run, write_module):
    write_module("shop.__init__", "print('imported')")
    prices = write_module("shop.prices", "import threading\nLOCK = threading.Lock()\nRATE = 1\nFEE = 0")
    source = """
        import shop.prices
        def by_global(x): return shop.prices.RATE * x
        def by_import(x):
            from . import prices
            from shop.prices import FEE
            return prices.RATE * x + FEE
        def by_name(name): return getattr(shop.prices, name) + 0
    """
    orders = write_module("shop.orders", source)
    prices.RATE, prices.FEE = 5, 1
    results = run([orders.by_global, orders.by_import], [2])
    assert (results.values(), results.setup_stdout, results[1].stdout) == ([10, 11], "", "")
    rate, lock = run(orders.by_name, ["RATE", "LOCK"])
    assert rate.value == 5 and isinstance(lock.error, pysnek.Unsupported)


def test_an_installed_package_travels_by_name(run, write_module, tmp_path, monkeypatch):
    write_module("site-packages.gadgets", "RATE = 1\nclass Box:\n  def get(self): return self.x * RATE", load=False)
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    gadgets = importlib.import_module("gadgets")
    del sys.modules["gadgets"]
    monkeypatch.setitem(sys.modules, "gadgets", gadgets)
    box, gadgets.RATE = gadgets.Box(), 100
    box.x = 2
    value, returned = run(lambda _: (box.get(), box), [0]).values()[0]
    assert value == 200 and type(returned) is gadgets.Box


def test_a_package_that_pip_put_in_any_folder_may_read_its_data(run, write_module, tmp_path):
    (tmp_path / "tariffs-1.0.dist-info").mkdir()
    (tmp_path / "tariffs-1.0.dist-info" / "RECORD").write_text("tariffs/__init__.py,,\ntariffs/rate.txt,,\n")
    source = "import os\ndef rate(_): return open(os.path.join(os.path.dirname(__file__), 'rate.txt')).read()"
    installed, own = write_module("tariffs.__init__", source), write_module("my_tariffs.__init__", source)
    for name in "tariffs", "my_tariffs":
        (tmp_path / name / "rate.txt").write_text("19")
    assert run(installed.rate, [0]).values() == ["19"]
    assert isinstance(run(own.rate, [0])[0].error, pysnek.Unsupported)


def test_the_module_s_generator_is_each_task_s_own(run):
    assert len(set(run(lambda _: randint(0, 10**12), range(20)).values())) == 20
    generator = random.Random(5)
    generator.gauss()
    values = run(lambda _: (generator.gauss(), generator.random()), range(2)).values()
    assert values[0] == (generator.gauss(), generator.random()) != values[1]


def test_sharing_cycles_and_depth(run):
    class Node:
        def __init__(self, following):
            self.following = following

    shared, chain = [1], None
    for _ in range(20_000):
        chain = Node(chain)
    ring = ([shared, helper], shared)
    ring[0].append(ring)

    def inspect(_):
        node, length = chain, 0
        while node:
            node, length = node.following, length + 1
        return length, ring[0][2] is ring, ring[0][0] is ring[1] is shared

    assert run(inspect, [0]).values() == [(20_000, True, True)]


def test_a_large_table_takes_no_step_for_each_item(run):
    table = {"rows": [(number, str(number)) for number in range(200_000)], "key": helper}

    def look_up(number):
        return table["key"](table["rows"][number])

    assert len(pysnek._serialize.capture.bundle.capture([look_up], [], False, list).steps) < 20
    assert run(look_up, [199_999]).values() == [(199_999, "199999") * 3]


def test_a_set_keeps_its_order(agrees):
    members = set(range(0, 4000, 37)) - set(range(0, 4000, 2))
    agrees(lambda _: list(members), [0])


def write_log(x):
    return CONFIG["log"]


def test_what_cannot_travel_is_named_with_its_way(run, monkeypatch):
    def f(x):
        return write_log(x)

    with open(__file__) as file:
        for thing, name in [
            (file, "an open file"),
            (threading.Lock(), "lock"),
            ((x for x in ()), "generator"),
            (iter([1]), "iterator"),
            (np.longdouble(1), "NumPy float128"),
        ]:
            monkeypatch.setitem(CONFIG, "log", thing)
            with pytest.raises(pysnek.CaptureError, match=name) as caught:
                run(f, [1])
            assert "f -> write_log -> CONFIG['log']" in str(caught.value)
    with pytest.raises(pysnek.CaptureError, match=r"generator.*inputs\[1\]\[0\]"):
        run(helper, [1, [(x for x in ())]])


def test_a_method_that_no_code_names_need_not_travel(run):
    lock = threading.Lock()

    class Job:
        def work(self):
            return 1

        def guarded(self):
            with lock:
                return 2

    results = run(lambda name: getattr(Job(), name)(), ["work", "guarded"])
    assert results[0].value == 1 and isinstance(results[1].error, pysnek.Unsupported)
    with pytest.raises(pysnek.CaptureError, match="Job.guarded -> lock"):
        run(lambda _: Job().guarded(), [0])
