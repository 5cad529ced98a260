"""Ints of odd and even numbers of limbs, with runs of ones and zeros that make carries travel far."""

import math
import random

rng = random.Random(globals().get("SEED", 2025))


def draw(limbs):
    return sum(rng.choice([0, 2**32 - 1, 2**32 - 1, 2**31, rng.getrandbits(32)]) << 32 * n for n in range(limbs)) + 1


for _ in range(40):
    left, right, common = draw(rng.randint(5, 50)), draw(rng.randint(3, 45)), draw(rng.randint(1, 9))
    results = [left * right, *divmod(left * right + common, right), *divmod(left, common), left & right, left | right]
    results += [left ^ right, -left & right, math.gcd(left * common, right * common), math.gcd(left, left + 2**200)]
    print([result % (2**61 - 1) for result in results], int(oct(left), 8) == int(bin(left), 2) == left)

smaller, larger = 1, 1
for _ in range(900):
    smaller, larger = larger, smaller + larger
print(math.gcd(larger * 6, smaller * 6), math.gcd(larger, larger) == larger, math.gcd(2**500, 6**200) == 2**200)
