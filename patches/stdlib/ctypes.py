"""C's number types, which programs use for wrap-around arithmetic. There are no pointers, structures or libraries."""

from __future__ import annotations

import struct

from _runtime import Any, as_index


class _SimpleCData:
    def __init__(self, value: Any = 0, /) -> None:
        self.value = value

    @property
    def value(self) -> int | float:
        return struct.unpack(self._type_, self._bytes_)[0]

    @value.setter
    def value(self, value: Any) -> None:
        if self._type_ in "fd":
            self._bytes_ = struct.pack(self._type_, value)
        else:
            self._bytes_ = (as_index(value) % 256 ** sizeof(self)).to_bytes(sizeof(self), "little")

    def __bool__(self) -> bool:
        return any(self._bytes_)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.value!r})"


def sizeof(subject: Any, /) -> int:
    if not hasattr(subject, "_type_"):
        raise TypeError("this type has no size")
    return struct.calcsize(subject._type_)


def _number(name: str, code: str) -> type:
    return type(f"c_{name}", (_SimpleCData,), {"_type_": code, "__module__": "ctypes"})


c_byte, c_ubyte = c_int8, c_uint8 = _number("byte", "b"), _number("ubyte", "B")
c_short, c_ushort = c_int16, c_uint16 = _number("short", "h"), _number("ushort", "H")
c_int, c_uint = c_int32, c_uint32 = _number("int", "i"), _number("uint", "I")
c_long, c_ulong = c_int64, c_uint64 = _number("long", "l"), _number("ulong", "L")
c_longlong, c_ulonglong = c_ssize_t, c_size_t = c_long, c_ulong
c_float, c_double = _number("float", "f"), _number("double", "d")
