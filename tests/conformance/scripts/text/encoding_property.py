"""Random texts and bytes in the builtin encodings, with each error handler, and in each normal form."""

import unicodedata

state = globals().get("SEED", 12345)


def draw(limit):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % limit


def pick(choices):
    return choices[draw(len(choices))]


def attempt(action, *args, **keywords):
    try:
        return action(*args, **keywords)
    except Exception as error:
        return type(error).__name__, str(error)


ENCODINGS = "utf-8 UTF8 utf_8 ascii US-ASCII latin-1 ISO-8859-1 utf-16 UTF-16LE utf-16-be utf-32 utf_32_le utf-32-be"
CHARACTERS = "az\0\x7f\x80\xff\u0100\u07ff\u0800\ufeff\ufffe\uffff\U00010000\U0010ffff"
BYTES = b"\0\0\0\x01\x10\x11a\x7f\x80\x9f\xa0\xbf\xc2\xd8\xdc\xe0\xed\xf0\xf4\xfe\xff"
HANDLERS = ["strict", "ignore", "replace", "backslashreplace", "surrogatepass"]
for _ in range(400):
    encoding = pick(ENCODINGS.split())
    is_wide = "16" in encoding or "32" in encoding
    errors = pick(HANDLERS if is_wide else [*HANDLERS, "surrogateescape"])
    text = "".join([pick(CHARACTERS) for _ in range(draw(6))])
    valid = text.encode(encoding, "ignore")
    text += pick(["", "", "\ud800", "\udc80", "\udcffx"]) if errors != "surrogatepass" or is_wide else ""
    print(encoding, errors, ascii(text), attempt(text.encode, encoding, errors), end=" ")
    print(attempt(text.encode, encoding, errors="xmlcharrefreplace"), ascii(valid.decode(encoding)))
    data = pick([b"", b"", valid, b"\xfe\xff", b"\0\0\xfe\xff"]) + bytes([pick(BYTES) for _ in range(draw(9))])
    print(data, ascii(attempt(pick([bytes, bytearray])(data).decode, encoding, errors)))
for encoding in ENCODINGS.split():
    data = (CHARACTERS * 40).encode(encoding, "replace")
    print(len(data), sum(data), sum(map(ord, data.decode(encoding))))

MIXED = "aeAo <=\xa0\xa8\xc5\xe9\u0300\u0301\u0308\u0323\u0327\u0338\u0344\u0345\u03b1\u05b0\u0958\u09c7\u09be\u0f73"
MIXED += "\u1100\u1112\u1161\u1175\u11a7\u11a8\u11c2\u1e69\u1fb7\u212b\u3099\u304b\u320e\uac00\uac01\ud7a3\ufb01\ufdfa"
MIXED += "\U0001d15e\U0002f800\udc00"
for _ in range(200):
    text = "".join([pick(MIXED) for _ in range(draw(7))])
    print([ascii(unicodedata.normalize(form, text)) for form in ("NFC", "NFD", "NFKC", "NFKD")])
for form, text in ("NFX", "a"), ("NFX", ""), (1, "a"), ("NFC", b"a"):
    print(attempt(unicodedata.normalize, form, text))

for _ in range(30):
    old, new, unwanted = ("".join([pick(CHARACTERS) for _ in range(size)]) for size in (3, 3 - draw(8) // 7, draw(3)))
    print(attempt(str.maketrans, old, new, unwanted))
