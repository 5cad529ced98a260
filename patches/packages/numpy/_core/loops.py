"""The loops of ufuncs for the elements that are not real numbers: complex numbers, objects, text, times and records."""

from __future__ import annotations

import cmath
import math
import operator

from _numpy import choose_between, combine_complex
from _runtime import Any, Callable

from .classes import BOOL, COMPLEX128, OBJECT, ndarray
from .conversion import asarray
from .dtypes import part_dtype, result_type, text_dtype, text_length
from .elements import as_type, complex_array, from_values, map_elements, scalars_of
from .errors import DIVISION, INVALID, OVERFLOWED, errstate, report
from .layout import field_of, part_of
from .ufunc import COMPARISONS, LOOPS, OPERATIONS, ufunc

_COMPARE = dict(zip(COMPARISONS, [getattr(operator, name) for name in "lt le eq ne gt ge".split()], strict=True))
_OF_OBJECTS = _COMPARE | {
    **{"add": operator.add, "subtract": operator.sub, "multiply": operator.mul, "divide": operator.truediv},
    **{"floor_divide": operator.floordiv, "remainder": operator.mod, "power": operator.pow, "absolute": abs},
    **{"bitwise_and": operator.and_, "bitwise_or": operator.or_, "bitwise_xor": operator.xor, "gcd": math.gcd},
    **{"left_shift": operator.lshift, "right_shift": operator.rshift, "invert": operator.invert, "lcm": math.lcm},
    **{"negative": operator.neg, "positive": operator.pos, "logical_not": operator.not_},
    **{"floor": math.floor, "ceil": math.ceil, "trunc": math.trunc},
    **dict.fromkeys(("maximum", "fmax"), lambda x, y: x if x >= y else y),
    **dict.fromkeys(("minimum", "fmin"), lambda x, y: x if x <= y else y),
    "logical_and": lambda x, y: x and y,
    "logical_or": lambda x, y: x or y,
    "logical_xor": lambda x, y: bool(x) != bool(y),
    "square": lambda x: x * x,
    "reciprocal": lambda x: 1 / x,
    "sign": lambda x: -1 if x < 0 else int(x > 0),
}
_TESTS = ("isnan", "isinf", "isfinite", "signbit", "copysign")


def _method_of_element(name: str) -> Callable:
    def call(value: Any, *others: Any) -> Any:
        if not callable(method := getattr(value, name, None)):
            raise TypeError(
                f"loop of ufunc does not support argument 0 of type {type(value).__name__} which has no callable "
                f"{name} method"
            )
        return method(*others)

    return call


def _on_objects(function: ufunc, operands: list) -> ndarray | None:
    if (name := function.__name__) in _TESTS:
        return None
    arrays = [each if type(each) is ndarray else asarray(each, OBJECT) for each in operands]
    return map_elements(_OF_OBJECTS.get(name) or _method_of_element(name), BOOL if name in _COMPARE else OBJECT, arrays)


def _on_text(function: ufunc, operands: list) -> ndarray | None:
    arrays, name = [asarray(each) for each in operands], function.__name__
    kinds = {each.dtype.kind for each in arrays}
    if len(kinds) > 1 or (name != "add" and name not in _COMPARE):
        return None
    of = text_dtype(*kinds, sum([text_length(each.dtype) for each in arrays])) if name == "add" else BOOL
    return map_elements(_OF_OBJECTS[name], of, arrays)


def _on_records(function: ufunc, operands: list) -> Any:
    first, second = [asarray(each) for each in operands] if function.nin == 2 else (None, None)
    if function.__name__ not in ("equal", "not_equal") or first.dtype.names != second.dtype.names:
        return None
    is_equal = True
    for name in first.dtype.names:
        inner = tuple(range(-first.dtype[name].ndim, 0))
        is_equal = is_equal & (field_of(first, name) == field_of(second, name)).all(inner)
    return is_equal if function.__name__ == "equal" else ~is_equal


def _on_times(function: ufunc, operands: list) -> ndarray | None:
    """Applies the scalars' own arithmetic. A sample of it gives the dtype, which an empty array has too."""
    name, arrays = function.__name__, [asarray(each) for each in operands]
    if name in ("isnan", "isfinite"):
        return map_elements(lambda time: (time != time) == (name == "isnan"), BOOL, arrays, scalars_of)
    if name not in _OF_OBJECTS or any(each.dtype.kind not in "Mmbiuf" for each in arrays):
        return None
    operation = _OF_OBJECTS[name]
    if name in ("maximum", "minimum"):
        operation = lambda x, y: x if x != x else _OF_OBJECTS[name](x, y)  # noqa: E731
    sample = operation(*[scalars_of(from_values([1], each.dtype))[0] for each in arrays])
    of = result_type(*arrays) if name in ("maximum", "minimum") else asarray(sample).dtype
    return map_elements(operation, of, arrays, scalars_of)


def _quotient(a: Any, b: Any, c: Any, d: Any) -> tuple:
    """Divides a + bi by c + di with Smith's method, which scales by the divisor's larger part."""
    swaps = asarray(abs(c) < abs(d))
    larger, smaller = choose_between(swaps, d, c), choose_between(swaps, c, d)
    first, second = choose_between(swaps, b, a), choose_between(swaps, a, b)
    ratio = smaller / choose_between(asarray(larger == 0), 1, larger)
    with errstate(all="ignore"):
        scale = 1 / (larger + smaller * ratio)
        imag = choose_between(swaps, first * ratio - second, second - first * ratio) * scale
        real = (first + second * ratio) * scale
    if (larger == 0).any():
        report(DIVISION, "divide")
    return real, imag


def _power(base: complex, exponent: complex) -> complex:
    if base == 0 and exponent != 0:
        return 0j if exponent.real > 0 else complex(math.nan, math.nan)
    return base**exponent


def _whole_power(square: ndarray, exponent: int) -> Any:
    """By repeated squaring. It gives None if a result is not finite."""
    result = 1
    while square is not None and result is not None:
        if exponent & 1:
            result = combine_complex(OPERATIONS["multiply"], result, square, COMPLEX128)
        if not (exponent := exponent >> 1):
            return result
        square = combine_complex(OPERATIONS["multiply"], square, square, COMPLEX128)
    return None


def _log(value: complex) -> complex:
    if value == 0:
        report(DIVISION, "log")
        return complex(-math.inf, cmath.phase(value))
    return cmath.log(value)


def _is_nan(value: complex) -> bool:
    return value != value


def _order(value: complex) -> tuple:
    return value.real, value.imag


# Each takes the real and imaginary parts of its operands, and gives those of its result, or a real result.
_BY_PARTS = {
    "add": lambda a, b, c, d: (a + c, b + d),
    "subtract": lambda a, b, c, d: (a - c, b - d),
    "multiply": lambda a, b, c, d: (a * c - b * d, a * d + b * c),
    "divide": _quotient,
    "square": lambda a, b: (a * a - b * b, a * b + b * a),
    "reciprocal": lambda a, b: _quotient(a.dtype.type(1), a.dtype.type(0), a, b),
    "negative": lambda a, b: (-a, -b),
    "positive": lambda a, b: (a, b),
    "rint": lambda a, b: (a.round(), b.round()),
    "absolute": ufunc("hypot", 2),
    "equal": lambda a, b, c, d: (a == c) & (b == d),
    "not_equal": lambda a, b, c, d: (a != c) | (b != d),
    "less": lambda a, b, c, d: (a < c) | (a == c) & (b < d),
    "less_equal": lambda a, b, c, d: (a < c) | (a == c) & (b <= d),
    "greater": lambda a, b, c, d: (a > c) | (a == c) & (b > d),
    "greater_equal": lambda a, b, c, d: (a > c) | (a == c) & (b >= d),
    "isnan": lambda a, b: (a != a) | (b != b),
    "isinf": lambda a, b: (abs(a) == math.inf) | (abs(b) == math.inf),
    "isfinite": lambda a, b: (abs(a) < math.inf) & (abs(b) < math.inf),
}
_BY_VALUE = {
    **{name: getattr(cmath, name) for name in "sqrt exp sin cos tan sinh cosh tanh".split()},
    **{f"arc{name}": getattr(cmath, f"a{name}") for name in "sin cos tan sinh cosh tanh".split()},
    "power": _power,
    "log": _log,
    "log2": lambda z: complex(_log(z).real / math.log(2), _log(z).imag / math.log(2)),
    "log10": lambda z: complex(_log(z).real / math.log(10), _log(z).imag / math.log(10)),
    "log1p": lambda z: _log(1 + z),
    "exp2": lambda z: cmath.exp(z * math.log(2)),
    "expm1": lambda z: 2 * cmath.sinh(z / 2) * cmath.exp(z / 2),
    "sign": lambda z: z and z / abs(z),
    "maximum": lambda x, y: x if _is_nan(x) or (not _is_nan(y) and _order(x) >= _order(y)) else y,
    "minimum": lambda x, y: x if _is_nan(x) or (not _is_nan(y) and _order(x) <= _order(y)) else y,
    "fmax": lambda x, y: x if _is_nan(y) or (not _is_nan(x) and _order(x) >= _order(y)) else y,
    "fmin": lambda x, y: x if _is_nan(y) or (not _is_nan(x) and _order(x) <= _order(y)) else y,
}


def _without_raising(name: str) -> Callable:
    def apply(*values: complex) -> complex:
        try:
            return _BY_VALUE[name](*values)
        except OverflowError:
            report(OVERFLOWED, name)
            return complex(math.inf, math.inf)
        except (ValueError, ZeroDivisionError):
            report(INVALID, name)
            return complex(math.nan, math.nan)

    return apply


def _on_complex(function: ufunc, operands: list) -> Any:
    name, first = function.__name__, operands[0]
    if (
        name in ("equal", "not_equal")
        and type(first) is ndarray
        and type(other := operands[1]) in (int, float, complex)
    ):
        return _BY_PARTS[name](first.real, first.imag, other.real, other.imag)
    if name == "absolute":
        return _BY_PARTS[name](part_of(first := asarray(first), 0), part_of(first, 1))
    of = result_type(*operands)
    if name.startswith("logical"):
        return function(*[as_type(asarray(each), BOOL) for each in operands])
    if name == "power" and type(operands[1]) is int and operands[1] == 2:
        name, operands = "square", operands[:1]
    arrays = [asarray(each, of) for each in operands]
    if name == "power" and of is COMPLEX128 and type(operands[1]) is int and 0 < operands[1] < 100:
        if (result := _whole_power(arrays[0], operands[1])) is not None:
            return asarray(result)
    if name in _BY_VALUE:
        return map_elements(_without_raising(name), of, arrays)
    if name not in _BY_PARTS:
        return None
    result = _BY_PARTS[name](*[part_of(each, which) for each in arrays for which in (0, 1)])
    if type(result) is tuple:
        return complex_array(*result, of)
    return result if result.dtype is BOOL else as_type(asarray(result), part_dtype(of))


LOOPS.update(O=_on_objects, U=_on_text, S=_on_text, V=_on_records, M=_on_times, m=_on_times, c=_on_complex)
