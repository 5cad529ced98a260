"""Compiled code gives the interpreter's values, errors, tracebacks, output and steps.

This is a fixed sample of what tools/check_compiled.py runs.
"""

import pytest
from known_programs import REGRESSION_NAMES, corpus_part, regression, script_by_statements, whole_script
from random_programs import differences_from_cpython, random_case
from tiers import FAILING_GUARDS, Case, compare_tiers, compiling_forced, outcome_of

import pysnek

BOTH_WAYS = pytest.mark.parametrize("flags", ["", FAILING_GUARDS], ids=["sound guards", "failing guards"])


@pytest.fixture
def check(backend):
    def check(case, flags=""):
        with compiling_forced(flags):
            comparison = compare_tiers(case, backend, "cpu")
        assert comparison.differences == []
        assert comparison.compiled_steps > comparison.steps / 20
        return comparison

    return check


@BOTH_WAYS
@pytest.mark.parametrize("name", REGRESSION_NAMES)
def test_program(name, flags, check):
    check(regression(name), flags)


def test_tasks_with_finalizers_stay_in_compiled_code(check):
    comparison = check(regression("finalizers"))
    assert comparison.compiled_steps > 0.9 * comparison.steps


@pytest.mark.parametrize("name", ["language/operand_order.py", "language/generators.py", "language/special_results.py"])
def test_script(name, check):
    check(whole_script(name))


@pytest.mark.parametrize("name", ["language/functions.py", "language/classes_changed_later.py"])
def test_statements_of_a_script(name, check):
    check(script_by_statements(name), FAILING_GUARDS)


def test_programs_with_a_namespace_each(check):
    programs = {
        f"program {factor}": f"import math\nK = {factor}\ndef f(n): return sum(math.isqrt(x) * K for x in range(n))\n"
        f"assert f(100) == 615 * {factor}"
        for factor in (2, 0.5, 2**70)
    }
    assert [outcome.error for outcome in check(corpus_part(programs)).outcomes] == ["", "", ""]


@pytest.mark.parametrize(("seed", "flags"), [(1, ""), (2, FAILING_GUARDS)])
def test_random_program(seed, flags, check, oracle, tmp_path):
    case = random_case(seed, function_count=6)
    assert differences_from_cpython(case, check(case, flags), oracle, tmp_path) == []


ENDLESS = """
def work(n, size):
    return sum(x * 0.5 for x in range(n)) + len([0] * size) + (size in list(range(60)))

def main(size):
    for turn in range(10**9):
        if turn % 50 == 0:
            print(turn)
        try:
            work(turn % 7, size)
        except Exception:
            print("caught")
"""


def test_a_task_reaches_the_step_limit_at_the_same_instruction(check):
    for limit in (*range(200_000, 200_060, 7), 1_300_000):
        outcomes = check(Case("endless", ENDLESS, [1, 70, 3000, 50_000], [1], {"max_steps": limit})).outcomes
        assert all("StepLimit" in outcome.error for outcome in outcomes)


WAITING = """
import time

def readings(n):
    for x in range(n):
        yield (x, double(x) * 0.5) if x % 40 == 39 else (x, x * 1.5)

def main(n):
    total = 0
    for x, reading in readings(n):
        total += reading * sum(range(x % 5)) + len([x] * x)
        if x == 100:
            time.sleep(0.001)
    return total
"""


@BOTH_WAYS
def test_a_task_goes_on_in_compiled_code_after_waiting(flags, check):
    calls = []
    host = {"double": lambda x: calls.append(x) or 2 * x}
    comparison = check(Case("waiting", WAITING, [30, 200, 2000], options={"host": host}), flags)
    assert [outcome.error for outcome in comparison.outcomes] == ["", "", ""]
    assert comparison.compiled_steps > comparison.steps / 3
    assert len(calls) == 2 * (5 + 50)  # The sample made none.


def test_a_module_that_is_imported_late(check):
    source = """
def main(n):
    total = sum(x * x for x in range(3000))
    return total + sum(__import__("colors" + "ys").rgb_to_yiq(x, 1, 0)[0] for x in range(n))
"""
    with compiling_forced():
        assert compare_tiers(Case("late import", source, [0, 5, 50], [0]), "cpu").differences == []


def test_dead_registers_do_not_count_against_the_heap(run):
    case = regression("memory")
    inputs = [given for given in case.inputs if given[1] == 1]
    assert not run(case.source, inputs, entry="main", jit=False, **case.options).errors


TALLY = [0]


def tally_late(x):
    total = sum(y * y for y in range(300))
    (TALLY if x == 7 else [0])[0] = total
    return total


def test_apply_still_refuses_a_write_to_the_callers_object(backend):
    with compiling_forced():
        assert pysnek.apply(tally_late, [1, 2], backend=backend, jit="wait") == [8955050] * 2
        problems = []
        for jit in "wait", False:
            with pytest.raises(Exception, match="TALLY") as caught:
                pysnek.apply(tally_late, [1, 7], backend=backend, jit=jit)
            problems.append(repr(caught.value))
    assert problems[0] == problems[1]


def test_draws_are_the_same(run):
    source = "import random\ndef main(n): return [(random.random(), random.choice('ab'), random.choice([1, 2]), "
    source += "random.randint(-n, n), random.gauss(0, 1)) for _ in range(n)]"
    with compiling_forced(FAILING_GUARDS):
        compiled, interpreted = (run(source, range(40), entry="main", seed=5, jit=jit) for jit in ("wait", False))
    assert list(map(outcome_of, compiled)) == list(map(outcome_of, interpreted))
    assert compiled._buffers.compiled_steps
