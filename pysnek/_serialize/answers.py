"""The forms that the host's answers to a task's requests take, when they are not plain values."""

import builtins
from typing import Any

from pysnek import _core
from pysnek._base import errors
from pysnek._base.shared import ANSWER_MARK


class TaggedAnswer:
    """Makes the answers that a task must act on before it has a value.

    Each is a slice object with a mark, so that one type test tells it from an ordinary answer.
    """

    @staticmethod
    def steps(steps: list[Any]) -> slice:
        return slice(ANSWER_MARK, "steps", steps)

    @staticmethod
    def raising(error: Any) -> slice:
        return slice(ANSWER_MARK, "raise", error)

    @staticmethod
    def error_in(answer: Any) -> BaseException | None:
        is_error = type(answer) is slice and answer.start is ANSWER_MARK and isinstance(answer.step, BaseException)
        return answer.step if is_error else None


def _is_known_to_tasks(cls: type) -> bool:
    return getattr(builtins, cls.__name__, None) is cls or getattr(errors, cls.__name__, None) is cls


def failure(error: BaseException, plainly: bool = False) -> slice:
    """The answer that raises this error in the task.

    With `plainly`, a class that tasks lack is replaced by one of the same name.
    """
    cls = type(error)
    if _is_known_to_tasks(cls) and not vars(error):
        arguments = list(error.__reduce__()[1])
        if not _core.foreign_places(arguments):
            return slice(ANSWER_MARK, "named", (cls.__name__, cls.__name__, arguments))
    if not plainly:
        return TaggedAnswer.raising(error)
    base = next(base for base in cls.__mro__ if _is_known_to_tasks(base) and not base.__name__.endswith("Group"))
    return slice(
        ANSWER_MARK,
        "named",
        (cls.__name__, "ValueError" if issubclass(base, UnicodeError) else base.__name__, [str(error)]),
    )
