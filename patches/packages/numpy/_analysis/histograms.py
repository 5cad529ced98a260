"""Counting values into bins."""

from __future__ import annotations

import builtins
import math
import operator

from _numpy import combine_at
from _runtime import Any, Unsupported

import numpy as np

from .quantiles import percentile

__all__ = ["bincount", "digitize", "histogram", "histogram2d", "histogram_bin_edges", "histogramdd"]
_ONE = np.ones(1, int)


def _one_dimensional(array: np.ndarray) -> np.ndarray:
    if array.ndim != 1:
        raise ValueError(f"object {'too deep' if array.ndim else 'of too small depth'} for desired array")
    return array


def bincount(x: Any, /, weights: Any = None, minlength: int = 0) -> np.ndarray:
    given = _one_dimensional(np.asarray(x))
    if given.dtype.kind not in "iub":
        given = given.astype(int, casting="safe" if isinstance(x, np.ndarray) else "unsafe")
    if operator.index(minlength) < 0:
        raise ValueError("'minlength' must not be negative")
    places = given.astype(int)
    if not len(places):
        return np.zeros(minlength, int)
    if places.min() < 0:
        raise ValueError("bincount() got a negative number")
    amounts = _ONE if weights is None else _one_dimensional(np.asarray(weights)).astype(float, casting="safe")
    if weights is not None and len(amounts) != len(places):
        raise ValueError("the weights and the numbers differ in length")
    totals = np.zeros(max(int(places.max()) + 1, minlength), amounts.dtype)
    combine_at(np.add._operation, totals, places, amounts)
    return totals


def digitize(x: Any, bins: Any, right: bool = False) -> Any:
    x, bins, side = np.asarray(x), _one_dimensional(np.asarray(bins)), "left" if right else "right"
    if x.dtype.kind == "c":
        raise TypeError("digitize() takes real numbers")
    if not (bins[1:] < bins[:-1]).any():
        return bins.searchsorted(x, side)
    if (bins[1:] > bins[:-1]).any():
        raise ValueError("the bins are not in order")
    return len(bins) - bins[::-1].searchsorted(x, side)


def _span(values: np.ndarray) -> float:
    return values.max().item() - values.min().item()


def _by_quartiles(values: np.ndarray) -> float:
    low, high = percentile(values, [25, 75])
    return 2 * (high - low) * values.size ** (-1 / 3)


def _by_skewness(values: np.ndarray) -> float:
    n, deviation = values.size, values.std()
    if n <= 2 or not deviation:
        return 0.0
    skewness = (((values - values.mean()) / deviation) ** 3).mean()
    return _span(values) / (
        1 + math.log2(n) + math.log2(1 + abs(skewness) / math.sqrt(6 * (n - 2) / ((n + 1) * (n + 3))))
    )


_WIDTHS = {
    "auto": lambda values: min(max(_by_quartiles(values), _WIDTHS["sqrt"](values) / 2), _WIDTHS["sturges"](values)),
    "doane": _by_skewness,
    "fd": _by_quartiles,
    "rice": lambda values: _span(values) / (2 * values.size ** (1 / 3)),
    "scott": lambda values: (24 * math.pi**0.5 / values.size) ** (1 / 3) * values.std(),
    "sqrt": lambda values: _span(values) / math.sqrt(values.size),
    "sturges": lambda values: _span(values) / (math.log2(values.size) + 1),
}


def _outer_edges(values: np.ndarray, given: Any) -> tuple:
    first, last = given if given is not None else (values.min(), values.max()) if values.size else (0, 1)
    if first > last:
        raise ValueError("the range ends before it begins")
    if not (math.isfinite(first) and math.isfinite(last)):
        raise ValueError(f"{'autodetected' if given is None else 'supplied'} range of [{first}, {last}] is not finite")
    return (first - 0.5, last + 0.5) if first == last else (first, last)


def _estimated_count(values: np.ndarray, estimator: str, first: float, last: float) -> int:
    if estimator == "stone":
        raise Unsupported("a histogram with the bins 'stone'")
    if estimator not in _WIDTHS:
        raise ValueError(f"there is no rule for bins named {estimator!r}")
    values = values[(values >= first) & (values <= last)]
    width = _WIDTHS[estimator](values) if values.size else 0
    if not width:
        return 1
    return math.ceil((float(last) - float(first)) / (max(width, 1) if values.dtype.kind in "iu" else width))


def _numbers(a: Any) -> np.ndarray:
    values = np.asarray(a).ravel()
    return values.astype(np.uint8) if values.dtype.kind == "b" else values


def histogram_bin_edges(a: Any, bins: Any = 10, range: Any = None, weights: Any = None) -> np.ndarray:
    values = _numbers(a)
    if not isinstance(bins, str) and np.ndim(bins):
        edges = np.asarray(bins)
        if edges.ndim > 1:
            raise ValueError("`bins` must be 1d, when an array")
        if (edges[:-1] > edges[1:]).any():
            raise ValueError("the edges of the bins are not in order")
        return edges
    first, last = _outer_edges(values, range)
    if isinstance(bins, str):
        if weights is not None:
            raise TypeError("with weights, give the number of bins or their edges")
        bins = _estimated_count(values, bins, first, last)
    if not isinstance(bins, (int, np.integer)):
        raise TypeError("bins is a count, the name of a rule, or the edges")
    if bins < 1:
        raise ValueError("`bins` must be positive, when an integer")
    dtype = np.result_type(first, last, values)
    edges = np.linspace(first, last, bins + 1, dtype=dtype if dtype.kind == "f" else float)
    if (edges[:-1] >= edges[1:]).any():
        raise ValueError(f"the range is too narrow for {bins} bins")
    return edges


def _bin_numbers(values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Counts from 1, with a bin at each end for what lies outside. The last real bin includes its right edge."""
    return edges.searchsorted(values, "right") - (values == edges[-1])


def histogram(a: Any, bins: Any = 10, range: Any = None, density: bool = False, weights: Any = None) -> tuple:
    if weights is not None and np.shape(weights) != np.shape(a):
        raise ValueError("the weights and the data differ in shape")
    values = _numbers(a)
    edges, weights = histogram_bin_edges(values, bins, range, weights), None if weights is None else np.ravel(weights)
    counts = bincount(_bin_numbers(values, edges), weights, len(edges) + 1)[1:-1]
    counts = counts.astype(int if weights is None else weights.dtype)
    return counts / (edges[1:] - edges[:-1]).astype(float) / counts.sum() if density else counts, edges


def histogramdd(sample: Any, bins: Any = 10, range: Any = None, density: bool = False, weights: Any = None) -> tuple:
    coordinates = sample.T if getattr(sample, "ndim", 0) == 2 else np.atleast_2d(sample)
    bins = bins if hasattr(bins, "__len__") else [bins] * len(coordinates)
    ranges = [None] * len(coordinates) if range is None else range
    if not len(bins) == len(ranges) == len(coordinates):
        raise ValueError("bins and range must have one entry for each dimension of the sample")
    edges = [histogram_bin_edges(*each) for each in zip(coordinates, bins, ranges, strict=True)]
    shape, places = [len(each) + 1 for each in edges], 0
    for values, each in zip(coordinates, edges, strict=True):
        places = places * (len(each) + 1) + _bin_numbers(values, each)
    counts = bincount(places, weights, math.prod(shape)).reshape(shape).astype(float)[(slice(1, -1),) * len(shape)]
    if density:
        total = counts.sum()
        for axis in builtins.range(len(shape)):
            counts = counts / (edges[axis][1:] - edges[axis][:-1]).reshape([-1] + [1] * (len(shape) - 1 - axis))
        counts /= total
    return counts, edges


def histogram2d(x: Any, y: Any, bins: Any = 10, range: Any = None, density: bool = False, weights: Any = None) -> tuple:
    if len(x) != len(y):
        raise ValueError("x and y differ in length")
    is_shared = hasattr(bins, "__len__") and len(bins) > 2
    counts, edges = histogramdd([x, y], [bins, bins] if is_shared else bins, range, density, weights)
    return counts, *edges
