"""encode() and decode() for the codecs that str and bytes know, and for rot13 and hex."""

from __future__ import annotations

from types import SimpleNamespace

from _runtime import Any, Callable, Unsupported

BOM_UTF8, BOM_UTF16_BE, BOM_UTF32_BE = b"\xef\xbb\xbf", b"\xfe\xff", b"\0\0\xfe\xff"
BOM = BOM_LE = BOM_UTF16 = BOM_UTF16_LE = BOM_UTF16_BE[::-1]
BOM_UTF32 = BOM_UTF32_LE = BOM_UTF32_BE[::-1]
BOM_BE = BOM_UTF16_BE

_ROT13 = {start + place: start + (place + 13) % 26 for start in (65, 97) for place in range(26)}


def _simplified(encoding: str) -> str:
    return encoding.lower().replace("_", "").replace("-", "").removesuffix("codec")


def encode(obj: Any, encoding: str = "utf-8", errors: str = "strict") -> Any:
    if _simplified(encoding) == "rot13":
        return obj.translate(_ROT13)
    return obj.hex().encode() if _simplified(encoding) == "hex" else str.encode(obj, encoding, errors)


def decode(obj: Any, encoding: str = "utf-8", errors: str = "strict") -> Any:
    if _simplified(encoding) == "rot13":
        return obj.translate(_ROT13)
    data = obj.encode() if isinstance(obj, str) and _simplified(encoding) in ("hex", "unicodeescape") else obj
    return bytes.fromhex(data.decode()) if _simplified(encoding) == "hex" else str(data, encoding, errors)


def getencoder(encoding: str) -> Callable:
    return lambda data, errors="strict": (encode(data, encoding, errors), len(data))


def getdecoder(encoding: str) -> Callable:
    return lambda data, errors="strict": (decode(data, encoding, errors), len(data))


def lookup(encoding: str, /) -> SimpleNamespace:
    if _simplified(encoding) != "hex":
        encode("a", encoding)
    name = encoding.lower().replace("_", "-").replace("utf8", "utf-8")
    return SimpleNamespace(name=name, encode=getencoder(encoding), decode=getdecoder(encoding))


def escape_decode(data: bytes, errors: str = "strict", /) -> tuple[bytes, int]:
    return decode(data, "unicode_escape", errors).encode("latin-1"), len(data)


def open(*args: Any, **keywords: Any) -> None:
    raise Unsupported("codecs.open()")
