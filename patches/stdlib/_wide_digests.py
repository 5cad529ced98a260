"""SHA-3 and SHAKE (FIPS 202), and BLAKE2 (RFC 7693)."""

from __future__ import annotations

from math import isqrt

from _digests import blake2b, blake2s
from _digests import keccak as permute
from _runtime import Any, buffer_bytes, copy_instance

# BLAKE2's initialization vector for each size of word: the fractions of the square roots of the first eight primes.
_VECTORS = {
    bits: b"".join(
        [(isqrt(prime << 2 * bits) % 2**bits).to_bytes(bits // 8, "little") for prime in (2, 3, 5, 7, 11, 13, 17, 19)]
    )
    for bits in (32, 64)
}


def _first_state(bits: int, digest_size: int, key_size: int = 0, salt_and_person: bytes = b"") -> bytes:
    parameters = bytes([digest_size, key_size, 1, 1]).ljust(bits // 2, b"\0") + salt_and_person.ljust(bits // 2, b"\0")
    return (int.from_bytes(_VECTORS[bits]) ^ int.from_bytes(parameters)).to_bytes(bits)


_PLAIN_STATES = {bits: [_first_state(bits, size) for size in range(bits + 1)] for bits in _VECTORS}


class _Hash:
    """`_state` is the state after the first `_absorbed` bytes. `_pending` has the rest, and always the last block."""

    _piece_size = 0  # that is absorbed at once, if that is more than a block

    def __init__(self, name: str, digest_size: int, block_size: int, state: bytes, pending: bytes = b"") -> None:
        self.name, self.digest_size, self.block_size = name, digest_size, block_size
        self._state, self._absorbed, self._pending = state, 0, pending

    def update(self, data: Any, /) -> None:
        if type(data) is not bytes:
            if isinstance(data, str):
                raise TypeError("Strings must be encoded before hashing")
            data = buffer_bytes(data)
        pending, size, start = self._pending + data, self._piece_size or self.block_size, 0
        while len(pending) - start > size:
            self._state, start = self._absorb(pending[start : start + size]), start + size
            self._absorbed += size
        self._pending = pending[start:]

    def hexdigest(self, *length: int) -> str:
        return self.digest(*length).hex()

    def copy(self) -> _Hash:
        return copy_instance(self)


class _Sha3(_Hash):
    def _absorb(self, block: bytes) -> bytes:
        return permute(self._state, block)

    def _squeeze(self, suffix: int, length: int) -> bytes:
        state, pending, rate = self._state, self._pending, self.block_size
        if len(pending) == rate:
            state, pending = permute(state, pending), b""
        last = bytearray(pending.ljust(rate, b"\0"))
        last[len(pending)] = suffix
        last[-1] |= 128
        pieces = [(state := permute(state, bytes(last)))[:rate]]
        while len(pieces) * rate < length:
            pieces.append((state := permute(state, b""))[:rate])
        return b"".join(pieces)[:length]

    def digest(self) -> bytes:
        return self._squeeze(6, self.digest_size)


class _Shake(_Sha3):
    def digest(self, length: int, /) -> bytes:
        return self._squeeze(31, length)


class _Blake2(_Hash):
    _piece_size = 1024

    def _absorb(self, piece: bytes, is_last: bool = False) -> bytes:
        compress = blake2b if (size := self.block_size) == 128 else blake2s
        return compress(self._state, _VECTORS[size // 2], piece, self._absorbed, is_last)

    def digest(self) -> bytes:
        return self._absorb(self._pending, True)[: self.digest_size]


def keccak(name: str, /, string: Any = b"", *, usedforsecurity: bool = True) -> _Hash:
    size, is_shake = int(name[-3:]) // 8, name.startswith("shake")
    made = (_Shake if is_shake else _Sha3)(name, 0 if is_shake else size, 200 - 2 * size, bytes(200))
    made.update(string)
    return made


def blake2(
    constructor: Any,
    data: Any = b"",
    /,
    *,
    digest_size: int | None = None,
    key: bytes = b"",
    salt: bytes = b"",
    person: bytes = b"",
    usedforsecurity: bool = True,
) -> _Hash:
    bits = constructor.MAX_DIGEST_SIZE
    if not 1 <= (digest_size := bits if digest_size is None else digest_size) <= bits:
        raise ValueError(f"digest_size must be between 1 and {bits} bytes")
    if salt == person == key == b"":
        state, prefix = _PLAIN_STATES[bits][digest_size], b""
    else:
        for label, given, most in (("salt", salt, bits // 4), ("person", person, bits // 4), ("key", key, bits)):
            if len(given) > most:
                raise ValueError(f"maximum {label} length is {most} bytes")
        extras = buffer_bytes(salt).ljust(bits // 4, b"\0") + buffer_bytes(person)
        state = _first_state(bits, digest_size, len(key), extras)
        prefix = buffer_bytes(key).ljust(2 * bits, b"\0") if key else b""
    made = _Blake2(constructor.__name__, digest_size, 2 * bits, state, prefix)
    made.update(data)
    return made
