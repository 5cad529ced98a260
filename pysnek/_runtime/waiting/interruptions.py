"""Delays Ctrl-C during a slice, when the host's copy of the Job is out of date."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator
from types import FrameType


class Interruptions:
    def __init__(self) -> None:
        self._holding, self._held = False, False
        self._handler: Callable[[int, FrameType | None], object] | None = None

    @contextlib.contextmanager
    def watched(self) -> Iterator[None]:
        handler = signal.getsignal(signal.SIGINT)
        if threading.current_thread() is not threading.main_thread() or not callable(handler):
            yield
            return
        self._handler = handler
        signal.signal(signal.SIGINT, self._receive)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, handler)

    def _receive(self, number: int, frame: FrameType | None) -> None:
        self._held = self._holding
        if not self._holding and self._handler is not None:
            self._handler(number, frame)

    def hold(self) -> None:
        self._holding = True

    def release(self) -> None:
        self._holding = False
        if self._held:
            self._receive(signal.SIGINT, None)
