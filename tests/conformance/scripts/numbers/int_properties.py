"""Digests of the operations on random ints, clustered where their representation changes."""

import random

rng = random.Random(globals().get("SEED", 2024))
digests = {}


def record(name, function, *args):
    try:
        result = function(*args)
    except (ArithmeticError, ValueError, TypeError, LookupError) as error:
        result = type(error).__name__, str(error)
    digests[name] = (digests.get(name, 0) * 31 + int.from_bytes(ascii(result).encode())) % (2**61 - 1)


def draw():
    bits = rng.choice([0, 1, 5, 31, 32, 33, 53, 61, 62, 63, 64, 65, 96, 127, 128, 129, 200, 1100])
    shape = rng.randrange(4)
    size = (
        rng.getrandbits(bits)
        if shape < 2
        else (1 << bits) + rng.randint(-1, 1)
        if shape == 2
        else ((1 << bits) - 1) << rng.randrange(70)
    )
    return size * rng.choice([1, -1])


for _ in range(400):
    a, b, count = draw(), draw(), rng.randrange(140)
    record("ring", lambda: (a + b, a - b, a * b, -a, abs(a), a ** (count % 4)))
    record("floor division", lambda: (a // b, a % b, divmod(a, b), (a * b + 1) // b))
    record("bits", lambda: (a & b, a | b, a ^ b, ~a, a << count, a >> count, a.bit_length(), a.bit_count()))
    record("true division", lambda: a / b)
    record("float", lambda: (float(a), a < float(b), a == float(a), a > float(a), int(float(a))))
    record("order", lambda: (a < b, a == b, hash(a)))
    record("text", lambda: (hex(a), oct(a), int(str(a)), int(bin(a), 0), int(str(a), 11), round(a, -count % 30 - 30)))
    record("modular", pow, a, count - 20, b)
    record("bytes", lambda: a.to_bytes(count + 1, "little", signed=True))
for _ in range(12):
    a, b = (
        rng.getrandbits(rng.randrange(1200, 20000)),
        (1 << rng.randrange(1200, 12000)) - rng.choice([1, rng.getrandbits(1000)]),
    )
    record("long", lambda: (hex(a * b), hex(b * b), [hex(part) for part in divmod(a * a, b)]))
for name, digest in digests.items():
    print(name, digest)
