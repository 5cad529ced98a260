"""In-memory streams, and the buffered and text wrappers of streams."""

from __future__ import annotations

from _runtime import Any, never_finalized

from ._bases import BufferedIOBase, IOBase, RawIOBase, TextIOBase, UnsupportedOperation
from ._memory import BytesIO, StringIO
from ._text import TextIOWrapper

__all__ = ["BlockingIOError", "BufferedIOBase", "BufferedReader", "BufferedWriter", "BytesIO", "IOBase", "RawIOBase"]
__all__ += ["SEEK_CUR", "SEEK_END", "SEEK_SET", "StringIO", "TextIOBase", "TextIOWrapper", "UnsupportedOperation"]
__all__ += ["DEFAULT_BUFFER_SIZE", "open"]

SEEK_SET, SEEK_CUR, SEEK_END = range(3)
DEFAULT_BUFFER_SIZE, open, BlockingIOError = 8192, open, BlockingIOError


def text_encoding(encoding: str | None, stacklevel: int = 2, /) -> str:
    return encoding or "utf-8"


@never_finalized
class BufferedReader(BufferedIOBase):
    def __init__(self, raw: IOBase, buffer_size: int = DEFAULT_BUFFER_SIZE) -> None:
        self.raw, self._ahead_ = raw, b""

    def readable(self) -> bool:
        return True

    def close(self) -> None:
        self._closed_ = True
        self.raw.close()

    def peek(self, size: int = 0, /) -> bytes:
        self._ahead_ = self._ahead_ or self.raw.read(DEFAULT_BUFFER_SIZE) or b""
        return self._ahead_

    def read(self, size: int | None = -1, /) -> bytes:
        self._check_open_()
        pieces, wanted = [], 2**62 if size is None or size < 0 else size
        while wanted and self.peek():
            pieces.append(self._ahead_[:wanted])
            self._ahead_, wanted = self._ahead_[wanted:], wanted - len(pieces[-1])
        return b"".join(pieces)

    def seek(self, offset: int, whence: int = 0, /) -> int:
        offset, self._ahead_ = offset - len(self._ahead_) * (whence == SEEK_CUR), b""
        return self.raw.seek(offset, whence)


class BufferedWriter(BufferedIOBase):
    def __init__(self, raw: IOBase, buffer_size: int = DEFAULT_BUFFER_SIZE) -> None:
        self.raw, self._size_, self._pending_ = raw, buffer_size, bytearray()

    def writable(self) -> bool:
        return True

    def write(self, data: Any, /) -> int:
        self._check_open_()
        self._pending_ += data
        if len(self._pending_) > self._size_:
            self.flush()
        return len(data)

    def close(self) -> None:
        try:
            super().close()
        finally:
            self.raw.close()

    def flush(self) -> None:
        while self._pending_:
            del self._pending_[: self.raw.write(bytes(self._pending_))]
