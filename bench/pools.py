"""Times a workload on a multiprocessing.Pool. Run as a script, by any Python, it prints the seconds that a task takes.

A workload is a file with KIND, task(x) and inputs(n).
"""

from __future__ import annotations

import argparse
import importlib
import multiprocessing
import os
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def cpu_seconds(call: Callable[[], object]) -> float:
    start = time.process_time()
    call()
    return time.process_time() - start


def load(path: Path) -> ModuleType:
    sys.path.insert(0, str(path.parent))
    return importlib.import_module(path.stem)


def time_pool(task: Callable[[Any], Any], sample: Sequence[Any], warming: int = 8 * CORES) -> tuple[float, list[Any]]:
    """The workers have started, and have run so many tasks, before the clock does."""
    with multiprocessing.Pool(CORES) as pool:
        pool.map(task, sample[:warming], max(1, warming // (8 * CORES)))
        return timed(lambda: pool.map(task, sample, max(1, len(sample) // (16 * CORES))))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workload", type=Path)
    parser.add_argument("tasks", type=int)
    options = parser.parse_args()
    workload = load(options.workload)
    # A compiler that works at run time gets a whole pass to warm up in.
    print(time_pool(workload.task, workload.inputs(options.tasks), options.tasks)[0] / options.tasks)
