"""Choosing from a population, and shuffling one."""

from __future__ import annotations

import math
import operator
from bisect import bisect_right
from itertools import accumulate

from _numpy_random import draw_up_to
from _runtime import Any

import numpy as np

from ._sampling import UNIFORM, draw, shape_of, shuffled


def population_size(population: np.ndarray, axis: int, size: Any) -> int:
    try:
        count = population.shape[axis] if population.shape else operator.index(population[()])
    except TypeError:
        raise ValueError(f"a population is a sequence or a count, not {type(population.item()).__name__}") from None
    if count <= 0 and math.prod(shape_of(size)):
        if population.ndim:
            raise ValueError("the population is empty")
        raise ValueError("the size of the population is not above zero")
    return count


def checked_chances(given: Any, count: int) -> list[float]:
    is_short = isinstance(given, np.ndarray) and given.dtype.kind == "f"
    tolerance = math.sqrt(np.finfo(given.dtype).eps) if is_short and given.itemsize < 8 else 2**-26
    if not hasattr(given, "__len__"):
        raise TypeError(f"object of type '{type(given).__name__}' has no len()")
    array = np.asarray(given, float)
    if array.ndim != 1:
        raise ValueError("p must be 1-dimensional")
    chances = array.tolist()
    if len(chances) != count:
        raise ValueError("a and p must have same size")
    total = sum(chances)
    if total != total:
        raise ValueError("probabilities contain NaN")
    if min(chances, default=0) < 0:
        raise ValueError("probabilities are not non-negative")
    if abs(total - 1) > tolerance:
        raise ValueError("probabilities do not sum to 1")
    return chances


def _cumulative(chances: list[float]) -> list[float]:
    totals = list(accumulate(chances))
    return [total / totals[-1] for total in totals]


def weighted_places(state: bytearray, chances: list[float], size: Any) -> Any:
    drawn = draw(state, UNIFORM, size, 0.0, 1.0)
    if size is None:
        return bisect_right(_cumulative(chances), drawn)
    return np.asarray(np.array(_cumulative(chances)).searchsorted(drawn, "right"))


def distinct_count(size: Any, count: int) -> int:
    wanted = size if type(size) is int else int(math.prod(shape_of(size)))
    if wanted > count:
        raise ValueError(f"{wanted} cannot be chosen from {count} without replacement")
    if wanted < 0:
        raise ValueError("the size is negative")
    return wanted


def shaped(places: np.ndarray, size: Any) -> Any:
    return int(places[0]) if size is None else places if type(size) is int else places.reshape(size)


def distinct_weighted_places(state: bytearray, chances: list[float], wanted: int) -> np.ndarray:
    """Draws as many as are still wanted, keeps the new ones, and rules those out for the next round."""
    if len(chances) - chances.count(0) < wanted:
        raise ValueError("Fewer non-zero entries in p than size")
    found = {}
    while len(found) < wanted:
        found |= dict.fromkeys(weighted_places(state, chances, wanted - len(found)).tolist())
        for place in found:
            chances[place] = 0.0
    return np.array(list(found), int)


def distinct_places(state: bytearray, count: int, wanted: int, shuffle: bool) -> np.ndarray:
    """Shuffles the end of a large population of which many are wanted. Otherwise it uses Floyd's method."""
    if count > 10_000 and wanted > count // (50 if shuffle else 20):
        return shuffled(state, np.arange(count), False, max(count - wanted, 1))[count - wanted :].copy()
    found = {}
    for last in range(count - wanted, count):
        place = draw_up_to(state, last, False)
        found[last if place in found else place] = None
    places = np.array(list(found), int)
    return shuffled(state, places, False) if shuffle else places


def shuffle_in_place(state: bytearray, items: Any, axis: int = 0) -> None:
    count = len(items)
    if isinstance(items, np.ndarray):
        if not items.flags.writeable:
            raise ValueError("array is read-only")
        if items.size:
            items = items.swapaxes(0, axis) if axis else items
            items[...] = items[shuffled(state, np.arange(len(items)))]
        return
    if axis:
        raise NotImplementedError("only an array can be shuffled along an axis")
    for last in range(count - 1, 0, -1):
        other = draw_up_to(state, last, True)
        items[last], items[other] = items[other], items[last]


def permutation(state: bytearray, items: Any, axis: int = 0) -> np.ndarray:
    if type(items) is int or isinstance(items, (int, np.integer)):
        return shuffled(state, np.arange(int(items)))
    array = np.asarray(items)
    if not -array.ndim <= axis < array.ndim:
        raise np.exceptions.AxisError(axis, array.ndim)
    return array.take(shuffled(state, np.arange(array.shape[axis])), axis)
