"""Sums, extremes, means and the like, as functions and as methods. Several have the names of builtins."""

from __future__ import annotations

from _numpy import accumulate_along, element_count, reduce_along
from _runtime import MISSING, Any, Callable, define

from .._release import RELEASE
from .classes import BOOL, FLOAT16, FLOAT32, FLOAT64, INT64, OBJECT, generic, native_function, native_method, ndarray
from .conversion import asanyarray, asarray
from .elements import as_type, flattened, from_values, reshaped, single, values_of
from .errors import checked_axes, checked_axis, warn
from .layout import moved, product, stretched, view_of
from .ufunc import COUNT_NONZERO, FOLD, MEAN, PLACE_OF_LARGEST, PLACE_OF_SMALLEST, delivered, ufunc, wrapped
from .ufuncs import UFUNCS

_add, _sqrt = UFUNCS["add"], UFUNCS["sqrt"]
FUNCTIONS = {}


def _with_axis_kept(result: Any, array: ndarray, axis: int | None) -> Any:
    if not array.shape:
        return result
    shape = [1] * len(array.shape) if axis is None else list(array.shape)
    if axis is not None:
        shape[axis] = 1
    return view_of(asarray(result), tuple(shape), None)


def _publish(name: str, method: Callable, is_native: bool = False) -> None:
    """Makes a method of arrays, and the function that calls it, or another object's method of the same name."""

    def function(a: Any, axis: Any = None, *more: Any, **keywords: Any) -> Any:
        if type(a) is ndarray:
            return method(a, axis, *more, **keywords) if more or keywords else method(a, axis)
        if not isinstance(a, generic) and (own := getattr(a, name, None)) is not None:
            if name in ("var", "std") and len(more) < 3:
                keywords.setdefault("ddof", 0)  # The object's own default may differ, as that of pandas does.
            return own(axis, *more, **keywords) if more else own(axis=axis, **keywords)
        return method(asarray(a), axis, *more, **keywords)

    function.__name__ = function.__qualname__ = method.__name__ = name
    FUNCTIONS[name] = native_function(name)(function) if is_native else function
    define(ndarray, name, native_method(name)(method) if is_native else method)


def _folding(function: ufunc, takes_dtype: bool) -> Callable:
    operation = function._operation

    def with_dtype(
        self: ndarray,
        axis: Any = None,
        dtype: Any = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = MISSING,
        where: Any = True,
    ) -> Any:
        if type(self) is ndarray and dtype is None and out is None and initial is MISSING and where is True:
            if (result := reduce_along(FOLD, operation, self, axis)) is not None:
                return _with_axis_kept(result, self, axis) if keepdims else result
        if self.dtype is OBJECT and function.__name__.startswith("logical"):
            dtype = BOOL
        return function.reduce(self, axis, dtype, out, keepdims, initial, where)

    def without_dtype(
        self: ndarray,
        axis: Any = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = MISSING,
        where: Any = True,
    ) -> Any:
        return with_dtype(self, axis, None, out, keepdims, initial, where)

    return with_dtype if takes_dtype else without_dtype


def _count(array: ndarray, axis: Any, keepdims: bool, where: Any) -> Any:
    if where is not True:
        return _add.reduce(stretched(asarray(where, BOOL), array.shape), axis, None, None, keepdims)
    if axis is None:
        return element_count(array)
    return product([array.shape[each] for each in checked_axes(axis, len(array.shape))])


def _divided(total: Any, count: Any) -> Any:
    """Divides a sum, and keeps its type unless that is an integer."""
    result = total / count
    is_inexact = isinstance(total, (ndarray, generic)) and total.dtype.kind in "fc"
    return result.astype(total.dtype) if is_inexact and result.dtype is not total.dtype else result


def _mean(
    self: ndarray, axis: Any = None, dtype: Any = None, out: Any = None, keepdims: bool = False, *, where: Any = True
) -> Any:
    if type(self) is ndarray and dtype is None and out is None and where is True:
        if (result := reduce_along(MEAN, 0, self, axis)) is not None:
            return _with_axis_kept(result, self, axis) if keepdims else result
    count = _count(self, axis, keepdims, where)
    if type(count) is int and not count:
        warn("Mean of empty slice")
    of = FLOAT64 if self.dtype.kind in "biu" else FLOAT32 if self.dtype is FLOAT16 else None
    total = _add.reduce(self, axis, of if dtype is None else dtype, None, keepdims, MISSING, where)
    result = _divided(total, INT64.type(count) if self.dtype is OBJECT and type(count) is int else count)
    if dtype is not None or self.dtype is FLOAT16:
        result = result.astype(self.dtype if dtype is None else dtype)
    return delivered(result, out)


def _variance(
    self: ndarray,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
    mean: Any = None,
    correction: float | None = None,
) -> Any:
    ddof = ddof if correction is None else correction
    if type(self) is ndarray and self.dtype is FLOAT64 and dtype is None and where is True and mean is None:
        centre = reduce_along(MEAN, 0, self, axis)
        if centre is not None and (count := element_count(self) if axis is None else self.shape[axis]) > ddof:
            gaps = self - (centre if not axis else _with_axis_kept(centre, self, axis))
            gaps *= gaps
            result = reduce_along(FOLD, _add._operation, asarray(gaps), axis) / (count - ddof)
            return delivered(_with_axis_kept(result, self, axis) if keepdims else result, out)
    freedom = _count(self, axis, keepdims, where) - ddof
    if asarray(freedom <= 0).any():
        warn("Degrees of freedom <= 0 for slice")
    dtype = FLOAT64 if dtype is None and self.dtype.kind in "biu" else dtype
    array = asarray(self)
    if mean is None:
        mean = _divided(_add.reduce(array, axis, dtype, None, True, MISSING, where), _count(array, axis, True, where))
        mean = mean if dtype is None else mean.astype(dtype)
    gaps = asarray(array - mean)
    squares = gaps.real * gaps.real + gaps.imag * gaps.imag if gaps.dtype.kind == "c" else gaps * gaps
    total = _add.reduce(squares, axis, dtype, None, keepdims, MISSING, where)
    result = _divided(total, UFUNCS["maximum"](freedom, 0))
    result = result if dtype is None else result.astype(dtype)
    return wrapped(result, (self,)) if out is None else delivered(result, out)


def _deviation(self: ndarray, axis: Any = None, dtype: Any = None, out: Any = None, *more: Any, **keywords: Any) -> Any:
    result = _sqrt(_variance(self, axis, dtype, None, *more, **keywords))
    return delivered(result if dtype is None else result.astype(dtype), out)


def _place_of(name: str, reduction: int, choose: Callable) -> Callable:
    def find(self: ndarray, axis: Any = None, out: Any = None, *, keepdims: bool = False) -> Any:
        if (result := reduce_along(reduction, 0, self, axis)) is None:
            axis = None if axis is None or not self.shape else checked_axis(axis, len(self.shape))
            rows = flattened(self) if axis is None else moved(self, axis, len(self.shape) - 1)
            if not (length := rows.shape[-1]):
                raise ValueError(f"attempt to get {name} of an empty sequence")
            keys = values_of(rows) if rows.dtype.kind not in "Mm" else values_of(as_type(rows, INT64))
            keys = [(key.real, key.imag) for key in keys] if rows.dtype.kind == "c" else keys
            places = [
                choose(range(row, row + length), key=keys.__getitem__) - row for row in range(0, len(keys), length)
            ]
            result = single(from_values(places, INT64, rows.shape[:-1]))
        return delivered(_with_axis_kept(result, self, axis) if keepdims else result, out)

    return find


def _running(function: ufunc) -> Callable:
    def accumulate(self: ndarray, axis: Any = None, dtype: Any = None, out: Any = None) -> Any:
        if axis is None or not self.shape:
            self, axis = flattened(self), axis or 0
        if type(self) is ndarray and dtype is None and out is None:
            if (made := accumulate_along(function._operation, self, axis)) is not None:
                return made
        return function.accumulate(self, axis, dtype, out)

    return accumulate


for _name, _same in ("sum", "add"), ("prod", "multiply"):
    _publish(_name, _folding(UFUNCS[_same], True), True)
    _publish(f"cum{_name}", _running(UFUNCS[_same]))
for _name, _same in ("max", "maximum"), ("min", "minimum"), ("any", "logical_or"), ("all", "logical_and"):
    _publish(_name, _folding(UFUNCS[_same], False), True)
_publish("argmax", _place_of("argmax", PLACE_OF_LARGEST, max), True)
_publish("argmin", _place_of("argmin", PLACE_OF_SMALLEST, min), True)
_publish("mean", _mean, True)
_publish("var", _variance)
_publish("std", _deviation)


def ptp(a: Any, axis: Any = None, out: Any = None, keepdims: bool = False) -> Any:
    a = asanyarray(a)
    return delivered(a.max(axis, keepdims=keepdims) - a.min(axis, keepdims=keepdims), out)


def count_nonzero(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    a = asarray(a)
    if keepdims or (count := reduce_along(COUNT_NONZERO, 0, a, axis)) is None:
        count = as_type(a, BOOL).sum(axis, keepdims=keepdims)
    return count if RELEASE >= (2, 3) or keepdims or axis is not None else int(count)


def _cumulative(function: ufunc) -> Callable:
    def accumulate(
        x: Any, /, *, axis: Any = None, dtype: Any = None, out: Any = None, include_initial: bool = False
    ) -> Any:
        x = asarray(x)
        if axis is None and len(x.shape) > 1:
            raise ValueError("For arrays which have more than one dimension ``axis`` argument is required.")
        x = reshaped(x, x.shape or 1)
        axis = checked_axis(axis or 0, len(x.shape))
        if include_initial:
            longer = function._filled(
                (*x.shape[:axis], x.shape[axis] + 1, *x.shape[axis + 1 :]), x.dtype, function.identity
            )
            moved(longer, axis, 0)[1:] = moved(x, axis, 0)
            x = longer
        return function.accumulate(x, axis, dtype, out)

    return accumulate


FUNCTIONS |= {"amax": FUNCTIONS["max"], "amin": FUNCTIONS["min"], "ptp": ptp, "count_nonzero": count_nonzero}
FUNCTIONS |= {"cumulative_sum": _cumulative(_add), "cumulative_prod": _cumulative(UFUNCS["multiply"])}
