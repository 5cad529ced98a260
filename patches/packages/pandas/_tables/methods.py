"""The methods of Series that convert, select, reorder or replace its values."""

from __future__ import annotations

import re
from collections import Counter

import numpy as np
from _runtime import MISSING, Any, Callable, Unsupported, extend

from .._missing import is_missing
from .cells import IS_STRICT, OBJECT, as_dtype, inferred, missing_in, objects, stored
from .index import Index, is_list_like, make_index
from .series import Series, as_index, cells_of, make_series


def _flags(series: Series, flags: Any) -> Series:
    return series._like(np.array(flags, bool))


def _replaced(series: Series, places: list[int], values: list) -> Series:
    return series._like(*stored(series._array().copy(), series._kind, places, values, False))


def _in_place_if(inplace: bool, series: Series, result: Series) -> Series | None:
    return series._become(result) if inplace else result


def _gathered(series: Series, places: list[int | None], index: Index, filler: Any) -> Series:
    """The values at these places, where None stands for the filler."""
    gaps = [place for place, source in enumerate(places) if source is None]
    if not len(series):
        return Series([filler] * len(places), index, name=series.name)
    taken = series._array()[np.array([place or 0 for place in places], int)]
    return make_series(*stored(taken, series._kind, gaps, [filler] * len(gaps), False), index, series.name)


def order_of(series: Series, ascending: bool, na_position: str = "last") -> list[int]:
    """The places in the order of their values. Equal values keep their order."""
    if series._kind == "category":
        raise Unsupported("sorting a categorical pandas Series")
    values, gaps = series.tolist(), missing_in(series._array())
    order = sorted(np.flatnonzero(~gaps).tolist(), key=values.__getitem__, reverse=not ascending)
    return np.flatnonzero(gaps).tolist() + order if na_position == "first" else order + np.flatnonzero(gaps).tolist()


def _keys(series: Series) -> list:
    """The values, with one object for every NaN, so that they can be counted."""
    return [np.nan if isinstance(value, float) and value != value else value for value in series.tolist()]


def _counts(series: Series, dropna: bool) -> Counter:
    return Counter([value for value in _keys(series) if not (dropna and is_missing(value))])


def _only_value(series: Series) -> Any:
    """pandas 2 converts a Series of one value to a number."""
    if IS_STRICT or len(series) != 1:
        raise TypeError("a Series is not a number; use item() or iloc[0]")
    return series._values[0]


def _looked_up(series: Series, table: Series, na_action: str | None) -> Series:
    """The result has the dtype of the whole table, whichever of its values are used."""
    if not table._index.is_unique:
        raise ValueError("map() needs a Series whose labels do not repeat")
    index, gap = table._index, None
    find = index._find if type(index._labels) is range else index._places.get
    if na_action != "ignore" and series.hasnans:
        gap = next((place for place, label in enumerate(index) if is_missing(label)), None)
    found = _gathered(table, [gap if is_missing(key) else find(key) for key in series], series._index, np.nan)
    return series._like(*(cells_of(found._array(), None) if found._kind is None else (found._array(), found._kind)))


@extend(Series)
class _:
    def astype(self, dtype: Any, copy: Any = None) -> Series:
        return self._like(*as_dtype(self._array(), self._kind, dtype))

    def infer_objects(self) -> Series:
        return self._like(*inferred(self.tolist())) if self._array().dtype is OBJECT and not self._kind else self.copy()

    def map(self, func: Any, na_action: str | None = None) -> Series:
        if isinstance(func, dict) and hasattr(func, "__missing__"):
            func = func.__getitem__
        elif isinstance(func, (dict, Series)):
            return _looked_up(self, Series(func), na_action)
        results = [value if na_action == "ignore" and is_missing(value) else func(value) for value in self]
        return self._like(*inferred(results)) if results else self.copy()

    def apply(self, func: Callable, args: tuple = (), **keywords: Any) -> Series:
        if isinstance(func, np.ufunc):
            return func(self, *args, **keywords)
        if not callable(func):
            raise Unsupported(f"pandas.Series.apply of a {type(func).__name__}")
        result = self.map(lambda value: func(value, *args, **keywords))
        if len(result) and isinstance(result._values[0], Series):
            raise Unsupported("pandas.Series.apply, in a task, of a function that returns a Series")
        return result

    def pipe(self, func: Callable, *arguments: Any, **keywords: Any) -> Any:
        return func(self, *arguments, **keywords)

    def argsort(self, axis: Any = 0, kind: str | None = None, order: Any = None, stable: Any = None) -> Series:
        return self._like(np.array(order_of(self, True), int))

    def item(self) -> Any:
        if len(self) != 1:
            raise ValueError(f"item() needs one value, and the Series has {len(self)}")
        return self.tolist()[0]

    def __float__(self) -> float:
        return float(_only_value(self))

    def __int__(self) -> int:
        return int(_only_value(self))

    def isna(self) -> Series:
        return self._like(missing_in(self._array()))

    def notna(self) -> Series:
        return self._like(~missing_in(self._array()))

    isnull, notnull = isna, notna
    hasnans = property(lambda self: bool(missing_in(self._array()).any()))
    is_unique = property(lambda self: len(_counts(self, False)) == len(self))
    is_monotonic_increasing = property(lambda self: not self.hasnans and self.tolist() == sorted(self))
    is_monotonic_decreasing = property(lambda self: not self.hasnans and self.tolist() == sorted(self, reverse=True))

    def dropna(self, *, inplace: bool = False) -> Series | None:
        return _in_place_if(inplace, self, self._at(np.flatnonzero(~missing_in(self._array())).tolist()))

    def fillna(self, value: Any, *, inplace: bool = False) -> Series | None:
        places, labels = np.flatnonzero(missing_in(self._array())).tolist(), self._index._labels
        if isinstance(value, (dict, Series)):
            places = [place for place in places if labels[place] in value]
            filled = _replaced(self, places, [value[labels[place]] for place in places])
        else:
            filled = _replaced(self, places, [value] * len(places))
        return _in_place_if(inplace, self, filled if IS_STRICT else filled.infer_objects())

    def ffill(self) -> Series:
        places = np.maximum.accumulate(np.where(missing_in(self._array()), 0, np.arange(len(self))))
        return self._like(self._array()[places], self._kind)

    def bfill(self) -> Series:
        return self.iloc[::-1].ffill().iloc[::-1]

    def mask(self, cond: Any, other: Any = np.nan) -> Series:
        cond, other = (each(self) if callable(each) else each for each in (cond, other))
        places = self._index._by_label(cond.astype(bool) if isinstance(cond, Series) else np.asarray(cond, bool))
        if isinstance(other, Series) and not other._index.equals(self._index):
            other = other.reindex(self._index)
        others = list(other) if is_list_like(other) else [other] * len(self)
        return _replaced(self, places, [others[place] for place in places])

    def where(self, cond: Any, other: Any = np.nan) -> Series:
        cond = cond(self) if callable(cond) else cond
        return self.mask(~(cond.astype(bool) if isinstance(cond, Series) else np.asarray(cond, bool)), other)

    def clip(self, lower: Any = None, upper: Any = None, *, out: Any = None) -> Series:
        result = self.copy() if lower is None else self.mask(self < lower, lower)
        return result if upper is None else result.mask(self > upper, upper)

    def round(self, decimals: int = 0, out: Any = None) -> Series:
        if self._array().dtype is OBJECT:
            return self._like(
                objects([value if is_missing(value) else round(value, decimals) for value in self]), self._kind
            )
        return self.copy() if self._array().dtype.kind == "b" else self._like(self._array().round(decimals))

    __round__ = round

    def replace(self, to_replace: Any, value: Any = MISSING) -> Series:
        if not isinstance(to_replace, dict):
            old = list(to_replace) if is_list_like(to_replace) else [to_replace]
            to_replace = dict(zip(old, value if is_list_like(value) else [value] * len(old), strict=True))
        table = {np.nan if is_missing(old) else old: new for old, new in to_replace.items()}
        keys = [np.nan if is_missing(each) else each for each in self]
        places = [place for place, key in enumerate(keys) if key.__hash__ and key in table]
        series = self.astype(object) if places and None in table.values() else self
        return _replaced(series, places, [table[keys[place]] for place in places])

    def isin(self, values: Any) -> Series:
        if not is_list_like(values):
            raise TypeError(f"isin() takes a collection, not {type(values).__name__}")
        wanted = {np.nan if isinstance(value, float) and value != value else value for value in values}
        return _flags(self, [value in wanted for value in _keys(self)])

    def between(self, left: Any, right: Any, inclusive: str = "both") -> Series:
        above = self >= left if inclusive in ("both", "left") else self > left
        return above & (self <= right if inclusive in ("both", "right") else self < right)

    def equals(self, other: Any) -> bool:
        is_alike = (
            isinstance(other, Series) and self._index.equals(other._index) and str(self.dtype) == str(other.dtype)
        )
        return is_alike and _keys(self) == _keys(other)

    def duplicated(self) -> Series:
        first = {}
        return _flags(self, [first.setdefault(value, place) != place for place, value in enumerate(_keys(self))])

    def drop_duplicates(self) -> Series:
        return self._at(np.flatnonzero(~self.duplicated()._values).tolist())

    def unique(self) -> np.ndarray:
        return self.drop_duplicates()._array()

    def nunique(self, dropna: bool = True) -> int:
        return len(_counts(self, dropna))

    def value_counts(
        self, normalize: bool = False, sort: bool = True, ascending: bool = False, *, dropna: bool = True
    ) -> Series:
        if self._kind == "category":
            raise Unsupported("pandas.Series.value_counts of dtype category")
        counts = _counts(self, dropna)
        index = make_index(list(counts), self.name, self._kind or self._array().dtype.name)
        result = make_series(np.array(list(counts.values()), int), None, index, "count")
        result = result.sort_values(ascending=ascending) if sort else result
        return (result / result.sum())._named("proportion") if normalize else result

    def mode(self, dropna: bool = True) -> Series:
        counts = _counts(self, dropna)
        most, first = max(counts.values(), default=0), {}
        for place, value in enumerate(_keys(self)):
            first.setdefault(value, place)
        found = self._at([first[value] for value, count in counts.items() if count == most])
        return found.sort_values().reset_index(drop=True)

    def sort_values(
        self, *, ascending: bool = True, inplace: bool = False, kind: str = "", na_position: str = "last"
    ) -> Any:
        return _in_place_if(inplace, self, self._at(order_of(self, ascending, na_position)))

    def sort_index(self, *, ascending: bool = True) -> Series:
        return self._at(sorted(range(len(self)), key=self._index._labels.__getitem__, reverse=not ascending))

    def nlargest(self, n: int = 5) -> Series:
        return self._at(order_of(self, False)[:n])

    def nsmallest(self, n: int = 5) -> Series:
        return self._at(order_of(self, True)[:n])

    def rank(self, *, method: str = "average", ascending: bool = True, pct: bool = False) -> Series:
        values, ranks, ties = self.tolist(), np.full(len(self), np.nan), {}
        order = order_of(self, ascending)[: self.count()]
        for rank, place in enumerate(order, 1):
            ties.setdefault(values[place], (len(ties) + 1, []))[1].append(rank)
        for rank, place in enumerate(order, 1):
            dense, tied = ties[values[place]]
            ranks[place] = {
                "average": (tied[0] + tied[-1]) / 2,
                "min": tied[0],
                "max": tied[-1],
                "first": rank,
                "dense": dense,
            }[method]
        return self._like(ranks / max(len(ties if method == "dense" else order), 1) if pct else ranks)

    def take(self, indices: Any, axis: Any = 0) -> Series:
        return self.iloc[list(indices)]

    def repeat(self, repeats: Any) -> Series:
        return self._at(np.repeat(np.arange(len(self)), repeats).tolist())

    def squeeze(self, axis: Any = None) -> Any:
        return self._values[0] if len(self) == 1 else self.copy()

    def head(self, n: int = 5) -> Series:
        return self.iloc[:n]

    def tail(self, n: int = 5) -> Series:
        return self.iloc[-n if n else len(self) :]

    def first_valid_index(self) -> Any:
        return next(iter(self.dropna()._index), None)

    def last_valid_index(self) -> Any:
        return self.iloc[::-1].first_valid_index()

    def drop(
        self, labels: Any = None, *, index: Any = None, inplace: bool = False, errors: str = "raise"
    ) -> Series | None:
        return _in_place_if(inplace, self, self._at(self._index._without(index if labels is None else labels, errors)))

    def pop(self, item: Any) -> Any:
        value = self[item]
        del self[item]
        return value

    def filter(self, items: Any = None, like: str | None = None, regex: str | None = None) -> Series:
        if items is not None:
            return self.loc[[label for label in items if label in self]]
        pattern = re.compile(re.escape(like) if regex is None else regex)
        return self._at([place for place, label in enumerate(self._index) if pattern.search(str(label))])

    def reindex(self, index: Any, *, fill_value: Any = np.nan) -> Series:
        if not self._index.is_unique:
            raise ValueError("reindex() needs labels that do not repeat")
        index = as_index(index)
        return _gathered(self, [self._index._find(label) for label in index], index, fill_value)

    def reset_index(self, *, drop: bool = False) -> Series:
        if not drop:
            raise Unsupported("pandas.Series.reset_index without drop=True")
        return make_series(self._array().copy(), self._kind, make_index(range(len(self))), self.name)

    def rename(self, index: Any = None) -> Series:
        if not callable(index) and not isinstance(index, dict):
            return self.copy()._named(index)
        labels = [index(label) if callable(index) else index.get(label, label) for label in self._index]
        return make_series(self._array().copy(), self._kind, make_index(labels, self._index.name), self.name)

    def add_prefix(self, prefix: str) -> Series:
        return self.rename(lambda label: f"{prefix}{label}")

    def add_suffix(self, suffix: str) -> Series:
        return self.rename(lambda label: f"{label}{suffix}")

    def update(self, other: Any) -> None:
        for label, value in Series(other).dropna().items():
            if label in self:
                self.loc[label] = value

    def shift(self, periods: int = 1, *, fill_value: Any = np.nan) -> Series:
        places = [place - periods if 0 <= place - periods < len(self) else None for place in range(len(self))]
        return _gathered(self, places, self._index, fill_value)

    def diff(self, periods: int = 1) -> Series:
        if self._array().dtype.kind == "b":
            raise Unsupported("pandas.Series.diff of dtype bool")
        if (dtype := self._array().dtype).kind not in "iu":
            return self - self.shift(periods)
        ints = self.astype(np.float32) if dtype in (np.int8, np.int16) else self  # Any others wrap around.
        has_partner = self._like(np.ones(len(self), bool)).shift(periods, fill_value=False)
        differences = ints - ints.shift(periods, fill_value=0)
        return differences.astype(float if ints is self else np.float32).where(has_partner)

    def pct_change(self, periods: int = 1) -> Series:
        filled = self if IS_STRICT else self.ffill()
        return filled / filled.shift(periods) - 1
