"""Arithmetic with ints, for finite decimals of up to about a thousand digits.

Each operation returns None if the general code is needed.
"""

from __future__ import annotations

from _pydecimal import Context, Decimal, Inexact, Rounded
from math import isqrt

from _runtime import new_object

_LONGEST = 1000  # This limits both the number of digits and the difference between exponents.
_POWERS = tuple([10**power for power in range(400)])
# Each function says whether to round a magnitude up. `kept` is the digits that stay, `excess` is positive, zero or
# negative as the dropped part is above, at or below a half, and `sign` is the number's sign.
ROUNDS_UP = {
    "ROUND_HALF_EVEN": lambda kept, excess, sign: excess > 0 or (excess == 0 and kept & 1),
    "ROUND_HALF_UP": lambda kept, excess, sign: excess >= 0,
    "ROUND_HALF_DOWN": lambda kept, excess, sign: excess > 0,
    "ROUND_UP": lambda kept, excess, sign: True,
    "ROUND_DOWN": lambda kept, excess, sign: False,
    "ROUND_CEILING": lambda kept, excess, sign: not sign,
    "ROUND_FLOOR": lambda kept, excess, sign: sign,
    "ROUND_05UP": lambda kept, excess, sign: kept % 5 == 0,
}
_UNTRAPPED = -999999, 999999, 1, 0, [], []  # These are the other arguments for a Context that traps nothing.


def make(sign: int, text: str, exponent: int) -> Decimal:
    made = new_object(Decimal)
    made._sign_, made._int_, made._exp_, made._is_special_ = sign, text, exponent, False
    return made


def is_small(number: Decimal) -> bool:
    """Whether the number is finite, and short enough to convert even at the lowest limit of int_max_str_digits."""
    return not number._is_special_ and -100 < number._exp_ < 100 and len(number._int_) < 300


def _ten_to(power: int) -> int:
    return _POWERS[power] if power < 400 else 10**power


def _without_digits(digits: int, count: int, sign: int, rounding: str, flags: dict | None) -> int:
    unit = _ten_to(count)
    kept, rest = divmod(digits, unit)
    if flags is not None:
        flags[Rounded] = True
        if rest:
            flags[Inexact] = True
    return kept + 1 if rest and ROUNDS_UP[rounding](kept, 2 * rest - unit, sign) else kept


def _signals_rounding(context: Context) -> bool:
    return context.traps[Inexact] or context.traps[Rounded] or context._ignored_flags


def _apply_context(sign: int, digits: int, exponent: int, context: Context, rounding: str = "") -> Decimal | None:
    text, precision = str(digits), context.prec
    extra = len(text) - precision
    if not context.Emin <= exponent < context.Emax - len(text) - precision:
        return None
    if extra > 0:
        if _signals_rounding(context):
            return None
        text = str(_without_digits(digits, extra, sign, rounding or context.rounding, context.flags))
        text, exponent = text[:precision], exponent + extra + len(text) - precision
    return make(sign, text, exponent)


def add(left: Decimal, right: Decimal, context: Context, negated: int = 0) -> Decimal | None:
    first, second, exponent, sign = int(left._int_), int(right._int_), left._exp_, left._sign_
    if gap := exponent - right._exp_:
        if not -_LONGEST < gap < _LONGEST:
            return None
        if gap > 0:
            first, exponent = first * _ten_to(gap), right._exp_
        else:
            second *= _ten_to(-gap)
    if sign ^ negated == right._sign_:
        return _apply_context(sign, first + second, exponent, context)
    if first == second:
        return _apply_context(int(context.rounding == "ROUND_FLOOR"), 0, exponent, context)
    return _apply_context(sign ^ (first < second), abs(first - second), exponent, context)


def subtract(left: Decimal, right: Decimal, context: Context) -> Decimal | None:
    return add(left, right, context, 1)


def multiply(left: Decimal, right: Decimal, context: Context) -> Decimal | None:
    return _apply_context(
        left._sign_ ^ right._sign_, int(left._int_) * int(right._int_), left._exp_ + right._exp_, context
    )


def divide(left: Decimal, right: Decimal, context: Context) -> Decimal | None:
    dividend, divisor, sign = int(left._int_), int(right._int_), left._sign_ ^ right._sign_
    if not divisor or context.prec > _LONGEST:
        return None
    if not dividend % divisor:
        return _apply_context(sign, dividend // divisor, left._exp_ - right._exp_, context)
    shift = max(0, context.prec + 1 + len(right._int_) - len(left._int_))
    digits, rest = divmod(dividend * _ten_to(shift), divisor)
    if rest:
        # An extra digit 1 stands for the remainder, so that rounding cannot mistake the quotient for a tie.
        digits, shift = digits * 10 + 1, shift + 1
    else:
        text = str(digits)
        zeros = len(text) - len(text.rstrip("0"))
        digits, shift = digits // _ten_to(zeros), shift - zeros
    return _apply_context(sign, digits, left._exp_ - right._exp_ - shift, context)


def _whole_division(left: Decimal, right: Decimal, context: Context) -> tuple[int, int, int] | None:
    """Returns the magnitudes of the integer quotient and of the remainder, and the remainder's exponent."""
    if not (is_small(left) and is_small(right) and right):
        return None
    exponent = min(left._exp_, right._exp_)
    dividend, divisor = (
        int(left._int_) * _POWERS[left._exp_ - exponent],
        int(right._int_) * _POWERS[right._exp_ - exponent],
    )
    quotient, rest = divmod(dividend, divisor)
    return (quotient, rest, exponent) if len(str(quotient)) <= context.prec else None


def floor_divide(left: Decimal, right: Decimal, context: Context) -> Decimal | None:
    parts = _whole_division(left, right, context)
    return parts and _apply_context(left._sign_ ^ right._sign_, parts[0], 0, context)


def remainder(left: Decimal, right: Decimal, context: Context) -> Decimal | None:
    parts = _whole_division(left, right, context)
    return parts and _apply_context(left._sign_, parts[1], parts[2], context)


def at_exponent(number: Decimal, exponent: int, rounding: str, flags: dict | None) -> int:
    digits, dropped = int(number._int_), exponent - number._exp_
    if dropped <= 0 or not digits:
        return digits and digits * _POWERS[-dropped]
    return _without_digits(digits, dropped, number._sign_, rounding, flags)


def quantized(number: Decimal, exponent: int, rounding: str | None, context: Context) -> Decimal | None:
    rounding = context.rounding if rounding is None else rounding
    length = len(number._int_) + number._exp_ - exponent
    # One digit must be spare, so that a carry from rounding fits too.
    if length >= context.prec or not context.Emin <= exponent < context.Emax - 2 * context.prec:
        return None
    if _signals_rounding(context):
        return None
    return make(number._sign_, str(at_exponent(number, exponent, rounding, context.flags)), exponent)


def _nearest(digits: int, exponent: int, precision: int, flags: dict) -> tuple[int, int]:
    if (extra := len(str(digits)) - precision) <= 0:
        return digits, exponent
    return _without_digits(digits, extra, 0, "ROUND_HALF_EVEN", flags), exponent + extra


def power(base: Decimal, count: int, context: Context) -> Decimal | None:
    """Raises to an int power by CPython's method, which squares with a few extra digits and may not round correctly."""
    is_trivial = not base or (base._int_.rstrip("0") == "1" and base.adjusted() == 0)
    if is_trivial or not 0 < abs(count) < 2**32 or context.prec >= 300 or _signals_rounding(context):
        return None
    precision, flags, sign = context.prec + len(str(abs(count))) + 2 + (count < 0), {}, base._sign_ & count
    factor, scale = int(base._int_), base._exp_
    if count < 0:
        inverse = divide(_ONE, base.copy_abs(), working := Context(precision, "ROUND_HALF_EVEN", *_UNTRAPPED))
        factor, scale = int(inverse._int_), inverse._exp_
        flags = {raised: True for raised in (Inexact, Rounded) if working.flags[raised]}
    digits, exponent = factor, scale
    for bit in f"{abs(count):b}"[1:]:
        digits, exponent = _nearest(digits * digits, 2 * exponent, precision, flags)
        if bit == "1":
            digits, exponent = _nearest(digits * factor, exponent + scale, precision, flags)
    if (result := _apply_context(sign, digits, exponent, context)) is not None and flags:
        context.flags.update(flags)
    return result


def order_of(left: Decimal, right: object) -> int | None:
    """Returns -1, 0 or 1."""
    if left._is_special_ or len(left._int_) > 600:
        return None
    if type(right) is int:
        second, gap = right, left._exp_
    elif type(right) is Decimal and not right._is_special_ and len(right._int_) <= 600:
        second, gap = -int(right._int_) if right._sign_ else int(right._int_), left._exp_ - right._exp_
    else:
        return None
    if not -_LONGEST < gap < _LONGEST:
        return None
    first = -int(left._int_) if left._sign_ else int(left._int_)
    lead = first * _ten_to(gap) - second if gap >= 0 else first - second * _ten_to(-gap)
    return (lead > 0) - (lead < 0)


def of_float(number: float) -> Decimal | None:
    if not 1e-100 < abs(number) < 1e100:
        return None
    numerator, denominator = abs(number).as_integer_ratio()
    places = denominator.bit_length() - 1
    return make(int(number < 0), str(numerator * 5**places), -places)


def square_root(number: Decimal, context: Context) -> Decimal | None:
    if number._sign_ or number._int_ == "0":
        return None
    # The root gets at least one digit more than the precision. If it is exact, it loses the zeros that this added.
    added = max(0, context.prec + 1 - len(number._int_) // 2)
    square = int(number._int_) * _ten_to(2 * added + (number._exp_ & 1))
    root = isqrt(square)
    if root * root != square:
        root, added = root * 10 + 1, added + 1
    else:
        text = str(root)
        zeros = min(added, len(text) - len(text.rstrip("0")))
        root, added = root // _ten_to(zeros), added - zeros
    return _apply_context(0, root, (number._exp_ >> 1) - added, context, "ROUND_HALF_EVEN")


def exponential(number: Decimal, context: Context) -> Decimal | None:
    """Sums the series in binary fixed point, and gives up if the error leaves the rounding in doubt."""
    if number._exp_ > 0 or number._int_ == "0" or number.adjusted() > 4:
        return None
    bits = context.prec * 10 // 3 + 72
    power = (int(number._int_) << bits) // _POWERS[-number._exp_]
    tens, rest = divmod(-power if number._sign_ else power, _LOG_OF_TEN >> _LOG_BITS - bits)
    # The series is for rest / 256, and eight squarings undo that.
    total, term, count = 1 << bits, rest >> 8, 1
    while term:
        count += 1
        total, term = total + term, (term * rest >> bits + 8) // count
    for _ in range(8):
        total = total * total >> bits
    unit = _POWERS[context.prec]
    if (digits := (total - _MOST_ERROR) * unit >> bits) != (total + _MOST_ERROR) * unit >> bits:
        return None
    return _apply_context(0, digits * 10 + 1, tens - context.prec - 1, context, "ROUND_HALF_EVEN")


_ONE = make(0, "1", 0)
_LOG_BITS, _MOST_ERROR = 1100, 1 << 26
# ln(10) is 6 * atanh(1 / 3) + 2 * atanh(1 / 9).
_LOG_OF_TEN = sum([((6 * 3**odd + 2) << _LOG_BITS) // (odd * 9**odd) for odd in range(1, 700, 2)])
