"""The state of decompression. Its generators yield when they need more input."""

from __future__ import annotations

from _inflate import inflate
from _runtime import Iterator

# Why inflate() has stopped, in the order of core_cu/modules/binary/inflate.cpp. The errors follow these.
_FULL, _END_OF_BLOCK, _END_OF_STREAM, _NEEDS_INPUT, _FIRST_ERROR = range(5)
_ERRORS = (
    "invalid block type",
    "invalid stored block lengths",
    "too many length or distance symbols",
    "invalid code lengths set",
    "invalid bit length repeat",
    "invalid code -- missing end-of-block",
    "invalid literal/lengths set",
    "invalid distances set",
    "invalid literal/length code",
    "invalid distance code",
    "invalid distance too far back",
)


class error(Exception):
    __module__ = "zlib"


def corrupt(reason: str) -> Exception:
    return error(f"Error -3 while decompressing data: {reason}")


class Inflater:
    def __init__(self, data: bytes | bytearray, place: int) -> None:
        # `place` is a position in the input, in bits.
        self.input, self.place, self.block, self.output = data, place, None, b""

    def whole_bytes(self, count: int) -> Iterator:
        self.place += -self.place % 8
        while self.place + 8 * count > 8 * len(self.input):
            yield
        self.place += 8 * count
        return self.input[self.place // 8 - count : self.place // 8]

    def read_blocks(self) -> bool:
        """Decodes as much as it can, and returns whether the last block has ended."""
        stop = _FULL
        while stop < _END_OF_STREAM:
            piece, self.place, self.block, stop = inflate(self.input, self.place, self.block, self.output)
            # A short stream comes in one piece, which need not be copied.
            if self.output or stop != _END_OF_STREAM:
                self.output = self.output or bytearray()
                self.output += piece
            else:
                self.output = piece
        if stop >= _FIRST_ERROR:
            raise corrupt(_ERRORS[stop - _FIRST_ERROR])
        return stop == _END_OF_STREAM

    def blocks(self) -> Iterator:
        while not self.read_blocks():
            yield
