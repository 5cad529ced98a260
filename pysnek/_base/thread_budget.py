"""Divides a fixed number of the CPU's threads among jobs that run side by side, such as the batches of a pool.

A job reserves a thread for each task that it has left, as far as there are any. A task that sleeps or waits for the
host keeps its thread, as it would keep a worker process. So a running job always has one, and never waits here.
"""

import collections
import math
import threading
import time
from typing import Self

from pysnek._base.limits import SECONDS_BETWEEN_POLLS, Switch

# A job that ends within this time is not worth running another beside, since both would spend it waiting for the GIL.
_HEAD_START_SECONDS = 0.001


class Reservation:
    """One job's threads. Use it as a context manager, on the thread that runs the job."""

    def __init__(self, budget: "ThreadBudget") -> None:
        self._budget = budget
        self.held = self.wanted = 1
        self.started = math.inf  # when it first said what it wants. Until then it is being prepared.
        self.owner: int | None = None  # the thread that runs the job

    def __enter__(self) -> Self:
        self.owner = threading.get_ident()
        return self

    def __exit__(self, *_: object) -> None:
        self.release()

    @property
    def is_short(self) -> bool:
        return self.held < self.wanted

    @property
    def is_contended(self) -> bool:
        """Whether a later job waits to start."""
        return bool(self._budget.waiting)

    def resize(self, tasks: int) -> int:
        """Takes or returns threads, now that so many tasks are left. Gives the number that the job may use."""
        budget = self._budget
        with budget.changed:
            before = self.held, self.wanted, self.started
            self.wanted, self.started = max(1, min(tasks, budget.size)), min(self.started, time.monotonic())
            self.held = min(self.wanted, self.held + max(0, budget.free))
            if budget.waiting and before != (self.held, self.wanted, self.started):
                budget.changed.notify_all()
            return self.held

    def release(self) -> None:
        with self._budget.changed:
            self._budget.reservations.remove(self)
            self._budget.changed.notify_all()


class ThreadBudget:
    """Jobs start in the order in which they ask, each once a thread is free that no earlier job wants."""

    def __init__(self, size: int) -> None:
        self.size, self.changed = size, threading.Condition()
        self.reservations: list[Reservation] = []
        self.waiting: collections.deque[Reservation] = collections.deque()

    @property
    def free(self) -> int:
        return self.size - sum(reservation.held for reservation in self.reservations)

    @property
    def own_reservation(self) -> Reservation | None:
        """That of the innermost job that this thread is running. A job's callbacks and host functions see it too."""
        thread = threading.get_ident()
        with self.changed:
            return next((each for each in reversed(self.reservations) if each.owner == thread), None)

    def _seconds_to_wait(self, reservation: Reservation) -> float:
        earlier = self.reservations
        if self.waiting[0] is not reservation or self.free <= 0 or any(other.is_short for other in earlier):
            return math.inf
        return max((other.started + _HEAD_START_SECONDS - time.monotonic() for other in earlier), default=0.0)

    def reserve(self, stop: Switch) -> Reservation:
        """Waits until a job may start, or until it is stopped."""
        reservation = Reservation(self)
        with self.changed:
            # A job that a callback or a host function starts cannot wait for the job that called it.
            if (self.waiting or self.reservations) and self.own_reservation is None:
                self._wait(reservation, stop)
            self.reservations.append(reservation)
        return reservation

    def _wait(self, reservation: Reservation, stop: Switch) -> None:
        self.waiting.append(reservation)
        try:
            while not stop.is_on and (seconds := self._seconds_to_wait(reservation)) > 0:
                self.changed.wait(min(seconds, SECONDS_BETWEEN_POLLS))
        finally:
            self.waiting.remove(reservation)
            self.changed.notify_all()
