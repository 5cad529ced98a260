"""A task's standard input, and input()."""


class InputStream:
    """Reads a str or bytes. sys.stdin and its buffer each keep their own place."""

    name, mode, encoding, errors, closed = "<stdin>", "r", "utf-8", "strict", False

    def __init__(self, data: str | bytes) -> None:
        self._data, self._place, self._buffer = data, 0, None

    def feed(self, text: str) -> None:
        self._data = text

    @property
    def buffer(self) -> InputStream:
        if self._buffer is None:
            self._buffer = InputStream(self._data[self._place :].encode())
        return self._buffer

    def read(self, size: int | None = -1, /) -> str | bytes:
        piece = self._data[self._place : None if size is None or size < 0 else self._place + size]
        self._place += len(piece)
        return piece

    def readline(self, size: int | None = -1, /) -> str | bytes:
        data, start = self._data, self._place
        end = data.find("\n" if type(data) is str else b"\n", start) + 1 or len(data)
        self._place = end = end if size is None or size < 0 else min(end, start + size)
        return data[start:end]

    def readlines(self, hint: int = -1, /) -> list:
        return list(self)

    def __next__(self) -> str | bytes:
        if line := self.readline():
            return line
        raise StopIteration

    __iter__ = __enter__ = lambda self: self
    __exit__ = close = lambda self, *details: None
    isatty = writable = seekable = lambda self: False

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
