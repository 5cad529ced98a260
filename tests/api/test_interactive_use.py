"""What helps a person at the keyboard: the bar, the summaries, compare() and rerun()."""

import math
import random
import sys

import numpy as np
import pytest

import pysnek
from pysnek import device
from pysnek._runtime.backends import local


def gamble(stake):
    draw = random.random() + random.Random().random()
    if draw > 1.5:
        raise ValueError(draw)
    return stake, draw, device.index(), device.count()


@pytest.mark.parametrize("inputs", [range(5, 200, 3), np.arange(65), [(n, "x") for n in range(65)]])
@pytest.mark.parametrize(("programs", "pairwise"), [(gamble, False), ([repr, gamble], False), ([gamble] * 65, True)])
def test_a_task_runs_again_with_its_random_numbers(programs, inputs, pairwise, run):
    results = run(programs, inputs, pairwise=pairwise, seed=3)
    for index in (0, -1, *results.errors):
        again = results.rerun(index)
        assert (repr(again), again.steps) == (repr(results[index]), results[index].steps)
    assert results.errors and repr(results.rerun(-2, backend="cpu")) == repr(results[-2])


def test_a_task_runs_again_under_other_limits(run):
    results = run(["sum(range(n)) if n else 1 / 0", "("], [{"n": 1}, {"n": 10**5}], max_steps=1000)
    assert isinstance(results.rerun((0, 1)).error, pysnek.StepLimitExceeded)
    assert results.rerun((0, 1), max_steps=None).value == sum(range(10**5))
    assert isinstance(results.rerun((1, 0)).error, SyntaxError)
    with pytest.raises(IndexError):
        results.rerun(4)


def test_summaries_group_errors_and_escape_text(run):
    results = run(lambda n: "<b>bold" if n < 2 else int(f"<i>{n}") if n % 10 else {}[n], range(1000))
    page = results._repr_html_()
    assert repr(results) == f"<Results of 1,000 tasks on {results.backend}, 998 failed>"
    assert page.count("ValueError") == page.count("KeyError") == 1 and ">899<" in page and ">99<" in page
    assert "<i>" not in page and "<b>bold" not in page and len(page) < 3000


@pytest.mark.parametrize(
    ("progress", "terminal", "is_long", "shows"),
    [
        (None, True, True, True),
        (None, False, True, False),
        (None, True, False, False),
        (False, True, True, False),
        (True, False, False, True),
    ],
)
def test_the_bar(progress, terminal, is_long, shows, run, capsys, monkeypatch):
    monkeypatch.setattr("pysnek._api.progress._QUIET_SECONDS", 0 if is_long else math.inf)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setattr("pysnek._runtime.scheduling.scheduler._BATCH_TASKS", 10)
    run(abs, range(30), progress=progress)
    assert ("/30" in capsys.readouterr().err) == shows


class Point:
    def __init__(self, x):
        self.x, self.me = x, self


def mixed(items):
    items.append(1 // items[0])
    return Point(random.random()), math.nan, {"sine": math.sin(items[0])}, items


def test_compare(backend):
    inputs, state = [[0], [1], [2]], random.getstate()
    comparison = pysnek.compare(mixed, inputs, backend=backend)
    assert comparison and (comparison.count, comparison.raised) == (3, 1) and comparison.speedup > 0
    assert inputs == [[0], [1], [2]] and random.getstate() == state
    assert pysnek.compare(pow, [(2, 3)], star=True, backend=backend)

    def wrong(n):
        while n == 2:
            pass
        return (1 if sys.implementation.name == "cpython" else 1.0) if n else 0

    comparison = pysnek.compare(wrong, range(3), backend=backend, max_steps=1000)
    assert not comparison and [mismatch.task for mismatch in comparison.mismatches] == [1, 2]
    assert "2 of 3 answers differ" in str(comparison)


def test_compare_looks_into_arrays(backend):
    def arrays(n):
        is_host = sys.implementation.name == "cpython"
        table = np.array([[np.nan, 1 + (n == 1 and is_host)]], "f4" if n == 2 and is_host else "f8")
        return table.T if n == 3 and is_host else table, np.float32("nan")

    assert [mismatch.task for mismatch in pysnek.compare(arrays, range(5), backend=backend).mismatches] == [1, 2, 3]


def test_a_small_comparison_does_not_start_cuda(driver):
    assert pysnek.compare(abs, range(99)).backend == "cpu" and not local._cuda.started
    assert pysnek.compare(abs, range(10_000)) and local._cuda.started
