"""What tasks reach of the host: its functions, environment, clock and streams. Files are in test_files.py."""

import collections
import dataclasses
import fractions
import io
import os
import time

import numpy as np
import pytest

import pysnek


class Refused(ValueError):
    pass


@dataclasses.dataclass
class Point:
    x: int
    y: int


def look_up(key):
    raise AssertionError("the caller's own global must not be captured")


def test_functions_are_globals_of_every_kind_of_program(run):
    host = {"look_up": {1: "one", 2: "two"}.get, "twice": lambda n: 2 * n}
    assert run(lambda n: look_up(n), [1, 2], host=host).values() == ["one", "two"]
    assert run("twice(n), 'twice' in globals()", [{"n": 1}], host=host).values() == [(2, True)]
    assert run(["twice(1)", "twice(2)"], host=host).values() == [2, 4]
    source = "BASE = twice(5)\ndef f(n): return BASE + twice(n)"
    assert run(source, [1, 2], entry="f", host=host).values() == [12, 14]
    assert run(source, [1], entry="f", host={"twice": abs}).values() == [6]
    assert isinstance(run("twice(1)")[0].error, NameError)


def test_a_granted_function_in_a_closure_runs_on_the_host(run):
    seen = []

    def note(item):
        seen.append(item)

    assert run(lambda n: note(n), range(50), host={"note": note}).values() == [None] * 50
    assert sorted(seen) == list(range(50))


def test_each_call_happens_once_and_in_its_tasks_order(run):
    calls = collections.defaultdict(list)
    source = "def f(n):\n    data = list(range(n * 40))\n    for i in range(3):\n        note(n, i)\n"
    source += "    return __import__('key' + 'word').iskeyword('if') and sum(data)"
    results = run(source, range(400), entry="f", host={"note": lambda n, i: calls[n].append(i)})
    assert results.values() == [sum(range(n * 40)) for n in range(400)]
    assert calls == {n: [0, 1, 2] for n in range(400)}


def test_many_callers(run):
    results = run("def f(n): return add(n, 1) + add(n, 2)", range(50_000), entry="f", host={"add": int.__add__})
    assert (results.to_numpy() == 2 * np.arange(50_000) + 3).all()


def test_a_caller_deep_in_recursion(run):
    source = "def f(n): return echo(0) if n == 0 else 1 + f(n - 1)"
    assert run(source, [900] * 20, entry="f", host={"echo": lambda value: value}).values() == [900] * 20


@pytest.mark.parametrize(
    "value",
    [None, 2**80, "wide ☃", {"a": [1.5, {2}]}, slice(1, 2), Point(1, 2), fractions.Fraction(1, 3), list(range(60_000))],
    ids=lambda value: type(value).__name__,
)
def test_values_go_both_ways(run, value):
    def task(given):
        return echo(value=echo(given)) == given, make() == given, make()  # noqa: F821

    host = {"echo": lambda value: value, "make": lambda: value}
    assert run(task, [value] * 3, host=host).values() == [(True, True, value)] * 3


def test_values_whose_classes_the_image_lacks(run):
    host = {"make": lambda n: [Point(n, 0), collections.Counter("aa"), np.float32(1.5), np.arange(2)]}
    source = "def f(n):\n    point, counts, number, row = make(n)\n    return point, counts['a'] + number, (*row,)"
    assert run(source, range(40), entry="f", host=host).values() == [(Point(n, 0), 3.5, (0, 1)) for n in range(40)]


def test_exceptions_arrive_as_exceptions(run):
    def fail(kind):
        raise {"key": KeyError("k"), "file": FileNotFoundError(2, "gone", "name"), "own": Refused("no", 3)}[kind]

    source = "def f(kind):\n    try:\n        fail(kind)\n    except (KeyError, OSError, ValueError) as error:\n"
    source += "        return type(error).__name__, str(error)"
    assert run(source, ["key", "file", "own"], entry="f", host={"fail": fail}).values() == [
        ("KeyError", "'k'"),
        ("FileNotFoundError", "[Errno 2] gone: 'name'"),
        ("Refused", "('no', 3)"),
    ]
    results = run("fail(kind)", [{"kind": "own"}, {"kind": "key"}], host={"fail": fail})
    assert [type(result.error) for result in results] == [Refused, KeyError]


def test_what_cannot_travel_is_a_type_error_in_its_task(run):
    host = {"echo": lambda value: value, "stream": lambda: (n for n in [1])}
    results = run(["echo(n for n in [1])", "stream()", "echo()", "echo(1)"], host=host)
    assert [type(result.error) for result in results] == [TypeError, TypeError, TypeError, type(None)]
    assert "cannot travel" in str(results[0].error) and "generator" in str(results[1].error)
    with pytest.raises(TypeError, match="builtin data"):
        run("class A: pass\necho(A())\nf = abs", [1], entry="f", host=host)


def test_a_tasks_class_arrives_inert(run):
    source = "class Loud:\n    def __repr__(self): return 'task code'\nshow(Loud())"
    assert run(source, host={"show": repr}).values() == ["Loud()"]


def test_a_host_function_may_use_pysnek(run, group_of):
    assert run("inner(3)", host={"inner": lambda n: run(abs, [-n]).values()}).values() == [[3]]
    group = group_of(2, host={"again": lambda: group.eval("1")})
    assert "cannot use the group" in str(group.eval("again()")[0].error)


def test_timeout_while_the_host_answers(run):
    results = run("while True: pause()", [{}] * 3, host={"pause": lambda: time.sleep(0.01)}, timeout=0.3)
    assert [type(result.error) for result in results] == [pysnek.Timeout] * 3


def test_environment(run, group_of, monkeypatch):
    monkeypatch.setenv("PYSNEK_TEST_SECRET", "1")
    source = "import os\ndict(os.environ), os.getenv('PYSNEK_TEST_SECRET')"
    assert run(source, env={"MODE": "fast"}).values() == [({"MODE": "fast"}, None)]
    assert run(source).values() == [({}, None)]
    assert run(lambda name: os.environ[name], ["A"], env={"A": "b"}).values() == ["b"]
    assert group_of(1, env={"A": "b"}).exec(source).values() == [({"A": "b"}, None)]


def test_the_clock_is_the_hosts(run):
    before = time.time()
    now = run(lambda: time.time()).values()[0]
    assert before - 0.01 <= now <= time.time() + 0.01


def test_a_top_level_reads_the_clock_in_each_call(run):
    source = "import time\nSTART = time.monotonic()\ndef f(): return START"
    assert run(source, entry="f").values() < [time.monotonic()] < run(source, entry="f").values()


def test_all_sleep_at_once(run):
    def nap(_):
        started = time.monotonic()
        time.sleep(0.2)
        return started, time.monotonic()

    starts, ends = zip(*run(nap, range(300), timeout=30).values(), strict=True)
    assert all(end - start >= 0.2 for start, end in zip(starts, ends, strict=True))


def test_sleep_counts_towards_max_steps(run):
    assert isinstance(run("import time\ntime.sleep(10**9)")[0].error, pysnek.StepLimitExceeded)


def test_print_streams_while_the_task_runs(run):
    stream = io.StringIO()
    source = "print('a', 1)\nseen = peek()\nprint('b', end='')\nseen"
    result = run(source, stdout=stream, host={"peek": stream.getvalue})[0]
    assert (result.value, result.stdout, stream.getvalue()) == ("a 1\n", "a 1\nb", "a 1\nb")


def test_input_reads_a_stream(run, group_of):
    assert sorted(run("input()", [{}] * 2, stdin=io.StringIO("a\nb\n")).values()) == ["a", "b"]
    shown = io.StringIO()
    group = group_of(1, stdin=io.StringIO("Ada\nrest\n"), stdout=shown)
    assert group.exec("import sys\ninput('name? '), sys.stdin.read()").values() == [("Ada", "rest\n")]
    assert isinstance(group.eval("input()")[0].error, EOFError) and shown.getvalue() == "name? "


def test_socket_points_to_host(run):
    for result in run(["import socket\nsocket.socket()", "from socket import create_connection as f\nf(None)"]):
        assert isinstance(result.error, pysnek.Unsupported) and "host=" in str(result.error)


@pytest.mark.parametrize(
    ("keywords", "error"),
    [
        ({"host": [len]}, TypeError),
        ({"host": {"f": 1}}, TypeError),
        ({"host": {"not a name": len}}, ValueError),
        ({"env": {"A": 1}}, TypeError),
        ({"mounts": {"data": "."}}, ValueError),
        ({"mounts": {"/data": (".", "x")}}, ValueError),
        ({"mounts": {"/data": "no/such/folder"}}, FileNotFoundError),
        ({"stdout": True}, TypeError),
    ],
)
def test_bad_grants(keywords, error):
    with pytest.raises(error):
        pysnek.run_many("0", backend="cpu", **keywords)


def test_a_value_is_as_it_was_when_its_function_returned(run):
    state = {"calls": []}

    def note(item):
        state["calls"].append(item)
        return state

    values = run("note(n)['calls'][-1], note(item=-n)['calls'][-1]", [{"n": n} for n in range(50)], host={"note": note})
    assert values.values() == [(n, -n) for n in range(50)]


@pytest.mark.parametrize("make", [os.pipe, lambda: os.openpty()[::-1]], ids=["pipe", "terminal"])
def test_the_timeout_ends_a_wait_for_standard_input_and_loses_no_line(run, make):
    reading, writing = make()
    with open(reading) as stdin, open(writing, "w") as keyboard:
        print("first", file=keyboard, flush=True)
        result = run("print(input())\ninput()", stdin=stdin, timeout=1)[0]
        assert type(result.error) is pysnek.Timeout
        print("second\nthird\nfourth", file=keyboard, flush=True)
        assert run("input()", stdin=stdin).values() == ["second"]
        assert run("input(), input()", stdin=stdin, timeout=60).values() == [("third", "fourth")]
