"""decimal: the host's pure-Python version, with fast paths for common arithmetic and the C module's errors."""

from __future__ import annotations

import _pydecimal
from _pydecimal import *  # noqa: F403
from _pydecimal import Context, Decimal, DecimalException, __all__, __libmpdec_version__, __version__  # noqa: F401

from _runtime import Callable, define, function, get_int_max_str_digits, set_int_max_str_digits

from ._fast_paths import getcontext, install


def _for_any_length(operation: Callable) -> Callable:
    """Wraps an operation, whose digits are stored as text, so that the limit on converting ints does not apply."""

    def operate(*args: object, **keywords: object) -> object:
        try:
            return operation(*args, **keywords)
        except ValueError:
            if not (limit := get_int_max_str_digits()):
                raise
        set_int_max_str_digits(0)
        try:
            return operation(*args, **keywords)
        finally:
            set_int_max_str_digits(limit)

    operate.__name__, operate.__qualname__, operate.__wrapped__ = operation.__name__, operation.__qualname__, operation
    return operate


def _raise_error(context: Context, condition: type, explanation: str | None = None, *args: object) -> object:
    try:
        return _signal(context, condition, explanation, *args)
    except DecimalException as error:
        error.args = ([condition],)
        if condition is _pydecimal.Inexact:
            context.flags[_pydecimal.Rounded] = True
        raise
    finally:
        if context.flags[signal := _pydecimal._condition_map.get(condition, condition)]:
            context.flags[signal] = True


def localcontext(ctx: Context | None = None, **kwargs: object) -> object:
    """The C module also takes lists of signals."""
    if ctx is None and not kwargs:
        return _pydecimal._ContextManager(getcontext())
    for name in ("traps", "flags"):
        if type(signals := kwargs.get(name)) is list:
            kwargs[name] = {signal: signal in signals for signal in _pydecimal._signals}
    return _pydecimal.localcontext(ctx, **kwargs)


def _set_default(context: Context) -> None:
    """Copies the caller's DefaultContext, from which a new Context gets the options that it is not given."""
    for name in ("prec", "rounding", "Emin", "Emax", "capitals", "clamp"):
        setattr(_pydecimal.DefaultContext, name, getattr(context, name))
    _pydecimal.DefaultContext.traps.update(context.traps)


# These methods never convert the digits to an int, so they need no wrapper.
_TEXTUAL = {"__str__", "__repr__", "__bool__", "__reduce__", "__copy__", "__deepcopy__", "adjusted", "as_tuple"}

for _name, _member in list(vars(Decimal).items()):
    if _name == "__new__":
        define(Decimal, _name, staticmethod(_for_any_length(Decimal.__new__)))
    elif type(_member) is function and _name not in _TEXTUAL and not _name.startswith(("is_", "copy_")):
        if _name.startswith("__") or not _name.startswith("_"):
            define(Decimal, _name, _for_any_length(_member))
_signal, Context._raise_error = Context._raise_error, _raise_error
install()
