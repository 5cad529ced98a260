"""The threads that do a pool's work in the background. They gather single calls into batches.

One thread at a time, the gatherer, waits for calls and for a free thread of the CPU. When it has taken a batch it runs
that, and another thread becomes the gatherer. So batches start in order, and none waits for an earlier one to end.
A caller that would only wait for an idle pool runs its call itself.
"""

import collections
import contextvars
import functools
import threading
import time
from collections.abc import Callable, Hashable, Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any, Protocol, cast

from pysnek._api.pools.batches import Batch, Failure, all_waiting
from pysnek._api.pools.common_parts import callable_key
from pysnek._api.pools.runner import Runner
from pysnek._api.snapshots.snapshot import Snapshot
from pysnek._base import shared_modules
from pysnek._base.limits import Switch
from pysnek._serialize.copies import ATOMS, Copier
from pysnek._serialize.results.output import Piece, pass_on

# A caller that is in a burst of submissions takes the GIL during a pause of this length, and submits more.
_QUIET_SECONDS = 0.0001
# The first calls of a burst start soon. Each later batch gathers for twice as long, since a GPU needs large ones.
_MIN_GATHERING_SECONDS, _MAX_GATHERING_SECONDS = 0.004, 0.25
_IDLE_SECONDS = 0.02  # for which the gatherer stays when there are no calls
_LARGEST_BATCH, _KEPT_SNAPSHOTS = 1 << 20, 64
_PACKED_IN_PYTHON = FunctionType, BuiltinFunctionType, MethodType, type, functools.partial
_PLAIN_DATA = {list, tuple, dict, set, *ATOMS}


class Promise(Protocol):
    """The part of a Future that the dispatcher uses."""

    def set_running_or_notify_cancel(self) -> bool: ...
    def set_result(self, result: Any) -> None: ...
    def set_exception(self, exception: BaseException | None) -> None: ...
    def done(self) -> bool: ...


class Withdrawable(Protocol):
    """What the futures of a dispatcher that is drained must have too."""

    def withdraw(self) -> None: ...


@dataclass(slots=True)
class _Call:
    future: Promise
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]
    snapshot: Snapshot | None  # None if it is no task, but runs on the host and starts tasks of its own


def _as_input(function: Callable[..., Any]) -> Callable[..., Any]:
    """The core would encode a callable instance as it is now. Inside a partial, it is packed from the snapshot."""
    return function if isinstance(function, _PACKED_IN_PYTHON) else functools.partial(function)


def _binds_only_atoms(function: "functools.partial[Any]") -> bool:
    """Such a partial is best taken apart. Then the next one, with other values, shares its snapshot and its image."""
    return all(type(value) in ATOMS for value in (*function.args, *function.keywords.values()))


class Dispatcher:
    """Runs submitted calls on threads that exist only while there is work."""

    def __init__(self, runner: Runner, daemon: bool) -> None:
        self.stop = Switch()
        self.interruption: BaseException | None = None  # the error of the calls that the switch stops, if they get one
        self.drain = Switch()  # Once it is on, the calls of running batches that have not started are withdrawn.
        self._runner, self._daemon = runner, daemon
        self._queue: collections.deque[_Call] = collections.deque()
        self._lock = threading.Lock()
        self._changed = threading.Condition(self._lock)
        self._threads: set[threading.Thread] = set()
        self._has_gatherer = self._is_joined = False
        self._context = contextvars.Context()  # of the first call in the queue, for decimal's sake
        self._finishing = threading.RLock()  # is held while futures are finished, so that their callbacks never overlap
        self._caller_turn = threading.RLock()  # is held by a caller that runs its own call
        self._copier = Copier()
        self._snapshots: dict[Hashable, tuple[Snapshot, object]] = {}  # with their roots, by the roots' keys
        self._is_batch_closed = False  # the last batch left calls behind, which need not wait for others
        self._gathering_seconds = _MIN_GATHERING_SECONDS

    def _snapshot(self, function: object, others: Sequence[object]) -> Snapshot:
        if not self._queue:
            self._snapshots.clear()
            self._runner.tables.compare_next_time()
        key = id(function) if type(function) is FunctionType else callable_key(function)
        kept = self._snapshots.get(key := (key, *map(callable_key, others), None) if others else key)
        if kept is None or not kept[0].is_current():
            if len(self._snapshots) >= _KEPT_SNAPSHOTS:
                self._snapshots.clear()
            kept = self._snapshots[key] = self._runner.snapshot(function, *others), (function, others)
        return kept[0]

    def submit(self, future: Promise, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        """Submits a call as a task. It will see its arguments and its globals as they are now."""
        self._enqueue(self._call(future, function, arguments, keywords))

    def run_or_submit(self, future: Promise, function: Any, arguments: Any, keywords: dict[str, Any]) -> None:
        """Does what submit() does, but runs the call on this thread if the pool is idle. That saves waking two."""
        call = self._call(future, function, arguments, keywords)
        if self._queue or not self._take_caller_turn():
            return self._enqueue(call)
        try:
            with self._runner.threads.reserve(self.stop):
                contextvars.copy_context().run(self._run, [call], call.snapshot)
        finally:
            self._caller_turn.release()
        if not self._has_gatherer:
            self._forget_submissions()

    def run_if_alone(self, future: Promise) -> None:
        """Runs a submitted call on this thread, if it has not started and the pool has nothing else to do."""
        if len(self._queue) != 1 or not self._take_caller_turn():
            return
        try:
            with self._lock:
                if len(self._queue) != 1 or self._queue[0].future is not future:
                    return
                context, call = self._context.copy(), self._queue.popleft()
            with self._runner.threads.reserve(self.stop):
                context.run(self._run, [call], call.snapshot)
        finally:
            self._caller_turn.release()

    def _take_caller_turn(self) -> bool:
        """It fails if any batch is running or about to."""
        threads = self._runner.threads
        return not (threads.reservations or threads.waiting) and self._caller_turn.acquire(blocking=False)

    def _forget_submissions(self) -> None:
        self._snapshots, self._copier = {}, Copier()

    def _call(self, future: Promise, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> _Call:
        if type(function) is functools.partial and _binds_only_atoms(function):
            function, arguments, keywords = function.func, function.args + arguments, function.keywords | keywords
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
        return _Call(future, function, arguments, keywords, self._snapshot(function, others))

    def submit_job(self, job: Callable[..., Any], *arguments: Any, done: Any) -> None:
        """Submits a function to be run on the host, on one of the dispatcher's threads. `done` gets its Future."""
        future: Future[Any] = Future()
        if done is not None:
            future.add_done_callback(done)
        self._enqueue(_Call(future, job, arguments, {}, None))

    def _enqueue(self, call: _Call) -> None:
        with self._lock:
            self._queue.append(call)
            if len(self._queue) == 1:
                self._context = contextvars.copy_context()
                self._changed.notify()
            if not self._has_gatherer:
                self._start_gatherer()

    def _start_gatherer(self) -> None:
        """Call it with the lock."""
        thread = threading.Thread(target=self._work, name="pysnek pool", daemon=self._daemon)
        try:
            thread.start()
        except RuntimeError:  # No thread can start while Python exits. One that is running a batch will come back.
            if not self._threads:
                raise
        else:
            self._threads.add(thread)
            self._has_gatherer = True

    def take_waiting(self) -> list[Any]:
        with self._lock:
            futures = [call.future for call in self._queue]
            self._queue.clear()
        return futures

    def join(self) -> None:
        """A callback or a host function that calls this does not wait, since other batches may be waiting for it."""
        while self._runner.threads.own_reservation is None:
            with self._lock:
                self._is_joined, thread = True, next(iter(self._threads), None)
                self._changed.notify()
            if thread is None:
                with self._caller_turn:
                    return
            thread.join()

    def _work(self) -> None:
        # A lone call starts at once. But a new thread has interrupted its submitter, which may have more.
        is_new = True
        while self._wait_for_calls():
            self._wait_for_burst_to_end(0 if is_new else 1)
            is_new = False
            with self._runner.threads.reserve(self.stop):
                self._context.copy().run(self._run, *self._take_batch())
            with self._lock:
                if self._has_gatherer:
                    return self._threads.remove(threading.current_thread())
                self._has_gatherer = True

    def _wait_for_calls(self) -> bool:
        """If none come, the thread must end."""
        with self._lock:
            self._changed.wait_for(lambda: self._queue or self._is_joined, _IDLE_SECONDS)
            if not self._queue:
                self._threads.remove(threading.current_thread())
                self._has_gatherer = False
                self._forget_submissions()
            return self._has_gatherer

    def _wait_for_burst_to_end(self, seen: int) -> None:
        """Waits while calls keep coming, if the queue has more than so many."""
        deadline = time.monotonic() + self._gathering_seconds
        while not self._is_batch_closed and seen < len(self._queue) < _LARGEST_BATCH:
            if time.monotonic() > deadline:
                self._gathering_seconds = min(2 * self._gathering_seconds, _MAX_GATHERING_SECONDS)
                return
            seen = len(self._queue)
            time.sleep(_QUIET_SECONDS)
        self._gathering_seconds = _MIN_GATHERING_SECONDS

    def _take_batch(self) -> tuple[list[_Call], Snapshot | None]:
        """Takes the first calls, as far as they can run together, and leaves the rest to a new gatherer."""
        queue = self._queue
        with self._lock:
            calls = [queue.popleft()] if queue else []
            first = merged = calls[0].snapshot if calls else None
            absorbed = {first}
            while merged and queue and len(calls) < _LARGEST_BATCH and (snapshot := queue[0].snapshot):
                if snapshot not in absorbed:
                    merged = merged.extensible() if merged is first else merged
                    if not merged.absorb(snapshot):
                        break
                    absorbed.add(snapshot)
                calls.append(queue.popleft())
            self._is_batch_closed, self._has_gatherer = bool(queue), False
            if queue:
                self._start_gatherer()
        return calls, merged

    def _run(self, calls: list[_Call], snapshot: Snapshot | None) -> None:
        calls = [call for call in calls if call.future.set_running_or_notify_cancel()]
        try:
            if calls and snapshot is not None:
                self._run_batch(calls, snapshot)
            elif calls:
                value = calls[0].function(*calls[0].arguments)
                with self._finishing:
                    calls[0].future.set_result(value)
        except BaseException as problem:
            self._fail(calls, self.interruption if self.stop.is_on else problem)
            if threading.current_thread() not in self._threads:
                raise  # A caller must get its Ctrl-C, even if that came just after its call had ended.
        else:
            self._fail(calls, self.interruption)

    def _fail(self, calls: list[_Call], error: BaseException | None) -> None:
        for call in calls if error is not None else ():
            with self._finishing:
                if not call.future.done():
                    call.future.set_exception(error)

    def _run_batch(self, calls: list[_Call], snapshot: Snapshot) -> None:
        """The calls that worker processes would have taken at once are never withdrawn."""
        taken = self._runner.threads.size + 1
        self._run_tasks(calls, snapshot, self.drain if len(calls) > taken else None)
        if self.drain.is_on and not self.stop.is_on:
            with self._finishing:
                for call in calls[taken:]:
                    cast(Withdrawable, call.future).withdraw()
            if left := [call for call in calls[:taken] if not call.future.done()]:
                self._run_tasks(left, snapshot, None)

    def _run_tasks(self, calls: list[_Call], snapshot: Snapshot, drain: Switch | None) -> None:
        def deliver(places: Sequence[int], outcomes: list[Any], printed: Iterable[Piece]) -> None:
            with self._finishing:
                pass_on(printed)
                for place, outcome in zip(places, outcomes, strict=True):
                    if type(outcome) is Failure:
                        calls[place].future.set_exception(outcome.error)
                    else:
                        calls[place].future.set_result(outcome)

        key = callable_key(function := calls[0].function)
        items: list[Any] = [call.arguments for call in calls]
        if any(call.function is not function and callable_key(call.function) != key or call.keywords for call in calls):
            items = [(_as_input(call.function), call.arguments, call.keywords) for call in calls]
            function = shared_modules.calls().call
        first = self._runner.take_indices(len(items))
        self._runner.run_each(
            Batch(function, items, True, first, self.stop, deliver, False, snapshot, all_waiting(items), drain=drain)
        )
