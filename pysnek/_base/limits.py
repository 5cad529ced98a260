"""The limits of a call: its steps, memory, output and time, and the cores that it may use."""

import contextlib
import functools
import math
import os
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path

from pysnek._base.shared import LARGEST_HEAP_WORDS, UNLIMITED_STEPS

# Compiling and importing are not a program's own work, so they may take this many steps even if `max_steps` is less.
SETUP_STEPS = 1_000_000_000
_SECONDS_BETWEEN_POLLS = 0.05  # how often a call that waits for a lock looks at its Switch


@dataclass(eq=False)
class Switch:
    """A flag with which another thread stops a call, as if its timeout had come."""

    is_on: bool = False


@dataclass(frozen=True)
class Limits:
    steps: int = UNLIMITED_STEPS
    heap_words: int = LARGEST_HEAP_WORDS
    deadline: float = math.inf  # on the clock of time.monotonic()
    stdout: int = 0  # characters; 0 for no limit
    result_words: int | None = None  # None also lifts the limit on all results together
    stop: Switch = field(default_factory=Switch, compare=False)

    def seconds_left(self) -> float:
        return -math.inf if self.stop.is_on else self.deadline - time.monotonic()

    def acquire(self, lock: threading.Lock) -> bool:
        """Waits behind other threads' calls, and says whether the lock came before the timeout."""
        if lock.acquire(blocking=False):
            return True
        while (left := self.seconds_left()) > 0:
            if lock.acquire(timeout=min(left, _SECONDS_BETWEEN_POLLS)):
                return True
        return False

    def for_setup(self) -> "Limits":
        return Limits(max(self.steps, SETUP_STEPS), deadline=self.deadline, stop=self.stop)


def _quota_in(folder: Path) -> float:
    """How many cores' worth of time a control group may have. Version 2 has one file for this, and version 1 two."""
    for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
        with contextlib.suppress(OSError, ValueError):
            quota, period = map(int, " ".join((folder / name).read_text() for name in names).split())
            return quota / period if quota > 0 else math.inf
    return math.inf


@functools.cache
def container_quota(groups: Path = Path("/proc/self/cgroup"), root: Path = Path("/sys/fs/cgroup")) -> float:
    """The lowest quota of the process's control group and those above it."""
    folders = []
    with contextlib.suppress(OSError):
        for _, controllers, path in (line.split(":", 2) for line in groups.read_text().splitlines()):
            if not controllers or "cpu" in controllers.split(","):
                own = Path(path.lstrip("/"))
                folders += [root / controllers / part for part in (own, *own.parents)]
    return min(map(_quota_in, folders), default=math.inf)


def usable_cores() -> int:
    """Those that the process's affinity and its container's quota allow."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return math.ceil(min(cores, container_quota()))
