"""Runs a pool's calls, with the pool's keywords and initializer, and hands over what the tasks give and print."""

import functools
import secrets
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._api import Particulars, run_many
from .._data.arrow import is_instance
from .._errors import CaptureError, InitializerFailed, catchable
from .._images import Switch
from .._inputs import Inputs, classify_inputs
from .._output import pass_on
from .._results import Results

# Takes the places of some of a batch's tasks, and for each its value or a Failure.
Deliver = Callable[[Sequence[int], list[Any]], None]


@dataclass(frozen=True)
class Failure:
    error: BaseException


def as_inputs(iterable: Iterable[Any]) -> Inputs | list[Any]:
    """To a pool, a str and a DataFrame are iterables like any other."""
    is_plain = isinstance(iterable, str) or is_instance(iterable, "pandas", "Series", "DataFrame", "Index")
    return classify_inputs(list(iterable) if is_plain else iterable)


def count_of(inputs: Inputs | list[Any]) -> int:
    return len(inputs) if isinstance(inputs, list) else inputs.count


def _outcomes(results: Results, places: Sequence[int]) -> list[Any]:
    chosen = [results[place] for place in places]
    pass_on(piece for place in places for piece in results._printed(place))
    return [result.value if result.error is None else Failure(catchable(result.error)) for result in chosen]


class _Delivery:
    """Each task is delivered once: while the slower ones still run, or at the end."""

    def __init__(self, count: int, deliver: Deliver, in_order: bool) -> None:
        self._waiting, self._deliver, self._in_order = np.ones(count, np.bool_), deliver, in_order

    def watch(self, results: Results) -> None:
        ended = results._ended()
        self.hand_over(results, np.logical_and.accumulate(ended | ~self._waiting) if self._in_order else ended)

    def hand_over(self, results: Results, ended: Any = True) -> None:
        due = self._waiting & ended
        self._waiting &= ~due
        if due.all() and not results._failed_indices():
            pass_on(results._all_printed())
            self._deliver(range(len(due)), results.values())
        elif places := np.flatnonzero(due).tolist():
            self._deliver(places, _outcomes(results, places))

    def fail(self, error: BaseException) -> None:
        places = np.flatnonzero(self._waiting).tolist()
        self._deliver(places, [Failure(error)] * len(places))


class Runner:
    def __init__(
        self, initializer: Any, initargs: Iterable[Any], keywords: dict[str, Any], entry: str | None = None
    ) -> None:
        """With `entry`, a function is given as the file that defines it."""
        if initializer is not None and not callable(initializer):
            raise TypeError("initializer must be a callable")
        if fixed := keywords.keys() & {"entry", "star", "pairwise"}:
            raise TypeError(f"a pool takes no keyword {min(fixed)!r}")
        self.backend = run_many(abs, (), **keywords).backend
        self._initializer = None if initializer is None else functools.partial(initializer, *initargs)
        # One seed and a running index: no two tasks draw alike, and an initializer that draws is run only once.
        self._keywords: dict[str, Any] = keywords | (
            {"seed": secrets.randbits(63)} if keywords.get("seed") is None else {}
        )
        self._entry = entry
        self._lock, self._started, self._has_printed = threading.Lock(), 0, False
        self.explain: Callable[[BaseException], BaseException] = catchable  # the initializer's error
        self.result_bytes = 0.0  # of the average task of the last batch

    def take_indices(self, count: int) -> int:
        with self._lock:
            self._started += count
            return self._started - count

    def _run(self, function: Any, inputs: Any, star: bool, first: int, stop: Switch, watch: Any = None) -> Results:
        if not callable(function) and self._entry is None:
            raise TypeError(f"{type(function).__name__!r} object is not callable")
        particulars = Particulars(None, first, self._initializer, stop, watch)
        keywords: dict[str, Any] = self._keywords if watch is None else {"progress": False} | self._keywords
        try:
            results = run_many(function, inputs, entry=self._entry, star=star, **keywords, _particulars=particulars)
        except InitializerFailed as failed:
            raise self.explain(failed.args[0]) from failed.args[0].__cause__
        if (printed := results._prepared.built.printed) and not self._has_printed:
            self._has_printed = True
            pass_on(printed)
        self.result_bytes = results._harvest.packed.nbytes / max(len(results), 1)
        return results

    def values(self, function: Any, inputs: Inputs | list[Any], star: bool, stop: Switch) -> list[Any]:
        """Raises the first error."""
        if not count_of(inputs):
            return []
        results = self._run(function, inputs, star, self.take_indices(count_of(inputs)), stop)
        pass_on(results._all_printed())
        return results.values()

    def run_each(
        self, function: Any, items: list[Any], star: bool, first: int, stop: Switch, deliver: Deliver, in_order: bool
    ) -> None:
        """An input that cannot travel fails alone. Nothing is delivered once the switch is on."""
        delivery = _Delivery(len(items), deliver, in_order)
        try:
            results = self._run(function, items, star, first, stop, delivery.watch)
        except Exception as problem:
            if not (isinstance(problem, CaptureError) and len(items) > 1 and self._travels(function)):
                return delivery.fail(problem)
        else:
            return None if stop.is_on else delivery.hand_over(results)
        half = len(items) // 2
        for start, part in ((0, items[:half]), (half, items[half:])):
            shifted = functools.partial(_deliver_shifted, deliver, start)
            self.run_each(function, part, star, first + start, stop, shifted, in_order)

    def _travels(self, function: Any) -> bool:
        try:
            self._run(function, (), False, 0, Switch())
        except Exception:
            return False
        return True


def _deliver_shifted(deliver: Deliver, start: int, places: Sequence[int], outcomes: list[Any]) -> None:
    deliver([start + place for place in places], outcomes)
