"""Solve x^2 - d*y^2 = 1 by continued fractions for a short run of values of d."""
from math import isqrt

KIND = "numeric"

BATCH = 6
MODULUS = 1_000_000_007


def period_of_root(d: int) -> list[int]:
    """The repeating part of the continued fraction of sqrt(d)."""
    root = isqrt(d)
    m, q, a = 0, 1, root
    terms = []
    while a != 2 * root:
        m = q * a - m
        q = (d - m * m) // q
        a = (root + m) // q
        terms.append(a)
    return terms


def fundamental_solution(d: int, period: list[int]) -> tuple[int, int]:
    x_prev, x = 1, isqrt(d)
    y_prev, y = 0, 1
    for a in period[:-1]:
        x_prev, x = x, a * x + x_prev
        y_prev, y = y, a * y + y_prev
    if len(period) % 2:
        # That solved the equation for -1, so square it.
        x, y = x * x + d * y * y, 2 * x * y
    return x, y


def task(start: int) -> tuple[int, int, int, int]:
    hardest = most_bits = odd_periods = checksum = 0
    for d in range(start, start + BATCH):
        if isqrt(d) ** 2 == d:
            continue
        period = period_of_root(d)
        x, y = fundamental_solution(d, period)
        assert x * x - d * y * y == 1
        odd_periods += len(period) % 2
        checksum = (checksum + y) % MODULUS
        if x.bit_length() > most_bits:
            hardest, most_bits = d, x.bit_length()
    return hardest, most_bits, odd_periods, checksum


def inputs(n: int) -> range:
    return range(1000, 1000 + n)
