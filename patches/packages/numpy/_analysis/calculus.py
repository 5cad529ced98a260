"""Interpolating, differentiating and integrating sampled functions."""

from __future__ import annotations

import math

from _numpy import interpolate
from _runtime import Any

import numpy as np

from .lanes import axes_of

__all__ = ["gradient", "interp", "trapezoid", "unwrap"]


def _interpolated(x: np.ndarray, knots: np.ndarray, values: np.ndarray, left: Any, right: Any) -> Any:
    left, right = values[0] if left is None else left, values[-1] if right is None else right
    if values.dtype.kind != "c":
        return interpolate(x, knots, np.asarray(values, float), float(left), float(right))
    found, left, right = np.empty(x.shape, complex), complex(left), complex(right)
    found.real = _interpolated(x, knots, values.real, left.real, right.real)
    found.imag = np.where(x != x, 0.0, _interpolated(x, knots, values.imag, left.imag, right.imag))
    return found[()]


def interp(x: Any, xp: Any, fp: Any, left: Any = None, right: Any = None, period: float | None = None) -> Any:
    x, knots, values = np.asarray(x, float), np.asarray(xp, float), np.asarray(fp)
    if knots.ndim != 1 or values.ndim != 1:
        raise ValueError("interp() takes xp and fp with one dimension")
    if len(knots) != len(values):
        raise ValueError("xp and fp differ in length")
    if not len(knots):
        raise ValueError("array of sample points is empty")
    if period is not None:
        if not period:
            raise ValueError("the period is zero")
        period, left, right = abs(period), None, None
        order = (knots % period).argsort()
        x, knots, values = np.asarray(x % period), knots[order] % period, values[order]
        knots = np.concatenate([knots[-1:] - period, knots, knots[:1] + period])
        values = np.concatenate([values[-1:], values, values[:1]])
    return _interpolated(x, knots, values, left, right)


def _spacing(given: Any, count: int) -> Any:
    """Gives the distance between neighbours: one number if it is constant."""
    places = np.asarray(given)
    if not places.ndim:
        return given
    if places.ndim > 1:
        raise ValueError("a spacing is a number, or coordinates with one dimension")
    if len(places) != count:
        raise ValueError("the coordinates and their axis differ in length")
    places = places.astype(float) if places.dtype.kind in "iu" else places
    gaps = places[1:] - places[:-1]
    return gaps[0] if (gaps == gaps[0]).all() else gaps


def _derivative(f: np.ndarray, gaps: Any, edge_order: int, out: np.ndarray) -> None:
    """Differentiates along the first axis, by the parabola through each point and its neighbours."""
    is_even = not np.ndim(gaps)
    if is_even:
        out[1:-1] = (f[2:] - f[:-2]) / (2.0 * gaps)
    else:
        column = gaps.reshape([-1] + [1] * (f.ndim - 1))
        p, q = column[:-1], column[1:]
        out[1:-1] = -q / (p * (p + q)) * f[:-2] + (q - p) / (p * q) * f[1:-1] + p / (q * (p + q)) * f[2:]
    if edge_order == 1:
        out[0], out[-1] = (
            (f[1] - f[0]) / (gaps if is_even else gaps[0]),
            (f[-1] - f[-2]) / (gaps if is_even else gaps[-1]),
        )
    elif is_even:
        out[0] = -1.5 / gaps * f[0] + 2.0 / gaps * f[1] + -0.5 / gaps * f[2]
        out[-1] = 0.5 / gaps * f[-3] + -2.0 / gaps * f[-2] + 1.5 / gaps * f[-1]
    else:
        p, q = gaps[:2]
        out[0] = -(2 * p + q) / (p * (p + q)) * f[0] + (p + q) / (p * q) * f[1] + -p / (q * (p + q)) * f[2]
        p, q = gaps[-2:]
        out[-1] = q / (p * (p + q)) * f[-3] + -(q + p) / (p * q) * f[-2] + (2 * q + p) / (q * (p + q)) * f[-1]


def gradient(f: Any, *varargs: Any, axis: Any = None, edge_order: int = 1) -> Any:
    f = np.asarray(f)
    f, axes = f.astype(float) if f.dtype.kind in "iuO" else f, axes_of(axis, f.ndim)
    if not varargs or (len(varargs) == 1 and not np.ndim(varargs[0])):
        varargs = (varargs or (1.0,)) * len(axes)
    if len(varargs) != len(axes):
        raise TypeError("gradient() takes one spacing, or one for each axis")
    if edge_order > 2:
        raise ValueError("edge_order is at most 2")
    derivatives = []
    for each, given in zip(axes, varargs, strict=True):
        if f.shape[each] <= edge_order:
            raise ValueError("gradient() needs more than edge_order elements along each axis")
        derivatives.append(out := np.empty_like(f))
        _derivative(f.swapaxes(0, each), _spacing(given, f.shape[each]), edge_order, out.swapaxes(0, each))
    return derivatives[0] if len(axes) == 1 else tuple(derivatives)


def _along(axis: int, ndim: int, part: slice) -> tuple:
    return (slice(None),) * axes_of(axis, ndim)[0] + (part,)


def trapezoid(y: Any, x: Any = None, dx: float = 1.0, axis: int = -1) -> Any:
    y = np.asarray(y)
    later, earlier = _along(axis, y.ndim, slice(1, None)), _along(axis, y.ndim, slice(-1))
    if x is not None:
        x = np.asarray(x)
        dx = np.diff(x).reshape([-1] + [1] * (y.ndim - len(later))) if x.ndim == 1 else np.diff(x, axis=axis)
    return (dx * (y[later] + y[earlier]) / 2.0).sum(axis)


def unwrap(p: Any, discont: float | None = None, axis: int = -1, *, period: float = 2 * math.pi) -> np.ndarray:
    p = np.asarray(p)
    jumps, later = np.diff(p, axis=axis), _along(axis, p.ndim, slice(1, None))
    unwrapped = p.astype(np.result_type(jumps, period))
    half = period // 2 if unwrapped.dtype.kind in "iu" else period / 2
    wrapped = (jumps + half) % period - half
    if 2 * half == period:
        wrapped[(wrapped == -half) & (jumps > 0)] = half
    corrections = np.where(abs(jumps) < (period / 2 if discont is None else discont), 0, wrapped - jumps)
    unwrapped[later] = p[later] + corrections.cumsum(axis)
    return unwrapped
