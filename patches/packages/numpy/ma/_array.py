"""MaskedArray: a pair of plain arrays, the data and the mask.

It is no subclass of ndarray, and refuses to become one. So a function that knows nothing of masks raises Unsupported,
and cannot lose the mask in silence.
"""

from __future__ import annotations

import operator

from _runtime import Any, Callable, Unsupported, define, lacking_attribute

import numpy as np

from ._text import masked_repr, masked_str

nomask = np.False_
_FILL_VALUES = {"b": True, "i": 999999, "u": np.uint64(999999), "f": 1e20, "c": 1e20 + 0j, "U": "N/A", "S": b"N/A"}
# The ufuncs that mask what lies outside their domain.
PARTIAL = {*"arccos arccosh arcsin arctanh log log10 log2 sqrt divide floor_divide fmod remainder".split()}
_DIVISIONS = ("divide", "floor_divide", "fmod", "remainder")


def getdata(a: Any) -> np.ndarray:
    if isinstance(a, (list, tuple)) and any(isinstance(item, MaskedArray) for item in a):
        return np.array([getdata(item) for item in a])
    return a.data if isinstance(a, MaskedArray) else np.asarray(a)


def getmask(a: Any) -> Any:
    return a._mask if isinstance(a, MaskedArray) else nomask


def getmaskarray(a: Any) -> np.ndarray:
    if isinstance(a, (list, tuple)) and any(isinstance(item, MaskedArray) for item in a):
        return np.array([getmaskarray(item) for item in a])
    return np.zeros(getdata(a).shape, bool) if getmask(a) is nomask else a._mask


def _as_mask(mask: Any, shape: tuple) -> np.ndarray:
    mask = np.array(getdata(mask), bool)
    if mask.size == 1:
        return np.full(shape, mask.item())
    try:
        return mask.reshape(shape)
    except ValueError:
        raise MaskError(f"a mask of the shape {mask.shape} does not fit data of the shape {shape}") from None


def _plain_index(index: Any) -> Any:
    if type(index) is tuple:
        return tuple(map(_plain_index, index))
    return index.data if isinstance(index, MaskedArray) else index


def assembled(data: Any, mask: Any, fill_value: Any = None) -> Any:
    """A masked array that shares both parts. A single element is a scalar, or `masked`."""
    if not isinstance(data, np.ndarray) or not data.shape:
        return masked if mask else data[()] if isinstance(data, np.ndarray) else data
    made = object.__new__(MaskedArray)
    made.data, made._mask, made._fill_value = data, mask, fill_value
    return made


def applied(function: np.ufunc, operands: tuple, is_own: bool = False) -> Any:
    """`is_own` is for the operators and numpy.ma's functions, which keep the first operand's data under the mask."""
    name, masks = function.__name__, [getmask(each) for each in operands]
    values = [getdata(each) for each in operands] if is_own else list(map(_plain_index, operands))
    with np.errstate(all="ignore"):
        data, mask = np.asarray(function(*values)), nomask
        if name in PARTIAL or (is_own and name == "power"):
            mask = ~np.isfinite(data) & (is_own or np.isfinite(values[0]))
            mask = mask | (name in _DIVISIONS and np.equal(values[1], 0))
            mask = mask if name != "power" or mask.any() else nomask
        for each in masks:
            mask = mask if each is nomask else _as_mask(np.broadcast_to(mask | each, data.shape), data.shape)
        if is_own and mask is not nomask and np.can_cast(values[0].dtype, data.dtype):
            np.copyto(data, values[0], where=mask)
    first = next((each for each in operands if isinstance(each, MaskedArray)), None)
    return assembled(data, mask, first._fill_value if first is not None and data.dtype.kind != "b" else None)


class MaskError(Exception):
    __module__ = "numpy.ma"


class MaskedArray:
    __module__, __hash__, __array_priority__ = "numpy.ma", None, 15
    __repr__, __str__ = masked_repr, masked_str

    def __init__(
        self, data: Any, mask: Any = nomask, dtype: Any = None, copy: bool = False, *, fill_value: Any = None
    ) -> None:
        self.data = np.array(getdata(data), dtype, copy=copy or None)
        if self.dtype.kind not in _FILL_VALUES:
            raise Unsupported(f"a numpy.ma.MaskedArray of {self.dtype}")
        own = (
            getmask(data) if not isinstance(data, (list, tuple)) or not getmaskarray(data).any() else getmaskarray(data)
        )
        if mask is not nomask:
            own = np.asarray(own | _as_mask(mask, self.shape))
        self._mask, self._fill_value = own.copy() if copy and own is not nomask else own, None
        self.fill_value = getattr(data, "_fill_value", None) if fill_value is None else fill_value

    @property
    def mask(self) -> Any:
        return self._mask

    @mask.setter
    def mask(self, mask: Any) -> None:
        self._mask = getmaskarray(self)
        self._mask[...] = _as_mask(True if mask is masked else mask, self.shape)

    @property
    def fill_value(self) -> Any:
        return np.array(_FILL_VALUES[self.dtype.kind])[()] if self._fill_value is None else self._fill_value

    @fill_value.setter
    def fill_value(self, value: Any) -> None:
        self._fill_value = None if value is None else np.array(value, self.dtype)[()]

    def __array__(self, dtype: Any = None, copy: Any = None) -> None:
        raise Unsupported("this use of a numpy.ma.MaskedArray (pass its filled(), compressed() or data)")

    def __array_ufunc__(self, function: np.ufunc, method: str, *operands: Any, **keywords: Any) -> Any:
        if method != "__call__" or keywords or function.nout > 1 or function.signature:
            self.__array__()
        return applied(function, operands)

    def __getitem__(self, index: Any) -> Any:
        index = _plain_index(index)
        return assembled(self.data[index], self._mask if self._mask is nomask else self._mask[index], self._fill_value)

    def __setitem__(self, index: Any, value: Any) -> None:
        if value is not masked:
            self.data[_plain_index(index)] = _plain_index(value)
            if isinstance(index, MaskedArray) and not isinstance(value, MaskedArray):
                return
        if self._mask is not nomask or getmask(value) is not nomask:
            self._mask = getmaskarray(self)
            self._mask[_plain_index(index)] = getmask(value)

    def __len__(self) -> int:
        return len(self.data)

    def __iter__(self) -> Any:
        return map(self.__getitem__, range(len(self)))

    def __bool__(self) -> bool:
        return bool(self.data)

    def __float__(self) -> float:
        return float(self.astype(float).filled(np.nan))

    def filled(self, fill_value: Any = None) -> np.ndarray:
        if self._mask is nomask:
            return self.data
        value = self.fill_value if fill_value is None else np.array(fill_value, self.dtype)
        return np.where(self._mask, value.astype(self.dtype), self.data)

    def compressed(self) -> np.ndarray:
        return self.data[~getmaskarray(self)]

    def tolist(self, fill_value: Any = None) -> Any:
        if fill_value is not None:
            return self.filled(fill_value).tolist()
        return np.where(self._mask, None, self.data.astype(object)).tolist()

    def astype(self, dtype: Any) -> MaskedArray:
        return MaskedArray(self, dtype=dtype, copy=True)

    def round(self, decimals: int = 0) -> Any:
        return assembled(self.data.round(decimals), self._mask, self._fill_value)

    def nonzero(self) -> tuple:
        return self.filled(0).nonzero()

    def count(self, axis: Any = None, keepdims: bool = False) -> Any:
        count = (~getmaskarray(self)).sum(axis, keepdims=keepdims)
        return int(count) if self._mask is nomask and not count.shape else count

    def mean(self, axis: Any = None, dtype: Any = None, *, keepdims: bool = False) -> Any:
        if self._mask is nomask:
            return assembled(self.data.mean(axis, dtype, keepdims=keepdims), nomask)
        return self.sum(axis, dtype=dtype, keepdims=keepdims) * 1.0 / self.count(axis, keepdims)

    def var(self, axis: Any = None, *, ddof: float = 0, keepdims: bool = False) -> Any:
        if self._mask is nomask:
            return assembled(self.data.var(axis, ddof=ddof, keepdims=keepdims), nomask)
        gaps = abs(self - self.mean(axis, keepdims=True))
        freedom = np.maximum(self.count(axis, keepdims) - ddof, 0)
        return applied(np.divide, ((gaps * gaps).sum(axis, keepdims=keepdims), freedom), True)

    def std(self, axis: Any = None, **keywords: Any) -> Any:
        return applied(np.sqrt, (self.var(axis, **keywords),), True)

    def anom(self, axis: Any = None) -> Any:
        return self - self.mean(axis, keepdims=True)

    __copy__ = lambda self: self.copy()  # noqa: E731
    T = property(lambda self: self.transpose())


class MaskedConstant(MaskedArray):
    __module__, __hash__ = "numpy.ma.core", object.__hash__

    def __repr__(self) -> str:
        return "masked"

    def __deepcopy__(self, memo: dict) -> MaskedConstant:
        return self

    def __format__(self, spec: str) -> str:
        return "--" if spec[-1:] in "defgn%" else format("--", spec)


def _neutral(name: str, of: np.dtype) -> Any:
    """The value that stands for a masked element in a reduction, and changes nothing."""
    if name.endswith(("min", "max")):
        ends = (
            (np.iinfo(of).min, np.iinfo(of).max) if of.kind in "iu" else (0, 1) if of.kind == "b" else (-np.inf, np.inf)
        )
        return ends[name.endswith("min")]
    return name.endswith(("prod", "all"))


def _reduction(name: str) -> Callable:
    def reduce(self: MaskedArray, axis: Any = None, **keywords: Any) -> Any:
        result, mask = getattr(self.filled(_neutral(name, self.dtype)), name)(axis, **keywords), self._mask
        if name.startswith("arg"):
            return result
        if mask is not nomask and name.startswith("cum"):
            mask = mask.reshape(result.shape).copy()
        elif mask is not nomask:
            mask = mask.all(axis, keepdims=keywords.get("keepdims", False))
        return assembled(result, mask)

    return reduce


def _rearranging(name: str) -> Callable:
    def rearrange(self: MaskedArray, *arguments: Any, **keywords: Any) -> Any:
        change = operator.methodcaller(name, *arguments, **keywords)
        return assembled(
            change(self.data), self._mask if self._mask is nomask else change(self._mask), self._fill_value
        )

    return rearrange


def _define_arithmetic(name: str, function: np.ufunc) -> None:
    def in_place(self: MaskedArray, other: Any) -> Any:
        result = applied(function, (self, other), True)
        if self is masked:
            return self
        np.copyto(self.data, getdata(result), where=~getmaskarray(result))
        if getmask(result) is not nomask:
            self.mask = result.mask
        return self

    define(MaskedArray, f"__{name}__", lambda self, other: applied(function, (self, other), True))
    define(MaskedArray, f"__r{name}__", lambda self, other: applied(function, (other, self), True))
    define(MaskedArray, f"__i{name}__", in_place)


def _define_operator(name: str, function: np.ufunc) -> None:
    def operate(*operands: Any) -> Any:
        result = applied(function, operands)
        if name in ("eq", "ne") and result is not masked and getmask(result) is not nomask:
            # Under the mask, two masked elements are equal, and differ from any other.
            np.copyto(result.data, function(*map(getmask, operands)), where=result.mask)
        return result

    define(MaskedArray, f"__{name}__", operate)
    if name in ("mod", "and", "or", "xor"):
        define(MaskedArray, f"__r{name}__", lambda self, other: operate(other, self))


for _name in "dtype itemsize nbytes ndim shape size".split():
    define(MaskedArray, _name, property(operator.attrgetter(f"data.{_name}")))
for _name in "all any argmax argmin cumprod cumsum max min prod sum".split():
    define(MaskedArray, _name, _reduction(_name))
for _name in "copy diagonal flatten ravel repeat reshape squeeze swapaxes take transpose".split():
    define(MaskedArray, _name, _rearranging(_name))
for _pair in "add:add sub:subtract mul:multiply truediv:divide floordiv:floor_divide pow:power".split():
    _define_arithmetic(_pair.split(":")[0], getattr(np, _pair.split(":")[1]))
for _pair in """eq:equal ne:not_equal lt:less le:less_equal gt:greater ge:greater_equal mod:remainder and:bitwise_and
        or:bitwise_or xor:bitwise_xor neg:negative pos:positive abs:absolute invert:invert""".split():
    _define_operator(_pair.split(":")[0], getattr(np, _pair.split(":")[1]))
for _name in dir(np.ndarray) + "harden_mask hardmask ptp set_fill_value shrink_mask soften_mask unshare_mask".split():
    if _name[0] != "_" and _name != "data" and _name not in MaskedArray.__dict__:
        define(MaskedArray, _name, lacking_attribute("numpy.ma.MaskedArray", _name))
masked = MaskedConstant(0.0, True)
