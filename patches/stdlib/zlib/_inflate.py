"""Decompression, as generators that yield when they need more input."""

from __future__ import annotations

from _inflate import decode_symbols
from _runtime import Iterator

_FIXED_SIZES = bytes([8] * 144 + [9] * 112 + [7] * 24 + [8] * 8), bytes([5] * 32)
_HEADER_ORDER = (16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15)
# Why decode_symbols() has stopped, in the order of core_cu/modules/binary/inflate.cpp. The errors follow these.
_FULL, _END_OF_BLOCK, _NEEDS_INPUT, _FIRST_ERROR = range(4)
_ERRORS = ("literal/lengths set", "distances set", "literal/length code", "distance code", "distance too far back")


class error(Exception):
    __module__ = "zlib"


def corrupt(reason: str) -> Exception:
    return error(f"Error -3 while decompressing data: {reason}")


def _table(sizes: list[int], complaint: str) -> dict[int, int]:
    """Returns a table from Huffman codes to symbols. Each code has a 1 bit above it, which marks its length."""
    if sum([32768 >> size for size in sizes if size]) > 32768:
        raise corrupt(complaint)
    table, code, previous = {}, 0, 0
    for size, symbol in sorted([(size, symbol) for symbol, size in enumerate(sizes) if size]):
        code <<= size - previous
        table[1 << size | code] = symbol
        code, previous = code + 1, size
    return table


class Inflater:
    def __init__(self) -> None:
        # `place` is a position in the input, in bits.
        self.input, self.place, self.output = bytearray(), 0, bytearray()

    def bits(self, count: int) -> Iterator:
        while self.place + count > 8 * len(self.input):
            yield
        start, self.place = self.place, self.place + count
        return int.from_bytes(self.input[start >> 3 : self.place + 7 >> 3], "little") >> (start & 7) & (1 << count) - 1

    def whole_bytes(self, count: int) -> Iterator:
        self.place += -self.place % 8
        while self.place + 8 * count > 8 * len(self.input):
            yield
        self.place += 8 * count
        return self.input[self.place // 8 - count : self.place // 8]

    def symbol(self, table: dict, count: int, complaint: str) -> Iterator:
        code = 1
        for _ in range(15):
            while self.place == 8 * len(self.input):
                yield
            code = code << 1 | self.input[self.place >> 3] >> (self.place & 7) & 1
            self.place += 1
            if (symbol := table.get(code, count)) < count:
                return symbol
        raise corrupt(complaint)

    def own_sizes(self) -> Iterator:
        counts, sizes = (yield from self.bits(14)), [0] * 19
        literals, distances = 257 + (counts & 31), 1 + (counts >> 5 & 31)
        if literals > 286 or distances > 30:
            raise corrupt("too many length or distance symbols")
        for symbol in _HEADER_ORDER[: 4 + (counts >> 10)]:
            sizes[symbol] = yield from self.bits(3)
        table, sizes = _table(sizes, "invalid code lengths set"), []
        while len(sizes) < literals + distances:
            if (symbol := (yield from self.symbol(table, 19, "invalid code lengths set"))) < 16:
                sizes.append(symbol)
                continue
            count = (3, 3, 11)[symbol - 16] + (yield from self.bits((2, 3, 7)[symbol - 16]))
            if symbol == 16 and not sizes or len(sizes) + count > literals + distances:
                raise corrupt("invalid bit length repeat")
            sizes += [sizes[-1] if symbol == 16 else 0] * count
        return sizes[:literals], sizes[literals:]

    def coded_block(self, literal_sizes: list[int], distance_sizes: list[int]) -> Iterator:
        sizes, stop = (bytes(literal_sizes), bytes(distance_sizes)), _FULL
        while stop != _END_OF_BLOCK:
            piece, self.place, stop = decode_symbols(self.input, self.place, sizes[0], sizes[1], self.output)
            self.output += piece
            if stop >= _FIRST_ERROR:
                raise corrupt("invalid " + _ERRORS[stop - _FIRST_ERROR])
            if stop == _NEEDS_INPUT:
                yield

    def blocks(self) -> Iterator:
        while True:
            kind, is_last = divmod((yield from self.bits(3)), 2)
            if kind == 3:
                raise corrupt("invalid block type")
            if kind:
                sizes = _FIXED_SIZES if kind == 1 else (yield from self.own_sizes())
                yield from self.coded_block(*sizes)
            else:
                check, length = divmod(int.from_bytes((yield from self.whole_bytes(4)), "little"), 65536)
                if check ^ length != 65535:
                    raise corrupt("invalid stored block lengths")
                self.output += yield from self.whole_bytes(length)
            if is_last:
                return
