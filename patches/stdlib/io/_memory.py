"""StringIO and BytesIO."""

from __future__ import annotations

from _runtime import (
    Any,
    Iterator,
    as_index,
    finalize_holders,
    finalize_soon,
    frame_at,
    never_finalized,
    type_name,
)

from ._bases import BufferedIOBase, TextIOBase, newlines_in, size_limit
from ._blocks import BlockText

__name__ = "_io"


def _available(self: Any) -> bool:
    self._check_open_()
    return True


def _tell(self: Any) -> int:
    self._check_open_()
    return self._position_


def _end_of_any_line(text: str | BlockText, start: int, limit: int) -> int:
    """Finds the end of a line with any ending.

    It searches slices of growing size, so it seldom scans the whole text.
    """
    size = 256
    while True:
        stop = min(start + size, limit)
        end = text.find("\n", start, stop) + 1
        if other := text.find("\r", start, end or stop) + 1:
            return other + 1 if other < limit and text[other : other + 1] == "\n" else other
        if end or stop == limit or stop >= len(text):
            return end or stop
        start, size = stop, size * 4


@never_finalized
class StringIO(TextIOBase):
    """A text stream in memory.

    Its content is `_text_` followed by the pieces in `_appended_`, which are joined to it only when something is read.
    `_text_` starts as a str, and becomes a BlockText when a small change would otherwise copy a long text.
    """

    line_buffering = False
    readable = writable = seekable = _available
    tell = _tell

    def __init__(self, initial_value: str | None = "", newline: str | None = "\n") -> None:
        if newline not in (None, "", "\n", "\r", "\r\n"):
            raise ValueError(f"illegal newline value: {newline!r}")
        if initial_value is not None and not isinstance(initial_value, str):
            raise TypeError(f"initial_value must be str or None, not {type_name(initial_value)}")
        self._newline_, self._closed_ = newline, False
        is_plain = newline == "\n" and type(initial_value) is str
        self._text_, self._appended_ = initial_value if is_plain else self._translate_(initial_value or ""), []
        self._position_, self._length_ = 0, len(self._text_)

    def _check_open_(self) -> None:
        if self._closed_:
            raise ValueError("I/O operation on closed file")

    def _translate_(self, text: str) -> str:
        if not self._newline_:
            self.newlines = newlines_in(text, self.newlines)
        if self._newline_ is None:
            return text.replace("\r\n", "\n").replace("\r", "\n")
        return text.replace("\n", self._newline_ or "\n")

    def getvalue(self) -> str:
        if self._closed_:
            self._check_open_()
        if type(self._text_) is not str:
            return self._content_()[:]
        if self._appended_:
            self._text_ += "".join(self._appended_)
            self._appended_ = []
        return self._text_

    def _content_(self) -> str | BlockText:
        if self._closed_:
            self._check_open_()
        if self._appended_:
            if type(self._text_) is str and len(self._text_) < BlockText.SIZE:
                return StringIO.getvalue(self)
            self._blocks_()
        return self._text_

    def _blocks_(self) -> BlockText:
        if type(self._text_) is str:
            self._text_ = BlockText(self._text_)
        if self._appended_:
            self._text_.overwrite(len(self._text_), "".join(self._appended_))
            self._appended_ = []
        return self._text_

    def write(self, text: str, /) -> int:
        if not isinstance(text, str):
            raise TypeError(f"string argument expected, got '{type_name(text)}'")
        if self._closed_:
            self._check_open_()
        stored, start = text if self._newline_ == "\n" else self._translate_(text), self._position_
        self._position_ = end = start + len(stored)
        if start == self._length_:
            self._appended_.append(stored)
            self._length_ = end
        elif stored:
            if start > self._length_:
                self._appended_.append("\0" * (start - self._length_))
            self._blocks_().overwrite(start, stored)
            self._length_ = len(self._text_)
        return len(text)

    def read(self, size: int | None = -1, /) -> str:
        size, start = size if type(size) is int else size_limit(size), self._position_
        taken = self._content_()[start : None if size < 0 else start + size]
        self._position_ = start + len(taken)
        return taken

    def readline(self, size: int | None = -1, /) -> str:
        text, start, ending = self._content_(), self._position_, self._newline_ or "\n"
        limit = self._length_ if size == -1 or size_limit(size) < 0 else start + size_limit(size)
        if self._newline_ == "":
            end = _end_of_any_line(text, start, limit)
        else:
            end = text.find(ending, start, limit)
            end = limit if end < 0 else end + len(ending)
        line = text[start:end]
        self._position_ = start + len(line)
        return line

    def _follow_(self) -> Iterator[str]:
        while True:
            if self._newline_ != "\n" or self._closed_ or self._appended_:
                yield next(self)
            elif (start := self._position_) < (length := self._length_):
                self._position_ = end = self._text_.find("\n", start, length) + 1 or length
                yield self._text_[start:end]
            else:
                raise StopIteration  # Unlike a return, this lets it be asked again.

    def seek(self, offset: int, whence: int = 0, /) -> int:
        self._check_open_()
        if whence not in (0, 1, 2):
            raise ValueError(f"Invalid whence ({whence}, should be 0, 1 or 2)")
        if whence and as_index(offset):
            raise OSError("Can't do nonzero cur-relative seeks")
        if as_index(offset) < 0:
            raise ValueError(f"Negative seek position {offset}")
        self._position_ = (as_index(offset), self._position_, self._length_)[whence]
        return self._position_

    def truncate(self, size: int | None = None, /) -> int:
        size = self._position_ if size is None else size_limit(size)
        if size < 0:
            raise ValueError(f"Negative size value {size}")
        self._check_open_()
        if size < self._length_:
            self._text_ = self._content_()[:size] if size < BlockText.SIZE else self._blocks_().truncated(size)
            self._length_ = size
        return size

    def flush(self) -> None:
        pass


def _as_bytes(data: Any) -> bytes:
    if isinstance(data, (str, int, list, tuple)) or data is None:
        raise TypeError(f"a bytes-like object is required, not '{type_name(data)}'")
    return bytes(data)


@never_finalized
class BytesIO(BufferedIOBase):
    """`_data_` is bytes, which may be shared, until it has to change. It stays a bytearray once it has had a view."""

    readable = writable = seekable = _available
    tell = _tell
    _was_viewed_ = False

    def __init__(self, initial_bytes: Any = b"") -> None:
        if type(initial_bytes) is not bytes:
            initial_bytes = b"" if initial_bytes is None else _as_bytes(initial_bytes)
        self._data_, self._position_, self._closed_ = initial_bytes, 0, False
        self._checked_length_ = len(initial_bytes)

    def _changeable_(self) -> bytearray:
        if type(self._data_) is bytes:
            self._data_ = bytearray(self._data_)
        return self._data_

    def _finish_writers_(self, is_seeking: bool = False) -> None:
        if len(self._data_) != self._checked_length_:
            caller = frame_at(2) if is_seeking else None
            if finalize_holders(self, caller and caller[0]):
                self._checked_length_ = len(self._data_)

    def getvalue(self) -> bytes:
        self._finish_writers_()
        finalize_soon()
        self._check_open_()
        if type(self._data_) is not bytes and not self._was_viewed_:
            self._data_ = bytes(self._data_)
        return bytes(self._data_)

    def getbuffer(self) -> memoryview:
        self._finish_writers_()
        self._check_open_()
        return memoryview(self._viewable_())

    def _viewable_(self) -> bytearray:
        """It changes nothing the second time, so apply() calls it before it guards the stream."""
        if not self._was_viewed_:
            self._was_viewed_ = True
        return self._changeable_()

    def write(self, data: Any, /) -> int:
        if self._closed_:
            self._check_open_()
        data, start = data if type(data) is bytes else _as_bytes(data), self._position_
        end = start + len(data)
        if type(self._data_) is bytes:
            self._changeable_()
        if start == len(self._data_):
            self._data_ += data
        elif data:
            self._data_ += bytes(max(start - len(self._data_), 0))
            self._data_[start:end] = data
        self._position_ = end
        return len(data)

    def read(self, size: int | None = -1, /) -> bytes:
        if self._closed_:
            self._check_open_()
        size, start = size if type(size) is int else size_limit(size), self._position_
        taken = self._data_[start : None if size < 0 else start + size]
        self._position_ = start + len(taken)
        return taken if type(taken) is bytes else bytes(taken)

    def readline(self, size: int | None = -1, /) -> bytes:
        size, start = size_limit(size), self._position_
        end = self._data_.find(b"\n", start, None if size < 0 else start + size) + 1
        return BytesIO.read(self, end - start if end else size)

    def readlines(self, hint: int | None = -1, /) -> list:
        """Unlike other streams, it stops as soon as it has that many bytes."""
        if (hint := size_limit(hint)) == 1:
            return [line] if (line := self.readline()) else []
        return BufferedIOBase.readlines(self, hint - 1)

    def seek(self, offset: int, whence: int = 0, /) -> int:
        self._check_open_()
        if whence not in (0, 1, 2):
            raise ValueError(f"invalid whence ({whence}, should be 0, 1 or 2)")
        if not whence and as_index(offset) < 0:
            raise ValueError(f"negative seek value {offset}")
        if whence == 2 or not (whence or offset):
            self._finish_writers_(is_seeking=True)
        self._position_ = max((0, self._position_, len(self._data_))[whence] + as_index(offset), 0)
        return self._position_

    def truncate(self, size: int | None = None, /) -> int:
        self._check_open_()
        size = self._position_ if size is None else size_limit(size)
        if size < 0:
            raise ValueError(f"negative size value {size}")
        del self._changeable_()[size:]
        return size
