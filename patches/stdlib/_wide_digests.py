"""SHA-3 and SHAKE (FIPS 202), and BLAKE2 (RFC 7693). A hash object stores its data until a digest is asked for."""

from __future__ import annotations

from math import isqrt

from _digests import blake2b, blake2s
from _digests import keccak as permute
from _runtime import Any, Callable, buffer_bytes

# BLAKE2's initialization vector for each size of word: the fractions of the square roots of the first eight primes.
_VECTORS = {
    bits: b"".join(
        [(isqrt(prime << 2 * bits) % 2**bits).to_bytes(bits // 8, "little") for prime in (2, 3, 5, 7, 11, 13, 17, 19)]
    )
    for bits in (32, 64)
}


def _sponge(data: bytes, rate: int, suffix: int, length: int) -> bytes:
    state, whole = bytes(200), len(data) - len(data) % rate
    for start in range(0, whole, rate):
        state = permute(state, data[start : start + rate])
    last = bytearray(data[whole:].ljust(rate, b"\0"))
    last[len(data) - whole] = suffix
    last[-1] |= 128
    pieces = [(state := permute(state, bytes(last)))[:rate]]
    while len(pieces) * rate < length:
        pieces.append((state := permute(state, b""))[:rate])
    return b"".join(pieces)[:length]


def _blake2(data: bytes, bits: int, parameters: bytes) -> bytes:
    size, vector, compress = 2 * bits, _VECTORS[bits], blake2b if bits == 64 else blake2s
    state = (int.from_bytes(vector) ^ int.from_bytes(parameters)).to_bytes(bits)
    for first in range(0, len(data) or 1, size):
        end = min(first + size, len(data))
        state = compress(state, vector, data[first:end].ljust(size, b"\0"), end, end == len(data))
    return state[: parameters[0]]


class _Hash:
    def __init__(self, name: str, digest_size: int, block_size: int, finish: Callable, data: Any) -> None:
        self.name, self.digest_size, self.block_size, self._finish = name, digest_size, block_size, finish
        self._data = bytearray(data) if type(data) is bytes else bytearray()
        if type(data) is not bytes:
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
    parameters = bytes([digest_size, 0, 1, 1]).ljust(bits, b"\0")
    if not salt == person == key == b"":
        for label, given, most in (("salt", salt, bits // 4), ("person", person, bits // 4), ("key", key, bits)):
            if len(given) > most:
                raise ValueError(f"maximum {label} length is {most} bytes")
        parameters = bytes([digest_size, len(key), 1, 1]).ljust(bits // 2, b"\0")
        parameters += buffer_bytes(salt).ljust(bits // 4, b"\0") + buffer_bytes(person).ljust(bits // 4, b"\0")
    prefix = buffer_bytes(key).ljust(2 * bits, b"\0") if key else b""
    return _Hash(name, digest_size, 2 * bits, lambda whole: _blake2(prefix + whole, bits, parameters), data)
