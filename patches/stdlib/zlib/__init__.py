"""DEFLATE streams: raw, or framed as zlib's or gzip's."""

from __future__ import annotations

from binascii import crc32

from _digests import adler32
from _runtime import Any, Iterator, Unsupported, buffer_bytes

from ._deflate import Matcher, deflate
from ._inflate import Inflater, corrupt, error

DEFLATED, DEF_MEM_LEVEL, DEF_BUF_SIZE, MAX_WBITS = 8, 8, 16384, 15
Z_DEFAULT_COMPRESSION, Z_NO_COMPRESSION, Z_BEST_SPEED, Z_BEST_COMPRESSION = -1, 0, 1, 9
Z_DEFAULT_STRATEGY, Z_FILTERED, Z_HUFFMAN_ONLY, Z_RLE, Z_FIXED = range(5)
Z_NO_FLUSH, Z_PARTIAL_FLUSH, Z_SYNC_FLUSH, Z_FULL_FLUSH, Z_FINISH = range(5)
_USUAL_HEADERS = b"x\x9c", b"x\xda", b"x^", b"x\x01"


def _trailer(data: bytes, is_gzip: bool) -> bytes:
    return (crc32(data) | len(data) << 32).to_bytes(8, "little") if is_gzip else adler32(data).to_bytes(4, "big")


class compressobj:
    """A compressor. It stores its input, and compresses only when it is flushed."""

    def __init__(
        self,
        level: int = -1,
        method: int = DEFLATED,
        wbits: int = MAX_WBITS,
        memLevel: int = DEF_MEM_LEVEL,
        strategy: int = Z_DEFAULT_STRATEGY,
        zdict: Any = None,
    ) -> None:
        wbits = 9 if wbits == 8 else wbits
        self._level, self._window_bits = 6 if level == -1 else level, wbits - 16 if wbits > 15 else abs(wbits)
        if not (0 <= self._level <= 9 and method == DEFLATED and 9 <= self._window_bits <= 15 and 1 <= memLevel <= 9):
            raise ValueError("Invalid initialization option")
        if strategy or zdict:
            raise Unsupported("a strategy or a dictionary in zlib")
        self._wbits, self._data, self._flushed, self._finished = wbits, bytearray(), 0, False
        self._settings = self._level, self._window_bits, memLevel
        self._matcher, self._last_mode = Matcher(*self._settings), Z_NO_FLUSH
        self._unsent = b"" if wbits < 0 else self._header()

    def _header(self) -> bytes:
        if self._wbits > 15:
            return b"\x1f\x8b\x08" + bytes([0] * 5 + [2 if self._level == 9 else 4 * (self._level < 2), 3])
        header = self._window_bits - 8 << 12 | DEFLATED << 8 | (0, 0, 1, 1, 1, 1, 2, 3, 3, 3)[self._level] << 6
        return (header + 31 - header % 31).to_bytes(2, "big")

    def compress(self, data: Any, /) -> bytes:
        if self._finished:
            raise error("Error -2 while compressing data: inconsistent stream state")
        self._data += buffer_bytes(data)
        self._last_mode = Z_NO_FLUSH
        header, self._unsent = self._unsent, b""
        return header

    def flush(self, mode: int = Z_FINISH, /) -> bytes:
        if mode <= self._last_mode and not self._finished or mode == Z_NO_FLUSH:
            return b""
        result = self.compress(b"")
        self._finished, self._last_mode = mode == Z_FINISH, mode
        result += deflate(bytes(self._data[self._flushed :]), self._matcher, self._finished)
        if mode == Z_FULL_FLUSH:
            self._matcher = Matcher(*self._settings)
        self._flushed = len(self._data)
        return result + _trailer(self._data, self._wbits > 15) if self._finished and self._wbits > 0 else result


def _skip_gzip_header(stream: Inflater) -> Iterator:
    flags = (yield from stream.whole_bytes(8))[1]
    if flags & 4:
        yield from stream.whole_bytes(int.from_bytes((yield from stream.whole_bytes(2)), "little"))
    for text in (8, 16):
        while flags & text and (yield from stream.whole_bytes(1))[0]:
            pass
    yield from stream.whole_bytes(flags & 2)


def _read_stream(stream: Inflater, wbits: int) -> Iterator:
    if wbits < 0:
        return (yield from stream.blocks())
    header = int.from_bytes((yield from stream.whole_bytes(2)), "big")
    if is_gzip := header == 0x1F8B and wbits > 15:
        yield from _skip_gzip_header(stream)
    elif header % 31 or 15 < wbits < 32:
        raise corrupt("incorrect header check")
    elif header >> 8 & 15 != DEFLATED:
        raise corrupt("unknown compression method")
    elif 8 + (header >> 12) > (wbits & 15 or 15):
        raise corrupt("invalid window size")
    elif header & 32:
        raise Unsupported("a dictionary in zlib")
    yield from stream.blocks()
    if (yield from stream.whole_bytes(8 if is_gzip else 4)) != _trailer(stream.output, is_gzip):
        raise corrupt("incorrect data check")


class _ZlibDecompressor:
    """A decompressor that consumes all its input, and stores any output beyond max_length for the next call."""

    def __init__(self, wbits: int = MAX_WBITS, zdict: Any = b"") -> None:
        if zdict:
            raise Unsupported("a dictionary in zlib")
        if not (-15 <= wbits <= -8 or 0 <= wbits < 48 and (wbits & 15 or 8) >= 8):
            raise ValueError("Invalid initialization option")
        self._stream, self._given, self._ended, self._failure = Inflater(bytearray(), 0), 0, False, None
        self._reader = _read_stream(self._stream, wbits)

    _has_more = property(lambda self: self._given < len(self._stream.output))
    eof = property(lambda self: self._ended and not self._has_more)
    needs_input = property(lambda self: not self._ended and not self._has_more)
    unused_data = property(lambda self: bytes(self._stream.input[self._stream.place + 7 >> 3 :]) if self.eof else b"")

    def decompress(self, data: Any, max_length: int = -1) -> bytes:
        if self._failure:
            raise self._failure
        self._stream.input += buffer_bytes(data)
        try:
            self._ended = next(self._reader, True) is True
        except error as failure:
            self._failure = failure
            raise
        piece = self._stream.output[self._given : None if max_length < 0 else self._given + max_length]
        self._given += len(piece)
        return bytes(piece)


class decompressobj(_ZlibDecompressor):
    """A decompressor. While it has output left, unconsumed_tail holds one byte, so that the caller calls again."""

    unconsumed_tail = property(lambda self: bytes(self._stream.input[-1:]) if self._has_more else b"")

    def decompress(self, data: Any, /, max_length: int = 0) -> bytes:
        if max_length < 0:
            raise ValueError("max_length must be non-negative")
        return super().decompress(buffer_bytes(data).removeprefix(self.unconsumed_tail), max_length or -1)

    def flush(self, length: int = DEF_BUF_SIZE, /) -> bytes:
        return self.decompress(b"")


def compress(data: Any, /, level: int = -1, wbits: int = MAX_WBITS) -> bytes:
    try:
        compressor = compressobj(level, wbits=wbits)
    except ValueError:
        raise error("Bad compression level") from None
    return compressor.compress(data) + compressor.flush()


def decompress(data: Any, /, wbits: int = MAX_WBITS, bufsize: int = DEF_BUF_SIZE) -> bytes:
    if wbits == MAX_WBITS and type(data) is bytes and data.startswith(_USUAL_HEADERS):
        stream = Inflater(data, 16)
        if stream.read_blocks() and data.startswith(adler32(stream.output).to_bytes(4), stream.place + 7 >> 3):
            return bytes(stream.output)
    try:
        decompressor = _ZlibDecompressor(wbits)
    except ValueError:
        raise error("Error -2 while preparing to decompress data: inconsistent stream state") from None
    result = decompressor.decompress(data)
    if not decompressor.eof:
        raise error("Error -5 while decompressing data: incomplete or truncated stream")
    return result
