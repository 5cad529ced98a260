"""The reductions of Series, and its running totals. They skip missing values, and add in the order that pandas does."""

from __future__ import annotations

import numpy as np
from _runtime import Any, Callable, Unsupported

from .._missing import is_missing
from .cells import OBJECT, NamedDtype, inferred, is_time, missing_for, missing_in, truths
from .index import is_list_like, make_index
from .series import Series, make_series


def _numbers(series: Series, name: str) -> tuple[np.ndarray, np.ndarray]:
    """The array to compute with, and the mask of what is missing from it."""
    array, kind = series._array(), series._kind
    if kind == "category" or (is_time(kind) and name not in ("min", "max", "argmin", "argmax")):
        raise Unsupported(f"pandas.Series.{name} of dtype {kind}")
    gaps = missing_in(array)
    if kind is not None and NamedDtype(kind).kind in "biuf":
        array = _filled(array, gaps, 0).astype(kind.lower().removesuffix("ean"))
    return array, gaps


def _filled(array: np.ndarray, gaps: np.ndarray, filler: Any) -> np.ndarray:
    if gaps.any():
        array = array.copy()
        array[gaps] = filler
    return array


def _floats(array: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """Missing values become 0."""
    if array.dtype is OBJECT and any([isinstance(value, str) for value in array]):
        raise TypeError("Could not convert string to numeric")
    return _filled(array, gaps, 0).astype(array.dtype if array.dtype.kind in "fc" else float)


def _sum(array: np.ndarray, gaps: np.ndarray, min_count: int = 0) -> Any:
    if len(array) - gaps.sum() < min_count:
        return np.float64("nan")
    is_text = array.dtype is OBJECT and not gaps.all() and isinstance(array[gaps.argmin()], str)
    return (array[~gaps] if is_text else _filled(array, gaps, 0)).sum()


def _prod(array: np.ndarray, gaps: np.ndarray, min_count: int = 0) -> Any:
    return np.float64("nan") if len(array) - gaps.sum() < min_count else _filled(array, gaps, 1).prod()


def _mean(array: np.ndarray, gaps: np.ndarray) -> Any:
    count, floats = len(array) - int(gaps.sum()), _floats(array, gaps)
    total = np.float64(_sum(array, gaps)) if array.dtype is OBJECT else floats.sum()
    return total / count if count else np.nan


def _deviations(array: np.ndarray, gaps: np.ndarray) -> tuple[np.ndarray, int]:
    count, floats = len(array) - int(gaps.sum()), _floats(array, gaps)
    return _filled(floats - floats.sum(dtype=float) / max(count, 1), gaps, 0), count


def _var(array: np.ndarray, gaps: np.ndarray, ddof: int = 1) -> Any:
    deviations, count = _deviations(array, gaps)
    variance = (deviations**2).sum() / (count - ddof) if count > ddof else np.float64("nan")
    return variance.astype(array.dtype) if array.dtype.kind == "f" else variance


def _std(array: np.ndarray, gaps: np.ndarray, ddof: int = 1) -> Any:
    return np.sqrt(_var(array, gaps, ddof))


def _sem(array: np.ndarray, gaps: np.ndarray, ddof: int = 1) -> Any:
    return _std(array, gaps, ddof) / max(len(array) - int(gaps.sum()), 1) ** 0.5


def _skew(array: np.ndarray, gaps: np.ndarray) -> Any:
    deviations, n = _deviations(array, gaps)
    second, third = (deviations**2).sum(), (deviations**3).sum()
    return np.nan if n < 3 or not second else n * (n - 1) ** 0.5 / (n - 2) * (third / second**1.5)


def _kurt(array: np.ndarray, gaps: np.ndarray) -> Any:
    deviations, n = _deviations(array, gaps)
    second, fourth = (deviations**2).sum(), (deviations**4).sum()
    if n < 4 or not second:
        return np.nan
    return (n * (n + 1) * fourth / second**2 - 3 * (n - 1)) * (n - 1) / ((n - 2) * (n - 3))


def _nothing(array: np.ndarray) -> float:
    return array[0] if len(array) and array.dtype.kind == "f" else np.nan


def _median(array: np.ndarray, gaps: np.ndarray) -> Any:
    return _nothing(array) if gaps.all() else np.median(_floats(array, gaps)[~gaps])


_REDUCTIONS = {
    **{function.__name__[1:]: function for function in (_sum, _prod, _mean, _var, _std, _sem, _skew, _kurt, _median)},
    "min": lambda array, gaps: _nothing(array) if gaps.all() else array[~gaps].min(),
    "max": lambda array, gaps: _nothing(array) if gaps.all() else array[~gaps].max(),
    "any": lambda array, gaps: truths(array[~gaps]).any(),
    "all": lambda array, gaps: truths(array[~gaps]).all(),
}


def _reduction(name: str, reduce: Callable) -> Callable:
    def method(
        self: Series,
        axis: Any = 0,
        *,
        skipna: bool = True,
        numeric_only: bool = False,
        dtype: Any = None,
        out: Any = None,
        **options: Any,
    ) -> Any:
        array, gaps = _numbers(self, name)
        if not skipna and gaps.any():
            if name in ("any", "all"):
                return reduce(array, gaps & False)
            return array[gaps.argmax()] if self._kind is None else missing_for(self._kind)
        if name == "sum" and self._kind in ("str", "string") and gaps.all() and not options:
            return ""
        result = reduce(array, gaps, **options)
        return missing_for(self._kind) if self._kind is not None and is_missing(result) else result

    return method


def _place_of_extreme(name: str, as_label: bool) -> Callable:
    def method(self: Series, axis: Any = 0, skipna: bool = True, *, out: Any = None) -> Any:
        array, gaps = _numbers(self, name)
        if len(array) and (gaps.all() or (gaps.any() and not skipna)):
            raise ValueError("every value is missing" if skipna else "a value is missing, and skipna is False")
        place = np.flatnonzero(~gaps)[getattr(array[~gaps], name)()]
        return self._index[place] if as_label else place

    return method


def _running(name: str, ufunc: np.ufunc, neutral: float) -> Callable:
    def method(self: Series, axis: Any = 0, skipna: bool = True, *, dtype: Any = None, out: Any = None) -> Series:
        if self._kind is not None:
            raise Unsupported(f"pandas.Series.{name} of dtype {self._kind}")
        array, gaps = _numbers(self, name)
        gaps &= skipna
        return self._like(_filled(ufunc.accumulate(_filled(array, gaps, neutral)), gaps, np.nan))

    return method


def _quantile(self: Series, q: Any = 0.5, interpolation: str = "linear") -> Any:
    array, gaps = _numbers(self, "quantile")
    present = inferred(array[~gaps].tolist())[0] if array.dtype is OBJECT else array[~gaps]
    shares = np.array(q if is_list_like(q) else [q], float)
    found = np.quantile(present, shares, method=interpolation) if len(present) else shares * np.nan
    return make_series(found, None, make_index(shares.tolist()), self.name) if is_list_like(q) else found[0]


def _paired(self: Series, other: Series) -> tuple[np.ndarray, np.ndarray]:
    other = other if other._index.equals(self._index) else other.reindex(self._index)
    left, right = self.to_numpy(float), other.to_numpy(float)
    both = (left == left) & (right == right)
    return left[both], right[both]


def _cov(self: Series, other: Series, *, ddof: int = 1) -> Any:
    left, right = _paired(self, other)
    return np.cov(left, right, ddof=ddof)[0, 1] if len(left) else np.nan


def _corr(self: Series, other: Series, method: str = "pearson") -> Any:
    if method != "pearson":
        raise Unsupported(f"pandas.Series.corr with the method {method!r}")
    left, right = _paired(self, other)
    return np.corrcoef(left, right)[0, 1] if len(left) else np.nan


def _aggregate(self: Series, func: Any) -> Any:
    names = func if type(func) is list else [func]
    if not all([type(name) is str for name in names]):
        raise Unsupported("pandas.Series.agg of anything but the names of methods")
    results = [len(self) if name == "size" else getattr(self, name)() for name in names]
    return Series(results, names, name=self.name) if type(func) is list else results[0]


def _describe(self: Series) -> Series:
    if self._array().dtype.kind not in "iuf":
        raise Unsupported(f"pandas.Series.describe of dtype {self.dtype}")
    figures = [self.count(), self.mean(), self.std(), self.min(), *self.quantile([0.25, 0.5, 0.75]), self.max()]
    return Series(figures, "count mean std min 25% 50% 75% max".split(), float, self.name)


for _name, _reduce in _REDUCTIONS.items():
    setattr(Series, _name, _reduction(_name, _reduce))
for _name in "min", "max":
    setattr(Series, f"arg{_name}", _place_of_extreme(f"arg{_name}", False))
    setattr(Series, f"idx{_name}", _place_of_extreme(f"arg{_name}", True))
Series.cumsum, Series.cumprod = _running("cumsum", np.add, 0), _running("cumprod", np.multiply, 1)
Series.cummin, Series.cummax = _running("cummin", np.minimum, np.inf), _running("cummax", np.maximum, -np.inf)
Series.product, Series.kurtosis = Series.prod, Series.kurt
Series.quantile, Series.cov, Series.corr = _quantile, _cov, _corr
Series.agg, Series.aggregate, Series.describe = _aggregate, _aggregate, _describe
Series.count = lambda self: (~missing_in(self._array())).sum()
