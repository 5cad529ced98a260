"""Views of an array's storage: other shapes and strides, the parts of complex numbers, fields, and subclasses."""

from __future__ import annotations

from _numpy import element_count, strided_view, transposed, zeroed
from _runtime import Any, Unsupported, as_index, new_object, store_attribute

from .classes import MOST_AXES, dtype, ndarray
from .dtypes import part_dtype
from .errors import shape_text


def product(lengths: Any) -> int:
    total = 1
    for length in lengths:
        total *= length
    return total


def as_shape(given: Any) -> tuple[int, ...]:
    if type(given) is int:
        return (given,)
    is_sequence = isinstance(given, (tuple, list, range)) or (isinstance(given, ndarray) and given.shape)
    if not is_sequence and not hasattr(type(given), "__index__"):
        raise TypeError(f"expected a sequence of integers or a single integer, got '{given!r}'")
    shape = tuple([as_index(length) for length in given]) if is_sequence else (as_index(given),)
    if len(shape) > MOST_AXES:
        raise Unsupported(f"a NumPy array with more than {MOST_AXES} dimensions")
    return shape


def checked_shape(given: Any) -> tuple[int, ...]:
    shape = as_shape(given)
    if shape and min(shape) < 0:
        raise ValueError("negative dimensions are not allowed")
    if max((product(shape), *shape)) >> 31:
        raise MemoryError("an array may have at most 2 GB")
    return shape


def offset_of(array: ndarray) -> int:
    return array._offset if array._offset >= 0 else ~array._offset


def dense_strides(shape: tuple) -> tuple[int, ...]:
    strides, stride = [], 1
    for length in reversed(shape):
        strides.append(stride)
        stride *= length or 1
    return tuple(strides[::-1])


def strides_of(array: ndarray) -> tuple[int, ...]:
    return array._strides or dense_strides(array.shape)


def assemble(cls: type, storage: Any, of: dtype, offset: int, shape: tuple, strides: Any, base: Any) -> ndarray:
    made = new_object(cls)
    store_attribute(made, "_storage", storage)
    store_attribute(made, "dtype", of)
    store_attribute(made, "_offset", offset)
    store_attribute(made, "shape", shape)
    store_attribute(made, "_strides", strides)
    store_attribute(made, "base", base)
    return made


def view_of(array: ndarray, shape: tuple, strides: tuple | None, shift: int = 0) -> ndarray:
    offset = array._offset
    made = strided_view(array, array.dtype, (offset if offset >= 0 else ~offset) + shift, shape, strides)
    if made is None:
        checked_shape(shape)
        if {type(each) for each in (shift, *(strides or ()))} != {int}:
            return view_of(array, shape, strides and tuple(map(as_index, strides)), as_index(shift))
        raise ValueError("the strides do not fit the shape of the array")
    return made


def plain(array: ndarray) -> ndarray:
    return array if type(array) is ndarray else view_of(array, array.shape, array._strides)


def refuse_own_functions(cls: type) -> None:
    """NumPy's functions would hand their work to such a class."""
    if hasattr(cls, "__array_function__"):
        raise Unsupported(f"{cls.__name__}.__array_function__")


def as_class(array: ndarray, cls: type, source: Any, base: Any = None) -> ndarray:
    """Gives the same elements as an instance of `cls`, which takes its attributes from `source`."""
    base = array.base if base is None else base
    made = assemble(cls, array._storage, array.dtype, array._offset, array.shape, array._strides, base)
    if cls is not ndarray:
        refuse_own_functions(cls)
        made.__array_finalize__(source)
    return made


def like(source: Any, result: Any) -> Any:
    """Gives a result the class of the array that it came from."""
    if type(source) is ndarray or type(result) is not ndarray or not isinstance(source, ndarray):
        return result
    return as_class(result, type(source), source)


def read_only(view: ndarray) -> ndarray:
    store_attribute(view, "_offset", ~offset_of(view))
    return view


def allocate(shape: Any, of: dtype) -> ndarray:
    """Makes an array of zeros, of empty text, or of Nones."""
    if of.kind not in "USV" and (made := zeroed(shape, of)) is not None:
        return made
    shape = checked_shape(shape)
    if of.subdtype is not None:
        return allocate(shape + of.shape, of.base)
    if of.kind == "V":
        storages = tuple([allocate(shape, field[0])._storage for field in of.fields.values()])
        return assemble(ndarray, storages, of, 0, shape, None, None)
    if of.kind in "US":
        return assemble(ndarray, ["" if of.kind == "U" else b""] * product(shape), of, 0, shape, None, None)
    return zeroed(shape, of)


def field_of(array: ndarray, name: str) -> ndarray:
    """Each field of a record has a storage of its own, in the same order."""
    if name not in array.dtype.fields:
        raise ValueError(f"no field of name {name}")
    field = array.dtype.fields[name][0]
    storage, size = array._storage[array.dtype.names.index(name)], product(field.shape)
    owner = array if array.base is None else array.base
    whole = assemble(ndarray, storage, field.base, min(array._offset, 0), (), None, owner)
    strides = (*[stride * size for stride in strides_of(array)], *dense_strides(field.shape))
    return view_of(whole, array.shape + field.shape, strides, offset_of(array) * size - offset_of(whole))


def part_of(array: ndarray, which: int) -> ndarray:
    """The real (0) or imaginary (1) parts of complex numbers."""
    is_plain = array._strides is None and len(array.shape) == 1
    strides = (2,) if is_plain else tuple([2 * stride for stride in strides_of(array)])
    return strided_view(array, part_dtype(array.dtype), 2 * offset_of(array) + which, array.shape, strides)


def retyped(array: ndarray, of: dtype) -> ndarray:
    """The same bits, as elements of another type of the same size."""
    return strided_view(array, of, offset_of(array), array.shape, array._strides)


def permuted(array: ndarray, axes: Any) -> ndarray:
    shape, strides = array.shape, strides_of(array)
    return view_of(array, tuple([shape[axis] for axis in axes]), tuple([strides[axis] for axis in axes]))


def moved(array: ndarray, source: int, destination: int) -> ndarray:
    if source == destination:
        return array
    axes = list(range(len(array.shape)))
    axes.insert(destination, axes.pop(source))
    return permuted(array, axes)


def is_fortran(array: ndarray) -> bool:
    return transposed(array)._strides is None


def strides_for_shape(array: ndarray, shape: tuple) -> tuple | None:
    """The strides with which a view of that shape has the array's elements in C order, if there are any."""
    runs = []  # of axes that can be walked as one: their lengths and strides
    for length, stride in zip(array.shape, strides_of(array), strict=True):
        if runs and runs[-1][1] == stride * length:
            runs[-1] = runs[-1][0] * length, stride
        elif length != 1:
            runs.append((length, stride))
    strides, left, stride = [], 1, 1
    for length in reversed(shape):
        if left == 1 and length != 1:
            left, stride = runs.pop()
        if left % length:
            return None
        strides.append(stride)
        left, stride = left // length, stride * length
    return tuple(strides[::-1])


def resolved_shape(array: ndarray, given: Any) -> tuple[int, ...]:
    """Checks a new shape for the array, and works out a length that is given as -1."""
    shape, size = as_shape(given), element_count(array)
    known, unknown = 1, -1
    for axis, length in enumerate(shape):
        if length >= 0:
            known *= length
        elif unknown >= 0:
            raise ValueError("can only specify one unknown dimension")
        else:
            unknown = axis
    if unknown < 0 and known == size:
        return shape
    if unknown < 0 or not known or size % known:
        text = shape_text(shape[1:] if unknown == 0 and len(shape) > 1 else shape).replace("-1", "newaxis")
        text = text.replace(",)", ")") if len(shape) > 1 else text
        raise ValueError(f"cannot reshape array of size {size} into shape {text}")
    return (*shape[:unknown], size // known, *shape[unknown + 1 :])


def common_shape(shapes: list[tuple]) -> tuple | None:
    result = ()
    for shape in shapes:
        if shape == result or not shape:
            continue
        longer, shorter = (list(shape), result) if len(shape) > len(result) else (list(result), shape)
        for axis in range(-len(shorter), 0):
            if longer[axis] == 1:
                longer[axis] = shorter[axis]
            elif shorter[axis] != 1 and shorter[axis] != longer[axis]:
                return None
        result = tuple(longer)
    return result


def operands_shape(shapes: list[tuple]) -> tuple:
    if (shape := common_shape(shapes)) is None:
        raise ValueError(f"operands could not be broadcast together with shapes {' '.join(map(shape_text, shapes))} ")
    return shape


def stretched(array: ndarray, shape: tuple) -> ndarray:
    """Broadcasts an array to a shape that it is known to fit."""
    if array.shape == shape:
        return array
    strides = [0 if length == 1 else stride for length, stride in zip(array.shape, strides_of(array), strict=True)]
    return view_of(array, shape, (0,) * (len(shape) - len(strides)) + tuple(strides))
