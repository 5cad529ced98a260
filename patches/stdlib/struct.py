"""Packs and unpacks values as C structs. Natives do the work."""

# A native's Python body has the same name as the native, which ruff takes for a redefinition.
# ruff: noqa: F811
from __future__ import annotations

import _packing
from _packing import calcsize, pack, pack_into, unpack, unpack_from
from _runtime import STRUCT_SLOTS as _STRUCT_SLOTS
from _runtime import Iterator
from _runtime import as_index as _as_index
from _runtime import body as _body
from _runtime import borrowed_view as _borrowed_view
from _runtime import buffer_bytes as _buffer_bytes
from _runtime import native_method as _native_method

__all__ = ["Struct", "calcsize", "error", "iter_unpack", "pack", "pack_into", "unpack", "unpack_from"]


class error(Exception):
    pass


def _fail(message: str) -> None:
    raise error(message)


_packing.fail = _fail


@_body
def unpack_from(format: str, /, buffer: bytes, offset: int = 0) -> tuple:
    size, start = calcsize(format), _as_index(offset)
    is_flat = hasattr(buffer, "__buffer__") and (view := _borrowed_view(buffer)).contiguous and view.nbytes
    data = view.cast("B") if is_flat else _buffer_bytes(buffer)
    if start < 0:
        if start + size > 0:
            raise error(f"not enough data to unpack {size} bytes at offset {start}")
        if start + len(data) < 0:
            raise error(f"offset {start} out of range for {len(data)}-byte buffer")
        start += len(data)
    if start + size > len(data):
        raise error(
            f"unpack_from requires a buffer of at least {start + size} bytes for unpacking {size} bytes "
            f"at offset {start} (actual buffer size is {len(data)})"
        )
    return unpack(format, data[start : start + size])


@_body
def pack_into(format: str, buffer: bytearray, offset: int, /, *values: object) -> None:
    if type(buffer) is not bytearray:
        if not hasattr(buffer, "__buffer__") or _borrowed_view(buffer).readonly:
            raise TypeError(f"argument must be read-write bytes-like object, not {type(buffer).__name__}")
        buffer = _borrowed_view(buffer).cast("B")
    size, start = calcsize(format), _as_index(offset)
    if start < 0:
        if start + size > 0:
            raise error(f"no space to pack {size} bytes at offset {start}")
        if start + len(buffer) < 0:
            raise error(f"offset {start} out of range for {len(buffer)}-byte buffer")
        start += len(buffer)
    if start + size > len(buffer):
        raise error(
            f"pack_into requires a buffer of at least {start + size} bytes for packing {size} bytes "
            f"at offset {start} (actual buffer size is {len(buffer)})"
        )
    buffer[start : start + size] = pack(format, *values)


def iter_unpack(format: str, buffer: bytes, /) -> Iterator[tuple]:
    size, data = calcsize(format), _buffer_bytes(buffer)
    if not size:
        raise error("cannot iteratively unpack with a struct of length 0")
    if len(data) % size:
        raise error(f"iterative unpacking requires a buffer of a multiple of {size} bytes")
    return (unpack_from(format, data, start) for start in range(0, len(data), size))


class Struct:
    __slots__ = (*_STRUCT_SLOTS, "size", "__weakref__")

    def __init__(self, format: str | bytes) -> None:
        self.size = calcsize(format)
        self.format = format.decode() if isinstance(format, bytes) else format

    @_native_method("_packing_methods")
    def pack(self, /, *values: object) -> bytes:
        return pack(self.format, *values)

    @_native_method("_packing_methods")
    def pack_into(self, /, *arguments: object) -> None:
        pack_into(self.format, *arguments)

    @_native_method("_packing_methods")
    def unpack(self, buffer: bytes, /) -> tuple:
        return unpack(self.format, buffer)

    @_native_method("_packing_methods")
    def unpack_from(self, /, buffer: bytes, offset: int = 0) -> tuple:
        return unpack_from(self.format, buffer, offset)

    def iter_unpack(self, buffer: bytes, /) -> Iterator[tuple]:
        return iter_unpack(self.format, buffer)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.format!r})"
