"""Binary data as ASCII: base 64, hexadecimal and uuencoding, and checksums.

Quoted-printable is left out, since the quopri module falls back on its own code when this module lacks it.
"""

from __future__ import annotations

from _base64 import decode as _decode
from _base64 import encode as _encode
from _digests import crc32 as crc32
from _hexadecimal import hexlify
from _runtime import body as _body
from _runtime import buffer_bytes as _buffer_bytes

_DIGITS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_UU_DIGITS = bytes(range(32, 96))


class Error(ValueError):
    pass


class Incomplete(Exception):
    pass


def _ascii_bytes(data: str | bytes) -> bytes:
    if type(data) is bytes:
        return data
    if isinstance(data, str):
        if not data.isascii():
            raise ValueError("string argument should contain only ASCII characters")
        return data.encode()
    if not hasattr(data, "__buffer__"):
        raise TypeError(f"argument should be bytes, buffer or ASCII string, not '{type(data).__name__}'")
    return _buffer_bytes(data)


def b2a_base64(data: bytes, /, *, newline: bool = True) -> bytes:
    return _encode(data) + b"\n" if newline else _encode(data)


def _check_strictly(data: bytes) -> None:
    rest = data.lstrip(_DIGITS)
    after, in_group = rest.lstrip(b"="), (len(data) - len(rest)) % 4
    if data.startswith(b"="):
        raise Error("Leading padding not allowed")
    if in_group >= 2 and rest.startswith(b"=" * (4 - in_group)) and len(rest) > 4 - in_group:
        raise Error("Excess data after padding")
    if after:
        raise Error("Discontinuous padding not allowed" if after[0] in _DIGITS else "Only base64 data is allowed")


def a2b_base64(data: str | bytes, /, *, strict_mode: bool = False) -> bytes:
    data = _ascii_bytes(data)
    if strict_mode:
        _check_strictly(data)
    if type(decoded := _decode(data)) is bytes:
        return decoded
    if decoded % 4 > 1:
        raise Error("Incorrect padding")
    raise Error(
        f"Invalid base64-encoded string: number of data characters ({decoded}) cannot be 1 more than a multiple of 4"
    )


@_body
def hexlify(data: bytes, sep: str | bytes | None = None, bytes_per_sep: int = 1) -> bytes:  # noqa: F811
    data = _buffer_bytes(data)
    return (data.hex() if sep is None else data.hex(sep, bytes_per_sep)).encode()


def unhexlify(hexstr: str | bytes, /) -> bytes:
    digits = _ascii_bytes(hexstr)
    if len(digits) % 2:
        raise Error("Odd-length string")
    if digits.strip(b"0123456789abcdefABCDEF"):
        raise Error("Non-hexadecimal digit found")
    return bytes.fromhex(digits.decode())


b2a_hex, a2b_hex = hexlify, unhexlify


def b2a_uu(data: bytes, /, *, backtick: bool = False) -> bytes:
    if len(data := _buffer_bytes(data)) > 45:
        raise Error("At most 45 bytes at once")
    line = bytes([32 + len(data)]) + _encode(data).translate(bytes.maketrans(_DIGITS + b"=", _UU_DIGITS + b" "))
    return (line.replace(b" ", b"`") if backtick else line) + b"\n"


def a2b_uu(data: str | bytes, /) -> bytes:
    line = _ascii_bytes(data) or b"\0"
    length = (line[0] - 32) % 64
    count = (4 * length + 2) // 3
    digits = line[1:].translate(bytes.maketrans(b"`\r\n", b"   "))
    if digits[:count].strip(_UU_DIGITS):
        raise Error("Illegal char")
    if digits[count:].strip(b" "):
        raise Error("Trailing garbage")
    return _decode(digits[:count].ljust(count).translate(bytes.maketrans(_UU_DIGITS, _DIGITS)) + b"==")


def crc_hqx(data: bytes, crc: int, /) -> int:
    crc &= 0xFFFF
    for byte in _buffer_bytes(data):
        top = crc >> 8 ^ byte
        top ^= top >> 4
        crc = (crc << 8 ^ top << 12 ^ top << 5 ^ top) & 0xFFFF
    return crc
