"""Brings daemon threads out of a GPU's context before Python exits.

CPython ends a daemon thread wherever it happens to be, and PyCUDA aborts the process if a thread ends in a context.
"""

import atexit
import contextlib
import os
import threading
import time
from collections.abc import Iterator

_LONGEST_WAIT_SECONDS = 5.0  # for a thread that is blocked, as in a host function
_users: list[int] = []  # each thread, once for each time that it has entered
_exiting_thread: int | None = None


def leave_if_exiting() -> None:
    """Ends the calling daemon thread if Python is exiting. It raises SystemExit, which prints no message."""
    if _exiting_thread is not None and _exiting_thread != threading.get_ident():
        raise SystemExit


@contextlib.contextmanager
def delaying_exit() -> Iterator[None]:
    """Keeps Python from exiting during the block. The code inside must call leave_if_exiting() whenever it waits."""
    _users.append(thread := threading.get_ident())
    try:
        leave_if_exiting()
        yield
    finally:
        with contextlib.suppress(ValueError):  # A forked process starts with an empty list.
            _users.remove(thread)


class _LastExitHandler:
    """Waits for the daemon threads after every other exit handler has run, since those may still need them.

    It relies on atexit dropping its handlers only once it has called them all.
    """

    _was_called = False

    def __call__(self) -> None:
        self._was_called = True

    def __del__(self) -> None:
        global _exiting_thread
        if self._was_called:
            _exiting_thread, deadline = threading.get_ident(), time.monotonic() + _LONGEST_WAIT_SECONDS
            while set(_users) - {_exiting_thread} and time.monotonic() < deadline:
                time.sleep(0.001)


atexit.register(_LastExitHandler())
os.register_at_fork(after_in_child=_users.clear)
