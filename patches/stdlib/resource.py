"""The stack limit, which scripts raise before a deep recursion. It has no effect, since frames are in the heap."""

from __future__ import annotations

from _runtime import Unsupported, lacking

error, RLIM_INFINITY, RUSAGE_SELF = OSError, -1, 0
RLIMIT_CPU, RLIMIT_FSIZE, RLIMIT_DATA, RLIMIT_STACK, RLIMIT_CORE, RLIMIT_RSS, RLIMIT_NPROC, RLIMIT_NOFILE = range(8)
RLIMIT_MEMLOCK, RLIMIT_AS = 8, 9
getrusage = lacking("resource.getrusage")
_limits = {RLIMIT_STACK: (RLIM_INFINITY, RLIM_INFINITY)}


def getrlimit(resource: int, /) -> tuple[int, int]:
    if resource not in _limits:
        raise Unsupported("a resource limit other than RLIMIT_STACK; use max_steps or max_heap")
    return _limits[resource]


def setrlimit(resource: int, limits: tuple[int, int], /) -> None:
    getrlimit(resource)
    soft, hard = limits
    _limits[resource] = soft, hard
