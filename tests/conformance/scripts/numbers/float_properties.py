"""Digests of printing, parsing, rounding and dividing random floats."""

import math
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
    shape = rng.randrange(5)
    if shape == 0:
        return math.ldexp(rng.random(), rng.randint(-1074, 1024))
    if shape == 1:
        return math.ldexp(rng.choice([1, 1, 3, 5]), rng.randint(-90, 90))
    if shape == 2:
        return float(f"{rng.randint(-9999, 9999)}5e{rng.randint(-12, 18)}")
    return rng.uniform(-1, 1) * float(f"1e{rng.randint(-12, 20)}")


for _ in range(500):
    x, y, places = draw(), draw(), rng.randrange(22)
    text = f"{rng.getrandbits(rng.randrange(1, 90))}e{rng.choice([rng.randint(-30, 30), rng.randint(-350, 310)])}"
    record("repr", lambda: (x, x.hex(), float(repr(x)) == x, float.fromhex(x.hex()) == x))
    record("parse", lambda: float(text).hex())
    record("fixed", format, x, f".{places}f")
    record("scientific", format, x, f".{places}e")
    record("general", lambda: (format(x, f".{places}g"), format(x, f"#.{places}g"), format(x, f".{places}")))
    record("round", lambda: (round(x, places - 6), round(x)))
    record("division", lambda: (x // y, x % y, math.remainder(x, y), math.fmod(x, y)))
    record(
        "exact", lambda: (hash(x), x.as_integer_ratio(), math.frexp(x), math.modf(x), math.ulp(x), math.nextafter(x, y))
    )
for name, digest in digests.items():
    print(name, digest)
