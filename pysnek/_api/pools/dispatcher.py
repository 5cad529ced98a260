"""The thread that does a pool's work in the background. It gathers single calls into batches."""

import collections
import contextvars
import functools
import threading
import time
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

from pysnek._api.pools.runner import Batch, Failure, Runner, all_waiting
from pysnek._api.pools.snapshots import Snapshot
from pysnek._base import shared_modules
from pysnek._base.limits import Switch
from pysnek._serialize.copies import ATOMS, Copier

_QUIET_SECONDS, _MAX_GATHERING_SECONDS = 0.002, 0.25
_LARGEST_BATCH, _KEPT_SNAPSHOTS = 1 << 20, 64
_PACKED_IN_PYTHON = FunctionType, BuiltinFunctionType, MethodType, type, functools.partial
_PLAIN_DATA = {list, tuple, dict, set, *ATOMS}


@dataclass(slots=True)
class _Call:
    future: "Future[Any]"
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]
    snapshot: Snapshot | None  # None if it is no task, but runs on the host and starts tasks of its own


def _key(function: object) -> Hashable:
    """The same for two callables that do the same. Reading a method makes a new object each time."""
    return (id(function.__func__), id(function.__self__)) if type(function) is MethodType else id(function)


def _as_input(function: Callable[..., Any]) -> Callable[..., Any]:
    """The core would encode a callable instance as it is now. Inside a partial, it is packed from the snapshot."""
    return function if isinstance(function, _PACKED_IN_PYTHON) else functools.partial(function)


class Dispatcher:
    """Runs submitted calls on a thread that exists only while there is work."""

    def __init__(self, runner: Runner, daemon: bool) -> None:
        self.stop = Switch()
        self.interruption: BaseException | None = None  # the error of the calls that the switch stops, if they get one
        self._runner, self._daemon = runner, daemon
        self._queue: collections.deque[_Call] = collections.deque()
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._copier = Copier()
        self._snapshots: dict[Hashable, tuple[Snapshot, object]] = {}  # with their roots, by the roots' keys
        self._is_batch_closed = False  # the last batch left calls behind, which need not wait for others

    def _snapshot(self, function: object, others: Sequence[object]) -> Snapshot:
        if not self._queue:
            self._snapshots.clear()
            self._runner.tables.compare_next_time()
        key = id(function) if type(function) is FunctionType else _key(function)
        kept = self._snapshots.get(key := (key, *map(_key, others), None) if others else key)
        if kept is None or not kept[0].is_current():
            if len(self._snapshots) >= _KEPT_SNAPSHOTS:
                self._snapshots.clear()
            kept = self._snapshots[key] = self._runner.snapshot(function, *others), (function, others)
        return kept[0]

    def submit(
        self, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any], done: Any = None
    ) -> "Future[Any]":
        """Submits a call as a task. It will see its arguments and its globals as they are now."""
        others: Sequence[object] = ()
        given = (*arguments, *keywords.values()) if keywords else arguments
        for value in given:
            if type(value) not in ATOMS:
                others = [item if callable(item) else type(item) for item in given if type(item) not in _PLAIN_DATA]
                arguments = self._copier.one(given)
                if keywords:
                    count = len(given) - len(keywords)
                    arguments, keywords = arguments[:count], dict(zip(keywords, arguments[count:], strict=True))
                break
        return self._enqueue(_Call(Future(), function, arguments, keywords, self._snapshot(function, others)), done)

    def submit_job(self, job: Callable[..., Any], *arguments: Any, done: Any) -> None:
        """Submits a function to be run on the host, on the dispatcher's thread."""
        self._enqueue(_Call(Future(), job, arguments, {}, None), done)

    def _enqueue(self, call: _Call, done: Any) -> "Future[Any]":
        if done is not None:
            call.future.add_done_callback(done)
        with self._lock:
            self._queue.append(call)
            if self._thread is None:
                work = functools.partial(contextvars.copy_context().run, self._work)  # for decimal's context
                self._thread = threading.Thread(target=work, name="pysnek pool", daemon=self._daemon)
                self._thread.start()
        return call.future

    def take_waiting(self) -> "list[Future[Any]]":
        with self._lock:
            futures = [call.future for call in self._queue]
            self._queue.clear()
        return futures

    def join(self) -> None:
        while (thread := self._thread) not in (None, threading.current_thread()) and thread is not None:
            thread.join()

    def _gather(self) -> tuple[list[_Call], Snapshot]:
        """Waits while calls keep coming, and takes those that can run together.

        If it takes none, the thread must end.
        """
        seen, deadline = 0, time.monotonic() + _MAX_GATHERING_SECONDS
        while not self._is_batch_closed and seen < len(self._queue) < _LARGEST_BATCH and time.monotonic() < deadline:
            seen = len(self._queue)
            time.sleep(_QUIET_SECONDS)
        queue, calls, merged, absorbed = (
            self._queue,
            list[_Call](),
            Snapshot(self._runner.tables),
            set[Snapshot](),
        )
        with self._lock:
            while queue and len(calls) < _LARGEST_BATCH and (snapshot := queue[0].snapshot) is not None:
                if snapshot not in absorbed and not merged.absorb(snapshot):
                    break
                absorbed.add(snapshot)
                calls.append(queue.popleft())
            if queue and not calls:
                calls.append(queue.popleft())
            self._is_batch_closed = bool(queue)
            if not calls:
                self._thread, self._snapshots, self._copier = None, {}, Copier()
        return calls, merged

    def _work(self) -> None:
        while (taken := self._gather())[0]:
            calls = [call for call in taken[0] if call.future.set_running_or_notify_cancel()]
            try:
                if calls and calls[0].snapshot is not None:
                    self._run_tasks(calls, taken[1])
                elif calls:
                    calls[0].future.set_result(calls[0].function(*calls[0].arguments))
            except BaseException as problem:
                self._fail(calls, self.interruption if self.stop.is_on else problem)
            else:
                self._fail(calls, self.interruption)

    def _fail(self, calls: list[_Call], error: BaseException | None) -> None:
        for call in calls if error is not None else ():
            if not call.future.done():
                call.future.set_exception(error)

    def _run_tasks(self, calls: list[_Call], snapshot: Snapshot) -> None:
        def deliver(places: Sequence[int], outcomes: list[Any]) -> None:
            for place, outcome in zip(places, outcomes, strict=True):
                if type(outcome) is Failure:
                    calls[place].future.set_exception(outcome.error)
                else:
                    calls[place].future.set_result(outcome)

        key = _key(function := calls[0].function)
        items: list[Any] = [call.arguments for call in calls]
        if any(call.function is not function and _key(call.function) != key or call.keywords for call in calls):
            items = [(_as_input(call.function), call.arguments, call.keywords) for call in calls]
            function = shared_modules.calls().call
        first = self._runner.take_indices(len(items))
        self._runner.run_each(
            Batch(function, items, True, first, self.stop, deliver, False, snapshot, all_waiting(items))
        )
