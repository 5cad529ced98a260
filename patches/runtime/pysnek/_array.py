"""An array that the host has bound, or that a function has captured. All interpreters share its elements."""

from __future__ import annotations

from _runtime import Any, Iterator, array_load, array_store, as_index


class Array:
    """A view of a bound array. Item i of its first axis starts at flat index `_first + i * _step`, in C order."""

    __slots__ = ("_number", "_first", "_step", "_length", "shape", "dtype", "writable")
    __module__, __hash__ = "pysnek.device", None

    def __init__(
        self, number: int, shape: tuple, dtype: str, writable: bool, first: int = 0, step: int | None = None
    ) -> None:
        self._number, self.shape, self.dtype, self.writable, self._first = number, shape, dtype, writable, first
        self._step = _product(shape[1:]) if step is None else step
        # An index below this gives a number. It is 0 if indexing gives a row.
        self._length = shape[0] if len(shape) == 1 else 0

    ndim = property(lambda self: len(self.shape))
    size = property(lambda self: _product(self.shape))

    def __len__(self) -> int:
        return self.shape[0]

    def _locate(self, key: Any) -> tuple[int, tuple]:
        """Returns the flat index that these indices lead to, and the shape of the subarray there."""
        indices, shape = key if isinstance(key, tuple) else (key,), self.shape
        if len(indices) > len(shape):
            raise IndexError(f"too many indices: the array has {len(shape)} dimensions, and {len(indices)} were given")
        place, step = self._first, self._step
        for axis, given in enumerate(indices):
            index, length = as_index(given), shape[axis]
            if not -length <= index < length:
                raise IndexError(f"index {index} is out of bounds for axis {axis} with size {length}")
            place += index % length * (_product(shape[axis + 1 :]) if axis else step)
        return place, shape[len(indices) :]

    def _place(self, key: Any) -> int:
        if type(key) is int and 0 <= key < self._length:
            return self._first + key * self._step
        place, rest = self._locate(key)
        if rest:
            raise IndexError(f"an element of this array needs {len(self.shape)} indices")
        return place

    def __getitem__(self, key: Any) -> Any:
        if type(key) is int and 0 <= key < self._length:
            return array_load(self._number, self._first + key * self._step)
        if type(key) is slice:
            rows = range(self.shape[0])[key]
            first, shape = self._first + rows.start * self._step, (len(rows), *self.shape[1:])
            return Array(self._number, shape, self.dtype, self.writable, first, self._step * rows.step)
        if type(key) is tuple and slice in map(type, key):
            return self._section(key)
        place, rest = self._locate(key)
        return Array(self._number, rest, self.dtype, self.writable, place) if rest else array_load(self._number, place)

    def _section(self, key: tuple) -> Any:
        """Indexes by a tuple that has slices. The result is a list, unless an Array with one stride can describe it."""
        part = self[key[0]]
        if type(key[0]) is not slice or len(key) == 1:
            return part[key[1:]] if key[1:] else part
        if len(self.shape) == len(key) == 2 and type(key[1]) is not slice and len(part):
            return Array(self._number, part.shape[:1], self.dtype, self.writable, part._place((0, key[1])), part._step)
        return [row[key[1:]] for row in part]

    def __setitem__(self, key: Any, value: Any) -> None:
        if type(key) is int and 0 <= key < self._length:
            return array_store(self._number, self._first + key * self._step, value)
        place, rest = (0, True) if type(key) is slice else self._locate(key)
        if not rest:
            return array_store(self._number, place, value)
        part = self[key]
        items = _as_lists(value) if hasattr(value, "__iter__") else [value] * len(part)
        if len(items) != len(part):
            raise ValueError(f"cannot store {len(items)} items in {len(part)} places")
        for index, item in enumerate(items):
            part[index] = item

    def __iter__(self) -> Iterator:
        return map(self.__getitem__, range(self.shape[0]))

    def tolist(self) -> list:
        return list(self) if len(self.shape) == 1 else [row.tolist() for row in self]

    def __repr__(self) -> str:
        return f"<array of {self.dtype}, shape {self.shape}{'' if self.writable else ', read-only'}>"


def _as_lists(value: Any) -> list:
    return value.tolist() if type(value) is Array else list(value)


def _product(lengths: tuple) -> int:
    product = 1
    for length in lengths:
        product *= length
    return product
