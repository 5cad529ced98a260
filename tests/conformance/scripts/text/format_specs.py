"""Digests of random format specs and % conversions, valid or not."""

import random

rng = random.Random(2024)
digests = {}


def record(name, function, *args):
    try:
        result = function(*args)
    except (ArithmeticError, ValueError, TypeError, LookupError) as error:
        result = type(error).__name__, str(error)
    digests[name] = (digests.get(name, 0) * 31 + int.from_bytes(ascii(result).encode())) % (2**61 - 1)


VALUES = [
    0,
    7,
    -1234567,
    10**25,
    True,
    0.0,
    -0.0,
    -0.004,
    1234567.891,
    1e16,
    2.5e-7,
    float("inf"),
    float("nan"),
    "",
    "text",
    "λx",
]


def maybe(*options):
    return rng.choice(options) if rng.random() < 0.35 else ""


for _ in range(2500):
    value = rng.choice(VALUES)
    types = "s" if isinstance(value, str) else "eEfFgGn%" if isinstance(value, float) else "dbcoxXnef"
    spec = (
        maybe("<", ">", "^", "=", "*<", "0>", "λ^", "0=")
        + maybe("+", "-", " ")
        + maybe("z", "", "")
        + maybe("#")
        + maybe("0")
    )
    spec += (
        rng.choice(["", "1", "8", "12", "13"])
        + maybe(",", "_")
        + maybe(".0", ".1", ".3", ".20")
        + rng.choice([*types, "", "", "q"])
    )
    record("format", format, value, spec)
    template = (
        "%"
        + maybe("-")
        + maybe("+", " ")
        + maybe("#")
        + maybe("0")
        + maybe("3", "12")
        + maybe(".", ".2", ".9")
        + rng.choice("sradiuoxXeEfFgG")
    )
    record("percent", lambda: template % value)
for name, digest in digests.items():
    print(name, digest)
