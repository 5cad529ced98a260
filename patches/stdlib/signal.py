"""Lets modules such as unittest import `signal`. A task receives no signals."""

from __future__ import annotations

from _runtime import Any, Unsupported

SIG_DFL, SIG_IGN, SIGINT, SIGALRM, SIGTERM = 0, 1, 2, 14, 15


def signal(number: int, handler: Any, /) -> Any:
    raise Unsupported("signal.signal()")


def getsignal(number: int, /) -> int:
    return SIG_DFL
