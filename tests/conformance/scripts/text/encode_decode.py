"""Encoding and decoding, with every error handler."""

import random

rng = random.Random(2024)
digests = {}


def record(name, function, *args):
    try:
        result = function(*args)
    except (ArithmeticError, ValueError, TypeError, LookupError) as error:
        result = type(error).__name__, str(error)
    digests[name] = (digests.get(name, 0) * 31 + int.from_bytes(ascii(result).encode())) % (2**61 - 1)


def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except Exception as error:
            print(type(error).__name__, ascii(str(error)))


ENCODINGS = ["utf-8", "ascii", "latin-1", "UTF_16", "utf-16-be", "utf-32", "utf-32le"]
HANDLERS = ["strict", "ignore", "replace", "backslashreplace", "surrogatepass"]
show(
    lambda: "aé€\U0001f600".encode(),
    lambda: "é".encode("ascii"),
    lambda: "aλμ".encode("iso-8859-1"),
    lambda: "\ud800".encode(),
    lambda: "é".encode("ascii", "xmlcharrefreplace"),
    lambda: "a".encode("nonsense"),
    lambda: "é".encode("ascii", "nonsense"),
    lambda: "a".encode(1),
    lambda: "a".encode(encoding="utf-8-sig"),
)
show(
    lambda: b"\xff".decode(),
    lambda: b"a\xe2\x82".decode(),
    lambda: b"\xe2\x28".decode(),
    lambda: b"\xe9".decode("ascii"),
    lambda: b"\xef\xbb\xbfa".decode("utf-8-sig"),
    lambda: b"a\xff".decode(errors="surrogateescape").encode(errors="surrogateescape"),
    lambda: b"\xfe\xff\0a".decode("utf-16"),
)
show(
    lambda: "a\n\\é\u20ac\0".encode("unicode_escape"),
    lambda: rb"a\n\x41\u20ac\101\\".decode("unicode-escape"),
    lambda: rb"\x4".decode("unicode_escape"),
)
for _ in range(400):
    encoding, errors = rng.choice(ENCODINGS), rng.choice(HANDLERS[:-1])
    text = "".join(rng.choices("aaé\u07ff\u0800\uffff\U00010000\U0010ffff\udc80", k=rng.randrange(5)))
    data = bytes(rng.choices(b"\0\0a\x80\x90\xa0\xbf\xc1\xc2\xd8\xdc\xe0\xed\xf0\xf4\xf5", k=rng.randrange(7)))
    record("encode " + encoding, text.encode, encoding, errors)
    record("decode " + encoding, data.decode, encoding, errors)
    record("surrogates", lambda: text.encode("utf-8", "surrogatepass").decode("utf-8", "surrogatepass"))
for name, digest in digests.items():
    print(name, digest)

for encoding in ("cp1252", "ISO-8859-15", "koi8_r", "cp437"):
    print("é€ж".encode(encoding, "replace"), ascii(b"\x81\xa4\xe9".decode(encoding, "backslashreplace")))
try:
    "aжж".encode("cp1252")
except UnicodeEncodeError as error:
    print(error)
