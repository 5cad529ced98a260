"""The protocols of ndarray, and its methods that copy, convert and reshape it."""

from __future__ import annotations

import copy as copying

from _numpy import converted, element_count, transposed
from _runtime import Any, Iterator, Unsupported, as_index, extend, store_attribute

from .._release import RELEASE
from .classes import BOOL, OBJECT, native_method, ndarray
from .conversion import asarray, in_order, is_satisfied
from .creation import empty, frombuffer, zeros
from .dtypes import as_dtype, check_cast
from .elements import (
    cast,
    copy_of,
    flattened,
    from_values,
    nested,
    reshaped,
    single,
    store,
    values_of,
)
from .errors import checked_axes, checked_axis
from .indexing import nonzero_places
from .layout import (
    as_class,
    as_shape,
    checked_shape,
    is_fortran,
    like,
    part_of,
    permuted,
    plain,
    product,
    read_only,
    strides_of,
    view_of,
)
from .ufuncs import UFUNCS

_LAYOUT = ("_storage", "dtype", "_offset", "shape", "_strides")


def _is_reversed(array: ndarray, order: str | None) -> bool:
    """Whether `order` asks for the first index to change fastest."""
    if order not in ("C", "F", "A", "K", None):
        raise ValueError(f"order must be one of 'C', 'F', 'A', or 'K' (got {order!r})")
    return order == "F" or (order in ("A", "K") and array._strides is not None and is_fortran(array))


def _in_walking_order(array: ndarray, order: str | None) -> ndarray:
    """A view whose C order is the array's `order`."""
    if order == "K" and array._strides is not None:
        return permuted(array, sorted(range(len(array.shape)), key=lambda axis: -abs(array._strides[axis] or 1 << 32)))
    return transposed(array) if _is_reversed(array, order) else array


def _become(array: ndarray, other: ndarray) -> None:
    for name in _LAYOUT:
        store_attribute(array, name, getattr(other, name))


def _only_value(array: ndarray) -> Any:
    if array.shape and (RELEASE >= (2, 4) or element_count(array) != 1):
        raise TypeError("only 0-dimensional arrays can be converted to Python scalars")
    return values_of(array)[0]


def _part(which: int) -> property:
    def read(self: ndarray) -> ndarray:
        if self.dtype.kind == "c":
            return like(self, part_of(self, which))
        return like(self, read_only(zeros(self.shape, self.dtype))) if which else self

    def write(self: ndarray, value: Any) -> None:
        if which and self.dtype.kind != "c":
            raise TypeError("array does not have imaginary part to set")
        read(self)[...] = value

    return property(read, write)


def _unpickle(cls: type, data: Any, of: Any, shape: tuple) -> ndarray:
    return as_class(
        copy_of(reshaped(from_values(data, of) if type(data) is list else frombuffer(data, of), shape)), cls, None
    )


@extend(ndarray)
class _:
    size = property(element_count)
    ndim = property(lambda self: len(self.shape))
    T = property(lambda self: transposed(self) if type(self) is ndarray else like(self, transposed(self)))
    real, imag = _part(0), _part(1)
    __array_priority__, device = 0.0, "cpu"

    def __new__(
        cls, shape: Any, dtype: Any = None, buffer: Any = None, offset: int = 0, strides: Any = None, order: Any = None
    ) -> ndarray:
        if strides is not None:
            raise Unsupported("numpy.ndarray(strides=...)")
        if buffer is None:
            return as_class(empty(shape, dtype, order or "C"), cls, None)
        shape = checked_shape(shape)
        if isinstance(buffer, ndarray):
            flat = flattened(buffer).view("u1")[offset:].view(as_dtype(dtype))[: product(shape)]
        else:
            flat = frombuffer(buffer, as_dtype(dtype), product(shape), offset)
        return as_class(flat.reshape(shape, order=order), cls, None)

    def __array_finalize__(self, source: Any, /) -> None:
        pass

    def __array_wrap__(self, array: ndarray, context: Any = None, return_scalar: bool = False, /) -> Any:
        return single(array) if return_scalar and type(self) is ndarray else like(self, plain(array))

    def __array__(self, dtype: Any = None, /, *, copy: bool | None = None) -> ndarray:
        return asarray(self, dtype, copy=copy)

    def __class_getitem__(cls, item: Any) -> type:
        return cls

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "shape":
            if (view := reshaped(self, value))._storage is not self._storage:
                raise AttributeError(
                    "Incompatible shape for in-place modification. Use `.reshape()` to make a copy with the "
                    "desired shape."
                )
            _become(self, view)
        elif name == "dtype":
            _become(self, plain(self).view(value))
        else:
            object.__setattr__(self, name, value)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("len() of unsized object")
        return self.shape[0]

    def __iter__(self) -> Iterator:
        if not self.shape:
            raise TypeError("iteration over a 0-d array")
        return (self[index] for index in range(self.shape[0]))

    def __contains__(self, value: Any) -> bool:
        return bool(asarray(self == value, BOOL).any())

    def __bool__(self) -> bool:
        if (size := element_count(self)) == 1:
            return bool(values_of(self)[0])
        if not size and RELEASE < (2, 2):
            return False
        if size:
            raise ValueError(
                "The truth value of an array with more than one element is ambiguous. Use a.any() or a.all()"
            )
        raise ValueError(
            "The truth value of an empty array is ambiguous. Use `array.size > 0` to check that an array is not empty."
        )

    def __int__(self) -> int:
        return int(_only_value(self))

    def __float__(self) -> float:
        return float(_only_value(self))

    def __complex__(self) -> complex:
        return complex(_only_value(self))

    def __index__(self) -> int:
        if self.shape or self.dtype.kind not in "iu":
            raise TypeError("only integer scalar arrays can be converted to a scalar index")
        return values_of(self)[0]

    def __copy__(self) -> ndarray:
        return ndarray.copy(self, "K")

    def __deepcopy__(self, memo: dict) -> ndarray:
        if not self.dtype.hasobject:
            return self.__copy__()
        return like(self, from_values(copying.deepcopy(values_of(self), memo), self.dtype, self.shape))

    def __reduce__(self) -> tuple:
        return _unpickle, (
            type(self),
            values_of(self) if self.dtype.hasobject else self.tobytes(),
            self.dtype,
            self.shape,
        )

    def copy(self, order: str = "C") -> ndarray:
        if type(self) is ndarray and order == "C" and (made := converted(self, self.dtype)) is not None:
            return made
        return like(self, in_order(self, self.dtype, order))

    def astype(
        self, dtype: Any, order: str = "K", casting: str = "unsafe", subok: bool = True, copy: bool = True
    ) -> ndarray:
        of = as_dtype(dtype)
        if type(self) is ndarray and self._strides is None and copy and order == "K" and casting == "unsafe":
            return cast(self, of)
        if casting == "same_value":
            if not ((made := self.astype(of, order)) == self)[self == self].all():
                raise ValueError("could not cast 'same_value'")
            return made
        if casting != "unsafe":
            check_cast(self.dtype, of, casting)
        if not copy and is_satisfied(self, of) and order == "K":
            return self if subok else plain(self)
        made = cast(self, of) if self._strides is None and order == "K" else in_order(self, of, order)
        return like(self, made) if subok else made

    def tolist(self) -> Any:
        return nested(values_of(self), self.shape)

    def item(self, *index: Any) -> Any:
        index = index[0] if len(index) == 1 and type(index[0]) is tuple else index
        if not index and element_count(self) != 1:
            raise ValueError("can only convert an array of size 1 to a Python scalar")
        if len(index) > 1 and len(index) != len(self.shape):
            raise ValueError("incorrect number of indices for array")
        array = flattened(plain(self)) if len(index) == 1 else plain(self)
        return values_of(array[(*map(as_index, index), ...)])[0]

    def fill(self, value: Any) -> None:
        store(self, from_values([value], OBJECT, ()) if self.dtype is OBJECT else from_values([value], self.dtype, ()))

    @native_method("reshape")
    def reshape(self, *shape: Any, order: str | None = "C", copy: bool | None = None) -> ndarray:
        if not shape:
            raise TypeError("reshape() takes exactly 1 argument (0 given)")
        shape = shape[0] if len(shape) == 1 else shape
        if order != "C" and _is_reversed(self, order):
            made = transposed(reshaped(transposed(self), as_shape(shape)[::-1]))
        else:
            made = reshaped(self, shape)
        if copy is False and made._storage is not self._storage:
            raise ValueError("Unable to avoid creating a copy while reshaping.")
        return like(self, copy_of(made) if copy else made)

    def ravel(self, order: str = "C") -> ndarray:
        array = self if order == "C" else _in_walking_order(self, order)
        return like(self, view_of(array if array._strides is None else copy_of(array), (element_count(array),), None))

    def flatten(self, order: str = "C") -> ndarray:
        made = copy_of(self if order == "C" else _in_walking_order(self, order))
        store_attribute(made, "shape", (element_count(made),))
        return like(self, made)

    def resize(self, *shape: Any, refcheck: bool = True) -> None:
        shape = checked_shape(shape[0] if len(shape) == 1 else shape)
        if self._strides is not None:
            if not is_fortran(self):
                raise ValueError("resize only works on single-segment arrays")
            (mirrored := transposed(self)).base = self.base
            mirrored.resize(shape[::-1])
            return _become(self, transposed(mirrored))
        if product(shape) == self.size:
            return _become(self, reshaped(self, shape))
        if self.base is not None:
            raise ValueError("cannot resize this array: it does not own its data")
        made, kept = zeros(shape, self.dtype), min(product(shape), self.size)
        flattened(made)[:kept] = flattened(self)[:kept]
        _become(self, made)

    def transpose(self, *axes: Any) -> ndarray:
        axes = axes[0] if len(axes) == 1 and (axes[0] is None or hasattr(axes[0], "__len__")) else axes or None
        if axes is None:
            return like(self, transposed(self))
        if len(axes) != len(self.shape):
            raise ValueError("axes don't match array")
        if len(set(axes := [checked_axis(axis, len(axes)) for axis in axes])) != len(axes):
            raise ValueError("repeated axis in transpose")
        return like(self, permuted(self, axes))

    def swapaxes(self, axis1: int, axis2: int, /) -> ndarray:
        axes = list(range(len(self.shape)))
        first, second = checked_axis(axis1, len(axes), "axis1"), checked_axis(axis2, len(axes), "axis2")
        axes[first], axes[second] = second, first
        return like(self, permuted(self, axes))

    @property
    def mT(self) -> ndarray:
        if len(self.shape) < 2:
            raise ValueError("matrix transpose with ndim < 2 is undefined")
        return self.swapaxes(-1, -2)

    def squeeze(self, axis: Any = None) -> ndarray:
        shape, strides = self.shape, strides_of(self)
        dropped = (
            [each for each in range(len(shape)) if shape[each] == 1] if axis is None else checked_axes(axis, len(shape))
        )
        if any(shape[each] != 1 for each in dropped):
            raise ValueError("cannot select an axis to squeeze out which has size not equal to one")
        kept = [each for each in range(len(shape)) if each not in dropped]
        return like(self, view_of(self, tuple([shape[each] for each in kept]), tuple([strides[each] for each in kept])))

    def diagonal(self, offset: int = 0, axis1: int = 0, axis2: int = 1) -> ndarray:
        shape, strides = self.shape, strides_of(self)
        if len(shape) < 2:
            raise ValueError("diag requires an array of at least two dimensions")
        down, across = checked_axis(axis1, len(shape), "axis1"), checked_axis(axis2, len(shape), "axis2")
        if down == across:
            raise ValueError("axis1 and axis2 cannot be the same")
        kept = [axis for axis in range(len(shape)) if axis not in (down, across)]
        length = max(0, min(shape[down] + min(offset, 0), shape[across] - max(offset, 0)))
        shift = offset * strides[across] if offset >= 0 else -offset * strides[down]
        steps = (*[strides[axis] for axis in kept], strides[down] + strides[across])
        return like(self, read_only(view_of(self, (*[shape[axis] for axis in kept], length), steps, shift)))

    def trace(self, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: Any = None, out: Any = None) -> Any:
        return plain(self).diagonal(offset, axis1, axis2).sum(-1, dtype, out)

    def nonzero(self) -> tuple[ndarray, ...]:
        if not self.shape:
            raise ValueError(
                "Calling nonzero on 0d arrays is not allowed. Use np.atleast_1d(scalar).nonzero() instead."
            )
        return nonzero_places(self)

    def conjugate(self) -> ndarray:
        return UFUNCS["conjugate"](self) if self.dtype.kind in "cO" else self

    conj = conjugate
