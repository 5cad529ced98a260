"""Sorting and searching. Every sort is stable, and a partition is a whole sort."""

from __future__ import annotations

from bisect import bisect_left, bisect_right

from _numpy import search_sorted, sort_rows
from _runtime import Any, extend

from .classes import INT64, has_labels, ndarray
from .conversion import asarray
from .dtypes import promote_types
from .elements import as_type, check_writable, copy_of, flattened, from_values, single, store, values_of
from .errors import checked_axis
from .layout import field_of, like, moved, plain, retyped
from .selection import take_along_axis

__all__ = ["argpartition", "argsort", "lexsort", "partition", "searchsorted", "sort", "sort_complex"]

_KINDS = (None, "quicksort", "mergesort", "heapsort", "stable")


def _keys(array: ndarray) -> list:
    """Python's values for the elements, which compare in NumPy's order."""
    if array.dtype.kind == "c":
        return [(z.real != z.real, z.imag != z.imag, z.real, z.imag) for z in values_of(array)]
    if array.dtype.kind in "Mm":
        return values_of(asarray(retyped(array, INT64)[..., None] - 1))  # Not-a-time wraps round to the end.
    return values_of(array)


def _by_keys(keys: list[ndarray]) -> ndarray:
    """The places that sort along the last axis. The last key counts most."""
    places = _places(keys[0], None)
    for key in keys[1:]:
        places = take_along_axis(places, _places(take_along_axis(key, places), None))
    return places


def _places(rows: ndarray, order: Any) -> ndarray:
    if order is not None and rows.dtype.fields is None:
        raise ValueError("Cannot specify order when the array has no fields.")
    if (made := sort_rows(rows, True)) is not None:
        return made
    if rows.dtype.fields is not None:
        first = [order] if isinstance(order, str) else list(order or ())
        names = first + [name for name in rows.dtype.names if name not in first]
        return _by_keys([field_of(rows, name) for name in names[::-1]])
    keys, length, places = _keys(rows), rows.shape[-1], []
    for start in range(0, len(keys), length or 1):
        places += sorted(range(length), key=keys[start : start + length].__getitem__)
    return from_values(places, INT64, rows.shape)


def _along(a: Any, axis: int | None, kind: str | None, gives_places: bool, order: Any) -> ndarray:
    if kind not in _KINDS:
        raise ValueError(f"sort kind must be one of 'quick', 'heap', or 'stable' (got {kind!r})")
    if type(a) is ndarray and axis == -1 and order is None and (made := sort_rows(a, gives_places)) is not None:
        return made
    source = asarray(a)
    if axis is None or (gives_places and not source.shape):
        source, axis = flattened(source), -1
    last = len(source.shape) - 1
    rows = moved(source, axis := checked_axis(axis, last + 1), last)
    if order is not None or (made := sort_rows(rows, gives_places)) is None:
        made = _places(rows, order) if gives_places else take_along_axis(rows, _places(rows, order))
    return like(a, made if axis == last else copy_of(moved(made, last, axis)))


def _descending_places(a: Any, axis: int | None, order: Any) -> ndarray:
    """Equal elements keep their order, and NaNs still come last."""
    source, axis = (flattened(asarray(a)), -1) if axis is None else (asarray(a), axis)
    last = len(source.shape) - 1
    rows = moved(source, axis := checked_axis(axis, last + 1), last)
    places = rows.shape[-1] - 1 - _places(rows[..., ::-1], order)[..., ::-1]
    places = take_along_axis(places, _places(take_along_axis(rows != rows, places), None))
    return copy_of(moved(places, last, axis))


def sort(
    a: Any,
    axis: int | None = -1,
    kind: str | None = None,
    order: Any = None,
    *,
    stable: Any = None,
    descending: Any = None,
) -> ndarray:
    if descending:
        return like(a, take_along_axis(asarray(a), _descending_places(a, axis, order), axis))
    return _along(a, axis, kind, False, order)


def argsort(
    a: Any,
    axis: int | None = -1,
    kind: str | None = None,
    order: Any = None,
    *,
    stable: Any = None,
    descending: Any = None,
) -> ndarray:
    if descending:
        return like(a, _descending_places(a, axis, order))
    if has_labels(a):
        return a.argsort()
    return _along(a, axis, kind, True, order)


def sort_complex(a: Any) -> ndarray:
    made = sort(a)
    return made if made.dtype.kind == "c" else made.astype("F" if made.dtype.char in "bhBH" else "D")


def _check_ranks(a: Any, kth: Any, axis: int | None) -> None:
    source, ranks = asarray(a), asarray(kth)
    length = source.size if axis is None else source.shape[checked_axis(axis, len(source.shape))]
    if ranks.dtype.kind not in "iu":
        raise TypeError("Partition index must be integer")
    for rank in values_of(ranks):
        if source.size and not -length <= rank < length:
            raise ValueError(f"kth(={rank + length * (rank < 0)}) out of bounds ({length})")


def partition(
    a: Any, kth: Any, axis: int | None = -1, kind: str = "introselect", order: Any = None, descending: Any = None
) -> ndarray:
    _check_ranks(a, kth, axis)
    return sort(a, axis, None, order, descending=descending)


def argpartition(
    a: Any, kth: Any, axis: int | None = -1, kind: str = "introselect", order: Any = None, descending: Any = None
) -> ndarray:
    _check_ranks(a, kth, axis)
    return argsort(a, axis, None, order, descending=descending)


def lexsort(keys: Any, axis: int = -1) -> ndarray:
    if not (arrays := [asarray(key) for key in keys]):
        raise TypeError("need sequence of keys with len > 0 in lexsort")
    if any(each.shape != arrays[0].shape for each in arrays):
        raise ValueError("all keys need to be the same shape")
    last = len(arrays[0].shape) - 1
    axis = checked_axis(axis, last + 1)
    return moved(_by_keys([moved(each, axis, last) for each in arrays]), last, axis)


def searchsorted(a: Any, v: Any, side: str = "left", sorter: Any = None) -> Any:
    if side != "left" and side != "right":
        raise ValueError(f"search side must be 'left' or 'right' (got {side!r})")
    ordered = asarray(a) if sorter is None else asarray(a)[sorter]
    if (made := search_sorted(ordered, v if type(v) is float else asarray(v), side == "right")) is not None:
        return made
    if len(ordered.shape) != 1:
        raise ValueError(f"object {'too deep' if ordered.shape else 'of too small depth'} for desired array")
    of = promote_types(ordered.dtype, (wanted := asarray(v)).dtype)
    keys, search = _keys(as_type(ordered, of)), bisect_right if side == "right" else bisect_left
    return single(from_values([search(keys, key) for key in _keys(as_type(wanted, of))], INT64, wanted.shape))


@extend(ndarray)
class _:
    argsort, argpartition, searchsorted = argsort, argpartition, searchsorted

    def sort(
        self, axis: int = -1, kind: str | None = None, order: Any = None, *, stable: Any = None, descending: Any = None
    ) -> None:
        check_writable(self)
        store(self, sort(plain(self), axis + 0, kind, order, descending=descending))

    def partition(self, kth: Any, axis: int = -1, kind: str = "introselect", order: Any = None) -> None:
        store(self, partition(plain(self), kth, axis + 0, kind, order))
