"""The limits of a call: its steps, memory, output and time."""

import math
import threading
import time
from dataclasses import dataclass, field

from pysnek._base.shared import LARGEST_HEAP_WORDS, UNLIMITED_STEPS

# Compiling and importing are not a program's own work, so they may take this many steps even if `max_steps` is less.
SETUP_STEPS = 1_000_000_000
SECONDS_BETWEEN_POLLS = 0.05  # how often a call that waits for a lock looks at its Switch


@dataclass(eq=False)
class Switch:
    """A flag with which another thread stops a call, as if its timeout had come."""

    is_on: bool = False


@dataclass(frozen=True)
class Limits:
    steps: int = UNLIMITED_STEPS
    heap_words: int = LARGEST_HEAP_WORDS
    deadline: float = math.inf  # on the clock of time.monotonic()
    stdout: int = 0  # characters; 0 for no limit
    result_words: int | None = None  # None also lifts the limit on all results together
    stop: Switch = field(default_factory=Switch, compare=False)

    def seconds_left(self) -> float:
        return -math.inf if self.stop.is_on else self.deadline - time.monotonic()

    def acquire(self, lock: threading.Lock) -> bool:
        """Waits behind other threads' calls, and says whether the lock came before the timeout."""
        if lock.acquire(blocking=False):
            return True
        while (left := self.seconds_left()) > 0:
            if lock.acquire(timeout=min(left, SECONDS_BETWEEN_POLLS)):
                return True
        return False

    def for_setup(self) -> "Limits":
        return Limits(max(self.steps, SETUP_STEPS), deadline=self.deadline, stop=self.stop)
