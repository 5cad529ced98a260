"""An array as memory: its bytes, its flags, views of it with other dtypes, and whether arrays overlap."""

from __future__ import annotations

from _numpy import element_count, progression, strided_view
from _runtime import Any, Unsupported, extend, store_attribute

from .classes import INT64, UINT8, dtype, ndarray
from .conversion import asarray
from .dtypes import as_dtype
from .elements import copy_of, from_values, reshaped, store, values_of
from .layout import (
    allocate,
    as_class,
    assemble,
    field_of,
    is_fortran,
    like,
    offset_of,
    plain,
    read_only,
    strides_of,
    view_of,
)

__all__ = ["isfortran", "may_share_memory", "shares_memory"]

_ENCODING = "utf-32-le"


def _byte_table(array: ndarray) -> ndarray:
    """A row of bytes for each element."""
    of, count = array.dtype, element_count(array)
    if of.hasobject:
        raise Unsupported("the bytes of a NumPy array of objects")
    if of.fields is not None:
        table = allocate((count, of.itemsize), UINT8)
        for name, (field, start) in of.fields.items():
            table[:, start : start + field.itemsize] = reshaped(
                _byte_table(field_of(array, name)), (count, field.itemsize)
            )
        return table
    if of.kind in "US":
        texts = [text.encode(_ENCODING) if of.kind == "U" else text for text in values_of(array)]
        data = bytearray(b"".join([text.ljust(of.itemsize, b"\0") for text in texts]))
    else:
        data = copy_of(array)._storage
    return assemble(ndarray, data, UINT8, 0, (count, of.itemsize), None, None)


def decoded_records(data: bytes, of: dtype) -> ndarray:
    """Makes a new array of one axis from the bytes that NumPy would hold for it."""
    size, count = of.itemsize, len(data) // of.itemsize
    if of.subdtype is not None:
        return reshaped(decoded_records(data, of.base), (count, *of.shape))
    if of.kind in "US":
        texts = [data[start : start + size] for start in range(0, len(data), size)]
        return from_values([text.decode(_ENCODING) for text in texts] if of.kind == "U" else texts, of)
    if of.fields is None:
        return assemble(ndarray, bytearray(data), of, 0, (count,), None, None)
    made, table = allocate(count, of), assemble(ndarray, bytearray(data), UINT8, 0, (count, size), None, None)
    for name, (field, start) in of.fields.items():
        store(field_of(made, name), decoded_records(table[:, start : start + field.itemsize].tobytes(), field))
    return made


def bound_array(number: int, shape: tuple, strides: tuple | None, offset: int, name: str, is_writable: bool) -> ndarray:
    """An array outside the heap, which the host knows by that number."""
    return assemble(ndarray, number, as_dtype(name), offset if is_writable else ~offset, shape, strides, None)


def _reinterpreted(array: ndarray, of: dtype) -> ndarray:
    before, after, shape, strides = array.dtype.itemsize, of.itemsize, array.shape, strides_of(array)
    if type(array._storage) is int and of != array.dtype:
        raise Unsupported("a view of a bound array with another dtype")
    if array.dtype.hasobject != of.hasobject or (of.hasobject and of != array.dtype):
        raise TypeError("Cannot change data-type for array of references.")
    if before != after:
        if not shape:
            raise ValueError("Changing the dtype of a 0d array is only supported if the itemsize is unchanged")
        if strides[-1] != 1 and shape[-1] != 1:
            raise ValueError("To change to a dtype of a different size, the last axis must be contiguous")
        if shape[-1] * before % after:
            raise ValueError(
                "When changing to a larger dtype, its size must be a divisor of the total size in bytes of the last "
                "axis of the array."
            )
        shape = (*shape[:-1], shape[-1] * before // after)
    if of == array.dtype:
        return strided_view(array, of, offset_of(array), shape, array._strides)
    offset, *steps = [place * before for place in (offset_of(array), *strides)]
    steps = steps if before == after else [*steps[:-1], after]
    if of.kind in "USV" or array.dtype.kind in "USV" or any(place % after for place in (offset, *steps)):
        # These are not held as NumPy's bytes, so a write could not reach the original.
        return read_only(reshaped(decoded_records(array.tobytes(), of), shape + of.shape))
    return strided_view(array, of, offset // after, shape, tuple([step // after for step in steps]))


class flagsobj:
    __slots__ = ("_array",)
    _LETTERS = {"C": "c_contiguous", "F": "f_contiguous", "O": "owndata", "W": "writeable", "A": "aligned"}

    def __init__(self, array: ndarray) -> None:
        self._array = array

    c_contiguous = contiguous = property(lambda self: self._array._strides is None)
    f_contiguous = fortran = property(lambda self: is_fortran(self._array))
    fnc = property(lambda self: self.f_contiguous and not self.c_contiguous)
    forc = property(lambda self: self.f_contiguous or self.c_contiguous)
    owndata = property(lambda self: self._array.base is None)
    writeable = property(lambda self: self._array._offset >= 0, lambda self, value: self._array.setflags(value))
    aligned, writebackifcopy = True, False

    def __getitem__(self, name: str) -> bool:
        if (found := getattr(self, self._LETTERS.get(name, name.lower()), None)) is None:
            raise KeyError("Unknown flag")
        return found

    def __setitem__(self, name: str, value: bool) -> None:
        if name not in ("W", "WRITEABLE"):
            raise KeyError("Unknown flag")
        self.writeable = value

    def __repr__(self) -> str:
        names = *self._LETTERS.values(), "writebackifcopy"
        return "".join([f"  {name.upper()} : {getattr(self, name)}\n" for name in names])


@extend(ndarray)
class _:
    flags = property(flagsobj)
    itemsize = property(lambda self: self.dtype.itemsize)
    nbytes = property(lambda self: self.dtype.itemsize * self.size)
    strides = property(lambda self: tuple([stride * self.dtype.itemsize for stride in strides_of(self)]))
    data = property(memoryview)

    def __sizeof__(self) -> int:
        """What NumPy's array takes: a header, a length and a stride for each axis, and the elements that it owns."""
        return 96 + 16 * len(self.shape) + (self.nbytes if self.base is None else 0)

    def __buffer__(self, flags: int) -> memoryview:
        """Only a whole array shares its memory, and any other gives a read-only copy."""
        is_whole = type(self._storage) is bytearray and not self._offset and self._strides is None
        view = memoryview(self._storage if is_whole and len(self._storage) == self.nbytes else self.tobytes())
        return view.cast(self.dtype.char, self.shape) if self.dtype.kind in "biuf" and self.size else view

    def setflags(self, write: bool | None = None, align: bool | None = None, uic: bool | None = None) -> None:
        owner = self.base
        is_lent = owner is not None or type(self._storage) is int
        if write and is_lent and (owner if isinstance(owner, ndarray) else self)._offset < 0:
            raise ValueError("cannot set WRITEABLE flag to True of this array")
        if write is not None:
            store_attribute(self, "_offset", offset_of(self) if write else ~offset_of(self))

    def tobytes(self, order: str = "C") -> bytes:
        return bytes(_byte_table(plain(self).ravel(order))._storage)

    def byteswap(self, inplace: bool = False) -> ndarray:
        if self.dtype.kind in "OUSV":
            raise Unsupported(f"numpy.ndarray.byteswap of {self.dtype}")
        width = self.dtype.itemsize // (2 if self.dtype.kind == "c" else 1)
        data = copy_of(reshaped(_byte_table(self), (-1, width))[:, ::-1])._storage
        made = assemble(ndarray, data, self.dtype, 0, self.shape, None, None)
        if inplace:
            store(self, made)
        return self if inplace else like(self, made)

    def view(self, dtype: Any = None, type: type | None = None) -> ndarray:
        if isinstance(dtype, ndarray.__class__) and issubclass(dtype, ndarray):
            dtype, type = None, dtype
        if getattr(type or dtype, "__module__", None) == "numpy.ma":  # MaskedArray is no subclass here.
            return (type or dtype)(self.view(type and dtype))
        made = view_of(self, self.shape, self._strides) if dtype is None else _reinterpreted(self, as_dtype(dtype))
        return as_class(made, type or self.__class__, self)


def isfortran(a: ndarray) -> bool:
    return a.flags.fnc


def _byte_places(array: ndarray) -> ndarray:
    places = offset_of(array)
    for length, stride in zip(array.shape, strides_of(array), strict=True):
        places = asarray(places)[..., None] + progression(length, INT64, 0, stride)
    return asarray(places)[..., None] * array.itemsize + progression(array.itemsize, INT64, 0, 1)


def _share_storage(a: Any, b: Any) -> bool:
    return isinstance(a, ndarray) and isinstance(b, ndarray) and a._storage is b._storage and bool(a.size and b.size)


def shares_memory(a: Any, b: Any, /, max_work: Any = None) -> bool:
    return _share_storage(a, b) and not set(values_of(_byte_places(a))).isdisjoint(values_of(_byte_places(b)))


def may_share_memory(a: Any, b: Any, /, max_work: Any = None) -> bool:
    if not _share_storage(a, b):
        return False
    first, second = _byte_places(a), _byte_places(b)
    return bool(first.min() <= second.max() and second.min() <= first.max())
