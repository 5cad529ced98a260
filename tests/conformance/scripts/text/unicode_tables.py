"""Digests of the classes and cases of a sample of all characters."""

import random

rng = random.Random(2024)
digests = {}


def record(name, function, *args):
    try:
        result = function(*args)
    except (ArithmeticError, ValueError, TypeError, LookupError) as error:
        result = type(error).__name__, str(error)
    digests[name] = (digests.get(name, 0) * 31 + int.from_bytes(ascii(result).encode())) % (2**61 - 1)


TESTS = [
    str.isalpha,
    str.isalnum,
    str.isdecimal,
    str.isdigit,
    str.isnumeric,
    str.islower,
    str.isupper,
    str.istitle,
    str.isspace,
    str.isprintable,
    str.isidentifier,
]
codes = [*range(0x250), *range(0x250, 0x2200, 7), *range(0x2200, 0x20000, 149), *range(0x20000, 0x110000, 9973)]
for character in map(chr, codes):
    record("classes", lambda: sum([test(character) << bit for bit, test in enumerate(TESTS)]))
    record("cases", lambda: character.lower() + character.upper() + character.title() + character.casefold())
    if character.isdecimal():
        record("digits", int, character)
for name, digest in digests.items():
    print(name, digest)
