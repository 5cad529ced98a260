"""Reading, writing, copying and casting the elements of arrays of every dtype."""

from __future__ import annotations

from _numpy import assign, converted, element_count, flat_values, from_nested, make_scalar
from _runtime import Any, Callable, new_object, payload, wrap

from ..exceptions import ComplexWarning
from .classes import (
    BOOL,
    COMPLEX64,
    COMPLEX128,
    FLOAT32,
    INT64,
    OBJECT,
    complex64,
    complex128,
    dtype,
    generic,
    ndarray,
    void,
)
from .dtypes import integer_range, part_dtype, promote_types, text_dtype, text_length, time_dtype
from .errors import shape_text, warn
from .layout import (
    allocate,
    assemble,
    common_shape,
    field_of,
    operands_shape,
    part_of,
    product,
    resolved_shape,
    retyped,
    stretched,
    strides_for_shape,
    view_of,
)


def _unreachable(array: ndarray) -> Exception:
    if type(array._storage) is int:
        return IndexError("the array is no longer bound, or has no such element")
    return ValueError("the array's elements do not lie within its memory")


def copy_of(array: ndarray) -> ndarray:
    """Makes a contiguous copy, which is not of a subclass."""
    if (made := converted(array, array.dtype)) is None:
        return by_field(array, copy_of)
    return made


def by_field(array: ndarray, make: Callable) -> ndarray:
    """Makes records from new contiguous arrays, one for each field. Any other array that comes here is broken."""
    if not array.dtype.fields:
        raise _unreachable(array)
    columns = [make(field_of(array, name)) for name in array.dtype.names]
    shape = columns[0].shape[: len(columns[0].shape) - array.dtype[0].ndim]
    return assemble(ndarray, tuple([column._storage for column in columns]), array.dtype, 0, shape, None, None)


def reshaped(array: ndarray, shape: Any) -> ndarray:
    shape = resolved_shape(array, shape)
    if array._strides is None:
        return view_of(array, shape, None)
    strides = strides_for_shape(array, shape)
    return view_of(copy_of(array), shape, None) if strides is None else view_of(array, shape, strides)


def flattened(array: ndarray) -> ndarray:
    """The elements along one axis, as a view if that is possible."""
    if len(array.shape) == 1:
        return array
    return view_of(array if array._strides is None else copy_of(array), (element_count(array),), None)


def complex_scalar(of: dtype, real: float, imag: float) -> generic:
    if of is COMPLEX64:
        made = new_object(complex64)
        made._value = complex(make_scalar(FLOAT32, real)._value, make_scalar(FLOAT32, imag)._value)
    else:
        made = new_object(complex128)
        made._real_, made._imag_ = real, imag
    return made


def _record_scalar(array: ndarray) -> void:
    made = new_object(array.dtype.type)
    made._array = array
    return made


def scalars_of(array: ndarray) -> list:
    """Lists the elements in C order, as indexing gives them."""
    of = array.dtype
    if of.kind in "biufO":
        return _listed(array, True)
    if of.kind == "c":
        return [complex_scalar(of, value.real, value.imag) for value in values_of(array)]
    if of.kind in "US":
        return [wrap(of.type, text) for text in _listed(array, False)]
    if of.kind == "V":
        return [_record_scalar(element) for element in _single_views(array)]
    return [of.type(ticks, of._unit) for ticks in _listed(retyped(array, INT64), False)]


def _single_views(array: ndarray) -> list[ndarray]:
    if not array.shape:
        return [array]
    return [view for index in range(array.shape[0]) for view in _single_views(_row(array, index))]


def _row(array: ndarray, index: int) -> ndarray:
    stride = array._strides[0] if array._strides else product(array.shape[1:])
    return view_of(array, array.shape[1:], array._strides and array._strides[1:], index * stride)


def _listed(array: ndarray, as_scalars: bool) -> list:
    if (values := flat_values(array, as_scalars)) is None:
        raise _unreachable(array)
    return values


def values_of(array: ndarray) -> list:
    """Lists the elements in C order, as Python's own values."""
    if (values := flat_values(array, False)) is not None:
        return values
    if array.dtype.kind in "biufOUS":
        raise _unreachable(array)
    if array.dtype.kind == "c":
        return list(map(complex, _listed(part_of(array, 0), False), _listed(part_of(array, 1), False)))
    return [scalar.item() for scalar in scalars_of(array)]


def nested(values: list, shape: tuple) -> Any:
    if not shape:
        return values[0]
    for axis in range(len(shape) - 1, 0, -1):
        length = shape[axis]
        values = [values[row * length : (row + 1) * length] for row in range(product(shape[:axis]))]
    return values


def single(array: ndarray) -> Any:
    """Gives the scalar in an array that has no axes, and any other array as it is."""
    return array if array.shape else scalars_of(array)[0]


def _as_number(value: Any, of: dtype) -> Any:
    if isinstance(value, (list, tuple)) or (isinstance(value, ndarray) and value.shape):
        raise ValueError("setting an array element with a sequence.")
    if of is BOOL:
        return bool(value)
    if of.kind == "c":
        return complex(float("nan"), float("nan")) if value is None else complex(value)
    if of.kind == "f":
        return float("nan") if value is None else float(value)
    if (number := int(value)) not in integer_range(of):
        if number.bit_length() > 63 + (of.kind == "u"):
            raise OverflowError("Python int too large to convert to C long")
        raise OverflowError(f"Python integer {number} out of bounds for {of.name}")
    return number


def _as_text(value: Any, kind: str) -> str | bytes:
    if isinstance(value, bytes):
        return (value.decode("ascii").rstrip("\0")) if kind == "U" else payload(value).rstrip(b"\0")
    text = payload(value if isinstance(value, str) else str(value)).rstrip("\0")
    return text if kind == "U" else text.encode("ascii")


def _from_records(values: list, of: dtype) -> ndarray:
    count = len(of.fields)
    rows = [tuple(value) if isinstance(value, (tuple, void)) else (value,) * count for value in values]
    for row in rows:
        if len(row) != count:
            raise ValueError(f"could not assign tuple of length {len(row)} to structure with {count} fields.")
    made = allocate(len(rows), of)
    for place, name in enumerate(of.names):
        column = field_of(made, name)
        if of[name].shape:
            for index, row in enumerate(rows):
                column[index] = row[place]
        else:
            store(column, from_values([row[place] for row in rows], column.dtype))
    return made


def from_values(values: list, of: dtype, shape: tuple | None = None) -> ndarray:
    """Makes an array with one element for each value. It finds the length or unit of a dtype that has none."""
    count, kind = len(values), of.kind
    if kind in "biuf":
        if (made := from_nested(values, of, True)) is None or len(made.shape) != 1:
            made = from_nested([_as_number(value, of) for value in values], of, True)
    elif kind == "c":
        numbers, part = [_as_number(value, of) for value in values], part_dtype(of)
        made = allocate(count, of)
        assign(part_of(made, 0), from_nested([number.real for number in numbers], part, True))
        assign(part_of(made, 1), from_nested([number.imag for number in numbers], part, True))
    elif kind == "O":
        made = assemble(ndarray, list(values), of, 0, (count,), None, None)
    elif kind in "US":
        texts = [_as_text(value, kind) for value in values]
        length = text_length(of) or max(map(len, texts), default=1) or 1
        made = assemble(ndarray, [text[:length] for text in texts], text_dtype(kind, length), 0, (count,), None, None)
    elif kind == "V":
        made = _from_records(values, of)
    else:
        if of._unit == "generic":
            for value in values:
                of = promote_types(of, time_dtype(kind, "generic" if type(value) is int else of.type(value)._unit))
        ticks = from_nested([of.type(value, of._unit)._ticks for value in values], INT64, True)
        made = assemble(ndarray, ticks._storage, of, 0, (count,), None, None)
    if shape is None or len(shape) == 1:
        return made
    return assemble(ndarray, made._storage, made.dtype, 0, shape, None, None)


def cast(array: ndarray, of: dtype) -> ndarray:
    """Makes a contiguous copy with another dtype, by NumPy's unsafe casting."""
    source, kind = array.dtype, of.kind
    if source is of or (kind in "biuf" and source.kind in "biuf"):
        return converted(array, of) if kind != "V" else copy_of(array)
    if source.kind == "c" and kind in "biuf":
        if of is BOOL:
            return converted((part_of(array, 0) != 0) | (part_of(array, 1) != 0), of)
        warn("Casting complex values to real discards the imaginary part", ComplexWarning)
        return converted(part_of(array, 0), of)
    if kind == "c" and source.kind in "biufc":
        made = allocate(array.shape, of)
        assign(part_of(made, 0), part_of(array, 0) if source.kind == "c" else array)
        if source.kind == "c":
            assign(part_of(made, 1), part_of(array, 1))
        return made
    if source.kind in "Mm" and kind in "biuf":
        return converted(retyped(array, INT64), of)
    if kind in "Mm" and source.kind in "biuf":
        return copy_of(retyped(converted(array, INT64), of))
    if kind in "US" and not of.itemsize:
        of = text_dtype(kind, text_length(source))
    return from_values(values_of(array) if of is OBJECT else scalars_of(array), of, array.shape)


def as_type(array: ndarray, of: dtype) -> ndarray:
    return array if array.dtype is of else cast(array, of)


def check_writable(array: ndarray) -> None:
    if array._offset < 0:
        advice = "; bind it with writable=True" if type(array._storage) is int else ""
        raise ValueError(f"assignment destination is read-only{advice}")


def store(target: ndarray, source: ndarray) -> None:
    """Does target[...] = source."""
    if source.dtype is not target.dtype and not (target.dtype.kind in "biuf" and source.dtype.kind in "biuf"):
        source = cast(source, target.dtype)
    if assign(target, source):
        return
    check_writable(target)
    shape = source.shape
    while len(shape) > len(target.shape) and shape[0] == 1:
        shape = shape[1:]
    if common_shape([shape, target.shape]) != target.shape:
        shapes = shape_text(source.shape), shape_text(target.shape)
        raise ValueError("could not broadcast input array from shape {} into shape {}".format(*shapes))
    if not target.dtype.fields:
        raise _unreachable(source if type(source._storage) is int else target)
    for name in target.dtype.names:
        store(field_of(target, name), field_of(source, name))


def map_elements(function: Callable, of: dtype, arrays: list[ndarray], listed: Callable = values_of) -> ndarray:
    shape = operands_shape([array.shape for array in arrays])
    return from_values(list(map(function, *[listed(stretched(array, shape)) for array in arrays])), of, shape)


def complex_array(real: Any, imag: Any, of: dtype = COMPLEX128) -> ndarray:
    made = allocate(operands_shape([getattr(real, "shape", ()), getattr(imag, "shape", ())]), of)
    assign(part_of(made, 0), real)
    assign(part_of(made, 1), imag)
    return made
