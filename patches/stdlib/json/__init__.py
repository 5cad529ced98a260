"""JSON. loads() and dumps() are natives. Their Python bodies handle options, errors and data of other types."""

# A native's Python body has the same name as the native, which ruff takes for a redefinition.
# ruff: noqa: F811
from __future__ import annotations

from _json_text import dumps, loads
from _json_text import is_encoder_patched as _is_encoder_patched
from _runtime import Callable
from _runtime import body as _body
from _runtime import original_json_decoder as _original_decoder
from _runtime import original_json_encoder as _original_encoder

from .decoder import JSONDecodeError, JSONDecoder
from .encoder import JSONEncoder, _encode_plain

__all__ = ["JSONDecodeError", "JSONDecoder", "JSONEncoder", "dump", "dumps", "load", "loads"]

_MARKS = {b"\xff\xfe\0\0": "utf-32", b"\0\0\xfe\xff": "utf-32", b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16"}
_MARKS[b"\xef\xbb\xbf"] = "utf-8-sig"
_original_encoder[:] = JSONEncoder, *vars(JSONEncoder).values()
_original_decoder[:] = JSONDecoder, *vars(JSONDecoder).values()


def detect_encoding(b: bytes) -> str:
    """Guesses the encoding from a byte order mark, or else from the zero bytes of the first, ASCII, character."""
    for mark, encoding in _MARKS.items():
        if b.startswith(mark):
            return encoding
    if len(b) != 2 and len(b) < 4:
        return "utf-8"
    if b[0] == 0:
        return "utf-32-be" if b[1] == 0 and len(b) > 2 else "utf-16-be"
    if b[1] == 0:
        return "utf-32-le" if b[2:4] == b"\0\0" else "utf-16-le"
    return "utf-8"


@_body
def loads(s: str | bytes, *, cls: type | None = None, **options: object) -> object:
    if isinstance(s, (bytes, bytearray)):
        s = s.decode(detect_encoding(s), "surrogatepass")
    elif not isinstance(s, str):
        raise TypeError(f"the JSON object must be str, bytes or bytearray, not {type(s).__name__}")
    elif s.startswith("\ufeff"):
        raise JSONDecodeError("Unexpected UTF-8 BOM (decode using utf-8-sig)", s, 0)
    return (cls or JSONDecoder)(**options).decode(s)


@_body
def dumps(
    obj: object,
    *,
    skipkeys: bool = False,
    ensure_ascii: bool = True,
    check_circular: bool = True,
    allow_nan: bool = True,
    cls: type | None = None,
    indent: int | str | None = None,
    separators: tuple[str, str] | None = None,
    default: Callable | None = None,
    sort_keys: bool = False,
    **options: object,
) -> str:
    if cls is None and not options and not _is_encoder_patched():
        text = _encode_plain(obj, ensure_ascii, check_circular, allow_nan, sort_keys, indent, separators)
        if text is not None:
            return text
    options.update(skipkeys=skipkeys, ensure_ascii=ensure_ascii, check_circular=check_circular, allow_nan=allow_nan)
    options.update(indent=indent, separators=separators, default=default, sort_keys=sort_keys)
    return (cls or JSONEncoder)(**options).encode(obj)


def load(fp: object, **options: object) -> object:
    return loads(fp.read(), **options)


def dump(obj: object, fp: object, **options: object) -> None:
    fp.write(dumps(obj, **options))
