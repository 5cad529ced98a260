"""The parts of set and frozenset that run Python code, for members with their own methods and for iterators."""


def set_add(members: set, item: Any, /) -> None:
    stored, hashed = locate(members, item)
    store_identical(members, stored, hashed, True)


def locate_member(members: Any, item: Any) -> tuple[Any, int]:
    is_unhashable_set = isinstance(item, set) and class_lookup(type(item), "__hash__") is None
    return locate(members, frozenset(payload(item)) if is_unhashable_set else item)


def members_of(iterable: Iterable) -> Iterable:
    return payload(iterable) if isinstance(iterable, (set, frozenset)) else iterable


def set_like(model: Any, members: set) -> set | frozenset:
    return members if isinstance(model, set) else freeze_set(members)


def updated_copy(update: Callable) -> Callable:
    def method(self: Any, /, *others: Iterable) -> set | frozenset:
        result = set(payload(self))
        update(result, *others)
        return set_like(self, result)

    return method


def set_operator(name: str) -> tuple[Callable, Callable]:
    def forward(left: Any, right: Any, /) -> set | frozenset:
        if not isinstance(left, (set, frozenset)) or not isinstance(right, (set, frozenset)):
            return NotImplemented
        return getattr(payload(left), name)(payload(right))

    return forward, lambda right, left, /: forward(left, right)


def set_in_place(update: Callable) -> Callable:
    def method(self: set, other: Any, /) -> set:
        if not isinstance(other, (set, frozenset)):
            return NotImplemented
        update(self, other)
        return self

    return method


def set_comparison(holds: Callable) -> Callable:
    def compare(self: Any, other: Any, /) -> bool:
        return holds(payload(self), payload(other)) if isinstance(other, (set, frozenset)) else NotImplemented

    return compare


class any_set_members:
    __lt__ = set_comparison(lambda left, right: len(left) < len(right) and left.issubset(right))
    __le__ = set_comparison(lambda left, right: left.issubset(right))
    __eq__ = set_comparison(lambda left, right: len(left) == len(right) and left.issubset(right))
    __ne__ = set_comparison(lambda left, right: not left == right)
    __gt__ = set_comparison(lambda left, right: right < left)
    __ge__ = set_comparison(lambda left, right: right.issubset(left))
    __or__, __ror__ = set_operator("union")
    __and__, __rand__ = set_operator("intersection")
    __sub__, __rsub__ = set_operator("difference")
    __xor__, __rxor__ = set_operator("symmetric_difference")
    union = updated_copy(set.update)
    difference = updated_copy(set.difference_update)

    def __contains__(self, item: Any, /) -> bool:
        stored, hashed = locate_member(self, item)
        return get_identical(self, stored, hashed, False)

    def __repr__(self) -> str:
        name, members = type_name(self), list(self)
        if not members:
            return f"{name}()"
        opening, closing = ("{", "}") if type(self) is set else (name + "({", "})")
        return show_items(self, opening, members, closing, f"{name}(...)")

    def __reduce__(self) -> tuple:
        return type(self), (list(self),), self.__getstate__()

    def intersection(self, /, *others: Iterable) -> set | frozenset:
        result = set(payload(self))
        for other in others:
            other = members_of(other)
            if type(other) in (set, frozenset) and len(other) > len(result):
                result, other = other, result
            result = {item for item in other if item in result}
        return set_like(self, result)

    def symmetric_difference(self, other: Iterable, /) -> set | frozenset:
        result = set(other)
        result.symmetric_difference_update(payload(self))
        return set_like(self, result)

    def isdisjoint(self, other: Iterable, /) -> bool:
        members = payload(self)
        return not any(item in members for item in members_of(other))

    def issubset(self, other: Iterable, /) -> bool:
        whole = payload(other) if isinstance(other, (set, frozenset)) else set(other)
        return all(item in whole for item in list(payload(self)))

    def issuperset(self, other: Iterable, /) -> bool:
        members = payload(self)
        return all(item in members for item in members_of(other))


for _ in (set, frozenset):
    extend(_, "len iter contains repr compare or ror and rand sub rsub xor rxor")(any_set_members)


@constructor(set)
def _(iterable: Iterable = (), /) -> set:
    return {item for item in iterable}


@constructor(frozenset)
def _(iterable: Iterable = (), /) -> frozenset:
    return freeze_set({item for item in iterable})


extend(frozenset, "hash")({})


@extend(set, "ior iand isub ixor")
class _:
    __hash__ = None
    __ior__, __iand__ = set_in_place(set.update), set_in_place(set.intersection_update)
    __isub__, __ixor__ = set_in_place(set.difference_update), set_in_place(set.symmetric_difference_update)
    add = set_add

    def __init__(self, iterable: Iterable = (), /) -> None:
        set.clear(self)
        set.update(self, iterable)

    def discard(self, item: Any, /) -> None:
        stored, hashed = locate_member(self, item)
        pop_identical(self, stored, hashed, False)

    def remove(self, item: Any, /) -> None:
        stored, hashed = locate_member(self, item)
        if not pop_identical(self, stored, hashed, False):
            raise KeyError(item)

    def update(self, /, *others: Iterable) -> None:
        members = payload(self)
        for other in others:
            for item in members_of(other):
                members.add(item)

    def intersection_update(self, /, *others: Iterable) -> None:
        take_table(payload(self), set.intersection(self, *others))

    def difference_update(self, /, *others: Iterable) -> None:
        members = payload(self)
        for other in others:
            for item in members_of(other):
                members.discard(item)
        members.difference_update(())  # This rebuilds the table if it has many deleted entries.

    def symmetric_difference_update(self, other: Iterable, /) -> None:
        members = payload(self)
        for item in set(other):
            if item in members:
                members.discard(item)
            else:
                members.add(item)
