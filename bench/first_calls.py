"""Times what compiling costs: a first call beside one with jit=False, and how soon the compiler has finished.

The cache is empty, and CUDA has started. A call with jit=False comes first and is not counted, so that both timed
calls find the program's image and the device's memory ready.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

from pools import load, timed
from shapes import wait_for_compilers

import pysnek


def row_for(path: Path, count: int) -> str:
    workload = load(path)
    inputs = workload.inputs(count)

    def call(jit: bool) -> float:
        return timed(lambda: pysnek.run_many(workload.task, inputs, jit=jit).values())[0]

    call(jit=False)
    without, started = call(jit=False), time.perf_counter()
    first = call(jit=True)
    wait_for_compilers()
    return (
        f"| {path.stem} | {without:.2f} | {first:.2f} | {first / without:.2f} | {time.perf_counter() - started:.1f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="+", type=Path)
    parser.add_argument("--tasks", type=int, default=1_000_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as os.environ["PYSNEK_CACHE"]:
        pysnek.run_many("0").backend  # noqa: B018
        print("| workload | jit=False, s | first call, s | ratio | compiled after, s |\n|---|--:|--:|--:|--:|")
        for path in options.workloads:
            print(row_for(path, options.tasks), flush=True)


if __name__ == "__main__":
    main()
