"""Making arrays from shapes, ranges, iterables and bytes."""

from __future__ import annotations

import math

from _numpy import assign, progression, transposed, zeroed
from _runtime import Any, Callable, Unsupported, as_index

from .classes import FLOAT64, INT64, OBJECT, UINT64, dtype, generic, ndarray
from .conversion import asanyarray, asarray
from .dtypes import as_dtype, result_type
from .elements import as_type, cast, from_values, store
from .errors import checked_axis
from .layout import allocate, as_shape, assemble, is_fortran, like, moved, view_of
from .memory import decoded_records
from .ufuncs import UFUNCS

__all__ = """arange empty empty_like eye frombuffer fromfunction fromiter fromstring full full_like geomspace identity
    indices linspace logspace ones ones_like tri zeros zeros_like""".split()


def empty(shape: Any, dtype: Any = None, order: str = "C", *, device: Any = None, like: Any = None) -> ndarray:
    of = FLOAT64 if dtype is None else as_dtype(dtype)
    if of.kind in "US" and not of.itemsize:
        of = as_dtype(f"{of.kind}1")
    if order != "F":
        return allocate(shape, of)
    made = transposed(allocate(as_shape(shape)[::-1], of))
    made.base = None
    return made


def zeros(shape: Any, dtype: Any = None, order: str = "C", *, device: Any = None, like: Any = None) -> ndarray:
    of = FLOAT64 if dtype is None else as_dtype(dtype)
    if order == "C" and of.kind in "fibuc" and (made := zeroed(shape, of)) is not None:
        return made
    made = empty(shape, dtype, order)
    if made.dtype is OBJECT:
        made[...] = 0
    return made


def _filled(made: ndarray, value: Any) -> ndarray:
    if not (type(value) in (int, float, bool) and assign(made, value)):
        store(made, asarray(value, made.dtype if type(value) is int else None))
    return made


def ones(shape: Any, dtype: Any = None, order: str = "C", *, device: Any = None, like: Any = None) -> ndarray:
    return _filled(empty(shape, dtype, order), 1)


def full(shape: Any, fill_value: Any, dtype: Any = None, order: str = "C", *, device: Any = None) -> ndarray:
    if dtype is None:
        dtype = FLOAT64 if type(fill_value) is float else asarray(fill_value).dtype
    return _filled(empty(shape, dtype, order), fill_value)


def _alike(make: Callable, a: Any, dtype: Any, order: str, subok: bool, shape: Any) -> ndarray:
    a = asanyarray(a)
    if order != "C" and order != "F":
        order = "F" if a._strides is not None and is_fortran(a) else "C"
    made = make(a.shape if shape is None else shape, a.dtype if dtype is None else dtype, order)
    return like(a, made) if subok else made


def empty_like(prototype: Any, dtype: Any = None, order: str = "K", subok: bool = True, shape: Any = None) -> ndarray:
    return _alike(empty, prototype, dtype, order, subok, shape)


def zeros_like(a: Any, dtype: Any = None, order: str = "K", subok: bool = True, shape: Any = None) -> ndarray:
    return _alike(zeros, a, dtype, order, subok, shape)


def ones_like(a: Any, dtype: Any = None, order: str = "K", subok: bool = True, shape: Any = None) -> ndarray:
    return _alike(ones, a, dtype, order, subok, shape)


def full_like(
    a: Any, fill_value: Any, dtype: Any = None, order: str = "K", subok: bool = True, shape: Any = None
) -> ndarray:
    return _filled(_alike(empty, a, dtype, order, subok, shape), fill_value)


def _time_range(start: Any, stop: Any, step: Any, of: dtype | None) -> ndarray:
    ends = asarray([start, stop if start != 0 and type(stop) is not int else start], of)
    is_length = ends.dtype.kind == "M" and (type(stop) is int or asarray(stop).dtype.kind == "m")
    ends = asarray([ends[0], ends[0] + stop]) if is_length else asarray([start, stop], of)
    step = asarray(step, "m8")
    of = result_type(ends, step) if of is None or of._unit == "generic" else of
    first, last = cast(cast(ends, of), INT64).tolist()
    return cast(arange(first, last, int(cast(cast(step, as_dtype(f"m8[{of._unit}]")), INT64))), of)


_PYTHON_TYPES = {int: int, float: float, INT64.type: int, FLOAT64.type: float}


def arange(start: Any = None, stop: Any = None, step: Any = None, dtype: Any = None, *, like: Any = None) -> ndarray:
    if stop is None or start is None:
        start, stop = 0, stop if start is None else start
    step = 1 if step is None else step
    of = None if dtype is None else as_dtype(dtype)
    if type(start) is type(stop) is type(step) is int and (of is None or of is INT64):
        if step and (made := progression(max(0, -((start - stop) // step)), INT64, start, step)) is not None:
            return made
    elif type(start) in _PYTHON_TYPES and type(stop) in _PYTHON_TYPES and type(step) in _PYTHON_TYPES:
        if {type(start), type(stop), type(step)} - {int, float}:
            return arange(*[_PYTHON_TYPES[type(each)](each) for each in (start, stop, step)], dtype)
        if (of is None or of is FLOAT64) and step and 1 < (count := (stop - start) / step) < 1e8:
            return progression(math.ceil(count), FLOAT64, float(start), float(start + step) - start)
    given = [asarray(each) for each in (start, stop, step)]
    if any(each.dtype.kind in "Mm" for each in given) or (of is not None and of.kind in "Mm"):
        return _time_range(start, stop, step, of)
    of = result_type(INT64, *given) if of is None else of
    start, stop, step = (each.item() for each in given)
    if not math.isfinite(count := (stop - start) / step):
        raise ValueError("Maximum allowed size exceeded" if count == count else "arange: cannot compute length")
    count = max(0, math.ceil(count))
    if of.kind not in "iuf":
        return from_values([start + index * step for index in range(count)], of)
    first, second = from_values([start, start + step if count > 1 else start], of).tolist()
    wide = FLOAT64 if of.kind == "f" else UINT64 if of is UINT64 else INT64
    if (made := progression(count, wide, first, second - first)) is None:
        raise MemoryError("an array may have at most 2 GB")
    if of.kind == "f" and of is not wide:
        return as_type(arange(count), of) * (of.type(second) - first) + first
    return as_type(made, of)


def linspace(
    start: Any, stop: Any, num: int = 50, endpoint: bool = True, retstep: bool = False, dtype: Any = None, axis: int = 0
) -> Any:
    if (num := as_index(num)) < 0:
        raise ValueError(f"Number of samples, {num}, must be non-negative.")
    made, gaps = progression(num, FLOAT64, 0, 1), num - 1 if endpoint else num
    if type(start) in (int, float) and type(stop) in (int, float):
        span = FLOAT64.type(stop) - start
    else:
        start, stop = (each if type(each) in (int, float, complex) else asarray(each) for each in (start, stop))
        of = result_type(start, stop, 1.0)
        span = asarray(stop, of) - asarray(start, of)
        made = view_of(as_type(made, of), (num,) + (1,) * span.ndim, None)
    step = span / gaps if gaps > 0 else math.nan
    if gaps > 0 and (step.all() if span.shape else step):
        made = made * step + start
    else:
        made = made / max(gaps, 1) * span + start
    if endpoint and num > 1:
        made[-1] = stop
    if axis:
        made = moved(made, 0, checked_axis(axis, len(made.shape)))
    if dtype is not None:
        made = as_type(UFUNCS["floor"](made) if as_dtype(dtype).kind in "iu" else made, as_dtype(dtype))
    return (made, step) if retstep else made


def logspace(
    start: Any, stop: Any, num: int = 50, endpoint: bool = True, base: Any = 10.0, dtype: Any = None, axis: int = 0
) -> ndarray:
    made = UFUNCS["power"](base, linspace(start, stop, num, endpoint))
    return asarray(moved(made, 0, checked_axis(axis, len(made.shape))), dtype)


def geomspace(start: Any, stop: Any, num: int = 50, endpoint: bool = True, dtype: Any = None, axis: int = 0) -> ndarray:
    start, stop = asarray(start), asarray(stop)
    if (start == 0).any() or (stop == 0).any():
        raise ValueError("Geometric sequence cannot include zero")
    of = result_type(start, stop, FLOAT64)
    sign, log = UFUNCS["sign"](as_type(start, of)), UFUNCS["log10"]
    start, stop = start / sign, stop / sign
    made = logspace(log(start), log(stop), num, endpoint)
    made[:1] = start
    if num > 1 and endpoint:
        made[-1] = stop
    return asarray(moved(made * sign, 0, checked_axis(axis, len(made.shape))), dtype)


def eye(N: int, M: int | None = None, k: int = 0, dtype: Any = None, order: str = "C") -> ndarray:
    made = zeros((N, N if M is None else M), dtype)
    rows, columns = made.shape
    if (count := min(rows + min(k, 0), columns - max(k, 0))) > 0:
        _filled(view_of(made, (count,), (columns + 1,), k if k >= 0 else -k * columns), 1)
    return made if order == "C" else made.copy(order)


def identity(n: int, dtype: Any = None) -> ndarray:
    return eye(n, n, 0, dtype)


def tri(N: int, M: int | None = None, k: int = 0, dtype: Any = None) -> ndarray:
    return as_type(arange(N)[:, None] >= arange(-k, (N if M is None else M) - k), as_dtype(dtype))


def indices(dimensions: Any, dtype: Any = int, sparse: bool = False) -> Any:
    shape = tuple(dimensions)
    lines = [
        view_of(arange(length, dtype=dtype), (1,) * axis + (length,) + (1,) * (len(shape) - axis - 1), None)
        for axis, length in enumerate(shape)
    ]
    if sparse:
        return tuple(lines)
    made = empty((len(shape), *shape), dtype)
    for axis, line in enumerate(lines):
        made[axis] = line
    return made


def fromfunction(function: Callable, shape: Any, *, dtype: Any = float, **keywords: Any) -> Any:
    return function(*indices(shape, dtype), **keywords)


def fromiter(iter: Any, dtype: Any, count: int = -1) -> ndarray:
    of, values = (
        as_dtype(dtype),
        list(iter) if count < 0 else [pair[1] for pair in zip(range(count), iter, strict=False)],
    )
    if not of.itemsize:
        raise ValueError("Must specify length when using variable-size data-type.")
    if len(values) < count:
        raise ValueError(f"iterator too short: Expected {count} but iterator had only {len(values)} items.")
    return from_values(values, of) if of.subdtype is None else asarray(values, of.base).reshape(-1, *of.shape)


def fromstring(string: Any, dtype: Any = float, count: int = -1, *, sep: str = "") -> ndarray:
    if not sep:
        raise ValueError("The binary mode of fromstring is removed, use frombuffer instead")
    text = string.decode() if isinstance(string, bytes) else string
    words = [word for word in text.split(sep.strip() or None) if word.strip()]
    return from_values(words if count < 0 else words[:count], as_dtype(dtype))


def frombuffer(buffer: Any, dtype: Any = float, count: int = -1, offset: int = 0) -> ndarray:
    """Shares the memory of a bytearray. Any other buffer is copied, and the copy is read-only."""
    of = as_dtype(dtype)
    if of.hasobject or not of.itemsize:
        raise ValueError(
            "cannot create an OBJECT array from memory buffer" if of.itemsize else "itemsize cannot be zero in type"
        )
    data = (
        buffer
        if type(buffer) is bytearray
        else buffer.tobytes()
        if isinstance(buffer, (ndarray, generic))
        else bytes(memoryview(buffer))
    )
    if not 0 <= offset <= len(data):
        raise ValueError(f"offset must be non-negative and no greater than buffer length ({len(data)})")
    room, rest = divmod(len(data) - offset, of.itemsize)
    if count > room or (count < 0 and rest):
        raise ValueError(
            "buffer is smaller than requested size" if count > 0 else "buffer size must be a multiple of element size"
        )
    count = room if count < 0 else count
    if of.kind in "USV":
        made = decoded_records(bytes(data[offset : offset + count * of.itemsize]), of)
        return assemble(ndarray, made._storage, made.dtype, -1, made.shape, None, buffer)
    if type(data) is not bytearray:
        return assemble(ndarray, bytearray(data[offset:]), of, -1, (count,), None, buffer)
    if offset % of.itemsize:
        raise Unsupported("numpy.frombuffer of a bytearray at an offset that is not a whole number of elements")
    return assemble(ndarray, data, of, offset // of.itemsize, (count,), None, buffer)
