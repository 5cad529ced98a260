"""Binary min-heaps kept in lists. The Python bodies handle items that Python code compares."""

from __future__ import annotations

from _heapq import heapify, heappop, heappush, heappushpop, heapreplace

from _runtime import Any, Callable, Iterable, Iterator, body, payload, type_name

__all__ = ["heappush", "heappop", "heapify", "heapreplace", "merge", "nlargest", "nsmallest", "heappushpop"]


def _checked(heap: list, function: str) -> list:
    if not isinstance(heap, list):
        raise TypeError(f"{function} must be list, not {'None' if heap is None else type_name(heap)}")
    return payload(heap)


def _siftdown(heap: list, top: int, place: int) -> None:
    """Moves the item at `place` towards `top` while it is less than its parent."""
    item = heap[place]
    while place > top and item < heap[above := (place - 1) >> 1]:
        heap[place], heap[above] = heap[above], item
        place = above


def _siftup(heap: list, top: int) -> None:
    """Moves the item at `top` down to a leaf by way of the lesser children, and then back up to where it belongs."""
    place, length = top, len(heap)
    while (child := 2 * place + 1) < length:
        if child + 1 < length and not heap[child] < heap[child + 1]:
            child += 1
        heap[place], heap[child] = heap[child], heap[place]
        place = child
    _siftdown(heap, top, place)


@body
def heappush(heap: list, item: Any, /) -> None:  # noqa: F811
    heap = _checked(heap, "heappush() argument 1")
    heap.append(item)
    _siftdown(heap, 0, len(heap) - 1)


@body
def heappop(heap: list, /) -> Any:  # noqa: F811
    heap = _checked(heap, "heappop() argument")
    last = heap.pop()
    return heapreplace(heap, last) if heap else last


@body
def heapreplace(heap: list, item: Any, /) -> Any:  # noqa: F811
    heap = _checked(heap, "heapreplace() argument 1")
    least, heap[0] = heap[0], item
    _siftup(heap, 0)
    return least


@body
def heappushpop(heap: list, item: Any, /) -> Any:  # noqa: F811
    heap = _checked(heap, "heappushpop() argument 1")
    return heapreplace(heap, item) if heap and heap[0] < item else item


@body
def heapify(heap: list, /) -> None:  # noqa: F811
    heap = _checked(heap, "heapify() argument")
    for top in range(len(heap) // 2 - 1, -1, -1):
        _siftup(heap, top)


class _Descending:
    """A wrapper that reverses the order of its value."""

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value

    def __lt__(self, other: _Descending) -> bool:
        return other.value < self.value

    def __eq__(self, other: _Descending) -> bool:
        return self.value == other.value


def _as_max_heap(operation: Callable) -> Callable:
    def apply(heap: list, /, *items: Any) -> Any:
        flipped = [_Descending(item) for item in heap]
        result = operation(flipped, *map(_Descending, items))
        heap[:] = [item.value for item in flipped]
        return result and result.value

    return apply


# These are private in CPython, but programs use them. Here each takes time in proportion to the heap's size.
_heapify_max, _heappop_max, _heapreplace_max = map(_as_max_heap, (heapify, heappop, heapreplace))


def merge(*iterables: Iterable, key: Callable | None = None, reverse: bool = False) -> Iterator:
    def head_of(number: int, source: Iterator) -> tuple | None:
        for item in source:
            rank = item if key is None else key(item)
            return _Descending(rank) if reverse else rank, number, item, source
        return None

    heads = [head for number, iterable in enumerate(iterables) if (head := head_of(number, iter(iterable)))]
    heapify(heads)
    while heads:
        _, number, item, source = heads[0]
        yield item
        if head := head_of(number, source):
            heapreplace(heads, head)
        else:
            heappop(heads)


def _rank_of(entry: tuple) -> Any:
    return entry[0]


def _first_sorted(n: int, iterable: Iterable, key: Callable | None, reverse: bool) -> list:
    """Sorts a batch at a time and keeps the best n. A later item joins the batch only if it beats the last of those."""
    if n <= 0:
        return []
    if type(iterable) is list and len(iterable) < (1000 if key is None else 30):
        return sorted(iterable, key=key, reverse=reverse)[:n]
    best, batch, has_bar, bar = [], 2 * n + 10, False, None
    for item in iterable:
        rank = item if key is None else key(item)
        if not has_bar or (bar < rank if reverse else rank < bar):
            best.append((rank, item))
            if len(best) >= batch:
                best = sorted(best, key=_rank_of, reverse=reverse)[:n]
                has_bar, bar = True, best[-1][0]
    return [item for _, item in sorted(best, key=_rank_of, reverse=reverse)[:n]]


def nsmallest(n: int, iterable: Iterable, key: Callable | None = None) -> list:
    return _first_sorted(n, iterable, key, False)


def nlargest(n: int, iterable: Iterable, key: Callable | None = None) -> list:
    return _first_sorted(n, iterable, key, True)
