"""SHA-3 and SHAKE (FIPS 202), and BLAKE2 (RFC 7693). A hash object stores its data until a digest is asked for."""

from __future__ import annotations

from math import isqrt
from struct import pack, unpack

from _runtime import Any, Callable, buffer_bytes

_LANE = 2**64 - 1
_SCHEDULE = """0123456789abcdef ea489fd61c02b753 b8c052fdae367194 7931dcbe265a40f8 905724afe1bc683d 2c6a0b834d75fe19
    c51fed4a0763928b db7ec13950f4862a 6fe9b308c2d714a5 a2847615fb9e3cd0""".split()
_ORDERS = [[int(digit, 16) for digit in row] for row in _SCHEDULE]
_QUARTETS = [[4 * row + (column + slant * row) % 4 for row in range(4)] for slant in (0, 1) for column in range(4)]


def _round_constants() -> list[int]:
    constants, register = [0] * 24, 1
    for number in range(24 * 7):
        constants[number // 7] |= (register & 1) << (1 << number % 7) - 1
        register = register << 1 ^ (register >> 7) * 0x171
    return constants


def _lane_moves() -> list[tuple[int, int, int]]:
    """Returns (index, new index, rotation) for each of the 25 words of Keccak's state, which FIPS 202 calls lanes."""
    moves, x, y = [(0, 0, 0)], 1, 0
    for step in range(1, 25):
        source, x, y = x + 5 * y, y, (2 * x + 3 * y) % 5
        moves.append((source, x + 5 * y, step * (step + 1) // 2 % 64))
    return moves


_CONSTANTS, _MOVES = _round_constants(), _lane_moves()


def _permute(lanes: list[int]) -> None:
    moved = [0] * 25
    for constant in _CONSTANTS:
        sums = [lanes[x] ^ lanes[x + 5] ^ lanes[x + 10] ^ lanes[x + 15] ^ lanes[x + 20] for x in range(5)]
        mixes = [sums[x - 1] ^ (sums[x - 4] << 1 & _LANE | sums[x - 4] >> 63) for x in range(5)]
        for source, target, turn in _MOVES:
            lane = lanes[source] ^ mixes[source % 5]
            moved[target] = lane << turn & _LANE | lane >> 64 - turn
        lanes[:] = [
            moved[y + x] ^ ~moved[y + (x + 1) % 5] & moved[y + (x + 2) % 5] for y in range(0, 25, 5) for x in range(5)
        ]
        lanes[0] ^= constant


def _sponge(data: bytes, rate: int, suffix: int, length: int) -> bytes:
    padded, lanes, words = bytearray(data), [0] * 25, f"<{rate // 8}Q"
    padded += bytes([suffix]) + bytes(~len(data) % rate)
    padded[-1] |= 128
    for start in range(0, len(padded), rate):
        for place, word in enumerate(unpack(words, padded[start : start + rate])):
            lanes[place] ^= word
        _permute(lanes)
    output = pack(words, *lanes[: rate // 8])
    while len(output) < length:
        _permute(lanes)
        output += pack(words, *lanes[: rate // 8])
    return output[:length]


def _mix(work: list[int], message: tuple, bits: int) -> None:
    mask, turns = (1 << bits) - 1, ((32, 24), (16, 63)) if bits == 64 else ((16, 12), (8, 7))
    for number in range(12 if bits == 64 else 10):
        order = iter(_ORDERS[number % 10])
        for places in _QUARTETS:
            a, b, c, d = [work[place] for place in places]
            for first, second in turns:
                a = a + b + message[next(order)] & mask
                d = ((d ^ a) >> first | (d ^ a) << bits - first) & mask
                c = c + d & mask
                b = ((b ^ c) >> second | (b ^ c) << bits - second) & mask
            for place, word in zip(places, (a, b, c, d), strict=True):
                work[place] = word


def _blake2(data: bytes, bits: int, parameters: bytes) -> bytes:
    size, mask, code = 2 * bits, (1 << bits) - 1, "Q" if bits == 64 else "I"
    start = [isqrt(prime << 2 * bits) & mask for prime in (2, 3, 5, 7, 11, 13, 17, 19)]
    state = [word ^ start[place] for place, word in enumerate(unpack(f"<8{code}", parameters))]
    for first in range(0, len(data) or 1, size):
        work, end = state + start, min(first + size, len(data))
        work[12] ^= end
        work[14] ^= mask * (end == len(data))
        _mix(work, unpack(f"<16{code}", data[first:end].ljust(size, b"\0")), bits)
        state = [state[place] ^ work[place] ^ work[place + 8] for place in range(8)]
    return pack(f"<8{code}", *state)[: parameters[0]]


class _Hash:
    def __init__(self, name: str, digest_size: int, block_size: int, finish: Callable, data: Any) -> None:
        self.name, self.digest_size, self.block_size, self._finish = name, digest_size, block_size, finish
        self._data = bytearray()
        self.update(data)

    def update(self, data: Any, /) -> None:
        if isinstance(data, str):
            raise TypeError("Strings must be encoded before hashing")
        self._data += buffer_bytes(data)

    def digest(self, *length: int) -> bytes:
        return self._finish(bytes(self._data), *length)

    def hexdigest(self, *length: int) -> str:
        return self.digest(*length).hex()

    def copy(self) -> _Hash:
        return _Hash(self.name, self.digest_size, self.block_size, self._finish, self._data)


def keccak(name: str, /, string: Any = b"", *, usedforsecurity: bool = True) -> _Hash:
    size = int(name[-3:]) // 8
    rate = 200 - 2 * size
    if name.startswith("shake"):
        return _Hash(name, 0, rate, lambda data, length: _sponge(data, rate, 31, length), string)
    return _Hash(name, size, rate, lambda data: _sponge(data, rate, 6, size), string)


def blake2(
    name: str,
    data: Any = b"",
    /,
    *,
    digest_size: int | None = None,
    key: bytes = b"",
    salt: bytes = b"",
    person: bytes = b"",
    usedforsecurity: bool = True,
) -> _Hash:
    bits = 64 if name == "blake2b" else 32
    if not 1 <= (digest_size := bits if digest_size is None else digest_size) <= bits:
        raise ValueError(f"digest_size must be between 1 and {bits} bytes")
    for label, given, most in (("salt", salt, bits // 4), ("person", person, bits // 4), ("key", key, bits)):
        if len(given) > most:
            raise ValueError(f"maximum {label} length is {most} bytes")
    parameters = bytes([digest_size, len(key), 1, 1]).ljust(bits // 2, b"\0")
    parameters += buffer_bytes(salt).ljust(bits // 4, b"\0") + buffer_bytes(person).ljust(bits // 4, b"\0")
    prefix = buffer_bytes(key).ljust(2 * bits, b"\0") if key else b""
    return _Hash(name, digest_size, 2 * bits, lambda whole: _blake2(prefix + whole, bits, parameters), data)
