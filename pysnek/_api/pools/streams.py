"""The threads that take an iterable of any length through the tasks, in bounded memory."""

import atexit
import collections
import contextvars
import functools
import itertools
import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from pysnek._api.pools.batches import Batch, all_waiting
from pysnek._api.pools.outcomes import OutcomeQueue
from pysnek._api.pools.runner import Runner
from pysnek._api.snapshots.snapshot import Snapshot
from pysnek._base.live_objects import LiveObjects
from pysnek._base.thread_budget import Reservation
from pysnek._serialize.copies import Copier
from pysnek._serialize.results.output import Piece

_FIRST_BATCH, _GROWTH = 16, 4
_LARGEST_BATCH = {"cpu": 1 << 15, "auto": 1 << 18, "cuda": 1 << 18, "ray": 1 << 18}
_BATCH_BYTES, _BATCH_SECONDS = 32 << 20, 1.0
# A batch starts before it is full if the iterable is slow, or if that pauses, since it may be waiting for the results.
_PATIENCE_SECONDS, _PAUSE_SECONDS = 0.05, 0.0002
_STREAM_INDICES = 1 << 40
_SHARE_OF_A_COMMON_PART = 1 / 32
_MAX_PARTS, _ITEMS_BETWEEN_SAMPLES, _READ_AT_ONCE = 64, 32, 4096


def _first_parts(item: object) -> list[object]:
    parts = item.values() if isinstance(item, dict) else item if isinstance(item, list | tuple) else ()
    return list(itertools.islice(parts, _MAX_PARTS))


def rough_size(item: object, neighbour: object = None, depth: int = 2) -> float:
    """What it has in common with another input counts for little, since that nearly always travels only once."""
    if depth and isinstance(item, dict | list | tuple) and item:
        parts, common = _first_parts(item), set(map(id, _first_parts(neighbour)))
        sizes = [
            rough_size(part, None, depth - 1) * (_SHARE_OF_A_COMMON_PART if id(part) in common else 1) for part in parts
        ]
        return sys.getsizeof(item) + sum(sizes) * len(item) / len(parts)
    attributes = getattr(item, "__dict__", None)
    return sys.getsizeof(item) + (rough_size(attributes, None, depth - 1) if depth and type(attributes) is dict else 0)


@dataclass(eq=False)
class _StartedBatch:
    # What its tasks have given and printed, if that must wait for an earlier batch.
    held: list[tuple[list[Any], Iterable[Piece]]] = field(default_factory=list)
    is_finished: bool = False


class Stream:
    """One thread reads a batch ahead, and another starts the batches, a little ahead of whoever takes the results.

    Each batch runs on a thread of its own. The next one starts as soon as this one leaves a thread of the CPU free.
    """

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
        self._items: list[Any] = []
        self._size, self._is_exhausted = _FIRST_BATCH, False
        self._error: BaseException | None = None  # of the iterable
        self._window = _LARGEST_BATCH[runner.backend]  # how many items and their results fit in the memory of a batch
        self._started: collections.deque[_StartedBatch] = collections.deque()  # until all their outcomes are queued
        self._unqueued = 0  # the tasks of those batches whose outcomes are not yet in the queue
        self._threads: list[threading.Thread] = []  # of the batches
        self._delivering = threading.Lock()
        work = functools.partial(contextvars.copy_context().run, self._work)  # for decimal's context
        self.thread = threading.Thread(target=work, name="pysnek stream", daemon=True)
        threading.Thread(target=self._read, args=(iterable,), name="pysnek reader", daemon=True).start()
        self.thread.start()
        _streams.add(self)

    def drain(self) -> None:
        """Lets the stream run to its end, whether or not its results are taken."""
        self._is_draining = True
        self._wake()

    def join(self) -> None:
        """A callback or a host function that calls this does not wait, since the batches may be waiting for it."""
        if self._runner.threads.own_reservation is None:
            self.thread.join()

    def _wait(self, until: Callable[[], object], timeout: float | None = None) -> bool:
        """Waits for a condition. Returns False once the stream has been abandoned."""
        outcome_queue = self.outcome_queue
        with outcome_queue.changed:
            outcome_queue.changed.notify_all()
            outcome_queue.changed.wait_for(lambda: outcome_queue.stop.is_on or until(), timeout)
        return not outcome_queue.stop.is_on

    def _wake(self) -> None:
        with self.outcome_queue.changed:
            self.outcome_queue.changed.notify_all()

    def _read(self, iterable: Iterable[Any]) -> None:
        items, unchecked, copier = self._items, 0, Copier()
        # Such an iterable never waits, and its items are in memory already, so many can be read at once.
        is_sequence = type(iterable) in (range, list, tuple)
        try:
            originals = iter(iterable)
            for item in originals if self._snapshot is None else copier.lazily(originals):
                items.append(item)
                if unchecked > 0 and len(items) > 1:
                    unchecked -= 1
                    continue
                if len(items) >= _ITEMS_BETWEEN_SAMPLES:
                    self._size = max(2, min(self._size, int(2 * _BATCH_BYTES / rough_size(item, *items[-2:-1]))))
                    if is_sequence and (room := min(self._size - len(items), _READ_AT_ONCE)) > 0:
                        items.extend(copier.each(list(itertools.islice(originals, room))))
                        self._wake()
                # The other thread is woken by a batch's first item, and by its last.
                if not 1 < len(items) < self._size and not self._wait(lambda: len(items) < self._size):
                    return
                unchecked = 0 if is_sequence else min(_ITEMS_BETWEEN_SAMPLES, self._size - len(items)) - 1
        except BaseException as problem:
            self._error = problem
        self._is_exhausted = True
        self._wake()

    def _has_room(self, unqueued: int = 0) -> bool:
        queued = len(self.outcome_queue.outcomes)
        if self._is_draining:
            return unqueued <= self._window
        return self.outcome_queue.has_reader and queued <= self._size and queued + unqueued <= self._window

    def _wait_for_items(self) -> bool:
        """Returns whether there will be another batch."""
        items = self._items
        is_open = self._wait(lambda: self._has_room(self._unqueued) if items else self._is_exhausted)
        return is_open and bool(items)

    def _take_items(self) -> list[Any]:
        """A batch keeps its memory until its slowest task ends, so the more are running, the smaller the next is."""
        items, seen, deadline = self._items, 0, time.monotonic() + _PATIENCE_SECONDS
        running = sum(not batch.is_finished for batch in self._started.copy())
        size = min(self._size, max(2, self._window // max(1, running)))
        while seen < len(items) < size and not self._is_exhausted and time.monotonic() < deadline:
            seen = len(items)
            self._wait(lambda: len(items) >= size or self._is_exhausted, _PAUSE_SECONDS)
        batch = items[:size]
        del items[: len(batch)]
        self._wake()
        return batch

    def _resize(self, batch: list[Any], result_bytes: float, seconds: float) -> None:
        """Chooses the size of the next batch.

        Quick tasks get as large a batch as would last `_BATCH_SECONDS`. Only on the CPU is that also a limit, since a
        GPU takes no longer for more tasks until it is full.
        """
        sample = batch[:: 1 + len(batch) // _FIRST_BATCH]
        size = sum(map(rough_size, sample, [*sample[1:], *sample[:-1], None])) / len(sample) + result_bytes
        growth = 1 if self._runner.backend == "cpu" and seconds > _BATCH_SECONDS else _GROWTH
        self._window = max(2, min(_LARGEST_BATCH[self._runner.backend], int(_BATCH_BYTES / size)))
        in_time = int(len(batch) * _BATCH_SECONDS / max(seconds, 1e-6))
        self._size = min(max(growth * self._size, in_time), self._window)

    def _deliver(self, batch: _StartedBatch, _: Sequence[int], outcomes: list[Any], printed: Iterable[Piece]) -> None:
        with self._delivering:
            batch.held.append((outcomes, printed))
            self._queue_those_due()

    def _queue_those_due(self) -> None:
        for batch in self._started.copy():
            held, batch.held = batch.held, []
            for outcomes, printed in held:
                with self.outcome_queue.changed:
                    self._unqueued -= len(outcomes)
                self.outcome_queue.print_and_deliver((), outcomes, printed)
            if batch.is_finished:
                self._started.remove(batch)
            elif self._in_order:
                break

    def _run(self, whole: Batch, started: _StartedBatch, reservation: Reservation) -> None:
        """If results prove larger than expected, the batch is cut short, and the rest of it goes in smaller ones."""
        start, most, total = 0, len(whole.items), len(whole.items)
        while True:
            batch, began = whole if most == total else whole.part(start, start + most), time.monotonic()
            with reservation:
                self._resize(batch.items, self._runner.run_each(batch), time.monotonic() - began)
            if not whole.waiting[start:].any():
                return
            if not self._wait(lambda: self._has_room() and (not self._in_order or self._started[0] is started)):
                return
            most = max(1, min(self._size, len(batch.items) // 2 if batch.waiting.any() else total - 1))
            start += int(whole.waiting[start:].argmax())
            reservation = self._runner.threads.reserve(whole.stop)

    def _run_to_the_end(self, whole: Batch, started: _StartedBatch, reservation: Reservation) -> None:
        try:
            self._run(whole, started, reservation)
            with self._delivering:
                started.is_finished = not whole.waiting.any()
                self._queue_those_due()
            self._wake()
        except BaseException as problem:
            self.outcome_queue.abandon(problem)

    def _start_batch(self, reservation: Reservation) -> None:
        items, started = self._take_items(), _StartedBatch()
        deliver = functools.partial(self._deliver, started)
        how = self._star, self._first, self.outcome_queue.stop, deliver, self._in_order, self._snapshot
        work = self._run_to_the_end, Batch(self._function, items, *how, all_waiting(items), 2 * _BATCH_BYTES)
        with self.outcome_queue.changed:
            self._first, self._unqueued = self._first + len(items), self._unqueued + len(items)
        self._started.append(started)
        run = contextvars.copy_context().run
        thread = threading.Thread(target=run, args=(*work, started, reservation), name="pysnek batch", daemon=True)
        thread.start()
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]

    def _work(self) -> None:
        while self._wait_for_items():
            reservation = self._runner.threads.reserve(self.outcome_queue.stop)
            try:
                self._start_batch(reservation)
            except BaseException as problem:
                reservation.release()
                self.outcome_queue.abandon(problem)
        for thread in self._threads:
            thread.join()
        self.outcome_queue.end(self._error)


_streams = LiveObjects[Stream]()


@atexit.register
def stop_streams(streams: Iterable[Stream] = _streams) -> None:
    for stream in (running := list(streams)):
        stream.outcome_queue.abandon(ValueError("the pool was terminated before this result came"))
    for stream in running:
        stream.join()
