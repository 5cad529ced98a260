"""Writes single floats as NumPy does: with the fewest digits that tell them from their neighbours of the same type."""

from __future__ import annotations

import math

from _numpy import make_scalar
from _runtime import Any

from .._release import RELEASE
from .classes import FLOAT64, dtype, floating

__all__ = ["format_float_positional", "format_float_scientific"]

# By the size of a float, the number from which it is written with an exponent.
LARGEST_POSITIONAL = {2: 1e3, 4: 1e6, 8: 1e16} if RELEASE >= (2, 3) else {2: 1e16, 4: 1e16, 8: 1e16}


def _shortest(size: float, of: dtype) -> tuple[str, int]:
    """The digits of a number that is not negative, and the power of ten of the first."""
    count = len(repr(size).partition("e")[0].replace(".", "").strip("0")) if of is FLOAT64 else 1
    while make_scalar(of, float(text := f"{size:.{max(count - 1, 0)}e}"))._value != size:
        count += 1
    mantissa, _, exponent = text.partition("e")
    return mantissa.replace(".", ""), int(exponent)


def positional_parts(size: float, of: dtype, precision: int | None, unique: bool, least: int = 0) -> tuple[str, str]:
    """The digits before and after the point."""
    if unique:
        digits, exponent = _shortest(size, of)
        digits = "0" * -exponent + digits if exponent < 0 else digits.ljust(exponent + 1, "0")
        whole, fraction = digits[: max(exponent, 0) + 1], digits[max(exponent, 0) + 1 :]
        if least <= len(fraction) and (precision is None or len(fraction) <= precision):
            return whole, fraction
        precision = least if len(fraction) < least else precision
    whole, _, fraction = f"{size:.{precision}f}".partition(".")
    return whole, fraction.rstrip("0").ljust(least, "0") if unique else fraction


def scientific_parts(
    size: float, of: dtype, precision: int | None, unique: bool, least: int = 0
) -> tuple[str, str, int]:
    """The digits before and after the point, and the exponent."""
    if unique:
        digits, exponent = _shortest(size, of)
        if least < len(digits) and (precision is None or len(digits) <= precision + 1):
            return digits[0], digits[1:], exponent
        precision = least if len(digits) <= least else precision
    mantissa, _, exponent = f"{size:.{precision}e}".partition("e")
    return mantissa[0], mantissa[2:].rstrip("0").ljust(least, "0") if unique else mantissa[2:], int(exponent)


def sign_of(value: float, shows_plus: bool) -> str:
    return "-" if math.copysign(1, value) < 0 and value == value else "+" if shows_plus else ""


def _point(fraction: str, trim: str) -> str:
    if trim not in ("k", ".", "0", "-"):
        raise TypeError("if supplied, trim must be 'k', '.', '0' or '-'")
    fraction = fraction if trim == "k" else fraction.rstrip("0")
    return "" if trim == "-" and not fraction else "." + (fraction or "0" * (trim == "0"))


def _read(x: Any, precision: int | None, unique: bool) -> tuple[float, dtype]:
    if precision is None and not unique:
        raise TypeError("in non-unique mode `precision` must be supplied")
    if precision is not None and precision < 0:
        raise ValueError("precision must be >= 0")
    return float(x), x.dtype if isinstance(x, floating) else FLOAT64


def format_float_positional(
    x: Any,
    precision: int | None = None,
    unique: bool = True,
    fractional: bool = True,
    trim: str = "k",
    sign: bool = False,
    pad_left: int | None = None,
    pad_right: int | None = None,
    min_digits: int | None = None,
) -> str:
    value, of = _read(x, precision, unique)
    if not math.isfinite(value):
        return sign_of(value, sign and value == value) + str(abs(value))
    size, least = abs(value), min_digits or 0
    if not fractional and precision is not None:
        first, rest, exponent = scientific_parts(size, of, precision - 1, unique)
        size, precision = float(f"{first}.{rest}e{exponent}"), max(0, precision - 1 - exponent)
        least = max(0, least - 1 - exponent) if least else 0
    whole, fraction = positional_parts(size, of, precision, unique, least)
    left, right = sign_of(value, sign) + whole, _point(fraction, trim)
    return left.rjust(pad_left or 0) + (right if pad_right is None else right.ljust(pad_right + 1))


def format_float_scientific(
    x: Any,
    precision: int | None = None,
    unique: bool = True,
    trim: str = "k",
    sign: bool = False,
    pad_left: int | None = None,
    exp_digits: int | None = None,
    min_digits: int | None = None,
) -> str:
    value, of = _read(x, precision, unique)
    if not math.isfinite(value):
        return sign_of(value, sign and value == value) + str(abs(value))
    first, fraction, exponent = scientific_parts(abs(value), of, precision, unique, min_digits or 0)
    left = (sign_of(value, sign) + first).rjust(pad_left or 0)
    return f"{left}{_point(fraction, trim)}e{exponent:+0{(exp_digits or 2) + 1}}"


def float_text(value: float, of: dtype, keeps_point: bool) -> str:
    if not math.isfinite(value) or (of is FLOAT64 and keeps_point):
        return repr(value)
    if value and not 1e-4 <= abs(value) < LARGEST_POSITIONAL[of.itemsize]:
        return format_float_scientific(make_scalar(of, value), trim="-")
    return format_float_positional(make_scalar(of, value), trim="0" if keeps_point else "-")


def complex_text(value: complex, part: dtype) -> str:
    real, imag = float_text(value.real, part, False), float_text(value.imag, part, False)
    return f"{imag}j" if real == "0" else f"({real}{'' if imag[0] == '-' else '+'}{imag}j)"
