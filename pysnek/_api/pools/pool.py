"""Pool, with the interface of multiprocessing.Pool."""

import atexit
import concurrent.futures
import functools
import itertools
import logging
import multiprocessing
import threading
import weakref
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar, cast

from pysnek import _core
from pysnek._api.pools.batches import Failure
from pysnek._api.pools.dispatcher import Dispatcher
from pysnek._api.pools.outcomes import OutcomeQueue
from pysnek._api.pools.runner import Runner, as_inputs, copied_inputs
from pysnek._api.pools.streams import Stream, stop_streams
from pysnek._base.cores import usable_cores
from pysnek._base.live_objects import LiveObjects

T = TypeVar("T")
Callback = Callable[[Any], object] | None


class AsyncResult(Generic[T]):
    """As in multiprocessing, it is ready only once its callback has returned."""

    def __init__(self, callback: Callback, error_callback: Callback) -> None:
        self._callback, self._error_callback, self._is_ready = callback, error_callback, False
        self._unfinished = threading.Lock()  # An Event would take longer to make than the rest of a submission does.
        self._unfinished.acquire()

    def _finish(self, value: Any, error: BaseException | None) -> None:
        self._value, self._error = value, error
        try:
            if (callback := self._callback if error is None else self._error_callback) is not None:
                callback(value if error is None else error)
        except Exception:
            logging.getLogger("pysnek").exception("the callback of a pool's call raised an exception")
        finally:
            self._is_ready = True
            self._unfinished.release()

    def _finish_as(self, future: "concurrent.futures.Future[T]") -> None:
        error = future.exception()
        self._finish(future.result() if error is None else None, error)

    def ready(self) -> bool:
        return self._is_ready

    def successful(self) -> bool:
        if not self.ready():
            raise ValueError(f"{self!r} not ready")
        return self._error is None

    def wait(self, timeout: float | None = None) -> None:
        if not self._is_ready and self._unfinished.acquire(timeout=-1 if timeout is None else max(0, timeout)):
            self._unfinished.release()

    def get(self, timeout: float | None = None) -> T:
        self.wait(timeout)
        if not self._is_ready:
            raise multiprocessing.TimeoutError
        if self._error is not None:
            raise self._error
        return cast(T, self._value)


@dataclass(slots=True)
class _ResultPromise:
    """Finishes an AsyncResult. That cannot be cancelled, so it needs no Future."""

    result: AsyncResult[Any]

    def set_running_or_notify_cancel(self) -> bool:
        return True

    def set_result(self, result: Any) -> None:
        self.result._finish(result, None)

    def set_exception(self, exception: BaseException | None) -> None:
        self.result._finish(None, exception)

    def done(self) -> bool:
        return self.result.ready()


class ResultIterator(map):  # type: ignore[type-arg]
    """What imap() returns. If it is dropped, the rest of its tasks wait until the pool is joined.

    It is a map, so that taking a value which has arrived runs no Python code.
    """

    def __new__(cls, outcome_queue: OutcomeQueue, pool: "Pool") -> Self:
        wait = functools.partial(outcome_queue.take, None, multiprocessing.TimeoutError)
        arguments = outcome_queue.outcomes.popleft, Failure, wait
        return super().__new__(cls, _core.take_outcome, *map(itertools.repeat, arguments))

    def __init__(self, outcome_queue: OutcomeQueue, pool: "Pool") -> None:
        self._outcome_queue, self._pool = outcome_queue, pool  # A pool that is dropped stops its streams.
        weakref.finalize(self, outcome_queue.disown)

    def next(self, timeout: float | None = None) -> Any:
        return self._outcome_queue.take(timeout, multiprocessing.TimeoutError)


def _terminate(dispatcher: Dispatcher, streams: Iterable[Stream]) -> None:
    dispatcher.stop.is_on = True
    dispatcher.take_waiting()
    stop_streams(streams)
    dispatcher.join()


def _abandon(streams: Iterable[Stream]) -> None:
    """Stops the streams of a pool that was dropped, since nobody can read their results or wait for them any more."""
    for stream in streams:
        stream.outcome_queue.abandon()


_dispatchers = LiveObjects[Dispatcher]()


def terminate_at_exit(dispatcher: Dispatcher) -> None:
    _dispatchers.add(dispatcher)


@atexit.register
def _terminate_all() -> None:
    """No thread may be in the middle of a slice when the process ends."""
    for dispatcher in _dispatchers:
        _terminate(dispatcher, ())


class Pool:
    """Takes the place of multiprocessing.Pool. `keywords` go to run_many().

    `processes`, `maxtasksperchild` and `chunksize` are checked, and have no effect: each task is a fresh interpreter.
    """

    def __init__(
        self,
        processes: int | None = None,
        initializer: Callable[..., object] | None = None,
        initargs: Iterable[Any] = (),
        maxtasksperchild: int | None = None,
        context: object = None,
        **keywords: Any,
    ) -> None:
        if processes is not None and processes < 1:
            raise ValueError("Number of processes must be at least 1")
        if maxtasksperchild is not None and (not isinstance(maxtasksperchild, int) or maxtasksperchild < 1):
            raise ValueError("maxtasksperchild must be a positive int or None")
        self._processes = processes or usable_cores()  # Libraries that are given a pool read it.
        self._runner = Runner(initializer, initargs, keywords)
        self._dispatcher = Dispatcher(self._runner, daemon=True)
        self._streams: list[Stream] = []
        weakref.finalize(self, _abandon, self._streams).atexit = False
        self._lock, self._state = threading.Lock(), "RUN"
        terminate_at_exit(self._dispatcher)

    def __repr__(self) -> str:
        return f"<pysnek.Pool state={self._state} backend={self._runner.backend}>"

    def __reduce__(self) -> Any:
        raise NotImplementedError("pool objects cannot be passed between processes or pickled")

    def _check_running(self) -> None:
        if self._state != "RUN":
            raise ValueError("Pool not running")

    def _values(self, func: Any, inputs: Any, star: bool) -> list[Any]:
        return self._runner.map(func, inputs, star, self._dispatcher.stop)

    def map(self, func: Callable[[Any], T], iterable: Iterable[Any], chunksize: int | None = None) -> list[T]:
        self._check_running()
        return self._values(func, as_inputs(iterable), False)

    def starmap(self, func: Callable[..., T], iterable: Iterable[Any], chunksize: int | None = None) -> list[T]:
        self._check_running()
        return self._values(func, as_inputs(iterable), True)

    def apply(self, func: Callable[..., T], args: Iterable[Any] = (), kwds: Mapping[str, Any] | None = None) -> T:
        self._check_running()
        result: AsyncResult[T] = AsyncResult(None, None)
        self._dispatcher.run_or_submit(_ResultPromise(result), func, tuple(args), dict(kwds or {}))
        return result.get()

    def apply_async(
        self,
        func: Callable[..., T],
        args: Iterable[Any] = (),
        kwds: Mapping[str, Any] | None = None,
        callback: Callback = None,
        error_callback: Callback = None,
    ) -> AsyncResult[T]:
        self._check_running()
        result: AsyncResult[T] = AsyncResult(callback, error_callback)
        self._dispatcher.submit(_ResultPromise(result), func, tuple(args), dict(kwds or {}))
        return result

    def _map_async(self, func: Any, iterable: Iterable[Any], star: bool, *callbacks: Callback) -> AsyncResult[Any]:
        self._check_running()
        snapshot = self._runner.snapshot(func, has_unseen_inputs=True)
        job = func, copied_inputs(iterable), star, self._dispatcher.stop, snapshot
        result: AsyncResult[Any] = AsyncResult(*callbacks)
        self._dispatcher.submit_job(self._runner.values, *job, done=result._finish_as)
        return result

    def map_async(
        self,
        func: Callable[[Any], T],
        iterable: Iterable[Any],
        chunksize: int | None = None,
        callback: Callback = None,
        error_callback: Callback = None,
    ) -> AsyncResult[list[T]]:
        return self._map_async(func, iterable, False, callback, error_callback)

    def starmap_async(
        self,
        func: Callable[..., T],
        iterable: Iterable[Any],
        chunksize: int | None = None,
        callback: Callback = None,
        error_callback: Callback = None,
    ) -> AsyncResult[list[T]]:
        return self._map_async(func, iterable, True, callback, error_callback)

    def _stream(self, func: Any, iterable: Iterable[Any], chunksize: int, in_order: bool) -> ResultIterator:
        self._check_running()
        if chunksize < 1:
            raise ValueError(f"Chunksize must be 1+, not {chunksize}")
        snapshot = self._runner.snapshot(func, has_unseen_inputs=True)
        stream = Stream(self._runner, func, iterable, False, in_order, snapshot)
        with self._lock:
            self._streams[:] = [*(other for other in self._streams if not other.outcome_queue.has_ended), stream]
        return ResultIterator(stream.outcome_queue, self)

    def imap(self, func: Callable[[Any], Any], iterable: Iterable[Any], chunksize: int = 1) -> ResultIterator:
        """Reads only a few batches ahead of the results that are taken, so the iterable may be endless."""
        return self._stream(func, iterable, chunksize, in_order=True)

    def imap_unordered(self, func: Callable[[Any], Any], iterable: Iterable[Any], chunksize: int = 1) -> ResultIterator:
        return self._stream(func, iterable, chunksize, in_order=False)

    def close(self) -> None:
        if self._state == "RUN":
            self._state = "CLOSE"

    def terminate(self) -> None:
        self._state = "TERMINATE"
        _terminate(self._dispatcher, self._streams)

    def join(self) -> None:
        if self._state == "RUN":
            raise ValueError("Pool is still running")
        for stream in self._streams:
            stream.drain()
        self._dispatcher.join()
        for stream in self._streams:
            stream.join()

    def __enter__(self) -> Self:
        self._check_running()
        return self

    def __exit__(self, *_: object) -> None:
        self.terminate()
