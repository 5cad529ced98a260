"""A text stream over a binary one."""

from __future__ import annotations

from _runtime import finalize_holders, find_encoding, never_finalized, type_name, unfinished_bytes

from ._bases import IOBase, TextIOBase, UnsupportedOperation, check_newline, newlines_in, size_limit

__name__ = "_io"

_DECODED_AT_ONCE = 8192  # as in CPython, where a write after a read goes to the end of what was decoded
_WITHOUT_MARK = {"utf-8-sig": "utf-8", "utf-16": "utf-16-le", "utf-32": "utf-32-le"}


@never_finalized
class TextIOWrapper(TextIOBase):
    """Writes are not buffered. `_text` holds decoded text, whose newlines are translated only when it is read.

    `_undecoded` holds the last bytes that were read, if they are part of a character or may begin a line ending.
    """

    _known_place = None  # an index of `_text`, and how many bytes the text from there on has

    def __init__(
        self,
        buffer: IOBase,
        encoding: str | None = None,
        errors: str | None = None,
        newline: str | None = None,
        line_buffering: bool = False,
        write_through: bool = False,
    ) -> None:
        check_newline(newline)
        self.buffer, self.errors = buffer, errors or "strict"
        self.encoding = "utf-8" if encoding in (None, "locale") else encoding
        self.line_buffering, self.write_through = line_buffering, write_through
        self._newline, self._text, self._taken, self._has_returns = newline, "", 0, False
        self._undecoded, self._has_written = b"", False
        named = find_encoding("TextIOWrapper", self.encoding, self.errors)
        named = named if type(named) is str else self.encoding
        # Only the start of a stream has a byte order mark. These are the codecs for there and for anywhere else.
        self._first_codec, self._later_codec = named, _WITHOUT_MARK.get(named, named)
        self._is_at_start = named in _WITHOUT_MARK and not (buffer.seekable() and buffer.tell())

    closed = property(lambda self: self.buffer.closed)

    def _decode_more(self, everything: bool = False) -> bool:
        size = max(_DECODED_AT_ONCE, len(self._text) - self._taken)  # so that a long line takes linear time
        fresh = (self.buffer.read() if everything else self.buffer.read(size)) or b""
        data, self._undecoded = self._undecoded + fresh, b""
        if not data:
            return False
        if self._is_at_start and self._first_codec in ("utf-16", "utf-32"):
            is_big_endian = data.startswith((b"\xfe\xff", b"\0\0\xfe\xff"))
            self._later_codec = self._first_codec + ("-be" if is_big_endian else "-le")
        if is_partial := fresh and not everything:
            end = len(data) - unfinished_bytes(data, self._later_codec)
            data, self._undecoded = data[:end], data[end:]
        decoded = data.decode(self._first_codec if self._is_at_start else self._later_codec, self.errors)
        self._is_at_start = self._is_at_start and not data
        if is_partial and decoded.endswith("\r"):
            decoded, self._undecoded = decoded[:-1], "\r".encode(self._later_codec) + self._undecoded
        if not self._newline:
            self.newlines = newlines_in(decoded, self.newlines)
        self._text, self._taken, self._known_place = self._text[self._taken :] + decoded, 0, None
        self._has_returns = "\r" in self._text
        return True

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
        self._check_open()
        translated = str.replace(text, "\n", self._newline) if self._newline else text
        codec = self._first_codec if self._is_at_start else self._later_codec
        self.buffer.write(str.encode(translated, codec, self.errors))
        self._is_at_start, self._has_written = False, True
        if self._text or self._undecoded:
            self._forget_read_ahead()
        if self.line_buffering and ("\n" in text or "\r" in text):
            self.buffer.flush()
        return len(text)

    def _forget_read_ahead(self) -> None:
        self._text, self._taken, self._undecoded, self._known_place = "", 0, b"", None

    def _size_of(self, start: int, stop: int | None) -> int:
        return len(self._text[start:stop].encode(self._later_codec, self.errors))

    def tell(self) -> int:
        self._check_open()
        index, unread = self._known_place or (0, self._size_of(0, None))
        unread -= self._size_of(index, self._taken)
        self._known_place = self._taken, unread
        return self.buffer.tell() - len(self._undecoded) - unread

    def seek(self, offset: int, whence: int = 0, /) -> int:
        if whence and offset:
            raise UnsupportedOperation(f"can't do nonzero {'cur' if whence == 1 else 'end'}-relative seeks")
        if whence == 1:
            offset, whence = self.tell(), 0
        place = self.buffer.seek(offset, whence)
        self._is_at_start = not place
        self._forget_read_ahead()
        return place

    def truncate(self, size: int | None = None, /) -> int:
        self.seek(0, 1)
        return self.buffer.truncate(size)

    def flush(self) -> None:
        self.buffer.flush()

    def close(self) -> None:
        if not self.closed:
            if self._has_written:
                finalize_holders(self)
            try:
                self.flush()
            finally:
                self.buffer.close()

    def detach(self) -> IOBase:
        self.flush()
        return self.buffer

    def fileno(self) -> int:
        return self.buffer.fileno()

    def readable(self) -> bool:
        return self.buffer.readable()

    def writable(self) -> bool:
        return self.buffer.writable()

    def seekable(self) -> bool:
        return self.buffer.seekable()

    def __repr__(self) -> str:
        shown = [f"{name}={getattr(self, name)!r}" for name in ("name", "mode", "encoding") if name in vars(self)]
        return f"<_io.TextIOWrapper {' '.join(shown)}>"
