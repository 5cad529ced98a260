"""Modular powers and common divisors, at the lengths where their methods change."""

import math
import random

rng = random.Random(3)
for bits in 31, 33, 62, 64, 65, 96, 127, 128, 129, 192, 521, 4096, 4097:
    for modulus in 2**bits - 1, 2 ** (bits - 1) + 1, rng.getrandbits(bits) | 1 << bits - 1, -(2**bits - 3):
        bases = 0, 1, -2, True, modulus - 1, modulus, rng.getrandbits(2 * bits)
        print(bits, [pow(base, exponent, modulus) % 99991 for base in bases for exponent in (0, 1, 37)])
    common, left, right = rng.getrandbits(bits // 2) << 3, rng.getrandbits(bits // 2), -rng.getrandbits(bits // 2)
    results = math.gcd(common * left, common * right), math.gcd(0, -(2**bits)), math.gcd(2**bits, 2**bits // 4, 6 << 70)
    print(
        [result % 99991 for result in (*results, math.lcm(common * left, right), math.lcm(0, right), math.lcm(left, 0))]
    )
print(pow(3, 2**127 - 2, 2**127 - 1), pow(3, -(2**70), 2**89 - 1), math.gcd(), math.gcd(True, 0), math.gcd(0, 0))
print(math.gcd(-12, 18), math.gcd(2**32 - 1, 2**16 + 1), math.gcd(-(2**62), 0), math.gcd(-5))
