"""Times workloads on pysnek, on one CPython core and on a multiprocessing.Pool, and checks that the answers agree.

A workload is a file with KIND, task(x) and inputs(n). CPython runs an evenly spread sample of the inputs, sized by
--seconds, and its time is scaled to all of them; --seconds inf runs them all.
"""

import argparse
import importlib
import multiprocessing
import os
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import pysnek

HERE = Path(__file__).parent
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
HEADING = """\
| workload | kind | one core | Pool | kernel | end to end | Pool / kernel | Pool / end | one core / end | answers |
|---|---|--:|--:|--:|--:|--:|--:|--:|---|"""


@dataclass
class Row:
    """Seconds for all the tasks."""

    name: str
    kind: str
    one_core: float
    pool: float
    kernel: float
    end_to_end: float
    agrees: bool

    def __str__(self) -> str:
        times = f"{self.one_core:.2f} | {self.pool:.2f} | {self.kernel:.3f} | {self.end_to_end:.3f}"
        ratios = self.pool / self.kernel, self.pool / self.end_to_end, self.one_core / self.end_to_end
        cells = self.name, self.kind, times, *(f"{ratio:.1f}" for ratio in ratios)
        return f"| {' | '.join(cells)} | {'equal' if self.agrees else 'DIFFERENT'} |"


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def load(path: Path) -> ModuleType:
    sys.path.insert(0, str(path.parent))
    return importlib.import_module(path.stem)


def stride_for(count: int, seconds: float, seconds_per_task: float) -> int:
    """An odd stride, so as not to fall in step with the patterns of the inputs."""
    return int(count * seconds_per_task / seconds) | 1


def time_pool(task: Callable[[Any], Any], sample: Sequence[Any]) -> tuple[float, list[Any]]:
    """The workers have started, and are warm, before the clock does."""
    with multiprocessing.Pool(CORES) as pool:
        pool.map(task, sample[: 8 * CORES], 1)
        return timed(lambda: pool.map(task, sample, max(1, len(sample) // (16 * CORES))))


def measure(path: Path, options: argparse.Namespace) -> Row:
    workload = load(path)
    inputs = workload.inputs(options.tasks)
    count, probe = len(inputs), inputs[:: len(inputs) // 50 or 1]
    per_task = timed(lambda: list(map(workload.task, probe)))[0] / len(probe)
    sample = inputs[:: stride_for(count, min(options.seconds, 0.5), per_task)]
    per_task = timed(lambda: list(map(workload.task, sample)))[0] / len(sample)
    stride = stride_for(count, options.seconds * CORES, per_task)
    pool_seconds, expected = time_pool(workload.task, inputs[::stride])

    def call() -> tuple[float, float, bool]:
        started = time.perf_counter()
        results = pysnek.run_many(workload.task, inputs, backend=options.backend)
        values = results.values()
        return time.perf_counter() - started, results.timings["kernel"], values[::stride] == expected

    runs = [call() for _ in range(1 + options.repeats)]
    seconds, kernel, _ = sorted(runs[1:])[(options.repeats - 1) // 2]
    agrees = all(run[2] for run in runs)
    return Row(
        path.stem, workload.KIND, per_task * count, pool_seconds * count / len(expected), kernel, seconds, agrees
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    everything = [HERE / "integer_loop.py", *sorted(HERE.glob("workloads/*.py"))]
    parser.add_argument("workloads", nargs="*", type=Path, default=everything)
    parser.add_argument("--backend", default="auto", choices=["auto", "cuda", "cpu"])
    parser.add_argument("--tasks", type=int, help="default: a million on a GPU, 5,000 on the CPU")
    parser.add_argument("--seconds", type=float, default=1.0, help="roughly how long the Pool may take on a workload")
    parser.add_argument("--repeats", type=int, default=3, help="warm calls, of which the median counts")
    options = parser.parse_args()
    options.backend = pysnek.run_many("0", backend=options.backend).backend
    options.tasks = options.tasks or (1_000_000 if options.backend == "cuda" else 5000)

    print(f"{options.tasks:,} tasks on {options.backend}; the Pool has {CORES} processes. Times are in seconds.\n")
    print(HEADING)
    rows = []
    for path in options.workloads:
        rows.append(measure(path, options))
        print(rows[-1], flush=True)
    print()
    for kind in sorted({row.kind for row in rows}):
        mean = statistics.geometric_mean(row.pool / row.end_to_end for row in rows if row.kind == kind)
        print(f"{kind}: {mean:.1f} times the Pool, end to end (geometric mean)")
    sys.exit(0 if all(row.agrees for row in rows) else "some answers differ from CPython's")


if __name__ == "__main__":
    main()
