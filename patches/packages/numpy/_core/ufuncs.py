"""NumPy's ufuncs: those with native loops, and the ones that are built from them."""

from __future__ import annotations

import math

from _numpy import assign, choose_between
from _runtime import Any, Callable

from .._release import RELEASE
from . import loops  # noqa: F401
from .classes import BOOL, FLOAT16, FLOAT64, INT32, OBJECT, UINT8
from .conversion import asarray
from .dtypes import KNOWN, WEAK_DTYPES, promote_types, result_type
from .elements import as_type, copy_of, map_elements, single
from .errors import errstate
from .layout import part_of, retyped
from .ufunc import OPERATIONS, ufunc

_IDENTITIES = {"add": 0, "multiply": 1, "bitwise_and": -1, "bitwise_or": 0, "bitwise_xor": 0, "gcd": 0, "hypot": 0}
_IDENTITIES |= {"logical_and": True, "logical_or": False, "logical_xor": False}
UFUNCS = {
    name: ufunc(name, 1 if number >= OPERATIONS["negative"] else 2, identity=_IDENTITIES.get(name))
    for name, number in OPERATIONS.items()
}
_floor, _trunc, _isnan, _isinf = UFUNCS["floor"], UFUNCS["trunc"], UFUNCS["isnan"], UFUNCS["isinf"]


def _where(condition: Any, first: Any, second: Any) -> Any:
    return single(choose_between(asarray(condition), first, second))


def _of_floats(function: ufunc) -> Callable:
    return lambda x: function(x if asarray(x).dtype is OBJECT else _as_floats(x)[0])


def _as_floats(*operands: Any) -> list:
    """Converts operands to the smallest float that holds them all."""
    strong = [each.dtype for each in operands if type(each) not in WEAK_DTYPES]
    of = result_type(*operands)
    if of.kind not in "biuf":
        raise TypeError("ufunc not supported for the input types")
    of = promote_types(of, FLOAT16) if strong else FLOAT64
    return [asarray(each, of) for each in operands]


def _conjugate(x: Any) -> Any:
    x = asarray(x)
    if x.dtype is OBJECT:
        return single(map_elements(lambda value: value.conjugate(), OBJECT, [x]))
    if x.dtype.kind == "c":
        assign(imag := part_of(made := copy_of(x), 1), -imag)
        return single(made)
    return +as_type(x, KNOWN["b"] if x.dtype is BOOL else x.dtype)


def _log_of_sum(exponential: str, scale: float) -> Any:
    def add(x: Any, y: Any) -> Any:
        x, y = _as_floats(x, y)
        with errstate(invalid="ignore", over="ignore"):
            gap = _where(x == y, 0, -abs(x - y))
            return UFUNCS["maximum"](x, y) + UFUNCS["log1p"](UFUNCS[exponential](gap)) * scale

    return add


def _float_power(x: Any, y: Any) -> Any:
    of = promote_types(result_type(x, y), FLOAT64)
    return UFUNCS["power"](asarray(x, of), asarray(y, of))


def _heaviside(x: Any, at_zero: Any) -> Any:
    x, at_zero = _as_floats(x, at_zero)
    return _where(_isnan(x), x, _where(x == 0, at_zero, asarray(x > 0, x.dtype)))


def _next_after(x: Any, toward: Any) -> Any:
    x, toward = _as_floats(x, toward)
    integers = KNOWN[f"i{x.dtype.itemsize}"]
    start = asarray(_where(x == 0, UFUNCS["copysign"](x, toward), x))
    step = asarray(_where((x == 0) | ((x < toward) == (x > 0)), 1, -1), integers)
    moved = retyped(asarray(retyped(start, integers) + step), x.dtype)
    return _where(_isnan(x), x, _where(_isnan(toward) | (x == toward), toward, moved))


def _spacing(x: Any) -> Any:
    (x,) = _as_floats(x)
    with errstate(all="ignore"):
        return _next_after(x, asarray(_where(x < 0, -math.inf, math.inf), x.dtype)) - x


def _scaled(fraction: float, exponent: int) -> float:
    try:
        return math.ldexp(fraction, exponent)
    except OverflowError:
        return math.copysign(math.inf, fraction)


def _ldexp(x: Any, exponent: Any) -> Any:
    x = asarray(x, FLOAT16) if type(x) is int and type(exponent) is not int else _as_floats(x)[0]
    return single(map_elements(_scaled, x.dtype, [x, asarray(exponent)]))


def _frexp(x: Any) -> tuple:
    (x,) = _as_floats(x)
    fractions = map_elements(lambda value: math.frexp(value)[0], x.dtype, [x])
    return single(fractions), single(map_elements(lambda value: math.frexp(value)[1], INT32, [x]))


def _modf(x: Any) -> tuple:
    (x,) = _as_floats(x)
    finite = _where(_isinf(x), 0, x)
    return UFUNCS["copysign"](finite - _trunc(finite), x), _trunc(x)


def _is_not_a_time(x: Any) -> Any:
    if asarray(x).dtype.kind not in "Mm":
        raise TypeError("ufunc 'isnat' is only defined for np.datetime64 and np.timedelta64.")
    return _isnan(x)


for _name, _nin, _nout, _function in (
    ("conjugate", 1, 1, _conjugate),
    ("logaddexp", 2, 1, _log_of_sum("exp", 1)),
    ("logaddexp2", 2, 1, _log_of_sum("exp2", 1 / math.log(2))),
    ("float_power", 2, 1, _float_power),
    ("heaviside", 2, 1, _heaviside),
    ("nextafter", 2, 1, _next_after),
    ("spacing", 1, 1, _spacing),
    ("ldexp", 2, 1, _ldexp),
    ("frexp", 1, 2, _frexp),
    ("modf", 1, 2, _modf),
    ("divmod", 2, 2, lambda x, y: (UFUNCS["floor_divide"](x, y), UFUNCS["remainder"](x, y))),
    ("isnat", 1, 1, _is_not_a_time),
    ("bitwise_count", 1, 1, lambda x: single(map_elements(int.bit_count, UINT8, [asarray(x)]))),
):
    UFUNCS[_name] = ufunc(_name, _nin, _function, _nout, -math.inf if _name.startswith("logadd") else None)

if RELEASE < (2, 1):
    UFUNCS |= {name: ufunc(name, 1, _of_floats(UFUNCS[name])) for name in ("floor", "ceil", "trunc")}

for _name, _same in ("deg2rad", "radians"), ("rad2deg", "degrees"):
    UFUNCS[_name] = ufunc(_same, 1)
    UFUNCS[_name].__name__ = _name

_ALIASES = {"abs": "absolute", "mod": "remainder", "true_divide": "divide", "conj": "conjugate", "pow": "power"}
_ALIASES |= {"bitwise_not": "invert", "bitwise_invert": "invert"}
_ALIASES |= {f"bitwise_{side}_shift": f"{side}_shift" for side in ("left", "right")}
_ALIASES |= {f"a{name}": f"arc{name}" for name in "sin cos tan tan2 sinh cosh tanh".split()}
UFUNCS |= {alias: UFUNCS[name] for alias, name in _ALIASES.items()}
