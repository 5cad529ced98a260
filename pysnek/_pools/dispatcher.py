"""The thread that does a pool's work in the background. It gathers single calls into batches."""

import collections
import contextvars
import functools
import itertools
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any, NamedTuple

from .. import _twins
from .._images import Switch
from .runner import Failure, Runner

_QUIET_SECONDS, _MOST_GATHERING_SECONDS = 0.002, 0.25
_LARGEST_BATCH = 1 << 20


class _Call(NamedTuple):
    future: "Future[Any]"
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]
    is_task: bool  # else it runs on the host, and starts tasks of its own


class Dispatcher:
    """Its thread lasts only while there is work."""

    def __init__(self, runner: Runner, daemon: bool) -> None:
        self.stop = Switch()
        self._runner, self._daemon = runner, daemon
        self._queue: collections.deque[_Call] = collections.deque()
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None

    def submit(
        self,
        function: Any,
        arguments: tuple[Any, ...],
        keywords: dict[str, Any],
        is_task: bool = True,
        done: Any = None,
    ) -> "Future[Any]":
        future: Future[Any] = Future()
        if done is not None:
            future.add_done_callback(done)
        with self._lock:
            self._queue.append(_Call(future, function, arguments, keywords, is_task))
            if self._thread is None:
                work = functools.partial(contextvars.copy_context().run, self._work)  # for decimal's context
                self._thread = threading.Thread(target=work, name="pysnek pool", daemon=self._daemon)
                self._thread.start()
        return future

    def take_waiting(self) -> "list[Future[Any]]":
        with self._lock:
            futures = [call.future for call in self._queue]
            self._queue.clear()
        return futures

    def join(self) -> None:
        while (thread := self._thread) not in (None, threading.current_thread()) and thread is not None:
            thread.join()

    def _gather(self) -> list[_Call]:
        """Waits while calls keep coming. With none, the thread must end."""
        seen, deadline = 0, time.monotonic() + _MOST_GATHERING_SECONDS
        while seen < len(self._queue) < _LARGEST_BATCH and time.monotonic() < deadline:
            seen = len(self._queue)
            time.sleep(_QUIET_SECONDS)
        with self._lock:
            if not self._queue:
                self._thread = None
                return []
            tasks = itertools.takewhile(lambda call: call.is_task, itertools.islice(self._queue, _LARGEST_BATCH))
            return [self._queue.popleft() for _ in range(max(1, len(list(tasks))))]

    def _work(self) -> None:
        while taken := self._gather():
            calls = [call for call in taken if call.future.set_running_or_notify_cancel()]
            try:
                if calls and calls[0].is_task:
                    self._run_tasks(calls)
                elif calls:
                    calls[0].future.set_result(calls[0].function(*calls[0].arguments))
            except BaseException as problem:
                for call in calls:
                    if not call.future.done() and not self.stop.is_on:
                        call.future.set_exception(problem)

    def _run_tasks(self, calls: list[_Call]) -> None:
        def deliver(places: Sequence[int], outcomes: list[Any]) -> None:
            for place, outcome in zip(places, outcomes, strict=True):
                if type(outcome) is Failure:
                    calls[place].future.set_exception(outcome.error)
                else:
                    calls[place].future.set_result(outcome)

        function = calls[0].function
        items: list[Any] = [call.arguments for call in calls]
        if any(call.function is not function or call.keywords for call in calls):
            function, items = _twins.calls().call, [call[1:4] for call in calls]
        first = self._runner.take_indices(len(items))
        self._runner.run_each(function, items, True, first, self.stop, deliver, in_order=False)
