"""Executor, with the interface of concurrent.futures.ProcessPoolExecutor."""

import concurrent.futures
import functools
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from .._backends.cpu import usable_cores
from .dispatcher import Dispatcher
from .runner import Runner
from .streams import Outflow, Stream, Taker

T = TypeVar("T")


def _end_with(outflow: Outflow, future: "Future[Any]") -> None:
    outflow.end(concurrent.futures.CancelledError() if future.cancelled() else future.exception())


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
        return self._dispatcher.submit(fn, args, kwargs)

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
        if buffersize is not None:
            outflow = Stream(self._runner, fn, items, star, in_order=True).outflow
            return Taker(outflow, TimeoutError).until(deadline)
        outflow, items = Outflow(), list(items)
        # The tasks have the dispatcher's switch: they run even if nobody takes their results.
        job = fn, items, star, self._runner.take_indices(len(items)), self._dispatcher.stop, outflow.deliver, True
        self._dispatcher.submit(self._runner.run_each, job, {}, False, functools.partial(_end_with, outflow))
        return Taker(outflow, TimeoutError).until(deadline)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._is_shut_down = True
        for future in self._dispatcher.take_waiting() if cancel_futures else ():
            future.cancel()
            future.set_running_or_notify_cancel()
        if wait:
            self._dispatcher.join()
