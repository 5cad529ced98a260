"""SHA-512 (FIPS 180-4), with which the random module turns a string into a seed."""

from __future__ import annotations

MASK = (1 << 64) - 1


def root_fraction(number: int, degree: int) -> int:
    """The first 64 bits after the point of a root, by Newton's method from above."""
    scaled, root = number << 64 * degree, (int(number ** (1 / degree) * 2**40) + 2) << 24
    while (better := ((degree - 1) * root + scaled // root ** (degree - 1)) // degree) < root:
        root = better
    return root & MASK


PRIMES = [n for n in range(2, 410) if n in (2, 3) or pow(2, n - 1, n) == pow(3, n - 1, n) == 1]
INITIAL_STATE = [root_fraction(prime, 2) for prime in PRIMES[:8]]
ROUND_CONSTANTS = [root_fraction(prime, 3) for prime in PRIMES]


def rotate(word: int, count: int) -> int:
    return (word >> count | word << 64 - count) & MASK


def compress(state: list[int], block: bytes) -> list[int]:
    words = [int.from_bytes(block[start : start + 8]) for start in range(0, 128, 8)]
    while len(words) < 80:
        early, late = words[-15], words[-2]
        early, late = rotate(early, 1) ^ rotate(early, 8) ^ early >> 7, rotate(late, 19) ^ rotate(late, 61) ^ late >> 6
        words.append((words[-16] + early + words[-7] + late) & MASK)
    a, b, c, d, e, f, g, h = state
    for constant, word in zip(ROUND_CONSTANTS, words, strict=True):
        first = h + (rotate(e, 14) ^ rotate(e, 18) ^ rotate(e, 41)) + (e & f ^ ~e & g) + constant + word
        second = (rotate(a, 28) ^ rotate(a, 34) ^ rotate(a, 39)) + (a & b ^ a & c ^ b & c)
        a, b, c, d, e, f, g, h = (first + second) & MASK, a, b, c, (d + first) & MASK, e, f, g
    return [(old + new) & MASK for old, new in zip(state, (a, b, c, d, e, f, g, h), strict=True)]


def digest(message: bytes) -> bytes:
    padded = message + b"\x80" + bytes((111 - len(message)) % 128) + (8 * len(message)).to_bytes(16)
    state = INITIAL_STATE
    for start in range(0, len(padded), 128):
        state = compress(state, padded[start : start + 128])
    return b"".join([word.to_bytes(8) for word in state])
