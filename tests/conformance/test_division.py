"""The hot loop divides by its own methods on a GPU, so many quotients are compared with the host's."""

import random


def quotients(seed):
    rng, digest = random.Random(seed), 0
    for _ in range(60):
        dividend = rng.getrandbits(rng.randint(1, 62)) * rng.choice((1, -1))
        divisor = rng.getrandbits(rng.randint(1, 62)) or 1
        near_multiple = dividend // divisor * divisor + rng.randint(-1, 1)
        # A divisor whose significand is all ones, or nearly, is the hardest for Newton's method.
        hard = (2**53 - rng.randint(1, 3)) * 2.0 ** rng.randint(-80, 40)
        x, y = rng.uniform(-1, 1) * 2.0 ** rng.randint(-60, 60), rng.uniform(0.5, 1) * 2.0 ** rng.randint(-60, 60)
        found = dividend // divisor, dividend % divisor, near_multiple // divisor, near_multiple % divisor
        digest = hash((digest, found, x / y, x / hard, 1 / hard, x * y / y, dividend % 2**53 / (divisor % 2**53 + 1)))
    return digest, repr((0.0 / -y, -0.0 / y, 0 / -3))


def test_quotients(agrees):
    agrees(quotients, range(2000))
