"""The subclasses of dict: defaultdict, OrderedDict and Counter."""

from __future__ import annotations

from heapq import nlargest

from _counting import tally
from _runtime import (
    Any,
    Callable,
    Iterable,
    Iterator,
    Mapping,
    body,
    fill_dict,
    fill_missing,
    is_of_abstract_class,
    mappingproxy,
    move_last_to_front,
    payload,
    pop_oldest,
    show_entry,
    show_items,
    type_name,
    zero_if_missing,
)

MISSING = object()


class defaultdict(dict):
    __module__ = "collections"
    __slots__ = ("default_factory",)
    __missing__ = fill_missing

    def __init__(self, default_factory: Callable | None = None, source: Any = (), /, **keywords: Any) -> None:
        if default_factory is not None and not callable(default_factory):
            raise TypeError("first argument must be callable or None")
        self.default_factory = default_factory
        if type(source) is not tuple or source or keywords:
            dict.__init__(self, source, **keywords)

    def __getattr__(self, name: str) -> None:
        # default_factory is None if it was never set, since a subclass need not call __init__.
        if name != "default_factory":
            raise AttributeError(f"'{type_name(self)}' object has no attribute '{name}'")

    def __repr__(self) -> str:
        factory = show_items(self, "", [self.default_factory], "", "...")
        return f"{type_name(self)}({factory}, {payload(self)!r})"

    def __reduce__(self) -> tuple:
        return (
            type(self),
            () if self.default_factory is None else (self.default_factory,),
            None,
            None,
            iter(self.items()),
        )

    def __or__(self, other: Any, /) -> defaultdict:
        if not isinstance(other, dict):
            return NotImplemented
        return dict.__ior__(type(self)(self.default_factory, self), other)

    def __ror__(self, other: Any, /) -> defaultdict:
        if not isinstance(other, dict):
            return NotImplemented
        return dict.__ior__(type(self)(self.default_factory, other), self)

    def copy(self) -> defaultdict:
        return type(self)(self.default_factory, self)

    __copy__ = copy


class OrderedDict(dict):
    """A dict that keeps its keys in order. Unlike dict's methods, these call a subclass's __setitem__."""

    __module__ = "collections"

    def update(self, other: Any = (), /, **keywords: Any) -> None:
        fill_dict(self, other)
        if keywords:
            fill_dict(self, keywords)

    __init__ = update

    def __repr__(self) -> str:
        name = type_name(self)
        return show_items(self, name + "({", list(self.items()), "})", "...", show_entry) if self else name + "()"

    def __eq__(self, other: Any, /) -> bool:
        same = dict.__eq__(self, other)
        return list(self) == list(other) if same is True and isinstance(other, OrderedDict) else same

    def __ne__(self, other: Any, /) -> bool:
        return not OrderedDict.__eq__(self, other) if isinstance(other, dict) else NotImplemented

    def __reduce__(self) -> tuple:
        return type(self), (), self.__getstate__(), None, iter(self.items())

    def __ior__(self, other: Any, /) -> OrderedDict:
        return fill_dict(self, other)

    def __or__(self, other: Any, /) -> OrderedDict:
        return fill_dict(type(self)(self), other) if isinstance(other, dict) else NotImplemented

    def __ror__(self, other: Any, /) -> OrderedDict:
        return fill_dict(type(self)(other), self) if isinstance(other, dict) else NotImplemented

    @classmethod
    def fromkeys(cls, iterable: Iterable, value: Any = None) -> OrderedDict:
        return fill_dict(cls(), ((key, value) for key in iterable))

    def copy(self) -> OrderedDict:
        return fill_dict(type(self)(), self)

    def move_to_end(self, key: Any, last: bool = True) -> None:
        entries = payload(self)
        entries[key] = entries.pop(key)
        if not last:
            move_last_to_front(entries)

    def pop(self, key: Any, default: Any = MISSING) -> Any:
        return dict.pop(self, key) if default is MISSING else dict.pop(self, key, default)

    def popitem(self, last: bool = True) -> tuple:
        if not payload(self):
            raise KeyError("dictionary is empty")
        return dict.popitem(self) if last else pop_oldest(self)

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key in self:
            return self[key]
        self[key] = default
        return default


@body
def tally(items: Iterable, /) -> dict:  # noqa: F811
    counts = {}
    for item in items:
        counts[item] = counts.get(item, 0) + 1
    return counts


def _is_mapping(value: Any) -> bool:
    if isinstance(value, (dict, list, str, tuple)):
        return isinstance(value, dict)
    return type(value) is mappingproxy or is_of_abstract_class(value, "Mapping")


def _counter_comparison(holds: Callable) -> Callable:
    return lambda self, other: holds(self, other) if isinstance(other, Counter) else NotImplemented


def _counter_operator(combine: Callable) -> tuple[Callable, Callable]:
    """Returns an operator of Counter and its in-place form.

    Both combine each pair of counts and keep positive results.
    """

    def operate(self: Counter, other: Any) -> Counter:
        if not isinstance(other, Counter):
            return NotImplemented
        counts = {item: combine(self[item], other[item]) for item in dict.copy(self) | payload(other)}
        return Counter({item: count for item, count in counts.items() if count > 0})

    def operate_in_place(self: Counter, other: Mapping) -> Counter:
        for item, count in list(other.items()) if combine is not min else [(item, other[item]) for item in self]:
            self[item] = combine(self[item], count)
        for item in [item for item, count in self.items() if not count > 0]:
            del self[item]
        return self

    return operate, operate_in_place


class Counter(dict):
    """A dict from items to their counts, in which an absent item counts 0."""

    __module__ = "collections"
    __missing__ = zero_if_missing
    __hash__ = None
    __eq__ = _counter_comparison(lambda left, right: all(left[item] == right[item] for item in (*left, *right)))
    __le__ = _counter_comparison(lambda left, right: all(left[item] <= right[item] for item in (*left, *right)))
    __ne__ = _counter_comparison(lambda left, right: not left == right)
    __lt__ = _counter_comparison(lambda left, right: left <= right and left != right)
    __ge__ = _counter_comparison(lambda left, right: Counter.__le__(right, left))
    __gt__ = _counter_comparison(lambda left, right: left >= right and left != right)
    __add__, __iadd__ = _counter_operator(lambda left, right: left + right)
    __sub__, __isub__ = _counter_operator(lambda left, right: left - right)
    __or__, __ior__ = _counter_operator(max)
    __and__, __iand__ = _counter_operator(min)

    def __init__(self, iterable: Iterable | None = None, /, **keywords: int) -> None:
        if keywords:
            self.update(iterable, **keywords)
        elif iterable is not None:
            self.update(iterable)

    def __delitem__(self, item: Any) -> None:
        dict.pop(self, item, None)

    def __repr__(self) -> str:
        try:
            entries = dict(self.most_common())
        except TypeError:
            entries = dict(self)
        return f"{type_name(self)}({entries or ''})"

    def __reduce__(self) -> tuple:
        return type(self), (dict(self),)

    def __pos__(self) -> Counter:
        return Counter({item: count for item, count in self.items() if count > 0})

    def __neg__(self) -> Counter:
        return Counter({item: -count for item, count in self.items() if count < 0})

    @classmethod
    def fromkeys(cls, iterable: Iterable, v: Any = None) -> Counter:
        raise NotImplementedError("Counter.fromkeys() is undefined.  Use Counter(iterable) instead.")

    def copy(self) -> Counter:
        return type(self)(self)

    def elements(self) -> Iterator:
        return (item for item, count in self.items() for _ in range(count))

    def most_common(self, n: int | None = None) -> list[tuple]:
        if n == 1 and self:
            return [max(self.items(), key=lambda entry: entry[1])]
        if n is not None and len(self) > 30:
            return nlargest(n, self.items(), key=lambda entry: entry[1])
        ranked = sorted(self.items(), key=lambda entry: entry[1], reverse=True)
        return ranked if n is None else ranked[: max(n, 0)]

    def total(self) -> int:
        return sum(self.values())

    def update(self, iterable: Iterable | None = None, /, **keywords: int) -> None:
        if iterable is None:
            pass
        elif _is_mapping(iterable):
            if not self:
                super().update(iterable)
            else:
                for item, count in iterable.items():
                    self[item] = count + self.get(item, 0)
        elif not self and type(self) is Counter:
            super().update(tally(iterable))
        else:
            for item in iterable:
                self[item] = self.get(item, 0) + 1
        if keywords:
            self.update(keywords)

    def subtract(self, iterable: Iterable | None = None, /, **keywords: int) -> None:
        if iterable is not None:
            for item, count in (iterable if _is_mapping(iterable) else tally(iterable)).items():
                self[item] = self.get(item, 0) - count
        if keywords:
            self.subtract(keywords)
