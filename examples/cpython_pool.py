"""What the genetic search is timed against: a pool of CPython processes, with an alarm for endless programs.

It isolates nothing, so give it only programs that you trust. The example makes its own.
"""

import multiprocessing
import os
import signal
import time
from collections.abc import Callable, Sequence
from typing import Any

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class OutOfTime(Exception):
    pass


def _interrupt(*_: object) -> None:
    raise OutOfTime


def call_within(seconds: float, function: Callable[..., Any], *arguments: object) -> Any:
    """Gives None if the function fails, or uses more of the processor's time than that."""
    signal.signal(signal.SIGVTALRM, _interrupt)
    try:
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
            return function(*arguments)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except Exception:
        return None


def timed_map(function: Callable[[Any], Any], items: Sequence[Any]) -> tuple[float, list[Any]]:
    """The workers are spawned, as a fork cannot follow CUDA's start, and are warm before the clock starts."""
    with multiprocessing.get_context("spawn").Pool(CORES) as pool:
        pool.map(function, items[: 4 * CORES], 1)
        started = time.perf_counter()
        answers = pool.map(function, items, max(1, len(items) // (16 * CORES)))
        return time.perf_counter() - started, answers
