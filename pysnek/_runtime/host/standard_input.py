"""Reads lines from the file that was given as `stdin=`, without waiting beyond the call's timeout."""

import concurrent.futures
import contextlib
import io
import math
import select
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import IO

from pysnek._base.limits import SECONDS_BETWEEN_POLLS, Limits

# By the id of each file, the file and a read of it that outlasted a timeout. Its line goes to the next task that asks.
_unfinished: dict[int, tuple[IO[str], "Future[str]"]] = {}


class ReadTimeout(Exception):
    pass


def _wait(is_ready: Callable[[float], object], limits: Limits) -> None:
    while not is_ready(max(0.0, min(limits.seconds_left(), SECONDS_BETWEEN_POLLS))):
        if limits.seconds_left() <= 0:
            raise ReadTimeout


def _start_reading(file: IO[str]) -> "Future[str]":
    """A read cannot be interrupted, and `select` cannot see what the file has buffered. So a thread makes the read."""
    line: Future[str] = Future()

    def read() -> None:
        try:
            line.set_result(file.readline())
        except BaseException as problem:
            line.set_exception(problem)

    threading.Thread(target=read, name="pysnek stdin", daemon=True).start()
    return line


def _answers_yes(file: IO[str], question: str) -> bool:
    with contextlib.suppress(AttributeError, OSError, ValueError):
        return bool(getattr(file, question)())
    return False


def read_line(file: IO[str], prompt: str, limits: Limits) -> str:
    if prompt and _answers_yes(file, "isatty"):
        print(prompt, end="", file=sys.stderr, flush=True)
    if (earlier := _unfinished.pop(id(file), None)) is None:
        if limits.deadline == math.inf:
            return file.readline()
        if _answers_yes(file, "isatty") and isinstance(file, io.TextIOWrapper):
            # A terminal gives one line to each read, so nothing stays buffered.
            _wait(lambda seconds: select.select([file], [], [], seconds)[0], limits)
            return file.readline()
        if _answers_yes(file, "seekable"):
            return file.readline()
    line = _start_reading(file) if earlier is None else earlier[1]
    try:
        _wait(lambda seconds: concurrent.futures.wait([line], seconds).done, limits)
    except BaseException:
        _unfinished[id(file)] = file, line
        raise
    return line.result()
