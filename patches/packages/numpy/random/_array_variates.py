"""Whole arrays from the distributions of _variates.py that take one draw for each number. They give the same numbers.

Each takes a source, a shape and finite numbers. It gives None, and draws nothing, if it has no method for those.
"""

from __future__ import annotations

from math import log, log1p

from _runtime import Any

import numpy as np

from . import _variates

_LEAST_SHAPE = 0.1  # With a smaller shape parameter, a power could overflow.


def _geometric(source: Any, shape: tuple, p: float) -> np.ndarray | None:
    if p < 1e-9:
        return None
    if p < 1 / 3:
        trials = (
            np.log1p(-source.random(shape)) / log(1 - p)
            if source._legacy
            else source.exponential(1.0, shape) / -log1p(-p)
        )
        return np.ceil(trials).astype(int)
    drawn, totals, mass = source.random(shape), [p], p
    largest = float(drawn.max())
    while totals[-1] < largest and mass > 1e-17:
        mass *= 1 - p
        totals.append(totals[-1] + mass)
    return np.array(totals, float).searchsorted(drawn) + 1


def _pareto(source: Any, shape: tuple, a: float) -> np.ndarray | None:
    if a < _LEAST_SHAPE:
        return None
    powers = source.exponential(1.0, shape) / a
    return np.exp(powers) - 1 if source._legacy else np.expm1(powers)


def _rayleigh(source: Any, shape: tuple, scale: float) -> np.ndarray:
    return scale * np.sqrt(
        -2 * np.log1p(-source.random(shape)) if source._legacy else 2 * source.exponential(1.0, shape)
    )


def _triangular(source: Any, shape: tuple, left: float, mode: float, right: float) -> np.ndarray:
    base, u = right - left, source.random(shape)
    rising, falling = np.sqrt(u * ((mode - left) * base)), np.sqrt((1 - u) * ((right - mode) * base))
    return np.where(u <= (mode - left) / base, left + rising, right - falling)


def _weibull(source: Any, shape: tuple, a: float) -> np.ndarray | None:
    return source.exponential(1.0, shape) ** (1 / a) if a >= _LEAST_SHAPE else None


ARRAY_VARIATES = {
    _variates.geometric: _geometric,
    _variates.pareto: _pareto,
    _variates.rayleigh: _rayleigh,
    _variates.triangular: _triangular,
    _variates.weibull: _weibull,
}
