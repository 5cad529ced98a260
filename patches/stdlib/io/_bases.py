"""The abstract base classes of streams."""

from __future__ import annotations

from abc import ABCMeta

from _runtime import Any, Iterable, as_index, borrowed_view, type_name

__name__ = "io"


class UnsupportedOperation(OSError, ValueError):
    pass


def size_limit(size: int | None) -> int:
    if size is not None and not hasattr(size, "__index__"):
        raise TypeError(f"argument should be integer or None, not '{type_name(size)}'")
    return -1 if size is None else as_index(size)


def check_newline(newline: str | None) -> None:
    if newline not in (None, "", "\n", "\r", "\r\n"):
        raise ValueError(f"illegal newline value: {newline}")


def newlines_in(text: str, known: str | tuple | None) -> str | tuple | None:
    """Adds the line endings of a text to the value of a stream's `newlines`."""
    if "\r" not in text and (known == "\n" or "\n" not in text):
        return known
    known, pairs = known if type(known) is tuple else (known,), text.count("\r\n")
    counts = {"\r": text.count("\r") - pairs, "\n": text.count("\n") - pairs, "\r\n": pairs}
    found = tuple([ending for ending, count in counts.items() if count or ending in known])
    return found if len(found) > 1 else found[0]


class IOBase(metaclass=ABCMeta):  # noqa: B024
    _closed_ = False

    @property
    def closed(self) -> bool:
        return self._closed_

    def _check_open_(self) -> None:
        if self.closed:
            raise ValueError("I/O operation on closed file.")

    def close(self) -> None:
        if not self._closed_:
            try:
                self.flush()
            finally:
                self._closed_ = True

    def __del__(self) -> None:
        try:
            is_open = not self.closed
        except Exception:  # Its __init__ did not finish.
            return
        if is_open:
            self.close()

    def flush(self) -> None:
        self._check_open_()

    def isatty(self) -> bool:
        self._check_open_()
        return False

    def readable(self) -> bool:
        return False

    writable = seekable = readable

    def fileno(self) -> int:
        raise UnsupportedOperation("fileno")

    def seek(self, offset: int, whence: int = 0, /) -> int:
        raise UnsupportedOperation("seek")

    def truncate(self, size: int | None = None, /) -> int:
        raise UnsupportedOperation("truncate")

    def tell(self) -> int:
        return self.seek(0, 1)

    def readline(self, size: int | None = -1, /) -> bytes:
        line, size = bytearray(), size_limit(size)
        while len(line) != size and not line.endswith(b"\n") and (byte := self.read(1)):
            line += byte
        return bytes(line)

    def readlines(self, hint: int | None = -1, /) -> list:
        lines, total, hint = [], 0, size_limit(hint)
        while line := self.readline():
            lines.append(line)
            total += len(line)
            if 0 < hint < total:
                break
        return lines

    def writelines(self, lines: Iterable, /) -> None:
        self._check_open_()
        for line in lines:
            self.write(line)

    def __iter__(self) -> IOBase:
        self._check_open_()
        return self

    def __next__(self) -> Any:
        if line := self.readline():
            return line
        raise StopIteration

    __enter__ = __iter__

    def __exit__(self, *details: Any) -> None:
        self.close()


class RawIOBase(IOBase):
    def read(self, size: int = -1, /) -> bytes | None:
        if size_limit(size) < 0:
            return self.readall()
        count = self.readinto(data := bytearray(size))
        return None if count is None else bytes(data[:count])

    def readall(self) -> bytes:
        return b"".join(iter(lambda: self.read(8192) or b"", b""))


class _Unreadable(IOBase):
    def read(self, size: int | None = -1, /) -> Any:
        raise UnsupportedOperation("read")

    def write(self, data: Any, /) -> int:
        raise UnsupportedOperation("write")

    def detach(self) -> IOBase:
        raise UnsupportedOperation("detach")


class BufferedIOBase(_Unreadable):
    def read1(self, size: int | None = -1, /) -> bytes:
        return self.read(size)

    def readinto(self, buffer: Any, /) -> int:
        if type(buffer) is not bytearray:
            buffer = borrowed_view(buffer).cast("B")
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    readinto1 = readinto


class TextIOBase(_Unreadable):
    encoding = errors = newlines = None

    def readline(self, size: int | None = -1, /) -> str:
        raise UnsupportedOperation("readline")
