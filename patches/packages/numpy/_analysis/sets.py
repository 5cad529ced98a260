"""unique(), and arrays as sets."""

from __future__ import annotations

import math
from collections import namedtuple

from _runtime import Any

import numpy as np

__all__ = [
    *("intersect1d", "isin", "setdiff1d", "setxor1d", "union1d", "unique", "unique_all", "unique_counts"),
    *("unique_inverse", "unique_values"),
]

_HOME = "numpy.lib._arraysetops_impl"
UniqueAllResult = namedtuple("UniqueAllResult", "values indices inverse_indices counts", module=_HOME)
UniqueCountsResult = namedtuple("UniqueCountsResult", "values counts", module=_HOME)
UniqueInverseResult = namedtuple("UniqueInverseResult", "values inverse_indices", module=_HOME)


def _starts_of_runs(ordered: np.ndarray, equal_nan: bool) -> np.ndarray:
    is_start, differs = np.ones(len(ordered), bool), ordered[1:] != ordered[:-1]
    if equal_nan and ordered.ndim == 1 and ordered.dtype.kind in "fcmM":
        differs &= ordered[:-1] == ordered[:-1]
    is_start[1:] = differs if ordered.ndim == 1 else differs.any(tuple(range(1, ordered.ndim)))
    return is_start


def _order_of_rows(items: np.ndarray) -> np.ndarray:
    if items.dtype.kind == "O":
        raise TypeError("unique() takes no axis for an array of objects")
    keys = items.reshape(len(items), math.prod(items.shape[1:])).T[::-1]
    return np.lexsort(keys) if len(keys) else np.arange(len(items))


def unique(
    ar: Any,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
) -> Any:
    array = np.asarray(ar)
    items = array.ravel() if axis is None else np.moveaxis(array, axis, 0)
    if items.ndim > 1 or return_index or return_inverse:
        order = items.argsort(kind="stable") if items.ndim == 1 else _order_of_rows(items)
        ordered = items[order]
    else:
        ordered = np.sort(items)
    is_start = _starts_of_runs(ordered, equal_nan)
    found = [ordered[is_start] if axis is None else np.moveaxis(ordered[is_start], 0, axis)]
    if return_index:
        found.append(order[is_start])
    if return_inverse:
        inverse = np.empty(len(items), int)
        inverse[order] = is_start.cumsum() - 1
        found.append(inverse.reshape(array.shape) if axis is None else inverse)
    if return_counts:
        bounds = np.append(is_start.nonzero()[0], len(items))
        found.append(bounds[1:] - bounds[:-1])
    return found[0] if len(found) == 1 else tuple(found)


def unique_all(x: Any) -> UniqueAllResult:
    return UniqueAllResult(*unique(x, True, True, True, equal_nan=False))


def unique_counts(x: Any) -> UniqueCountsResult:
    return UniqueCountsResult(*unique(x, return_counts=True, equal_nan=False))


def unique_inverse(x: Any) -> UniqueInverseResult:
    return UniqueInverseResult(*unique(x, return_inverse=True, equal_nan=False))


def unique_values(x: Any) -> np.ndarray:
    return unique(x, equal_nan=False)


def isin(
    element: Any, test_elements: Any, assume_unique: bool = False, invert: bool = False, *, kind: str | None = None
) -> np.ndarray:
    items, members = np.asarray(element), np.asarray(test_elements).ravel()
    if len(members) < 8 or "O" in (items.dtype.kind, members.dtype.kind):
        found = np.zeros(items.shape, bool)
        for member in members:
            found |= items == member
    else:
        members = np.sort(members.astype(np.result_type(items, members)))
        found = members[np.minimum(members.searchsorted(items), len(members) - 1)] == items
    return np.asarray(~found if invert else found)


def _distinct(array: Any, assume_unique: bool) -> np.ndarray:
    return np.ravel(array) if assume_unique else unique(array)


def intersect1d(ar1: Any, ar2: Any, assume_unique: bool = False, return_indices: bool = False) -> Any:
    (first, first_places), (second, second_places) = unique(ar1, True), unique(ar2, True)
    both = np.concatenate([first, second])
    order = both.argsort(kind="stable")
    is_repeated = both[order[1:]] == both[order[:-1]]
    earlier, later = order[:-1][is_repeated], order[1:][is_repeated]
    return (
        (both[earlier], first_places[earlier], second_places[later - len(first)]) if return_indices else both[earlier]
    )


def union1d(ar1: Any, ar2: Any) -> np.ndarray:
    return unique(np.concatenate([np.ravel(ar1), np.ravel(ar2)]))


def setdiff1d(ar1: Any, ar2: Any, assume_unique: bool = False) -> np.ndarray:
    items = _distinct(ar1, assume_unique)
    return items[isin(items, ar2, invert=True)]


def setxor1d(ar1: Any, ar2: Any, assume_unique: bool = False) -> np.ndarray:
    values, counts = unique_counts(np.concatenate([_distinct(ar1, assume_unique), _distinct(ar2, assume_unique)]))
    return values[counts == 1]
