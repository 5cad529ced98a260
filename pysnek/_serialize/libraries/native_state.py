"""Reads the state that C code keeps outside any namespace, where comparing a library with a fresh one cannot see it."""

import codecs
import contextlib
import datetime
import functools
import gc
import operator
import os
import sys
import time
from collections.abc import Container, Iterator
from types import BuiltinFunctionType, SimpleNamespace
from typing import Any

from pysnek._base.origins import Origin
from pysnek._serialize.libraries.names import origin_of_module

SET_FOLDER = "_set_callers_folder"
_DEFAULT_RECURSION_LIMIT, _DEFAULT_DIGITS, _DEFAULT_FIELD_SIZE = 1000, 4300, 131072
_DEFAULT_DIALECTS = ("excel", "excel-tab", "unix")
_DIALECT_OPTIONS = "delimiter doublequote escapechar lineterminator quotechar quoting skipinitialspace strict".split()
# Later years repeat the calendars and the rules of the last 28: see patches/stdlib/time.py.
_FIRST_SECOND, _LAST_SECOND = (
    int(datetime.datetime(year, 1, 1, tzinfo=datetime.UTC).timestamp()) for year in (1830, 2131)
)
_SHORTEST_PERIOD = 3 * 86400
_DAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split()
_MONTHS = "January February March April May June July August September October November December".split()
# By the directives that use them: the items of nl_langinfo, with their values in the C locale.
_C_TIME_TEXTS = {
    "A": {f"DAY_{number}": name for number, name in enumerate(_DAYS, 1)},
    "a": {f"ABDAY_{number}": name[:3] for number, name in enumerate(_DAYS, 1)},
    "B": {f"MON_{number}": name for number, name in enumerate(_MONTHS, 1)},
    "bh": {f"ABMON_{number}": name[:3] for number, name in enumerate(_MONTHS, 1)},
    "pP": {"AM_STR": "AM", "PM_STR": "PM"},
    "c": {"D_T_FMT": "%a %b %e %H:%M:%S %Y"},
    "x": {"D_FMT": "%m/%d/%y"},
    "X": {"T_FMT": "%H:%M:%S"},
    "r": {"T_FMT_AMPM": "%I:%M:%S %p"},
}
_options_of = operator.attrgetter("prec", "rounding", "Emin", "Emax", "capitals", "clamp", "traps")
_localtime = time.localtime


def _period_at(second: int) -> tuple[int, int, str]:
    moment = _localtime(second)
    return moment.tm_gmtoff, moment.tm_isdst, moment.tm_zone


@functools.lru_cache(maxsize=8)
def _zone_table(*identity: object) -> tuple[tuple[int, ...], tuple[tuple[int, int, str], ...]]:
    """The seconds at which the local zone changes, and the periods around them. The C library is asked for each."""
    changes, periods, known = [], [_period_at(_FIRST_SECOND)], _FIRST_SECOND
    for probe in range(_FIRST_SECOND, _LAST_SECOND, _SHORTEST_PERIOD):
        while _period_at(probe) != periods[-1]:
            differing = probe
            while differing - known > 1:
                middle = (known + differing) // 2
                known, differing = (middle, differing) if _period_at(middle) == periods[-1] else (known, middle)
            changes.append(known := differing)
            periods.append(_period_at(differing))
        known = probe
    return tuple(changes), tuple(periods)


@functools.cache
def _default_context(decimal: Any) -> Any:
    """The context itself is kept, since its `traps` point into its memory without keeping it alive."""
    traps = [decimal.DivisionByZero, decimal.InvalidOperation, decimal.Overflow]
    return decimal.Context(28, decimal.ROUND_HALF_EVEN, -999999, 999999, 1, 0, [], traps)


def _decimal_settings(decimal: Any) -> Iterator[tuple[str, str, tuple[object, ...]]]:
    """A task's context starts as a copy of the default one, so it must be set too if the default has changed."""
    has_changed = False
    for function, context in ("_set_default", decimal.DefaultContext), ("setcontext", decimal.getcontext()):
        if has_changed := has_changed or _options_of(context) != _options_of(_default_context(decimal)):
            (copy := context.copy()).clear_flags()
            yield "decimal", function, (copy,)


def _find_error_handlers() -> dict[str, Any]:
    """The registry of `codecs.register_error`. CPython cannot list it, but the collector knows what holds a handler."""
    known = codecs.lookup_error("surrogatepass")
    holders = [holder for holder in gc.get_referrers(known) if type(holder) is dict]
    return next((holder for holder in holders if holder.get("surrogatepass") is known and "strict" in holder), {})


# The search reads every object, so it is made before the caller is likely to have loaded its data.
_ERROR_HANDLERS = _find_error_handlers()


def _error_handlers() -> Iterator[tuple[str, str, tuple[object, ...]]]:
    """An installed package registers its own handlers in a task too, if the task imports it."""
    for name, handler in list(_ERROR_HANDLERS.items()):
        if type(handler) is BuiltinFunctionType and handler.__self__ is None:
            if (own_name := handler.__name__.removesuffix("_errors")) != name:
                yield "codecs", "_register_alias", (name, own_name)
        elif origin_of_module(getattr(handler, "__module__", None)) is not Origin.INSTALLED:
            yield "codecs", "register_error", (name, handler)


def _foreign_directives() -> str:
    """The letters of the directives that strftime writes otherwise in the caller's locale than in the C locale."""
    if (locale := sys.modules.get("_locale")) is None or _is_c_locale(locale, locale.LC_TIME):
        return ""
    return "".join(
        letters
        for letters, defaults in _C_TIME_TEXTS.items()
        if any(locale.nl_langinfo(getattr(locale, item)) != text for item, text in defaults.items())
    )


def _is_c_locale(locale: Any, category: int) -> bool:
    return locale.setlocale(category).partition(".")[0] in ("C", "POSIX")


def native_settings(reached: Container[str]) -> Iterator[tuple[str, str, tuple[object, ...]]]:
    """For each setting that has been changed, gives a module, the function of it that makes the change, and the
    arguments.
    """
    if sys.getrecursionlimit() > _DEFAULT_RECURSION_LIMIT:
        yield "sys", "setrecursionlimit", (sys.getrecursionlimit(),)
    if sys.get_int_max_str_digits() != _DEFAULT_DIGITS:
        yield "sys", "set_int_max_str_digits", (sys.get_int_max_str_digits(),)
    # The caller may have a module of its own by that name, or none loaded.
    if hasattr(decimal := sys.modules.get("decimal"), "getcontext"):
        yield from _decimal_settings(decimal)
    yield from _error_handlers()
    if letters := _foreign_directives():
        yield "datetime._locale", "refuse_directives", (letters,)
    if (csv := sys.modules.get("_csv")) is not None:
        if csv.field_size_limit() != _DEFAULT_FIELD_SIZE:
            yield "csv", "field_size_limit", (csv.field_size_limit(),)
        for name in csv.list_dialects():
            if name not in _DEFAULT_DIALECTS:
                options = {option: getattr(csv.get_dialect(name), option) for option in _DIALECT_OPTIONS}
                yield "csv", "register_dialect", (name, SimpleNamespace(**options))
    if "os" in reached or "posixpath" in reached:
        with contextlib.suppress(FileNotFoundError):
            yield "os", SET_FOLDER, (os.getcwd(),)
    if "time" in reached and time.tzname != ("UTC", "UTC"):
        yield "time", "_set_zone", _zone_table(os.environ.get("TZ"), time.tzname, _period_at(0), _period_at(2**30))


def locale_dependent(reached: Container[str]) -> list[str]:
    """The functions of `locale` that would answer otherwise in a task, which has only the C locale."""
    if "locale" not in reached or (locale := sys.modules.get("_locale")) is None:
        return []
    uses = {locale.LC_NUMERIC: ["atof", "atoi", "localeconv"], locale.LC_COLLATE: ["strcoll", "strxfrm"]}
    changed = [category for category in uses if not _is_c_locale(locale, category)]
    return [name for category in changed for name in uses[category]]
