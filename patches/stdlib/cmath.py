"""The cmath module. Inverse functions use Kahan's formulas, where a zero's sign picks the side of a branch cut."""

# A native's Python body has the same name as the native, which ruff takes for a redefinition.
# ruff: noqa: F811
from __future__ import annotations

import math as _math
from math import copysign as _copysign
from math import e as e
from math import inf, nan, pi
from math import tau as tau

from _cmath import exp, log, phase, polar, sqrt
from _runtime import body as _body

infj = complex(0.0, inf)
nanj = complex(0.0, nan)

_LOG_OF_TWO = _math.log(2.0)
_HUGE = 2.0**1022  # Above this, adding two magnitudes may overflow.
_TINY = 2.0**-1022
_LARGEST_POWER = 708.0
_CONVERSIONS = "__complex__", "__float__", "__index__"


def _parts(z: object) -> tuple[float, float]:
    if type(z) is complex:
        return z.real, z.imag
    if type(z) not in (int, float) and not any(hasattr(type(z), name) for name in _CONVERSIONS):
        raise TypeError(f"must be real number, not {type(z).__name__}")
    z = complex(z)
    return z.real, z.imag


def _turn_left(z: complex) -> complex:
    x, y = _parts(z)
    return complex(-y, x)


def _turn_right(z: complex) -> complex:
    return complex(z.imag, -z.real)


def _scale(size: float, factor: float) -> float:
    """Returns size * factor, except that a zero factor gives zero even if the size is infinite or NaN."""
    return size * factor if factor or _math.isfinite(size) else _copysign(1.0, size) * factor


def _direction(angle: float, size: float) -> tuple[float, float]:
    if _math.isinf(angle) and not _math.isnan(size):
        raise ValueError("math domain error")
    return (_math.cos(angle), _math.sin(angle)) if _math.isfinite(angle) else (nan, nan)


def _grown(function: object, x: float, factor: float) -> float:
    """Returns function(x) * factor, even if the exponential function(x) alone would overflow."""
    if not _math.isfinite(x) or abs(x) <= _LARGEST_POWER or function is _math.exp and x < 0:
        return _scale(function(x), factor)
    if _math.isinf(result := factor * function(x - _copysign(1.0, x)) * e):
        raise OverflowError("math range error")
    return result


def isfinite(z: complex, /) -> bool:
    return all(map(_math.isfinite, _parts(z)))


def isinf(z: complex, /) -> bool:
    return any(map(_math.isinf, _parts(z)))


def isnan(z: complex, /) -> bool:
    return any(map(_math.isnan, _parts(z)))


def isclose(a: complex, b: complex, *, rel_tol: float = 1e-09, abs_tol: float = 0.0) -> bool:
    a, b = complex(*_parts(a)), complex(*_parts(b))
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError("tolerances must be non-negative")
    return a == b or not (isinf(a) or isinf(b)) and abs(a - b) <= max(rel_tol * abs(a), rel_tol * abs(b), abs_tol)


@_body
def phase(z: complex, /) -> float:
    x, y = _parts(z)
    return _math.atan2(y, x)


@_body
def polar(z: complex, /) -> tuple[float, float]:
    if _math.isinf(size := _math.hypot(*_parts(z))) and not isinf(z):
        raise OverflowError("math range error")
    return size, phase(z)


def rect(r: float, phi: float, /) -> complex:
    if _math.isfinite(r) and _math.isfinite(phi):
        return complex(r * _math.cos(phi), r * _math.sin(phi))
    if not r and not _math.isfinite(phi):
        return 0j
    across, up = _direction(phi, r)
    return complex(inf if _math.isinf(r) and _math.isnan(phi) else r * across, _scale(r, up))


@_body
def sqrt(z: complex, /) -> complex:
    x, y = _parts(z)
    if _math.isinf(y):
        return complex(inf, y)
    if not (x or y):
        return complex(0.0, y)
    factor = 2.0**54 if abs(x) < _TINY and abs(y) < _TINY else 0.25
    across, up = abs(x) * factor, abs(y) * factor
    major = _math.sqrt((across + _math.hypot(across, up)) / 2) / _math.sqrt(factor)
    minor = abs(y) / (2 * major)
    return complex(minor, _copysign(major, y)) if x < 0 else complex(major, _copysign(minor, y))


@_body
def exp(z: complex, /) -> complex:
    x, y = _parts(z)
    if not _math.isfinite(y) and (x == -inf or x == inf and _math.isnan(y)):
        return complex(inf, nan) if x > 0 else 0j
    across, up = _direction(y, x)
    return complex(_grown(_math.exp, x, across), _grown(_math.exp, x, up))


def _log_of_size(x: float, y: float) -> float:
    lesser, greater = sorted([abs(x), abs(y)])
    if greater > _HUGE:
        return _math.log(_math.hypot(x / 2, y / 2)) + _LOG_OF_TWO
    if 0 < greater < _TINY:
        return _math.log(_math.hypot(x * 2.0**53, y * 2.0**53)) - 53 * _LOG_OF_TWO
    if 0.71 <= (size := _math.hypot(x, y)) <= 1.73:
        return _math.log1p((greater - 1) * (greater + 1) + lesser * lesser) / 2
    return _math.log(size)


@_body
def log(z: complex, base: complex | None = None, /) -> complex:
    result = complex(_log_of_size(*_parts(z)), phase(z))
    if base is None:
        return result
    if not (divisor := log(base)):
        raise ValueError("math domain error")
    return result / divisor


def log10(z: complex, /) -> complex:
    result = log(z)
    return complex(result.real / _math.log(10.0), result.imag / _math.log(10.0))


def _hyperbolic(z: complex, real: object, imaginary: object) -> complex:
    x, y = _parts(z)
    across, up = _direction(y, x)
    if not _math.isfinite(y) and (not x or _math.isinf(x)):
        return complex(abs(real(x)) if x or not real(x) else nan, nan if imaginary(x) else 0.0)
    return complex(_grown(real, x, across), _grown(imaginary, x, up))


def cosh(z: complex, /) -> complex:
    return _hyperbolic(z, _math.cosh, _math.sinh)


def sinh(z: complex, /) -> complex:
    return _hyperbolic(z, _math.sinh, _math.cosh)


def tanh(z: complex, /) -> complex:
    x, y = _parts(z)
    if _math.isinf(x) and not _math.isfinite(y):
        return complex(_copysign(1.0, x), 0.0)
    across, up = _direction(y, x)
    if _math.isnan(x + across):
        return complex(nan, nan if y else y)
    if abs(x) > _LARGEST_POWER:
        return complex(_copysign(1.0, x), 4 * up * across * _math.exp(-2 * abs(x)))
    real, slope, secant = _math.tanh(x), _math.tan(y), 1 / _math.cosh(x)
    divisor = 1 + (real * slope) ** 2
    return complex(real * (1 + slope * slope) / divisor, slope / divisor * secant * secant)


def _is_far(x: float, y: float) -> bool:
    return abs(x) > _HUGE or abs(y) > _HUGE


def acos(z: complex, /) -> complex:
    x, y = _parts(z)
    if _is_far(x, y):
        return complex(_math.atan2(abs(y), x), -_copysign(_log_of_size(x, y) + _LOG_OF_TWO, y))
    if not x and _math.isnan(y):
        return complex(pi / 2, y)
    below, above = sqrt(complex(1 - x, -y)), sqrt(complex(1 + x, y))
    return complex(2 * _math.atan2(below.real, above.real), _math.asinh((above.conjugate() * below).imag))


def acosh(z: complex, /) -> complex:
    x, y = _parts(z)
    if _is_far(x, y):
        return complex(_log_of_size(x, y) + _LOG_OF_TWO, _math.atan2(y, x))
    below, above = sqrt(complex(x - 1, y)), sqrt(complex(x + 1, y))
    return complex(_math.asinh((below.conjugate() * above).real), 2 * _math.atan2(below.imag, above.real))


def asinh(z: complex, /) -> complex:
    x, y = _parts(z)
    if _is_far(x, y):
        return complex(_copysign(_log_of_size(x, y) + _LOG_OF_TWO, x), _math.atan2(y, abs(x)))
    if not y and _math.isnan(x):
        return complex(x, y)
    first, second = sqrt(complex(1 + y, -x)), sqrt(complex(1 - y, x))
    return complex(_math.asinh((first.conjugate() * second).imag), _math.atan2(y, (first * second).real))


def atanh(z: complex, /) -> complex:
    x, y = _parts(z)
    if x < 0:
        return -atanh(complex(-x, -y))
    if x > 2.0**511 or abs(y) > 2.0**511:
        half = _math.hypot(x / 2, y / 2)
        real = x / 4 / half / half if _math.isfinite(half) else _copysign(0.0, x) if _math.isinf(half) else nan
        return complex(real, y if _math.isnan(y) else nan if _math.isnan(real) else _copysign(pi / 2, y))
    if not x and _math.isnan(y):
        return complex(x, y)
    if x == 1 and abs(y) < 2.0**-511:
        return complex(-_math.log(_math.sqrt(abs(y)) / _math.sqrt(2.0)), _copysign(pi / 4, y))
    real = _math.log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4
    return complex(real, -_math.atan2(-2 * y, (1 - x) * (1 + x) - y * y) / 2)


def cos(z: complex, /) -> complex:
    return cosh(_turn_left(z))


def sin(z: complex, /) -> complex:
    return _turn_right(sinh(_turn_left(z)))


def tan(z: complex, /) -> complex:
    return _turn_right(tanh(_turn_left(z)))


def asin(z: complex, /) -> complex:
    return _turn_right(asinh(_turn_left(z)))


def atan(z: complex, /) -> complex:
    return _turn_right(atanh(_turn_left(z)))
