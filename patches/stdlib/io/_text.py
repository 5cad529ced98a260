"""A text stream over a binary one."""

from __future__ import annotations

from _runtime import finalize_holders, find_encoding, never_finalized, type_name, unfinished_bytes

from ._bases import IOBase, TextIOBase, UnsupportedOperation, check_newline, newlines_in, size_limit

__name__ = "_io"

_DECODED_AT_ONCE = 8192  # as in CPython, where a write after a read goes to the end of what was decoded
_WITHOUT_MARK = {"utf-8-sig": "utf-8", "utf-16": "utf-16-le", "utf-32": "utf-32-le"}


@never_finalized
class TextIOWrapper(TextIOBase):
    """Writes are not buffered. `_text_` holds decoded text, whose newlines are translated only when it is read.

    `_undecoded_` holds the last bytes that were read, if they are part of a character or may begin a line ending.
    """

    _known_place_ = None  # an index of `_text_`, and how many bytes the text from there on has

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
        self._newline_, self._text_, self._taken_, self._has_returns_ = newline, "", 0, False
        self._undecoded_, self._has_written_ = b"", False
        named = find_encoding("TextIOWrapper", self.encoding, self.errors)
        named = named if type(named) is str else self.encoding
        # Only the start of a stream has a byte order mark. These are the codecs for there and for anywhere else.
        self._first_codec_, self._later_codec_ = named, _WITHOUT_MARK.get(named, named)
        self._is_at_start_ = named in _WITHOUT_MARK and not (buffer.seekable() and buffer.tell())

    closed = property(lambda self: self.buffer.closed)

    def _decode_more_(self, everything: bool = False) -> bool:
        size = max(_DECODED_AT_ONCE, len(self._text_) - self._taken_)  # so that a long line takes linear time
        fresh = (self.buffer.read() if everything else self.buffer.read(size)) or b""
        data, self._undecoded_ = self._undecoded_ + fresh, b""
        if not data:
            return False
        if self._is_at_start_ and self._first_codec_ in ("utf-16", "utf-32"):
            is_big_endian = data.startswith((b"\xfe\xff", b"\0\0\xfe\xff"))
            self._later_codec_ = self._first_codec_ + ("-be" if is_big_endian else "-le")
        if is_partial := fresh and not everything:
            end = len(data) - unfinished_bytes(data, self._later_codec_)
            data, self._undecoded_ = data[:end], data[end:]
        decoded = data.decode(self._first_codec_ if self._is_at_start_ else self._later_codec_, self.errors)
        self._is_at_start_ = self._is_at_start_ and not data
        if is_partial and decoded.endswith("\r"):
            decoded, self._undecoded_ = decoded[:-1], "\r".encode(self._later_codec_) + self._undecoded_
        if not self._newline_:
            self.newlines = newlines_in(decoded, self.newlines)
        self._text_, self._taken_, self._known_place_ = self._text_[self._taken_ :] + decoded, 0, None
        self._has_returns_ = "\r" in self._text_
        return True

    def _take_(self, end: int) -> str:
        text, start = self._text_, self._taken_
        if not self._has_returns_ or self._newline_ is not None:
            self._taken_ = end
            return text[start:end]
        self._taken_ = end + (end > start and text[end - 1 : end + 1] == "\r\n")
        return text[start : self._taken_].replace("\r\n", "\n").replace("\r", "\n")

    def read(self, size: int | None = -1, /) -> str:
        self._check_open_()
        if (size := size_limit(size)) < 0:
            self._decode_more_(everything=True)
            return self._take_(len(self._text_))
        pieces = []
        while size and (self._taken_ < len(self._text_) or self._decode_more_()):
            pieces.append(piece := self._take_(min(self._taken_ + size, len(self._text_))))
            size -= len(piece)
        return "".join(pieces)

    def _end_of_line_(self) -> int:
        """Returns the index after the next line ending, or 0 if the text decoded so far has none."""
        text, start, newline = self._text_, self._taken_, self._newline_
        if newline:
            return place + len(newline) if (place := text.find(newline, start)) >= 0 else 0
        end = text.find("\n", start) + 1
        if self._has_returns_ and (place := text.find("\r", start, end or None)) >= 0 and place + 2 != end:
            return place + 1
        return end

    def readline(self, size: int | None = -1, /) -> str:
        self._check_open_()
        while not (end := self._end_of_line_()) and self._decode_more_():
            pass
        end = end or len(self._text_)
        return self._take_(end if size == -1 or (size := size_limit(size)) < 0 else min(end, self._taken_ + size))

    def write(self, text: str, /) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type_name(text)}")
        self._check_open_()
        translated = str.replace(text, "\n", self._newline_) if self._newline_ else text
        codec = self._first_codec_ if self._is_at_start_ else self._later_codec_
        self.buffer.write(str.encode(translated, codec, self.errors))
        self._is_at_start_, self._has_written_ = False, True
        if self._text_ or self._undecoded_:
            self._forget_read_ahead_()
        if self.line_buffering and ("\n" in text or "\r" in text):
            self.buffer.flush()
        return len(text)

    def _forget_read_ahead_(self) -> None:
        self._text_, self._taken_, self._undecoded_, self._known_place_ = "", 0, b"", None

    def _size_of_(self, start: int, stop: int | None) -> int:
        return len(self._text_[start:stop].encode(self._later_codec_, self.errors))

    def tell(self) -> int:
        self._check_open_()
        index, unread = self._known_place_ or (0, self._size_of_(0, None))
        unread -= self._size_of_(index, self._taken_)
        self._known_place_ = self._taken_, unread
        return self.buffer.tell() - len(self._undecoded_) - unread

    def seek(self, offset: int, whence: int = 0, /) -> int:
        if whence and offset:
            raise UnsupportedOperation(f"can't do nonzero {'cur' if whence == 1 else 'end'}-relative seeks")
        if whence == 1:
            offset, whence = self.tell(), 0
        place = self.buffer.seek(offset, whence)
        self._is_at_start_ = not place
        self._forget_read_ahead_()
        return place

    def truncate(self, size: int | None = None, /) -> int:
        self.seek(0, 1)
        return self.buffer.truncate(size)

    def flush(self) -> None:
        self.buffer.flush()

    def close(self) -> None:
        if not self.closed:
            if self._has_written_:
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
