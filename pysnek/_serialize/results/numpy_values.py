"""Makes NumPy's arrays, scalars and dtypes from a task's: see patches/packages/numpy/_core/classes.py.

The native decoder makes most plain arrays and scalars of real numbers itself, with real_array() and REAL_SCALARS.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from pysnek._base.errors import ResultError

_REALS = tuple(map(np.dtype, "?bBhHiIlLefd"))  # in the order of Element in core_cu/objects/arrays/numpy.h
REAL_SCALARS = tuple(dtype.type for dtype in _REALS)
_MOST_REPEATS = 1 << 24  # of the elements of a broadcast view, which cost its task nothing
_LONGEST_TEXTS = 1 << 30  # in bytes. A task's strings are not padded.


def real_array(element: int, shape: tuple[int, ...], data: bytearray) -> Any:
    return np.ndarray(shape, _REALS[element], data).copy()


def _checked(value: Any, *kinds: type) -> Any:
    if not isinstance(value, kinds):
        raise TypeError(f"a part of a NumPy value is of type {type(value).__name__}")
    return value


def _elements(storage: Any, dtype: np.dtype[Any]) -> Any:
    """All the elements of a storage, along one axis."""
    if type(storage) is int:
        raise ResultError("a bound array, or a view of one, cannot leave its task: return its copy()")
    if dtype.kind not in "OUSV":
        data = _checked(storage, bytearray, bytes)
        return np.frombuffer(data, dtype, len(data) // dtype.itemsize)
    if dtype.names is None:
        if len(_checked(storage, list)) * dtype.itemsize > _LONGEST_TEXTS:
            raise ValueError("an array of text is too large")
        return np.fromiter(storage if dtype.kind == "O" else [_checked(text, str, bytes) for text in storage], dtype)
    fields = [dtype[name] for name in dtype.names]
    columns = [_elements(part, field.base) for part, field in zip(_checked(storage, tuple), fields, strict=True)]
    columns = [column.reshape(-1, *field.shape) for column, field in zip(columns, fields, strict=True)]
    records = np.empty(min(map(len, columns)), dtype)
    for name, column in zip(dtype.names, columns, strict=True):
        records[name] = column
    return records


def _make_array(_: Any, cls: Any, state: dict[str, Any]) -> Any:
    state.pop("base", None)
    elements = _elements(state.pop("_storage"), _checked(state.pop("dtype"), np.dtype))
    shape = [_checked(length, int) for length in _checked(state.pop("shape"), tuple)]
    dense = tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape[:64])))
    strides = [_checked(stride, int) for stride in _checked(state.pop("_strides") or dense, tuple)]
    offset = max(offset := _checked(state.pop("_offset"), int), ~offset)
    reaches = [(length - 1) * stride for length, stride in zip(shape, strides, strict=True)]
    lowest, highest = (offset + sum(end(reach, 0) for reach in reaches) for end in (min, max))
    if 0 not in shape and (lowest < 0 or highest >= len(elements)):
        raise ValueError("an array's elements do not lie within its memory")
    if math.prod(shape) > len(elements) + _MOST_REPEATS:
        raise ValueError("a broadcast array is too large")
    view = np.lib.stride_tricks.as_strided(elements[offset:], shape, [stride * elements.itemsize for stride in strides])
    return view.copy() if cls is np.ndarray else view.copy().view(cls)


def _make_dtype(_: Any, __: Any, state: dict[str, Any]) -> Any:
    kind, size, name = _checked(state["kind"], str), _checked(state["itemsize"], int), _checked(state["name"], str)
    fields, repeated = state["fields"], state["subdtype"]
    state.clear()
    if fields is not None:
        made = np.dtype([(key, _checked(field[0], np.dtype)) for key, field in _checked(fields, dict).items()])
        return np.dtype((np.record, made)) if name.startswith("record") else made
    if repeated is not None:
        return np.dtype((_checked(repeated[0], np.dtype), _checked(repeated[1], tuple)))
    return np.dtype(f"{kind}{size // 4 if kind == 'U' else size}" if kind in ("U", "S") else name[:30])


def _make_number(base: Any, _: Any, state: dict[str, Any]) -> Any:
    state.pop("dtype", None)
    if "_real_" in state:
        return base(complex(_checked(state.pop("_real_"), float), _checked(state.pop("_imag_"), float)))
    return base(_checked(state.pop("_value"), int, float, complex))


def _make_time(base: Any, _: Any, state: dict[str, Any]) -> Any:
    ticks, unit = _checked(state.pop("_ticks"), int), _checked(state.pop("_unit"), str)
    return base("NaT" if ticks == -(2**63) else ticks, unit)


def _make_record(_: Any, __: Any, state: dict[str, Any]) -> Any:
    return _checked(state.pop("_array"), np.ndarray)[()]


def _make_masked_array(base: Any, _: Any, state: dict[str, Any]) -> Any:
    data, mask = _checked(state.pop("data"), np.ndarray), _checked(state.pop("_mask"), np.ndarray, np.bool_)
    fill_value = state.pop("_fill_value")
    return np.ma.masked if base is type(np.ma.masked) else base(data, mask, fill_value=fill_value)


def _make_poly1d(_: Any, __: Any, state: dict[str, Any]) -> Any:
    return np.poly1d(_checked(state.pop("coeffs"), np.ndarray), variable=_checked(state.pop("variable"), str))


def _make_polynomial(base: Any, _: Any, state: dict[str, Any]) -> Any:
    arrays = {name: _checked(state.pop(name), np.ndarray) for name in ("coef", "domain", "window") if name in state}
    return base(**arrays, symbol=_checked(state.pop("symbol"), str))


_POLYNOMIALS = """polynomial.Polynomial chebyshev.Chebyshev legendre.Legendre laguerre.Laguerre hermite.Hermite
    hermite_e.HermiteE""".split()
_Maker = Callable[[Any, Any, dict[str, Any]], Any]
# Tasks have NumPy 2's names for these classes, and NumPy 1 has others.
NAMES_IN_NUMPY = {
    name: f"{cls.__module__}.{cls.__name__}"
    for name, cls in {"numpy.bool": np.bool_, "numpy.rec.recarray": np.recarray}.items()
}
NUMPY_MAKERS: dict[str, _Maker] = {
    **{f"numpy.{cls.__name__}": _make_number for cls in (*REAL_SCALARS, np.complex64, np.complex128)},
    **dict.fromkeys(["numpy.datetime64", "numpy.timedelta64"], _make_time),
    **dict.fromkeys(["numpy.void", "numpy.record"], _make_record),
    **dict.fromkeys(["numpy.ndarray", "numpy.matrix", NAMES_IN_NUMPY["numpy.rec.recarray"]], _make_array),
    # MaskedArray's module depends on the release.
    **{f"numpy.ma.{name}": _make_masked_array for name in ("MaskedArray", "core.MaskedArray", "core.MaskedConstant")},
    "numpy.dtype": _make_dtype,
    "numpy.poly1d": _make_poly1d,
    **{f"numpy.polynomial.{name}": _make_polynomial for name in _POLYNOMIALS},
}
NEEDED_FOR_NUMPY: dict[type, frozenset[str]] = {
    np.ndarray: frozenset({"_storage", "dtype", "_offset", "shape", "_strides"}),
    np.dtype: frozenset({"kind", "itemsize", "name", "fields", "subdtype"}),
}
OTHER_NUMPY_CLASSES = [
    f"numpy.{name}"
    for name in """generic number integer signedinteger unsignedinteger inexact floating complexfloating flexible
    character object_ str_ bytes_ exceptions.AxisError exceptions.DTypePromotionError linalg.LinAlgError""".split()
]
