"""The operators of Series, and NumPy's ufuncs on one. Two Series are first aligned by their labels."""

from __future__ import annotations

import operator
from datetime import datetime, timedelta

import numpy as np
from _runtime import Any, Callable, Unsupported

from .._missing import NA, NaT, is_missing
from .._times.timedelta import Timedelta
from .._times.timestamp import Timestamp
from .cells import OBJECT, NamedDtype, inferred, is_time, missing_for, missing_in, objects
from .index import is_list_like, make_index
from .series import Series, make_series

_COMPARISONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
_ARITHMETIC = {name: getattr(operator, name) for name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow")}
_LOGIC = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}
_OPERATORS = _COMPARISONS | _ARITHMETIC | _LOGIC
_UFUNCS = """equal not_equal less less_equal greater greater_equal add subtract multiply divide floor_divide remainder
    power bitwise_and bitwise_or bitwise_xor"""
_OPERATOR_OF_UFUNC = dict(zip(_UFUNCS.split(), _OPERATORS, strict=True))


def aligned(left: Series, right: Series) -> tuple[Series, Series]:
    if left._index.equals(right._index):
        return left, right
    if not left._index.is_unique or not right._index.is_unique:
        raise Unsupported("arithmetic on two pandas Series whose labels differ and repeat")
    index = make_index(sorted({*left._index, *right._index}))
    return left.reindex(index), right.reindex(index)


def _example(values: list, kind: str | None) -> Any:
    """A value that is not missing, which shows the dtype of a result even if all of that is."""
    if is_time(kind):
        unit, _, zone = kind.partition("[")[2].removesuffix("]").partition(", ")
        return (Timestamp(0, tz=zone or None) if kind[0] == "d" else Timedelta(days=1)).as_unit(unit)
    return next((value for value in values if not is_missing(value)), NaT)


def _on_objects(name: str, operation: Callable, left: list, right: list, kinds: list) -> tuple:
    """A missing value is unequal to everything, and makes any other result missing."""
    is_masked = any([kind not in (None, "str", "category") and not is_time(kind) for kind in kinds])
    if "category" in kinds and name not in ("eq", "ne"):
        raise Unsupported("arithmetic or ordering on a categorical pandas Series")
    missing = NA if is_masked else name == "ne" if name in _COMPARISONS else False if name in _LOGIC else np.nan
    pairs, heeds_na = zip(left, right, strict=True), is_masked and name in _LOGIC
    results = [missing if (is_missing(a) or is_missing(b)) and not heeds_na else operation(a, b) for a, b in pairs]
    if is_masked:
        present = inferred([each for each in results if each is not NA] or [True if name in _COMPARISONS else 0])
        kind = "string" if present[1] else {"b": "boolean", "f": "Float64"}.get(present[0].dtype.kind, "Int64")
        return objects(results), kind
    if name not in _ARITHMETIC:
        return np.array(results, bool), None
    if any(map(is_time, kinds)) and all(map(is_missing, results)):
        kind = inferred([operation(*map(_example, (left, right), kinds))])[1]
        return np.full(len(results), missing_for(kind), OBJECT if kind else float), kind
    return inferred(results) if any(kinds) else (objects(results), None)


def _on_numbers(name: str, operation: Callable, left: Any, right: Any) -> np.ndarray:
    """Unlike NumPy, pandas gives floats where an int is divided by zero."""
    with np.errstate(all="ignore"):
        result = operation(left, right)
        if name in ("floordiv", "mod") and result.dtype.kind in "iu" and np.any(is_zero := right == 0):
            return np.where(is_zero, left / right if name == "floordiv" else np.nan, result)
    return result


def _operand(series: Series, other: Any) -> tuple:
    """The other operand as an array or a single value, and its kind."""
    if isinstance(other, Series):
        return other._array(), other._kind
    if not is_list_like(other):
        if isinstance(other, str) and is_time(series._kind):
            other = (Timestamp if series._kind[0] == "d" else Timedelta)(other)
        return other.item() if isinstance(other, (np.integer, np.floating)) else other, None
    array, kind = (
        (other, None) if isinstance(other, np.ndarray) and other.dtype.kind in "biufc" else inferred(list(other))
    )
    if array.shape not in (series.shape, (1,)):
        raise ValueError(f"Lengths must match, but are {len(series)} and {len(array)}")
    return np.broadcast_to(array, series.shape), kind if kind != "str" else None


def _combined(name: str, operation: Callable, series: Series, other: Any, is_reflected: bool) -> Series:
    label = series.name
    if isinstance(other, Series):
        if name in _COMPARISONS and not series._index.equals(other._index):
            raise ValueError("two Series need the same labels to be compared")
        label = label if label == other.name else None
        series, other = aligned(series, other)
    left, (right, kind) = series._array(), _operand(series, other)
    is_array = isinstance(right, np.ndarray)
    is_numeric = (
        right.dtype is not OBJECT if is_array else isinstance(right, (int, float, complex, np.number, np.bool_))
    )
    if left.dtype is not OBJECT and is_numeric:
        cells = _on_numbers(name, operation, *((right, left) if is_reflected else (left, right))), None
    else:
        if is_time(series._kind) and isinstance(right, (datetime, timedelta)):
            kind = inferred([right])[1]
        elif is_time(series._kind) and right is NaT:
            kind = "timedelta64[s]" if name == "add" else series._kind
        sides = [(left.tolist(), series._kind), (right.tolist() if is_array else [right] * len(left), kind)]
        (left, left_kind), (right, right_kind) = sides[::-1] if is_reflected else sides
        cells = _on_objects(name, operation, left, right, [left_kind, right_kind])
    return make_series(*cells, series._index, label)


def _operator(name: str, operation: Callable, is_reflected: bool) -> Callable:
    def operate(self: Series, other: Any) -> Any:
        if type(other).__name__ == "DataFrame":
            raise Unsupported("arithmetic on a pandas DataFrame; use its columns, or to_numpy()")
        return _combined(name, operation, self, other, is_reflected)

    return operate


def _in_place(operate: Callable) -> Callable:
    def update(self: Series, other: Any) -> Series:
        result = operate(self, other)
        result = result if result._index.equals(self._index) else result.reindex(self._index)
        self._become(result._named(self.name))
        return self

    return update


def _method(operate: Callable) -> Callable:
    def method(self: Series, other: Any, *, fill_value: Any = None, axis: Any = 0) -> Series:
        if isinstance(other, Series):
            self, other = aligned(self, other)
        if fill_value is not None and isinstance(other, Series):
            own, theirs = missing_in(self._array()), missing_in(other._array())
            self, other = self.mask(own & ~theirs, fill_value), other.mask(theirs & ~own, fill_value)
        elif fill_value is not None:
            self = self.fillna(fill_value)
        return operate(self, other)

    return method


def _unary(operation: Callable) -> Callable:
    return lambda self: self._like(operation(self._array()), self._kind)


def _apply_ufunc(self: Series, ufunc: np.ufunc, method: str, *operands: Any, **keywords: Any) -> Any:
    if method == "__call__" and not keywords and (name := _OPERATOR_OF_UFUNC.get(ufunc.__name__)):
        is_reflected = operands[0] is not self
        return _combined(name, _OPERATORS[name], self, operands[not is_reflected], is_reflected)
    others = [each for each in operands if isinstance(each, Series)]
    if len(others) == 2 == len(operands):
        operands = others = aligned(*others)
    if any([NamedDtype(each._kind).kind != "O" for each in others if each._kind]):
        raise Unsupported(f"numpy.{ufunc.__name__} of a pandas Series of dtype {self.dtype}")
    result = getattr(ufunc, method)(
        *[each._array() if isinstance(each, Series) else each for each in operands], **keywords
    )
    if method not in ("__call__", "accumulate"):
        return result
    name = self.name if all([each.name == self.name for each in others]) else None
    parts = [
        make_series(part, None, others[0]._index, name) for part in (result if type(result) is tuple else [result])
    ]
    return tuple(parts) if type(result) is tuple else parts[0]


def _dot(self: Series, other: Any) -> Any:
    if isinstance(other, Series):
        if len(other) != len(self) or set(other._index) != set(self._index):
            raise ValueError("matrices are not aligned")
        self, other = aligned(self, other)
    return np.dot(self._array(), np.asarray(other))


for _name, _operation in _OPERATORS.items():
    for _prefix in ("",) if _name in _COMPARISONS else ("", "r"):
        setattr(Series, f"__{_prefix}{_name}__", _operate := _operator(_name, _operation, bool(_prefix)))
        if _name not in _COMPARISONS and not _prefix:
            setattr(Series, f"__i{_name}__", _in_place(_operate))
        if _name not in _LOGIC:
            setattr(Series, _prefix + _name, _method(_operate))
for _name in "neg", "pos", "abs", "invert":
    setattr(Series, f"__{_name}__", _unary(getattr(operator, _name)))
Series.__divmod__ = lambda self, other: (self // other, self % other)
Series.__rdivmod__ = lambda self, other: (other // self, other % self)
Series.div = Series.divide = Series.truediv
Series.rdiv, Series.multiply, Series.subtract, Series.abs = Series.rtruediv, Series.mul, Series.sub, Series.__abs__
Series.__array_ufunc__, Series.dot, Series.__matmul__ = _apply_ufunc, _dot, _dot
