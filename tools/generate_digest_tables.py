"""Derives the constants of MD5, SHA-1, SHA-2 and CRC-32 from their definitions."""

import math

from cpp_tables import table, write

PRIMES = [number for number in range(2, 410) if all(number % divisor for divisor in range(2, number))]


def root_fraction(number: int, degree: int) -> int:
    """The first 64 bits after the point of a root, by Newton's method from above."""
    scaled, root = number << 64 * degree, number << 64
    while (better := ((degree - 1) * root + scaled // root ** (degree - 1)) // degree) < root:
        root = better
    return root % 2**64


def first_states() -> list[int]:
    """Eight words for each of MD5, SHA-1, SHA-224, SHA-256, SHA-384 and SHA-512."""
    counting = [0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0, 0, 0, 0]
    early, late = ([root_fraction(prime, 2) for prime in primes] for primes in (PRIMES[:8], PRIMES[8:16]))
    return [*counting, *counting, *(word % 2**32 for word in late), *(word >> 32 for word in early), *late, *early]


def crc_remainder(byte: int, zeros_after: int) -> int:
    for _ in range(8 * (1 + zeros_after)):
        byte = byte >> 1 ^ (0xEDB88320 if byte & 1 else 0)
    return byte


if __name__ == "__main__":
    parts = [
        table("u32", "MD5_SINES", (hex(int(abs(math.sin(index + 1)) * 2**32)) for index in range(64))),
        table("u64", "SHA2_CUBE_ROOTS", (hex(root_fraction(prime, 3)) for prime in PRIMES)),
        table("u64", "FIRST_STATES", map(hex, first_states())),
        table("u32", "CRC_REMAINDERS", (hex(crc_remainder(byte, zeros)) for zeros in range(8) for byte in range(256))),
    ]
    write("modules/binary/digest_tables.inc", __file__, parts)
