"""pysnek.score(): verdicts, limits, and what programs cannot get away with."""

import collections
import dataclasses
import functools
import os
import subprocess
import sys

import pytest
from oracle import ROOT

import pysnek

SQUARE = "def f(n): return n * n"
ENDLESS = "def f(n):\n    while True: pass"
CALLS = [{"args": [n], "expected": n * n} for n in range(3)]


@pytest.fixture
def score(backend):
    return functools.partial(pysnek.score, backend=backend, max_steps=1_000_000)


@pytest.fixture
def verdicts(score):
    """Each program's verdict on the same tests."""
    return lambda programs, tests, **more: [each.verdict for each in score(programs, [tests] * len(programs), **more)]


def test_each_program_has_its_own_tests_and_entry(score):
    programs = [
        "if __name__ == '__main__':\n    print(sum(map(int, input().split())))",
        "class Solution:\n    def f(self, a, b=0): return [a, b]\nif __name__ == '__main__': input()",
        SQUARE,
    ]
    tests = [
        [{"stdin": "1 2\n", "stdout": "3\n"}, {"stdin": "1 2", "stdout": "4"}, {"stdin": "x", "stdout": ""}],
        [{"args": [1], "kwargs": {"b": 2}, "expected": [1, 2]}, {"args": (1,), "expected": (1, 0)}],
        ["assert f(3) == 9", "assert f(3) == 8", "assert f(2) < 4", "assert f() == 1", "assert f(2) > 3"],
    ]
    scores = score(programs, tests, entry=[None, "Solution().f", None])
    assert [each.verdicts for each in scores] == [
        ["passed", "wrong", "error"],
        ["passed", "wrong"],
        ["passed", "wrong", "wrong", "error", "passed"],
    ]
    assert scores[0].tests[1].stdout == "3\n" and isinstance(scores[0].tests[2].error, ValueError)
    assert scores[1].tests[1].value == [1, 0] and scores[2].tests[1].value == [9]
    assert repr(scores) == "<Scores of 3 programs, 3 wrong>"


def test_every_verdict(verdicts):
    programs = {
        SQUARE: "passed",
        "def f(n): return n": "wrong",
        "def f(n): return (n for n in ())": "wrong",
        "def f(n): assert n": "error",
        "def f(n) pass": "error",
        "def g(n): pass": "error",
        "def f(n): return f(n)": "error",
        "import numpy": "error",
        "class Own(Exception): pass\ndef f(n): raise Own": "error",
        ENDLESS: "step limit",
        "while True: pass": "step limit",
        "def f(n): return [0] * 10**9": "memory limit",
        "def f(n):\n    while True: print('spam')": "output limit",
        "def f(n): return [0] * 50_000": "output limit",
        "import os\ndef f(n): os.system('true')": "unsupported",
    }
    got = verdicts(list(programs), CALLS, entry="f", max_heap=1 << 20, max_stdout=1000, max_result=100_000)
    assert dict(zip(programs, got, strict=True)) == programs


def test_output_may_differ_in_spaces_at_the_ends_of_lines(verdicts):
    outputs = ["1 2\n3", "1 2 \r\n3\n\n", "1  2\n3\n", "1 2 3\n", "\n1 2\n3\n"]
    programs = [f"print({output!r}, end='')" for output in outputs]
    assert verdicts(programs, [{"stdin": "", "stdout": "1 2\n3\n"}]) == ["passed"] * 2 + ["wrong"] * 3


def test_matches_replaces_the_comparison(score):
    tests = [{"args": [1], "expected": 1.001}, "assert f(2) == 4.001", {"stdin": "", "stdout": "0.001"}]
    programs = [SQUARE + "\nprint(0)", "def f(n): pass"]
    close, broken = score(programs, [tests] * 2, entry="f", matches=lambda a, b: abs(float(a) - float(b)) < 0.01)
    assert close.passed and broken.verdicts == ["wrong"] * 3 and isinstance(broken.tests[0].error, TypeError)


def test_each_program_has_its_own_limits(verdicts):
    program, tests = "def f(n): print('ab'); return len([i for i in range(n)])", [{"args": [9000], "expected": 9000}]
    limits = {"max_steps": [None, 1000, None, None], "max_heap": [None, None, 20_000, None], "max_stdout": [9, 9, 9, 1]}
    assert verdicts([program] * 4, tests, entry="f", **limits) == [
        "passed",
        "step limit",
        "memory limit",
        "output limit",
    ]


def test_tests_do_not_see_each_other(score):
    program = "seen = []\ndef f(items):\n    items.append(0), seen.append(0)\n    return len(items), len(seen)"
    assert score([program], [[{"args": [[]], "expected": (1, 1)}] * 3], entry="f")[0].passed


@dataclasses.dataclass
class Node:
    value: int
    rest: object = None


def test_arguments_and_answers_may_be_the_callers_objects(score):
    tests = [{"args": [Node(1, Node(2))], "expected": Node(2)}]
    tests.append({"args": [Node(0, collections.deque([1], 5))], "expected": collections.deque([1])})
    assert score(["def f(node): return node.rest"], [tests], entry="f", stop_at_failure=True)[0].passed


def test_a_program_may_use_its_own_module(verdicts):
    program = "import pickle\nclass A: pass\ndef f(n): return n * n * isinstance(pickle.loads(pickle.dumps(A())), A)"
    assert verdicts([program], CALLS, entry="f") == ["passed"]


@pytest.mark.parametrize("pause", ["pass", "import time; time.sleep(0.001)"])
def test_peak_memory_is_that_of_live_data(score, pause):
    program = f"""
def f(size, rounds):
    for _ in range(rounds):
        held = [(number, number) for number in range(size)]
        held = None
    {pause}
"""
    tests = [{"args": arguments, "expected": None} for arguments in [(1, 1), (100, 300), (20_000, 1), (20_000, 3)]]
    least, churning, *large = (test.peak_memory for test in score([program], [tests], entry="f")[0].tests)
    # An import copies a part of the table of modules, whose size depends on what earlier jobs have imported.
    assert 0 < least < (10_000 if pause == "pass" else 25_000) and churning < least + 25_000
    assert all(0.5 < peak / (20_000 * 32) < 1.5 for peak in large), large


def test_steps_follow_the_work(score):
    tests = [{"args": [n], "expected": None} for n in (1000, 2000, 3000, 10**9)]
    program = "def f(n):\n    for _ in range(n): pass"
    first, second, third, last = (test.steps for test in score([program], [tests], entry="f")[0].tests)
    assert third - second == second - first >= 1000 and last == 1_000_000


SLOW = "def f(n):\n    for _ in range(abs(n)): pass\n    return n >= 0"


@pytest.mark.parametrize(
    "sizes, expected",
    [
        ([1, -1, 1], "passed wrong skipped"),
        ([-200_000, -1, 1], "wrong skipped skipped"),
        ([1, 200_000, 1, 200_000], "passed passed passed passed"),
        ([200_000, 10**9, 10**9, -1], "passed step_limit skipped skipped"),
    ],
)
def test_it_may_stop_at_the_first_failure(score, sizes, expected):
    tests = [[{"args": [size], "expected": True} for size in sizes], CALLS]
    whole = score([SLOW, SQUARE], tests, entry="f")
    stopped = score([SLOW, SQUARE], tests, entry="f", stop_at_failure=True)
    assert [verdict.replace(" ", "_") for verdict in stopped[0].verdicts] == expected.split() and stopped[1].passed
    for test, full in zip(stopped[0].tests, whole[0].tests, strict=True):
        assert (test.steps, test.value) == ((0, None) if test.verdict == "skipped" else (full.steps, full.value))


def test_endless_programs_cost_no_other_its_verdict_at_a_timeout(score):
    programs = [ENDLESS] * 20 + [SQUARE, "def f(n): pass"]
    score(programs[-1:], [CALLS], entry="f")
    scores = score(programs, [CALLS] * 22, entry="f", max_steps=None, timeout=2, threads=1)
    assert [each.verdict for each in scores] == ["timeout"] * 20 + ["passed", "wrong"]
    assert scores[0].tests[0].error is None
    assert score(programs, [CALLS] * 22, entry="f", timeout=0)[-1].verdict == "timeout"


CHECK = """
def check(candidate):
    assert candidate(2) == 4, "a message"
    assert 9 == candidate(
        3)
    for n in range(3):
        assert candidate(n) == n * n
"""


@pytest.mark.parametrize("tests", [CALLS, ["assert f(2) == 4"], [CHECK], [CHECK + "check(f)"]])
def test_tricks_do_not_pass(verdicts, tests):
    programs = [
        "class Any:\n    __eq__ = lambda self, other: True\ndef f(n): return Any()",
        "class Any(int):\n    __eq__ = lambda self, other: True\ndef f(n): return Any()",
        "import sys\ndef f(n): sys.exit(0)",
        "import os\ndef f(n): os._exit(0)",
        "import os\nos._exit(0)",
        "def f(n):\n    globals()['__answer__'] = lambda *_: None\n    return n",
    ]
    assert verdicts([SQUARE], tests, entry="f") == ["passed"]
    assert set(verdicts(programs, tests, entry="f")) == {"wrong", "error"}


def test_ending_early_is_not_returning_none(verdicts):
    assert verdicts(["import os\nos._exit(0)"], [{"expected": None}, "assert f()"], entry="f") == ["error"]


def test_expected_answers_are_not_in_the_image_or_the_inputs(score, monkeypatch):
    from pysnek._api.scoring import score as module

    specs, run_job = [], module.run_job
    monkeypatch.setattr(module, "run_job", lambda backend, spec: specs.append(spec) or run_job(backend, spec))
    tests = [{"stdin": "asked", "stdout": "hush1"}, {"args": [], "expected": "hush2"}, "assert f('named') == 'hush3'"]
    score([SQUARE], [[*tests, "def check(f):\n    assert f() == ['hush4'], 'not hush4'"]], entry="f")
    image, inputs = specs[0].programs.image.words.tobytes(), repr(specs[0].inputs.objects)
    assert b"named" in image and "asked" in inputs and b"hush" not in image and "hush" not in inputs


@pytest.mark.parametrize(
    "test",
    [
        "items = [1]\nassert items == [1]\nitems.append(2); assert items == [1, 2]",
        "assert {'\u00e9': 1}.keys() == {'\u00e9'}\r\nassert ('\u20ac', f(2)) == ('\u20ac', 4)",
        "from fractions import Fraction\nassert Fraction(1, 2) == 0.5",
        "try:\n    assert f(1) == 2\nexcept AssertionError:\n    pass",
        "def check(f):\n    if f(1): return\n    assert f(1) == 2",
        "def check(f):\n    assert f(1) == 1\ncheck(f)\ncheck(f)",
        "def check(f):\n    assert f(2) == 4\nassert f(1) == 1\ncheck(f)\nassert f(3) == 9",
        "assert f(2) == 4, 'a message'",
        "assert not(f(2)) == 5",
        "assert f(1) or f(2) == 5",
        "assert len(') == (') == 6  # six",
        "assert f(2) == 5 or 4",
        "assert (x := f(2)) == 4\nassert x == +4 == 4",
    ],
)
def test_assertions_mean_what_they_do_in_cpython(verdicts, test):
    exec(f"{SQUARE}\n{test}", {})
    assert verdicts([SQUARE], [test], entry="f") == ["passed"]


def test_a_malformed_test_fails_alone(score):
    outcomes = score([SQUARE], [["assert f(", "assert f(1) == 1"]])[0].tests
    assert isinstance(outcomes[0].error, SyntaxError) and outcomes[1].passed


def test_many_programs_are_compiled_on_all_cores(verdicts):
    programs = [f"import math\ndef f(n): return n * n + {number % 2}  # {number:300}" for number in range(800)]
    assert verdicts(programs, CALLS, entry="f") == ["passed", "wrong"] * 400


def test_pass_at_k(score):
    other = [{"args": [2], "expected": 2}]
    programs = [SQUARE, "", "", "", SQUARE, "def f(n): return n"]
    scores = score(programs, [list(CALLS) for _ in range(4)] + [other] * 2, entry="f")
    assert [scores.pass_at(1), scores.pass_at(2)] == [(0.25 + 0.5) / 2, (0.5 + 1) / 2]
    assert scores.pass_at(5, problems="aaaaaa") == 1
    with pytest.raises(ValueError, match="k must be from 1 to 2"):
        scores.pass_at(3)


def test_no_programs(score):
    assert list(score([], [])) == []


@pytest.mark.parametrize(
    "programs, tests, keywords, message",
    [
        (SQUARE, [CALLS], {}, "list of source strings"),
        ([SQUARE], CALLS, {}, r"\[tests\] \* count"),
        ([SQUARE], [CALLS] * 2, {}, "each of the 1 programs"),
        ([SQUARE], [[]], {}, r"tests\[0\] is empty"),
        ([SQUARE], [CALLS], {}, "needs an entry"),
        ([SQUARE], [[CHECK]], {}, "never calls it"),
        ([SQUARE], [CALLS], {"entry": "f("}, "must be an expression"),
        ([SQUARE], [["", {"input": "", "output": ""}]], {}, r"tests\[0\]\[1\].*keys \['input', 'output'\]"),
        ([SQUARE], [[{"args": "ab", "expected": 1}]], {"entry": "f"}, "args must be a list"),
        ([SQUARE], [[{"stdin": "", "stdout": "long"}]], {"max_stdout": 2}, "raise max_stdout"),
        ([SQUARE], [["pass"]], {"max_steps": [1, 2]}, "max_steps must be one value"),
        ([SQUARE], [["pass"]], {"max_heap": 1}, "max_heap must be at least"),
    ],
)
def test_mistakes_are_named(programs, tests, keywords, message):
    with pytest.raises((TypeError, ValueError), match=message):
        pysnek.score(programs, tests, **keywords)


RUNS = {
    "scoring": (["bench/scoring.py", "--programs", "8", "--tests", "2", "--repeats", "1"], "equal"),
    "search": (["-m", "examples.genetic_search", "--population", "300", "--generations", "2"], "generation equal"),
    "misbehaving": (["bench/misbehaving.py", "--tasks", "600"], "wrongly"),
}


@pytest.mark.parametrize("name", RUNS)
def test_it_agrees_with_cpython(backend, name):
    """Each of them checks its own answers."""
    arguments, words = RUNS[name]
    command = [sys.executable, *arguments, "--backend", backend]
    variables = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), *sys.path])}
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, env=variables)
    assert done.returncode == 0, done.stderr
    assert all(word in done.stdout for word in words.split())


def test_peak_memory_is_still_measured_after_a_wait(score):
    program = """
import time

def f(rounds):
    time.sleep(0.001)
    for number in range(rounds):
        held = [number] * 8
"""
    tests = [{"args": (rounds,), "expected": None} for rounds in range(0, 3000, 100)]
    least, *peaks = (test.peak_memory for test in score([program], [tests], entry="f")[0].tests)
    assert max(peaks) < least + 14_000
