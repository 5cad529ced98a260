"""One task never harms another, or the host."""

import os
import signal
import threading
import time
import traceback

import pytest

import pysnek
from pysnek._runtime.backends import choose_backend

SHARED = {"count": 0, "items": [0]}
AT_A_LIMIT = (MemoryError, pysnek.StepLimitExceeded)
DOUBLED = "a = ()\nfor _ in range(100): a = (a, a)\n"


def spin(forever):
    while forever:
        try:
            while True:
                pass
        except BaseException:
            pass
    return "done"


def recurse(depth):
    return 0 if depth == 0 else 1 + recurse(depth - 1)


def hoard(count):
    kept = []
    while len(kept) != count:
        kept.append([0] * 1000)
    return len(kept)


def churn(count):
    table = {}
    for number in range(count):
        table[number % 50] = [str(number), (number, table.get((number - 1) % 50, [""])[0])]
    return table


@pytest.mark.memcheck
def test_an_exception_is_its_task_s_error(run):
    def invert(x):
        return 1 / x

    results = run(lambda x: invert(x), [1, 0, 2])
    assert [result.ok for result in results] == [True, False, True]
    assert list(results.errors) == [1] and results[1].value is None
    shown = "".join(traceback.format_exception(results[1].error))
    assert __file__ in shown and "in invert" in shown and "return 1 / x" in shown
    with pytest.raises(ZeroDivisionError, match="division by zero"):
        results.values()


def test_a_source_s_traceback_shows_its_lines(run):
    assert "line 2, in <module>\n    [][x]" in "".join(traceback.format_exception(run("x = 1\n[][x]")[0].error))


def test_endless_loop(run):
    results = run(spin, [False, True, False], max_steps=20_000)
    assert [type(result.error) for result in results] == [type(None), pysnek.StepLimitExceeded, type(None)]
    assert results[1].steps == 20_000


def test_steps_do_not_depend_on_the_backend_or_the_heap(run):
    steps = [result.steps for result in run(churn, [10, 2000])]
    assert 0 < steps[0] < steps[1]
    assert steps == [result.steps for result in pysnek.run_many(churn, [10, 2000], backend="cpu", max_heap=64 << 10)]
    assert run(churn, [2000], max_steps=steps[1])[0].ok
    assert not run(churn, [2000], max_steps=steps[1] - 1)[0].ok


@pytest.mark.memcheck
def test_endless_recursion(run):
    results = run(recurse, [900, -1])
    assert results[0].value == 900 and isinstance(results[1].error, RecursionError)


def test_exhausted_heap(run):
    results = run(hoard, [10, -1, 10], max_heap=1 << 20)
    assert results[0].value == results[2].value == 10 and isinstance(results[1].error, MemoryError)
    assert run("try: [0] * 10**12\nexcept MemoryError: x = 'caught'\nx").values() == ["caught"]


def test_heaps_grow(run):
    counts = [0, 1, 30, 1000] * 8
    assert run(hoard, counts).values() == counts


def test_unsupported_cannot_be_caught(run):
    error = run("try: breakpoint()\nexcept BaseException: pass")[0].error
    assert isinstance(error, pysnek.Unsupported) and "breakpoint" in str(error)


def test_each_task_is_a_fresh_fork(run):
    class Tally:
        count = 0

    def change(x, default=[]):  # noqa: B006
        SHARED["count"] += 1
        SHARED["items"].append(x)
        Tally.count += 1
        default.append(x)
        return SHARED, Tally.count, default

    assert run(change, range(200)).values() == [({"count": 1, "items": [0, x]}, 1, [x]) for x in range(200)]
    assert (SHARED, Tally.count) == ({"count": 0, "items": [0]}, 0)
    given = [1]
    assert run(lambda items: items.append(2) or items, [given] * 50).values() == [[1, 2]] * 50 and given == [1]


def test_timeout(run):
    run(spin, [False], max_steps=None)
    results = run(spin, [False, True], max_steps=None, timeout=0.5)
    assert results[0].value == "done" and isinstance(results[1].error, pysnek.Timeout)


def test_timeout_in_the_top_level(run):
    results = run("while True: pass", [1, 2], entry="f", max_steps=None, timeout=0.05)
    assert [type(result.error) for result in results] == [pysnek.Timeout] * 2


@pytest.mark.parametrize("place", ["task", "top level"])
def test_interrupt(run, place):
    arguments = (spin, [True] * 64) if place == "task" else ("while True: pass", [1])
    run(spin, [False], max_steps=None)
    sent = []

    def interrupt():
        sent.append(time.monotonic())
        os.kill(os.getpid(), signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.3, interrupt).start()
        run(*arguments, entry=None if place == "task" else "f", max_steps=None, timeout=30)
    assert time.monotonic() - sent[0] < 1
    assert run(hoard, [100, 1]).values() == [100, 1]


def test_tasks_resume_on_other_lanes(run, backend, monkeypatch):
    chosen, slices = choose_backend(backend), []
    monkeypatch.setattr(chosen.tuning, "rotation", 1)
    monkeypatch.setattr(chosen.machine, "slice_seconds", 1e-5)
    counts = [3000, 10, 500, 2000] * 20
    results = run(lambda n: (churn(n), recurse(n // 10)), counts, progress=lambda *_: slices.append(1))
    assert results.values() == [(churn(n), n // 10) for n in counts]
    assert len(slices) > 3


def test_more_tasks_than_one_batch(run):
    count = (1 << 22) + 5
    assert int(run(abs, range(count)).to_numpy().sum()) == count * (count - 1) // 2


@pytest.mark.parametrize(
    ("top_level", "expected"),
    [
        ("while True: pass", pysnek.StepLimitExceeded),
        ("kept = [0] * 9000", MemoryError),
        ("kept = []\nwhile True: kept.append(str(len(kept)))", MemoryError),
        ("kept = None\nwhile True:\n    try: kept = (kept,)\n    except MemoryError: pass", AT_A_LIMIT),
        ("print('a' * 101)", MemoryError),
        ("def g(): g()\ng()", (RecursionError, MemoryError)),
        ("kept = [0] * 6000\nfor n in range(3000): waste = [n] * 20", type(None)),
    ],
)
def test_a_top_level_has_the_tasks_limits(run, top_level, expected):
    limits = {"entry": "f", "max_steps": 500_000, "max_heap": 64 << 10, "max_stdout": 100}
    source, neighbour = top_level + "\ndef f(): return 1", "kept = [{}] * 5000\nprint(end='a' * 90)\ndef f(): return 1"
    results = run([neighbour.format(1), source, *map(neighbour.format, range(60))], **limits)
    assert isinstance(results[1].error, expected) and set(results.errors) <= {1}
    if not results[1].ok:
        with pytest.raises(expected):
            run(source, **limits)


def test_many_programs_do_not_count_against_max_heap(run):
    sources = [f"base = abs({number})\ndef f(): return base" for number in range(3000)]
    assert run(sources, entry="f", max_heap=16 << 10).values() == list(range(3000))


@pytest.mark.parametrize("size", [15 << 20, 1 << 40])
def test_a_loop_that_catches_memory_errors_runs_out_of_steps(run, size):
    source = f"keep = [[i] for i in range(50_000)]\nwhile True:\n    try: bytes({size})\n    except MemoryError: pass"
    [result] = run(source, max_steps=500_000, max_heap=16 << 20, timeout=600)
    assert isinstance(result.error, pysnek.StepLimitExceeded)


def test_output_is_limited(run):
    source = "while True:\n    try: print('abc')\n    except BaseException: pass"
    endless, modest = run([source, "print('a' * 9)"], max_stdout=10)
    assert isinstance(endless.error, MemoryError) and "max_stdout" in str(endless.error)
    assert (endless.stdout, modest.stdout, modest.ok) == ("abc\nabc\n", "a" * 9 + "\n", True)


def test_a_source_s_size_is_limited():
    with pytest.raises(SyntaxError, match="too long"):
        pysnek.run_many("#" * (2**25 + 1), backend="cpu")


RECURSIONS = [
    "def f(n): return n and f(n - 1)",
    "@functools.cache\ndef f(n): return n and f(n - 1)",
    "@functools.lru_cache(9)\ndef f(n): return n and f(n - 1)",
    "def f(n): return n and sum(map(f, [n - 1]))",
    "def f(n): return n and len(sorted([n - 1], key=f))",
    "def f(n): return n and functools.partial(f, n - 1)()",
    "class f:\n    def __new__(cls, n): return n and f(n - 1)",
    "def g(n):\n    if n: yield from g(n - 1)\n    yield 1\ndef f(n): return next(g(n))",
]


@pytest.mark.parametrize("definition", RECURSIONS)
def test_only_the_program_s_calls_count_as_recursion(run, definition):
    source = f"import functools, sys\n{definition}\nif limit: sys.setrecursionlimit(limit)\nf(depth)"
    cases = [(0, 1000), (0, 1100), (50, 70), (10**6, 30_000)]
    results = run(source, [{"limit": limit, "depth": depth} for limit, depth in cases])
    assert [type(result.error) for result in results] == [type(None), RecursionError, RecursionError, type(None)]


LONG_BUILTINS = [
    "x = (1 << 10**8) - 1\nx * (x - 2)",
    "((1 << 10**8) - 1) // ((1 << 10**7) - 7)",
    "import sys\nsys.set_int_max_str_digits(0)\nstr(1 << 10**8)",
    "import re\nre.match('(a|aa)+$', 'a' * 100 + 'b')",
    "sum(range(10**18))",
    "sorted([[0] * 10**5 for _ in 'abc'] * 10**5)",
    DOUBLED + "hash(a)",
]


@pytest.mark.parametrize("source", ["10**10**10", "sum(range(10**18))", "max(range(10**18))", "math.factorial(10**12)"])
def test_work_that_cannot_finish_is_not_begun(run, source):
    error = run("import math\n" + source, max_steps=10**13, timeout=60)[0].error
    assert isinstance(error, pysnek.StepLimitExceeded)


def test_the_timeout_comes_inside_a_builtin(run):
    """Each of them would take from minutes to for ever."""
    for source in LONG_BUILTINS:
        assert isinstance(run(source, max_steps=None, timeout=0.2)[0].error, pysnek.Timeout), source
    top_level = run(LONG_BUILTINS[0], entry="f", max_steps=None, timeout=0.2)
    assert isinstance(top_level[0].error, pysnek.Timeout)


def test_a_heap_that_stays_full_is_not_collected_for_ever(run):
    source = """
kept = [0] * 7900
try:
    while True: kept = (kept,)
except MemoryError:
    kept = kept[0][0][0][0][0][0][0][0][0][0]
while True: waste = [1, 2]
"""
    result = run(source, max_heap=64 << 10, max_steps=1_000_000)[0]
    assert isinstance(result.error, MemoryError) and result.steps < 100_000


def test_the_search_for_subclasses_is_charged(run):
    source = "made = [type('A', (), {}) for _ in range(count)]\nfor n in range(turns): made[0].x = n"
    idle, busy = run(source, [{"count": 2000, "turns": turns} for turns in (0, 100)])
    assert busy.steps - idle.steps > 100 * 2000 // 4
