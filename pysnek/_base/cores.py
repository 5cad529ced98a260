"""How many of the CPU's cores this process may use."""

import contextlib
import functools
import math
import os
from collections.abc import Iterator
from pathlib import Path

from pysnek import _core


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


@contextlib.contextmanager
def host_threads_limited(count: int) -> Iterator[None]:
    """In this context, the calling thread shares its packing, copying and compiling among at most so many threads."""
    outer = _core.limit_threads(min(count, usable_cores()))
    try:
        yield
    finally:
        _core.limit_threads(outer)


# The core reads the affinity itself.
if math.isfinite(container_quota()):
    _core.set_core_quota(math.ceil(container_quota()))
