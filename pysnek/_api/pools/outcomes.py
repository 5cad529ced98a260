"""Results that are read one by one, while their tasks run in the background."""

import collections
import threading
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from pysnek._api.pools.batches import Failure
from pysnek._base.limits import Switch
from pysnek._serialize.results.output import Piece, pass_on


class OutcomeQueue:
    """Outcomes on their way from one thread to another."""

    def __init__(self) -> None:
        self.stop, self.changed = Switch(), threading.Condition()
        self.outcomes: collections.deque[Any] = collections.deque()
        self.has_ended, self.has_reader = False, True
        self.error: BaseException | None = None  # which comes after the last outcome

    def print_and_deliver(self, places: Sequence[int], outcomes: list[Any], printed: Iterable[Piece]) -> None:
        pass_on(printed)
        self.deliver(places, outcomes)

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
