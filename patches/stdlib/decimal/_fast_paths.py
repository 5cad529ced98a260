"""The everyday methods of Decimal, and the current context.

A method tries a native, which handles up to 63 digits, then perhaps a function of _long, and then the general code. The
natives find the current context themselves. If there is none yet they give up, and the method makes it and tries again.
"""

from __future__ import annotations

import _pydecimal
import contextvars
import operator
from _pydecimal import Context, Decimal, DefaultContext, FloatOperation, Inexact, Rounded

import _decimals
from _decimals import convert, order, power, round_places, slot_names, to_int, to_integral
from _decimals import format as native_format
from _decimals import hash as native_hash
from _decimals import quantize as native_quantize
from _decimals import scaleb as native_scaleb
from _runtime import Callable, copy_instance, define, new_object, set_constructor, store_attribute

from . import _long
from ._long import ROUNDS_UP, is_small

_general = {}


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
    """Replaces the ContextVar of the current context with a slot, which the natives can read."""

    __slots__ = ("context",)

    def __init__(self) -> None:
        self.context = None

    def peek(self) -> Context | None:
        return self.context

    def get(self) -> Context:
        return getcontext()

    def set(self, context: Context | None) -> Context | None:
        previous, self.context = self.context, context
        return previous


_variable = _ContextVariable()
_CLASSES = Decimal, Context, Rounded, Inexact, _variable


def getcontext() -> Context:
    if (context := _variable.context) is None:
        context = _variable.context = _copy_of(DefaultContext)
        store_attribute(context, "flags", dict.fromkeys(context.flags, False))
    return context


def _enter(manager: object) -> Context:
    manager.saved_context, _variable.context = getcontext(), manager.new_context
    return manager.new_context


def _exit(manager: object, kind: type | None, error: BaseException | None, trace: object) -> None:
    _variable.context = manager.saved_context


def _unary(name: str, native: Callable) -> Callable:
    general = getattr(Decimal, name)

    def operate(self: Decimal, context: Context | None = None) -> Decimal:
        if (result := native(_CLASSES, self, 0, context)) is not None:
            return result
        return operate(self, getcontext()) if context is None else general(self, context=context)

    return operate


def _function(name: str, work: Callable) -> Callable:
    general = getattr(Decimal, name)

    def operate(self: Decimal, context: Context | None = None) -> Decimal:
        context = getcontext() if context is None else context
        result = work(self, context) if is_small(self) and context.prec < 300 else None
        return general(self, context) if result is None else result

    return operate


def _binary(name: str, native: Callable, work: Callable, is_reflected: bool) -> Callable:
    general = getattr(Decimal, name)

    def at_length(self: Decimal, other: object, context: Context) -> Decimal:
        if type(other) is int:
            other = Decimal(other)
        if type(other) is Decimal and not (self._is_special_ or other._is_special_):
            try:
                result = work(other, self, context) if is_reflected else work(self, other, context)
            except ValueError:  # There were too many digits to convert to an int.
                result = None
            if result is not None:
                return result
        return general(self, other, context)

    def forward(self: Decimal, other: object, context: Context | None = None) -> Decimal:
        if (result := native(_CLASSES, self, other, context)) is not None:
            return result
        return forward(self, other, getcontext()) if context is None else at_length(self, other, context)

    def reflected(self: Decimal, other: object, context: Context | None = None) -> Decimal:
        if (result := native(_CLASSES, other, self, context)) is not None:
            return result
        return reflected(self, other, getcontext()) if context is None else at_length(self, other, context)

    return reflected if is_reflected else forward


def _comparison(name: str) -> Callable:
    general, holds = getattr(Decimal, name), getattr(operator, name)
    outcomes = holds(0, 0), holds(1, 0), holds(-1, 0)

    def compare(self: Decimal, other: object, context: Context | None = None) -> bool:
        if (sign := order(_CLASSES, self, other)) is None and (sign := _long.order_of(self, other)) is None:
            return general(self, other, context)
        return outcomes[sign]

    return compare


def _whole(name: str, rounding: str) -> Callable:
    general = getattr(Decimal, name)

    def to_whole(self: Decimal) -> int:
        result = to_int(_CLASSES, self, rounding)
        return general(self) if result is None else result

    return to_whole


def quantize(self: Decimal, exp: Decimal, rounding: str | None = None, context: Context | None = None) -> Decimal:
    if (result := native_quantize(_CLASSES, self, exp, context, rounding)) is not None:
        return result
    if context is None:
        return quantize(self, exp, rounding, getcontext())
    if rounding is None or type(rounding) is str and rounding in ROUNDS_UP:
        if type(exp) is Decimal and is_small(self) and is_small(exp):
            result = _long.quantized(self, exp._exp_, rounding, context)
    return _general["quantize"](self, exp, rounding, context) if result is None else result


def to_integral_value(self: Decimal, rounding: str | None = None, context: Context | None = None) -> Decimal:
    result = to_integral(_CLASSES, self, getcontext() if context is None else context, rounding)
    return _general["to_integral_value"](self, rounding, context) if result is None else result


def scaleb(self: Decimal, other: object, context: Context | None = None) -> Decimal:
    result = native_scaleb(_CLASSES, self, other, getcontext() if context is None else context)
    return _general["scaleb"](self, other, context) if result is None else result


def __round__(self: Decimal, places: int | None = None, /) -> Decimal | int:
    if places is None:
        result = to_int(_CLASSES, self, "ROUND_HALF_EVEN")
    else:
        result = round_places(_CLASSES, self, places, getcontext()) if type(places) is int else None
    return _general["__round__"](self, places) if result is None else result


def __pow__(self: Decimal, other: object, modulo: object = None, context: Context | None = None) -> Decimal:
    context = getcontext() if context is None else context
    if modulo is None:
        if (result := power(_CLASSES, self, other, context)) is not None:
            return result
        count = int(other) if type(other) is Decimal and other._exp_ == 0 and is_small(other) else other
        if type(count) is int and is_small(self) and (result := _long.power(self, count, context)) is not None:
            return result
    return _general["__pow__"](self, other, modulo, context)


def __format__(self: Decimal, spec: str, /, context: Context | None = None, _localeconv: object = None) -> str:
    text = native_format(_CLASSES, self, spec, getcontext() if context is None else context)
    return _general["__format__"](self, spec, context, _localeconv) if text is None else text


def __str__(self: Decimal, eng: bool = False, context: Context | None = None) -> str:
    if not eng and (text := native_format(_CLASSES, self, "", context)) is not None:
        return text
    return __str__(self, eng, getcontext()) if context is None else _general["__str__"](self, eng, context)


def __hash__(self: Decimal) -> int:
    hashed = native_hash(_CLASSES, self)
    return _general["__hash__"](self) if hashed is None else hashed


def __float__(self: Decimal) -> float:
    if self._is_special_:
        return _general["__float__"](self)
    number = float(f"{self._int_}e{self._exp_}")
    return -number if self._sign_ else number


def _construct(value: object = "0", context: Context | None = None) -> Decimal:
    if (made := convert(_CLASSES, value)) is not None:
        return made
    if type(value) is float and context is None and not (current := getcontext()).traps[FloatOperation]:
        if (made := _long.of_float(value)) is not None:
            current.flags[FloatOperation] = True
            return made
    return Decimal.__new__(Decimal, value, context)


def install() -> None:
    # The natives read these slots by position.
    assert Decimal.__slots__ == ("_exp_", "_int_", "_sign_", "_is_special_")
    assert " ".join(slot_names(DefaultContext)) == "prec rounding Emin Emax capitals clamp _ignored_flags traps flags"
    operators = {"add": _long.add, "sub": _long.subtract, "mul": _long.multiply, "truediv": _long.divide}
    for name, work in (operators | {"floordiv": _long.floor_divide, "mod": _long.remainder}).items():
        for method, is_reflected in (f"__{name}__", False), (f"__r{name}__", True):
            define(Decimal, method, _binary(method, getattr(_decimals, name), work, is_reflected))
    for name in "__eq__", "__lt__", "__le__", "__gt__", "__ge__":
        define(Decimal, name, _comparison(name))
    for name in "__pos__", "__neg__", "__abs__", "normalize":
        define(Decimal, name, _unary(name, getattr(_decimals, name.strip("_"))))
    for name, work in ("sqrt", _long.square_root), ("exp", _long.exponential):
        define(Decimal, name, _function(name, work))
    for name, rounding in ("__int__", "DOWN"), ("__trunc__", "DOWN"), ("__floor__", "FLOOR"), ("__ceil__", "CEILING"):
        define(Decimal, name, _whole(name, "ROUND_" + rounding))
    for method in quantize, scaleb, to_integral_value, __round__, __pow__, __format__, __float__, __hash__, __str__:
        _general[method.__name__] = getattr(Decimal, method.__name__)
        define(Decimal, method.__name__, method)
    define(Decimal, "to_integral", to_integral_value)
    _pydecimal._current_context_var = contextvars._decimal_variable = _variable
    define(_pydecimal._ContextManager, "__enter__", _enter)
    define(_pydecimal._ContextManager, "__exit__", _exit)
    set_constructor(Decimal, _construct)
    _pydecimal.getcontext, Context.copy, Context.__copy__ = getcontext, _copy_of, _copy_of
