"""datetime64 and timedelta64, each of which is a whole number of some unit of time."""

from __future__ import annotations

import operator

from _runtime import Any, Callable, Unsupported, define, extend, load_module, made_by_new, new_object

from .classes import FLOAT64, INT64, False_, True_, datetime64, floating, generic, integer, ndarray, timedelta64
from .conversion import asarray
from .dtypes import TIME_UNITS, text_dtype, time_dtype
from .elements import map_elements, scalars_of, single
from .ufunc import UFuncTypeError
from .ufuncs import UFUNCS

__all__ = ["datetime_as_string"]

NAT = -(2**63)
_WORDS = "generic time units,years,months,weeks,days,hours,minutes,seconds,milliseconds,microseconds,nanoseconds"
_DAY, _SECOND = 86400 * 10**9, 10**9
_NANOSECONDS = {"W": 7 * _DAY, "D": _DAY, "h": 3600 * _SECOND, "m": 60 * _SECOND, "s": _SECOND}
_NANOSECONDS |= {"ms": 10**6, "us": 1000, "ns": 1}
_MONTHS = {"Y": 12, "M": 1}
_DAYS_IN_400_YEARS, _FIRST_OF_MARCH_0000 = 146097, -719468
# How much of "-MM-DDThh:mm:ss.nnnnnnnnn" is shown.
_TEXT_LENGTHS = {"Y": 0, "M": 3, "W": 6, "D": 6, "h": 9, "m": 12, "s": 15, "ms": 19, "us": 22, "ns": 25}


def _days_until(year: int, month: int) -> int:
    """Counts from 1970 to the start of a month. Years that begin in March put the leap day last."""
    year, month = divmod(12 * year + month - 3, 12)
    return 365 * year + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 + _FIRST_OF_MARCH_0000


def _calendar_date(days: int) -> tuple[int, int, int]:
    months = (days - _FIRST_OF_MARCH_0000) * 4800 // _DAYS_IN_400_YEARS + 4
    while _days_until(0, months) > days:
        months -= 1
    return (months - 1) // 12, (months - 1) % 12 + 1, days - _days_until(0, months) + 1


def _time(cls: type, ticks: int, unit: str) -> Any:
    if not NAT <= ticks < -NAT:
        raise Unsupported(f"a numpy.{cls.__name__} that overflows")
    made = new_object(cls)
    made._ticks, made._unit = ticks, unit
    return made


def _converted(cls: type, ticks: int, own: str, unit: str) -> int:
    """Rounds down to a whole number of another unit."""
    if ticks == NAT or unit == own or own == "generic":
        return ticks
    if own in _MONTHS and unit in _MONTHS:
        return ticks * _MONTHS[own] // _MONTHS[unit]
    if cls is timedelta64 or (own not in _MONTHS and unit not in _MONTHS):
        average = _DAYS_IN_400_YEARS * _DAY // 4800
        before, after = (_NANOSECONDS.get(each) or _MONTHS[each] * average for each in (own, unit))
        return ticks * before // after
    if own in _MONTHS:
        return _days_until(1970, ticks * _MONTHS[own] + 1) * _DAY // _NANOSECONDS[unit]
    year, month, _ = _calendar_date(ticks * _NANOSECONDS[own] // _DAY)
    return (12 * (year - 1970) + month - 1) // _MONTHS[unit]


def _parse(text: str) -> tuple[int, str]:
    """Reads ISO 8601. The unit is that of the last field."""
    if text in ("now", "today"):
        nanoseconds, unit = load_module("time").time_ns(), "s" if text == "now" else "D"
        return nanoseconds // _NANOSECONDS[unit], unit
    day, _, clock = text.strip().removesuffix("Z").replace(" ", "T").partition("T")
    if "+" in clock or "-" in clock:
        raise Unsupported("a numpy.datetime64 with a time zone")
    clock, _, fraction = clock.partition(".")
    fields = day.removeprefix("-").split("-") + (clock.split(":") if clock else [])
    is_whole = len(fields) <= 6 and day.count("-", 1) == min(len(fields) - 1, 2) and len(fraction) <= 9
    if not is_whole or not "".join(fields + [fraction]).isdigit() or {len(each) for each in fields[1:]} - {2}:
        raise ValueError(f'Error parsing datetime string "{text}"')
    year, month, date, hour, minute, second = [*map(int, fields), *(1, 1, 0, 0, 0)[len(fields) - 1 :]]
    year = -year if day[0] == "-" else year
    first, unit = _days_until(year, month), "YMDhms"[len(fields) - 1]
    is_valid = 1 <= month <= 12, 1 <= date <= _days_until(year, month + 1) - first, hour < 24, minute < 60, second < 60
    if not all(is_valid):
        name = ("Month", "Day", "Hours", "Minutes", "Seconds")[is_valid.index(False)]
        raise ValueError(f'{name} out of range in datetime string "{text}"')
    unit = ("ms", "us", "ns")[(len(fraction) - 1) // 3] if fraction else unit
    seconds = (((first + date - 1) * 24 + hour) * 60 + minute) * 60 + second
    return _converted(datetime64, seconds * _SECOND + int(fraction.ljust(9, "0")), "ns", unit), unit


def _read(cls: type, value: Any) -> tuple[int, str]:
    value = value.decode() if isinstance(value, bytes) else single(value) if isinstance(value, ndarray) else value
    if type(value) is cls:
        return value._ticks, value._unit
    if value is None or (isinstance(value, str) and value.lower() in ("nat", "")):
        return NAT, "generic"
    if isinstance(value, (int, integer)) or (isinstance(value, str) and cls is timedelta64):
        return int(value), "generic"
    if isinstance(value, str):
        return _parse(value)
    if cls is timedelta64 and hasattr(value, "microseconds"):
        return (value.days * 86400 + value.seconds) * 10**6 + value.microseconds, "us"
    if cls is timedelta64 or not hasattr(value, "toordinal"):
        raise ValueError(f"Could not convert object to NumPy {cls.__name__[:-2]}")
    days = _days_until(value.year, value.month) + value.day - 1
    if not hasattr(value, "microsecond"):
        return days, "D"
    seconds = ((days * 24 + value.hour) * 60 + value.minute) * 60 + value.second
    offset = value.utcoffset()
    return seconds * 10**6 + value.microsecond - (_read(timedelta64, offset)[0] if offset else 0), "us"


def _aligned(first: Any, second: Any) -> tuple[int, int, str]:
    unit = max(first._unit, second._unit, key=TIME_UNITS.index)
    if unit not in _MONTHS and any(type(each) is timedelta64 and each._unit in _MONTHS for each in (first, second)):
        raise UFuncTypeError("Cannot get a common metadata divisor, because months and years have no fixed length")
    return *[_converted(type(each), each._ticks, each._unit, unit) for each in (first, second)], unit


def _operator(name: str, ufunc_name: str, rule: Callable) -> tuple[Callable, Callable]:
    """`rule` takes two operands, and gives None if it has no result for them."""

    def apply(first: Any, second: Any) -> Any:
        if isinstance(first, (ndarray, list)) or isinstance(second, (ndarray, list)):
            return UFUNCS[ufunc_name](first, second)
        if (result := rule(first, second)) is not None:
            return result
        if not isinstance(first, (generic, int, float)) or not isinstance(second, (generic, int, float)):
            if type(second if isinstance(first, generic) else first).__module__ != "datetime":
                return NotImplemented
            return getattr(operator, name)(
                *[each.item() if isinstance(each, generic) else each for each in (first, second)]
            )
        if name in ("eq", "ne"):
            return False_ if name == "eq" else True_
        dtypes = asarray(first).dtype, asarray(second).dtype
        raise UFuncTypeError("ufunc {!r} cannot use operands with types {!r} and {!r}".format(ufunc_name, *dtypes))

    return apply, lambda self, other: apply(other, self)


def _as_span(value: Any) -> Any:
    is_integer = isinstance(value, (int, integer)) and type(value) is not timedelta64
    return _time(timedelta64, int(value), "generic") if is_integer else value


def _combination(operation: Callable, results: dict[tuple[type, type], type]) -> Callable:
    def combine(first: Any, second: Any) -> Any:
        first, second = _as_span(first), _as_span(second)
        if (cls := results.get((type(first), type(second)))) is None:
            return None
        x, y, unit = _aligned(first, second)
        return _time(cls, NAT if NAT in (x, y) or (operation is operator.mod and not y) else operation(x, y), unit)

    return combine


def _comparison(relation: Callable) -> Callable:
    def compare(first: Any, second: Any) -> Any:
        if type(first) is not type(second := _as_span(second)):
            return None
        x, y, _ = _aligned(first, second)
        return True_ if (relation is operator.ne if NAT in (x, y) else relation(x, y)) else False_

    return compare


def _is_factor(value: Any) -> bool:
    return isinstance(value, (int, float, integer, floating)) and type(value) is not timedelta64


def _scaled(span: timedelta64, ticks: Any) -> timedelta64:
    return _time(timedelta64, int(ticks) if span._ticks != NAT and abs(ticks) < 2**63 else NAT, span._unit)


def _product(first: Any, second: Any) -> Any:
    span, factor = (second, first) if _is_factor(first) else (first, second)
    return (
        _scaled(span, span._ticks * asarray(factor).item())
        if type(span) is timedelta64 and _is_factor(factor)
        else None
    )


def _division(is_floor: bool) -> Callable:
    def divide(first: Any, second: Any) -> Any:
        if type(first) is timedelta64 and _is_factor(second):
            ticks, divisor = first._ticks, asarray(second).item()
            if type(divisor) is float or not divisor:
                return _scaled(first, ticks / divisor if divisor else NAT)
            return _scaled(first, abs(ticks) // abs(divisor) * (1 if (ticks < 0) == (divisor < 0) else -1))
        if type(first) is not timedelta64 or type(second) is not timedelta64:
            return None
        x, y, _ = _aligned(first, second)
        if is_floor:
            return INT64.type(0 if NAT in (x, y) else x) // y
        return FLOAT64.type("nan" if NAT in (x, y) else x) / y

    return divide


_SPANS = {(timedelta64, timedelta64): timedelta64}
_SHIFTS = _SPANS | {(datetime64, timedelta64): datetime64}
_ARITHMETIC = {
    "add": ("add", _combination(operator.add, _SHIFTS | {(timedelta64, datetime64): datetime64})),
    "sub": ("subtract", _combination(operator.sub, _SHIFTS | {(datetime64, datetime64): timedelta64})),
    "mod": ("remainder", _combination(operator.mod, _SPANS)),
    "mul": ("multiply", _product),
    "truediv": ("divide", _division(False)),
    "floordiv": ("floor_divide", _division(True)),
}
_COMPARISONS = {"lt": "less", "le": "less_equal", "eq": "equal", "ne": "not_equal", "gt": "greater"}
_COMPARISONS["ge"] = "greater_equal"


class _OfTimes:
    dtype = property(lambda self: time_dtype("M" if type(self) is datetime64 else "m", self._unit))

    def __new__(cls, value: Any = None, unit: str = "generic", /) -> Any:
        ticks, own = _read(cls, value)
        unit = own if unit == "generic" else time_dtype("m", unit)._unit
        if cls is datetime64 and unit == "generic" and ticks != NAT:
            raise ValueError("Converting an integer to a NumPy datetime requires a specified unit")
        return _time(cls, _converted(cls, ticks, own, unit), unit)

    def item(self) -> Any:
        cls, unit = type(self), self._unit
        if self._ticks == NAT or unit in ("ns", "generic") or (cls is timedelta64 and unit in _MONTHS):
            return None if self._ticks == NAT else self._ticks
        library = load_module("datetime")
        try:
            span = library.timedelta(microseconds=_converted(cls, self._ticks, unit, "us"))
            if cls is timedelta64:
                return span
            return (library.date if unit in "YMWD" else library.datetime)(1970, 1, 1) + span
        except OverflowError:
            return self._ticks

    def __hash__(self) -> int:
        """Equal times hash alike, whether they are in different units or one is a value of Python's datetime."""
        cls = type(self)
        if self._ticks == NAT or self._unit == "generic":
            return id(self) if self._ticks == NAT else hash(self._ticks)
        microseconds, rest = divmod(_converted(cls, self._ticks, self._unit, "ns"), 1000)
        return hash((microseconds, rest) if rest else _time(cls, microseconds, "us").item())

    def __bool__(self) -> bool:
        return self._ticks != 0

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __reduce__(self) -> tuple:
        return type(self), (self._ticks, self._unit)

    __index__ = None


for _class in datetime64, timedelta64:
    extend(_class)(_OfTimes)
    made_by_new(_class)
    for _name, (_same, _rule) in _ARITHMETIC.items():
        for _prefix, _method in zip(("", "r"), _operator(_name, _same, _rule), strict=True):
            define(_class, f"__{_prefix}{_name}__", _method)
    for _name, _same in _COMPARISONS.items():
        define(_class, f"__{_name}__", _operator(_name, _same, _comparison(getattr(operator, _name)))[0])


@extend(datetime64)
class _:
    def __str__(self) -> str:
        if self._ticks == NAT:
            return "NaT"
        days, rest = divmod(_converted(datetime64, self._ticks, self._unit, "ns"), _DAY)
        (year, month, day), (seconds, fraction) = _calendar_date(days), divmod(rest, _SECOND)
        tail = f"-{month:02}-{day:02}T{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{fraction:09}"
        return f"{year:04}{tail[: _TEXT_LENGTHS[self._unit]]}"

    def __repr__(self) -> str:
        shows_unit = self._ticks == NAT or self._unit == "h"
        return f"np.datetime64('{self}','{self._unit}')" if shows_unit else f"np.datetime64('{self}')"


@extend(timedelta64)
class _:
    def __str__(self) -> str:
        return "NaT" if self._ticks == NAT else f"{self._ticks} {_WORDS.split(',')[TIME_UNITS.index(self._unit)]}"

    def __repr__(self) -> str:
        unit = "" if self._unit == "generic" else f",'{self._unit}'"
        return f"np.timedelta64({repr('NaT') if self._ticks == NAT else self._ticks}{unit})"

    def __neg__(self) -> timedelta64:
        return _scaled(self, -self._ticks)

    def __pos__(self) -> timedelta64:
        return self

    def __abs__(self) -> timedelta64:
        return _scaled(self, abs(self._ticks))

    def __divmod__(self, other: Any) -> tuple:
        return self // other, self % other


def datetime_as_string(arr: Any, unit: str | None = None, timezone: Any = "naive", casting: str = "same_kind") -> Any:
    if timezone != "naive" or casting not in ("same_kind", "unsafe"):
        raise Unsupported("numpy.datetime_as_string with a time zone, or with strict casting")
    times = asarray(arr) if unit is None else asarray(arr).astype(time_dtype("M", unit))
    return single(map_elements(str, text_dtype("U", 0), [times], scalars_of).astype(times.astype(str).dtype))
