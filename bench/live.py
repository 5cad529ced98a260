"""Checks and times live interpreters, host calls, shared data and subtasks."""

import argparse
import functools
import multiprocessing
import statistics
from pathlib import Path

import numpy as np
from pools import CORES, load, timed

import pysnek

queens = load(Path(__file__).resolve().parents[1] / "examples" / "queens.py")
SOLUTIONS = {10: 724, 14: 365_596}
DEVICE = "from pysnek.device import allreduce, barrier, count, index\n"


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:,.1f} ms"


def interpreters(backend: str, small: bool) -> None:
    size = 1 << (14 if small else 20)
    creating, group = timed(lambda: pysnek.Interpreters(size, backend))
    with group:
        group.exec(DEVICE + "x = index()").values()
        runs = [timed(lambda: group.eval("x + 1").to_numpy()) for _ in range(11)]
        assert all((array == np.arange(1, size + 1)).all() for _, array in runs)
        usual, kernel = statistics.median(seconds for seconds, _ in runs[1:]), group.eval("x + 1").timings["kernel"]
        print(f"{size:,} interpreters: made in {milliseconds(creating)}, {group._group.held_bytes // size} bytes each")
        print(
            f"  eval('x + 1').to_numpy(): first {milliseconds(runs[0][0])}, "
            f"then {milliseconds(usual)} (kernel {milliseconds(kernel)})"
        )

        seconds, total = timed(lambda: group.eval("allreduce(x)").to_numpy())
        assert (total == size * (size - 1) // 2).all()
        print(f"  allreduce(x): {milliseconds(seconds)}")

        sources = [f"def f(n):\n    return n * {number} + {number % 7}\nf(x)" for number in range(size)]
        seconds, array = timed(lambda: group.exec(sources).to_numpy())
        assert (array == np.arange(size) ** 2 + np.arange(size) % 7).all()
        print(f"  each compiles its own source: {milliseconds(seconds)}; {group._group.held_bytes // size} bytes each")


def files(backend: str, small: bool) -> None:
    size = 1 << (12 if small else 16)
    program = DEVICE + (
        "def write(name, number):\n    with open(name, 'w') as file:\n        file.write(str(number))\n"
        "def total(folder, numbers):\n    return sum(int(open(f'{folder}/{n}').read()) for n in numbers)\n"
        "write(f'/parts/{index()}', index())\nbarrier()\n"
        "if index() < 256:\n    write(f'/sums/{index()}', total('/parts', range(index(), count(), 256)))\nbarrier()\n"
        "total('/sums', range(256)) if index() == 0 else None"
    )
    with pysnek.Interpreters(size, backend) as group:
        seconds, values = timed(lambda: group.exec(program).values())
    assert values[0] == size * (size - 1) // 2
    print(f"A sum over {size:,} interpreters, through a shared file each: {milliseconds(seconds)}")


def host_calls(backend: str, small: bool) -> None:
    source = "def call(times):\n    n = 0\n    for _ in range(times):\n        n = successor(n)\n    return n"
    for callers, times in ((1, 1000), (10_000 if small else 100_000, 20)):
        with pysnek.Interpreters(callers, backend, host={"successor": (1).__add__}) as group:
            group.exec(source)
            group.call("call", np.ones(callers, int))
            seconds, array = timed(lambda: group.call("call", np.full(callers, times)).to_numpy())  # noqa: B023
        assert (array == times).all()
        rate = f"{seconds / times * 1e6:.0f} us each" if callers == 1 else f"{callers * times / seconds:,.0f} a second"
        print(f"Host calls from {callers:,} at once: {rate}")


def queens_search(backend: str, small: bool) -> None:
    size, levels = (10, (1, 2)) if small else (14, (2, 3))
    run = functools.partial(pysnek.run_many, queens.count, star=True, backend=backend)
    run([(8, levels)])
    ours, values = timed(lambda: run([(size, levels)]).values())
    with multiprocessing.get_context("spawn").Pool(CORES) as pool:
        pool.map(functools.partial(queens.count_alone, 4), [(0, 0, 0)] * 100 * CORES, 1)
        search = functools.partial(queens.count_alone, size)
        seconds, theirs = timed(lambda: sum(pool.imap_unordered(search, queens.boards_after(size, (0, 0, 0), 3), 4)))
    assert values == [theirs] == [SOLUTIONS[size]]
    subtasks = sum(len(queens.boards_after(size, (0, 0, 0), rows)) for rows in (levels[0], sum(levels)))
    print(f"{size} queens, {subtasks:,} subtasks: {ours:.3f} s; CPython's Pool on {CORES} cores: {seconds:.3f} s")


PARTS = {"interpreters": interpreters, "files": files, "host": host_calls, "queens": queens_search}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--backend", default="auto")
    parser.add_argument("--small", action="store_true", help="sizes for a few cores")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    for name in options.parts or PARTS:
        PARTS[name](options.backend, options.small)


if __name__ == "__main__":
    main()
