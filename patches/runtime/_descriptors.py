"""File descriptors: the standard streams, which contest scripts read and write by number, and the files of _files."""

from __future__ import annotations

import os
import sys
from io import TextIOWrapper

from _runtime import Any, Unsupported, file_system

_STANDARD = (0, 1, 2)


def _stream(number: int, reading: bool) -> Any:
    if reading != (number == 0):
        raise OSError(9, "Bad file descriptor")
    return (sys.__stdin__, sys.__stdout__, sys.__stderr__)[number]


def _file(number: int) -> Any:
    """Returns the descriptor's file, after flushing it."""
    if number in _STANDARD:
        raise Unsupported("closing, seeking or truncating a standard stream by its descriptor")
    if not file_system:
        raise OSError(9, "Bad file descriptor")
    file = file_system[0].descriptors.file_of(number)
    file.flush()
    return file


def _bytes_of(number: int, reading: bool) -> Any:
    if number in _STANDARD:
        return _stream(number, reading).buffer
    file = _file(number)
    if not (file.readable() if reading else file.writable()):
        raise OSError(9, "Bad file descriptor")
    return file


def open(
    file: int,
    mode: str = "r",
    buffering: int = -1,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
    *others: Any,
    **named: Any,
) -> Any:
    if file not in _STANDARD:
        _file(file)
        return file_system[0].open(file, mode, buffering, encoding, errors, newline, *others, **named)
    stream = _stream(file, "r" in mode)
    if "b" in mode:
        return stream.buffer
    is_plain = encoding in (None, "utf-8", "utf8") and newline in (None, "", "\n")
    return stream if is_plain else TextIOWrapper(stream.buffer, encoding, errors, newline)


fdopen = open


def read(fd: int, length: int, /) -> bytes:
    if length < 0:
        raise OSError(22, "Invalid argument")
    return _bytes_of(fd, True).read(length)


def write(fd: int, data: bytes, /) -> int:
    written = _bytes_of(fd, False).write(data)
    fsync(fd)
    return written


def fsync(fd: int) -> None:
    """Sends the file's data to the host. It does not make the host write the data to its disk."""
    if fd not in _STANDARD:
        _file(fd)


def close(fd: int) -> None:
    _file(fd).close()


def lseek(fd: int, position: int, whence: int, /) -> int:
    return _file(fd).seek(position, whence)


def ftruncate(fd: int, length: int, /) -> None:
    _file(fd).truncate(length)


def fstat(fd: int) -> Any:
    """Returns a descriptor's status. Standard input looks like a regular file, since scripts read it by its size."""
    if fd not in _STANDARD:
        _file(fd)
        return os.stat(fd)
    size = len(_stream(fd, True).buffer._data) if fd == 0 else 0
    status = os.stat_result((0o100600, 0, 0, 1, 0, 0, size, 0, 0, 0))
    status.st_mode, status.st_size = status[0], size
    return status
