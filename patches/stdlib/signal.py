"""Signals. The only one that a task can receive is its own alarm, whose clock is that of time.process_time()."""

from __future__ import annotations

import sys
from time import _NANOSECONDS_A_STEP

from _runtime import Any, Callable, Unsupported, as_index, frame_at, set_alarm

SIG_DFL, SIG_IGN, SIGINT, SIGALRM, SIGTERM, SIGPIPE = 0, 1, 2, 14, 15, 13
ITIMER_REAL = 0
_STEPS_A_SECOND = 10**9 // _NANOSECONDS_A_STEP
_LONGEST_STEPS = 1 << 58


def default_int_handler(number: int, frame: Any, /) -> None:
    raise KeyboardInterrupt


_handlers = {SIGINT: default_int_handler, SIGPIPE: SIG_IGN}
_interval = 0.0


def getsignal(number: int, /) -> Any:
    if not 0 < as_index(number) < 65:
        raise ValueError("signal number out of range")
    return _handlers.get(number, SIG_DFL)


def signal(number: int, handler: Any, /) -> Any:
    previous = getsignal(number)
    if not callable(handler) and handler not in (SIG_DFL, SIG_IGN):
        raise TypeError("signal handler must be signal.SIG_IGN, signal.SIG_DFL, or a callable object")
    _handlers[number] = handler
    return previous


def _steps(seconds: float) -> int:
    return min(max(round(seconds * _STEPS_A_SECOND), 1), _LONGEST_STEPS) if seconds else 0


def setitimer(which: int, seconds: float, interval: float = 0.0, /) -> tuple[float, float]:
    global _interval
    if which != ITIMER_REAL or seconds < 0 or interval < 0:
        raise Unsupported("a timer other than ITIMER_REAL, or one with a negative time")
    previous, _interval = _interval, float(interval) if seconds else 0.0
    return set_alarm(_steps(seconds)) / _STEPS_A_SECOND, previous


def alarm(seconds: int, /) -> int:
    left = setitimer(ITIMER_REAL, as_index(seconds))[0]
    return max(round(left), 1) if left else 0


def _deliver() -> None:
    handler, interrupted = getsignal(SIGALRM), frame_at(1) and sys._getframe(1)
    set_alarm(_steps(_interval))
    if handler == SIG_DFL:
        __import__("os")._exit(128 + SIGALRM)
    elif handler != SIG_IGN:
        handler(SIGALRM, interrupted)


def _sleep(wait: Callable, nanoseconds: int) -> None:
    """Calls `wait` with parts of the time. In between, it delivers the alarms that are due."""
    while 0 < (left := set_alarm(0) * _NANOSECONDS_A_STEP) <= nanoseconds:
        wait(left)
        nanoseconds -= left
        _deliver()
    wait(nanoseconds)
    if left:
        set_alarm(_steps((left - nanoseconds) / 1e9))
