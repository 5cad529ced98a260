"""Declares the classes of arrays, dtypes and scalars, in the layouts that core_cu/objects/arrays/numpy.h describes.

They refer to each other, so other modules add their methods.
"""

from __future__ import annotations

from _runtime import Callable, as_method, attach_body, derive_builtin, native_modules, new_object, payload, wrap

__all__ = """False_ True_ bool_ bytes_ character complex64 complex128 complexfloating datetime64 dtype flexible float16
    float32 float64 floating generic inexact int8 int16 int32 int64 integer ndarray number object_ signedinteger str_
    timedelta64 uint8 uint16 uint32 uint64 unsignedinteger void""".split()

# These follow numpy.h and strided.h.
_DTYPE_MARK = 0x4E554D5059 << 8
WORD, TWO_WORDS, OBJECT_ELEMENT, TEXT_ELEMENT, RECORD_ELEMENT = range(12, 17)
MOST_AXES = 12


class ndarray:
    """`_offset` and `_strides` count elements. The first is inverted if it is read-only; the second may be None."""

    __slots__ = ("_storage", "dtype", "_offset", "shape", "_strides", "base", "__weakref__")
    __module__, __hash__ = "numpy", None


class dtype:
    __slots__ = ("_code", "type", "_registry", "kind", "itemsize", "name", "char", "_unit", "fields", "subdtype")
    __module__ = "numpy"


def has_labels(value: object) -> bool:
    """Whether it is a Series or a DataFrame, for which some of NumPy's functions give another."""
    return type(value) is not ndarray and hasattr(value, "iloc")


def _class(name: str, *bases: type, slots: tuple = ()) -> type:
    return type(name, bases, {"__slots__": slots, "__module__": "numpy"})


generic = _class("generic")
number, flexible, object_ = _class("number", generic), _class("flexible", generic), _class("object_", generic)
integer, inexact, character = _class("integer", number), _class("inexact", number), _class("character", flexible)
signedinteger, unsignedinteger = _class("signedinteger", integer), _class("unsignedinteger", integer)
floating, complexfloating = _class("floating", inexact), _class("complexfloating", inexact)

_HELD = ("_value", "dtype")
bool_ = _class("bool", generic, slots=_HELD)
int8, int16, int32, int64 = (_class(f"int{bits}", signedinteger, slots=_HELD) for bits in (8, 16, 32, 64))
uint8, uint16, uint32, uint64 = (_class(f"uint{bits}", unsignedinteger, slots=_HELD) for bits in (8, 16, 32, 64))
float16, float32 = _class("float16", floating, slots=_HELD), _class("float32", floating, slots=_HELD)
float64 = _class("float64", floating, float, slots=("dtype",))
complex64 = _class("complex64", complexfloating, slots=("_value",))
complex128 = _class("complex128", complexfloating, complex)
str_, bytes_ = _class("str_", str, character), _class("bytes_", bytes, character)
datetime64 = _class("datetime64", generic, slots=("_ticks", "_unit"))
timedelta64 = _class("timedelta64", signedinteger, slots=("_ticks", "_unit"))
void = _class("void", flexible, slots=("_array",))
float64._value = str_._value = bytes_._value = property(payload)
complex128._value = property(lambda self: complex(self._real_, self._imag_))

# The natives find the other dtypes and the classes through this tuple, which each dtype holds.
_registry = None
watched_troubles = [7]  # see errors.py


def new_dtype(element: int, cls: type, kind: str, size: int, name: str, char: str) -> dtype:
    made = new_object(dtype)
    made._code, made.type, made._registry, made.kind = _DTYPE_MARK + element, cls, _registry, kind
    made.itemsize, made.name, made.char = size, name, char
    made._unit = made.fields = made.subdtype = None
    return made


def _first_scalar(of: dtype, value: object) -> generic:
    """A class has no layout until it has had an instance, and the natives need that."""
    made = wrap(float64, 0.0) if of.type is float64 else new_object(of.type)
    if of.type is not float64:
        made._value = value
    made.dtype = of
    return made


_CLASSES = bool_, int8, uint8, int16, uint16, int32, uint32, int64, uint64, float16, float32, float64
REALS = tuple(
    new_dtype(element, cls, "biuiuiuiufff"[element], int("111224488248"[element]), cls.__name__, char)
    for element, (cls, char) in enumerate(zip(_CLASSES, "?bBhHiIlLefd", strict=True))
)
BOOL, INT8, UINT8, INT16, UINT16, INT32, UINT32, INT64, UINT64, FLOAT16, FLOAT32, FLOAT64 = REALS
False_, True_ = _first_scalar(BOOL, False), _first_scalar(BOOL, True)
COMPLEX128 = complex128.dtype = new_dtype(TWO_WORDS, complex128, "c", 16, "complex128", "D")
_registry = COMPLEX128._registry = (*REALS, ndarray, False_, True_, COMPLEX128, watched_troubles)
ndarray._registry = generic._registry = _registry  # where the compiled tier finds it
for _each in REALS:
    _each._registry = _registry
    _first_scalar(_each, 0)
new_object(ndarray), new_object(complex128)

COMPLEX64 = complex64.dtype = new_dtype(WORD, complex64, "c", 8, "complex64", "F")
OBJECT = new_dtype(OBJECT_ELEMENT, object_, "O", 8, "object", "O")
NUMBERS = (*REALS, COMPLEX64, COMPLEX128)


def native_function(name: str) -> Callable:
    """A decorator that gives the native of that name, with the function as its body for the calls that it defers."""

    def attach(function: Callable) -> Callable:
        return attach_body(derive_builtin(native_modules["_numpy"][name], function.__name__, "numpy", False), function)

    return attach


def native_method(name: str) -> Callable:
    return lambda function: as_method(native_function(name)(function))
