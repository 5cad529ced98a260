"""Times many unlike generated expressions, compiling included, on pysnek and on a multiprocessing.Pool.

Every repeat has new sources, so that no cache serves it. The answers are checked against the Pool's.
"""

import argparse
import functools
import random
import statistics
import sys
from typing import Any

from pools import CORES, time_pool, timed

import pysnek


def expression(chance: random.Random, depth: int) -> str:
    if depth == 0:
        return chance.choice(["x", str(chance.randint(1, 9))])
    left, right = expression(chance, depth - 1), expression(chance, chance.randrange(depth))
    return f"({left} {chance.choice('+-*')} {right})"


def compile_and_run(inputs: range, source: str) -> list[int]:
    namespace: dict[str, Any] = {}
    exec(source, namespace)
    return list(map(namespace["f"], inputs))


def measure(seed: int, options: argparse.Namespace) -> tuple[float, bool]:
    """Prints a row, and gives the ratio and whether the answers agree."""
    chance, inputs = random.Random(seed), range(options.inputs)
    sources = [f"def f(x): return {expression(chance, 4)}" for _ in range(options.programs)]
    pool, expected = time_pool(functools.partial(compile_and_run, inputs), sources)
    call, results = timed(lambda: pysnek.run_many(sources, inputs, entry="f", backend=options.backend))
    reading, values = timed(results.values)
    converting = timed(results.to_numpy)[0]
    agrees, ratio = values == [value for row in expected for value in row], pool / (call + reading)
    times = pool, results.timings["prepare"], results.timings["kernel"], reading, converting, call + reading
    cells = *(f"{seconds:.3f}" for seconds in times), f"{ratio:.1f}", "equal" if agrees else "DIFFERENT"
    print(f"| {' | '.join(cells)} |", flush=True)
    return ratio, agrees


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", default="auto", choices=["auto", "cuda", "cpu"])
    parser.add_argument("--programs", type=int, help="default: 100,000 on a GPU, 5,000 on the CPU")
    parser.add_argument("--inputs", type=int, default=100, help="for each program")
    parser.add_argument("--repeats", type=int, default=3, help="of which the median counts")
    options = parser.parse_args()
    has_gpu = pysnek.run_many("0", backend=options.backend).backend == "cuda"
    options.programs = options.programs or (100_000 if has_gpu else 5000)

    print(f"{options.programs:,} programs on {options.inputs:,} inputs each, on {options.backend}.", end=" ")
    print(f"The Pool has {CORES} processes. Times are in seconds.\n")
    print("| Pool | prepare | kernel | values() | to_numpy() | end to end | Pool / end | answers |")
    print("|--:|--:|--:|--:|--:|--:|--:|---|")
    ratios, agreements = zip(*[measure(seed, options) for seed in range(options.repeats)], strict=True)
    print(f"\n{statistics.median(ratios):.1f} times the Pool, end to end (median)")
    sys.exit(0 if all(agreements) else "some answers differ from CPython's")


if __name__ == "__main__":
    main()
