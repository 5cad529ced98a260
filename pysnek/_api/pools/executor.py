"""Executor, with the interface of concurrent.futures.ProcessPoolExecutor."""

import concurrent.futures
import functools
import itertools
import time
import weakref
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from concurrent.futures._base import PENDING
from concurrent.futures.process import BrokenProcessPool
from typing import Any, Literal, TypeVar

from pysnek import _core
from pysnek._api.pools.batches import Batch, Failure, all_waiting
from pysnek._api.pools.dispatcher import Dispatcher
from pysnek._api.pools.outcomes import OutcomeQueue
from pysnek._api.pools.runner import Runner
from pysnek._api.pools.streams import Stream
from pysnek._base.cores import usable_cores
from pysnek._base.live_objects import LiveObjects
from pysnek._serialize.copies import Copier

T = TypeVar("T")


class _CallFuture(Future[T]):
    """A caller that would wait without limit for its call to start runs it instead, which takes half the time."""

    dispatcher: "weakref.ref[Dispatcher] | None" = None  # None if the call must be left to the pool's threads

    def add_done_callback(self, fn: Callable[[Future[T]], object]) -> None:
        self.dispatcher = None
        super().add_done_callback(fn)

    def withdraw(self) -> None:
        """Cancels it, unless it has ended. It counts as running from the start of its batch, which cancel() refuses."""
        with self._condition:
            if self.done():
                return
            self._state = PENDING
        self.cancel()
        self.set_running_or_notify_cancel()

    def result(self, timeout: float | None = None) -> T:
        if timeout is None and self.dispatcher is not None and (dispatcher := self.dispatcher()) is not None:
            dispatcher.run_if_alone(self)
        return super().result(timeout)


def _end_with(outcome_queue: OutcomeQueue, future: "Future[Any]") -> None:
    outcome_queue.end(concurrent.futures.CancelledError() if future.cancelled() else future.exception())


def _results(outcome_queue: OutcomeQueue, deadline: float | None) -> Iterator[Any]:
    """As in the standard executors, the rest of the work is dropped when the reading ends, for whatever reason."""

    def wait() -> Any:
        return outcome_queue.take(None if deadline is None else deadline - time.monotonic(), TimeoutError)

    try:
        yield from map(_core.take_outcome, *map(itertools.repeat, (outcome_queue.outcomes.popleft, Failure, wait)))
    finally:
        outcome_queue.abandon()


class Executor(concurrent.futures.Executor):
    """Takes the place of ProcessPoolExecutor. Calls that are submitted close together run as one batch.

    `keywords` go to run_many(). `max_workers`, `max_tasks_per_child` and `chunksize` have no effect.
    """

    def __init__(
        self,
        max_workers: int | None = None,
        mp_context: object = None,
        initializer: Callable[..., object] | None = None,
        initargs: Iterable[Any] = (),
        *,
        max_tasks_per_child: int | None = None,
        **keywords: Any,
    ) -> None:
        if max_workers is not None and max_workers < 1:
            raise ValueError("max_workers must be greater than 0")
        if max_tasks_per_child is not None and max_tasks_per_child < 1:
            raise ValueError("max_tasks_per_child must be >= 1")
        self._max_workers = max_workers or usable_cores()  # Libraries that are given an executor read it.
        self._runner = Runner(initializer, initargs, keywords)
        self._runner.explain = self._break
        self._dispatcher = Dispatcher(self._runner, daemon=False)
        self._maps = LiveObjects[OutcomeQueue]()
        self._is_shut_down = False
        self._broken: str | None = None

    def _break(self, error: BaseException) -> BaseException:
        self._broken = f"the initializer failed, so the executor cannot be used ({type(error).__name__}: {error})"
        return BrokenProcessPool(self._broken).with_traceback(error.__traceback__)

    def _check_open(self) -> None:
        if self._broken is not None:
            raise BrokenProcessPool(self._broken)
        if self._is_shut_down:
            raise RuntimeError("cannot schedule new futures after shutdown")

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> "Future[T]":
        self._check_open()
        future: _CallFuture[T] = _CallFuture()
        future.dispatcher = weakref.ref(self._dispatcher)
        self._dispatcher.submit(future, fn, args, kwargs)
        return future

    def map(
        self,
        fn: Callable[..., T],
        *iterables: Iterable[Any],
        timeout: float | None = None,
        chunksize: int = 1,
        buffersize: int | None = None,
    ) -> Iterator[T]:
        """Reads the iterables at once; with `buffersize`, only a few batches ahead, so that they may be endless."""
        self._check_open()
        if chunksize < 1 or (buffersize is not None and buffersize < 1):
            raise ValueError("chunksize and buffersize must be >= 1")
        deadline, star = None if timeout is None else time.monotonic() + timeout, len(iterables) != 1
        items = zip(*iterables, strict=False) if star else iterables[0]
        snapshot = self._runner.snapshot(fn, has_unseen_inputs=True)
        if buffersize is not None:
            outcome_queue = Stream(self._runner, fn, items, star, True, snapshot).outcome_queue
            weakref.finalize(results := _results(outcome_queue, deadline), outcome_queue.abandon)
        else:
            # The tasks run even if nobody begins to read their results.
            outcome_queue, items = OutcomeQueue(), Copier().each(items)
            first, waiting = self._runner.take_indices(len(items)), all_waiting(items)
            deliver = outcome_queue.print_and_deliver
            batch = Batch(fn, items, star, first, outcome_queue.stop, deliver, True, snapshot, waiting)
            self._dispatcher.submit_job(self._runner.run_each, batch, done=functools.partial(_end_with, outcome_queue))
            results = _results(outcome_queue, deadline)
        self._maps.add(outcome_queue)
        return results

    def _cancel_the_rest(self) -> None:
        for future in self._dispatcher.take_waiting():
            future.cancel()
            future.set_running_or_notify_cancel()
        for outcome_queue in self._maps:
            outcome_queue.abandon(concurrent.futures.CancelledError())

    def _interrupt(self) -> None:
        """Ctrl-C at a terminal reaches a pool's processes too, and ends the calls that they are running."""
        self._dispatcher.interruption, self._dispatcher.stop.is_on = KeyboardInterrupt(), True
        self._cancel_the_rest()

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._is_shut_down = True
        if cancel_futures:
            self._dispatcher.drain.is_on = True
            self._cancel_the_rest()
        try:
            if wait:
                self._dispatcher.join()
        except KeyboardInterrupt:
            self._interrupt()
            raise

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> Literal[False]:
        if kind is not None and issubclass(kind, KeyboardInterrupt):
            self._interrupt()
        self.shutdown()
        return False
