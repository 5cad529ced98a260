"""Turns the results of a job's tasks into verdicts."""

import enum
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pysnek import _core
from pysnek._api.results import Results
from pysnek._api.scoring.suite import ASSERTIONS, STDIN, Suite
from pysnek._base.errors import ResultError, Unsupported
from pysnek._base.shared import Ending

Matcher = Callable[[Any, Any], object]


class Verdict(enum.IntEnum):
    PASSED = enum.auto()
    WRONG = enum.auto()
    ERROR = enum.auto()
    STEP_LIMIT = enum.auto()
    MEMORY_LIMIT = enum.auto()
    OUTPUT_LIMIT = enum.auto()
    UNSUPPORTED = enum.auto()
    TIMEOUT = enum.auto()
    SKIPPED = enum.auto()


# In the order of judged_errors in patches/prelude/tasks/scoring.py.
_ERROR_VERDICTS = Verdict.WRONG, Verdict.STEP_LIMIT, Verdict.MEMORY_LIMIT, Verdict.OUTPUT_LIMIT, Verdict.UNSUPPORTED


def verdict_of_error(error: BaseException | None) -> Verdict:
    if isinstance(error, MemoryError):
        return Verdict.OUTPUT_LIMIT if "max_result" in str(error) else Verdict.MEMORY_LIMIT
    return Verdict.UNSUPPORTED if isinstance(error, Unsupported) else Verdict.ERROR


def _verdicts_of_errors(results: Results, indices: NDArray[np.intp]) -> NDArray[np.uint8]:
    """Rebuilding an exception takes longer than most tests do, so this looks only at its class where it can."""
    classes, verdicts = results._error_classes(indices), np.full(len(indices), Verdict.ERROR, np.uint8)
    judged = np.frombuffer(_core.image_values(results._programs.image.handle, "judged_errors"), np.uint64)
    for word, verdict in zip(judged, _ERROR_VERDICTS, strict=True):
        verdicts[classes == word] = verdict
    verdicts[classes == 0] = [verdict_of_error(results[index].error) for index in indices[classes == 0].tolist()]
    return verdicts


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().split("\n")]


def same_output(output: str, expected: str) -> bool:
    return output == expected or _lines(output) == _lines(expected)


def _answers(results: Results, chosen: NDArray[np.bool_]) -> list[Any]:
    """An answer that cannot come back gives an empty list, which is wrong."""
    try:
        return results._values(chosen)
    except ResultError:
        return [results[index].value if results[index].ok else [] for index in np.flatnonzero(chosen).tolist()]


def judge(
    results: Results, places: NDArray[np.intp], suite: Suite, matches: Matcher | None, errors: dict[int, BaseException]
) -> NDArray[np.uint8]:
    """`places` has each task's place in the suite. An exception from comparing an answer goes into `errors`."""
    endings, kinds = results._endings, np.array(suite.kinds, np.uint8)[places]
    verdicts = np.full(len(places), Verdict.TIMEOUT, np.uint8)

    raised = np.flatnonzero(endings == Ending.RAISED)
    verdicts[raised] = _verdicts_of_errors(results, raised)
    verdicts[(verdicts == Verdict.WRONG) & (kinds != ASSERTIONS)] = Verdict.ERROR  # The assertion is the program's.

    def compare(same: Matcher, answer: Any, place: int) -> Verdict:
        if answer is None:  # The program ended its task before the test was over.
            return Verdict.ERROR
        try:
            return Verdict.PASSED if same(answer, suite.expected[place]) else Verdict.WRONG
        except Exception as problem:
            errors[place] = problem
            return Verdict.WRONG

    def all_match(answers: list[Any], expected: list[Any]) -> bool:
        return len(answers) == len(expected) and all(map(matches or operator.eq, answers, expected))

    returned = ~results._failed
    chosen = returned & (kinds == STDIN)
    outputs = zip(results._stdouts(chosen), places[chosen].tolist(), strict=True)
    verdicts[chosen] = [compare(matches or same_output, output, place) for output, place in outputs]
    chosen = returned & (kinds != STDIN)
    answers = zip(_answers(results, chosen), places[chosen].tolist(), strict=True)
    verdicts[chosen] = [compare(all_match if matches else operator.eq, answer, place) for answer, place in answers]
    return verdicts
