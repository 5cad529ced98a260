"""The operators of arrays and scalars. The core runs the commonest cases without calling these."""

from __future__ import annotations

from _numpy import combine_complex
from _runtime import MISSING, Any, Callable, define

from . import products  # noqa: F401
from .classes import (
    BOOL,
    COMPLEX128,
    False_,
    True_,
    bool_,
    complex128,
    complexfloating,
    datetime64,
    floating,
    generic,
    integer,
    ndarray,
    timedelta64,
    void,
)
from .conversion import asarray
from .layout import allocate, operands_shape
from .ufunc import UFuncTypeError, ufunc
from .ufuncs import UFUNCS

_BINARY = {"add": "add", "sub": "subtract", "mul": "multiply", "truediv": "divide", "floordiv": "floor_divide"}
_BINARY |= {"mod": "remainder", "pow": "power", "lshift": "left_shift", "rshift": "right_shift", "and": "bitwise_and"}
_BINARY |= {"or": "bitwise_or", "xor": "bitwise_xor", "divmod": "divmod", "matmul": "matmul"}
_ORDERINGS = {"lt": "less", "le": "less_equal", "gt": "greater", "ge": "greater_equal"}
_UNARY = {"neg": "negative", "pos": "positive", "abs": "absolute", "invert": "invert"}
_SEQUENCES = (list, tuple, str, bytes, bytearray)


def _gives_way(self: Any, other: Any) -> bool:
    """Whether the other operand has asked for its own reflected method to be used."""
    if isinstance(other, (ndarray, generic, int, float, list)):
        return isinstance(other, (datetime64, timedelta64)) and isinstance(self, generic)
    if (override := getattr(type(other), "__array_ufunc__", MISSING)) is not MISSING:
        return override is None
    return getattr(other, "__array_priority__", -1e9) > self.__array_priority__


def _is_repetition(function: ufunc, self: Any, other: Any) -> bool:
    return function.__name__ == "multiply" and isinstance(self, generic) and isinstance(other, _SEQUENCES)


def _forward(function: ufunc) -> Callable:
    def operate(self: Any, other: Any, /) -> Any:
        if _gives_way(self, other) or _is_repetition(function, self, other):
            return NotImplemented
        return function._dispatch((self, other), {}, True)

    return operate


def _reflected(function: ufunc) -> Callable:
    def operate(self: Any, other: Any, /) -> Any:
        if _is_repetition(function, self, other) or (function.__name__ == "remainder" and type(other) in (str, bytes)):
            return NotImplemented
        return function._dispatch((other, self), {}, True)

    return operate


def _in_place(function: ufunc) -> Callable:
    return lambda self, other, /: function._dispatch((self, other), {"out": self}, True)


def _equality(function: ufunc, otherwise: bool_) -> Callable:
    """Elements that cannot be compared are unequal."""

    def compare(self: Any, other: Any, /) -> Any:
        if _gives_way(self, other) or (other is None and isinstance(self, generic)):
            return NotImplemented
        try:
            return function._dispatch((self, other), {}, True)
        except UFuncTypeError:
            shape = operands_shape([self.shape, asarray(other).shape])
            return allocate(shape, BOOL) | otherwise

    return compare


def _of_complex_scalar(name: str, is_reflected: bool) -> Callable:
    """The core cannot tell a complex128 from any other instance, unless it is given a dtype."""
    operation, otherwise = UFUNCS[_BINARY[name]]._operation, _METHODS["r" * is_reflected + name]

    def operate(self: complex128, other: Any, /) -> Any:
        left, right = (other, self) if is_reflected else (self, other)
        made = combine_complex(operation, left, right, COMPLEX128)
        return otherwise(self, other) if made is None else made

    return operate


def _unary(function: ufunc) -> Callable:
    return lambda self: function._dispatch((self,), {}, True)


_EQUALITIES = {"eq": _equality(UFUNCS["equal"], False_), "ne": _equality(UFUNCS["not_equal"], True_)}
_METHODS = _EQUALITIES | {name: _unary(UFUNCS[same]) for name, same in _UNARY.items()}
_METHODS |= {name: _forward(UFUNCS[same]) for name, same in (_BINARY | _ORDERINGS).items()}
_METHODS |= {f"r{name}": _reflected(UFUNCS[same]) for name, same in _BINARY.items()}

for _name, _method in _METHODS.items():
    for _class in (ndarray,) if "matmul" in _name else (ndarray, bool_, integer, floating, complexfloating):
        define(_class, f"__{_name}__", _method)
for _name in "add sub mul truediv pow".split():
    define(complex128, f"__{_name}__", _of_complex_scalar(_name, False))
    define(complex128, f"__r{_name}__", _of_complex_scalar(_name, True))
define(complex128, "__abs__", lambda self: UFUNCS["hypot"](self._real_, self._imag_))
for _name, _method in _EQUALITIES.items():
    define(void, f"__{_name}__", _method)
for _name, _same in _BINARY.items():
    if _name != "divmod":
        define(ndarray, f"__i{_name}__", _in_place(UFUNCS[_same]))
