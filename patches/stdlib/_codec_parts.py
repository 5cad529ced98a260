"""The part of `codecs` that the modules of the host's `encodings` are built from."""

from __future__ import annotations

from _runtime import Any, Iterable, Unsupported, buffer_bytes, handle_unicode_error

__all__ = ["Codec", "IncrementalDecoder", "IncrementalEncoder", "StreamReader", "StreamWriter"]
__all__ += ["charmap_build", "charmap_decode", "charmap_encode", "make_identity_dict"]

_UNDEFINED, _REASON = "\ufffe", "character maps to <undefined>"


class Codec:
    def encode(self, input: Any, errors: str = "strict") -> tuple:
        raise NotImplementedError

    decode = encode


class IncrementalEncoder:
    def __init__(self, errors: str = "strict") -> None:
        self.errors = errors


class IncrementalDecoder:
    __init__ = IncrementalEncoder.__init__


class StreamWriter(Codec):
    def __init__(self, stream: Any, errors: str = "strict") -> None:
        self.stream, self.errors = stream, errors

    def write(self, object: Any) -> None:
        self.stream.write(self.encode(object, self.errors)[0])

    def writelines(self, list: Iterable) -> None:
        self.write("".join(list))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


class StreamReader(Codec):
    def __init__(self, stream: Any, errors: str = "strict") -> None:
        raise Unsupported("codecs.StreamReader")


def make_identity_dict(rng: Iterable) -> dict:
    return {number: number for number in rng}


def charmap_build(table: str, /) -> dict[int, int]:
    return {ord(character): byte for byte, character in enumerate(table) if character != _UNDEFINED}


def charmap_encode(text: str, errors: str | None, mapping: dict, /) -> tuple[bytes, int]:
    data, place = bytearray(), 0
    while place < len(text):
        stop = place
        while stop < len(text) and mapping.get(ord(text[stop])) is None:
            stop += 1
        if stop == place:
            data.append(mapping[ord(text[place])])
            place += 1
        else:
            error = UnicodeEncodeError("charmap", text, place, stop, _REASON)
            piece, place = handle_unicode_error(error, errors or "strict", "charmap")
            data += charmap_encode(piece, "strict", mapping)[0] if isinstance(piece, str) else piece
    return bytes(data), len(text)


def charmap_decode(data: Any, errors: str | None, table: str, /) -> tuple[str, int]:
    data, pieces, place = buffer_bytes(data), [], 0
    while place < len(data):
        piece, place = table[data[place] : data[place] + 1], place + 1
        if piece in ("", _UNDEFINED):
            error = UnicodeDecodeError("charmap", bytes(data), place - 1, place, _REASON)
            piece, place = handle_unicode_error(error, errors or "strict", "charmap")
        pieces.append(piece)
    return "".join(pieces), len(data)
