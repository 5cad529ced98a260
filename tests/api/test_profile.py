"""profile() counts steps and active lanes for each line."""

import numpy as np
import pytest

import pysnek

BRANCHES = """\
def f(x):
    total = 0
    for i in range(100):
        if x % 4 == 0:
            total += i * i
        total -= 1
    return sorted([total, x], key=abs)
"""


def by_source(report):
    return {line.source: line for line in report.lines}


def test_a_branch_that_a_quarter_of_the_lanes_take(backend):
    report = pysnek.profile(BRANCHES, range(64), entry="f", backend=backend)
    lines = by_source(report)
    assert (lines["total += i * i"].active, lines["total += i * i"].steps) == (0.25, 16 * 200)
    assert (lines["total -= 1"].active, lines["total -= 1"].steps, lines["total -= 1"].line) == (1, 64 * 100, 6)
    assert 0.25 < report.active < 1
    assert report.results.backend == backend
    assert "25%" in str(report)
    assert "total += i * i" in str(report)


def test_the_lines_have_all_the_steps_but_those_that_start_a_task():
    report = pysnek.profile(BRANCHES, range(64), entry="f", backend="cpu")
    assert 0 <= sum(result.steps for result in report.results) - sum(line.steps for line in report.lines) < 64 * 5


def test_sorted_inputs_keep_lanes_together():
    report = pysnek.profile(BRANCHES, np.repeat([0, 1], 32), entry="f", backend="cpu")
    assert by_source(report)["total += i * i"].active == 1


def churn(x):
    kept = [str(i) for i in range(3000)]
    for i in range(20_000):
        kept[i % 3000] = str(i + x)
    return 1 // x


def test_a_function_that_collects_and_fails(backend):
    report = pysnek.profile(churn, range(8), backend=backend)
    assert list(report.results.errors) == [0]
    assert 0 < report.collecting < report.results.timings["kernel"]
    assert (report.lines[0].source, report.lines[0].function) == ("kept[i % 3000] = str(i + x)", "churn")


@pytest.mark.parametrize(("count", "sampled"), [(0, 0), (40, 40), (100_000, 256)])
def test_the_sample(count, sampled):
    assert pysnek.profile(lambda x: x + 1, iter(range(count)), backend="cpu").sampled == sampled
