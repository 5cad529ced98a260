"""NA and NaT, and the test for a missing value."""

from __future__ import annotations

from datetime import date, timedelta
from math import nan

import numpy as np
from _runtime import Any, Callable, Unsupported

_SCALARS = (int, float, complex, str, bytes, date, timedelta, np.generic)


class NAType:
    __module__, __slots__ = "pandas.api.typing", ()

    def __repr__(self) -> str:
        return "<NA>"

    def __format__(self, spec: str) -> str:
        try:
            return format("<NA>", spec)
        except ValueError:
            return "<NA>"

    def __hash__(self) -> int:
        return 2**61 - 1

    def __reduce__(self) -> str:
        return "NA"

    def __bool__(self) -> bool:
        raise TypeError("boolean value of NA is ambiguous")

    def __and__(self, other: object) -> object:
        return False if other is False or other is np.False_ else self

    def __or__(self, other: object) -> object:
        return True if other is True or other is np.True_ else self

    def __pow__(self, other: object) -> object:
        return type(other)(1) if isinstance(other, (int, float, np.number)) and other == 0 else self

    def __rpow__(self, other: object) -> object:
        return other if isinstance(other, (int, float, np.number)) and other == 1 else self

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **keywords: Any) -> Any:
        if method != "__call__" or keywords or ufunc.nout > 1 or any([np.ndim(each) for each in operands]):
            raise Unsupported(f"numpy.{ufunc.__name__} of pandas.NA and an array")
        if (name := {"bitwise_and": "and", "bitwise_or": "or", "power": "pow"}.get(ufunc.__name__)) is None:
            return self
        is_first = operands[0] is self
        return getattr(self, f"__{name}__" if is_first else f"__r{name}__")(operands[is_first])

    __rand__, __ror__ = __and__, __or__


class NaTType:
    __module__, __slots__ = "pandas.api.typing", ()
    value, tz, tzinfo, __array_ufunc__ = -(2**63), None, None, None

    def __repr__(self) -> str:
        return "NaT"

    def isoformat(self, sep: str = "T", timespec: str = "auto") -> str:
        return "NaT"

    def to_datetime64(self) -> np.datetime64:
        return np.datetime64("NaT", "ns")

    def __hash__(self) -> int:
        return hash(self.value)

    def __reduce__(self) -> str:
        return "NaT"

    def __eq__(self, other: object) -> bool:
        return False

    def __ne__(self, other: object) -> bool:
        return True

    def __truediv__(self, other: object) -> object:
        return self if isinstance(other, (int, float, np.number)) and type(other) is not np.timedelta64 else nan

    def __add__(self, other: object) -> object:
        return self if other is self or isinstance(other, _SCALARS) or hasattr(other, "rollforward") else NotImplemented

    def __lt__(self, other: object) -> bool:
        is_time = other is self or isinstance(other, (date, timedelta, np.datetime64, np.timedelta64))
        return False if is_time else NotImplemented

    __floordiv__ = __rtruediv__ = __rfloordiv__ = __truediv__
    __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __add__
    __le__ = __gt__ = __ge__ = __lt__


def _refusal(name: str) -> Callable:
    def refuse(self: NaTType, *arguments: object, **keywords: object) -> None:
        raise ValueError(f"NaTType does not support {name}")

    return refuse


def _give(cls: type, names: str, member: object) -> None:
    for name in names.split():
        setattr(cls, name, member)


for (
    _name
) in "add radd sub rsub mul rmul truediv rtruediv floordiv rfloordiv mod rmod xor rxor lt le gt ge eq ne".split():
    setattr(
        NAType,
        f"__{_name}__",
        lambda self, other: self if other is self or isinstance(other, _SCALARS) else NotImplemented,
    )
for _name in "ctime dst isocalendar strftime time timestamp timetuple timetz toordinal tzname utcoffset".split():
    setattr(NaTType, _name, _refusal(_name))
_give(NAType, "__neg__ __pos__ __abs__ __invert__", lambda self: self)
_give(NaTType, "year month day hour minute second microsecond nanosecond days seconds microseconds nanoseconds", nan)
_give(NaTType, "quarter week weekofyear dayofweek day_of_week dayofyear day_of_year days_in_month daysinmonth", nan)
_give(
    NaTType, "is_leap_year is_month_start is_month_end is_quarter_start is_quarter_end is_year_start is_year_end", False
)
_give(NaTType, "weekday isoweekday total_seconds day_name month_name", lambda self, locale=None: nan)
_give(
    NaTType,
    "__neg__ __pos__ as_unit astimezone ceil date floor replace round to_pydatetime tz_convert tz_localize",
    lambda self, *arguments, **keywords: self,
)
NA, NaT = NAType(), NaTType()


def is_missing(value: Any) -> bool:
    """A list or an array counts as one value here, since it may be an item of a Series."""
    kind = type(value)
    if kind is str or kind is int:
        return False
    if kind is float:
        return value != value
    if value is None or value is NA or value is NaT:
        return True
    return (isinstance(value, (float, complex, np.generic)) or kind.__name__ == "Decimal") and bool(value != value)
