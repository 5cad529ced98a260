"""Standard input and output that are the host's own files, for `stdin=` and `stdout=`."""

from __future__ import annotations

import builtins
import sys

from _runtime import InputStream, call_host, derive_builtin, exit_hooks, is_on_lane
from _runtime import input as plain_input

_LONGEST_HELD = 8192


class _StreamedOutput(type(sys.stdout)):
    """Sends output to the host in whole lines, so that different tasks' lines do not mix. The result keeps a copy."""

    def __init__(self) -> None:
        super().__init__("<stdout>", 1)
        self._held = ""

    def write(self, text: str, /) -> int:
        count = super().write(text)
        held = self._held + text
        end = len(held) if len(held) > _LONGEST_HELD or not is_on_lane() else held.rfind("\n") + 1
        self._held = held[end:]
        if self._held:
            exit_hooks()["stdout"] = self.flush
        if end:
            call_host("print", held[:end])
        return count

    def flush(self) -> None:
        held, self._held = self._held, ""
        if held:
            call_host("print", held)


class _StreamedInput(InputStream):
    """Reads the host's input. Each line goes to the task that asks for one first."""

    prompt = ""  # The host shows this prompt on the terminal, if it would not otherwise appear.

    def _fetch(self) -> bool:
        sys.stdout.flush()
        line = call_host("read line", sys.__stdin__.prompt)
        if type(self._data) is bytes:
            line = line.encode("utf-8", "surrogatepass")
        self._data, self._place = self._data[self._place :] + line, 0
        return bool(line)

    def readline(self, size: int | None = -1, /) -> str | bytes:
        if self._buffer is None and self._place == len(self._data):
            self._fetch()
        return super().readline(size)

    def read(self, size: int | None = -1, /) -> str | bytes:
        if self._buffer is not None:
            return super().read(size)
        pieces, left = [], -1 if size is None or size < 0 else size
        while left and (self._place < len(self._data) or self._fetch()):
            pieces.append(super().read(left))
            if left > 0:
                left -= len(pieces[-1])
        return self._data[:0].join(pieces)


def _prompting_input(prompt: object = "", /) -> str:
    sys.__stdin__.prompt = prompt = str(prompt)
    try:
        return plain_input(prompt)
    finally:
        sys.__stdin__.prompt = ""


def connect(reads: bool, writes: bool) -> None:
    if reads:
        sys.stdin = sys.__stdin__ = _StreamedInput("")
    if reads and not writes:
        builtins.input = derive_builtin(_prompting_input, "input", "builtins", False)
    if writes:
        sys.stdout = sys.__stdout__ = _StreamedOutput()
