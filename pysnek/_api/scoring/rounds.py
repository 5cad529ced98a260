"""Decides which tests run next, and with how many steps.

An endless program holds a thread until its steps are gone. So if the call has a timeout, or stops at failures, every
test first gets few steps, and those that need more start again. The verdicts do not depend on that, since tests have
no effects.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pysnek._api.scoring.judging import Verdict
from pysnek._api.scoring.scores import Ledger

_FIRST_STEPS, _GROWTH = 100_000, 8


class Rounds:
    def __init__(self, ledger: Ledger, max_steps: NDArray[np.int64], is_gradual: bool, stops_at_failure: bool) -> None:
        """`max_steps` has the limit of each test."""
        self._ledger, self._max_steps, self._stops_at_failure = ledger, max_steps, stops_at_failure
        self._first_steps = np.minimum(max_steps, _FIRST_STEPS) if is_gradual else max_steps
        self._given = np.zeros_like(max_steps)  # the steps that each test had when it last ran

    def _has_earlier(self, marked: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """For each test, whether an earlier test of the same program is marked."""
        suite, before = self._ledger.suite, marked.cumsum(dtype=np.int64) - marked
        found: NDArray[np.bool_] = before > before[suite.starts[:-1]][suite.program_of]
        return found

    def _settle(self) -> NDArray[np.bool_]:
        """Drops the results that do not count, and marks the tests that are still to be decided."""
        ledger = self._ledger
        verdicts: NDArray[np.uint8] = ledger.verdicts

        pending = (verdicts == Verdict.TIMEOUT) | ((verdicts == Verdict.STEP_LIMIT) & (self._given < self._max_steps))
        verdicts[pending], ledger.job_of[pending] = Verdict.TIMEOUT, -1
        skipped = self._has_earlier(~pending & (verdicts != Verdict.PASSED) & self._stops_at_failure)
        verdicts[skipped], ledger.job_of[skipped] = Verdict.SKIPPED, -1
        ledger.steps[skipped] = ledger.peak_memory[skipped] = 0
        for place in np.flatnonzero(skipped).tolist() if ledger.errors else ():
            ledger.errors.pop(place, None)
        still_open: NDArray[np.bool_] = pending & ~skipped
        return still_open

    def _next_steps(self, pending: NDArray[np.bool_]) -> NDArray[np.int64]:
        steps = np.maximum(self._given * _GROWTH, self._first_steps)
        steps = np.where(steps > self._max_steps // 4, self._max_steps, steps)
        if not self._stops_at_failure:
            return steps
        # Only a program's first open test goes ahead. The others follow as far as a test that has passed.
        suite, has_passed = self._ledger.suite, self._ledger.verdicts == Verdict.PASSED
        proven = np.maximum.reduceat(np.where(has_passed, self._given, self._first_steps), suite.starts[:-1])
        proven = proven[suite.program_of]
        return np.where(self._has_earlier(pending), proven, np.maximum(steps, proven))

    def __iter__(self) -> Iterator[tuple[NDArray[np.bool_], NDArray[np.int64]]]:
        """Yields which tests to run, and the steps for each. It ends early if one of them times out."""
        has_timed_out = False
        while (pending := self._settle()).any() and not has_timed_out:
            steps = self._next_steps(pending)
            chosen = pending & (steps > self._given)
            yield chosen, steps
            self._given[chosen] = steps[chosen]
            has_timed_out = bool((self._ledger.verdicts[chosen] == Verdict.TIMEOUT).any())
