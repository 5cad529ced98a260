"""Checks the programs and tests of a call, and lays them out with one place for each test of each program."""

import functools
import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from pysnek._api.scoring.assertions import split_assertions

Test = str | Mapping[str, Any]
STDIN, CALL, ASSERTIONS = range(3)
_CALL_KEYS = frozenset({"args", "kwargs", "expected"})
_FORMS = 'a str of assertions, {"stdin": ..., "stdout": ...} or {"args": [...], "expected": ...}'


class Problem(NamedTuple):
    """A list of tests with its entry. Each field has an item for each test."""

    kinds: list[int]
    probes: list[tuple[Any, ...]]  # what the task gets: see run_test() in patches/prelude/tasks/scoring.py
    expected: list[Any]  # the output, or the list of answers


def is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def for_each_program(name: str, value: Any, count: int) -> list[Any]:
    if not is_list(value):
        return [value] * count
    if len(values := list(value)) != count:
        raise ValueError(f"{name} must be one value, or one for each of the {count} programs, not {len(values)}")
    return values


@functools.lru_cache(1024)
def _check_entry(entry: str) -> None:
    try:
        compile(entry, "<entry>", "eval")
    except SyntaxError:
        raise ValueError(f"entry must be an expression, such as 'solve' or 'Solution().f', not {entry!r}") from None


class Suite:
    def __init__(self, programs: Any, tests: Any, entry: Any) -> None:
        programs, tests = (list(each) if is_list(each) else [None] for each in (programs, tests))
        if not all(isinstance(each, str) for each in programs):
            raise TypeError("programs must be a list of source strings")
        if not all(map(is_list, tests)):
            raise TypeError("tests must have a list of tests for each program; to share one, give [tests] * count")
        count = len(programs)
        if len(tests) != count:
            raise ValueError(f"tests must have a list for each of the {count} programs, not {len(tests)}")
        self._numbers: dict[str, int] = {}
        self.script_of = [self._number(str.__str__(each).removeprefix("\ufeff")) for each in programs]
        known: dict[tuple[int, Any], Problem] = {}
        self.problems: list[Problem] = []
        for number, (listed, name) in enumerate(zip(tests, for_each_program("entry", entry, count), strict=True)):
            if name is not None and not isinstance(name, str):
                raise TypeError(f"entry must be a str or None, not {type(name).__name__}")
            if (key := (id(listed), name)) not in known:
                known[key] = self._problem(listed, name, number)
            self.problems.append(known[key])
        sizes = [len(problem.kinds) for problem in self.problems]
        self.starts = [0, *itertools.accumulate(sizes)]  # the place of each program's first test
        self.program_of = np.repeat(np.arange(count), sizes)
        self.kinds = list(itertools.chain.from_iterable(problem.kinds for problem in self.problems))
        self.probes = list(itertools.chain.from_iterable(problem.probes for problem in self.problems))
        self.expected = list(itertools.chain.from_iterable(problem.expected for problem in self.problems))

    @property
    def scripts(self) -> list[str]:
        """The distinct programs, entries and assertions."""
        return list(self._numbers)

    def _number(self, source: str) -> int:
        return self._numbers.setdefault(source, len(self._numbers))

    def _problem(self, tests: Iterable[Test], entry: str | None, program: int) -> Problem:
        if entry is not None:
            _check_entry(entry)
        rows: list[tuple[int, tuple[Any, ...], Any]] = []
        try:
            for test in tests:
                rows.append(self._row(test, entry))
        except (TypeError, ValueError) as problem:
            raise type(problem)(f"tests[{program}][{len(rows)}]: {problem}") from None
        if not rows:
            raise ValueError(f"tests[{program}] is empty, so any program would pass")
        return Problem(*map(list, zip(*rows, strict=True)))

    def _row(self, test: Test, entry: str | None) -> tuple[int, tuple[Any, ...], Any]:
        if isinstance(test, str):
            source, answers = split_assertions(test, entry)
            return ASSERTIONS, (self._number(source), None, None, None), answers
        if type(test) is not dict and not isinstance(test, Mapping):
            raise TypeError(f"a test must be {_FORMS}, not {type(test).__name__}")
        if len(test) == 2 and "stdin" in test and "stdout" in test:
            text, output = test["stdin"], test["stdout"]
            if not isinstance(text, str) or not isinstance(output, str):
                raise TypeError("stdin and stdout must be strs")
            return STDIN, (None, str.__str__(text), None, None), output
        if "expected" not in test or not test.keys() <= _CALL_KEYS:
            raise ValueError(f"a test must be {_FORMS}, but this has the keys {list(test)}")
        if entry is None:
            raise ValueError("a call needs an entry, such as entry='solve'")
        arguments: Sequence[Any] = test.get("args", ())
        if not isinstance(arguments, (list, tuple)):
            raise TypeError(f"args must be a list of the arguments, not {type(arguments).__name__}")
        keywords = dict(test["kwargs"]) if "kwargs" in test else None
        return CALL, (self._number(entry), None, arguments, keywords), [test["expected"]]
