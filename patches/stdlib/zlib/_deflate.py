"""Compression. It makes the choices that the zlib library makes, since programs compare sizes and bytes."""

from __future__ import annotations

from bisect import bisect
from itertools import groupby

from _runtime import Iterator

from . import _codes
from ._codes import DISTANCE_BITS, DISTANCE_STARTS, HEADER_ORDER, LENGTH_BITS, LENGTH_STARTS

# Each compression level has four settings. After a match of the first length, fewer candidates are tried. After one of
# the second, no better match is sought at the next byte. One of the third ends a search. The fourth is the most
# candidates to try.
_EFFORTS = [None, (4, 4, 8, 4), (4, 5, 16, 8), (4, 6, 32, 32), (4, 4, 16, 16), (8, 16, 32, 32), (8, 16, 128, 128)]
_EFFORTS += [(8, 32, 128, 256), (32, 128, 258, 1024), (32, 258, 258, 4096)]
_LARGEST_STORED = 65535


class Matcher:
    """Finds repeats, as (length, distance). A literal has the length 1 and the distance 0."""

    def __init__(self, level: int, window_bits: int, memory_level: int) -> None:
        self.data, self.reach, self.latest, self.earlier = bytearray(), (1 << window_bits) - 262, {}, []
        self.level, self.block_symbols = level, (1 << memory_level + 6) - 1
        self.hash_mask, self.hash_shift = (1 << memory_level + 7) - 1, (memory_level + 9) // 3
        self.good, self.lazy, self.nice, self.tries = _EFFORTS[level or 1]

    def matches(self, added: bytes) -> list[tuple]:
        """Finds the repeats in more data. They may refer back to the data that came before it."""
        start = len(self.data)
        self.data += added
        self.earlier += [0] * len(added)
        for place in range(max(start - 2, 0), start):
            self.note(place)
        return [*(self.greedily(start) if self.level < 4 else self.lazily(start))]

    def note(self, place: int) -> int:
        """Adds a position to the hash chains. Returns the previous position with the same hash, or 0."""
        data = self.data
        if place + 2 >= len(data):
            return 0
        shift = self.hash_shift
        key = ((data[place] << shift ^ data[place + 1]) << shift ^ data[place + 2]) & self.hash_mask
        self.earlier[place] = found = self.latest.get(key, 0)
        self.latest[key] = place
        return found

    def longer_than(self, best: int, place: int, candidate: int) -> tuple[int, int]:
        data, found, most = self.data, (1, 0), min(258, len(self.data) - place)
        if not candidate or place - candidate > self.reach or best >= most:
            return found
        for _ in range(self.tries >> 2 if best >= self.good else self.tries):
            if data[candidate + best] == data[place + best]:
                length = 0
                while length < most and data[candidate + length] == data[place + length]:
                    length += 1
                if length > best:
                    best, found = length, (length, place - candidate)
                    if length >= min(self.nice, most):
                        break
            if (candidate := self.earlier[candidate]) <= max(place - self.reach, 0):
                break
        return found

    def greedily(self, place: int) -> Iterator:
        while place < len(self.data):
            length, _ = match = self.longer_than(2, place, self.note(place))
            yield match
            for inner in (
                range(place + 1, place + length) if length <= self.lazy and place + length + 3 <= len(self.data) else ()
            ):
                self.note(inner)
            place += length

    def lazily(self, place: int) -> Iterator:
        """Yields matches lazily: each is held back in case a longer one starts at the next byte."""
        held = None
        while place < len(self.data):
            candidate, best = self.note(place), max(held[0], 2) if held else 2
            match = self.longer_than(best, place, candidate) if best < self.lazy else (1, 0)
            if match[0] == 3 and match[1] > 4096:
                match = 1, 0
            if best > 2 and match[0] == 1:
                yield held
                for inner in range(place + 1, place + best - 1):
                    self.note(inner)
                place, held = place + best - 1, None
            else:
                if held:
                    yield 1, 0
                place, held = place + 1, match
        if held:
            yield 1, 0


class _Bits:
    def __init__(self) -> None:
        self.data, self.pending, self.count = bytearray(), 0, 0

    def put(self, number: int, size: int) -> None:
        self.pending |= number << self.count
        self.count += size
        while self.count >= 8:
            self.data.append(self.pending & 255)
            self.pending >>= 8
            self.count -= 8

    def put_stored(self, data: bytes, is_last: bool) -> None:
        self.put(is_last, 3)
        self.put(0, -self.count % 8)
        self.put(len(data) | (len(data) ^ 65535) << 16, 32)
        self.data += data


def _symbols(data: bytes, matches: list[tuple]) -> list[tuple]:
    """Turns matches into (alphabet, symbol, extra bits, count of extra bits).

    Alphabet 0 is for literals and lengths, 1 for distances, and 2 for code lengths.
    """
    symbols, place = [], 0
    for length, distance in matches:
        if distance:
            code = bisect(LENGTH_STARTS, length) - 1
            symbols.append((0, 257 + code, length - LENGTH_STARTS[code], LENGTH_BITS[code]))
            code = bisect(DISTANCE_STARTS, distance) - 1
            symbols.append((1, code, distance - DISTANCE_STARTS[code], DISTANCE_BITS[code]))
        else:
            symbols.append((0, data[place], 0, 0))
        place += length
    return [*symbols, (0, _codes.END_OF_BLOCK, 0, 0)]


def _best_sizes(symbols: list[tuple], wanted: int, count: int, longest: int) -> list[int]:
    counts = [0] * count
    for alphabet, symbol, _, _ in symbols:
        if alphabet == wanted:
            counts[symbol] += 1
    return _codes.code_sizes(counts, longest)


def _trimmed(sizes: list[int]) -> bytes:
    return bytes(sizes).rstrip(b"\0")


def _runs(sizes: bytes) -> Iterator:
    for size, run in groupby(sizes):
        left = len([*run])
        if size:
            yield 2, size, 0, 0
            left -= 1
        while left >= 3:
            left -= (taken := min(left, 6 if size else 138))
            yield (2, 16, taken - 3, 2) if size else (2, 17, taken - 3, 3) if taken <= 10 else (2, 18, taken - 11, 7)
        yield from [(2, size, 0, 0)] * left


def _cost(symbols: list[tuple], sizes: list, header_bits: int) -> int:
    return (sum([sizes[alphabet][symbol] + count for alphabet, symbol, _, count in symbols]) + header_bits + 10) // 8


def _put_block(out: _Bits, data: bytes, matches: list[tuple], is_last: bool) -> None:
    symbols, fixed = _symbols(data, matches), [_codes.FIXED_LITERALS, _codes.FIXED_DISTANCES]
    sizes = [_trimmed(_best_sizes(symbols, 0, 286, 15)), _trimmed(_best_sizes(symbols, 1, 30, 15))]
    header = [*_runs(sizes[0]), *_runs(sizes[1])]
    sizes.append(_best_sizes(header, 2, 19, 7))
    listed = _trimmed([sizes[2][symbol] for symbol in HEADER_ORDER])
    fixed_cost, own_cost = _cost(symbols, fixed, 0), _cost(header + symbols, sizes, 14 + 3 * len(listed))
    if len(data) + 4 <= min(fixed_cost, own_cost) and len(data) <= _LARGEST_STORED:
        out.put_stored(data, is_last)
        return
    if fixed_cost <= own_cost:
        out.put(2 | is_last, 3)
        header, sizes = [], fixed
    else:
        out.put(4 | is_last | len(sizes[0]) - 257 << 3 | len(sizes[1]) - 1 << 8 | len(listed) - 4 << 13, 17)
        for size in listed:
            out.put(size, 3)
    codes = [_codes.canonical_codes(each) for each in sizes]
    for alphabet, symbol, extra, count in header + symbols:
        size = sizes[alphabet][symbol]
        out.put(codes[alphabet][symbol] | extra << size, size + count)


def deflate(data: bytes, matcher: Matcher, is_last: bool) -> bytes:
    """Compresses the data into whole blocks, which end on a byte boundary."""
    out, start = _Bits(), 0
    if matcher.level:
        matches = matcher.matches(data)
        for first in range(0, len(matches) or is_last, matcher.block_symbols):
            block = matches[first : first + matcher.block_symbols]
            end = start + sum([length for length, _ in block])
            _put_block(out, data[start:end], block, is_last and end == len(data))
            start = end
    else:
        for start in range(0, len(data) or is_last, _LARGEST_STORED):
            out.put_stored(data[start : start + _LARGEST_STORED], is_last and start + _LARGEST_STORED >= len(data))
    if not is_last:
        out.put_stored(b"", False)
    out.put(0, -out.count % 8)
    return bytes(out.data)
