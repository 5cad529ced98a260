"""Medians, percentiles and quantiles, with and without NaNs."""

from __future__ import annotations

import math
import warnings

from _numpy import around_rank
from _runtime import Any, Callable

import numpy as np

from .lanes import as_lanes, delivered

__all__ = ["median", "nanmedian", "percentile", "nanpercentile", "quantile", "nanquantile"]

_FLOAT64 = np.dtype(float)
_FEWEST_SELECTED, _MOST_SELECTIONS = 300, 3  # Otherwise it is quicker to sort.


def _plotting_position(alpha: float, beta: float) -> Callable:
    return lambda n, q: n * q + (alpha + q * (1 - alpha - beta)) - 1


def _closest_observation(n: int, q: float) -> int:
    place = n * q - 1 - 0.5
    return int(place) if place % 2 == 1 else math.floor(place) + 1


# Where the quantile q of n sorted values lies. An int picks a value, and a float interpolates.
_PLACES = {
    "linear": lambda n, q: (n - 1) * q,
    "inverted_cdf": lambda n, q: math.ceil(n * q - 1),
    "averaged_inverted_cdf": lambda n, q: n * q - 0.5 if (n * q - 1) % 1 == 0 else float(math.ceil(n * q - 1)),
    "closest_observation": _closest_observation,
    "interpolated_inverted_cdf": _plotting_position(0, 1),
    "hazen": _plotting_position(0.5, 0.5),
    "weibull": _plotting_position(0, 0),
    "median_unbiased": _plotting_position(1 / 3, 1 / 3),
    "normal_unbiased": _plotting_position(3 / 8, 3 / 8),
    "lower": lambda n, q: math.floor((n - 1) * q),
    "higher": lambda n, q: math.ceil((n - 1) * q),
    "midpoint": lambda n, q: 0.5 * (math.floor((n - 1) * q) + math.ceil((n - 1) * q)),
    "nearest": lambda n, q: round((n - 1) * q),
}


def _at_place(ranks: np.ndarray, place: float, kind: Callable) -> Any:
    """`ranks` is sorted along its first axis. `kind` makes the weight, and so decides the precision."""
    last = len(ranks) - 1
    if type(place) is int:
        return ranks[max(place, 0)]
    below = math.floor(place)
    low, high = ranks[min(max(below, 0), last)], ranks[min(max(below + 1, 0), last)]
    weight = kind(place - below)
    return high - (high - low) * (1 - weight) if weight >= 0.5 else low + (high - low) * weight


def _spoilt(result: Any, ranks: np.ndarray) -> Any:
    """A lane that has a NaN has one at its end, and gives NaN."""
    if ranks.dtype.kind != "f" or not len(ranks):
        return result
    last = ranks[-1]
    if ranks.ndim > 1:
        return np.where(last != last, last, result)
    return result if last == last else result + last


def _ranks(lanes: np.ndarray) -> np.ndarray:
    return np.sort(lanes) if lanes.ndim == 1 else np.moveaxis(np.sort(lanes), -1, 0)


def _median(lanes: np.ndarray) -> Any:
    if lanes.size >= _FEWEST_SELECTED and (picked := around_rank(lanes, (lanes.size - 1) // 2)) is not None:
        return _spoilt(picked[: 2 - lanes.size % 2].mean(0), picked)
    ranks = _ranks(lanes)
    return _spoilt(ranks[(len(ranks) - 1) // 2 : len(ranks) // 2 + 1].mean(0), ranks)


def _without_nans(statistic: Callable, lanes: np.ndarray, leading: tuple = ()) -> Any:
    if lanes.ndim > 1:
        parts = [_without_nans(statistic, lanes[place], leading) for place in np.ndindex(lanes.shape[:-1])]
        return np.moveaxis(np.array(parts), 0, -1).reshape(leading + lanes.shape[:-1])
    present = lanes[lanes == lanes]
    if not len(present):
        warnings.warn("All-NaN slice encountered", RuntimeWarning, stacklevel=4)
        return np.full(leading, np.nan, lanes.dtype if lanes.dtype.kind == "f" else float)[()]
    return statistic(present)


def median(a: Any, axis: Any = None, out: Any = None, overwrite_input: bool = False, keepdims: bool = False) -> Any:
    a = np.asanyarray(a)
    return delivered(_median(as_lanes(a, axis)), a, axis, keepdims, out)


def nanmedian(a: Any, axis: Any = None, out: Any = None, overwrite_input: bool = False, keepdims: bool = False) -> Any:
    a = np.asanyarray(a)
    return delivered(_without_nans(_median, as_lanes(a, axis)), a, axis, keepdims, out)


def _weighted(lanes: np.ndarray, weights: np.ndarray, shares: np.ndarray) -> Any:
    if lanes.ndim > 1:
        parts = [_weighted(lanes[place], weights[place], shares) for place in np.ndindex(lanes.shape[:-1])]
        return np.moveaxis(np.array(parts), 0, -1).reshape(shares.shape + lanes.shape[:-1])
    order = lanes.argsort()
    totals = weights[order].cumsum(dtype=float)
    totals = np.where(totals == 0, -1, totals / totals[-1])
    return _spoilt(lanes[order][np.minimum(totals.searchsorted(shares), len(lanes) - 1)], lanes[order])


def _weights_for(a: np.ndarray, axis: Any, weights: Any, method: str) -> np.ndarray:
    if method != "inverted_cdf":
        raise ValueError(f"weights need the method 'inverted_cdf', not {method!r}")
    weights, lanes = np.asarray(weights), as_lanes(a, axis)
    if (weights < 0).any():
        raise ValueError("a weight is negative")
    return as_lanes(weights, axis) if weights.shape == a.shape else np.broadcast_to(weights.ravel(), lanes.shape)


def _quantiles_of(lanes: np.ndarray, shares: np.ndarray, method: str, kind: Callable) -> Any:
    ranks, place_of = _ranks(lanes), _PLACES[method]
    found = [_at_place(ranks, place_of(len(ranks), share), kind) for share in shares.ravel().tolist()]
    return _spoilt(np.array(found).reshape(shares.shape + ranks.shape[1:]) if shares.ndim else found[0], ranks)


def _linear(numbers: np.ndarray, are_sorted: bool, q: Any, whole: int) -> float | None:
    """The usual case, in Python's floats. Gives None for a `q` or a NaN that needs the general way."""
    last = len(numbers) - 1
    if (type(q) is not int and type(q) is not float) or not 0 <= q <= whole:
        return None
    place = last * (q / whole)
    below = int(place)
    if are_sorted:
        low, high, largest = float(numbers[below]), float(numbers[below + (below < last)]), numbers[last]
    elif (picked := around_rank(numbers, below)) is None:
        return None
    else:
        low, high, largest = picked.tolist()
    if math.isnan(largest):
        return None
    weight = place - below
    return high - (high - low) * (1 - weight) if weight >= 0.5 else low + (high - low) * weight


def _quantile_function(name: str, whole: int, skips_nans: bool) -> Callable:
    def function(
        a: Any,
        q: Any,
        axis: Any = None,
        out: Any = None,
        overwrite_input: bool = False,
        method: str = "linear",
        keepdims: bool = False,
        *,
        weights: Any = None,
    ) -> Any:
        a = np.asanyarray(a)
        has_defaults = method == "linear" and axis is out is weights is None and not keepdims
        if has_defaults and a.dtype is _FLOAT64 and len(a.shape) == 1 and len(a):
            is_list = type(q) is list or type(q) is tuple
            sorts = len(a) < _FEWEST_SELECTED or (is_list and len(q) > _MOST_SELECTIONS)
            numbers = np.sort(a) if sorts else a
            found = [_linear(numbers, sorts, each, whole) for each in (q if is_list else [q])]
            if None not in found:
                return np.array(found) if is_list else np.float64(found[0])
        shares = np.asarray(q)
        if a.dtype.kind == "c":
            raise TypeError("quantiles need real numbers")
        if not all([0 <= share <= whole for share in shares.ravel().tolist()]):
            raise ValueError(f"{'Quantiles' if whole == 1 else 'Percentiles'} must be in the range [0, {whole}]")
        if method not in _PLACES:
            raise ValueError(f"the method {method!r} is none of {', '.join(_PLACES)}")
        shares, lanes = shares if whole == 1 else np.asarray(shares / whole), as_lanes(a, axis)
        kind = float if type(q) in (int, float) else shares.dtype.type
        if weights is not None:
            weights = _weights_for(a, axis, weights, method)
            if skips_nans:
                lanes, weights = np.where(lanes == lanes, lanes, 0), weights * (lanes == lanes)
            result = np.asarray(_weighted(lanes, weights, shares))
        elif skips_nans:
            result = _without_nans(lambda lane: _quantiles_of(lane, shares, method, kind), lanes, shares.shape)
        else:
            result = _quantiles_of(lanes, shares, method, kind)
        return delivered(result, a, axis, keepdims, out, shares.shape)

    function.__name__ = function.__qualname__ = name
    return function


quantile, nanquantile = _quantile_function("quantile", 1, False), _quantile_function("nanquantile", 1, True)
percentile, nanpercentile = _quantile_function("percentile", 100, False), _quantile_function("nanpercentile", 100, True)
