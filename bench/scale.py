"""Checks and times the far ends of the range: very many tasks, very large heaps, and Ctrl-C. It is meant for a GPU."""

import argparse
import os
import signal
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable

import numpy as np
from pools import timed

import pysnek

STARTING_CUDA = "import pycuda.driver as d; d.init(); c = d.Device(0).retain_primary_context(); c.push(); c.pop()"
FIRST_RESULT = "import pysnek; assert pysnek.run_many('6 * 7', backend='cuda').values() == [42]"


def square(x: int) -> int:
    return x * x


def fill_at_once(x: int) -> int:
    items = [x] * 6_250_000
    items[x] = -1
    return items[-1] + items[x]


def fill_gradually(x: int) -> int:
    rows = [[x + row] * 12_500 for row in range(500)]
    return rows[0][0] + rows[-1][-1]


def count_up(x: int) -> int:
    return sum(i * x % 7 for i in range(100_000) if (i + x) % 3)


def count_subsets(x: int) -> int:
    weights = [pow(x + 2, place + 3, 10_007) % 97 + 1 for place in range(17)]

    def count(place: int, room: int) -> int:
        if room < 0 or place == len(weights):
            return int(room >= 0)
        return count(place + 1, room) + count(place + 1, room - weights[place])

    return count(0, sum(weights) // 3)


def spin(x: int) -> None:
    while True:
        pass


def many_tasks(count: int, repeats: int) -> str:
    runs = [timed(lambda: pysnek.run_many(square, range(count)).to_numpy()) for _ in range(repeats)]
    assert (runs[0][1] == np.arange(count) ** 2).all()
    seconds = statistics.median(seconds for seconds, _ in runs)
    return f"{count:,} calls of x * x, range to NumPy: {seconds:.3f} s"


def one_task() -> str:
    times = []
    for _ in range(200):
        started = time.perf_counter()
        assert pysnek.run_many(square, [3]).values() == [9]
        times.append(time.perf_counter() - started)
    return f"a warm call with one task: {1000 * statistics.median(times):.2f} ms"


def first_result() -> str:
    def seconds_for(statements: str) -> float:
        script = f"import time; started = time.perf_counter(); {statements}; print(time.perf_counter() - started)"
        return min(float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(2))

    ours, alone = seconds_for(FIRST_RESULT), seconds_for(STARTING_CUDA)
    return f"import to first result: {ours:.2f} s; CUDA's start alone: {alone:.2f} s"


def few_long_tasks(task: Callable[[int], int]) -> str:
    runs = [pysnek.run_many(task, range(4000), backend="cuda", lanes=lanes) for lanes in (None, 32)]
    assert runs[0].values() == runs[1].values() and runs[0][-1].value == task(3999)
    spread, packed = (results.timings["kernel"] for results in runs)
    return f"4,000 long tasks of {task.__name__}: {spread:.2f} s, and {packed:.2f} s with lanes=32"


def large_heaps(count: int, gradually: bool, timeout: float) -> str:
    results = pysnek.run_many(fill_gradually if gradually else fill_at_once, range(count), timeout=timeout)
    assert results.values() == [2 * x + 499 if gradually else x - 1 for x in range(count)]
    how = "bit by bit" if gradually else "at once"
    return f"{count:,} tasks that each fill 50 MB {how}: {results.timings['total']:.1f} s"


def interruption() -> str:
    threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
    started = time.perf_counter()
    try:
        pysnek.run_many(spin, range(1_000_000), max_steps=None)
    except KeyboardInterrupt:
        assert pysnek.run_many(square, [3]).values() == [9]
    return f"from Ctrl-C in endless loops to the result of the next call: {time.perf_counter() - started - 1:.3f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--heaps", type=int, default=10_000, help="how many tasks fill 50 MB")
    parser.add_argument("--timeout", type=float, default=600, help="seconds for each run of those")
    options = parser.parse_args()
    print(first_result(), flush=True)
    print(one_task(), flush=True)
    pysnek.run_many(square, [3], backend="cuda")  # Starting CUDA is not the cost of what follows.
    print(few_long_tasks(count_up), flush=True)
    print(few_long_tasks(count_subsets), flush=True)
    print(many_tasks(10_000_000, 7), flush=True)
    print(many_tasks(100_000_000, 1), flush=True)
    print(interruption(), flush=True)
    print(large_heaps(options.heaps, False, options.timeout), flush=True)
    print(large_heaps(options.heaps // 10, True, options.timeout), flush=True)


if __name__ == "__main__":
    main()
