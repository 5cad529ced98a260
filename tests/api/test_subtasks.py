"""Fan-out: concurrent.futures inside a task."""

import concurrent.futures
import contextlib
import io
import random
from concurrent.futures import ProcessPoolExecutor

import pytest

import pysnek
from pysnek._runtime.scheduling.dealer import Dealer

TABLE = [1, 2]

TOUR = """
import dataclasses, enum, functools, time
from concurrent.futures import *

class Color(enum.Enum):
    RED, BLUE = 1, 2

@dataclasses.dataclass
class Point:
    x: int
    color: Color

class Odd(ValueError):
    pass

class Fresh:
    def __init__(self):
        self.made = "in a subtask"

SCALE = {"by": 3}

def helper(x):
    return x * SCALE["by"]

def move(point, by=0):
    return Point(helper(point.x) + by, Color.BLUE if point.color is Color.RED else None)

def check(n):
    if n % 2:
        raise Odd(n)
    return n

with ProcessPoolExecutor(4) as pool:
    moved = pool.submit(move, Point(2, Color.RED), by=1).result()
    print(moved, moved == Point(7, Color.BLUE), moved.color is Color.BLUE, pool.submit(Fresh).result().made)
    print(list(pool.map(pow, range(5), [2] * 9)), list(pool.map(helper, range(7), chunksize=3)))
    print(list(pool.map(abs, [])))
    print([pool.submit(lambda n=n: helper(n)).result() for n in range(3)])
    print(pool.submit(functools.partial(helper, 5)).result())
    futures = {pool.submit(check, n): n for n in range(6)}
    print(sorted((futures[future], repr(future.exception() or future.result())) for future in as_completed(futures)))
    try:
        list(pool.map(check, [0, 2, 3]))
    except Odd as error:
        print("caught", error)
    slow, quick = pool.submit(time.sleep, 0.4), pool.submit(abs, -1)
    done, pending = wait([slow, quick], return_when=FIRST_COMPLETED)
    print(done == {quick}, pending == {slow}, slow.cancel())
    try:
        slow.result(timeout=0.01)
    except TimeoutError:
        print("not yet", slow.done())
    slow.add_done_callback(lambda future: print("called back", future.result()))
print(slow.done())
try:
    pool.submit(abs, 1)
except RuntimeError as error:
    print(error)
"""


def fibonacci(n):
    if n < 2:
        return n
    with ProcessPoolExecutor() as pool:
        return sum(pool.map(fibonacci, [n - 1, n - 2]))


def extend(items):
    items.append(3)
    return items


def test_it_behaves_as_cpythons(run, group_of):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        # CPython's processes could not be sent these functions.
        exec(TOUR.replace("ProcessPool", "ThreadPool"), {"__name__": __name__})
    for result in (run(TOUR)[0], group_of(2).exec(TOUR)[1]):
        assert (result.error, result.stdout) == (None, printed.getvalue())


@pytest.mark.parametrize("lanes", [None, 1])
def test_nesting_cannot_deadlock(run, lanes):
    assert run(fibonacci, [13, 1, 5], lanes=lanes).values() == [233, 1, 5]


def test_one_task_starts_thousands(run):
    def task(count):
        with concurrent.futures.ProcessPoolExecutor(max_workers=2) as pool:
            futures = [pool.submit(divmod, n, 7) for n in range(count)]
            return [future.result() for future in futures]

    assert run(task, [5000]).values() == [[divmod(n, 7) for n in range(5000)]]


def test_arguments_and_results_are_copies(run):
    def task(_):
        board = [0]
        with ProcessPoolExecutor() as pool:
            futures = pool.submit(extend, board), pool.submit(extend, TABLE), pool.submit(lambda: TABLE[:])
            board.append("later")
            return [future.result() for future in futures], board, TABLE

    assert run(task, [0]).values() == [([[0, 3], [1, 2, 3], [1, 2]], [0, "later"], [1, 2])]


def test_only_the_globals_that_are_named_travel(run):
    source = "from concurrent.futures import *\nbig = [0] * 400_000\nsmall = [5]\ndef f(n): return small[0] + n\n"
    source += "with ProcessPoolExecutor() as pool:\n    total = sum(pool.map(f, range(50)))\ntotal"
    assert run(source, max_heap=5 << 20).values() == [250 + sum(range(50))]


def test_subtasks_print_call_the_host_and_finish_before_their_task(run):
    seen = []
    source = "from concurrent.futures import *\ndef f(n): note(n); print('ran')\npool = ProcessPoolExecutor()\n"
    source += "futures = [pool.submit(f, n) for n in range(4)]\nfutures[3].cancel()"
    result = run(source, host={"note": seen.append})[0]
    assert (result.value, result.stdout, sorted(seen)) == (True, "ran\n" * 3, [0, 1, 2])


def test_each_has_random_numbers_of_its_own(run):
    def task(_):
        with ProcessPoolExecutor() as pool:
            return [random.random(), *pool.map(lambda _: random.random(), range(4))]

    draws = run(task, range(2), seed=1).values()
    assert len({*draws[0], *draws[1]}) == 10 and draws == run(task, range(2), seed=1).values()


def test_an_interpreter_outlives_its_subtasks_failure(group_of):
    group = group_of(2, max_steps=500_000)
    group.exec("from concurrent.futures import *\npool = ProcessPoolExecutor()\ndef spin():\n    while True: pass")
    results = group.exec("lost = pool.submit(spin)\nlost.result()")
    assert [type(result.error) for result in results] == [pysnek.StepLimitExceeded] * 2
    after = group.eval("pool.submit(abs, -1).result(), isinstance(lost.exception(), BrokenExecutor)")
    assert after.values() == [(1, True)] * 2


def test_a_top_level_does_not_see_what_its_calls_change(run):
    source = """
import functools
from concurrent.futures import ProcessPoolExecutor
seen, count, rows = [], 0, [[1], [2]]
def prepare():
    global READY
    READY = True
def note(row):
    global count
    count += 1
    seen.append(row)
def work(row, extra=0):
    note(row)
    row.append(extra)
    return row, READY
with ProcessPoolExecutor(initializer=prepare) as pool:
    results = [*pool.map(work, rows), pool.submit(functools.partial(work, extra=5), rows[0]).result()]
def f():
    return results, rows, seen, count, "READY" in globals()
"""
    expected = [([1, 0], True), ([2, 0], True), ([1, 5], True)], [[1], [2]], [], 0, False
    assert run(source, entry="f").values() == [expected]


def test_a_top_level_makes_its_calls_itself(run):
    source = "from concurrent.futures import *\nALL = list(ProcessPoolExecutor().map(abs, [-1, -2]))\nf = ALL.index"
    assert run(source, [2], entry="f").values() == [1]


@pytest.mark.parametrize(
    ("body", "error"),
    [
        ("while True: pass", pysnek.StepLimitExceeded),
        ("[0] * 10**9", MemoryError),
        ("__import__('os').system('')", pysnek.Unsupported),
        ("list(ProcessPoolExecutor().map(f, [0, 0]))", pysnek.StepLimitExceeded),
        ("ProcessPoolExecutor().submit(f, 0).result()", RecursionError),
    ],
)
def test_limits_bind_subtasks(run, body, error):
    source = f"from concurrent.futures import *\ndef f(_):\n    {body}\nProcessPoolExecutor().submit(f, 0).result()"
    results = run([source, "1"], max_steps=2_000_000)
    assert type(results[0].error) is error and results[1].value == 1


TREE = """from concurrent.futures import *
def leaves(depth):
    return sum(ProcessPoolExecutor().map(leaves, [depth - 1] * 2)) if depth else leaf()
"""


def test_a_fork_bomb_ends_long_before_its_allowance(run, monkeypatch):
    monkeypatch.setattr("pysnek._runtime.waiting.subtasks._SECONDS_FOR_A_PROBE", 60)
    error = run(TREE + "leaves(-1)")[0].error
    assert type(error) is pysnek.StepLimitExceeded and "none has returned" in str(error)


@pytest.mark.parametrize("leaf", ["1", "__import__('time').sleep(0.2) or 1"])
def test_a_tree_whose_leaves_come_late_is_no_fork_bomb(run, leaf):
    assert run(f"{TREE}leaf = lambda: {leaf}\nleaves(13)").values() == [2**13]


def test_a_subtask_sees_the_globals_as_they_were_when_it_was_submitted(run):
    source = """
from concurrent.futures import ProcessPoolExecutor
def first(_): return LEVEL
def second(_): return -LEVEL
LEVEL, pool = 1, ProcessPoolExecutor()
one, some = pool.submit(first, 0), pool.map(second, range(2))
LEVEL, other = 2, ProcessPoolExecutor()
turns = [other.submit(function, 0) for function in [first, second, lambda _: LEVEL] * 2]
LEVEL = 3
one.result(), list(some), [future.result() for future in turns]
"""
    assert run(source).values() == [(1, [-1, -1], [2, -2, 2] * 2)]


def test_threads_of_a_pool_that_sleep(run):
    start = "import time\nfrom concurrent.futures import *\npool = ThreadPoolExecutor()\n"
    start += "naps = [pool.submit(time.sleep, seconds) for seconds in (0.02, 0.01)]\n"
    ordered, late = run([start + "list(map(naps.index, as_completed(naps)))", start + "naps[0].result(0.001)"])
    assert ordered.value == [1, 0] and isinstance(late.error, pysnek.Unsupported)


def test_each_unfinished_task_and_subtask_is_counted_once(run, monkeypatch):
    def fan_out(count):
        with ProcessPoolExecutor() as executor:
            return sum(executor.map(abs, range(count)))

    counts, done, deal = [], [], Dealer.deal
    monkeypatch.setattr(Dealer, "deal", lambda self, worker: counts.append(self.unfinished) or deal(self, worker))
    assert run(fan_out, [50], progress=lambda count, _: done.append(count)).values() == [1225]
    assert max(counts) == 51 and done[-1] == 1 and not any(done[:-1])
