"""Times everyday ways of using a pool, on the standard library's and on pysnek's, and checks that the answers agree.

Each pool is warm. The table gives the best of a few runs, and the CPU time that the calling process spent on it.
"""

import argparse
import contextlib
import functools
import multiprocessing
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, as_completed
from typing import Any, NamedTuple

from pools import CORES, timed
from shapes import square, walk, walks

import pysnek

ROUTES = {f"town {number}": {"roads": [number % 97, number % 89], "size": number} for number in range(20_000)}
WALKS = walks([0.3] * 1000)


def look_up(number: int) -> int:
    town: Any = ROUTES[f"town {number}"]
    return town["size"] + sum(town["roads"])


def scale(number: int, factor: int) -> int:
    return number * factor


def one_by_one(function: Callable[[Any], Any], inputs: Any) -> Callable[[Any], list[Any]]:
    return lambda executor: [executor.submit(function, item).result() for item in inputs]


def burst(function: Callable[[Any], Any], inputs: Any) -> Callable[[Any], list[Any]]:
    def run(executor: Any) -> list[Any]:
        return sorted(future.result() for future in as_completed([executor.submit(function, item) for item in inputs]))

    return run


def new_partials(executor: Any) -> list[int]:
    futures = [executor.submit(functools.partial(scale, factor=number), 3) for number in range(2000)]
    return [future.result() for future in futures]


def new_lambdas(executor: Any) -> list[int]:
    """A lambda cannot be pickled, so the standard executor gets a partial."""
    if isinstance(executor, ProcessPoolExecutor):
        return new_partials(executor)
    futures = [executor.submit(lambda factor=number: scale(3, factor)) for number in range(2000)]
    return [future.result() for future in futures]


def new_partials_one_by_one(executor: Any) -> list[int]:
    return [executor.submit(functools.partial(scale, factor=number), 3).result() for number in range(200)]


def apply_async(pool: Any) -> list[int]:
    return [result.get() for result in [pool.apply_async(square, (number,)) for number in range(5000)]]


class Pattern(NamedTuple):
    name: str
    kind: str
    run: Callable[[Any], Any]


PATTERNS = [
    Pattern("300 × `submit`, then `result`", "Executor", one_by_one(square, range(300))),
    Pattern("100 × the same, of 2 ms", "Executor", one_by_one(walk, walks([2] * 100))),
    Pattern("200 × the same, with a new `partial`", "Executor", new_partials_one_by_one),
    Pattern("100 × the same, with a large table", "Executor", one_by_one(look_up, range(100))),
    Pattern("300 × `apply`", "Pool", lambda pool: [pool.apply(square, (number,)) for number in range(300)]),
    Pattern("10,000 × `submit`, then `as_completed`", "Executor", burst(square, range(10_000))),
    Pattern("1,000 × the same, of 0.3 ms", "Executor", burst(walk, WALKS)),
    Pattern("2,000 × the same, with a large table", "Executor", burst(look_up, range(2000))),
    Pattern("2,000 × `submit` of a new `partial`", "Executor", new_partials),
    Pattern("2,000 × `submit` of a new lambda", "Executor", new_lambdas),
    Pattern("5,000 × `apply_async`", "Pool", apply_async),
    Pattern("`imap` of 5,000", "Pool", lambda pool: list(pool.imap(square, range(5000)))),
    Pattern("`imap` of 200,000 in chunks", "Pool", lambda pool: list(pool.imap(square, range(200_000), 1000))),
    Pattern("`imap` of 1,000 of 0.3 ms", "Pool", lambda pool: list(pool.imap(walk, WALKS))),
    Pattern("`imap` of 5,000, with a large table", "Pool", lambda pool: list(pool.imap(look_up, range(5000), 50))),
    Pattern("`imap_unordered` of 5,000", "Pool", lambda pool: sorted(pool.imap_unordered(square, range(5000)))),
    Pattern(
        "`imap_unordered` of 200,000 in chunks",
        "Pool",
        lambda pool: sorted(pool.imap_unordered(square, range(200_000), 1000)),
    ),
    Pattern("`Executor.map` of 2,000", "Executor", lambda executor: list(executor.map(square, range(2000)))),
    Pattern(
        "`Executor.map` of 200,000 in chunks",
        "Executor",
        lambda executor: list(executor.map(square, range(200_000), chunksize=1000)),
    ),
    Pattern("`starmap` of 200,000", "Pool", lambda pool: pool.starmap(scale, [(n, 3) for n in range(200_000)])),
    Pattern("100 × `map` of 100", "Pool", lambda pool: [pool.map(square, range(100)) for _ in range(100)]),
    Pattern(
        "20 × `map` of 100, with a large table", "Pool", lambda pool: [pool.map(look_up, range(100)) for _ in range(20)]
    ),
]


def best_time(pattern: Pattern, pool: Any, repeats: int) -> tuple[float, float, Any]:
    """The seconds, the CPU's seconds in this process, and the answers."""
    times = []
    for _ in range(repeats):
        before = time.process_time()
        seconds, answers = timed(lambda: pattern.run(pool))
        times.append((seconds, time.process_time() - before))
    return *min(times), answers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=int, help="the numbers of the patterns, from 1; default: all")
    parser.add_argument("--repeats", type=int, default=2, help="runs of each, of which the best counts")
    options = parser.parse_args()
    with contextlib.ExitStack() as stack:
        theirs = {"Pool": multiprocessing.Pool(CORES), "Executor": ProcessPoolExecutor(CORES)}
        ours = {"Pool": pysnek.Pool(), "Executor": pysnek.Executor()}
        for pool in (*theirs.values(), *ours.values()):
            list(stack.enter_context(pool).map(square, range(8 * CORES)))
        print(f"| pattern | standard pool of {CORES}, ms | pysnek, ms | its CPU time, ms | times as fast |")
        print("|---|--:|--:|--:|--:|")
        ratios = []
        for pattern in (pattern for row, pattern in enumerate(PATTERNS, 1) if row in (options.rows or [row])):
            standard, _, expected = best_time(pattern, theirs[pattern.kind], options.repeats)
            seconds, cpu_seconds, answers = best_time(pattern, ours[pattern.kind], options.repeats)
            if answers != expected:
                sys.exit(f"{pattern.name}: the answers differ from CPython's")
            ratios.append(standard / seconds)
            times = " | ".join(f"{1000 * value:.1f}" for value in (standard, seconds, cpu_seconds))
            print(f"| {pattern.name} | {times} | {ratios[-1]:.2f} |", flush=True)
    print(f"| geometric mean | | | | {statistics.geometric_mean(ratios):.2f} |")


if __name__ == "__main__":
    main()
