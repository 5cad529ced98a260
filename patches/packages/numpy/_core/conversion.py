"""Turns Python's values into arrays."""

from __future__ import annotations

from _numpy import complex_from_nested, from_nested, transposed
from _runtime import Any, Unsupported

from .classes import BOOL, COMPLEX128, FLOAT64, INT64, MOST_AXES, OBJECT, UINT64, dtype, generic, ndarray, void
from .dtypes import DTypePromotionError, as_dtype, promote_types, text_dtype
from .elements import cast, copy_of, from_values, reshaped, scalars_of, store, values_of
from .layout import allocate, is_fortran, like, plain, refuse_own_functions

__all__ = ["array", "asanyarray", "asarray", "asarray_chkfinite", "ascontiguousarray", "asfortranarray", "copy"]
__all__ += ["require"]

_PLAIN_DTYPES = {bool: BOOL, float: FLOAT64, complex: COMPLEX128}
_SINGLE = (int, float, complex, str, bytes, generic, dict, type, type(None))


def _dtype_of_value(value: Any) -> dtype:
    if (found := _PLAIN_DTYPES.get(type(value))) is not None:
        return found
    if isinstance(value, generic):
        return value.dtype
    if isinstance(value, int):
        return INT64 if -(2**63) <= value < 2**63 else UINT64 if 0 <= value < 2**64 else OBJECT
    if isinstance(value, (str, bytes)):
        return text_dtype("U" if isinstance(value, str) else "S", len(value) or 1)
    return FLOAT64 if isinstance(value, float) else COMPLEX128 if isinstance(value, complex) else OBJECT


def _common_dtype(dtypes: list[dtype]) -> dtype:
    common = dtypes[0] if dtypes else FLOAT64
    try:
        for each in dtypes:
            if each is not common:
                common = promote_types(common, each)
    except DTypePromotionError:
        return OBJECT
    return common


def _own_array(item: Any) -> Any:
    """The array that an object offers of itself, or else the object."""
    if type(item) is list or isinstance(item, _SINGLE) or isinstance(item, (ndarray, tuple)):
        return item
    refuse_own_functions(type(item))
    if hasattr(type(item), "__array__"):
        return item.__array__()
    if isinstance(item, (bytearray, memoryview)) or (hasattr(item, "typecode") and hasattr(item, "tolist")):
        code = "B" if isinstance(item, bytearray) else item.format if type(item) is memoryview else item.typecode
        return _from_object(list(item) if code == "B" else item.tolist(), as_dtype(code))
    return item


def _is_sequence(item: Any, of: dtype | None) -> bool:
    if isinstance(item, ndarray):
        return bool(item.shape)
    if isinstance(item, _SINGLE) or (isinstance(item, tuple) and of is not None and of.fields is not None):
        return False
    return hasattr(type(item), "__getitem__") and hasattr(type(item), "__len__")


def _stacked(arrays: list[ndarray], shape: tuple, of: dtype | None) -> ndarray:
    if of is not None and not (of.itemsize and of._unit != "generic"):
        arrays, of = [cast(each, of) for each in arrays], None
    made = allocate(
        (len(arrays), *arrays[0].shape), _common_dtype([each.dtype for each in arrays]) if of is None else of
    )
    for index, each in enumerate(arrays):
        store(made[index, ...], each)
    return made if len(shape) == 1 else copy_of(reshaped(made, shape + arrays[0].shape))


def _from_object(source: Any, of: dtype | None) -> ndarray:
    """Goes down through nested sequences, a level at a time."""
    level, shape, listed = [source], (), values_of if of is OBJECT else scalars_of
    while level:
        level = [_own_array(item) for item in level]
        if all([isinstance(item, ndarray) and item.shape == level[0].shape for item in level]):
            return _stacked(level, shape, of)
        lengths = {len(item) if _is_sequence(item, of) else -1 for item in level}
        if lengths == {-1} or (len(lengths) > 1 and of is OBJECT):
            break
        if len(lengths) > 1:
            raise ValueError(
                "setting an array element with a sequence. The requested array has an inhomogeneous shape after "
                f"{len(shape)} dimensions. The detected shape was {shape} + inhomogeneous part."
            )
        if len(shape) == MOST_AXES:
            raise Unsupported(f"a NumPy array with more than {MOST_AXES} dimensions")
        shape += (*lengths,)
        level = [
            inner
            for item in level
            for inner in (item if not isinstance(item, ndarray) else plain(item) if item.ndim > 1 else listed(item))
        ]
    level = [listed(item)[0] if isinstance(item, ndarray) and not item.shape else item for item in level]
    return from_values(level, _common_dtype([_dtype_of_value(item) for item in level]) if of is None else of, shape)


def _convert(source: Any, of: dtype | None) -> ndarray:
    """Makes an array of anything but an array."""
    made = from_nested(source, FLOAT64, False) if of is None else from_nested(source, of, True)
    if made is None and (of is None or of is COMPLEX128):
        made = complex_from_nested(source, COMPLEX128, of is not None)
    if made is not None:
        return made
    if isinstance(source, generic) and of is not None and not isinstance(source, void):
        return cast(_convert(source, None), of)
    return _from_object(source, of)


def is_satisfied(source: ndarray, of: dtype) -> bool:
    """Whether the array has the dtype that is asked for, which may leave its length or unit open."""
    return source.dtype == of or (source.dtype.kind == of.kind and (not of.itemsize or of._unit == "generic"))


def in_order(source: ndarray, of: dtype, order: str | None) -> ndarray:
    """Makes a copy with the layout that `order` asks for."""
    if order not in ("C", "F", "A", "K", None):
        raise ValueError(f"order must be one of 'C', 'F', 'A', or 'K' (got {order!r})")
    if order == "F" or (order != "C" and source._strides is not None and is_fortran(source)):
        made = transposed(cast(transposed(source), of))
        made.base = None
        return made
    return cast(source, of)


def array(
    object: Any,
    dtype: Any = None,
    *,
    copy: bool | None = True,
    order: str | None = "K",
    subok: bool = False,
    ndmin: int = 0,
    ndmax: int | None = None,
    like: Any = None,
) -> ndarray:
    if ndmax is not None:
        raise Unsupported("numpy.array(ndmax=...)")
    of = None if dtype is None else as_dtype(dtype)
    if order == "K" and not ndmin and copy:
        if type(object) is list or type(object) is tuple:
            return _convert(object, of)
        if type(object) is ndarray and of is None and object._strides is None:
            return copy_of(object)
    return _array(object, of, copy, order, subok, ndmin)


def _array(source: Any, of: dtype | None, copy: bool | None, order: str | None, subok: bool, ndmin: int) -> ndarray:
    source = _own_array(source)
    is_new = not isinstance(source, ndarray)
    made = _convert(source, of) if is_new else source if subok else plain(source)
    if of is None or is_new or is_satisfied(made, of):
        of = made.dtype
    is_laid_out = made._strides is None if order == "C" else order != "F" or is_fortran(made)
    if copy is False and (is_new or of is not made.dtype or not is_laid_out):
        raise ValueError("Unable to avoid copy while creating an array as requested.")
    if (copy and not is_new) or of is not made.dtype or not is_laid_out:
        made = like(made, in_order(made, of, order))
    return made if len(made.shape) >= ndmin else made[(None,) * (ndmin - len(made.shape))]


def asarray(
    a: Any,
    dtype: Any = None,
    order: str | None = None,
    *,
    copy: bool | None = None,
    device: Any = None,
    like: Any = None,
) -> ndarray:
    of = None if dtype is None else as_dtype(dtype)
    if order is None and copy is None:
        if type(a) is ndarray and (of is None or of is a.dtype):
            return a
        if type(a) is list or type(a) is float or type(a) is int:
            return _convert(a, of)
    return _array(a, of, copy, order, False, 0)


def asanyarray(a: Any, dtype: Any = None, order: str | None = None, *, copy: bool | None = None) -> ndarray:
    if dtype is None and order is None and copy is None and isinstance(a, ndarray):
        return a
    return _array(a, None if dtype is None else as_dtype(dtype), copy, order, True, 0)


def ascontiguousarray(a: Any, dtype: Any = None) -> ndarray:
    return array(a, dtype, copy=None, order="C", ndmin=1)


def asfortranarray(a: Any, dtype: Any = None) -> ndarray:
    return array(a, dtype, copy=None, order="F", ndmin=1)


def require(a: Any, dtype: Any = None, requirements: Any = None) -> ndarray:
    wanted = {name[0].upper() for name in requirements or ()}
    order = "F" if "F" in wanted else "C" if "C" in wanted else "A"
    made = array(a, dtype, copy=None, order=order, subok="E" not in wanted)
    return (
        made.copy(order) if ("W" in wanted and made._offset < 0) or ("O" in wanted and made.base is not None) else made
    )


def asarray_chkfinite(a: Any, dtype: Any = None, order: str | None = None) -> ndarray:
    made = asarray(a, dtype, order)
    if made.dtype.kind in "fc" and not all([abs(value) < float("inf") for value in values_of(made)]):
        raise ValueError("array must not contain infs or NaNs")
    return made


def copy(a: Any, order: str = "K", subok: bool = False) -> ndarray:
    return _array(a, None, True, order, subok, 0)
