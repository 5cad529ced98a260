"""Draws single numbers and arrays: broadcasts the parameters, checks them, and calls the natives."""

# A native's Python body has the same name as the native, which ruff takes for a redefinition.
# ruff: noqa: F811
from __future__ import annotations

import math

import _numpy_random
from _numpy_random import draw, draw_up_to, fill, fill_up_to
from _runtime import Callable, Unsupported, body

import numpy as np

from ._array_variates import ARRAY_VARIATES

# These follow core_cu/modules/numpy_random/distributions.h.
UNIFORM, NORMAL, LOGNORMAL, EXPONENTIAL, GAMMA, BETA, STUDENT = range(7)
SHORT_UNIFORM, SHORT_NORMAL, SHORT_EXPONENTIAL, POISSON, BINOMIAL = range(7, 12)
LEGACY = 16

_INT64, _FLOAT64 = np.dtype(np.int64), np.dtype(np.float64)
_ndarray = np.ndarray
_DTYPES = [_FLOAT64] * 7 + [np.dtype(np.float32)] * 3 + [_INT64] * 2

# A rule is a test that finds a bad value, and the message for one, in which {0} is the parameter's name.
ANY = (lambda x: False, "")
NOT_NEGATIVE = (lambda x: math.copysign(1, x) < 0 and x == x, "{0} < 0")
POSITIVE = (lambda x: x <= 0, "{0} <= 0")
PROBABILITY = (lambda x: not 0 <= x <= 1, "{0} < 0, {0} > 1 or {0} is NaN")
_MEAN = (lambda x: not x >= 0, "{0} < 0 or {0} is NaN")
_RULES = {
    NORMAL: {"loc": ANY, "scale": NOT_NEGATIVE},
    LOGNORMAL: {"mean": ANY, "sigma": NOT_NEGATIVE},
    EXPONENTIAL: {"scale": NOT_NEGATIVE},
    GAMMA: {"shape": NOT_NEGATIVE, "scale": NOT_NEGATIVE},
    BETA: {"a": POSITIVE, "b": POSITIVE},
    STUDENT: {"df": POSITIVE},
    POISSON: {"lam": _MEAN},
    BINOMIAL: {"n": NOT_NEGATIVE, "p": PROBABILITY},
}


def as_parameter(given: object, dtype: np.dtype = _FLOAT64) -> object:
    """Gives a Python number, or an array with at least one dimension."""
    if type(given) is int or (type(given) is float and dtype is _FLOAT64):
        return given
    array = np.asarray(given)
    if array.dtype is not dtype:
        array = array.astype(dtype, casting="safe" if isinstance(given, np.ndarray) and array.ndim else "unsafe")
    return array if array.ndim else array.item()


def check(parameter: object, name: str, rule: tuple) -> None:
    is_bad, message = rule
    if any(map(is_bad, parameter.ravel().tolist())) if isinstance(parameter, np.ndarray) else is_bad(parameter):
        raise ValueError(message.format(name))


def shape_for(size: object, parameters: list) -> tuple | None:
    """The shape of the result, or None for a single number."""
    shapes = [parameter.shape for parameter in parameters if isinstance(parameter, np.ndarray)]
    if size is None:
        return (
            (shapes[0] if shapes.count(shapes[0]) == len(shapes) else np.broadcast_shapes(*shapes)) if shapes else None
        )
    shape = shape_of(size)
    if shapes and (needed := np.broadcast_shapes(shape, *shapes)) != shape:
        raise ValueError(f"the parameters need the shape {needed}, but size is {shape}")
    return shape


def shape_of(size: object) -> tuple:
    if type(size) is int:
        return (size,)
    return () if size is None else tuple(size) if isinstance(size, (tuple, list)) or np.ndim(size) else (size,)


def _spread(parameter: object, shape: tuple) -> object:
    if not isinstance(parameter, np.ndarray):
        return float(parameter)
    return (parameter if parameter.shape == shape else np.broadcast_to(parameter, shape)).astype(_FLOAT64).tobytes()


def _as_it_is(parameter: object, drawn: np.ndarray) -> object:
    """Gives what fill() takes for a parameter that needs no broadcasting, and otherwise something that it refuses."""
    if type(parameter) is not _ndarray:
        return parameter if isinstance(parameter, (float, int)) else None
    is_ready = parameter.shape == drawn.shape and (parameter.dtype is _FLOAT64 or parameter.dtype is _INT64)
    return parameter.astype(_FLOAT64, "C")._storage if is_ready else None


def _refuse(distribution: int, parameters: list) -> None:
    for (name, rule), parameter in zip(_RULES.get(distribution, {}).items(), parameters, strict=False):
        check(parameter, name, rule)
    if distribution == UNIFORM:
        raise OverflowError("Range exceeds valid bounds")
    if distribution == POISSON:
        raise ValueError("lam value too large")
    raise Unsupported("a binomial distribution with 2**53 trials or more")


@body
def draw(state: bytearray, code: int, size: object, first: object, second: object) -> object:
    distribution = code % LEGACY
    dtype = _DTYPES[distribution]
    shape = size if size is not None else first.shape if type(first) is _ndarray else getattr(second, "shape", None)
    if shape:
        drawn = np.empty(shape, dtype)
        if fill(state, code, drawn._storage, _as_it_is(first, drawn), _as_it_is(second, drawn)):
            return drawn
    parameters = [as_parameter(first, _INT64 if distribution == BINOMIAL else _FLOAT64), as_parameter(second)]
    shape = shape_for(size, parameters)
    drawn = np.empty(() if shape is None else shape, dtype)
    first, second = _spread(parameters[0], shape), _spread(parameters[1], shape)
    if not fill(state, code, drawn._storage, first, second) and (drawn.size or first != b"" != second):
        _refuse(distribution, parameters)
    return drawn.item() if shape is None else drawn


def draw_each(function: Callable, source: object, size: object, dtype: type, **parameters: tuple) -> object:
    """Draws with a Python function, which takes the source and the parameters. Each of those comes with its rule."""
    values = [as_parameter(value) for value, _ in parameters.values()]
    for value, (name, (_, rule)) in zip(values, parameters.items(), strict=True):
        check(value, name, rule)
    shape = shape_for(size, values)
    if shape is None:
        return function(source, *values)
    if any([isinstance(value, np.ndarray) for value in values]):
        columns = [np.broadcast_to(value, shape).ravel().tolist() for value in values]
        drawn = [function(source, *row) for row in zip(*columns, strict=True)]
    else:
        count = np.empty(shape, np.bool_).size
        if count > 1 and function in ARRAY_VARIATES and all([abs(value) < 1e100 for value in values]):
            if (drawn := ARRAY_VARIATES[function](source, shape, *map(float, values))) is not None:
                return drawn
        drawn = [function(source, *values) for _ in range(count)]
    return np.array(drawn, dtype).reshape(shape)


def _check_bounds(low: int, last: int, dtype: np.dtype, bits: int, endpoint: bool) -> None:
    least = -(1 << bits - 1) if dtype.kind == "i" else 0
    if low < least:
        raise ValueError(f"low is out of bounds for {dtype}")
    if last >= least + (1 << bits):
        raise ValueError(f"high is out of bounds for {dtype}")
    if low > last:
        if low == 0:
            raise ValueError("high < 0" if endpoint else "high <= 0")
        raise ValueError("low > high" if endpoint else "low >= high")


def _integers_between_arrays(
    state: bytearray, low: object, high: object, size: object, dtype: np.dtype, endpoint: bool, by_mask: bool
) -> np.ndarray:
    if dtype.itemsize < 4:
        raise Unsupported(f"random integers of dtype {dtype} between arrays of bounds")
    bounds = [np.asarray(low), np.asarray(high)]
    shape, drawn = shape_for(size, bounds), []
    lows, highs = [map(int, np.broadcast_to(bound, shape).ravel().tolist()) for bound in bounds]
    pairs = [(low, high - (not endpoint)) for low, high in zip(lows, highs, strict=True)]
    for low, last in pairs:
        _check_bounds(low, last, dtype, 8 * dtype.itemsize, endpoint)
    for low, last in pairs:
        drawn.append(low + draw_up_to(state, last - low, by_mask))
    return np.array(drawn, dtype).reshape(shape)


def places_below(state: bytearray, count: int, size: object, by_mask: bool) -> object:
    """A quick way to integers() for choosing from a population."""
    if size is None:
        return draw_up_to(state, count - 1, by_mask)
    drawn = np.empty(size, _INT64)
    fill_up_to(state, count - 1, by_mask, 64, drawn._storage, 0)
    return drawn


def integers(
    state: bytearray, low: object, high: object, size: object, kind: object, endpoint: bool, by_mask: bool
) -> object:
    dtype = _INT64 if kind is int or kind is np.int64 else np.dtype(kind)
    if dtype is not _INT64 and dtype.kind not in "biu":
        raise TypeError(f"Unsupported dtype {dtype!r} for {'randint' if by_mask else 'integers'}")
    if high is None:
        low, high = 0, low
    drawn = None if size is None else np.empty(size, dtype)
    if size is not None and not drawn.size:
        return drawn
    if type(low) is not int or type(high) is not int:
        if np.ndim(low) or np.ndim(high):
            return _integers_between_arrays(state, low, high, size, dtype, endpoint, by_mask)
        low, high = int(low), int(high)
    last, bits = high if endpoint else high - 1, 64
    if dtype is not _INT64 or not -(2**61) < low <= last < 2**61:
        bits = 1 if dtype.kind == "b" else 8 * dtype.itemsize
        _check_bounds(low, last, dtype, bits, endpoint)
    if size is None:
        return (kind if kind is int or kind is bool else dtype.type)(low + draw_up_to(state, last - low, by_mask, bits))
    fill_up_to(state, last - low, by_mask, bits, drawn._storage, low)
    return drawn


def shuffled(state: bytearray, places: np.ndarray, by_mask: bool = True, first: int = 1) -> np.ndarray:
    """Shuffles a new array of int64 in place."""
    _numpy_random.shuffle(state, places._storage, by_mask, first)
    return places
