"""pandas' functions of single values. Each also takes a Series, value by value."""

from __future__ import annotations

import re
from datetime import UTC

import numpy as np
from _runtime import Any, Callable, Unsupported

from ._missing import NaT, is_missing
from ._tables.frame import DataFrame
from ._tables.index import Index
from ._tables.series import Series
from ._times import parsing, units
from ._times.timedelta import Timedelta
from ._times.timestamp import Timestamp, from_reading

_MANY = (list, np.ndarray, Index, Series, DataFrame)
_INTEGER = re.compile(r"\s*[+-]?[0-9]+\s*")
_REAL = re.compile(r"\s*[+-]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?|inf|infinity)\s*", re.IGNORECASE)
_DOWNCASTS = {"integer": "bhil", "signed": "bhil", "unsigned": "BHIL", "float": "f"}


def isna(obj: Any) -> Any:
    if type(obj) is str or type(obj) is float or not isinstance(obj, _MANY):
        return is_missing(obj)
    if isinstance(obj, (Series, DataFrame)):
        return obj.isna()
    values = np.asarray(obj, object)
    return np.array([is_missing(value) for value in values.ravel().tolist()], bool).reshape(values.shape)


def notna(obj: Any) -> Any:
    found = isna(obj)
    return not found if type(found) is bool else ~found


def _converted(name: str, convert: Callable, given: Any, errors: str, missing: object) -> Any:
    if errors not in ("raise", "coerce"):
        raise ValueError("errors is neither 'raise' nor 'coerce'")
    if isinstance(given, Series):
        return given.map(lambda value: _converted(name, convert, value, errors, missing))
    if isinstance(given, (*_MANY, tuple, dict)):
        raise Unsupported(f"pandas.{name} of a {type(given).__name__}; give it one value at a time")
    try:
        return missing if is_missing(given) else convert(given)
    except (ValueError, TypeError, OverflowError):
        if errors == "raise":
            raise
        return missing


def _read(text: str, layout: str | None, dayfirst: bool, yearfirst: bool) -> parsing.Reading:
    if layout is None or layout == "mixed":
        return parsing.read_moment(text, dayfirst, yearfirst)
    if layout != "ISO8601":
        return parsing.read_with_format(text, layout)
    if (reading := parsing.read_iso_8601(text)) is None:
        raise ValueError(f"Time data {text} is not ISO8601 format")
    return reading


def to_datetime(
    arg: Any,
    errors: str = "raise",
    dayfirst: bool = False,
    yearfirst: bool = False,
    utc: bool = False,
    format: str | None = None,
    exact: bool = True,
    unit: str | None = None,
    origin: Any = "unix",
    cache: bool = True,
) -> Any:
    def convert(value: Any) -> Any:
        if isinstance(value, units.NUMBERS) and format is not None:
            value = str(int(value) if value % 1 == 0 else value)
        if isinstance(value, str):
            if value in units.NAT_TEXTS:
                return NaT
            return from_reading(*_read(value, format, dayfirst, yearfirst), UTC if utc else None)
        made = (
            Timestamp(value, unit=unit) if origin == "unix" else Timestamp(origin, unit=unit) + Timedelta(value, unit)
        )
        return made if not utc else made.tz_localize(UTC) if made.tz is None else made.tz_convert(UTC)

    if not exact or origin == "julian":
        raise Unsupported("pandas.to_datetime with exact=False or origin='julian'")
    if isinstance(arg, Series) and format is None and any([isinstance(value, str) for value in arg]):
        if not all([not isinstance(value, str) or parsing.read_iso_8601(value) for value in arg]):
            raise Unsupported("pandas.to_datetime of a Series of text that is not in ISO 8601, with no format")
    return _converted("to_datetime", convert, arg, errors, NaT)


def to_timedelta(arg: Any, unit: str | None = None, errors: str = "raise") -> Any:
    return _converted("to_timedelta", lambda value: Timedelta(value, unit), arg, errors, NaT)


def _number_of(value: Any) -> Any:
    if isinstance(value, (int, float, complex, np.number, np.bool_)):
        return value
    if type(value).__name__ == "Decimal":
        return float(value)
    if not isinstance(value, (str, bytes)):
        raise TypeError("Invalid object type at position 0")
    text = value if isinstance(value, str) else value.decode()
    if _INTEGER.fullmatch(text):
        number = int(text)
        return np.int64(number) if -(2**63) <= number < 2**63 else np.uint64(number) if 0 <= number < 2**64 else number
    if text and not _REAL.fullmatch(text):
        raise ValueError(f"{text!r} is not a number")
    return np.float64(text or "nan")


def _smallest(numbers: np.ndarray, downcast: str) -> np.ndarray:
    with np.errstate(all="ignore"):
        for code in _DOWNCASTS[downcast] if numbers.dtype.kind in "iuf" else "":
            smaller = numbers.astype(code)
            if np.allclose(smaller, numbers, 0, 5e-4 if code == "f" else 0, equal_nan=True):
                return smaller
    return numbers


def to_numeric(arg: Any, errors: str = "raise", downcast: str | None = None) -> Any:
    if downcast is not None and downcast not in _DOWNCASTS:
        raise ValueError(f"downcast is {downcast!r}, and not one of {', '.join(_DOWNCASTS)}")
    if isinstance(arg, (list, tuple, np.ndarray)):
        return to_numeric(Series(arg), errors, downcast).to_numpy(copy=True)
    if type(arg) is float:
        return arg
    found = _converted("to_numeric", _number_of, arg, errors, np.float64("nan"))
    if downcast is None or (found is arg and not isinstance(arg, Series)):
        return found
    smaller = _smallest(np.asarray(found), downcast)
    return found._like(smaller) if isinstance(found, Series) else smaller[()]
