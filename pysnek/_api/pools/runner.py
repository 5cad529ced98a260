"""Runs a pool's calls, with the pool's keywords and initializer, and within its budget of threads."""

import functools
import secrets
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from pysnek._api.arguments import checked_threads
from pysnek._api.pools.batches import Batch
from pysnek._api.results import Results
from pysnek._api.run_many import run_many, run_with_options
from pysnek._api.snapshots.records import TableRecords
from pysnek._api.snapshots.snapshot import Snapshot
from pysnek._base import shared_modules
from pysnek._base.errors import CaptureError, InitializerFailed, catchable
from pysnek._base.limits import Switch
from pysnek._base.options import Options
from pysnek._base.thread_budget import ThreadBudget
from pysnek._formats.arrow import is_instance
from pysnek._runtime.backends.local import cpu_backend
from pysnek._serialize.capture.bundle import BundleCache, caching_bundles
from pysnek._serialize.capture.submitted import capturing_with
from pysnek._serialize.copies import Copier, is_passive
from pysnek._serialize.inputs import Inputs, classify_inputs
from pysnek._serialize.results.output import pass_on

_SECONDS_WORTH_A_SNAPSHOT = 0.002  # of preparing a function
_KEPT_BUNDLES = 10
_MIN_BATCHES_OFF_THE_CPU = 8  # that may run at once on a GPU alone or on a cluster, however few cores this machine has


def as_inputs(iterable: Iterable[Any]) -> Inputs | list[Any]:
    """Classifies a pool's inputs.

    Unlike run_many(), a pool iterates over a str or a DataFrame as over anything else.
    """
    is_plain = isinstance(iterable, str) or is_instance(iterable, "pandas", "Series", "DataFrame", "Index")
    return classify_inputs(list(iterable) if is_plain else iterable, as_iterated=True)


def copied_inputs(iterable: Iterable[Any]) -> Inputs | list[Any]:
    """Copies the inputs of a call that will run in the background, since the caller may go on to change them."""
    is_copied_as_read = isinstance(iterable, Iterator) and not is_passive(iterable)
    inputs = as_inputs(iterable)
    if isinstance(inputs, list):
        return inputs if is_copied_as_read else Copier().each(inputs)
    return inputs if inputs.array is None else replace(inputs, array=inputs.array.copy())


def count_of(inputs: Inputs | list[Any]) -> int:
    return len(inputs) if isinstance(inputs, list) else inputs.count


def _holding(lock: threading.RLock, function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any, **keywords: Any) -> Any:
        with lock:
            return function(*arguments, **keywords)

    return call


def _one_at_a_time(keywords: dict[str, Any]) -> dict[str, Any]:
    """Keeps the caller's functions among these keywords from overlapping, though the batches that call them do."""
    lock, keywords = threading.RLock(), keywords.copy()
    if keywords.get("host"):
        keywords["host"] = {name: _holding(lock, function) for name, function in keywords["host"].items()}
    if callable(keywords.get("progress")):
        keywords["progress"] = _holding(threading.RLock(), keywords["progress"])
    return keywords


class Runner:
    def __init__(
        self, initializer: Any, initargs: Iterable[Any], keywords: dict[str, Any], entry: str | None = None
    ) -> None:
        """With `entry`, a function is given as the file that defines it."""
        if initializer is not None and not callable(initializer):
            raise TypeError("initializer must be a callable")
        if fixed := keywords.keys() & {"entry", "star", "pairwise"}:
            raise TypeError(f"a pool takes no keyword {min(fixed)!r}")
        self.backend = run_many(abs, (), **keywords)._backend_name
        threads = min(cpu_backend().machine.max_warps, checked_threads(keywords.get("threads")) or sys.maxsize)
        is_on_cpu = self.backend in ("cpu", "auto")
        self.threads = ThreadBudget(threads if is_on_cpu else max(threads, _MIN_BATCHES_OFF_THE_CPU))
        self._initializer = None if initializer is None else functools.partial(initializer, *initargs)
        # All calls share one seed, and number their tasks on from each other. So no two tasks draw the same numbers,
        # and an initializer that draws some is run only once.
        self._keywords: dict[str, Any] = _one_at_a_time(keywords) | (
            {"seed": secrets.randbits(63)} if keywords.get("seed") is None else {}
        )
        self._entry = entry
        self._lock, self._started, self._has_printed = threading.Lock(), 0, False
        self.explain: Callable[[BaseException], BaseException] = catchable  # the initializer's error
        self.tables = TableRecords()
        self._bundles: dict[tuple[bool, frozenset[int] | None], tuple[Snapshot, BundleCache]] = {}
        self._slow_to_prepare: object = None  # the function of the last map(), if it may have large tables

    def take_indices(self, count: int) -> int:
        with self._lock:
            self._started += count
            return self._started - count

    def snapshot(self, function: object, *others: object, has_unseen_inputs: bool = False) -> Snapshot:
        if has_unseen_inputs:
            self.tables.compare_next_time()
        return Snapshot.of(function, [*others, self._initializer], self.tables, has_unseen_inputs)

    def _bundle_cache(self, snapshot: Snapshot | None, is_current: bool) -> BundleCache | None:
        """Comparing two snapshots takes a small part of the time that capturing again would.

        With `is_current`, a bundle refers to the caller's own containers, so it cannot serve a call in the background.
        """
        if snapshot is None or not snapshot.watched:
            return None
        is_small = not snapshot.is_worth_comparing
        if is_small and snapshot.has_whole_namespaces:  # It would keep all of the caller's globals alive.
            return None
        # Snapshots with large tables share one key, so that only the last is kept, and small ones never push it out.
        cached = self._bundles.get(key := (is_current, frozenset(snapshot.watched) if is_small else None))
        if cached is None and len(self._bundles) > _KEPT_BUNDLES:
            self._bundles = {key: entry for key, entry in self._bundles.copy().items() if key[1] is None}
        if cached is None or not (cached[0] is snapshot or cached[0].equals(snapshot)):
            watched = {id(shared_modules.calls().call), *snapshot.watched}
            cached = snapshot, BundleCache(watched, lambda bundle: bundle.is_simple or not is_small)
        self._bundles[key] = snapshot, cached[1]  # The next batch with this snapshot need not compare it again.
        return cached[1]

    def _run(
        self, function: Any, inputs: Any, star: bool, snapshot: Snapshot | None, is_current: bool = False, **extra: Any
    ) -> Results:
        """`is_current` says that nothing can have changed since the snapshot.

        `extra` has the Options that are not keywords of run_many().
        """
        if not callable(function) and self._entry is None:
            raise TypeError(f"{type(function).__name__!r} object is not callable")
        keywords: dict[str, Any] = self._keywords if "watch" not in extra else {"progress": False} | self._keywords
        extra["reservation"] = reservation = self.threads.own_reservation
        if self.backend == "ray" and reservation is not None:  # No scheduler here will resize it.
            extra.pop("reservation").resize(1)
        options = Options(entry=self._entry, star=star, initializer=self._initializer, **keywords, **extra)
        try:
            earlier = None if snapshot is None or is_current else snapshot.earlier
            with capturing_with(earlier), caching_bundles(self._bundle_cache(snapshot, is_current)):
                results = run_with_options(function, inputs, options)
        except InitializerFailed as failed:
            raise self.explain(failed.args[0]) from failed.args[0].__cause__
        if (printed := results._programs.printed) and not self._has_printed:
            self._has_printed = True
            pass_on(printed)
        return results

    def map(self, function: Any, inputs: Inputs | list[Any], star: bool, stop: Switch) -> list[Any]:
        """Runs the tasks on the caller's thread. Raises the first error."""
        if not count_of(inputs):
            return []
        with self.threads.reserve(stop):
            snapshot = None
            if function is self._slow_to_prepare:
                self.tables.compare_next_time()
                snapshot = self.snapshot(function)
            first = self.take_indices(count_of(inputs))
            results = self._run(function, inputs, star, snapshot, is_current=True, first_task=first, stop=stop)
        is_slow = snapshot.is_worth_comparing if snapshot else results.timings["prepare"] > _SECONDS_WORTH_A_SNAPSHOT
        self._slow_to_prepare = function if is_slow else None
        pass_on(results._all_printed())
        return results.values()

    def values(
        self, function: Any, inputs: Inputs | list[Any], star: bool, stop: Switch, snapshot: Snapshot
    ) -> list[Any]:
        """Does what map() does, in the background. Call it with a reservation of threads."""
        if not count_of(inputs):
            return []
        first = self.take_indices(count_of(inputs))
        results = self._run(function, inputs, star, snapshot, first_task=first, stop=stop)
        pass_on(results._all_printed())
        return results.values()

    def run_each(self, batch: Batch) -> float:
        """Runs a batch and delivers its outcomes. Returns the size of the average result in bytes.

        Call it with a reservation of threads. Tasks stay undelivered if the batch is stopped, drained or over its
        budget. An input that cannot be sent fails alone.
        """
        extra = dict(first_task=batch.first, stop=batch.stop, result_budget=batch.result_budget, drain=batch.drain)
        extra["watch"] = batch.watch if len(batch.items) > 1 else None
        try:
            results = self._run(batch.function, batch.items, batch.star, batch.snapshot, False, **extra)
        except Exception as problem:
            if not (isinstance(problem, CaptureError) and len(batch.items) > 1 and self._can_capture(batch)):
                batch.fail(problem)
                return 0
        else:
            if not batch.stop.is_on:
                (batch.watch if results._buffers.is_over_budget else batch.hand_over)(results)
            return results._buffers.packed.nbytes / max(results._ended_count(), 1)
        half = len(batch.items) // 2
        size = self.run_each(batch.part(0, half))
        if batch.waiting[:half].any():
            return size
        return max(size, self.run_each(batch.part(half, len(batch.items))))

    def _can_capture(self, batch: Batch) -> bool:
        try:
            self._run(batch.function, (), False, batch.snapshot)
        except Exception:
            return False
        return True
