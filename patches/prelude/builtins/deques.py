"""The methods of collections.deque that core_cu/objects/containers/deque.cpp does not implement."""

deque_iterator = iterator_class(type("_deque_iterator", (), {"__module__": "collections"}))


def walk_deque(queue: deque, indexes: range, version: int) -> Iterator:
    ring = queue._ring_
    # The indices are shifted to be negative, so that they wrap around the ring without a `%`.
    shift = queue._head_ - len(ring)
    for index in indexes:
        if queue._version_ != version:
            break
        yield ring[index + shift]
    if queue._version_ != version:
        raise RuntimeError("deque mutated during iteration")


def refill_deque(queue: deque, items: list) -> None:
    queue._ring_, queue._head_, queue._count_ = items, 0, len(items)
    queue._version_ += 1


def deque_place(queue: deque, index: int) -> int:
    if special(index, "__index__") is None:
        raise TypeError(f"sequence index must be integer, not '{type_name(index)}'")
    index = as_index(index)
    if not -queue._count_ <= index < queue._count_:
        raise IndexError("deque index out of range")
    return index % queue._count_


def find_in_deque(queue: deque, wanted: Any, start: int, stop: int, error: type) -> int:
    """Returns the first index of an equal item, or -1.

    It searches slices of growing size, so an early match is cheap.
    """
    version, size = queue._version_, 32
    while start < stop:
        place = (queue._head_ + start) % len(queue._ring_)
        run = queue._ring_[place : place + min(size, stop - start)]
        run.append(wanted)  # This sentinel ends the search, and it matches by identity, so no __eq__ runs for it.
        found = run.index(wanted)
        if queue._version_ != version:
            raise error("deque mutated during iteration")
        if found < len(run) - 1:
            return start + found
        start, size = start + found, size * 4
    return -1


def deque_index(queue: deque, wanted: Any, start: int, stop: int, error: type) -> int:
    if (found := find_in_deque(queue, wanted, start, stop, error)) < 0:
        raise ValueError(f"{wanted!r} is not in deque")
    return found


def is_near_an_end(queue: deque, index: int) -> bool:
    """Whether moving items one at a time from the nearer end costs less than copying them all."""
    return min(index, queue._count_ - index) * 16 <= queue._count_


def first_in_deque(queue: deque, most: int) -> list:
    count = min(most, queue._count_)
    items = queue._ring_[queue._head_ : queue._head_ + count]
    return items + queue._ring_[: count - len(items)]


item_listers[deque] = lambda queue: first_in_deque(queue, queue._count_)


def deque_comparison(name: str) -> Callable:
    def compare(self: deque, other: Any, /) -> bool:
        if not isinstance(other, deque):
            return NotImplemented
        if self._count_ != other._count_ and name in ("__eq__", "__ne__"):
            return name == "__ne__"
        shared = min(self._count_, other._count_) + 1
        return getattr(first_in_deque(self, shared), name)(first_in_deque(other, shared))

    return compare


@constructor(deque)
def _(iterable: Iterable = (), maxlen: int | None = None) -> deque:
    queue = deque()
    queue.__init__(iterable, maxlen)
    return queue


@extend(deque)
class _:
    __hash__ = None
    __lt__, __le__, __eq__ = deque_comparison("__lt__"), deque_comparison("__le__"), deque_comparison("__eq__")
    __gt__, __ge__, __ne__ = deque_comparison("__gt__"), deque_comparison("__ge__"), deque_comparison("__ne__")
    __class_getitem__ = classmethod(lambda cls, item: GenericAlias(cls, item))

    def __new__(cls, /, *args: Any, **keywords: Any) -> deque:
        queue = object.__new__(cls)
        queue._maxlen_, queue._version_ = None, 0
        refill_deque(queue, [])
        return queue

    def __init__(self, iterable: Iterable = (), maxlen: int | None = None) -> None:
        if maxlen is not None and not isinstance(maxlen, int):
            raise TypeError("an integer is required")
        if maxlen is not None and maxlen < 0:
            raise ValueError("maxlen must be non-negative")
        self._maxlen_ = None if maxlen is None else as_index(maxlen)
        refill_deque(self, [])
        deque.extend(self, iterable)

    @property
    def maxlen(self) -> int | None:
        return self._maxlen_

    def __iter__(self) -> Iterator:
        return relabel(walk_deque(self, range(self._count_), self._version_), deque_iterator)

    def __reversed__(self) -> Iterator:
        return relabel(walk_deque(self, range(self._count_ - 1, -1, -1), self._version_), deque_iterator)

    def __repr__(self) -> str:
        closing = "])" if self._maxlen_ is None else f"], maxlen={self._maxlen_})"
        return show_items(self, f"{type_name(self)}([", list(self), closing, "[...]")

    def __contains__(self, item: Any, /) -> bool:
        return find_in_deque(self, item, 0, self._count_, RuntimeError) >= 0

    def __getitem__(self, index: int, /) -> Any:
        return deque.__getitem__(self, deque_place(self, index))

    def __setitem__(self, index: int, item: Any, /) -> None:
        place = self._head_ + deque_place(self, index)
        self._ring_[place % len(self._ring_)] = item

    def __delitem__(self, index: int, /) -> None:
        place = deque_place(self, index)
        if is_near_an_end(self, place):
            deque.rotate(self, -place)
            deque.popleft(self)
            deque.rotate(self, place)
        else:
            items = deque_items(self)
            del items[place]
            refill_deque(self, items)

    def __add__(self, other: deque, /) -> deque:
        if not isinstance(other, deque):
            raise TypeError(f'can only concatenate deque (not "{type_name(other)}") to deque')
        return deque.__iadd__(deque.copy(self), other)

    def __iadd__(self, iterable: Iterable, /) -> deque:
        deque.extend(self, iterable)
        return self

    def __mul__(self, times: int, /) -> deque:
        return deque.__imul__(deque.copy(self), times)

    def __imul__(self, times: int, /) -> deque:
        if type(times) is int and times == 1:
            return self
        if self._maxlen_ is None:
            refill_deque(self, deque_items(self) * times)
        elif self._maxlen_:
            refill_deque(self, (deque_items(self) * min(times, self._maxlen_))[-self._maxlen_ :])
        return self

    def __reduce__(self) -> tuple:
        arguments = () if self._maxlen_ is None else ((), self._maxlen_)
        return type(self), arguments, self.__getstate__(), iter(self)

    def copy(self) -> deque:
        return type(self)(deque_items(self)) if self._maxlen_ is None else type(self)(deque_items(self), self._maxlen_)

    __rmul__, __copy__ = __mul__, copy

    def clear(self) -> None:
        refill_deque(self, [])

    def count(self, item: Any, /) -> int:
        version, found = self._version_, deque_items(self).count(item)
        if self._version_ != version:
            raise RuntimeError("deque mutated during iteration")
        return found

    def extend(self, iterable: Iterable, /) -> None:
        for item in deque_items(self) if iterable is self else iterable:
            deque.append(self, item)

    def extendleft(self, iterable: Iterable, /) -> None:
        for item in deque_items(self) if iterable is self else iterable:
            deque.appendleft(self, item)

    def index(self, item: Any, start: int = 0, stop: int = 1 << 60, /) -> int:
        start, stop, _ = slice(as_index(start), as_index(stop)).indices(self._count_)
        return deque_index(self, item, start, stop, RuntimeError)

    def insert(self, index: int, item: Any, /) -> None:
        if self._count_ == self._maxlen_:
            raise IndexError("deque already at its maximum size")
        index, count = as_index(index), self._count_
        place = max(index + count, 0) if index < 0 else min(index, count)
        if place == count:
            deque.append(self, item)
        elif is_near_an_end(self, place):
            deque.rotate(self, -place)
            deque.appendleft(self, item)
            deque.rotate(self, place)
        else:
            items = deque_items(self)
            items.insert(place, item)
            refill_deque(self, items)

    def remove(self, item: Any, /) -> None:
        deque.__delitem__(self, deque_index(self, item, 0, self._count_, IndexError))

    def reverse(self) -> None:
        refill_deque(self, deque_items(self)[::-1])

    def rotate(self, steps: int = 1, /) -> None:
        deque.rotate(self, as_index(steps) % (self._count_ or 1))


set_class_module(deque, "collections")
