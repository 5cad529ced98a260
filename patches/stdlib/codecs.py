"""encode() and decode() for the builtin codecs, the host's single-byte codecs, and those that a program registers."""

from __future__ import annotations

from _codec_parts import *  # noqa: F403
from _runtime import (
    Any,
    Callable,
    Unsupported,
    codec_searches,
    error_handlers,
    find_encoding,
    handle_unicode_error,
    load_module,
)

BOM_UTF8, BOM_UTF16_BE, BOM_UTF32_BE = b"\xef\xbb\xbf", b"\xfe\xff", b"\0\0\xfe\xff"
BOM = BOM_LE = BOM_UTF16 = BOM_UTF16_LE = BOM_UTF16_BE[::-1]
BOM_UTF32 = BOM_UTF32_LE = BOM_UTF32_BE[::-1]
BOM_BE = BOM_UTF16_BE

_ROT13 = {start + place: start + (place + 13) % 26 for start in (65, 97) for place in range(26)}

_NOT_FOR_TEXT = ("rot13", "hex", "base64", "zlib", "zip", "bz2", "quopri", "quotedprintable", "uu")
_HANDLERS = "strict ignore replace backslashreplace xmlcharrefreplace namereplace surrogateescape surrogatepass".split()


class CodecInfo(tuple):
    def __new__(
        cls,
        encode: Callable,
        decode: Callable,
        streamreader: Any = None,
        streamwriter: Any = None,
        incrementalencoder: Any = None,
        incrementaldecoder: Any = None,
        name: str | None = None,
    ) -> CodecInfo:
        self = tuple.__new__(cls, (encode, decode, streamreader, streamwriter))
        self.encode, self.decode, self.streamreader, self.streamwriter = self
        self.incrementalencoder, self.incrementaldecoder, self.name = incrementalencoder, incrementaldecoder, name
        return self


def register(search_function: Callable, /) -> None:
    if not callable(search_function):
        raise TypeError("argument must be callable")
    # The host's `encodings` package also has codecs that are not for text, so only _host_codec() searches it.
    if getattr(search_function, "__module__", None) != "encodings":
        codec_searches.append(search_function)


def unregister(search_function: Callable, /) -> None:
    if search_function in codec_searches:
        codec_searches.remove(search_function)


def register_error(errors: str, handler: Callable, /) -> None:
    if not callable(handler):
        raise TypeError("handler must be callable")
    error_handlers[errors] = handler


def _register_alias(errors: str, standard: str) -> None:
    """Repeats the caller's registering of a standard handler under another name."""
    error_handlers[errors] = lookup_error(standard)


def lookup_error(name: str, /) -> Callable:
    if name in error_handlers:
        return error_handlers[name]
    if name not in _HANDLERS:
        raise LookupError(f"unknown error handler name '{name}'")
    return lambda error: handle_unicode_error(error, name, error.encoding)


def _host_codec(encoding: str) -> CodecInfo:
    if (found := load_module("encodings").search_function(encoding.lower())) is None:
        raise Unsupported(f"the encoding {encoding!r}")
    return found


def _transform(name: str, encoding: str) -> CodecInfo:
    """A codec that does not turn text into bytes."""
    if name == "rot13":
        pair = [lambda text: str.translate(text, _ROT13)] * 2
    elif name == "hex":
        pair = load_module("binascii").b2a_hex, load_module("binascii").a2b_hex
    elif name == "base64":
        pair = load_module("base64").encodebytes, load_module("base64").decodebytes
    elif name in ("zlib", "zip"):
        pair = load_module("zlib").compress, load_module("zlib").decompress
    else:
        raise Unsupported(f"the encoding {encoding!r}")
    functions = [lambda data, errors="strict", convert=convert: (convert(data), len(data)) for convert in pair]
    return CodecInfo(*functions, name={"rot13": "rot-13", "zip": "zlib"}.get(name, name))


def _registered(encoding: str) -> tuple | None:
    if (name := _simplified(encoding)) in _NOT_FOR_TEXT:
        return _transform(name, encoding)
    found = find_encoding("lookup", encoding, "strict") if codec_searches else ""
    return None if type(found) is str else found


def _simplified(encoding: str) -> str:
    return encoding.lower().replace("_", "").replace("-", "").removesuffix("codec")


def encode(obj: Any, encoding: str = "utf-8", errors: str = "strict") -> Any:
    if codec := _registered(encoding):
        return codec[0](obj, errors)[0]
    return str.encode(obj, encoding, errors)


def decode(obj: Any, encoding: str = "utf-8", errors: str = "strict") -> Any:
    if codec := _registered(encoding):
        return codec[1](obj, errors)[0]
    data = obj.encode() if isinstance(obj, str) and _simplified(encoding) == "unicodeescape" else obj
    return str(data, encoding, errors)


def getencoder(encoding: str) -> Callable:
    return lambda data, errors="strict": (encode(data, encoding, errors), len(data))


def getdecoder(encoding: str) -> Callable:
    return lambda data, errors="strict": (decode(data, encoding, errors), len(data))


def getwriter(encoding: str) -> type:
    if _simplified(encoding) in ("utf16", "utf32", "utf8sig"):
        raise Unsupported(f"codecs.getwriter({encoding!r})")
    return type("StreamWriter", (StreamWriter,), {"encode": staticmethod(lookup(encoding).encode)})  # noqa: F405


def lookup(encoding: str, /) -> CodecInfo:
    if codec := _registered(encoding):
        return codec
    encode("a", encoding)
    name = encoding.lower().replace("_", "-").replace("utf8", "utf-8")
    return CodecInfo(getencoder(encoding), getdecoder(encoding), name=name)


def escape_decode(data: bytes, errors: str = "strict", /) -> tuple[bytes, int]:
    return decode(data, "unicode_escape", errors).encode("latin-1"), len(data)


def open(*args: Any, **keywords: Any) -> None:
    raise Unsupported("codecs.open()")
