"""Compression. Natives find the repeats and write the blocks, a limited amount in each call."""

from __future__ import annotations

from _deflate import find_repeats, write_block

_LARGEST_STORED = 65535
_REPEAT_SIZE = 4  # in bytes


class Matcher:
    """Finds repeats in a stream of data."""

    def __init__(self, level: int, window_bits: int, memory_level: int) -> None:
        self.level, self.window_bits, self.hash_bits = level, window_bits, memory_level + 7
        self.block_size = _REPEAT_SIZE * ((1 << memory_level + 6) - 1)
        self.data, self.latest, self.earlier = bytearray(), None, None

    def repeats(self, added: bytes, is_last: bool) -> bytes:
        """Finds the repeats in more data. They may refer back to the data that came before it."""
        data, place = self.data, len(self.data)
        data += added
        if self.latest is None:
            # If no more data will come, short data needs only small tables.
            bits = len(data).bit_length() + 1 if is_last else 16
            self.latest = bytearray(4 << min(bits, self.hash_bits))
            self.earlier = bytearray(4 << min(bits, self.window_bits))
        pieces, unnoted, held = [], max(place - 2, 0), 0
        while unnoted < len(data):
            found, size, place, held = find_repeats(
                data, self.latest, self.earlier, self.level, self.window_bits, self.hash_bits, unnoted, place, held
            )
            pieces.append(found[:size])
            unnoted = place
        return b"".join(pieces)


def _stored_block(data: bytes, is_last: bool, pending: int = 0, count: int = 0) -> bytes:
    header = (pending | is_last << count).to_bytes((count + 10) // 8, "little")
    return header + (len(data) | (len(data) ^ 65535) << 16).to_bytes(4, "little") + data


def deflate(data: bytes, matcher: Matcher, is_last: bool) -> bytes:
    """Compresses the data into whole blocks, which end on a byte boundary."""
    pieces, start, pending, count = [], 0, 0, 0
    if matcher.level:
        repeats, size = matcher.repeats(data, is_last), matcher.block_size
        for first in range(0, len(repeats) or is_last, size):
            block = repeats[first : first + size]
            piece, start, pending, count = write_block(data, start, block, is_last, pending, count)
            pieces.append(piece)
    else:
        for start in range(0, len(data) or is_last, _LARGEST_STORED):
            end = start + _LARGEST_STORED
            pieces.append(_stored_block(data[start:end], is_last and end >= len(data)))
    if not is_last:
        pieces.append(_stored_block(b"", False, pending, count))
    elif count:
        pieces.append(pending.to_bytes())
    return b"".join(pieces)
