"""A task's standard input, and input()."""


class InputStream:
    """A stream that reads a str or bytes.

    After `buffer` is used, text is read through it, so both share one position.
    """

    name, mode, encoding, errors, closed = "<stdin>", "r", "utf-8", "strict", False
    _is_given = False

    def __init__(self, data: str | bytes) -> None:
        self._data, self._place, self._buffer = data, 0, None

    def feed(self, text: str) -> None:
        self._is_given = True
        if self._buffer is None:
            self._data, self._place = text, 0
        else:
            self._buffer.feed(text.encode("utf-8", "surrogatepass"))

    @property
    def buffer(self) -> InputStream:
        if type(self._data) is bytes:
            raise AttributeError("'_io.BufferedReader' object has no attribute 'buffer'")
        if self._buffer is None:
            self._buffer = type(self)(self._data[self._place :].encode("utf-8", "surrogatepass"))
            self._data, self._place = "", 0
        return self._buffer

    def _read_characters(self, read: Callable, size: int | None, ending: bytes | None) -> str:
        """Calls `read`, a method of the buffer, and decodes what it returns until there are `size` characters."""
        if size is None or size < 0:
            return read().decode("utf-8", "surrogatepass")
        pieces = []
        while size and (piece := read(size)):
            # A byte of the form 10xxxxxx continues a character.
            while (following := self._buffer._data[self._buffer._place : self._buffer._place + 1]) >= b"\x80":
                if following >= b"\xc0":
                    break
                piece += self._buffer.read(1)
            pieces.append(piece.decode("utf-8", "surrogatepass"))
            size = 0 if piece[-1:] == ending else size - len(pieces[-1])
        return "".join(pieces)

    def read(self, size: int | None = -1, /) -> str | bytes:
        if self._buffer is not None:
            return self._read_characters(self._buffer.read, size, None)
        piece = self._data[self._place : None if size is None or size < 0 else self._place + size]
        self._place += len(piece)
        return piece

    def readline(self, size: int | None = -1, /) -> str | bytes:
        if self._buffer is not None:
            return self._read_characters(self._buffer.readline, size, b"\n")
        data, start = self._data, self._place
        if size is None or size < 0:
            self._place = end = data.find("\n" if type(data) is str else b"\n", start) + 1 or len(data)
        else:
            limit = min(len(data), start + size)
            self._place = end = data.find("\n" if type(data) is str else b"\n", start, limit) + 1 or limit
        return data[start:end]

    def readlines(self, hint: int | None = -1, /) -> list:
        if hint is None or hint <= 0:
            return list(self)
        lines = []
        while hint >= 0 and (line := self.readline()):
            lines.append(line)
            hint -= len(line)
        return lines

    def __next__(self) -> str | bytes:
        if line := self.readline():
            return line
        raise StopIteration

    __iter__ = __enter__ = lambda self: self
    __exit__ = close = flush = lambda self, *details: None
    isatty = writable = seekable = lambda self: False

    def reconfigure(
        self,
        *,
        encoding: str | None = None,
        errors: str | None = None,
        newline: str | None = "\n",
        line_buffering: bool | None = None,
        write_through: bool | None = None,
    ) -> None:
        """Accepts the settings with which the input would read as it does already."""
        text, is_known = self._data, self._buffer is None and type(self) is InputStream and is_on_lane()
        if encoding is not None and "\xe9a".encode(encoding, "replace") != b"\xc3\xa9a":
            if not is_known or text.encode("utf-8", "surrogatepass").decode(encoding, "replace") != text:
                raise Unsupported(f"reading this standard input as {encoding}")
        if newline != "\n" and not (is_known and newline in (None, "") and "\r" not in text):
            raise Unsupported(f"reading this standard input with newline={newline!r}")
        self.encoding, self.errors = encoding or self.encoding, errors or self.errors

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0


standard_input = InputStream("")


def input(prompt: object = "", /) -> str:
    if type(prompt) is not str or prompt:
        print(prompt, end="")
    line = (standard_input if system is None else system.stdin).readline()
    if not line:
        raise EOFError("EOF when reading a line")
    return line.removesuffix("\n")
