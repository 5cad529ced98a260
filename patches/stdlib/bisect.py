"""Binary search of sorted sequences. The Python bodies handle `key`, and items that Python code compares."""

from __future__ import annotations

from _bisect import bisect_left, bisect_right

from _runtime import Any, Callable, Sequence, as_index, body


def _bounds(a: Sequence, lo: int, hi: int | None) -> tuple[int, int]:
    if as_index(lo) < 0:
        raise ValueError("lo must be non-negative")
    return as_index(lo), len(a) if hi is None or hi == -1 else as_index(hi)


@body
def bisect_left(a: Sequence, x: Any, lo: int = 0, hi: int | None = None, *, key: Callable | None = None) -> int:  # noqa: F811
    low, high = _bounds(a, lo, hi)
    while low < high:
        middle = (low + high) >> 1
        if (a[middle] if key is None else key(a[middle])) < x:
            low = middle + 1
        else:
            high = middle
    return low


@body
def bisect_right(a: Sequence, x: Any, lo: int = 0, hi: int | None = None, *, key: Callable | None = None) -> int:  # noqa: F811
    low, high = _bounds(a, lo, hi)
    while low < high:
        middle = (low + high) >> 1
        if x < (a[middle] if key is None else key(a[middle])):
            high = middle
        else:
            low = middle + 1
    return low


def insort_left(a: list, x: Any, lo: int = 0, hi: int | None = None, *, key: Callable | None = None) -> None:
    hi = len(a) if hi is None else hi
    a.insert(bisect_left(a, x, lo, hi) if key is None else bisect_left(a, key(x), lo, hi, key=key), x)


def insort_right(a: list, x: Any, lo: int = 0, hi: int | None = None, *, key: Callable | None = None) -> None:
    hi = len(a) if hi is None else hi
    a.insert(bisect_right(a, x, lo, hi) if key is None else bisect_right(a, key(x), lo, hi, key=key), x)


bisect, insort = bisect_right, insort_right
