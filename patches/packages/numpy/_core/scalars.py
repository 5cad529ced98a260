"""The methods of NumPy's scalars. Most are those of an array with no axes."""

from __future__ import annotations

import math
import numbers

from _numpy import make_scalar
from _runtime import Any, Callable, Unsupported, define, extend, made_by_new, payload, wrap

from .classes import (
    COMPLEX64,
    FLOAT32,
    FLOAT64,
    NUMBERS,
    OBJECT,
    REALS,
    bool_,
    bytes_,
    complexfloating,
    dtype,
    floating,
    generic,
    inexact,
    integer,
    ndarray,
    number,
    object_,
    str_,
    void,
)
from .conversion import asarray
from .digits import complex_text, float_text
from .dtypes import as_dtype, integer_range, part_dtype, text_dtype
from .elements import single, values_of
from .layout import field_of

__all__ = ["finfo", "iinfo", "isscalar"]

_OF_ARRAYS = """all any argmax argmin argsort astype byteswap choose clip compress conj conjugate copy cumprod cumsum
    flatten max mean min prod ravel repeat reshape round searchsorted squeeze std sum take tobytes transpose var view"""


def _through_array(name: str) -> Callable:
    def call(self: generic, *arguments: Any, **keywords: Any) -> Any:
        result = getattr(asarray(self), name)(*arguments, **keywords)
        return single(result) if type(result) is ndarray else result

    return call


for _name in _OF_ARRAYS.split():
    define(generic, _name, _through_array(_name))


@extend(generic)
class _:
    shape = strides = ()
    ndim, size, base, __array_priority__ = 0, 1, None, -1000000.0
    itemsize = nbytes = property(lambda self: self.dtype.itemsize)
    T = real = property(lambda self: self)
    imag = property(lambda self: self.dtype.type(0))
    flat = property(lambda self: asarray(self).flat)

    def __new__(cls, *arguments: Any) -> generic:
        raise TypeError(f"cannot create 'numpy.{cls.__name__}' instances")

    def item(self) -> Any:
        return self._value

    def tolist(self) -> Any:
        return self.item()

    def __array__(self, dtype: Any = None, /, *, copy: bool | None = None) -> ndarray:
        return asarray(self, dtype)

    def __copy__(self) -> generic:
        return self

    def __deepcopy__(self, memo: dict) -> generic:
        return self

    def __reduce__(self) -> tuple:
        return type(self), (self._value,)

    def __class_getitem__(cls, item: Any) -> type:
        return cls


class _OfNumbers:
    def __getitem__(self, key: Any) -> Any:
        if key is not None and key is not ... and not isinstance(key, (tuple, bool, bool_)):
            raise IndexError("invalid index to scalar variable.")
        return asarray(self)[key]

    def __hash__(self) -> int:
        return hash(self._value)

    def __bool__(self) -> bool:
        return bool(self._value)

    def __int__(self) -> int:
        return int(self._value.real)

    def __float__(self) -> float:
        return float(self._value.real)

    def __complex__(self) -> complex:
        return complex(self._value)

    def __format__(self, spec: str) -> str:
        return format(self._value, spec) if spec else str(self)

    def __str__(self) -> str:
        return str(self._value)

    def __repr__(self) -> str:
        return f"np.{self.dtype.name}({str(self).strip('()')})"

    __iter__ = __reversed__ = __contains__ = None


for _class in bool_, number:
    extend(_class)(_OfNumbers)
define(bool_, "__repr__", lambda self: f"np.{self._value}_")


@extend(integer)
class _:
    numerator, denominator = property(lambda self: self), 1

    def __index__(self) -> int:
        return self._value

    def __round__(self, ndigits: int | None = None) -> Any:
        return self._value if ndigits is None else self.round(ndigits)

    def is_integer(self) -> bool:
        return True

    def bit_count(self) -> int:
        return self._value.bit_count()


@extend(floating)
class _:
    def __str__(self) -> str:
        return float_text(self._value, self.dtype, True)

    def __format__(self, spec: str) -> str:
        return format(self._value, spec) if spec else str(self._value)

    def __round__(self, ndigits: int | None = None) -> Any:
        if ndigits is None:
            return round(self._value)
        if self.dtype is FLOAT64 and 0 <= ndigits <= 22 and abs(scaled := self._value * 10.0**ndigits) < 2**52:
            return make_scalar(FLOAT64, math.copysign(round(scaled) / 10.0**ndigits, scaled))
        return self.round(ndigits)

    def is_integer(self) -> bool:
        return self._value.is_integer()

    def as_integer_ratio(self) -> tuple[int, int]:
        return self._value.as_integer_ratio()


@extend(complexfloating)
class _:
    real = property(lambda self: make_scalar(part_dtype(self.dtype), self._value.real))
    imag = property(lambda self: make_scalar(part_dtype(self.dtype), self._value.imag))

    def __str__(self) -> str:
        return complex_text(self._value, FLOAT32 if self.dtype is COMPLEX64 else FLOAT64)


def _constructor(of: dtype) -> Callable:
    def __new__(cls: type, value: Any = 0, /) -> Any:
        if cls is not of.type:
            raise Unsupported(f"a subclass of numpy.{of.name}")
        made = make_scalar(of, value)
        return single(asarray(value, of)) if made is None else made

    return __new__


def _complex_constructor(of: dtype) -> Callable:
    return lambda cls, real=0, imag=None, /: single(asarray(real if imag is None else complex(real, imag), of))


for _each in NUMBERS:
    define(_each.type, "__new__", staticmethod((_constructor if _each in REALS else _complex_constructor)(_each)))
    made_by_new(_each.type)
define(object_, "__new__", staticmethod(lambda cls, value=None, /: single(asarray(value, OBJECT))))

for _class, _base, _kind in (str_, str, "U"), (bytes_, bytes, "S"):
    define(_class, "dtype", property(lambda self, kind=_kind: text_dtype(kind, len(self))))
    define(_class, "__repr__", lambda self: f"np.{type(self).__name__}({payload(self)!r})")
    define(_class, "__new__", staticmethod(lambda cls, *given, base=_base: wrap(cls, payload(base(*given)))))
define(str_, "__str__", lambda self: payload(self))
define(bytes_, "__str__", lambda self: repr(payload(self)))


@extend(void)
class _:
    """One record, which is a view of its array."""

    dtype = property(lambda self: self._array.dtype)
    __hash__ = None

    def __new__(cls, *arguments: Any, **keywords: Any) -> void:
        raise Unsupported(f"numpy.{cls.__name__}()")

    def __len__(self) -> int:
        return len(self.dtype.fields)

    def _name(self, key: Any) -> str:
        if not isinstance(key, str) and not -len(self) <= key < len(self):
            raise IndexError(f"invalid index ({key})")
        return key if isinstance(key, str) else self.dtype.names[key]

    def __getitem__(self, key: Any) -> Any:
        return single(self._array[key] if type(key) in (list, tuple) else field_of(self._array, self._name(key)))

    def __setitem__(self, key: Any, value: Any) -> None:
        self._array[self._name(key)] = value

    def item(self) -> tuple:
        fields = [field_of(self._array, name) for name in self.dtype.names]
        return tuple([field if field.shape else values_of(field)[0] for field in fields])

    def __reduce__(self) -> tuple:
        return single, (self._array,)

    def __copy__(self) -> void:
        return single(self._array.copy())

    def __deepcopy__(self, memo: dict) -> void:
        return single(self._array.__deepcopy__(memo))

    def __str__(self) -> str:
        texts = [repr(field.item()) if isinstance(field, (str, bytes)) else _field_text(field) for field in self]
        return f"({', '.join(texts)}{',' * (len(texts) == 1)})"

    def __repr__(self) -> str:
        return f"np.{type(self).__name__}({self}, dtype={as_dtype((void, self.dtype))})"


def _field_text(field: Any) -> str:
    if isinstance(field, ndarray):
        return f"[{', '.join(map(_field_text, field))}]"
    return str(field) if isinstance(field, generic) else repr(field)


numbers.Integral.register(integer)
numbers.Real.register(floating)
numbers.Complex.register(inexact)
numbers.Number.register(number)


def isscalar(element: Any) -> bool:
    return isinstance(element, (generic, numbers.Number)) or type(element) in (str, bytes, memoryview)


class iinfo:
    __module__ = "numpy"

    def __init__(self, int_type: Any) -> None:
        self.dtype = as_dtype(type(int_type) if type(int_type) is int else int_type)
        if self.dtype.kind not in "iu":
            raise ValueError(f"Invalid integer data type {self.dtype.kind!r}.")
        values = integer_range(self.dtype)
        self.kind, self.bits, self.min, self.max = self.dtype.kind, 8 * self.dtype.itemsize, values[0], values[-1]

    def __repr__(self) -> str:
        return f"iinfo(min={self.min}, max={self.max}, dtype={self.dtype})"

    def __str__(self) -> str:
        rule = "-" * 63
        return f"Machine parameters for {self.dtype}\n{rule}\nmin = {self.min}\nmax = {self.max}\n{rule}\n"


class finfo:
    __module__ = "numpy"

    def __init__(self, dtype: Any) -> None:
        self.dtype = part_dtype(as_dtype(type(dtype) if type(dtype) is float else dtype))
        if self.dtype.kind != "f":
            raise ValueError(f"data type {self.dtype.type!r} not inexact")
        self.bits, scalar = 8 * self.dtype.itemsize, self.dtype.type
        self.nexp, self.precision = {16: (5, 3), 32: (8, 6), 64: (11, 15)}[self.bits]
        self.iexp, self.nmant, self.maxexp = self.nexp, self.bits - 1 - self.nexp, 1 << self.nexp - 1
        self.minexp, self.machep, self.negep = 2 - self.maxexp, -self.nmant, -self.nmant - 1
        self.eps, self.epsneg, self.resolution = (
            scalar(2.0**self.machep),
            scalar(2.0**self.negep),
            scalar(10.0**-self.precision),
        )
        self.max = scalar(math.ldexp(2 - 2.0**self.machep, self.maxexp - 1))
        self.min, self.smallest_subnormal = -self.max, scalar(2.0 ** (self.minexp - self.nmant))
        self.tiny = self.smallest_normal = scalar(2.0**self.minexp)

    def __repr__(self) -> str:
        largest = "6.55040e+04" if self.bits == 16 else self.max.__str__()
        return f"finfo(resolution={self.resolution!s}, min=-{largest}, max={largest}, dtype={self.dtype})"

    def __str__(self) -> str:
        rule = "-" * 63
        return (
            f"Machine parameters for {self.dtype}\n{rule}\n"
            f"precision = {self.precision}   resolution = {self.resolution!s}\n"
            f"machep = {self.machep}   eps =        {self.eps!s}\n"
            f"negep =  {self.negep}   epsneg =     {self.epsneg!s}\n"
            f"minexp = {self.minexp}   tiny =       {self.tiny!s}\n"
            f"maxexp = {self.maxexp}   max =        {self.max!s}\n"
            f"nexp =   {self.nexp}   min =        -max\n"
            f"smallest_normal = {self.tiny!s}   smallest_subnormal = {self.smallest_subnormal!s}\n{rule}\n"
        )
