"""The parts of dict and its views that run Python code.

See core_cu/modules/builtins/hashing.cpp for how a key is found.
"""


def locate(container: Any, key: Any) -> tuple[Any, int]:
    """Returns the equal key that a dict or set already holds, or else the key itself, together with its hash."""
    # Calling the method here saves hash() from trying its native first.
    if type(method := class_lookup(type(key), "__hash__")) is not function:
        hashed = hash(key)
    elif type(hashed := method(key)) is not int or hashed == -1 or hashed.bit_length() > 63:
        hashed = checked_hash(hashed)
    for stored in keys_with_hash(container, hashed):
        if stored is key or stored == key:
            return stored, hashed
    return key, hashed


def fill_dict(target: dict, source: Any) -> dict:
    if isinstance(source, dict) and type(source).__iter__ is dict.__iter__:
        source = list(dict.items(source))
    elif hasattr(source, "keys"):
        for key in list(source.keys()):
            target[key] = source[key]
        return target
    number = 0
    for pair in source:
        if type(pair) is not tuple:
            if not is_iterable(pair):
                raise TypeError(f"cannot convert dictionary update sequence element #{number} to a sequence")
            pair = tuple(pair)
        if len(pair) != 2:
            raise ValueError(f"dictionary update sequence element #{number} has length {len(pair)}; 2 is required")
        target[pair[0]] = pair[1]
        number += 1
    return target


def show_entry(entry: tuple) -> str:
    return f"{entry[0]!r}: {entry[1]!r}"


# These two are the __missing__ methods of defaultdict and Counter. The core's get_item() recognizes them, and usually
# does their work without a call.
def fill_missing(self: dict, key: Any, /) -> Any:
    factory = self.default_factory
    if factory is None:
        raise KeyError(key)
    value = self[key] = factory()
    return value


def zero_if_missing(self: dict, key: Any) -> int:
    return 0


@constructor(dict)
def _(source: Any = MISSING, /, **keywords: Any) -> dict:
    if source is MISSING:
        return keywords
    result = fill_dict({}, source)
    result.update(keywords)
    return result


@extend(dict, "len iter getitem setitem delitem contains repr eq ne or ror ior")
class _:
    __hash__ = None

    def __init__(self, source: Any = MISSING, /, **keywords: Any) -> None:
        if source is not MISSING:
            dict.update(self, source)
        if keywords:
            dict.update(self, keywords)

    def __getitem__(self, key: Any, /) -> Any:
        stored, hashed = locate(self, key)
        value = get_identical(self, stored, hashed, MISSING)
        if value is not MISSING:
            return value
        missing = special(self, "__missing__")
        if missing is None:
            raise KeyError(key)
        return missing(key)

    def __setitem__(self, key: Any, value: Any, /) -> None:
        stored, hashed = locate(self, key)
        store_identical(self, stored, hashed, value)

    def __delitem__(self, key: Any, /) -> None:
        dict.pop(self, key)

    def __contains__(self, key: Any, /) -> bool:
        stored, hashed = locate(self, key)
        return get_identical(self, stored, hashed, MISSING) is not MISSING

    def __repr__(self) -> str:
        return show_items(payload(self), "{", list(dict.items(self)), "}", "{...}", show_entry)

    def __reversed__(self) -> Iterator:
        return reversed(payload(self))

    def __eq__(self, other: Any, /) -> bool:
        if not isinstance(other, dict):
            return NotImplemented
        self, other = payload(self), payload(other)
        if len(self) != len(other):
            return False
        for key, value in list(self.items()):
            found = other.get(key, MISSING)
            if found is MISSING or not (value is found or value == found):
                return False
        return True

    def __ne__(self, other: Any, /) -> bool:
        return not payload(self) == payload(other) if isinstance(other, dict) else NotImplemented

    def __or__(self, other: Any, /) -> dict:
        return fill_dict(dict.copy(self), other) if isinstance(other, dict) else NotImplemented

    def __ror__(self, other: Any, /) -> dict:
        return fill_dict(dict.copy(other), self) if isinstance(other, dict) else NotImplemented

    def __ior__(self, other: Any, /) -> dict:
        dict.update(self, other)
        return self

    @classmethod
    def fromkeys(cls, keys: Iterable, value: Any = None, /) -> dict:
        result = cls()
        for key in keys:
            result[key] = value
        return result

    def get(self, key: Any, default: Any = None, /) -> Any:
        stored, hashed = locate(self, key)
        return get_identical(self, stored, hashed, default)

    def pop(self, key: Any, default: Any = MISSING, /) -> Any:
        stored, hashed = locate(self, key)
        value = pop_identical(self, stored, hashed, default)
        if value is MISSING:
            raise KeyError(key)
        return value

    def setdefault(self, key: Any, default: Any = None, /) -> Any:
        stored, hashed = locate(self, key)
        value = get_identical(self, stored, hashed, default)
        store_identical(self, stored, hashed, value)
        return value

    def update(self, source: Any = MISSING, /, **keywords: Any) -> None:
        if source is not MISSING:
            fill_dict(payload(self), source)
        dict.update(self, keywords)


class view_members:
    def __repr__(self) -> str:
        # A view has the id() of its dict, so show_items() would confuse the two.
        if any(view is self for view in views_being_shown):
            return "..."
        views_being_shown.append(self)
        try:
            return f"{type_name(self)}({list(self)})"
        finally:
            views_being_shown.pop()

    def __reversed__(self) -> Iterator:
        return reversed(self)

    @property
    def mapping(self) -> Mapping:
        return mappingproxy(dict_of_view(self))


def view_comparison(orders: tuple[int, ...], negated: bool = False) -> Callable:
    """Returns a comparison method for dict views.

    The comparison holds if one side is a subset of the other, and the sign of the difference of their sizes is in
    `orders`.
    """

    def compare(self: Any, other: Any, /) -> bool:
        if not isinstance(other, (set, frozenset, dict_keys, dict_items)):
            return NotImplemented
        sign = (len(self) > len(other)) - (len(self) < len(other))
        part, whole = (other, self) if 1 in orders else (self, other)
        return (sign in orders and all(item in whole for item in part)) is not negated

    return compare


def set_of_view(view: Iterable) -> set:
    return set(dict_of_view(view) if type(view) is dict_keys else view)


def view_operator(update: Callable) -> tuple[Callable, Callable]:
    def forward(left: Iterable, right: Iterable, /) -> set:
        result = set_of_view(left)
        update(result, right)
        return result

    return forward, lambda right, left, /: forward(left, right)


class set_view_members:
    __lt__, __le__, __eq__ = view_comparison((-1,)), view_comparison((-1, 0)), view_comparison((0,))
    __gt__, __ge__, __ne__ = view_comparison((1,)), view_comparison((1, 0)), view_comparison((0,), True)
    __or__, __ror__ = view_operator(set.update)
    __sub__, __rsub__ = view_operator(set.difference_update)
    __xor__, __rxor__ = view_operator(set.symmetric_difference_update)
    __hash__ = None

    def __and__(self, other: Iterable, /) -> set:
        if type(other) is set and len(self) <= len(other):
            return other.intersection(self)
        if type(other) in (dict_keys, dict_items) and len(other) > len(self):
            self, other = other, self
        return {item for item in other if item in self}

    __rand__ = __and__

    def __contains__(self, item: Any, /) -> bool:
        if type(self) is dict_keys:
            return item in dict_of_view(self)
        value = dict_of_view(self).get(item[0], MISSING)
        return value is not MISSING and (value is item[1] or bool(value == item[1]))

    def isdisjoint(self, other: Iterable, /) -> bool:
        return not any(item in self for item in other)


views_being_shown = []
for _ in (dict_keys, dict_values, dict_items):
    extend(_, "len iter")(view_members)
extend(dict_keys, "contains")(set_view_members)
extend(dict_items, "contains")(set_view_members)
