"""Results that are read one by one, and the threads that take an iterable of any length through the tasks."""

import atexit
import collections
import contextvars
import functools
import itertools
import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from pysnek._api.pools.runner import Batch, Failure, Runner, all_waiting
from pysnek._api.pools.snapshots import Snapshot
from pysnek._base.limits import Switch
from pysnek._serialize.copies import Copier

_FIRST_BATCH, _GROWTH = 16, 4
_LARGEST_BATCH = {"cpu": 1 << 13, "cuda": 1 << 18, "ray": 1 << 18}
_BATCH_BYTES, _BATCH_SECONDS = 32 << 20, 1.0
_PATIENCE_SECONDS = 0.05  # for an iterable that is slow, or that waits for the results
_STREAM_INDICES = 1 << 40
_MAX_PARTS, _ITEMS_BETWEEN_SAMPLES = 64, 32


def rough_size(item: object, depth: int = 2) -> float:
    if depth and isinstance(item, dict | list | tuple) and item:
        parts = list(itertools.islice(item.values() if isinstance(item, dict) else item, _MAX_PARTS))
        return sys.getsizeof(item) + sum(rough_size(part, depth - 1) for part in parts) * len(item) / len(parts)
    attributes = getattr(item, "__dict__", None)
    return sys.getsizeof(item) + (rough_size(attributes, depth - 1) if depth and type(attributes) is dict else 0)


class OutcomeQueue:
    """Outcomes on their way from one thread to another."""

    def __init__(self) -> None:
        self.stop, self.changed = Switch(), threading.Condition()
        self.outcomes: collections.deque[Any] = collections.deque()
        self.has_ended, self.has_reader = False, True
        self.error: BaseException | None = None  # which comes after the last outcome

    def deliver(self, _: Sequence[int], outcomes: list[Any]) -> None:
        with self.changed:
            self.outcomes += outcomes if self.has_reader else ()
            self.changed.notify_all()

    def end(self, error: BaseException | None = None) -> None:
        with self.changed:
            self.error = self.error if self.has_ended else error
            self.has_ended = True
            self.changed.notify_all()

    def abandon(self, error: BaseException | None = None) -> None:
        self.stop.is_on = True
        self.end(error)

    def disown(self) -> None:
        self.has_reader = False
        self.outcomes.clear()

    def take_all(self) -> list[Any]:
        """Takes all the outcomes that have arrived. If there are none, it waits for one or for the end."""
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
            outcome.raise_error()
        return outcome


class Stream:
    """One thread reads a batch ahead, and another runs the tasks a batch ahead of whoever takes the results."""

    def __init__(
        self,
        runner: Runner,
        function: Any,
        iterable: Iterable[Any],
        star: bool,
        in_order: bool,
        snapshot: Snapshot | None,
    ) -> None:
        """`snapshot` is None if the caller waits for the results.

        Then nothing can change, and the inputs are not copied.
        """
        self.outcome_queue = OutcomeQueue()
        self._runner, self._function, self._star, self._in_order = runner, function, star, in_order
        self._snapshot, self._is_draining = snapshot, False
        self._first = runner.take_indices(_STREAM_INDICES)
        self._items: collections.deque[Any] = collections.deque()
        self._size, self._is_exhausted = _FIRST_BATCH, False
        self._error: BaseException | None = None  # of the iterable
        work = functools.partial(contextvars.copy_context().run, self._work)  # for decimal's context
        self.thread = threading.Thread(target=work, name="pysnek stream", daemon=True)
        threading.Thread(target=self._read, args=(iterable,), name="pysnek reader", daemon=True).start()
        self.thread.start()
        _streams.add(self)

    def drain(self) -> None:
        """Lets the stream run to its end, whether or not its results are taken."""
        self._is_draining = True
        self._wait(lambda: True)

    def join(self) -> None:
        if self.thread is not threading.current_thread():
            self.thread.join()

    def _wait(self, until: Callable[[], object], timeout: float | None = None) -> bool:
        """Waits for a condition. Returns False once the stream has been abandoned."""
        outcome_queue = self.outcome_queue
        with outcome_queue.changed:
            outcome_queue.changed.notify_all()
            outcome_queue.changed.wait_for(lambda: outcome_queue.stop.is_on or until(), timeout)
        return not outcome_queue.stop.is_on

    def _read(self, iterable: Iterable[Any]) -> None:
        items, unchecked = self._items, 0
        try:
            for item in iterable if self._snapshot is None else Copier().lazily(iterable):
                items.append(item)
                if unchecked > 0 and len(items) > 1:
                    unchecked -= 1
                    continue
                if len(items) >= _ITEMS_BETWEEN_SAMPLES:
                    self._size = max(2, min(self._size, int(2 * _BATCH_BYTES / rough_size(item))))
                # The other thread is woken by a batch's first item, and by its last.
                if not 1 < len(items) < self._size and not self._wait(lambda: len(items) < self._size):
                    return
                unchecked = min(_ITEMS_BETWEEN_SAMPLES, self._size - len(items)) - 1
        except BaseException as problem:
            self._error = problem
        self._is_exhausted = True
        self._wait(lambda: True)

    def _has_room(self) -> bool:
        return self._is_draining or (self.outcome_queue.has_reader and len(self.outcome_queue.outcomes) <= self._size)

    def _next_items(self) -> list[Any]:
        items = self._items
        self._wait(lambda: (self._has_room() and items) or (self._is_exhausted and not items))
        if not self._wait(lambda: len(items) >= self._size or self._is_exhausted, _PATIENCE_SECONDS):
            return []
        batch: list[Any] = list(map(collections.deque.popleft, itertools.repeat(items, min(len(items), self._size))))
        self._wait(lambda: True)
        return batch

    def _resize(self, batch: list[Any], result_bytes: float, seconds: float) -> None:
        """Chooses the size of the next batch.

        Only on the CPU is that limited by time, since a GPU takes no longer for more tasks until it is full.
        """
        sample = batch[:: 1 + len(batch) // _FIRST_BATCH]
        size = sum(map(rough_size, sample)) / len(sample) + result_bytes
        growth = 1 if self._runner.backend == "cpu" and seconds > _BATCH_SECONDS else _GROWTH
        self._size = max(2, min(growth * self._size, _LARGEST_BATCH[self._runner.backend], int(_BATCH_BYTES / size)))

    def _run(self, items: list[Any]) -> None:
        """If results prove larger than expected, the batch is cut short, and the rest of it goes in smaller ones."""
        outcome_queue, start = self.outcome_queue, 0
        how = self._star, self._first, outcome_queue.stop, outcome_queue.deliver, self._in_order, self._snapshot
        whole = Batch(self._function, items, *how, all_waiting(items), 2 * _BATCH_BYTES)
        self._first, most = self._first + len(items), len(items)
        while True:
            batch, started = whole if most == len(items) else whole.part(start, start + most), time.monotonic()
            self._resize(batch.items, self._runner.run_each(batch), time.monotonic() - started)
            if not whole.waiting[start:].any() or not self._wait(self._has_room):
                return
            most = max(1, min(self._size, len(batch.items) // 2 if batch.waiting.any() else len(items) - 1))
            start += int(whole.waiting[start:].argmax())

    def _work(self) -> None:
        outcome_queue = self.outcome_queue
        try:
            while items := self._next_items():
                self._run(items)
        except BaseException as problem:
            self._error = problem
        outcome_queue.end(self._error)


_streams: weakref.WeakSet[Stream] = weakref.WeakSet()


@atexit.register
def stop_streams(streams: Iterable[Stream] = _streams) -> None:
    for stream in (running := list(streams)):
        stream.outcome_queue.abandon(ValueError("the pool was terminated before this result came"))
    for stream in running:
        stream.join()
