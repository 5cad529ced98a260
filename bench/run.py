"""Times workloads on pysnek, on one CPython core and on a multiprocessing.Pool, and checks that the answers agree.

CPython runs an evenly spread sample of the inputs, sized by --seconds, and its time is scaled to all of them;
--seconds inf runs them all. PyPy runs as many as the Pool.

Each stage is done for all the workloads before the next: CPython, the first calls, compiling, and the warm calls. A
first call compiles in the background, unless the disk cache has its code, and may overlap earlier ones' compilers.
"""

import argparse
import gc
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pools import CORES, load, time_pool, timed

import pysnek

HERE = Path(__file__).parent
_TASKS_TO_COMPILE_FOR = 2000
HEADING = """\
| workload | kind | one core | Pool | PyPy Pool | first call | kernel | end to end | Pool / end | PyPy / end | answers |
|---|---|--:|--:|--:|--:|--:|--:|--:|--:|---|"""


def stride_for(count: int, seconds: float, seconds_per_task: float) -> int:
    """An odd stride, so as not to fall in step with the patterns of the inputs."""
    return int(count * seconds_per_task / seconds) | 1


def time_pypy(pypy: str, path: Path, count: int, sample_size: int) -> float:
    command = [pypy, HERE / "pools.py", path, str(sample_size)]
    return count * float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


class Measurement:
    """Of one workload. The times are in seconds for all the tasks, or 0 if they were not measured."""

    def __init__(self, path: Path, options: argparse.Namespace) -> None:
        """Times CPython and PyPy."""
        self.name, self.options, workload = path.stem, options, load(path)
        self.kind, self.task, self.inputs = workload.KIND, workload.task, workload.inputs(options.tasks)
        gc.freeze()  # Otherwise each collection would visit the inputs of every workload.
        count, probe = len(self.inputs), self.inputs[:: len(self.inputs) // 50 or 1]
        per_task = timed(lambda: list(map(self.task, probe)))[0] / len(probe)
        sample = self.inputs[:: stride_for(count, min(options.seconds / 4, 0.5), per_task)]
        self.one_core = timed(lambda: list(map(self.task, sample)))[0] * count / len(sample)
        self.stride = stride_for(count, options.seconds * CORES, self.one_core / count)
        seconds, self.expected = time_pool(self.task, self.inputs[:: self.stride])
        self.pool = seconds * count / len(self.expected)
        self.pypy = time_pypy(options.pypy, path, count, len(self.expected)) if options.pypy else 0.0
        self.first_call, self.kernel, self.end_to_end, self.agrees = 0.0, 0.0, 0.0, True

    def time_call(self) -> tuple[float, float]:
        """Gives the time of the whole call, and of its kernel."""
        started = time.perf_counter()
        results = pysnek.run_many(self.task, self.inputs, backend=self.options.backend, jit=self.options.jit)
        values = results.values()
        seconds = time.perf_counter() - started
        self.agrees &= values[:: self.stride] == self.expected
        return seconds, results.timings["kernel"]

    def wait_for_code(self) -> None:
        sample = self.inputs[:: len(self.inputs) // _TASKS_TO_COMPILE_FOR | 1]
        pysnek.run_many(self.task, sample, backend=self.options.backend, jit=self.options.jit and "wait")

    def time_warm_calls(self) -> None:
        self.wait_for_code()
        runs = sorted(self.time_call() for _ in range(self.options.repeats))
        self.end_to_end, self.kernel = runs[(len(runs) - 1) // 2]

    def __str__(self) -> str:
        times = self.one_core, self.pool, self.pypy, self.first_call, self.kernel, self.end_to_end
        ratios = [seconds / self.end_to_end for seconds in (self.pool, self.pypy)]
        cells = [f"{number:.3g}" if number else "" for number in (*times, *ratios)]
        return f"| {self.name} | {self.kind} | {' | '.join(cells)} | {'equal' if self.agrees else 'DIFFERENT'} |"


def summary(rows: list[Measurement]) -> str:
    gains = [row.pool / row.end_to_end for row in rows]
    text = f"{statistics.geometric_mean(gains):.1f} times the Pool (geometric mean), and at least {min(gains):.1f}"
    if firsts := [row.pool / row.first_call for row in rows if row.first_call]:
        text += f"; {statistics.geometric_mean(firsts):.1f} on the first call"
    return text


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
    parser.add_argument("--warm-only", action="store_true", help="time no first calls")
    options = parser.parse_args()
    has_gpu = pysnek.run_many("0", backend=options.backend).backend == "cuda"
    options.tasks = options.tasks or (1_000_000 if has_gpu else 5000)

    print(f"{options.tasks:,} tasks on {options.backend}; the Pool has {CORES} processes. Times are in seconds.\n")
    rows = [Measurement(path, options) for path in options.workloads]
    for row in [] if options.warm_only else rows:
        row.first_call = row.time_call()[0]
    with ThreadPoolExecutor(max(1, CORES // 2)) as threads:
        list(threads.map(Measurement.wait_for_code, rows))
    print(HEADING)
    for row in rows:
        row.time_warm_calls()
        print(row, flush=True)
    print()
    for kind in sorted({row.kind for row in rows}):
        print(f"{kind}: {summary([row for row in rows if row.kind == kind])}")
    sys.exit(0 if all(row.agrees for row in rows) else "some answers differ from CPython's")


if __name__ == "__main__":
    main()
