"""Executors. Each call of a ProcessPoolExecutor is a subtask, with an interpreter of its own and copies of its data."""

from __future__ import annotations

from itertools import batched

from _runtime import Any, Callable, Iterable, Iterator, modules

from ._futures import BrokenExecutor, CancelledError, Future, InvalidStateError, deadline_of
from ._queue import ALL_SUBTASKS, ANY_SUBTASK, own_queue

__all__ = ["ALL_COMPLETED", "FIRST_COMPLETED", "FIRST_EXCEPTION", "BrokenExecutor", "CancelledError", "Executor"]
__all__ += ["Future", "InvalidStateError", "ProcessPoolExecutor", "ThreadPoolExecutor", "TimeoutError"]
__all__ += ["as_completed", "wait"]

FIRST_COMPLETED, FIRST_EXCEPTION, ALL_COMPLETED = "FIRST_COMPLETED", "FIRST_EXCEPTION", "ALL_COMPLETED"
TimeoutError = TimeoutError


class BrokenProcessPool(BrokenExecutor):
    pass


class DoneAndNotDoneFutures(tuple):
    done, not_done = property(lambda self: self[0]), property(lambda self: self[1])


def _call_on_each(function: Callable, chunk: tuple) -> list:
    return [function(*arguments) for arguments in chunk]


def _results(futures: list[Future], deadline: int | None) -> Iterator:
    futures.reverse()
    try:
        while futures:
            futures[-1]._wait_(deadline, ALL_SUBTASKS if deadline is None else None)
            yield futures.pop().result()
    finally:
        for future in futures:
            future.cancel()


class Executor:
    def submit(self, fn: Callable, /, *args: Any, **kwargs: Any) -> Future:
        raise NotImplementedError

    def map(self, fn: Callable, *iterables: Iterable, timeout: float | None = None, chunksize: int = 1) -> Iterator:
        futures = [self.submit(fn, *arguments) for arguments in zip(*iterables, strict=False)]
        for future in futures:
            future._check_timeout_(timeout)
        return _results(futures, deadline_of(timeout))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        pass

    def __enter__(self) -> Executor:
        return self

    def __exit__(self, *details: Any) -> bool:
        self.shutdown(wait=True)
        return False


def _check_arguments(max_workers: int | None, initializer: Callable | None) -> None:
    if max_workers is not None and max_workers <= 0:
        raise ValueError("max_workers must be greater than 0")
    if initializer is not None and not callable(initializer):
        raise TypeError("initializer must be a callable")


class ProcessPoolExecutor(Executor):
    """An executor of subtasks. It holds no futures, so it stays small when it is sent with a function that uses it."""

    def __init__(
        self,
        max_workers: int | None = None,
        mp_context: Any = None,
        initializer: Callable | None = None,
        initargs: tuple = (),
        *,
        max_tasks_per_child: int | None = None,
    ) -> None:
        _check_arguments(max_workers, initializer)
        self._max_workers, self._is_shut_down_ = max_workers or 1, False
        self._preparation_ = initializer and (initializer, tuple(initargs))

    def _check_open_(self) -> None:
        if self._is_shut_down_:
            raise RuntimeError("cannot schedule new futures after shutdown")

    def submit(self, fn: Callable, /, *args: Any, **kwargs: Any) -> Future:
        self._check_open_()
        return own_queue().submit(self, fn, [args], kwargs, False)[0]

    def map(self, fn: Callable, *iterables: Iterable, timeout: float | None = None, chunksize: int = 1) -> Iterator:
        if chunksize < 1:
            raise ValueError("chunksize must be >= 1.")
        self._check_open_()
        calls, deadline = zip(*iterables, strict=False), deadline_of(timeout)
        if chunksize == 1:
            return _results(own_queue().submit(self, fn, calls, None, True), deadline)
        chunks = own_queue().submit(self, fn, batched(calls, chunksize), None, True, _call_on_each)
        return (value for chunk in _results(chunks, deadline) for value in chunk)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._is_shut_down_ = True
        for future in own_queue().unfinished(self):
            if not (cancel_futures and future.cancel()) and wait:
                future._wait_(None, ALL_SUBTASKS)


def as_completed(fs: Iterable[Future], timeout: float | None = None) -> Iterator[Future]:
    futures, deadline, finished = dict.fromkeys(fs), deadline_of(timeout), []
    for future in futures:
        future._check_timeout_(timeout)
        future.add_done_callback(finished.append)
    # This is the order in which they would have finished if they had run in parallel.
    finished.sort(key=lambda future: future._slept_)
    for given in range(len(futures)):
        while given == len(finished):
            if not own_queue().collect(ANY_SUBTASK, deadline):
                raise TimeoutError(f"{len(futures) - given} (of {len(futures)}) futures unfinished")
        yield finished[given]


def wait(fs: Iterable[Future], timeout: float | None = None, return_when: str = ALL_COMPLETED) -> tuple[set, set]:
    if return_when not in (FIRST_COMPLETED, FIRST_EXCEPTION, ALL_COMPLETED):
        raise ValueError(f"Invalid return condition: {return_when!r}")
    futures = set(fs)
    try:
        for future in as_completed(futures, timeout):
            if return_when == FIRST_COMPLETED or (return_when == FIRST_EXCEPTION and future._error_ is not None):
                break
    except TimeoutError:
        pass
    done = {future for future in futures if future._is_settled_}
    return DoneAndNotDoneFutures((done, futures - done))


from ._threads import BrokenThreadPool as BrokenThreadPool  # noqa: E402
from ._threads import ThreadPoolExecutor  # noqa: E402

process = thread = _base = modules[__name__]
modules.update({f"{__name__}.{part}": process for part in ("process", "thread", "_base")})
