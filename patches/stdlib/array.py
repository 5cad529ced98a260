"""Arrays of numbers, packed in a bytearray. The Python bodies of its natives handle unusual arguments and errors."""

# A native's Python body has the same name as the native, which ruff takes for a redefinition.
# ruff: noqa: F811
from __future__ import annotations

import operator
from collections.abc import MutableSequence

from _arrays import __getitem__, __len__, __setitem__, append, item_or_none, pop
from _runtime import ARRAY_SLOTS as _ARRAY_SLOTS
from _runtime import (
    Any,
    Callable,
    Iterable,
    Iterator,
    as_index,
    as_method,
    body,
    buffer_bytes,
    item_listers,
    item_size,
    made_by_new,
    make_view,
    new_object,
    pack_items,
    plain_key,
    special,
    unpack_items,
)

__all__ = ["ArrayType", "array", "typecodes"]

typecodes = "bBuhHiIlLqQfd"
_C_TYPES = {"b": "signed char", "B": "unsigned byte integer", "h": "signed short integer", "H": "unsigned short"}
_C_TYPES |= {"i": "signed integer", "I": "unsigned int"}


def _overflow(code: str, number: int) -> OverflowError:
    if number < 0 and code in "ILQ":
        target = {"I": "value to unsigned int", "L": "value to unsigned int", "Q": "int to unsigned"}[code]
        return OverflowError(f"can't convert negative {target}")
    if code in _C_TYPES:
        return OverflowError(f"{_C_TYPES[code]} is {'less than minimum' if number < 0 else 'greater than maximum'}")
    if code in "qQ":
        return OverflowError("int too big to convert")
    return OverflowError(f"Python int too large to convert to C {'long' if code == 'l' else 'unsigned long'}")


def _pack_one(code: str, item: object) -> bytes:
    if code in "fd":
        if not (special(item, "__float__") or special(item, "__index__")):
            raise TypeError(f"must be real number, not {type(item).__name__}")
        item = float(item)
    elif code != "u":
        item = as_index(item)
    if type(packed := pack_items(code, (item,))) is bytes:
        return packed
    raise TypeError("array item must be unicode character") if code == "u" else _overflow(code, item)


def _pack(code: str, items: Iterable) -> bytes:
    items = items if type(items) is list else list(items)
    packed = pack_items(code, items)
    return packed if type(packed) is bytes else b"".join([_pack_one(code, item) for item in items])


def _over(code: str, data: bytearray, cls: type | None = None) -> array:
    made = new_object(cls or array)
    made._data_, made.typecode, made.itemsize = data, code, item_size(code)
    return made


def _place(self: array, key: object, complaint: str) -> int:
    if not special(key, "__index__"):
        raise TypeError("array indices must be integers")
    if not -_length(self) <= (index := as_index(key)) < _length(self):
        raise IndexError(complaint)
    return index % _length(self)


def _bytes_of(self: array, start: int, stop: int) -> slice:
    return slice(start * self.itemsize, stop * self.itemsize)


_length = __len__


@body
def __getitem__(self: array, key: int | slice, /) -> object:
    if type(key) is not slice:
        return __getitem__(self, _place(self, key, "array index out of range"))
    return __getitem__(_over(self.typecode, self._data_), plain_key(key))


def _change_items(self: array, change: Callable, *arguments: object) -> None:
    """Changes the array by applying a method of list to its items. It is for operations that have no fast path."""
    items = array.tolist(self)
    change(items, *arguments)
    self._data_[:] = _pack(self.typecode, items)


@body
def __setitem__(self: array, key: int | slice, value: object, /) -> None:
    if type(key) is not slice:
        place = _place(self, key, "array assignment index out of range")
        self._data_[_bytes_of(self, place, place + 1)] = _pack_one(self.typecode, value)
        return
    if not isinstance(value, array):
        raise TypeError(f'can only assign array (not "{type(value).__name__}") to array slice')
    if value.typecode != self.typecode:
        raise TypeError("bad argument type for built-in operation")
    places = range(_length(self))[key]
    if places.step == 1:
        self._data_[_bytes_of(self, places.start, places.start + len(places))] = bytes(value._data_)
    elif not value._data_:
        array.__delitem__(self, key)
    elif len(places) != len(value):
        raise ValueError(f"attempt to assign array of size {len(value)} to extended slice of size {len(places)}")
    else:
        _change_items(self, list.__setitem__, key, value.tolist())


@body
def append(self: array, v: object, /) -> None:
    self._data_.extend(_pack_one(self.typecode, v))


@body
def pop(self: array, i: int = -1, /) -> object:
    if not self._data_:
        raise IndexError("pop from empty array")
    return pop(self, _place(self, as_index(i), "pop index out of range"))


def _find(self: array, wanted: object, start: int, stop: int) -> int:
    """Returns the first index of an equal item, or -1.

    It searches slices of growing size, so an early match is cheap.
    """
    size = 64
    while start < stop:
        run = array.tolist(__getitem__(self, slice(start, min(start + size, stop))))
        if wanted in run:
            return start + run.index(wanted)
        start, size = start + size, size * 4
    return -1


def _comparison(method: Callable) -> Callable:
    """Returns a comparison method for arrays. Unlike in a list, a NaN in an array does not equal itself."""

    def compare(self: array, other: object, /) -> bool:
        if not isinstance(other, array):
            return NotImplemented
        if _length(self) != _length(other) and method in (operator.eq, operator.ne):
            return method is operator.ne
        shared = slice(min(_length(self), _length(other)))
        for ours, theirs in zip(__getitem__(self, shared).tolist(), __getitem__(other, shared).tolist(), strict=True):
            if ours != theirs:
                return method(ours, theirs)
        return method(len(self), len(other))

    return compare


class array:
    __slots__ = (*_ARRAY_SLOTS, "itemsize")
    __class_getitem__ = classmethod(type(list[int]))

    def __new__(cls, typecode: str, initializer: Iterable = (), /, **keywords: object) -> array:
        if keywords and cls.__init__ is array.__init__:
            raise TypeError("array.array() takes no keyword arguments")
        if not isinstance(typecode, str) or len(typecode) != 1:
            raise TypeError(f"array() argument 1 must be a unicode character, not {type(typecode).__name__}")
        if typecode not in typecodes:
            raise ValueError("bad typecode (must be b, B, u, h, H, i, I, l, L, q, Q, f or d)")
        if isinstance(initializer, str) and typecode != "u":
            raise TypeError(f"cannot use a str to initialize an array with typecode '{typecode}'")
        if type(initializer) is bytes and not len(initializer) % item_size(typecode):
            return _over(typecode, bytearray(initializer), cls)
        self = _over(typecode, bytearray(), cls)
        array.frombytes(
            self, initializer if isinstance(initializer, (bytes, bytearray)) else _pack(typecode, initializer)
        )
        return self

    __len__, __getitem__, __setitem__, append, pop = map(as_method, (__len__, __getitem__, __setitem__, append, pop))
    __eq__, __ne__, __lt__ = map(_comparison, (operator.eq, operator.ne, operator.lt))
    __le__, __gt__, __ge__ = map(_comparison, (operator.le, operator.gt, operator.ge))
    __hash__ = None

    def __iter__(self) -> Iterator:
        place = 0
        while (item := item_or_none(self, place)) is not None:
            yield item
            place += 1

    def __delitem__(self, key: int | slice, /) -> None:
        if type(key) is slice:
            start, stop, step = key.indices(_length(self))
            if step != 1:
                return _change_items(self, list.__delitem__, key)
            del self._data_[start * self.itemsize : stop * self.itemsize]
            return
        place = _place(self, key, "array assignment index out of range")
        del self._data_[_bytes_of(self, place, place + 1)]

    def __contains__(self, item: object, /) -> bool:
        return _find(self, item, 0, _length(self)) >= 0

    def __add__(self, other: array, /) -> array:
        if not isinstance(other, array):
            raise TypeError(f'can only append array (not "{type(other).__name__}") to array')
        if other.typecode != self.typecode:
            raise TypeError("bad argument type for built-in operation")
        return _over(self.typecode, self._data_ + other._data_)

    def __iadd__(self, other: array, /) -> array:
        if not isinstance(other, array):
            raise TypeError(f'can only extend array with array (not "{type(other).__name__}")')
        array.extend(self, other)
        return self

    def __mul__(self, times: int, /) -> array:
        return _over(self.typecode, self._data_ * times)

    __rmul__ = __mul__

    def __imul__(self, times: int, /) -> array:
        if times != 1 or type(times) is not int:
            self._data_ *= times
        return self

    def __repr__(self) -> str:
        items = f", {self.tounicode() if self.typecode == 'u' else self.tolist()!r}" if self._data_ else ""
        return f"{type(self).__name__}({self.typecode!r}{items})"

    def __buffer__(self, flags: int, /) -> memoryview:
        return make_view(self._data_, range(0, len(self._data_), self.itemsize), False, self.typecode)

    def __copy__(self) -> array:
        return _over(self.typecode, self._data_[:])

    def __deepcopy__(self, memo: dict, /) -> array:
        return self.__copy__()

    def __reduce__(self) -> tuple:
        return type(self), (self.typecode, self.tobytes()), getattr(self, "__dict__", None)

    def buffer_info(self) -> tuple[int, int]:
        return id(self._data_), _length(self)

    def byteswap(self) -> None:
        size, old = self.itemsize, bytes(self._data_)
        for byte in range(size):
            self._data_[byte::size] = old[size - 1 - byte :: size]

    def count(self, v: object, /) -> int:
        return self.tolist().count(v)

    def index(self, v: object, start: int = 0, stop: int = 1 << 60, /) -> int:
        start, stop, _ = slice(operator.index(start), operator.index(stop)).indices(_length(self))
        if (found := _find(self, v, start, stop)) < 0:
            raise ValueError("array.index(x): x not in array")
        return found

    def extend(self, bb: Iterable, /) -> None:
        if isinstance(bb, array):
            if bb.typecode != self.typecode:
                raise TypeError("can only extend with array of same kind")
            return self._data_.extend(bytes(bb._data_))
        if type(bb) in (list, tuple) and type(packed := pack_items(self.typecode, bb)) is bytes:
            return self._data_.extend(packed)
        for item in bb:
            append(self, item)

    def insert(self, i: int, v: object, /) -> None:
        place = slice(as_index(i), None).indices(_length(self))[0]
        self._data_[_bytes_of(self, place, place)] = _pack_one(self.typecode, v)

    def remove(self, v: object, /) -> None:
        if (found := _find(self, v, 0, _length(self))) < 0:
            raise ValueError("array.remove(x): x not in array")
        array.pop(self, found)

    def reverse(self) -> None:
        _change_items(self, list.reverse)

    def frombytes(self, buffer: bytes, /) -> None:
        if len(data := buffer_bytes(buffer)) % self.itemsize:
            raise ValueError("bytes length not a multiple of item size")
        self._data_.extend(data)

    def fromfile(self, f: Any, n: int, /) -> None:
        if n < 0:
            raise ValueError("negative count")
        self.frombytes(data := f.read(n * self.itemsize))
        if len(data) < n * self.itemsize:
            raise EOFError("read() didn't return enough bytes")

    def fromlist(self, items: list, /) -> None:
        if not isinstance(items, list):
            raise TypeError("arg must be list")
        self._data_.extend(_pack(self.typecode, items))

    def fromunicode(self, ustr: str, /) -> None:
        if self.typecode != "u":
            raise ValueError("fromunicode() may only be called on unicode type arrays")
        self._data_.extend(_pack("u", ustr))

    def tobytes(self) -> bytes:
        return bytes(self._data_)

    def tofile(self, f: Any, /) -> None:
        f.write(self.tobytes())

    def tolist(self) -> list:
        return unpack_items(self.typecode, self._data_)

    def tounicode(self) -> str:
        if self.typecode != "u":
            raise ValueError("tounicode() may only be called on unicode type arrays")
        return "".join(self.tolist())


made_by_new(array)
ArrayType = array
item_listers[array] = array.tolist
MutableSequence.register(array)
