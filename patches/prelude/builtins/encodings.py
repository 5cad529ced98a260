"""Encodings and their error handlers.

An encoder or decoder converts from a given position up to the first error. It returns what it converted, where the
error starts and stops, and the reason.
"""

ENCODING_NAMES = {
    alias: names.split()[0]
    for names in (
        "utf-8 u8 utf cp65001",
        "ascii usascii 646",
        "latin-1 latin l1 iso88591 8859 cp819",
        "utf-8-sig",
        "utf-16 u16",
        "utf-16-le",
        "utf-16-be",
        "utf-32 u32",
        "utf-32-le",
        "utf-32-be",
        "unicode_escape",
        "raw_unicode_escape",
    )
    for alias in names.replace("-", "").replace("_", "").split()
}
ENCODING_NAMES.update({name: name for name in ENCODING_NAMES.values()})
OTHER_ENCODINGS = ("cp", "iso", "latin", "windows", "mac", "koi", "gb", "big5", "euc", "shift", "sjis", "utf7", "idna")
codec_searches, error_handlers = [], {}
BYTE_ORDER_MARKS = {"utf-8-sig": b"\xef\xbb\xbf", "utf-16": b"\xff\xfe", "utf-32": b"\xff\xfe\0\0"}
ESCAPED_LETTERS = {"\\": "\\", "\t": "t", "\n": "n", "\r": "r"}


def find_encoding(method: str, name: str, errors: str) -> str | tuple:
    """Returns the canonical name of a builtin encoding, or the functions of a registered codec."""
    if type(name) is str and type(errors) is str and name in ENCODING_NAMES:
        return ENCODING_NAMES[name]
    for parameter, argument in (("encoding", name), ("errors", errors)):
        if not isinstance(argument, str):
            raise TypeError(f"{method}() argument '{parameter}' must be str, not {type_name(argument)}")
    key = name.lower().replace("-", "").replace("_", "").replace(" ", "")
    if key in ENCODING_NAMES:
        return ENCODING_NAMES[key]
    for search in codec_searches:
        if (found := search(name.lower().replace("-", "_").replace(" ", "_"))) is not None:
            return found
    if key.startswith(OTHER_ENCODINGS) or key in ("punycode", "charmap"):
        return load_module("codecs")._host_codec(name)
    raise LookupError(f"unknown encoding: {name}")


def code_unit(encoding: str) -> tuple:
    """Returns the size and the byte order of a code unit of UTF-16 or UTF-32. The size is 1 for other encodings."""
    return {"utf-16": 2, "utf-32": 4}.get(encoding[:6], 1), "big" if encoding.endswith("be") else "little"


def unfinished_bytes(data: bytes, encoding: str) -> int:
    """Returns how many bytes at the end begin a character that is not yet complete."""
    size, order = code_unit(encoding)
    if size > 1:
        end = len(data) - len(data) % size
        is_half_a_pair = size == 2 and end and 0xD8 <= data[end - (2 if order == "big" else 1)] < 0xDC
        return len(data) - end + (2 if is_half_a_pair else 0)
    for count in (1, 2, 3) if encoding == "utf-8" else ():
        if count > len(data) or (byte := data[-count]) < 0x80:
            break
        if byte >= 0xC0:
            return count if count < 2 + (byte >= 0xE0) + (byte >= 0xF0) else 0
    return 0


def range_reason(encoding: str) -> str:
    return f"ordinal not in range({128 if encoding == 'ascii' else 256})"


def encode_until_fault(text: str, start: int, encoding: str) -> tuple:
    reason = "surrogates not allowed" if encoding.startswith("utf") else range_reason(encoding)
    return *convert_until_fault(text, start, encoding + "-le" if encoding in BYTE_ORDER_MARKS else encoding), reason


def faulty_unit(data: bytes, start: int, size: int, order: str) -> tuple:
    """Returns where an error in UTF-16 or UTF-32 stops, and its reason."""
    if (stop := start + size) > len(data):
        return len(data), "truncated data"
    if (code := int.from_bytes(data[start:stop], order)) > 0x10FFFF:
        return stop, "code point not in range(0x110000)"
    if size == 4:
        return stop, "code point in surrogate code point range(0xd800, 0xe000)"
    if code >= 0xDC00:
        return stop, "illegal encoding"
    return (len(data), "unexpected end of data") if stop + 2 > len(data) else (stop, "illegal UTF-16 surrogate")


def decode_escape(data: bytes, start: int, is_raw: bool) -> tuple:
    """Decodes one character or escape.

    It returns the code point, the position after it, and the reason for an error or None. An escaped line break has no
    code point.
    """
    if data[start] != 92 or is_raw and data[start + 1 : start + 2] not in (b"u", b"U"):
        return data[start], start + 1, None
    rest = data[start + 1 : start + 10].decode("latin-1")
    if not rest:
        return None, start + 1, "\\ at end of string"
    if (index := "\\'\"abfnrtv\n".find(rest[0])) >= 0:
        return [*b"\\'\"\a\b\f\n\r\t\v", None][index], start + 2, None
    if count := len(rest[:3]) - len(rest[:3].lstrip("01234567")):
        return int(rest[:count], 8), start + 1 + count, None
    if rest[0] == "N":
        raise Unsupported("characters by name in unicode_escape")
    if not (wanted := {"x": 2, "u": 4, "U": 8}.get(rest[0])):
        return 92, start + 1, None
    digits = rest[1 : 1 + wanted]
    if (count := len(digits) - len(digits.lstrip("0123456789abcdefABCDEF"))) < wanted:
        return None, start + 2 + count, f"truncated \\{rest[0]}{'X' * wanted} escape"
    return int(digits, 16), start + 2 + count, "illegal Unicode character" if int(digits, 16) > 0x10FFFF else None


def decode_until_fault(data: bytes, start: int, encoding: str) -> tuple:
    size, order = code_unit(encoding)
    if not encoding.endswith("escape"):
        text, start, stop = convert_until_fault(data, start, encoding)
        if size > 1 and start < stop:
            return text, start, *faulty_unit(data, start, size, order)
        if encoding != "utf-8" or start == stop:
            return text, start, stop, range_reason(encoding)
        if not 0xC2 <= data[start] <= 0xF4:
            return text, start, stop, "invalid start byte"
        return text, start, stop, "unexpected end of data" if stop == len(data) else "invalid continuation byte"
    characters, is_raw = [], encoding.startswith("raw")
    while start < len(data):
        code, stop, reason = decode_escape(data, start, is_raw)
        if reason:
            return "".join(characters), start, stop, reason
        characters.append("" if code is None else chr(code))
        start = stop
    return "".join(characters), start, start, None


def pass_surrogate(error: UnicodeError, encoding: str) -> tuple:
    size, order = code_unit(encoding)
    if isinstance(error, UnicodeEncodeError) and encoding.startswith("utf"):
        code = ord(error.object[error.start])
        data = code.to_bytes(size, order) if size > 1 else bytes([0xED, 0x80 | code >> 6 & 63, 0x80 | code & 63])
        return data, error.start + 1
    if encoding.startswith("utf"):
        data = error.object[error.start : error.start + (size if size > 1 else 3)]
        if len(data) == size and 0xD800 <= (code := int.from_bytes(data, order)) < 0xE000:
            return chr(code), error.start + size
        if len(data) == 3 and size == 1 and data[0] == 0xED and data[1] >> 5 == 5 and data[2] >> 6 == 2:
            return chr(0xD000 | (data[1] & 63) << 6 | data[2] & 63), error.start + 3
    raise error


def call_error_handler(handler: Callable, error: UnicodeError) -> tuple:
    answer, is_text = handler(error), isinstance(error.object, str)
    if not (isinstance(answer, tuple) and len(answer) == 2 and isinstance(answer[0], (str, bytes) if is_text else str)):
        action, kinds = ("encoding", "str/bytes") if is_text else ("decoding", "str")
        raise TypeError(f"{action} error handler must return ({kinds}, int) tuple")
    position = answer[1] + len(error.object) if answer[1] < 0 else answer[1]
    if not 0 <= position <= len(error.object):
        raise IndexError(f"position {position} from error handler out of bounds")
    return answer[0], position


def run_codec(convert: Callable, given: Any, errors: str, wanted: type, label: str) -> Any:
    if not isinstance(result := convert(given, errors)[0], wanted):
        raise TypeError(f"{label} returned '{type_name(result)}' instead of '{wanted.__name__}'")
    return result


def handle_unicode_error(error: UnicodeError, errors: str, encoding: str) -> tuple:
    """Applies an error handler. Returns the replacement for the bad input, and the position at which to continue."""
    if errors in error_handlers:
        return call_error_handler(error_handlers[errors], error)
    fault, stop = error.object[error.start : error.end], error.end
    is_text = isinstance(fault, str)
    if errors in ("ignore", "replace"):
        return "" if errors == "ignore" else "?" * len(fault) if is_text else "\ufffd", stop
    if errors == "backslashreplace":
        return escape_beyond_ascii(fault) if is_text else "".join([f"\\x{byte:02x}" for byte in fault]), stop
    if errors == "surrogatepass":
        return pass_surrogate(error, encoding)
    if errors == "surrogateescape" and is_text and "\udc80" <= min(fault) and max(fault) <= "\udcff":
        return bytes([ord(character) & 255 for character in fault]), stop
    if errors == "surrogateescape" and not is_text and fault[0] >= 128:
        return chr(0xDC00 + fault[0]), error.start + 1
    if errors in ("strict", "surrogateescape"):
        raise error
    if errors not in ("xmlcharrefreplace", "namereplace"):
        raise LookupError(f"unknown error handler name '{errors}'")
    if not is_text:
        raise TypeError("don't know how to handle UnicodeDecodeError in error callback")
    if errors == "namereplace":
        raise Unsupported("the error handler 'namereplace'")
    return "".join([f"&#{ord(character)};" for character in fault]), stop


def escape_character(character: str) -> str:
    if character in ESCAPED_LETTERS:
        return "\\" + ESCAPED_LETTERS[character]
    return f"\\x{ord(character):02x}" if character < " " or character == "\x7f" else escape_beyond_ascii(character)


@body
def encode_text(text: str, encoding: str, errors: str, /) -> bytes:
    named = find_encoding("encode", encoding, errors)
    if type(named) is not str:
        return run_codec(named[0], text, errors, bytes, f"'{encoding}' encoder")
    if named == "unicode_escape":
        return "".join(map(escape_character, text)).encode()
    if named == "raw_unicode_escape":
        return "".join([each if each <= "\xff" else escape_beyond_ascii(each) for each in text]).encode("latin-1")
    encoding, position = named.removesuffix("-sig"), 0
    pieces = [BYTE_ORDER_MARKS[named]] if named in BYTE_ORDER_MARKS else []
    while position < len(text):
        data, start, position, reason = encode_until_fault(text, position, encoding)
        pieces.append(data)
        if start < position:
            error = UnicodeEncodeError(encoding, text, start, position, reason)
            data, position = handle_unicode_error(error, errors, encoding)
            pieces.append(encode_until_fault(data, 0, encoding)[0] if isinstance(data, str) else data)
    return b"".join(pieces)


@body
def decode_bytes(data: bytes, encoding: str, errors: str, /) -> str:
    if type(named := find_encoding("decode", encoding, errors)) is not str:
        return run_codec(named[1], data, errors, str, f"'{encoding}' decoder")
    encoding, position, pieces = named.replace("_", ""), 0, []
    if encoding == "utf-8-sig":
        encoding, data = "utf-8", data.removeprefix(b"\xef\xbb\xbf")
    elif encoding in ("utf-16", "utf-32"):
        size = code_unit(encoding)[0]
        big = data.startswith((0xFEFF).to_bytes(size, "big"))
        position = size if big or data.startswith((0xFEFF).to_bytes(size, "little")) else 0
        encoding += "-be" if big else "-le"
    while position < len(data):
        text, start, position, reason = decode_until_fault(data, position, encoding)
        pieces.append(text)
        if start < position:
            error = UnicodeDecodeError(encoding, data, start, position, reason)
            text, position = handle_unicode_error(error, errors, encoding)
            pieces.append(text)
    return "".join(pieces)
