"""The files in the host's folders. pysnek/_runtime/host/mounts.py does the work, and decides what is allowed.

Every file system has the same functions as Mounted, each of which takes a full path. Its open() returns Contents.
"""

from __future__ import annotations

from _runtime import Any, array_bytes, call_host

_MESSAGES = {2: "No such file or directory", 13: "Permission denied", 17: "File exists", 20: "Not a directory"}
_MESSAGES |= {18: "Invalid cross-device link", 21: "Is a directory", 22: "Invalid argument"}
_MESSAGES |= {28: "No space left on device", 39: "Directory not empty"}
_MESSAGES |= {116: "Another interpreter removed or replaced the open file"}


def os_error(number: int, path: str) -> OSError:
    return OSError(number, _MESSAGES[number], path)


class Contents:
    """The data behind an open file. A subclass has read() and size(), and if it is writable, write() and truncate()."""

    def status(self) -> tuple | None:
        """Returns the same as a file system's stat(), or None if the caller should look the path up instead."""

    def close(self) -> None:
        pass


class HostContents(Contents):
    def __init__(self, path: str, handle: tuple) -> None:
        self._path, self._handle = path, handle

    def read(self, start: int, count: int) -> bytes:
        return call_host("file read", self._path, self._handle, start, count)

    def write(self, start: int, data: bytes) -> None:
        """Writes the data at `start`, or at the end of the file if that is -1."""
        call_host("file write", self._path, self._handle, start, data)

    def truncate(self, size: int) -> None:
        call_host("file truncate", self._path, self._handle, size)

    def status(self) -> tuple:
        return call_host("file fstat", self._path, self._handle)

    def size(self) -> int:
        return self.status()[1]

    def close(self) -> None:
        call_host("file close", self._path, self._handle)


class Uploaded(Contents):
    """A read-only file that the host has uploaded. It holds the bytes, or the number and length of a bound array."""

    def __init__(self, contents: bytes | tuple[int, int]) -> None:
        self._contents = contents

    def read(self, start: int, count: int) -> bytes:
        contents = self._contents
        return contents[start : start + count] if type(contents) is bytes else array_bytes(contents[0], start, count)

    def size(self) -> int:
        return len(self._contents) if type(self._contents) is bytes else self._contents[1]


class Unnamed(Contents):
    """The contents of a file that has no path. They are stored in the task's heap."""

    def __init__(self) -> None:
        self._data = bytearray()

    def read(self, start: int, count: int) -> bytes:
        return bytes(self._data[start : start + count])

    def write(self, start: int, data: bytes) -> None:
        start = self.size() if start < 0 else start
        self.truncate(max(start, self.size()))
        self._data[start : start + len(data)] = data

    def truncate(self, size: int) -> None:
        self._data[size:] = bytes(max(0, size - self.size()))

    def size(self) -> int:
        return len(self._data)

    def status(self) -> tuple:
        return 0o100600, self.size(), 0.0, id(self)


class Null(Unnamed):
    """The contents of /dev/null."""

    write = truncate = lambda self, *arguments: None


def _asking(name: str) -> staticmethod:
    return staticmethod(lambda *arguments: call_host(name, *arguments))


class Mounted:
    @staticmethod
    def open(path: str, mode: str) -> Any:
        answer = call_host("file open", path, mode)
        return HostContents(path, answer) if type(answer) is tuple and type(answer[1]) is tuple else Uploaded(answer)

    stat, listdir, mkdir = _asking("file stat"), _asking("file listdir"), _asking("file mkdir")
    remove, rmdir, rename = _asking("file remove"), _asking("file rmdir"), _asking("file rename")
    readlink, chmod, utime = _asking("file readlink"), _asking("file chmod"), _asking("file utime")


class Nowhere:
    """The file system for paths outside the mounts, in a task that is not in a group. It has no files."""

    @staticmethod
    def open(path: str, mode: str = "r") -> Any:
        raise os_error(2 if mode[0] == "r" else 13, path)

    @staticmethod
    def mkdir(path: str) -> None:
        raise os_error(13, path)

    stat = listdir = remove = rmdir = rename = chmod = utime = staticmethod(lambda path, *others: Nowhere.open(path))
