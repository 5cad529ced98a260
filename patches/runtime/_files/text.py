"""An open text file, in an encoding where a newline is a single byte. It decodes several whole lines at a time."""

from __future__ import annotations

from io import TextIOWrapper, UnsupportedOperation
from io._bases import size_limit

from _runtime import Any, type_name

_DECODED_AT_ONCE = 4096


class TextFile(TextIOWrapper):
    """A buffered text file. `_text` holds decoded text, whose newlines are translated only when it is read."""

    def __init__(self, buffer: Any, encoding: str | None, errors: str | None, newline: str | None) -> None:
        self.buffer, self.encoding, self.errors = buffer, encoding or "utf-8", errors or "strict"
        self._newline, self._text, self._taken, self._has_returns = newline, "", 0, False
        self._has_mark = encoding is not None and "".encode(encoding) != b""

    closed = property(lambda self: self.buffer.closed)

    def _codec(self) -> str:
        """Returns the encoding for the current position. Only the start of a file has a byte order mark."""
        return "utf-8" if self._has_mark and self.buffer.tell() else self.encoding

    def _decode_more(self, everything: bool = False) -> bool:
        codec, data = self._codec(), self.buffer.read(-1 if everything else _DECODED_AT_ONCE)
        if len(data) == _DECODED_AT_ONCE and not data.endswith(b"\n"):
            data += self.buffer.readline()
        self._text, self._taken = self._text[self._taken :] + data.decode(codec, self.errors), 0
        self._has_returns = "\r" in self._text
        return bool(data)

    def _take(self, end: int) -> str:
        text, start = self._text, self._taken
        if not self._has_returns or self._newline is not None:
            self._taken = end
            return text[start:end]
        self._taken = end + (end > start and text[end - 1 : end + 1] == "\r\n")
        return text[start : self._taken].replace("\r\n", "\n").replace("\r", "\n")

    def read(self, size: int | None = -1, /) -> str:
        self._check_open()
        if (size := size_limit(size)) < 0:
            self._decode_more(everything=True)
            return self._take(len(self._text))
        pieces = []
        while size and (self._taken < len(self._text) or self._decode_more()):
            pieces.append(piece := self._take(min(self._taken + size, len(self._text))))
            size -= len(piece)
        return "".join(pieces)

    def _end_of_line(self) -> int:
        """Returns the index after the next line ending, or 0 if the text decoded so far has none."""
        text, start, newline = self._text, self._taken, self._newline
        if newline:
            return place + len(newline) if (place := text.find(newline, start)) >= 0 else 0
        end = text.find("\n", start) + 1
        if self._has_returns and (place := text.find("\r", start, end or None)) >= 0 and place + 2 != end:
            return place + 1
        return end

    def readline(self, size: int | None = -1, /) -> str:
        self._check_open()
        while not (end := self._end_of_line()) and self._decode_more():
            pass
        end = end or len(self._text)
        return self._take(end if size == -1 or (size := size_limit(size)) < 0 else min(end, self._taken + size))

    def write(self, text: str, /) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type_name(text)}")
        if self._text:
            self.seek(self.tell())
        translated = str.replace(text, "\n", self._newline) if self._newline else text
        self.buffer.write(str.encode(translated, self._codec(), self.errors))
        return len(text)

    def tell(self) -> int:
        self._check_open()
        codec = "utf-8" if self._has_mark else self.encoding
        return self.buffer.tell() - len(self._text[self._taken :].encode(codec, self.errors))

    def seek(self, offset: int, whence: int = 0, /) -> int:
        if whence and offset:
            raise UnsupportedOperation(f"can't do nonzero {'cur' if whence == 1 else 'end'}-relative seeks")
        if whence == 1:
            offset, whence = self.tell(), 0
        self._text, self._taken = "", 0
        return self.buffer.seek(offset, whence)

    def truncate(self, size: int | None = None, /) -> int:
        self.seek(0, 1)
        return self.buffer.truncate(size)

    def seekable(self) -> bool:
        return True

    def __repr__(self) -> str:
        return f"<_io.TextIOWrapper name={self.name!r} mode={self.mode!r} encoding={self.encoding!r}>"
