"""open() and os.open()."""

from __future__ import annotations

import os
from io import TextIOWrapper
from io._bases import check_newline

from _runtime import Any, Callable, type_name

from . import descriptors
from .binary import BinaryFile, BorrowedFile
from .mounted import Null, Unnamed
from .paths import locate

_FLAGS = {"r": 0, "w": os.O_CREAT | os.O_TRUNC, "a": os.O_CREAT | os.O_APPEND, "x": os.O_CREAT | os.O_EXCL}


def _parse_mode(mode: str) -> str:
    if not isinstance(mode, str):
        raise TypeError(f"open() argument 'mode' must be str, not {type_name(mode)}")
    if mode.strip("rwaxbt+") or len(set(mode)) != len(mode):
        raise ValueError(f"invalid mode: {mode!r}")
    if "b" in mode and "t" in mode:
        raise ValueError("can't have text and binary mode at once")
    if len(kind := "".join([letter for letter in mode if letter in "rwax"])) != 1:
        raise ValueError("must have exactly one of create/read/write/append mode")
    return kind


def _open_path(name: Any, how: str, mode: str, buffering: int) -> BinaryFile:
    system, path = locate(name)
    if path == os.devnull:
        return BinaryFile(Null(), os.fspath(name), mode, buffering)
    file = BinaryFile(system.open(path, how), os.fspath(name), mode, buffering)
    file.set_path(path)
    return file


def _adopt(descriptor: int, name: Any, buffering: int, closes: bool) -> BinaryFile:
    file = descriptors.file_of(descriptor)
    if not closes:
        return BorrowedFile(file, buffering)
    file.name = name
    file.hold_back(buffering)
    return file


def open(
    file: Any,
    mode: str = "r",
    buffering: int = -1,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
    closefd: bool = True,
    opener: Callable | None = None,
) -> Any:
    kind, updates = _parse_mode(mode), "+" in mode
    for name, value in (("an encoding", encoding), ("an errors", errors), ("a newline", newline)) * ("b" in mode):
        if value is not None:
            raise ValueError(f"binary mode doesn't take {name} argument")
    check_newline(newline)
    if encoding not in (None, "locale"):
        "".encode(encoding)  # An unknown encoding must not leave a truncated file.
    if isinstance(file, int):
        binary = _adopt(file, file, buffering, closefd)
    elif opener is not None:
        access = os.O_RDWR if updates else os.O_RDONLY if kind == "r" else os.O_WRONLY
        binary = _adopt(opener(file, access | _FLAGS[kind]), os.fspath(file), buffering, True)
    else:
        binary = _open_path(file, kind + "+" * updates, kind + "b" + "+" * updates, buffering)
    if "b" in mode:
        return binary
    text = TextIOWrapper(binary, encoding, errors, newline)
    text.name, text.mode = binary.name, mode
    return text


def open_descriptor(path: Any, flags: int, permissions: int) -> int:
    """Does the work of os.open(). A new file stays readable and writable by its owner, so the host can reopen it."""
    reads, writes = not flags & os.O_WRONLY, bool(flags & (os.O_WRONLY | os.O_RDWR))
    mode = ("ab" if flags & os.O_APPEND else "wb") + "+" * reads if writes else "rb"
    if flags & os.O_TMPFILE == os.O_TMPFILE:
        return BinaryFile(Unnamed(), path, mode, 0).fileno()
    how = ("x" if flags & os.O_EXCL else "a") if flags & os.O_CREAT else "r+" if writes else "r"
    file = _open_path(path, how + "+" * (reads and how in "xa"), mode, 0)
    if flags & os.O_TRUNC and writes:
        file.truncate(0)
    if how == "x" and permissions & 0o044 != 0o044:
        locate(path)[0].chmod(file.path, permissions & 0o755 | 0o600)
    return file.fileno()
