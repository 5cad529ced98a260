"""Everyday functions of elements: rounding, clipping, closeness, differences, parts of numbers, and bits."""

from __future__ import annotations

import math

from _runtime import MISSING, Any, as_index

from .classes import BOOL, UINT8, generic, has_labels, native_method, ndarray
from .conversion import array, asanyarray, asarray
from .creation import arange, zeros
from .dtypes import integer_range
from .elements import complex_array, flattened, reshaped, single
from .errors import checked_axis, errstate
from .joining import concatenate
from .layout import common_shape, like, moved
from .products import dot
from .scalars import finfo
from .selection import where
from .shapes import broadcast_to
from .ufunc import as_operand, delivered
from .ufuncs import UFUNCS

__all__ = """allclose angle around array_equal array_equiv base_repr binary_repr clip diff ediff1d fix imag isclose
    iscomplex iscomplexobj isneginf isposinf isreal isrealobj nan_to_num packbits real real_if_close
    unpackbits""".split()

_maximum, _minimum, _rint, _isnan, _isfinite = (UFUNCS[name] for name in "maximum minimum rint isnan isfinite".split())
ndarray.dot = native_method("dot")(lambda self, other, /, out=None: dot(self, other, out))


def around(a: Any, decimals: int = 0, out: Any = None) -> Any:
    if has_labels(a):
        return a.round(decimals)
    x = a if isinstance(a, (ndarray, generic)) or hasattr(a, "__array_ufunc__") else asarray(a)
    kind, decimals = x.dtype.kind, as_index(decimals)
    scale = 10.0 ** min(abs(decimals), 308)
    if kind == "c":
        result = like(x, single(complex_array(around(x.real, decimals), around(x.imag, decimals), x.dtype)))
    elif kind in "iu":
        result = +x if decimals >= 0 else (_rint(x / scale) * scale).astype(x.dtype)
    else:
        result = _rint(x) if not decimals else _rint(x * scale) / scale if decimals > 0 else _rint(x / scale) * scale
    return result if out is None else delivered(result, out)


def fix(x: Any, out: Any = None) -> Any:
    return delivered(UFUNCS["trunc"](x), out)


def _clip(self: Any, min: Any = None, max: Any = None, out: Any = None, **keywords: Any) -> Any:
    if keywords:
        return UFUNCS["positive"](_clip(self, min, max), out=out, **keywords)
    if self.dtype.kind in "iu" and (type(min) is int or type(max) is int):
        values = integer_range(self.dtype)
        min = None if type(min) is int and min <= values.start else min
        max = None if type(max) is int and max >= values.stop else max
    result = self if min is None else _maximum(self, min)
    result = (+self if min is None else result) if max is None else _minimum(result, max)
    return result if out is None else delivered(result, out)


ndarray.round, ndarray.clip = around, _clip


def clip(
    a: Any, a_min: Any = None, a_max: Any = None, out: Any = None, *, min: Any = None, max: Any = None, **keywords: Any
) -> Any:
    if has_labels(a):
        return a.clip(min if a_min is None else a_min, max if a_max is None else a_max)  # by pandas' rules
    a = a if isinstance(a, (ndarray, generic)) or hasattr(a, "__array_ufunc__") else asarray(a)
    return _clip(a, min if a_min is None else a_min, max if a_max is None else a_max, out, **keywords)


def isclose(a: Any, b: Any, rtol: Any = 1e-05, atol: Any = 1e-08, equal_nan: bool = False) -> Any:
    x, y = as_operand(a), as_operand(b)
    if type(y) in (int, bool) or (isinstance(y, (ndarray, generic)) and y.dtype.kind in "biu"):
        y = y * 1.0
    if (is_finite := _isfinite(y)).all():
        result = UFUNCS["less_equal"](abs(x - y), atol + rtol * abs(y))
    else:
        with errstate(invalid="ignore"):
            result = (abs(x - y) <= atol + rtol * abs(y)) & is_finite | (x == y)
    return result | _isnan(x) & _isnan(y) if equal_nan else result


def allclose(a: Any, b: Any, rtol: Any = 1e-05, atol: Any = 1e-08, equal_nan: bool = False) -> bool:
    return bool(isclose(a, b, rtol, atol, equal_nan).all())


def _as_arrays(first: Any, second: Any) -> tuple | None:
    try:
        return asarray(first), asarray(second)
    except ValueError:
        return None


def array_equal(a1: Any, a2: Any, equal_nan: bool = False) -> bool:
    if (pair := _as_arrays(a1, a2)) is None or pair[0].shape != pair[1].shape:
        return False
    x, y = pair
    return bool(((x == y) | (x != x) & (y != y) if equal_nan else x == y).all())


def array_equiv(a1: Any, a2: Any) -> bool:
    pair = _as_arrays(a1, a2)
    return (
        pair is not None
        and common_shape([each.shape for each in pair]) is not None
        and bool((pair[0] == pair[1]).all())
    )


def diff(a: Any, n: int = 1, axis: int = -1, prepend: Any = MISSING, append: Any = MISSING) -> ndarray:
    if n < 0:
        raise ValueError(f"order must be non-negative but got {n}")
    if not n:
        return a
    if not (a := asanyarray(a)).shape:
        raise ValueError("diff requires input that is at least one dimensional")
    axis = checked_axis(axis, len(a.shape))
    if prepend is not MISSING or append is not MISSING:
        parts = [asarray(each) for each in (prepend, a, append) if each is not MISSING]
        edge = (*a.shape[:axis], 1, *a.shape[axis + 1 :])
        a = concatenate([each if each.shape else broadcast_to(each, edge) for each in parts], axis)
    before = (slice(None),) * axis
    for _ in range(n):
        later, earlier = (a[(*before, slice(1, None))], a[(*before, slice(-1))]) if axis else (a[1:], a[:-1])
        a = later != earlier if a.dtype is BOOL else later - earlier
    return a


def ediff1d(ary: Any, to_end: Any = None, to_begin: Any = None) -> ndarray:
    flat = flattened(asarray(ary))
    return concatenate(
        [each for each in (to_begin, flat[1:] - flat[:-1], to_end) if each is not None], None, dtype=flat.dtype
    )


def real(val: Any) -> Any:
    return val.real if hasattr(val, "real") else asanyarray(val).real


def imag(val: Any) -> Any:
    return val.imag if hasattr(val, "imag") else asanyarray(val).imag


def angle(z: Any, deg: bool = False) -> Any:
    z = asanyarray(z)
    result = UFUNCS["arctan2"](z.imag if z.dtype.kind == "c" else 0, z.real)
    return result * (180 / math.pi) if deg else result


def iscomplexobj(x: Any) -> bool:
    return asarray(x).dtype.kind == "c"


def isrealobj(x: Any) -> bool:
    return not iscomplexobj(x)


def isreal(x: Any) -> Any:
    return imag(x) == 0


def iscomplex(x: Any) -> Any:
    return asanyarray(x).imag != 0


def real_if_close(a: Any, tol: float = 100) -> ndarray:
    if (a := asanyarray(a)).dtype.kind != "c":
        return a
    return a.real if (abs(a.imag) < (finfo(a.dtype).eps * tol if tol > 1 else tol)).all() else a


def isposinf(x: Any, out: Any = None) -> Any:
    return delivered((x if has_labels(x) else asanyarray(x)) == math.inf, out)


def isneginf(x: Any, out: Any = None) -> Any:
    return delivered((x if has_labels(x) else asanyarray(x)) == -math.inf, out)


def nan_to_num(x: Any, copy: bool = True, nan: Any = 0.0, posinf: Any = None, neginf: Any = None) -> Any:
    x = array(x, subok=True, copy=copy or None)
    if x.dtype.kind in "fc":
        largest = finfo(x.dtype).max
        values = nan, largest if posinf is None else posinf, -largest if neginf is None else neginf
        for part in (x.real, x.imag) if x.dtype.kind == "c" else (x,):
            for mask, value in zip((_isnan(part), part == math.inf, part == -math.inf), values, strict=True):
                part[...] = where(mask, value, part)
    return single(x)


def _bit_rows(a: Any, axis: int | None, bitorder: str) -> tuple[ndarray, int, ndarray]:
    if bitorder not in ("big", "little"):
        raise ValueError("'order' must be either 'little' or 'big'")
    a, axis = (flattened(a), 0) if axis is None else (a, checked_axis(axis, len(a.shape)))
    shifts = arange(8, dtype=UINT8)
    return moved(a, axis, len(a.shape) - 1), axis, shifts[::-1] if bitorder == "big" else shifts


def packbits(a: Any, /, axis: int | None = None, bitorder: str = "big") -> ndarray:
    if (a := asarray(a)).dtype.kind not in "biu":
        raise TypeError("Expected an input array of integer or boolean data type")
    rows, axis, shifts = _bit_rows(a, axis, bitorder)
    *outer, length = rows.shape
    bits = zeros((*outer, (length + 7) // 8, 8), UINT8)
    reshaped(bits, (*outer, (length + 7) // 8 * 8))[..., :length] = rows != 0
    return moved((bits << shifts).sum(-1, UINT8), len(outer), axis)


def unpackbits(a: Any, /, axis: int | None = None, count: int | None = None, bitorder: str = "big") -> ndarray:
    if (a := asarray(a)).dtype is not UINT8:
        raise TypeError("Expected an input array of unsigned byte data type")
    rows, axis, shifts = _bit_rows(a, axis, bitorder)
    *outer, length = rows.shape
    bits = reshaped(rows[..., None] >> shifts & 1, (*outer, 8 * length))[..., :count]
    if count is not None and count > 8 * length:
        bits = concatenate((bits, zeros((*outer, count - 8 * length), UINT8)), -1)
    return moved(bits, len(outer), axis)


def binary_repr(num: int, width: int | None = None) -> str:
    num = as_index(num)
    if width is None:
        return format(num, "b")
    if (needed := (~num).bit_length() + 1 if num < 0 else num.bit_length()) > width:
        raise ValueError(f"Insufficient bit width={width} provided for binwidth={needed}")
    return format(num % (1 << width), f"0{width}b")


def base_repr(number: int, base: int = 2, padding: int = 0) -> str:
    if not 2 <= base <= 36:
        raise ValueError(f"Bases {'greater than 36' if base > 36 else 'less than 2'} not handled in base_repr.")
    rest, digits = abs(int(number)), ""
    while rest:
        rest, digit = divmod(rest, base)
        digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[digit] + digits
    return "-" * bool(number < 0) + ("0" * padding + digits or "0")
