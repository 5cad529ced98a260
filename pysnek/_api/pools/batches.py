"""A batch of a pool's tasks, which hands over what each task gives and prints as soon as that is known."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from pysnek._api.results import Result, Results
from pysnek._api.snapshots.snapshot import Snapshot
from pysnek._base.errors import ResultError, catchable
from pysnek._base.limits import Switch
from pysnek._serialize.results.output import Piece

# Takes the places of some of a batch's tasks, for each its value or a Failure, and what those tasks printed.
Deliver = Callable[[Sequence[int], list[Any], Iterable[Piece]], None]


@dataclass(frozen=True)
class Failure:
    error: BaseException

    def raise_error(self) -> NoReturn:
        """Raises it from an iterator of results."""
        if isinstance(self.error, StopIteration):  # It would pass for the end of the results.
            raise RuntimeError("a task raised StopIteration") from self.error
        raise self.error


def _outcome(result: Result) -> Any:
    return result.value if result.error is None else Failure(catchable(result.error))


def _outcomes(results: Results, due: NDArray[np.bool_]) -> list[Any]:
    """The values are rebuilt together, which takes a small part of the time, unless one of them cannot be."""
    try:
        if results._have_all_returned and np.count_nonzero(due) == len(due):
            return results.values()
        failed = due & results._failed
        outcomes = results._values(due & ~failed)
    except ResultError:
        return [_outcome(results[place]) for place in np.flatnonzero(due).tolist()]
    if not failed.any():
        return outcomes
    values, places = iter(outcomes), np.flatnonzero(due).tolist()
    return [_outcome(results[place]) if failed[place] else next(values) for place in places]


@dataclass(frozen=True)
class Batch:
    function: Any
    items: list[Any]
    star: bool
    first: int  # the index of its first task
    stop: Switch
    deliver: Deliver
    in_order: bool
    snapshot: Snapshot | None
    waiting: NDArray[np.bool_]  # for each task, until it has been delivered
    result_budget: int | None = None  # see Options
    drain: Switch | None = None  # likewise

    def part(self, start: int, stop: int) -> "Batch":
        def deliver(places: Sequence[int], outcomes: list[Any], printed: Iterable[Piece]) -> None:
            self.deliver([start + place for place in places], outcomes, printed)

        items, waiting = self.items[start:stop], self.waiting[start:stop]
        return replace(self, items=items, first=self.first + start, deliver=deliver, waiting=waiting)

    def watch(self, results: Results) -> None:
        """Each task is delivered once: while the slower ones still run, or at the end."""
        ended = results._ended()
        self.hand_over(results, np.logical_and.accumulate(ended | ~self.waiting) if self.in_order else ended)

    def hand_over(self, results: Results, ended: Any = True) -> None:
        due = self.waiting & ended
        self.waiting[due] = False
        if count := int(np.count_nonzero(due)):
            first = int(due.argmax())
            is_unbroken = count == len(due) or due[first : first + count].all()
            places = range(first, first + count) if is_unbroken else np.flatnonzero(due).tolist()
            self.deliver(places, _outcomes(results, due), list(results._all_printed(due)))

    def fail(self, error: BaseException) -> None:
        places = np.flatnonzero(self.waiting).tolist()
        self.waiting[:] = False
        self.deliver(places, [Failure(error)] * len(places), ())


def all_waiting(items: list[Any]) -> NDArray[np.bool_]:
    return np.ones(len(items), np.bool_)
