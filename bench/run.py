"""Times workloads on pysnek, on one CPython core and on a multiprocessing.Pool, and checks that the answers agree.

CPython runs an evenly spread sample of the inputs, sized by --seconds, and its time is scaled to all of them;
--seconds inf runs them all. PyPy runs as many as the Pool.

The first call compiles in the background, unless the disk cache has its code. The warm calls begin once that is ready.
"""

import argparse
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from pools import CORES, load, time_pool, timed

import pysnek

HERE = Path(__file__).parent
HEADING = """\
| workload | kind | one core | Pool | PyPy Pool | first call | kernel | end to end | Pool / end | PyPy / end | answers |
|---|---|--:|--:|--:|--:|--:|--:|--:|--:|---|"""


@dataclass
class Row:
    """Seconds for all the tasks."""

    name: str
    kind: str
    one_core: float
    pool: float
    first_call: float
    kernel: float
    end_to_end: float
    agrees: bool
    pypy: float | None = None

    def __str__(self) -> str:
        times = self.one_core, self.pool, self.pypy, self.first_call, self.kernel, self.end_to_end
        ratios = [seconds and seconds / self.end_to_end for seconds in (self.pool, self.pypy)]
        cells = [f"{number:.3g}" if number else "" for number in (*times, *ratios)]
        return f"| {self.name} | {self.kind} | {' | '.join(cells)} | {'equal' if self.agrees else 'DIFFERENT'} |"


def stride_for(count: int, seconds: float, seconds_per_task: float) -> int:
    """An odd stride, so as not to fall in step with the patterns of the inputs."""
    return int(count * seconds_per_task / seconds) | 1


def time_pypy(pypy: str, path: Path, count: int, sample_size: int) -> float:
    command = [pypy, HERE / "pools.py", path, str(sample_size)]
    return count * float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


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
        results = pysnek.run_many(workload.task, inputs, backend=options.backend, jit=options.jit)
        values = results.values()
        return time.perf_counter() - started, results.timings["kernel"], values[::stride] == expected

    runs = [call()]
    if options.jit:
        pysnek.run_many(workload.task, inputs[::stride], backend=options.backend, jit="wait")
    runs += [call() for _ in range(options.repeats)]
    seconds, kernel, _ = sorted(runs[1:])[(options.repeats - 1) // 2]
    agrees = all(run[2] for run in runs)
    pool = pool_seconds * count / len(expected)
    row = Row(path.stem, workload.KIND, per_task * count, pool, runs[0][0], kernel, seconds, agrees)
    if options.pypy:
        row.pypy = time_pypy(options.pypy, path, count, len(expected))
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    everything = [HERE / "integer_loop.py", *sorted(HERE.glob("workloads/*.py"))]
    parser.add_argument("workloads", nargs="*", type=Path, default=everything)
    parser.add_argument("--backend", default="auto", choices=["auto", "cuda", "cpu"])
    parser.add_argument("--tasks", type=int, help="default: a million on a GPU, 5,000 on the CPU")
    parser.add_argument("--seconds", type=float, default=1.0, help="roughly how long the Pool may take on a workload")
    parser.add_argument("--repeats", type=int, default=3, help="warm calls, of which the median counts")
    parser.add_argument("--pypy", help="the command for PyPy, to time a Pool of it too")
    parser.add_argument("--no-jit", dest="jit", action="store_false", help="time the interpreter alone")
    options = parser.parse_args()
    has_gpu = pysnek.run_many("0", backend=options.backend).backend == "cuda"
    options.tasks = options.tasks or (1_000_000 if has_gpu else 5000)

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
