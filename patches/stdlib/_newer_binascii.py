"""`binascii` as the `base64` of a Python 3.15 host uses it, with bases 32 and 85 and a choice of alphabets."""

from __future__ import annotations

import binascii
from binascii import Error, _ascii_bytes, hexlify  # noqa: F401

from _runtime import Unsupported, buffer_bytes

BASE64_ALPHABET = binascii._DIGITS
URLSAFE_BASE64_ALPHABET = BASE64_ALPHABET[:62] + b"-_"
_DECIMAL, _CAPITALS, _SMALL = BASE64_ALPHABET[52:62], BASE64_ALPHABET[:26], BASE64_ALPHABET[26:52]
BASE32_ALPHABET, BASE32HEX_ALPHABET = _CAPITALS + _DECIMAL[2:8], _DECIMAL + _CAPITALS[:22]
BASE85_ALPHABET = _DECIMAL + _CAPITALS + _SMALL + b"!#$%&()*+-;<=>?@^_`{|}~"
Z85_ALPHABET = _DECIMAL + _SMALL + _CAPITALS + b".-:+=^!/*?&<>()[]{}@%$#"
_ASCII85_ALPHABET = bytes(range(33, 118))


def _wrapped(text: bytes, width: int, group: int) -> bytes:
    width = width and max(width // group, 1) * group
    return b"\n".join([text[at : at + width] for at in range(0, len(text), width)]) if width else text


def _digits(data: str | bytes, alphabet: bytes, ignored: bytes, canonical: bool) -> bytes:
    if canonical:
        raise Unsupported("checking that an encoding is canonical")
    return _ascii_bytes(data).translate(None, bytes(ignored).translate(None, alphabet))


def _encode(data: bytes, alphabet: bytes, size: int, length: int) -> list[bytes]:
    """Writes each group of `size` bytes as `length` digits. The last is filled up with zeros."""
    base, groups = len(alphabet), []
    for at in range(0, len(data), size):
        number = int.from_bytes(data[at : at + size].ljust(size, b"\0"))
        groups.append(bytes([alphabet[number // base**place % base] for place in range(length - 1, -1, -1)]))
    return groups


def _decode(digits: bytes, alphabet: bytes, size: int, length: int, filler: bytes) -> bytes:
    if digits.translate(None, alphabet):
        raise Error(f"Only base{len(alphabet)} data is allowed")
    groups = []
    for at in range(0, len(digits), length):
        number = 0
        for digit in digits[at : at + length].ljust(length, filler):
            number = number * len(alphabet) + alphabet.index(digit)
        if number >> 8 * size:
            raise Error(f"Base85 overflow in hunk starting at byte {at}")
        groups.append(number.to_bytes(size))
    return b"".join(groups)[: len(digits) * size // length]


def b2a_base64(
    data: bytes, *, padded: bool = True, wrapcol: int = 0, newline: bool = True, alphabet: bytes = BASE64_ALPHABET
) -> bytes:
    text = binascii.b2a_base64(data, newline=False)
    text = text if padded else text.rstrip(b"=")
    if alphabet is not BASE64_ALPHABET:
        text = text.translate(bytes.maketrans(BASE64_ALPHABET, alphabet))
    return _wrapped(text, wrapcol, 4) + b"\n" * newline


def a2b_base64(
    data: str | bytes,
    *,
    strict_mode: bool = False,
    padded: bool = True,
    alphabet: bytes = BASE64_ALPHABET,
    ignorechars: bytes = b"",
    canonical: bool = False,
) -> bytes:
    digits = _digits(data, alphabet + b"=", ignorechars, canonical)
    if alphabet is not BASE64_ALPHABET:
        foreign = BASE64_ALPHABET.translate(None, alphabet)
        digits = digits.translate(bytes.maketrans(foreign + alphabet, b"\0" * len(foreign) + BASE64_ALPHABET))
    if not padded:
        if strict_mode and b"=" in digits:
            raise Error("Padding not allowed")
        digits = digits.replace(b"=", b"")
        digits += b"=" * ((len(digits.translate(None, BASE64_ALPHABET)) - len(digits)) % 4)
    return binascii.a2b_base64(digits, strict_mode=strict_mode)


def unhexlify(data: str | bytes, *, ignorechars: bytes = b"") -> bytes:
    return binascii.unhexlify(_digits(data, _DECIMAL + b"abcdefABCDEF", ignorechars, False))


def b2a_base32(data: bytes, *, padded: bool = True, wrapcol: int = 0, alphabet: bytes = BASE32_ALPHABET) -> bytes:
    whole = b"".join(_encode(data := buffer_bytes(data), alphabet, 5, 8))
    return _wrapped(whole[: (8 * len(data) + 4) // 5].ljust(len(whole) * padded, b"="), wrapcol, 8)


def a2b_base32(
    data: str | bytes,
    *,
    padded: bool = True,
    alphabet: bytes = BASE32_ALPHABET,
    ignorechars: bytes = b"",
    canonical: bool = False,
) -> bytes:
    whole = _digits(data, alphabet + b"=", ignorechars, canonical)
    digits = whole.rstrip(b"=")
    decoded = _decode(digits, alphabet, 5, 8, alphabet[:1])
    if len(digits) % 8 in (1, 3, 6) or len(whole) != len(digits) + -len(digits) % 8 * padded:
        raise Error("Incorrect padding")
    return decoded


def b2a_base85(data: bytes, *, wrapcol: int = 0, pad: bool = False, alphabet: bytes = BASE85_ALPHABET) -> bytes:
    text = b"".join(_encode(data := buffer_bytes(data), alphabet, 4, 5))
    return _wrapped(text if pad else text[: (5 * len(data) + 3) // 4], wrapcol, 5)


def a2b_base85(
    data: str | bytes, *, alphabet: bytes = BASE85_ALPHABET, ignorechars: bytes = b"", canonical: bool = False
) -> bytes:
    digits = _digits(data, alphabet, ignorechars, canonical)
    if len(digits) % 5 == 1:
        raise Error("Incomplete Base85 group")
    return _decode(digits, alphabet, 4, 5, alphabet[-1:])


def b2a_ascii85(data: bytes, *, foldspaces: bool, adobe: bool, wrapcol: int, pad: bool) -> bytes:
    groups = _encode(data := buffer_bytes(data), _ASCII85_ALPHABET, 4, 5)
    if len(data) % 4 and not pad:
        groups[-1] = groups[-1][: len(data) % 4 + 1]
    short = {b"!!!!!": b"z", b"+<VdL": b"y" if foldspaces else b"+<VdL"}
    width = max(wrapcol, 2) if adobe and wrapcol else wrapcol
    text = _wrapped(b"<~" * adobe + b"".join([short.get(group, group) for group in groups]), width, 1)
    is_full = width and len(text.rpartition(b"\n")[2]) + 2 > width
    return text + (b"\n~>" if is_full else b"~>") if adobe else text


def a2b_ascii85(data: str | bytes, *, foldspaces: bool, adobe: bool, ignorechars: bytes, canonical: bool) -> bytes:
    data = _ascii_bytes(data)
    if adobe:
        if not data.endswith(b"~>"):
            raise Error("Ascii85 encoded byte sequences must end with b'~>'")
        data = data[:-2].removeprefix(b"<~")
    digits = _digits(data, _ASCII85_ALPHABET + b"z", ignorechars, canonical)
    for letter, group in [(b"z", b"!!!!!"), (b"y", b"+<VdL")][: 1 + bool(foldspaces)]:
        pieces = digits.split(letter)
        if any([len(piece.replace(b"y", b"")) % 5 for piece in pieces[:-1]]):
            raise Error(f"{letter.decode()!r} inside Ascii85 5-tuple")
        digits = group.join(pieces)
    return a2b_base85(digits, alphabet=_ASCII85_ALPHABET)
