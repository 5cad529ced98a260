"""What score() returns."""

import collections
import functools
import math
import operator
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, overload

import numpy as np

from pysnek._api.results import Result, Results
from pysnek._api.scoring.judging import Verdict
from pysnek._api.scoring.suite import CALL, Suite

_NAMES = {int(verdict): verdict.name.lower().replace("_", " ") for verdict in Verdict}


class Ledger:
    """What is known of each test, by its place in the suite."""

    def __init__(self, suite: Suite) -> None:
        count = len(suite.kinds)
        self.suite, self.verdicts = suite, np.full(count, Verdict.TIMEOUT, np.uint8)
        self.steps, self.peak_memory = np.zeros(count, np.int64), np.zeros(count, np.int64)
        self.errors: dict[int, BaseException] = {}  # those that are in no result
        self.jobs: list[Results] = []
        self.job_of, self.task_of = np.full(count, -1), np.zeros(count, np.intp)

    def result(self, place: int) -> Result | None:
        job = self.job_of[place]
        return None if job < 0 else self.jobs[job][int(self.task_of[place])]


class Outcome:
    """How one program did on one test."""

    def __init__(self, ledger: Ledger, place: int) -> None:
        self._ledger, self._place = ledger, place

    @functools.cached_property
    def _result(self) -> Result | None:
        return self._ledger.result(self._place)

    @property
    def verdict(self) -> str:
        return _NAMES[self._ledger.verdicts[self._place]]

    @property
    def passed(self) -> bool:
        return bool(self._ledger.verdicts[self._place] == Verdict.PASSED)

    @property
    def steps(self) -> int:
        return int(self._ledger.steps[self._place])

    @property
    def peak_memory(self) -> int:
        """About the most bytes of live data that the task held."""
        return int(self._ledger.peak_memory[self._place])

    @property
    def value(self) -> Any:
        """What a call returned, or the list of the values that assertions compared with literals."""
        answers = self._result and self._result.value
        return answers[0] if answers and self._ledger.suite.kinds[self._place] == CALL else answers

    @property
    def stdout(self) -> str:
        return self._result.stdout if self._result else ""

    @property
    def stderr(self) -> str:
        return self._result.stderr if self._result else ""

    @property
    def error(self) -> BaseException | None:
        return self._ledger.errors.get(self._place, self._result.error if self._result else None)

    def __repr__(self) -> str:
        return f"<Outcome: {self.verdict}, {self.steps:,} steps, {self.peak_memory:,} bytes>"


class Score:
    """How one program did on its tests."""

    def __init__(self, ledger: Ledger, program: int) -> None:
        self._ledger, self._places = ledger, range(*ledger.suite.starts[program : program + 2])

    @functools.cached_property
    def verdicts(self) -> list[str]:
        return list(map(_NAMES.__getitem__, self._ledger.verdicts[self._places.start : self._places.stop].tolist()))

    @property
    def verdict(self) -> str:
        """That of the first test which did not pass, or else "passed"."""
        return next((verdict for verdict in self.verdicts if verdict != "passed"), "passed")

    @property
    def passed(self) -> bool:
        return self.verdict == "passed"

    @property
    def tests(self) -> list[Outcome]:
        return [Outcome(self._ledger, place) for place in self._places]

    def __repr__(self) -> str:
        return f"<Score: {self.verdict}, {self.verdicts.count('passed'):,} of {len(self._places):,} tests passed>"


class Scores(Sequence[Score]):
    """A Score for each program, in their order."""

    def __init__(self, ledger: Ledger, seed: int) -> None:
        self._suite, self.seed = ledger.suite, seed
        self._scores = [Score(ledger, program) for program in range(len(ledger.suite.problems))]

    def __len__(self) -> int:
        return len(self._scores)

    @overload
    def __getitem__(self, key: int) -> Score: ...
    @overload
    def __getitem__(self, key: slice) -> list[Score]: ...
    def __getitem__(self, key: int | slice) -> Score | list[Score]:
        return self._scores[key]

    def __repr__(self) -> str:
        counts = collections.Counter(score.verdict for score in self._scores).most_common()
        return f"<Scores of {len(self):,} programs{''.join(f', {count:,} {verdict}' for verdict, count in counts)}>"

    @functools.cached_property
    def _problem_names(self) -> list[str]:
        """Programs with equal tests and entries get equal names."""
        distinct = {id(problem): problem for problem in self._suite.problems}
        names = {key: repr(problem) for key, problem in distinct.items()}
        return [names[id(problem)] for problem in self._suite.problems]

    def pass_at(self, k: int, problems: Iterable[Hashable] | None = None) -> float:
        """The chance that at least one of k samples of a problem passes, as a mean over the problems.

        `problems` names each program's problem. By default, programs with the same tests are samples of one problem.
        """
        names = self._problem_names if problems is None else list(problems)
        if len(names) != len(self) or not names:
            raise ValueError(f"pass_at() needs programs, and a problem for each; it has {len(self)} and {len(names)}")
        samples = collections.Counter(names)
        failures = collections.Counter(
            name for name, score in zip(names, self._scores, strict=True) if not score.passed
        )
        if not 1 <= operator.index(k) <= (fewest := min(samples.values())):
            raise ValueError(f"k must be from 1 to {fewest}, which is the fewest samples that a problem has, not {k}")
        chances = [1 - math.comb(failures[name], k) / math.comb(count, k) for name, count in samples.items()]
        return math.fsum(chances) / len(chances)
