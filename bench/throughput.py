"""Times workloads from one task to ten million, beside a Pool, and plots tasks a second. It needs a GPU and Matplotlib.

Above --pool-tasks the Pool's speed is taken to stay as it is there.
"""

import argparse
import multiprocessing
import statistics
from pathlib import Path
from types import ModuleType

import matplotlib.pyplot as plt
from pools import CORES, load, timed

import pysnek
from pysnek._runtime.backends import choose_backend

WORKLOADS = [Path(__file__).parent / "workloads" / f"{name}.py" for name in ("oscillator", "blackjack", "access_log")]
COUNTS = [1, 10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000, 300_000, 1_000_000, 10_000_000]


def free_bytes() -> int:
    machine = choose_backend("cuda").machine
    with machine.in_use():
        return machine.free_bytes()


def pool_seconds(workload: ModuleType, most: int) -> list[float]:
    times = []
    with multiprocessing.get_context("spawn").Pool(CORES) as pool:
        pool.map(workload.task, workload.inputs(64 * CORES), 1)
        for count in COUNTS:
            inputs = workload.inputs(min(count, most))
            if count <= most or not times:
                chunk = max(1, len(inputs) // (16 * CORES))
                runs = [
                    timed(lambda i=inputs, c=chunk: pool.map(workload.task, i, c))[0]
                    for _ in range(3 if count < 3000 else 1)
                ]
                each = statistics.median(runs) / len(inputs)
            times.append(each * count)
    return times


def gpu_seconds(workload: ModuleType, count: int) -> float:
    inputs = workload.inputs(count)
    runs = [
        timed(lambda: pysnek.run_many(workload.task, inputs, backend="cuda").values())
        for _ in range(1 if count > 10**6 else 3)
    ]
    assert runs[0][1][-1] == workload.task(inputs[-1])
    return statistics.median(seconds for seconds, _ in runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", type=Path, default=Path("throughput.svg"))
    parser.add_argument("--pool-tasks", type=int, default=30_000)
    options = parser.parse_args()
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "pysnek"})
    figure, axes = plt.subplots(figsize=(7, 4), layout="constrained")
    at_first = free_bytes()
    print("| workload | ahead of the Pool from | 1 million tasks | 10 million | device memory after each |")
    print("|---|--:|--:|--:|--:|")
    for number, workload in enumerate(map(load, WORKLOADS)):
        pool, ours, used = pool_seconds(workload, options.pool_tasks), [], []
        for count in COUNTS:
            ours.append(gpu_seconds(workload, count))
            used.append((at_first - free_bytes()) / 1e9)
        ahead = next(place for place in range(len(COUNTS)) if all(map(float.__lt__, ours[place:], pool[place:])))
        cells = f"{COUNTS[ahead]:,} tasks | {ours[-2]:.2f} s | {ours[-1]:.2f} s | {used[-2]:.1f} GB, {used[-1]:.1f} GB"
        print(f"| {workload.__name__} | {cells} |", flush=True)
        for times, style, name in ((ours, "-", "pysnek"), (pool, "--", "Pool")):
            rates = [count / seconds for count, seconds in zip(COUNTS, times, strict=True)]
            axes.loglog(COUNTS, rates, f"C{number}{style}", label=f"{workload.__name__}, {name}")
        axes.loglog(COUNTS[ahead], COUNTS[ahead] / ours[ahead], f"C{number}o")
    axes.set(xlabel="tasks in the call (a dot marks where pysnek is first ahead)", ylabel="tasks a second")
    axes.legend(fontsize="small")
    axes.grid(alpha=0.3)
    figure.savefig(options.plot, metadata={"Date": None})


if __name__ == "__main__":
    main()
