"""Fast paths for arithmetic on finite decimals of moderate size. Each returns None if the general code is needed.

The natives of _decimals come first. They handle up to 50 digits, and the functions here up to about a thousand.
"""

from __future__ import annotations

import _pydecimal
import contextvars
import operator
import sys
from _pydecimal import Context, Decimal, DefaultContext, Inexact, Rounded

import _decimals
from _decimals import convert, order, signal
from _decimals import quantize as native_quantize
from _runtime import Callable, copy_instance, define, new_object, set_constructor, store_attribute

_LONGEST = 1000  # This limits both the number of digits and the difference between exponents.
_context = None
_POWERS = tuple([10**power for power in range(400)])
# Each function says whether to round a magnitude up. `kept` is the digits that stay, `excess` is positive, zero or
# negative as the dropped part is above, at or below a half, and `sign` is the number's sign.
_ROUNDS_UP = {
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
_FIXED_SPECS = {f"{comma}.{places}f": (comma, places) for comma in ("", ",") for places in range(10)}


def _copy_of(context: Context) -> Context:
    if type(context) is Context:
        duplicate = copy_instance(context)
    else:
        (duplicate := new_object(Context)).__dict__.update(context.__dict__)
    store_attribute(duplicate, "traps", context.traps.copy())
    store_attribute(duplicate, "flags", context.flags.copy())
    store_attribute(duplicate, "_ignored_flags", [])
    return duplicate


class _ContextVariable:
    """Replaces the ContextVar of the current context, which every operation reads, with a global."""

    def peek(self) -> Context | None:
        return _context

    def get(self) -> Context:
        return getcontext()

    def set(self, context: Context | None) -> Context | None:
        global _context
        previous, _context = _context, context
        return previous


def getcontext() -> Context:
    global _context
    if (context := _context) is None:
        context = _context = _copy_of(DefaultContext)
        store_attribute(context, "flags", dict.fromkeys(context.flags, False))
    return context


def _make(sign: int, text: str, exponent: int) -> Decimal:
    made = new_object(Decimal)
    made._sign_, made._int_, made._exp_, made._is_special_ = sign, text, exponent, False
    return made


def _ten_to(power: int) -> int:
    return _POWERS[power] if power < 400 else 10**power


def _without_digits(digits: int, count: int, sign: int, rounding: str, flags: dict | None) -> int:
    unit = _ten_to(count)
    kept, rest = divmod(digits, unit)
    if flags is not None:
        flags[Rounded] = True
        if rest:
            flags[Inexact] = True
    return kept + 1 if rest and _ROUNDS_UP[rounding](kept, 2 * rest - unit, sign) else kept


def _signals_rounding(context: Context) -> bool:
    return context.traps[Inexact] or context.traps[Rounded] or context._ignored_flags


def _apply_context(sign: int, digits: int, exponent: int, context: Context) -> Decimal | None:
    text, precision = str(digits), context.prec
    extra = len(text) - precision
    if not context.Emin <= exponent < context.Emax - len(text) - precision:
        return None
    if extra > 0:
        if _signals_rounding(context):
            return None
        text = str(_without_digits(digits, extra, sign, context.rounding, context.flags))
        text, exponent = text[:precision], exponent + extra + len(text) - precision
    return _make(sign, text, exponent)


def _add(left: Decimal, right: Decimal, context: Context, negated: int = 0) -> Decimal | None:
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


def _subtract(left: Decimal, right: Decimal, context: Context) -> Decimal | None:
    return _add(left, right, context, 1)


def _multiply(left: Decimal, right: Decimal, context: Context) -> Decimal | None:
    return _apply_context(
        left._sign_ ^ right._sign_, int(left._int_) * int(right._int_), left._exp_ + right._exp_, context
    )


def _divide(left: Decimal, right: Decimal, context: Context) -> Decimal | None:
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
    if not (_is_small(left) and _is_small(right) and right):
        return None
    exponent = min(left._exp_, right._exp_)
    dividend, divisor = (
        int(left._int_) * _POWERS[left._exp_ - exponent],
        int(right._int_) * _POWERS[right._exp_ - exponent],
    )
    quotient, rest = divmod(dividend, divisor)
    return (quotient, rest, exponent) if len(str(quotient)) <= context.prec else None


def _floor_divide(left: Decimal, right: Decimal, context: Context) -> Decimal | None:
    parts = _whole_division(left, right, context)
    return parts and _apply_context(left._sign_ ^ right._sign_, parts[0], 0, context)


def _remainder(left: Decimal, right: Decimal, context: Context) -> Decimal | None:
    parts = _whole_division(left, right, context)
    return parts and _apply_context(left._sign_, parts[1], parts[2], context)


def _signed(name: str, kept: int, flipped: int) -> Callable:
    general = getattr(Decimal, name)

    def operate(self: Decimal, *args: object, **keywords: object) -> Decimal:
        if not (args or keywords or self._is_special_) and self._int_ != "0" and _fits(self, getcontext()):
            return _make(self._sign_ & kept ^ flipped, self._int_, self._exp_)
        return general(self, *args, **keywords)

    return operate


def _arithmetic(name: str, work: Callable, is_reflected: bool) -> Callable:
    general = getattr(Decimal, name)

    def operate(self: Decimal, other: object, context: Context | None = None) -> Decimal:
        if type(other) is not Decimal:
            if type(other) is not int:
                return general(self, other, context)
            other = Decimal(other)
        if not (self._is_special_ or other._is_special_):
            context = getcontext() if context is None else context
            try:
                result = work(other, self, context) if is_reflected else work(self, other, context)
            except ValueError:  # There were too many digits to convert to an int.
                result = None
            if result is not None:
                return result
        return general(self, other, context)

    return operate


def _natively(native: Callable, otherwise: Callable, is_reflected: bool) -> Callable:
    def operate(self: Decimal, other: object, context: Context | None = None) -> Decimal:
        if context is None and (context := _context) is None:
            context = getcontext()
        if is_reflected:
            result = native(Decimal, other, self, context.prec, context.Emin, context.Emax, context.rounding)
        else:
            result = native(Decimal, self, other, context.prec, context.Emin, context.Emax, context.rounding)
        if type(result) is Decimal:
            return result
        if not context._ignored_flags:
            if (result := signal(result, context.traps, context.flags, Rounded, Inexact)) is not None:
                return result
        return otherwise(self, other, context)

    return operate


def _comparison(name: str) -> Callable:
    general, holds = getattr(Decimal, name), getattr(operator, name)
    outcomes = holds(0, 0), holds(1, 0), holds(-1, 0)

    def compare(self: Decimal, other: object, context: Context | None = None) -> bool:
        if (sign := order(Decimal, self, other)) is not None:
            return outcomes[sign]
        if self._is_special_ or len(self._int_) > 600:
            return general(self, other, context)
        if type(other) is int:
            second, gap = other, self._exp_
        elif type(other) is Decimal and not other._is_special_ and len(other._int_) <= 600:
            second, gap = -int(other._int_) if other._sign_ else int(other._int_), self._exp_ - other._exp_
        else:
            return general(self, other, context)
        first = -int(self._int_) if self._sign_ else int(self._int_)
        if 0 <= gap < 400:
            return holds(first * _POWERS[gap], second)
        return holds(first, second * _POWERS[-gap]) if -400 < gap < 0 else general(self, other, context)

    return compare


def _is_small(number: Decimal) -> bool:
    """Whether the number is finite, and short enough to convert even at the lowest limit of int_max_str_digits."""
    return not number._is_special_ and -100 < number._exp_ < 100 and len(number._int_) < 300


def _at_exponent(number: Decimal, exponent: int, rounding: str, flags: dict | None) -> int:
    digits, dropped = int(number._int_), exponent - number._exp_
    if dropped <= 0 or not digits:
        return digits and digits * _POWERS[-dropped]
    return _without_digits(digits, dropped, number._sign_, rounding, flags)


def _quantized(number: Decimal, exponent: int, rounding: str | None, context: Context) -> Decimal | None:
    rounding = context.rounding if rounding is None else rounding
    length = len(number._int_) + number._exp_ - exponent
    # One digit must be spare, so that a carry from rounding fits too.
    if length >= context.prec or not context.Emin <= exponent < context.Emax - 2 * context.prec:
        return None
    if type(rounding) is not str or rounding not in _ROUNDS_UP or _signals_rounding(context):
        return None
    return _make(number._sign_, str(_at_exponent(number, exponent, rounding, context.flags)), exponent)


def _quantized_natively(number: Decimal, model: Decimal, rounding: str | None) -> Decimal | None:
    if (context := _context) is None:
        context = getcontext()
    if rounding is None:
        rounding = context.rounding
    result = native_quantize(Decimal, number, model, context.prec, context.Emin, context.Emax, rounding)
    if type(result) is Decimal:
        return result
    return None if context._ignored_flags else signal(result, context.traps, context.flags, Rounded, Inexact)


def quantize(self: Decimal, exp: Decimal, rounding: str | None = None, context: Context | None = None) -> Decimal:
    if context is None and (rounding is None or type(rounding) is str and rounding in _ROUNDS_UP):
        if (result := _quantized_natively(self, exp, rounding)) is not None:
            return result
    if type(exp) is Decimal and context is None and _is_small(self) and _is_small(exp):
        if (result := _quantized(self, exp._exp_, rounding, getcontext())) is not None:
            return result
    return _general["quantize"](self, exp, rounding, context)


def __round__(self: Decimal, places: int | None = None, /) -> Decimal | int:
    if type(places) is int and 0 <= places < len(_UNITS):
        if (result := _quantized_natively(self, _UNITS[places], None)) is not None:
            return result
    if type(places) is int and -100 < places < 100 and _is_small(self):
        if (result := _quantized(self, -places, None, getcontext())) is not None:
            return result
    return _general["__round__"](self, places)


def _nearest(digits: int, exponent: int, precision: int, flags: dict) -> tuple[int, int]:
    if (extra := len(str(digits)) - precision) <= 0:
        return digits, exponent
    return _without_digits(digits, extra, 0, "ROUND_HALF_EVEN", flags), exponent + extra


def _power(base: Decimal, count: int, context: Context) -> Decimal | None:
    """Raises to an int power by CPython's method, which squares with a few extra digits and may not round correctly."""
    precision, flags, sign = context.prec + len(str(abs(count))) + 2 + (count < 0), {}, base._sign_ & count
    factor, scale = int(base._int_), base._exp_
    if count < 0:
        inverse = _divide(_ONE, base.copy_abs(), working := Context(precision, "ROUND_HALF_EVEN", *_UNTRAPPED))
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


def __pow__(self: Decimal, other: object, modulo: object = None, context: Context | None = None) -> Decimal:
    context = getcontext() if context is None else context
    count = int(other) if type(other) is Decimal and other._exp_ == 0 and _is_small(other) else other
    if type(count) is int and 0 < abs(count) < 2**32 and modulo is None and _is_small(self):
        is_trivial = not self or (self._int_.rstrip("0") == "1" and self.adjusted() == 0)
        if not is_trivial and context.prec < 300 and not _signals_rounding(context):
            if (result := _power(self, count, context)) is not None:
                return result
    return _general["__pow__"](self, other, modulo, context)


def __format__(self: Decimal, spec: str, /, *rest: object, **named: object) -> str:
    if type(spec) is not str or rest or named or not _is_small(self):
        return _general["__format__"](self, spec, *rest, **named)
    if spec not in _FIXED_SPECS:
        # A width and an alignment only pad the text, unless the width starts with the 0 that asks for zeros.
        align = spec[:1] if spec[:1] in "<>^" else ""
        style = spec[len(align) :].lstrip("0123456789")
        width = spec[len(align) : len(spec) - len(style)]
        if style in _FIXED_SPECS and width[:1] != "0":
            return format(__format__(self, style), (align or ">") + width)
        if not style and width[:1] != "0":
            return format(__str__(self), (align or ">") + width)
        return _general["__format__"](self, spec, *rest, **named)
    comma, places = _FIXED_SPECS[spec]
    whole, fraction = divmod(_at_exponent(self, -places, getcontext().rounding, None), _POWERS[places])
    text = f"{whole:{comma}}.{str(fraction).zfill(places)}" if places else f"{whole:{comma}}"
    return "-" + text if self._sign_ else text


def _construct(value: object = "0", context: Context | None = None) -> Decimal:
    made = convert(Decimal, value)
    return Decimal.__new__(Decimal, value, context) if made is None else made


def __float__(self: Decimal) -> float:
    if self._is_special_:
        return _general["__float__"](self)
    number = float(f"{self._int_}e{self._exp_}")
    return -number if self._sign_ else number


def __hash__(self: Decimal) -> int:
    if not _is_small(self) or self._exp_ > 0:
        return _general["__hash__"](self)
    hashed = int(self._int_) * _INVERSE_POWERS[-self._exp_]
    return hash(-hashed if self._sign_ else hashed)


def __str__(self: Decimal, eng: bool = False, context: Context | None = None) -> str:
    text, exponent = self._int_, self._exp_
    if eng or self._is_special_ or exponent > 0 or exponent + len(text) <= -6:
        return _general["__str__"](self, eng, context)
    if exponent:
        text = text.zfill(1 - exponent)
        text = f"{text[:exponent]}.{text[exponent:]}"
    return "-" + text if self._sign_ else text


def normalize(self: Decimal, context: Context | None = None) -> Decimal:
    if context is None and (digits := self._int_.rstrip("0")) and _is_small(self) and _fits(self, getcontext()):
        return _make(self._sign_, digits, self._exp_ + len(self._int_) - len(digits))
    return _general["normalize"](self, context)


def to_integral_value(self: Decimal, rounding: str | None = None, context: Context | None = None) -> Decimal:
    if context is None and _is_small(self) and self._exp_ < 0:
        if type(mode := getcontext().rounding if rounding is None else rounding) is str and mode in _ROUNDS_UP:
            return _make(self._sign_, str(_at_exponent(self, 0, mode, None)), 0)
    return _general["to_integral_value"](self, rounding, context)


def scaleb(self: Decimal, other: object, context: Context | None = None) -> Decimal:
    if context is None and type(other) is int and -100 < other < 100 and _is_small(self):
        scaled, current = _make(self._sign_, self._int_, self._exp_ + other), getcontext()
        if current.Emax > 100 and _fits(scaled, current):
            return scaled
    return _general["scaleb"](self, other, context)


def _fits(number: Decimal, context: Context) -> bool:
    """Whether applying the context leaves a finite number as it is, even without its trailing zeros."""
    return len(number._int_) <= context.prec and context.Emin <= number._exp_ < context.Emax - 2 * context.prec


_UNITS = tuple([_make(0, "1", -places) for places in range(20)])
_INVERSE_POWERS = tuple([pow(10, -power, sys.hash_info.modulus) for power in range(100)])
_ONE, _general = _make(0, "1", 0), {}


def install() -> None:
    assert Decimal.__slots__ == ("_exp_", "_int_", "_sign_", "_is_special_"), "the natives rely on this order"
    operators = {"add": _add, "sub": _subtract, "mul": _multiply, "truediv": _divide}
    for name, work in (operators | {"floordiv": _floor_divide, "mod": _remainder}).items():
        for method, is_reflected in (f"__{name}__", False), (f"__r{name}__", True):
            operate = _arithmetic(method, work, is_reflected)
            if name in operators:
                operate = _natively(getattr(_decimals, name), operate, is_reflected)
            define(Decimal, method, operate)
    for name in ("__eq__", "__lt__", "__le__", "__gt__", "__ge__"):
        define(Decimal, name, _comparison(name))
    for name, kept, flipped in ("__pos__", 1, 0), ("__neg__", 1, 1), ("__abs__", 0, 0):
        define(Decimal, name, _signed(name, kept, flipped))
    methods = quantize, normalize, scaleb, to_integral_value
    for fast_path in (*methods, __round__, __pow__, __format__, __float__, __hash__, __str__):
        _general[fast_path.__name__] = getattr(Decimal, fast_path.__name__)
        define(Decimal, fast_path.__name__, fast_path)
    _pydecimal._current_context_var = contextvars._decimal_variable = _ContextVariable()
    set_constructor(Decimal, _construct)
    _pydecimal.getcontext, Context.copy, Context.__copy__ = getcontext, _copy_of, _copy_of
