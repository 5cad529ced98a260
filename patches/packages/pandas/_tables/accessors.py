"""The attributes `str` and `dt` of a Series, which work on each of its values."""

from __future__ import annotations

import re

import numpy as np
from _runtime import MISSING, Any, Callable, Unsupported

from .._missing import is_missing
from .cells import OBJECT, inferred, is_time, objects
from .series import Series

_TEXT_CHANGES = """lower upper title capitalize swapcase casefold strip lstrip rstrip zfill removeprefix
    removesuffix""".split()
_TEXT_TESTS = "isalnum isalpha isdecimal isdigit islower isnumeric isspace istitle isupper startswith endswith".split()
_TIME_FIELDS = """year month day hour minute second microsecond nanosecond quarter dayofweek day_of_week dayofyear
    day_of_year days_in_month daysinmonth seconds microseconds nanoseconds""".split()
_TIME_METHODS = "round floor ceil tz_localize tz_convert day_name month_name total_seconds".split()


def _gap(value: Any, given: Any = MISSING) -> Any:
    """The result for a value that is not text."""
    return given if given is not MISSING else value if is_missing(value) else np.nan


class Text:
    """The `str` accessor."""

    def __init__(self, series: Series) -> None:
        if series._array().dtype is not OBJECT or series._kind not in (None, "str"):
            raise AttributeError("only a Series of text has the attribute 'str'")
        self._series = series

    def _each(self, function: Callable, missing: Any = MISSING) -> Series:
        return self._of([function(value) if isinstance(value, str) else _gap(value, missing) for value in self._series])

    def _of(self, results: list, is_text: bool = True) -> Series:
        series, (array, kind) = self._series, inferred(results)
        if is_text and all(map(is_missing, results)):
            return series._like(objects(results), series._kind)
        return series._like(array, kind) if series._kind or kind is None else series._like(objects(results))

    def _test(self, test: Callable, na: Any = MISSING) -> Series:
        missing = na if na is not MISSING else False if self._series._kind else MISSING
        if self._series.empty:
            return self._series._like(np.zeros(0, bool))
        return self._each(lambda text: bool(test(text)), missing)

    def __getattr__(self, name: str) -> Callable:
        if name in _TEXT_CHANGES:
            return lambda *arguments: self._each(lambda text: getattr(text, name)(*arguments))
        if name in _TEXT_TESTS:
            return lambda *arguments, na=MISSING: self._test(lambda text: getattr(text, name)(*arguments), na)
        raise Unsupported(f"pandas.Series.str.{name}")

    def __getitem__(self, key: Any) -> Series:
        """Like len(), it also takes lists, such as those that split() gives."""

        def part_of(value: Any) -> Any:
            if isinstance(value, dict):
                return value.get(key)
            is_there = not is_missing(value) and (type(key) is slice or -len(value) <= key < len(value))
            return value[key] if is_there else _gap(value)

        return self._of([part_of(value) for value in self._series])

    get = __getitem__

    def split(self, pat: str | None = None, *, n: int = -1, regex: bool | None = None) -> Series:
        is_pattern = pat is not None and (len(pat) > 1 if regex is None else regex)
        return self._each(
            lambda text: re.split(pat, text, maxsplit=max(n, 0)) if is_pattern else text.split(pat, n or -1)
        )

    def len(self) -> Series:
        return self._of([len(value) if hasattr(value, "__len__") else np.nan for value in self._series], False)

    def contains(self, pat: str, case: bool = True, flags: int = 0, na: Any = MISSING, regex: bool = True) -> Series:
        return self._test(
            re.compile(pat if regex else re.escape(pat), flags if case else flags | re.IGNORECASE).search, na
        )

    def replace(self, pat: str, repl: str, n: int = -1, *, regex: bool = False) -> Series:
        return self._each(
            lambda text: re.sub(pat, repl, text, count=max(n, 0)) if regex else text.replace(pat, repl, n)
        )

    def cat(self, *, sep: str = "", na_rep: str | None = None) -> str:
        return sep.join(self._series.dropna() if na_rep is None else self._series.fillna(na_rep))


class Times:
    """The `dt` accessor."""

    def __init__(self, series: Series) -> None:
        if not is_time(series._kind):
            raise AttributeError("only a Series of moments or durations has the attribute 'dt'")
        if not series.count():
            raise Unsupported("pandas.Series.dt of a Series with no values")
        self._series = series

    def _counts(self, read: Callable, dtype: type) -> Series:
        return self._series.map(read).astype(float if self._series.hasnans else dtype)

    def __getattr__(self, name: str) -> Any:
        if name in _TIME_FIELDS or name == "days":
            return self._counts(lambda value: getattr(value, name), int if name == "days" else np.int32)
        if name in _TIME_METHODS:
            return lambda *given, **named: self._series.map(lambda value: getattr(value, name)(*given, **named))
        raise Unsupported(f"pandas.Series.dt.{name}")

    weekday = property(lambda self: self.dayofweek)
    date = property(lambda self: self._series.map(lambda value: value.date()))

    def normalize(self) -> Series:
        return self.floor("D")

    def strftime(self, date_format: str) -> Series:
        return self._series.map(lambda value: value.strftime(date_format), "ignore")


Series.str, Series.dt = property(Text), property(Times)
