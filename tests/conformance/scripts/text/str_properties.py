"""Digests of the methods of str, bytes and bytearray on random text."""

import random

rng = random.Random(globals().get("SEED", 2024))
digests = {}


def record(name, function, *args):
    try:
        result = function(*args)
    except (ArithmeticError, ValueError, TypeError, LookupError) as error:
        result = type(error).__name__, str(error)
    digests[name] = (digests.get(name, 0) * 31 + int.from_bytes(ascii(result).encode())) % (2**61 - 1)


ALPHABETS = ["ab", "ab \t\n\r", "aB1_ -+\x1c", "aAéß\xa0\x85²ÿ'\"", "aΣσǅ.\u2028٣\U0001d400 "]
PLAIN = "lower upper title capitalize swapcase isalpha isalnum isdigit isspace isascii islower isupper istitle".split()
PLAIN += "split rsplit splitlines strip expandtabs".split()


def draw(alphabet, longest):
    return "".join(rng.choices(alphabet, k=rng.randint(0, longest)))


for turn in range(150):
    alphabet = rng.choice(ALPHABETS)
    text, part, other = draw(alphabet, rng.choice([3, 20])), draw(alphabet, 2), draw(alphabet, 11)
    start, stop, count = rng.randint(-8, 8), rng.randint(-8, 22), rng.randint(-1, 3)
    for name in "casefold isdecimal isnumeric isprintable isidentifier".split():
        record(name, getattr(text, name))
    if turn % 3 == 0:
        kind = rng.choice([bytes, bytearray])
        text, part, other = kind(text.encode()), part.encode(), other.encode()
    for name in PLAIN:
        record(name, getattr(text, name))
    for name in "find rfind index rindex count startswith endswith".split():
        record(name, getattr(text, name), part, start, stop)
    for name in "partition rpartition strip lstrip rstrip removeprefix removesuffix".split():
        record(name, getattr(text, name), part)
    for name in "center ljust rjust zfill".split():
        record(name, getattr(text, name), stop)
    record("split", lambda: (text.split(part or None, count), text.rsplit(part or None, count)))
    record("replace", text.replace, part, other, count)
    record(
        "operators",
        lambda: (
            text + other,
            text * count,
            part in text,
            text < other,
            part.join([text, other, text]),
            text[start:stop],
            text[stop : start : count or -2],
            repr(text),
        ),
    )
for name, digest in digests.items():
    print(name, digest)
