"""Stand-ins for NumPy's datetime64 and timedelta64 values. The host loads this file too."""

from __future__ import annotations

import datetime
import operator
from collections.abc import Callable

from pysnek import Unsupported

NAT = -(2**63)
_WORDS = {"Y": "years", "M": "months", "W": "weeks", "D": "days", "h": "hours", "m": "minutes", "s": "seconds"}
_WORDS |= {"ms": "milliseconds", "us": "microseconds", "ns": "nanoseconds"}
UNITS = tuple(_WORDS)  # These go from the coarsest unit to the finest.
_DAY, _SECOND = 86400 * 10**9, 10**9
_NANOSECONDS = {"W": 7 * _DAY, "D": _DAY, "h": 3600 * _SECOND, "m": 60 * _SECOND, "s": _SECOND}
_NANOSECONDS |= {"ms": 10**6, "us": 1000, "ns": 1}
_MONTHS = {"Y": 12, "M": 1}
_LENGTHS_AS_TEXT = {"Y": 4, "M": 7, "W": 10, "D": 10, "h": 13, "m": 16, "s": 19, "ms": 23, "us": 26, "ns": 29}
_EPOCH = datetime.datetime(1970, 1, 1)
_OF_NUMPY = """T all any argmax argmin argsort base byteswap choose clip compress conj conjugate copy cumprod cumsum
    data device diagonal dtype dump dumps fill flags flat flatten getfield imag itemsize max mean min nbytes ndim
    nonzero prod put ravel real repeat reshape resize round searchsorted setfield setflags shape size sort squeeze std
    strides sum swapaxes take to_device tobytes tofile trace transpose var view""".split()


def _moment(nanoseconds: int) -> datetime.datetime:
    try:
        return _EPOCH + datetime.timedelta(microseconds=nanoseconds // 1000)
    except OverflowError:
        raise Unsupported("the calendar of a datetime64 outside the years 1 to 9999") from None


class _Time:
    """The base of datetime64 and timedelta64, which store a whole number of some unit of time."""

    def __init__(self, ticks: int, unit: str) -> None:
        if not NAT <= ticks < -NAT:
            raise Unsupported(f"a {type(self).__name__} that overflows")
        self._ticks, self._unit = ticks, unit

    def __reduce__(self) -> tuple:
        return type(self), (self._ticks, self._unit)

    def __getattr__(self, name: str) -> object:
        if name in _OF_NUMPY:
            raise Unsupported(f"numpy.{type(self).__name__}.{name} in a task")
        raise AttributeError(f"'numpy.{type(self).__name__}' object has no attribute {name!r}")

    def _refuse(self, *_: object) -> None:
        raise Unsupported(f"this operation on a numpy.{type(self).__name__} in a task; item() gives Python's value")

    def _in_unit(self, unit: str) -> int:
        """Returns the value as a whole number of the given unit, rounded down."""
        ticks, own = self._ticks, self._unit
        if ticks == NAT or unit == own:
            return ticks
        if own in _MONTHS and unit in _MONTHS:
            return ticks * _MONTHS[own] // _MONTHS[unit]
        if own not in _MONTHS and unit not in _MONTHS:
            return ticks * _NANOSECONDS[own] // _NANOSECONDS[unit]
        if type(self) is timedelta64:
            raise Unsupported("converting a timedelta64 between months or years and a unit of fixed length")
        if unit in _MONTHS:
            moment = _moment(ticks * _NANOSECONDS[own])
            return (12 * (moment.year - 1970) + moment.month - 1) // _MONTHS[unit]
        years, month = divmod(ticks * _MONTHS[own], 12)
        if not 1 <= 1970 + years <= 9999:
            raise Unsupported("the calendar of a datetime64 outside the years 1 to 9999")
        return (datetime.datetime(1970 + years, month + 1, 1) - _EPOCH).days * _DAY // _NANOSECONDS[unit]

    def _aligned(self, other: _Time) -> tuple[int, int, str]:
        unit = max(self._unit, other._unit, key=UNITS.index)
        return self._in_unit(unit), other._in_unit(unit), unit

    def _compare(self, other: object, relation: Callable) -> object:
        if type(other) is type(self):
            first, second, _ = self._aligned(other)
            return relation is operator.ne if NAT in (first, second) else relation(first, second)
        if isinstance(other, datetime.date | datetime.timedelta):
            return relation(self.item(), other)
        return self._refuse() if isinstance(other, _Time | int | float | str) else NotImplemented

    def _combine(self, other: object, operation: Callable, kind: type) -> object:
        if isinstance(other, datetime.date | datetime.timedelta):
            return operation(self.item(), other)
        if type(other) is int:
            other = timedelta64(other, self._unit)
        if type(other) is datetime64 and operation is operator.sub and kind is datetime64:
            kind = timedelta64
        elif type(other) is datetime64 and operation is operator.add and kind is timedelta64:
            kind = datetime64
        elif type(other) is not timedelta64:
            return NotImplemented
        first, second, unit = self._aligned(other)
        return kind(NAT if NAT in (first, second) else operation(first, second), unit)

    def __add__(self, other: object) -> object:
        return self._combine(other, operator.add, type(self))

    def __sub__(self, other: object) -> object:
        return self._combine(other, operator.sub, type(self))

    def __rsub__(self, other: object) -> object:
        return other - self.item() if isinstance(other, datetime.date | datetime.timedelta) else self._refuse()

    __radd__ = __add__

    def __bool__(self) -> bool:
        return self._ticks != 0

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __format__(self, spec: str) -> str:
        return self._refuse() if spec else str(self)

    def __hash__(self) -> int:
        """Equal times hash alike, whether they are in different units or one is a value of Python's datetime."""
        if self._ticks == NAT:
            return id(self)
        if self._unit in _MONTHS and type(self) is timedelta64:
            return hash(self._in_unit("M"))
        microseconds, rest = divmod(self._in_unit("ns"), 1000)
        return hash((microseconds, rest) if rest else type(self)(microseconds, "us").item())

    def astype(self, dtype: object) -> object:
        name, _, unit = str(dtype).removesuffix("]").partition("[")
        if name in (type(self).__name__, "M8" if type(self) is datetime64 else "m8") and unit in UNITS:
            return type(self)(self._in_unit(unit), unit)
        if dtype in (int, "int", "int64", "i8"):
            return self._ticks
        if dtype in (object, "O", "object", datetime.datetime, datetime.timedelta):
            return self.item()
        return str(self) if dtype is str and type(self) is datetime64 else self._refuse()

    def tolist(self) -> object:
        return self.item()


def _comparison(relation: Callable) -> Callable:
    return lambda self, other: self._compare(other, relation)


for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    setattr(_Time, f"__{_name}__", _comparison(getattr(operator, _name)))


class datetime64(_Time):
    def item(self) -> object:
        if self._ticks == NAT or self._unit == "ns":
            return None if self._ticks == NAT else self._ticks
        moment = _moment(self._in_unit("ns"))
        return moment.date() if self._unit in UNITS[:4] else moment

    def __str__(self) -> str:
        if self._ticks == NAT:
            return "NaT"
        nanoseconds = self._in_unit("ns")
        text = f"{_moment(nanoseconds).isoformat(timespec='seconds')}.{nanoseconds % _SECOND:09}"
        return text[: _LENGTHS_AS_TEXT[self._unit]]

    def __repr__(self) -> str:
        shows_unit = self._ticks == NAT or self._unit in ("W", "h")
        return f"np.datetime64('{self}','{self._unit}')" if shows_unit else f"np.datetime64('{self}')"


class timedelta64(_Time):
    def item(self) -> object:
        if self._ticks == NAT or self._unit in ("Y", "M", "ns"):
            return None if self._ticks == NAT else self._ticks
        return datetime.timedelta(microseconds=self._in_unit("us"))

    def __str__(self) -> str:
        return "NaT" if self._ticks == NAT else f"{self._ticks} {_WORDS[self._unit]}"

    def __repr__(self) -> str:
        return f"np.timedelta64({repr('NaT') if self._ticks == NAT else self._ticks},'{self._unit}')"

    def __mul__(self, factor: object) -> object:
        if type(factor) is not int:
            return self._refuse()
        return self if self._ticks == NAT else timedelta64(self._ticks * factor, self._unit)

    def __neg__(self) -> object:
        return self * -1

    def __pos__(self) -> object:
        return self

    def __abs__(self) -> object:
        return -self if self._ticks < 0 else self

    def __truediv__(self, other: object) -> object:
        if type(other) is not timedelta64 or not other:
            return self._refuse()
        first, second, _ = self._aligned(other)
        return float("nan") if NAT in (first, second) else float(first) / float(second)

    def __floordiv__(self, other: object) -> object:
        if type(other) is not timedelta64 or not other or NAT in (self._ticks, other._ticks):
            return self._refuse()
        first, second, _ = self._aligned(other)
        return first // second

    __rmul__ = __mul__
    __rtruediv__ = __rfloordiv__ = __mod__ = __rmod__ = __divmod__ = __rdivmod__ = _Time._refuse
