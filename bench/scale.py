"""Checks and times the far ends of the range: very many tasks, very large heaps, and Ctrl-C. It is meant for a GPU."""

import argparse
import os
import signal
import statistics
import threading
import time

import numpy as np

import pysnek


def square(x: int) -> int:
    return x * x


def fill_at_once(x: int) -> int:
    items = [x] * 6_250_000
    items[x] = -1
    return items[-1] + items[x]


def fill_gradually(x: int) -> int:
    rows = [[x + row] * 12_500 for row in range(500)]
    return rows[0][0] + rows[-1][-1]


def spin(x: int) -> None:
    while True:
        pass


def many_tasks(count: int) -> str:
    pysnek.run_many(square, range(count // 10 or 1))
    started = time.perf_counter()
    array = pysnek.run_many(square, range(count)).to_numpy()
    seconds = time.perf_counter() - started
    assert (array == np.arange(count) ** 2).all()
    return f"{count:,} calls of x * x, range to NumPy: {seconds:.3f} s"


def one_task() -> str:
    times = []
    for _ in range(200):
        started = time.perf_counter()
        assert pysnek.run_many(square, [3]).values() == [9]
        times.append(time.perf_counter() - started)
    return f"a warm call with one task: {1000 * statistics.median(times):.2f} ms"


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
    print(one_task(), flush=True)
    print(many_tasks(10_000_000), flush=True)
    print(many_tasks(100_000_000), flush=True)
    print(interruption(), flush=True)
    print(large_heaps(options.heaps, False, options.timeout), flush=True)
    print(large_heaps(options.heaps // 10, True, options.timeout), flush=True)


if __name__ == "__main__":
    main()
