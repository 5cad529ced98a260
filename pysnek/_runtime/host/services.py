"""Answers the requests that tasks make of the host. A request is (a key, arguments), and only these keys exist."""

import time
from collections.abc import Iterable
from typing import Any

from pysnek._base.errors import ResultError, Timeout
from pysnek._base.limits import Limits
from pysnek._runtime.host.arrays import ArrayTable
from pysnek._runtime.host.grants import Grants
from pysnek._runtime.host.mounts import Mounts
from pysnek._runtime.host.shared_files import SharedFiles
from pysnek._runtime.host.standard_input import ReadTimeout, read_line
from pysnek._serialize.answers import failure
from pysnek._serialize.copies import ATOMS, Copier

_CALLS_BETWEEN_CLOCKS = 32


class Services:
    def __init__(self, grants: Grants, arrays: ArrayTable | None = None, files: SharedFiles | None = None) -> None:
        self._functions, self._copier = dict(enumerate(grants.host.values())), Copier()
        self._mounts = Mounts(grants.mounts, arrays, grants.open_files)
        self._shared_files, self._limits = files, Limits()
        self._table: dict[object, Any] = {"keywords": self._call_with_keywords}
        self._table.update([*self._functions.items(), *self._mounts.services().items()])
        if (stdout := grants.stdout) is not None:
            self._table["print"] = lambda text: (stdout.write(text), stdout.flush())[1]
        if (stdin := grants.stdin) is not None:
            self._table["read line"] = lambda prompt: read_line(stdin, prompt, self._limits)
        if files is not None:
            self._table["room"] = files.make_room

    def _call_with_keywords(self, number: int, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        return self._functions[number](*arguments, **keywords)

    def answer_all(self, pieces: Iterable[list[Any]], limits: Limits) -> list[Any]:
        table, answers, deadline = self._table, [], limits.deadline
        self._limits = limits
        self._mounts.begin_batch()
        if self._shared_files is not None:
            self._shared_files.begin_batch()
        size = _CALLS_BETWEEN_CLOCKS
        for requests in (piece[first : first + size] for piece in pieces for first in range(0, len(piece), size)):
            if time.monotonic() >= deadline:
                raise Timeout("the timeout came while the host was answering")
            for request in requests:
                try:
                    key, arguments = request
                    answer = table[key](*arguments)
                    # The batch is packed at its end, and by then a later call may have changed this value.
                    is_changeable = type(answer) not in ATOMS and (type(key) is int or key == "keywords")
                    answers.append(self._copier.one(answer) if is_changeable else answer)
                except ReadTimeout:
                    raise Timeout("the timeout came while a task was reading standard input") from None
                except Exception as problem:
                    answers.append(failure(_unfit_argument(request) if type(request) is ResultError else problem))
        return answers


def _unfit_argument(problem: ResultError) -> TypeError:
    return TypeError(f"an argument cannot travel to the host, as a result could not: {problem}")
