"""Stops the caller's own code, such as a __hash__, if it does not return while a result is rebuilt."""

import ctypes
import sys
import threading
from types import FrameType
from typing import Self

from pysnek._base.errors import ResultError
from pysnek._base.origins import PACKAGE

_SHORTEST_SECONDS, _POLL_SECONDS = 0.5, 0.05
_active = threading.local()


class _Overdue(BaseException):
    """It is no Exception, so that the interrupted code is unlikely to catch it."""


def _raise_in(thread: int, kind: type[BaseException] | None) -> None:
    """None withdraws an exception that has not been raised yet."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), kind and ctypes.py_object(kind))


def expect_foreign_code() -> None:
    """Call this before the decoder may run code that is not pysnek's. Only then does a watchdog start its thread."""
    if (watchdog := getattr(_active, "watchdog", None)) is not None:
        watchdog.start()


class Watchdog:
    """A context in which no single call of such code may take much longer than `seconds`.

    The `with` statement must be in the frame that calls the decoder.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds, self._watched = max(seconds, _SHORTEST_SECONDS), threading.get_ident()
        self._lock, self._done = threading.Lock(), threading.Event()
        self._is_started, self._culprit = False, ""

    def __enter__(self) -> Self:
        self._entry: FrameType | None = sys._getframe(1)
        self._outer, _active.watchdog = getattr(_active, "watchdog", None), self
        return self

    def start(self) -> None:
        if not self._is_started:
            self._is_started = True
            threading.Thread(target=self._watch, name="pysnek watchdog", daemon=True).start()

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        _active.watchdog = self._outer
        with self._lock:
            self._done.set()
            self._entry = None
            if self._culprit:
                _raise_in(self._watched, None)
        if kind is _Overdue:
            raise ResultError(
                f"{self._culprit} did not return within the timeout as the task's value was rebuilt"
            ) from None

    def _foreign_call(self) -> FrameType | None:
        """The outermost frame of other code that the decoder has called. An import is never interrupted."""
        frame, found = sys._current_frames().get(self._watched), None
        while frame is not None and frame is not self._entry:
            if frame.f_code.co_filename.startswith("<frozen importlib"):
                return None
            if not frame.f_code.co_filename.startswith(str(PACKAGE) + "/"):
                found = frame
            frame = frame.f_back
        return found if frame is not None else None

    def _watch(self) -> None:
        last = None
        while not self._done.wait(self._seconds if last is not None else _POLL_SECONDS):
            with self._lock:
                call = None if self._done.is_set() else self._foreign_call()
                if call is not None and call is last:
                    self._culprit = call.f_code.co_qualname
                    _raise_in(self._watched, _Overdue)
            last = call
