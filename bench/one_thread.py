"""Times workloads on one CPU thread with compiling off, beside CPython. The times are CPU times, the least of five."""

import argparse
import statistics
from pathlib import Path
from types import ModuleType

from pools import cpu_seconds, load

import pysnek


def speed_of(workload: ModuleType, count: int) -> float:
    inputs = workload.inputs(count)

    def on_pysnek() -> pysnek.Results:
        return pysnek.run_many(workload.task, inputs, backend="cpu", threads=1, jit=False)

    def on_cpython() -> list:
        return [workload.task(item) for item in inputs]

    results = on_pysnek()
    assert results.values() == on_cpython()
    theirs, ours = map(min, zip(*[(cpu_seconds(on_cpython), cpu_seconds(on_pysnek)) for _ in range(5)], strict=True))
    steps = statistics.mean(result.steps for result in results)
    print(f"{workload.__name__:22} {workload.KIND:8} {theirs / ours:5.2f} times CPython, {steps:8.0f} steps a task")
    return theirs / ours


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=sorted(Path(__file__).parent.glob("workloads/*.py")))
    parser.add_argument("--tasks", type=int, default=60)
    options = parser.parse_args()
    workloads = [load(path) for path in options.paths]
    for label, uses_numpy in ("without NumPy", False), ("with NumPy", True):
        if speeds := [speed_of(each, options.tasks) for each in workloads if (each.KIND == "numpy") == uses_numpy]:
            print(f"{label}: geometric mean {statistics.geometric_mean(speeds):.2f}, least {min(speeds):.2f}")


if __name__ == "__main__":
    main()
