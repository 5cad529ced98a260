"""The standard streams by their numbers, through which contest scripts read and write."""

from __future__ import annotations

import os
import sys
from io import TextIOWrapper

from _runtime import Any, Unsupported


def _stream(number: int, reading: bool) -> Any:
    if number not in (0, 1, 2):
        raise Unsupported("file descriptors other than 0, 1 and 2")
    if reading != (number == 0):
        raise OSError(9, "Bad file descriptor")
    return (sys.__stdin__, sys.__stdout__, sys.__stderr__)[number]


def open(
    file: int, mode: str = "r", buffering: int = -1, encoding: str | None = None, *others: Any, **named: Any
) -> Any:
    stream = _stream(file, "r" in mode)
    if "b" in mode:
        return stream.buffer
    return stream if encoding in (None, "utf-8", "utf8") else TextIOWrapper(stream.buffer, encoding)


fdopen = open


def read(fd: int, length: int, /) -> bytes:
    if length < 0:
        raise OSError(22, "Invalid argument")
    return _stream(fd, True).buffer.read(length)


def write(fd: int, data: bytes, /) -> int:
    return _stream(fd, False).buffer.write(data)


def fstat(fd: int) -> Any:
    """Standard input passes for a file, whose size tells a script how much to read."""
    stream = _stream(fd, fd == 0)
    size = len(stream.buffer._data) if fd == 0 else 0
    status = os.stat_result((0o100600, 0, 0, 1, 0, 0, size, 0, 0, 0))
    status.st_mode, status.st_size = status[0], size
    return status
