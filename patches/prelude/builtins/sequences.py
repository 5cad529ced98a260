"""The parts of list and tuple that run Python code."""


def plain_key(key: Any) -> Any:
    """Converts an index, or the bounds of a slice, to ints by __index__."""
    if type(key) is not slice:
        return as_index(key)
    return slice(*[None if bound is None else slice_index(bound) for bound in (key.start, key.stop, key.step)])


def slice_index(bound: Any, allowed: str = "integers or None") -> int:
    if special(bound, "__index__") is None:
        raise TypeError(f"slice indices must be {allowed} or have an __index__ method")
    return as_index(bound)


def are_alike(left: Any, right: Any) -> bool:
    return type(payload(left)) is type(payload(right))


def ordering_by(holds: Callable) -> Callable:
    """Returns a method that compares the first pair of unequal items, or the lengths if there is none."""

    def compare(self: Sequence, other: Any, /) -> Any:
        if type(self) is not tuple or type(other) is not tuple:
            if type(self := payload(self)) is not type(other := payload(other)):
                return NotImplemented
        index = 0
        for first in self:
            if index >= len(other):
                break
            if first is not (second := other[index]) and not first == second:
                return holds(first, second)
            index += 1
        return holds(len(self), len(other))

    return compare


def place_of(items: Sequence, wanted: Any, start: int, stop: int) -> int:
    while start < stop and start < len(items):
        item = items[start]
        if item is wanted or item == wanted:
            return start
        start += 1
    return -1


class sequence_members:
    __lt__ = ordering_by(lambda left, right: left < right)
    __le__ = ordering_by(lambda left, right: left <= right)
    __gt__ = ordering_by(lambda left, right: left > right)
    __ge__ = ordering_by(lambda left, right: left >= right)

    def __eq__(self, other: Any, /) -> bool:
        if not are_alike(self, other):
            return NotImplemented
        self, other = payload(self), payload(other)
        if len(self) != len(other):
            return False
        for first, second in zip(self, other):  # noqa: B905
            if first is not second and not first == second:
                return False
        return len(self) == len(other)

    def __ne__(self, other: Any, /) -> bool:
        return not payload(self) == payload(other) if are_alike(self, other) else NotImplemented

    def __getitem__(self, key: Any, /) -> Any:
        return payload(self)[plain_key(key)]

    def __contains__(self, item: Any, /) -> bool:
        return has_equal_item(payload(self), item)

    def __add__(self, other: Any, /) -> Sequence:
        return payload(self) + payload(other) if are_alike(self, other) else NotImplemented

    def __mul__(self, times: Any, /) -> Sequence:
        return NotImplemented if special(times, "__index__") is None else payload(self) * as_index(times)

    __rmul__ = __mul__

    def count(self, wanted: Any, /) -> int:
        return len([None for item in payload(self) if item is wanted or item == wanted])

    def index(self, wanted: Any, start: int = 0, stop: int = 2**62, /) -> int:
        items = payload(self)
        start, stop = slice_index(start, "integers"), slice_index(stop, "integers")
        start, stop = max(start + len(items), 0) if start < 0 else start, stop + len(items) if stop < 0 else stop
        place = place_of(items, wanted, start, stop)
        if place < 0:
            raise ValueError(f"{wanted!r} is not in list" if type(items) is list else "tuple.index(x): x not in tuple")
        return place


SEQUENCE_METHODS = class_attributes(sequence_members)
extend(list, "len iter getitem contains compare add mul rmul")(sequence_members)
extend(tuple, "len iter getitem contains compare add mul rmul")(sequence_members)


def has_lister(cls: type) -> bool:
    return type(cls) is type and cls in item_listers


@constructor(list)
def _(iterable: Iterable = (), /) -> list:
    if (cls := type(iterable)) is not generator and class_lookup(cls, "__len__") is not None and has_lister(cls):
        return item_listers[cls](iterable)
    return [item for item in iterable]


@constructor(tuple)
def _(iterable: Iterable = (), /) -> tuple:
    if (cls := type(iterable)) is not generator and class_lookup(cls, "__len__") is not None and has_lister(cls):
        return tuple(item_listers[cls](iterable))
    return tuple([item for item in iterable])


@extend(tuple, "repr hash")
class _:
    def __hash__(self) -> int:
        return hash_of_hashes([hash(item) for item in payload(self)], True)

    def __repr__(self) -> str:
        items = payload(self)
        return show_items(items, "(", items, ",)" if len(items) == 1 else ")", "(...)")

    def __getnewargs__(self) -> tuple:
        return (payload(self),)


@extend(list, "repr setitem delitem iadd imul")
class _:
    __hash__ = None

    def __init__(self, iterable: Iterable = (), /, **keywords: object) -> None:
        if keywords and type(self).__new__ is list.__new__:
            raise TypeError("list() takes no keyword arguments")
        list.clear(self)
        list.extend(self, iterable)

    def __repr__(self) -> str:
        return show_items(payload(self), "[", payload(self), "]", "[...]")

    def __reversed__(self) -> Iterator:
        return reversed(payload(self))

    def __setitem__(self, key: Any, value: Any, /) -> None:
        key = plain_key(key)
        if type(key) is slice:
            if not is_iterable(value):
                is_extended = key.step is not None and key.step != 1
                raise TypeError(
                    "must assign iterable to extended slice" if is_extended else "can only assign an iterable"
                )
            value = list(value)
        payload(self)[key] = value

    def __delitem__(self, key: Any, /) -> None:
        del payload(self)[plain_key(key)]

    def __iadd__(self, iterable: Iterable, /) -> list:
        list.extend(self, iterable)
        return self

    def __imul__(self, times: Any, /) -> list:
        if special(times, "__index__") is None:
            return NotImplemented
        items = payload(self)
        items *= as_index(times)
        return self

    def extend(self, iterable: Iterable, /) -> None:
        items = payload(self)
        for item in list(iterable) if iterable is self else iterable:
            items.append(item)

    def remove(self, item: Any, /) -> None:
        place = place_of(payload(self), item, 0, 2**62)
        if place < 0:
            raise ValueError("list.remove(x): x not in list")
        del payload(self)[place : place + 1]

    def sort(self, /, *, key: Callable | None = None, reverse: bool = False) -> None:
        # The list is empty while it is sorted, so Python code cannot disturb the sort.
        own, items = payload(self), []
        swap_contents(own, items)
        try:
            sort_by_keys(items, None if key is None else [key(item) for item in items], reverse)
        finally:
            swap_contents(own, items)
        if items:
            raise ValueError("list modified during sort")
