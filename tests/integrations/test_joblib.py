"""joblib's Parallel, with pysnek as its backend."""

import functools
import itertools
import multiprocessing
import os
import subprocess
import sys
import time

import pytest
from oracle import ROOT

import pysnek
from pysnek import device

joblib = pytest.importorskip("joblib")
Parallel, delayed = joblib.Parallel, joblib.delayed


@pytest.fixture(autouse=True)
def configured(backend):
    with joblib.parallel_config(backend="pysnek", pysnek_backend=backend):
        yield


def square(n):
    return n * n


@pytest.mark.parametrize("options", [{}, {"n_jobs": 2, "batch_size": 1}, {"n_jobs": -1, "pre_dispatch": "all"}])
def test_calls_run_in_large_batches(options):
    def work(n):
        return n * n, sys.implementation.name, device.count()

    squares, names, sizes = zip(*Parallel(**options)(delayed(work)(n) for n in range(3000)), strict=True)
    assert squares == tuple(map(square, range(3000))) and set(names) == {"pysnek"}
    assert max(sizes) > 50


def test_generators_may_overlap_and_be_endless():
    ordered = Parallel(return_as="generator")(delayed(square)(n) for n in itertools.count())
    unordered = Parallel(return_as="generator_unordered")(delayed(abs)(-n) for n in range(700))
    assert list(itertools.islice(ordered, 600)) == list(map(square, range(600)))
    with pytest.warns(UserWarning):
        ordered.close()
    assert sorted(unordered) == list(range(700))


def test_a_result_does_not_wait_for_a_slower_call():
    def nap(seconds):
        time.sleep(seconds)
        return seconds

    results = Parallel(return_as="generator_unordered")(map(delayed(nap), [20, 0]))
    assert next(results) == 0
    with pytest.warns(UserWarning):
        results.close()


def test_any_calls_may_be_mixed():
    calls = [
        delayed(int)("11", base=2),
        delayed(functools.partial(pow, 2))(5),
        delayed("a,b".split)(","),
        delayed(list)(),
    ]
    assert Parallel()(calls) == [3, 32, ["a", "b"], []]
    assert Parallel()([]) == []


def test_an_argument_that_all_calls_have_is_sent_once():
    def look_up(table, key, *, scale):
        table.append(0)
        return table[key] * scale, len(table)

    table = list(range(200_000))
    with joblib.parallel_config(backend="pysnek", max_heap=1 << 20):
        results = Parallel()(delayed(look_up)(table, key, scale=key % 3) for key in range(100))
    assert results == [(key * (key % 3), 200_001) for key in range(100)]


def test_an_argument_stays_an_item_of_another():
    rows = [[0], [0], [0]]
    places = delayed(lambda row, rows: [other is row for other in rows].index(True))
    assert Parallel()(places(row, rows) for row in rows) == [0, 1, 2]


def test_an_error_ends_the_call_and_the_object_can_be_used_again():
    def spin_or_fail(n):
        while n != 1:
            time.sleep(1)
        raise KeyError(n)

    lines = (line for line in "ab")
    with Parallel() as parallel:
        with pytest.raises(KeyError):
            parallel(map(delayed(spin_or_fail), range(2)))
        with pytest.raises(pysnek.CaptureError, match="lines"):
            parallel(delayed(lambda: next(lines))() for _ in range(3))
        assert parallel(map(delayed(square), range(3))) == [0, 1, 4]


def test_limits_and_the_timeout():
    with pytest.raises(multiprocessing.TimeoutError):
        Parallel(timeout=0.05)([delayed(time.sleep)(20)])
    with joblib.parallel_config(backend="pysnek", max_steps=1000), pytest.raises(pysnek.StepLimitExceeded):
        Parallel()([delayed(sorted)(range(10**6))])
    with pytest.raises(TypeError, match="max_step'"):
        joblib.parallel_config(backend="pysnek", max_step=1)


@pytest.mark.parametrize(
    "imports", ["joblib, pysnek", "pysnek, sys; assert 'joblib' not in sys.modules; import joblib"]
)
def test_either_may_be_imported_first(imports):
    code = f"import {imports}; print(joblib.Parallel(backend='pysnek')([joblib.delayed(abs)(-1)]), joblib.__loader__)"
    variables = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), *sys.path])}
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=variables)
    assert done.stdout.startswith("[1] <_frozen_importlib_external.SourceFileLoader"), done.stderr
