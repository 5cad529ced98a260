"""An interpreter's file descriptors from 3 on. Each refers to an open BinaryFile, and shares its position."""

from __future__ import annotations

from _runtime import Any

_files = {}


def add(file: Any) -> int:
    number = 3
    while number in _files:
        number += 1
    _files[number] = file
    return number


def file_of(number: int) -> Any:
    if number not in _files:
        raise OSError(9, "Bad file descriptor")
    return _files[number]


def forget(number: int) -> None:
    del _files[number]
