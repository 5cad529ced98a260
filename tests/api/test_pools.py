"""Pool and Executor do what the standard library's pools of processes do."""

import array
import concurrent.futures
import itertools
import multiprocessing
import queue
import random
import subprocess
import sys
import time
from concurrent.futures.process import BrokenProcessPool

import pytest
from oracle import ROOT

import pysnek


class Refused(ValueError):
    pass


def invert(number, scale=12):
    if number == 0:
        raise Refused("zero")
    return scale // number


def nap(seconds):
    time.sleep(seconds)
    return seconds


def spin(forever):
    while forever:
        pass
    return "done"


def set_table(size, step):
    global TABLE
    TABLE = [step * place for place in range(size)]


def look_up(place):
    return TABLE[place]


@pytest.fixture
def pool(backend):
    with pysnek.Pool(4, backend=backend, max_steps=None) as made:
        yield made


@pytest.fixture
def executor(backend):
    with pysnek.Executor(4, backend=backend) as made:
        yield made


def test_the_forms_of_map(pool, capsys):
    assert pool.map(invert, range(1, 5), 2) == pool.map_async(invert, iter([1, 2, 3, 4])).get() == [12, 6, 4, 3]
    assert (
        pool.starmap(pow, [(2, 3), [3, 2]]) == pool.starmap_async(pow, zip([2, 3], [3, 2], strict=True)).get() == [8, 9]
    )
    assert list(pool.imap(str.upper, "abc", chunksize=2)) == pool.map(str.upper, "abc") == ["A", "B", "C"]
    assert sorted(pool.imap_unordered(abs, range(-999, 0))) == list(range(1, 1000))
    assert pool.map(abs, []) == list(pool.imap(abs, [])) == pool.map_async(abs, []).get() == []
    assert pool.apply(invert, (2,), {"scale": 8}) == 4
    assert pool.map(print, "ab") + list(pool.imap(print, "c")) + [pool.apply(print, "d")] == [None] * 4
    assert capsys.readouterr().out == "a\nb\nc\nd\n"


def test_errors_keep_their_class(pool):
    with pytest.raises(Refused, match="zero"):
        pool.map(invert, [1, 0])
    with pytest.raises(TypeError, match="not callable"):
        pool.map("1", [{}])

    def items():
        yield from (1, 0, (n for n in ()), 3)
        raise KeyError("the iterable's own")

    results = pool.imap(invert, items())
    assert next(results) == 12
    for error in (Refused, pysnek.CaptureError):
        with pytest.raises(error):
            next(results)
    assert results.next(timeout=30) == 4
    with pytest.raises(KeyError):
        next(results)
    assert list(results) == []


def test_callbacks_and_states(pool):
    heard = []
    good = pool.apply_async(invert, (1,), callback=heard.append, error_callback=heard.append)
    bad = pool.map_async(invert, [0], callback=heard.append, error_callback=lambda error: heard.append(type(error)))
    later = pool.imap(abs, [-1])
    with pytest.raises(ValueError, match="still running"):
        pool.join()
    pool.close()
    with pytest.raises(ValueError, match="not running"):
        pool.map(abs, [1])
    pool.join()
    pool.terminate()
    assert set(heard) == {12, Refused} and list(later) == [1]
    assert (good.ready(), good.successful(), bad.successful()) == (True, True, False)


@pytest.mark.parametrize(("function", "slow", "quick"), [(spin, True, False), (nap, 1000, 0)])
def test_a_slow_task_holds_no_other_back_and_can_be_terminated(function, slow, quick, backend):
    with pysnek.Pool(backend=backend, max_steps=None) as pool:
        quick_one, endless = pool.apply_async(function, (quick,)), pool.apply_async(function, (slow,))
        assert quick_one.get(60) == function(quick)
        with pytest.raises(multiprocessing.TimeoutError):
            endless.get(0.01)
        with pytest.raises(ValueError, match="not ready"):
            endless.successful()
    with pysnek.Pool(backend=backend, max_steps=None) as pool:
        results = pool.imap(function, [quick, slow, quick])
        assert results.next(60) == function(quick)
        with pytest.raises(multiprocessing.TimeoutError):
            results.next(0.01)
    assert not endless.ready() and pysnek.run_many(abs, [-1], backend=backend).values() == [1]


def test_imap_reads_only_a_little_ahead(pool, backend):
    numbers = itertools.count()
    results = pool.imap(lambda n: n + 1, numbers)
    assert list(itertools.islice(results, 5000)) == list(range(1, 5001))
    time.sleep(0.3)
    assert next(numbers) < (200_000 if backend == "cpu" else 1_500_000)


def test_imap_of_an_iterable_that_waits_for_its_results(pool):
    inputs = queue.Queue()
    inputs.put(1)
    for result in pool.imap(lambda n: 2 * n, iter(inputs.get, None)):
        inputs.put(result if result < 16 else None)
    assert result == 16


def test_initializers(backend):
    with pysnek.Pool(2, set_table, (5, 3), backend=backend) as pool:
        assert pool.map(look_up, [1, 4]) == list(pool.imap(look_up, [1, 4])) == [3, 12]
    with pysnek.Executor(initializer=set_table, initargs=(5, 2), backend=backend) as executor:
        assert [future.result() for future in (executor.submit(look_up, 4), executor.submit(abs, -1))] == [8, 1]
    assert "TABLE" not in globals()
    with (
        pysnek.Pool(initializer=invert, initargs=[0], backend=backend) as pool,
        pytest.raises(ValueError, match="zero"),
    ):
        pool.map(abs, [1])
    with pysnek.Executor(initializer=invert, initargs=[0], backend=backend) as executor:
        assert isinstance(executor.submit(abs, 1).exception(), BrokenProcessPool)
        with pytest.raises(BrokenProcessPool, match="Refused: zero"):
            executor.submit(abs, 1)


def draw(_):
    return random.random()


def test_keywords_go_to_run_many(backend, run):
    with pysnek.Pool(backend=backend, seed=5, max_steps=1000) as pool:
        assert pool.map(draw, range(3)) + pool.map(draw, [0, 0]) == run(draw, range(5), seed=5).values()
        with pytest.raises(pysnek.StepLimitExceeded):
            pool.apply(spin, (True,))
    for maker, keywords in itertools.product((pysnek.Pool, pysnek.Executor), ({"sed": 1}, {"star": True})):
        with pytest.raises(TypeError):
            maker(**keywords)
        with pytest.raises(ValueError):
            maker(0)


def test_submissions_are_batched(backend):
    batches = set()
    with pysnek.Executor(backend=backend, progress=lambda done, total: batches.add(total)) as executor:
        futures = [executor.submit(invert, number, scale=5000) for number in range(2000)]
        futures += [executor.submit(lambda n=n: n) for n in range(3)] + [executor.submit(abs, (n for n in ()))]
    assert max(batches) > 100
    assert [future.result() for future in futures[1:-1]] == [5000 // n for n in range(1, 2000)] + [0, 1, 2]
    assert [type(futures[place].exception()) for place in (0, -1)] == [Refused, pysnek.CaptureError]
    with pytest.raises(RuntimeError, match="after shutdown"):
        executor.submit(abs, 1)


def test_executor_map(executor):
    assert list(executor.map(pow, [2, 3], itertools.repeat(2), chunksize=9)) == [4, 9]
    assert list(executor.map(abs, [])) == []
    assert next(executor.map(abs, itertools.count(-3), buffersize=4)) == 3
    results = executor.map(invert, [1, 0, 2])
    assert next(results) == 12
    with pytest.raises(Refused):
        next(results)
    with pytest.raises(TimeoutError):
        list(executor.map(nap, [0.3], timeout=0.01))


def test_futures_complete_as_their_tasks_do(backend):
    with pysnek.Executor(backend=backend, max_steps=None) as executor:
        futures = [executor.submit(spin, forever) for forever in (False, True)]
        assert next(concurrent.futures.as_completed(futures, 60)) is futures[0]
        executor._interrupt()


def test_a_process_ends_cleanly_with_work_under_way(backend):
    source = f"""if True:
        import itertools, pysnek
        pool = pysnek.Pool(backend={backend!r})
        results = pool.imap(abs, itertools.count())
        next(results), pool.apply_async(sum, [range(10**5)])
        pysnek.Executor(backend={backend!r}).submit(print, "waited for")
    """
    done = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, cwd=ROOT, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == (0, "waited for\n", "")


@pytest.mark.filterwarnings("ignore:A class named")
@pytest.mark.parametrize(("kind", "members"), [(list, {}), (set, {}), (array.array, {"typecode": "b"})])
def test_individuals_of_deap(kind, members, pool):
    base, creator = pytest.importorskip("deap.base"), pytest.importorskip("deap.creator")
    creator.create("Fitness", base.Fitness, weights=(-1.0,))
    creator.create("Individual", kind, fitness=creator.Fitness, **members)
    individual = creator.Individual([1, 2])
    individual.fitness.values = (5.0,)
    assert pool.map(lambda given: (sum(given), given.fitness.values), [individual]) == [(3, (5.0,))]


def test_a_callback_that_raises_is_logged_and_harms_no_result(pool, caplog):
    results = [pool.apply_async(abs, [-n], callback=lambda value: 1 / value) for n in range(3)]
    assert [result.get(60) for result in results] == [0, 1, 2] and results[0].get(-1) == 0
    assert [record.exc_info[0] for record in caplog.records] == [ZeroDivisionError]


def test_values_and_errors_keep_their_places_while_a_batch_still_runs(pool, capsys):
    def task(n):
        print(n, end="")
        return spin(True) if n == 9 else invert(n % 3)

    results, outcomes = pool.imap(task, range(10)), []
    for _ in range(9):
        try:
            outcomes.append(results.next(60))
        except Refused:
            outcomes.append(None)
    assert outcomes == [None, 12, 6] * 3 and capsys.readouterr().out == "012345678"
