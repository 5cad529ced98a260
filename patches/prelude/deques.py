"""The methods of collections.deque that objects/deque.cpp lacks."""

deque_iterator = iterator_class(type("_deque_iterator", (), {"__module__": "collections"}))


def walk_deque(queue: deque, indexes: range, version: int) -> Iterator:
    ring = queue._ring
    shift = queue._head - len(ring)  # negative places wrap by themselves
    for index in indexes:
        if queue._version != version:
            break
        yield ring[index + shift]
    if queue._version != version:
        raise RuntimeError("deque mutated during iteration")


def refill_deque(queue: deque, items: list) -> None:
    queue._ring, queue._head, queue._count = items, 0, len(items)
    queue._version += 1


def deque_place(queue: deque, index: int) -> int:
    if special(index, "__index__") is None:
        raise TypeError(f"sequence index must be integer, not '{type_name(index)}'")
    index = as_index(index)
    if not -queue._count <= index < queue._count:
        raise IndexError("deque index out of range")
    return index % queue._count


def search_deque(queue: deque, search: Callable, error: type = RuntimeError) -> Any:
    """The result of a search of the items, whose comparisons must leave the deque alone."""
    version = queue._version
    result = search(deque_items(queue))
    if queue._version != version:
        raise error("deque mutated during iteration")
    return result


def deque_index(queue: deque, wanted: Any, bounds: tuple, error: type) -> int:
    try:
        return search_deque(queue, lambda items: items.index(wanted, *bounds), error)
    except ValueError as failure:
        if not str(failure).endswith(" is not in list"):
            raise
    raise ValueError(f"{wanted!r} is not in deque")


def deque_comparison(name: str) -> Callable:
    def compare(self: deque, other: Any, /) -> bool:
        return getattr(deque_items(self), name)(deque_items(other)) if isinstance(other, deque) else NotImplemented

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
        queue._maxlen, queue._version = None, 0
        refill_deque(queue, [])
        return queue

    def __init__(self, iterable: Iterable = (), maxlen: int | None = None) -> None:
        if maxlen is not None and not isinstance(maxlen, int):
            raise TypeError("an integer is required")
        if maxlen is not None and maxlen < 0:
            raise ValueError("maxlen must be non-negative")
        self._maxlen = None if maxlen is None else as_index(maxlen)
        refill_deque(self, [])
        deque.extend(self, iterable)

    @property
    def maxlen(self) -> int | None:
        return self._maxlen

    def __iter__(self) -> Iterator:
        return relabel(walk_deque(self, range(self._count), self._version), deque_iterator)

    def __reversed__(self) -> Iterator:
        return relabel(walk_deque(self, range(self._count - 1, -1, -1), self._version), deque_iterator)

    def __repr__(self) -> str:
        closing = "])" if self._maxlen is None else f"], maxlen={self._maxlen})"
        return show_items(self, f"{type_name(self)}([", list(self), closing, "[...]")

    def __contains__(self, item: Any, /) -> bool:
        return search_deque(self, lambda items: item in items)

    def __getitem__(self, index: int, /) -> Any:
        return deque.__getitem__(self, deque_place(self, index))

    def __setitem__(self, index: int, item: Any, /) -> None:
        place = self._head + deque_place(self, index)
        self._ring[place % len(self._ring)] = item

    def __delitem__(self, index: int, /) -> None:
        place, items = deque_place(self, index), deque_items(self)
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
        if self._maxlen is None:
            refill_deque(self, deque_items(self) * times)
        elif self._maxlen:
            refill_deque(self, (deque_items(self) * min(times, self._maxlen))[-self._maxlen :])
        return self

    def __reduce__(self) -> tuple:
        arguments = () if self._maxlen is None else ((), self._maxlen)
        return type(self), arguments, self.__getstate__(), iter(self)

    def copy(self) -> deque:
        return type(self)(deque_items(self)) if self._maxlen is None else type(self)(deque_items(self), self._maxlen)

    __rmul__, __copy__ = __mul__, copy

    def clear(self) -> None:
        refill_deque(self, [])

    def count(self, item: Any, /) -> int:
        return search_deque(self, lambda items: items.count(item))

    def extend(self, iterable: Iterable, /) -> None:
        for item in deque_items(self) if iterable is self else iterable:
            deque.append(self, item)

    def extendleft(self, iterable: Iterable, /) -> None:
        for item in deque_items(self) if iterable is self else iterable:
            deque.appendleft(self, item)

    def index(self, item: Any, /, *bounds: int) -> int:
        return deque_index(self, item, bounds, RuntimeError)

    def insert(self, index: int, item: Any, /) -> None:
        if self._count == self._maxlen:
            raise IndexError("deque already at its maximum size")
        items = deque_items(self)
        items.insert(index, item)
        refill_deque(self, items)

    def remove(self, item: Any, /) -> None:
        deque.__delitem__(self, deque_index(self, item, (), IndexError))

    def reverse(self) -> None:
        refill_deque(self, deque_items(self)[::-1])

    def rotate(self, steps: int = 1, /) -> None:
        count = self._count
        steps = as_index(steps) % (count or 1)
        if steps <= 16:
            for _ in range(steps):
                deque.appendleft(self, deque.pop(self))
        elif count - steps <= 16:
            for _ in range(count - steps):
                deque.append(self, deque.popleft(self))
        else:
            items = deque_items(self)
            refill_deque(self, items[-steps:] + items[:-steps])


set_class_module(deque, "collections")
