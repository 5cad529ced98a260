"""Results that are read one by one, and the threads that take an iterable of any length through the tasks."""

import atexit
import collections
import contextlib
import contextvars
import functools
import itertools
import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from .._images import Switch
from .runner import Failure, Runner

_FIRST_BATCH, _GROWTH = 16, 4
_LARGEST_BATCH = {"cpu": 1 << 13, "cuda": 1 << 18, "ray": 1 << 18}
_BATCH_BYTES, _BATCH_SECONDS = 32 << 20, 1.0
_PATIENCE_SECONDS = 0.05  # for an iterable that is slow, or that waits for the results
_STREAM_INDICES = 1 << 40
_MOST_PARTS = 64


def rough_size(item: object, depth: int = 2) -> float:
    if depth and isinstance(item, dict | list | tuple) and item:
        parts = list(itertools.islice(item.values() if isinstance(item, dict) else item, _MOST_PARTS))
        return sys.getsizeof(item) + sum(rough_size(part, depth - 1) for part in parts) * len(item) / len(parts)
    attributes = getattr(item, "__dict__", None)
    return sys.getsizeof(item) + (rough_size(attributes, depth - 1) if depth and type(attributes) is dict else 0)


class Outflow:
    """Outcomes on their way from one thread to another."""

    def __init__(self) -> None:
        self.stop, self.changed = Switch(), threading.Condition()
        self.outcomes: collections.deque[Any] = collections.deque()
        self.has_ended = False
        self.error: BaseException | None = None  # which comes after the last outcome

    def deliver(self, _: Sequence[int], outcomes: list[Any]) -> None:
        with self.changed:
            self.outcomes += outcomes
            self.changed.notify_all()

    def end(self, error: BaseException | None = None) -> None:
        with self.changed:
            self.error = self.error if self.has_ended else error
            self.has_ended = True
            self.changed.notify_all()

    def abandon(self, error: BaseException | None = None) -> None:
        self.stop.is_on = True
        self.end(error)

    def take_all(self) -> list[Any]:
        """Waits for some, or for the end."""
        with self.changed:
            self.changed.wait_for(lambda: self.outcomes or self.has_ended)
            taken = list(self.outcomes)
            self.outcomes.clear()
            self.changed.notify_all()
        return taken

    def take(self, timeout: float | None, late: Callable[[], Exception]) -> Any:
        if not self.outcomes:
            with self.changed:
                self.changed.notify_all()
                if not self.changed.wait_for(lambda: self.outcomes or self.has_ended, timeout):
                    raise late()
                if not self.outcomes:
                    error, self.error = self.error, None
                    raise error or StopIteration
        if type(outcome := self.outcomes.popleft()) is Failure:
            raise outcome.error
        return outcome


class Stream:
    """One thread reads a batch ahead, and another runs the tasks a batch ahead of whoever takes the results."""

    def __init__(self, runner: Runner, function: Any, iterable: Iterable[Any], star: bool, in_order: bool) -> None:
        self.outflow = Outflow()
        self._runner, self._function, self._star, self._in_order = runner, function, star, in_order
        self._first = runner.take_indices(_STREAM_INDICES)
        self._items: collections.deque[Any] = collections.deque()
        self._size, self._is_exhausted = _FIRST_BATCH, False
        self._error: BaseException | None = None  # of the iterable
        work = functools.partial(contextvars.copy_context().run, self._work)  # for decimal's context
        self.thread = threading.Thread(target=work, name="pysnek stream", daemon=True)
        threading.Thread(target=self._read, args=(iterable,), name="pysnek reader", daemon=True).start()
        self.thread.start()
        _streams.add(self)

    def _wait(self, until: Callable[[], object], timeout: float | None = None) -> bool:
        """False once the stream has been abandoned."""
        outflow = self.outflow
        with outflow.changed:
            outflow.changed.notify_all()
            outflow.changed.wait_for(lambda: outflow.stop.is_on or until(), timeout)
        return not outflow.stop.is_on

    def _read(self, iterable: Iterable[Any]) -> None:
        items = self._items
        try:
            for item in iterable:
                items.append(item)
                # The other thread is woken by a batch's first item, and by its last.
                if not 1 < len(items) < self._size and not self._wait(lambda: len(items) < self._size):
                    return
        except BaseException as problem:
            self._error = problem
        self._is_exhausted = True
        self._wait(lambda: True)

    def _next_batch(self) -> list[Any]:
        items = self._items
        self._wait(lambda: len(self.outflow.outcomes) <= self._size and (items or self._is_exhausted))
        if not self._wait(lambda: len(items) >= self._size or self._is_exhausted, _PATIENCE_SECONDS):
            return []
        batch = [items.popleft() for _ in range(len(items))]
        self._wait(lambda: True)
        return batch

    def _resize(self, batch: list[Any], seconds: float) -> None:
        """A GPU takes no longer for more tasks until it is full, so only the CPU's batches are held to a time."""
        sample = batch[:: 1 + len(batch) // _FIRST_BATCH]
        size = sum(map(rough_size, sample)) / len(sample) + self._runner.result_bytes
        growth = 1 if self._runner.backend == "cpu" and seconds > _BATCH_SECONDS else _GROWTH
        self._size = max(2, min(growth * self._size, _LARGEST_BATCH[self._runner.backend], int(_BATCH_BYTES / size)))

    def _work(self) -> None:
        outflow = self.outflow
        try:
            while batch := self._next_batch():
                started, first, self._first = time.monotonic(), self._first, self._first + len(batch)
                self._runner.run_each(
                    self._function, batch, self._star, first, outflow.stop, outflow.deliver, self._in_order
                )
                self._resize(batch, time.monotonic() - started)
        except BaseException as problem:
            self._error = problem
        outflow.end(self._error)


_streams: weakref.WeakSet[Stream] = weakref.WeakSet()


@atexit.register
def stop_streams(streams: Iterable[Stream] = _streams) -> None:
    for stream in (running := list(streams)):
        stream.outflow.abandon(ValueError("the pool was terminated before this result came"))
    for stream in running:
        if stream.thread is not threading.current_thread():
            stream.thread.join()


class Taker:
    """An iterator whose next() takes a timeout. When it is dropped, the work stops."""

    def __init__(self, outflow: Outflow, late: Callable[[], Exception]) -> None:
        self._outflow, self._late = outflow, late
        weakref.finalize(self, outflow.abandon)

    def __iter__(self) -> Iterator[Any]:
        return self

    def next(self, timeout: float | None = None) -> Any:
        return self._outflow.take(timeout, self._late)

    __next__ = next

    def until(self, deadline: float | None) -> Iterator[Any]:
        """Ends at the first error."""
        with contextlib.suppress(StopIteration):
            while True:
                yield self.next(None if deadline is None else deadline - time.monotonic())
