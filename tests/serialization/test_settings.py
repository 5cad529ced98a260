"""The caller's settings and patches of libraries hold in its functions' tasks, as they would after a fork."""

import builtins
import calendar
import codecs
import copy
import copyreg
import csv
import datetime
import decimal
import fractions
import functools
import importlib
import json
import locale
import logging
import math
import os
import random
import statistics
import string
import sys
import textwrap
import time
import warnings
from unittest import mock

import pytest

import pysnek
from pysnek._image import programs
from pysnek._serialize.libraries.native_state import native_settings

mpmath = pytest.importorskip("mpmath")
mp = mpmath.mp


def thirds(count):
    return decimal.Decimal(count) / 3


def depth(levels):
    return levels and 1 + depth(levels - 1)


def test_the_decimal_context(run, agrees):
    agrees(thirds, [2])
    with decimal.localcontext(prec=50, rounding=decimal.ROUND_DOWN) as context:
        agrees(thirds, [2])
        assert run("import decimal\ndecimal.getcontext().prec").values() == [28]
        context.traps[decimal.Inexact] = True
        assert type(run(thirds, [2])[0].error) is decimal.Inexact
    agrees(thirds, [2])


def test_the_decimal_context_in_the_threads_of_pools(backend):
    with decimal.localcontext(prec=5), pysnek.Pool(backend=backend) as pool:
        assert [pool.apply_async(thirds, (2,)).get(), *pool.imap(thirds, [2])] == [decimal.Decimal("0.66667")] * 2


@pytest.mark.parametrize(
    ("read", "write", "usual", "value", "function", "given"),
    [
        (sys.getrecursionlimit, sys.setrecursionlimit, 1000, 20_000, depth, 10_000),
        (sys.get_int_max_str_digits, sys.set_int_max_str_digits, 4300, 0, lambda n: len(str(10**n)), 4400),
        (csv.field_size_limit, csv.field_size_limit, 131072, 10**6, lambda n: next(csv.reader(["a" * n])), 140_000),
        (calendar.firstweekday, calendar.setfirstweekday, 0, 6, lambda year: calendar.monthcalendar(year, 2), 2020),
    ],
)
def test_plain_settings(run, read, write, usual, value, function, given):
    before = read()
    try:
        write(value)
        expected = function(given)
        assert run(function, [given]).values() == [expected]
        write(usual)
        afterwards = run(function, [given])[0]
        assert not afterwards.ok or afterwards.value != expected
    finally:
        write(before)


def test_the_working_folder(run, agrees, tmp_path, monkeypatch):
    def place(name):
        return os.getcwd(), os.path.abspath(name)

    for folder in tmp_path, tmp_path.parent:
        monkeypatch.chdir(folder)
        agrees(place, ["a"])
    assert run([place, "import os\ndef f(_): return os.getcwd()"], ["a"], entry="f")[1, 0].value == "/"


def test_a_registered_reducer(agrees, monkeypatch):
    class Handle:
        def __init__(self, number):
            self.number = number

    monkeypatch.setitem(copyreg.dispatch_table, Handle, lambda handle: (Handle, (handle.number + 1,)))
    agrees(lambda number: copy.copy(Handle(number)).number, [1])


def test_a_registered_dialect(agrees):
    csv.register_dialect("pipes", delimiter="|", quoting=csv.QUOTE_NONE)
    try:
        agrees(lambda line: next(csv.reader([line], "pipes")), ['a|"b"'])
    finally:
        csv.unregister_dialect("pipes")


class Diverged(UserWarning):
    pass


def warns(given):
    with warnings.catch_warnings(record=True) as shown:
        try:
            warnings.warn(given[0], given[1], stacklevel=1)
        except Warning:
            return "raised"
    return len(shown)


def test_warning_filters(agrees):
    cases = [("slow start", RuntimeWarning), ("other", RuntimeWarning), ("x", Diverged), ("x", FutureWarning)]
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "slow", RuntimeWarning)
        warnings.simplefilter("error", Diverged)
        warnings.simplefilter("ignore", FutureWarning)
        agrees(warns, cases)
    agrees(warns, cases)


LOG = logging.getLogger("solver.inner")


@pytest.fixture
def loggers():
    yield
    logging.disable(logging.NOTSET)
    for logger, level in ((logging.root, logging.WARNING), (LOG, 0), (logging.getLogger("solver"), 0)):
        logger.setLevel(level)
    LOG.handlers.clear()


def test_log_levels(agrees, loggers):
    def levels(name):
        return logging.getLogger(name).getEffectiveLevel(), LOG.level, LOG.isEnabledFor(logging.INFO)

    names = ["", "solver", "solver.inner.deep", "other"]
    for change in (
        lambda: logging.root.setLevel(logging.ERROR),
        lambda: logging.getLogger("solver").setLevel(logging.DEBUG),
        lambda: LOG.setLevel(logging.INFO),
        lambda: logging.disable(logging.INFO),
    ):
        change()
        agrees(levels, names)


def test_a_handler_and_its_format(run, loggers):
    LOG.addHandler(handler := logging.StreamHandler(sys.stdout))
    handler.setFormatter(logging.Formatter("%(name)s %(levelname)s %(message)s"))
    LOG.setLevel(logging.INFO)
    result = run(lambda n: (LOG.info("step %d", n), LOG.debug("hidden")), [3])[0]
    assert (result.error, result.stdout) == (None, "solver.inner INFO step 3\n")


def test_a_handler_that_cannot_travel_is_refused_only_on_use(run, loggers, tmp_path):
    LOG.addHandler(handler := logging.FileHandler(tmp_path / "log.txt"))
    quiet, loud = run(lambda level: LOG.log(level, "text"), [logging.DEBUG, logging.ERROR])
    handler.close()
    assert quiet.ok and type(loud.error) is pysnek.Unsupported and "log.txt" in str(loud.error)


def test_a_packages_settings(agrees):
    def finer(digits):
        with mp.workdps(mp.dps + digits):
            return str(mpmath.sqrt(2)), mpmath.mp.dps

    for digits in (40, 25):
        with mpmath.workdps(digits):
            third = mpmath.mpf(1) / 3
            agrees(lambda n, third=third: str(mpmath.pi * n + third), [1, 7])
            agrees(finer, [0, 5])
    agrees(finer, [0])


class Share:
    def __init__(self, parts):
        self.parts, self.texts = parts, (str(mpmath.mpf(1) / parts), str(decimal.Decimal(1) / parts))

    def __reduce__(self):
        return Share, (self.parts,)


def test_an_object_is_rebuilt_under_the_callers_settings(agrees):
    with mpmath.workdps(40), decimal.localcontext(prec=5):
        share = Share(3)
        agrees(lambda given: (share.texts, given.texts), [Share(7)])


def test_code_that_a_package_has_generated_is_generated_again(run):
    expected = str(mpmath.hyp2f1(1, 2, 3, 0.5))
    assert run(lambda _: str(mpmath.hyp2f1(1, 2, 3, 0.5)), [0]).values() == [expected]


def test_a_repeated_call_reuses_its_image(run, loggers, monkeypatch):
    def work(n):
        return LOG.isEnabledFor(n), str(mpmath.exp(n))

    LOG.setLevel(logging.INFO)
    expected = work(1)
    assert run(work, [1]).values() == [expected]
    LOG.isEnabledFor(2)  # This fills a cache of the standard library.
    monkeypatch.setattr(programs, "_Builder", None)
    assert run(work, [1]).values() == [expected]


def shouting(original):
    @functools.wraps(original)
    def patch(*args, **keywords):
        return original(*args, **keywords).upper()

    return patch


@pytest.mark.parametrize(
    ("holder", "name", "patch", "function"),
    [
        (time, "time", lambda _: lambda: 12.5, lambda _: time.time()),
        (time, "time", lambda _: lambda: 12.5, lambda _: logging.makeLogRecord({}).relativeCreated < 0),
        (time, "time", lambda _: mock.Mock(return_value=7), lambda _: time.time()),
        (random, "randint", lambda _: mock.MagicMock(side_effect=max), lambda n: random.randint(n, 10**9)),
        (math, "sqrt", lambda real: lambda x: real(x) + 1, lambda n: math.sqrt(n)),
        (math, "floor", lambda _: math.ceil, lambda n: importlib.import_module("math").floor(n / 3)),
        (math, "pi", lambda _: 3, lambda _: math.pi),
        (json, "dumps", shouting, lambda n: json.dumps([n, None])),
        (textwrap, "dedent", shouting, lambda _: textwrap.dedent(" a")),
        (string, "digits", lambda _: "01", lambda _: string.digits),
        (os.path, "exists", lambda _: bool, lambda _: os.path.exists("/nowhere")),
        (os, "getcwd", lambda real: lambda: "/pretend", lambda _: os.path.abspath("a")),
        (fractions.Fraction, "__str__", lambda _: lambda self: "part", lambda n: str(fractions.Fraction(n, 3))),
        (statistics.NormalDist, "zscore", lambda _: lambda self, x: x, lambda n: statistics.NormalDist(9).zscore(n)),
        (builtins, "hex", shouting, lambda n: hex(n + 10)),
        (sys, "argv", lambda _: ["job", "--fast"], lambda _: sys.argv),
    ],
)
def test_a_patch_holds_until_it_is_undone(run, holder, name, patch, function):
    if sys.version_info >= (3, 13) and "relativeCreated" in function.__code__.co_names:
        pytest.skip("this host's logging reads another clock")
    with mock.patch.object(holder, name, patch(getattr(holder, name))):
        values, expected = run(function, [4]).values(), [function(4)]
    assert values == expected
    assert not (afterwards := run(function, [4])[0]).ok or afterwards.value != expected[0]


def test_a_patch_that_cannot_travel_is_refused_only_on_use(run, monkeypatch):
    monkeypatch.setattr(math, "tan", (n for n in range(3)).__next__)
    unused, used = run(lambda n: math.tan() if n else math.sin(0), range(2))
    assert unused.value == 0 and type(used.error) is pysnek.Unsupported and "math.tan" in str(used.error)


def test_the_test_runners_own_patches_do_no_harm(run):
    def talk(_):
        LOG.error("seen")
        warnings.warn("heard", stacklevel=1)
        print(input(), file=sys.stdout)
        return sys.stdin.read()

    result = run(talk, [0], stdin="a\nb")[0]
    assert (result.value, result.stdout) == ("b", "a\n")


def test_a_tools_wrapper_of_a_builtin_travels_as_the_builtin(run, monkeypatch):
    monkeypatch.setattr(builtins, "print", pytest.importorskip("ray.experimental.tqdm_ray").safe_print)
    assert run(print, ["a"])[0].stdout == "a\n"
    assert run(functools.partial(print, end="!"), ["a"])[0].stdout == "a!"


def test_a_patch_that_fails_as_it_is_rebuilt_is_refused_only_on_use(run):
    with mock.patch("time.sleep", autospec=True):
        assert run(lambda _: time.gmtime(0).tm_year, [0]).values() == [1970]


def test_an_object_that_took_the_place_of_a_standard_one(agrees, monkeypatch):
    monkeypatch.setattr(logging, "lastResort", logging.StreamHandler())
    agrees(lambda _: logging.lastResort.level, [0])


def test_another_locale_is_refused_on_use(run, monkeypatch):
    monkeypatch.setattr("_locale.setlocale", lambda category: "de_DE.UTF-8")
    unused, used = run(lambda n: locale.atof("1.000") if n else locale.CHAR_MAX, range(2))
    assert unused.ok and type(used.error) is pysnek.Unsupported and "locale.atof" in str(used.error)


def test_the_names_of_another_locale_are_refused_in_dates(run, monkeypatch):
    langinfo, moment = locale.nl_langinfo, datetime.datetime(2024, 3, 5)
    monkeypatch.setattr("_locale.setlocale", lambda category: "de_DE.UTF-8")
    monkeypatch.setattr("_locale.nl_langinfo", lambda item: "März" if item == locale.MON_3 else langinfo(item))
    uses = [
        lambda: moment.strftime("%d %B"),
        lambda: time.strftime("%^B"),
        lambda: datetime.datetime.strptime("5 March", "%d %B"),
        lambda: time.strptime("March", "%B"),
    ]
    assert all("%B under the caller's locale" in str(result.error) for result in run(lambda use: use(), uses))
    others = run(lambda _: (f"{moment:%a %j %%B}", moment.ctime(), time.strptime("2024 7", "%Y %j")[2]), [0])
    assert others.values() == [("Tue 065 %B", moment.ctime(), 7)]


def test_a_task_cannot_choose_another_locale(run):
    source = "import locale\ntry: locale.setlocale(locale.LC_ALL, 'de_DE.UTF-8')\nexcept locale.Error: pass"
    assert type(run(source)[0].error) is pysnek.Unsupported


def test_an_unchanged_decimal_context_is_not_sent():
    others = []  # They take the place of any context that was freed.
    for _ in range(2):
        assert "decimal" not in [setting[0] for setting in native_settings(())]
        others += [decimal.Context(traps=[]) for _ in range(1000)]


def test_the_default_decimal_context(agrees, monkeypatch):
    decimal.getcontext()  # This thread's context is made before the default changes.
    monkeypatch.setattr(decimal.DefaultContext, "rounding", decimal.ROUND_DOWN)
    agrees(lambda n: (decimal.Context(prec=3).divide(n, 3), thirds(n)), [2])


PACKAGE = """
import contextvars, os, threading
class Local(threading.local):
    depth = 0
LOCAL, UNIT = Local(), contextvars.ContextVar("unit", default="m")
def adder(n): return lambda x: x + n
shift = adder(1)
RATE, LIMITS, HOOKS, NAMES = float(os.environ.get("TOY_RATE", 1)), {"low": 1, "high": 9}, [], {"a"}
class Mode:
    __slots__ = ("scale",)
    strict = False
    def __init__(self, scale): self.scale = scale
FAST, SLOW = Mode(1), Mode(2)
mode, _limits = FAST, LIMITS
def describe_more(): return LOCAL.depth, UNIT.get(), shift(0)
def describe():
    return RATE, _limits, [hook(2) for hook in HOOKS], NAMES, mode.scale, mode is SLOW, Mode.strict, FAST.scale
"""


def test_every_kind_of_state_in_a_package(agrees, tmp_path, monkeypatch):
    (folder := tmp_path / "site-packages").mkdir()
    (folder / "toy_settings.py").write_text(PACKAGE)
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("TOY_RATE", "2.5")
    sys.modules.pop("toy_settings", None)  # The test on another backend has changed it.
    toy = importlib.import_module("toy_settings")
    for change in (
        lambda: toy.LIMITS.update(low=0, middle=[5]),
        lambda: toy.LIMITS["middle"].append(6),
        lambda: toy.LIMITS.pop("high"),
        lambda: toy.HOOKS.extend([lambda n: n * 3, math.sqrt]),
        lambda: toy.NAMES.add("b"),
        lambda: setattr(toy.Mode, "strict", True),
        lambda: setattr(toy.FAST, "scale", 7),
        lambda: setattr(toy, "mode", toy.SLOW),
        lambda: setattr(toy, "mode", toy.Mode(8)),
        lambda: setattr(toy.LOCAL, "depth", 3),
        lambda: toy.UNIT.set("km"),
        lambda: setattr(toy, "shift", toy.adder(5)),
    ):
        change()
        agrees(lambda _: (toy.describe(), toy.describe_more()), [0])


HIDDEN_STATE = """
import functools
cache_settings, _memory_limit, _memo, PAIR = {"size": 1}, 5, {}, ([], 0)
class Mode:
    def __init__(self, scale): self.scale = scale
    def read(self): return self.scale
def _options():
    table, level, mode = {}, 0, Mode(1)
    def read(): return table, level, mode.scale
    def write(new_level=None, scale=None, **entries):
        nonlocal level, mode
        level, mode = new_level or level, Mode(scale) if scale else mode
        table.update(entries)
    return read, write
read, write = _options()
read_mode = Mode(2).read
def remember(item=None, seen=[], *, marks={}):
    if item:
        marks[item] = seen.append(item)
    return seen, marks
def flagged(): return flagged.on
flagged.on = False
@functools.singledispatch
def show(value): return "thing"
def square(n):
    if n not in _memo:
        _memo[n] = [n * n]
    return _memo[n][0]
def describe():
    named = cache_settings, _memory_limit, PAIR
    return named, read(), read_mode(), remember(), flagged(), show(1), square(2), square(3)
"""


def test_state_in_closures_defaults_and_caches(agrees, tmp_path, monkeypatch):
    (folder := tmp_path / "site-packages").mkdir()
    (folder / "toy_closures.py").write_text(HIDDEN_STATE)
    monkeypatch.syspath_prepend(folder)
    sys.modules.pop("toy_closures", None)  # The test on another backend has changed it.
    toy = importlib.import_module("toy_closures")
    for change in (
        lambda: toy.write(colour="red"),
        lambda: toy.write(scale=3),
        lambda: toy.write(new_level=1),
        lambda: toy.write(new_level=2, scale=4, colour="blue"),
        lambda: toy.cache_settings.update(size=2),
        lambda: setattr(toy, "_memory_limit", 6),
        lambda: toy.PAIR[0].append(1),
        lambda: setattr(toy.read_mode.__self__, "scale", 7),
        lambda: toy.remember("a"),
        lambda: setattr(toy.flagged, "on", True),
        lambda: toy.show.register(int, lambda number: "number"),
        lambda: toy._memo.update({2: [-4], 3: [9, (n for n in ())]}),
    ):
        change()
        agrees(lambda _: toy.describe(), [0])
    del sys.modules["toy_closures"]


def test_a_patched_json_encoder(agrees, monkeypatch):
    monkeypatch.setattr(json.JSONEncoder, "item_separator", ";")
    monkeypatch.setattr(json.JSONEncoder, "key_separator", "=")
    agrees(lambda n: json.dumps({"a": [n, n]}), [1])


def test_a_registered_error_handler(run, agrees):
    def encode(name):
        return "a\u20acb".encode("ascii", name)

    for mark in "?!":
        codecs.register_error("marks", lambda error, mark=mark: (mark * math.isqrt(4), error.end))
        agrees(encode, ["marks"])
    with open(__file__) as file:
        codecs.register_error("cannot travel", lambda error: (file.read(1), error.end))
        assert [type(result.error) for result in run(encode, ["marks", "cannot travel"])] == [
            type(None),
            pysnek.Unsupported,
        ]
    codecs.register_error("cannot travel", codecs.ignore_errors)
    agrees(encode, ["cannot travel", "marks"])
