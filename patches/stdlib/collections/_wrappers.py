"""The classes that wrap other containers: ChainMap, UserDict, UserList and UserString."""

from __future__ import annotations

from _runtime import Any, Callable, Iterable, Iterator, show_items, type_name

from .abc import Mapping, MutableMapping, MutableSequence, Sequence


class ChainMap(MutableMapping):
    """Several mappings seen as one. Reading searches them in turn, and writing changes the first."""

    __module__ = "collections"

    def __init__(self, *maps: Mapping) -> None:
        self.maps = list(maps) or [{}]

    def __missing__(self, key: Any) -> Any:
        raise KeyError(key)

    def __getitem__(self, key: Any) -> Any:
        for mapping in self.maps:
            try:
                return mapping[key]
            except KeyError:
                continue
        return self.__missing__(key)

    def __setitem__(self, key: Any, value: Any) -> None:
        self.maps[0][key] = value

    def __delitem__(self, key: Any) -> None:
        ChainMap.pop(self, key)

    def __iter__(self) -> Iterator:
        return iter({key: None for mapping in self.maps[::-1] for key in mapping})

    def __len__(self) -> int:
        return len({key for mapping in self.maps for key in mapping})

    def __bool__(self) -> bool:
        return any(self.maps)

    def __contains__(self, key: Any) -> bool:
        return any(key in mapping for mapping in self.maps)

    def __repr__(self) -> str:
        return show_items(self, f"{type_name(self)}(", self.maps, ")", "...")

    def __ior__(self, other: Any) -> ChainMap:
        self.maps[0].update(other)
        return self

    def __or__(self, other: Any) -> ChainMap:
        return self.copy().__ior__(other) if isinstance(other, Mapping) else NotImplemented

    def __ror__(self, other: Any) -> ChainMap:
        return type(self)({**other, **self}) if isinstance(other, Mapping) else NotImplemented

    @classmethod
    def fromkeys(cls, iterable: Iterable, value: Any = None, /) -> ChainMap:
        return cls(dict.fromkeys(iterable, value))

    @property
    def parents(self) -> ChainMap:
        return type(self)(*self.maps[1:])

    def new_child(self, m: Mapping | None = None, **keywords: Any) -> ChainMap:
        if m is not None and keywords:
            m.update(keywords)
        return type(self)(keywords if m is None else m, *self.maps)

    def copy(self) -> ChainMap:
        return type(self)(self.maps[0].copy(), *self.maps[1:])

    __copy__ = copy

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default

    def pop(self, key: Any, *default: Any) -> Any:
        if not default and key not in self.maps[0]:
            raise KeyError(f"Key not found in the first mapping: {key!r}")
        return self.maps[0].pop(key, *default)

    def popitem(self) -> tuple:
        if not self.maps[0]:
            raise KeyError("No keys found in the first mapping.")
        return self.maps[0].popitem()

    def clear(self) -> None:
        self.maps[0].clear()


def _dunders(words: str) -> str:
    return " ".join(f"__{word}__" for word in words.split())


def _forwarding(plain: str, wrapped: str = "") -> Callable:
    """Returns a class decorator that adds methods which call those of `self.data`.

    The methods named in `wrapped` also wrap their result in the class.
    """

    def decorate(cls: type) -> type:
        def forwarder(name: str, wraps: bool) -> Callable:
            # A list or dict stores a wrapper as it is. Only comparisons and extend() use the wrapper's `data`.
            unwraps = cls.__name__ == "UserString" or name.strip("_") in ("lt", "le", "eq", "gt", "ge", "extend")

            def method(self: Any, /, *args: Any, **keywords: Any) -> Any:
                if unwraps:
                    args = [argument.data if isinstance(argument, cls) else argument for argument in args]
                result = getattr(self.data, name)(*args, **keywords)
                return type(self)(result) if wraps and result is not NotImplemented else result

            method.__name__, method.__qualname__ = name, f"{cls.__name__}.{name}"
            return method

        names = plain.split() + wrapped.split()
        for name in names:
            setattr(cls, name, forwarder(name, name in wrapped.split()))
        cls.__abstractmethods__ -= set(names)
        cls.__module__ = "collections"
        return cls

    return decorate


def _shallow_copy(self: Any) -> Any:
    duplicate = type(self).__new__(type(self))
    vars(duplicate).update(vars(self), data=self.data.copy())
    return duplicate


@_forwarding(_dunders("len iter contains setitem delitem repr"))
class UserDict(MutableMapping):
    def __init__(self, source: Any = None, /, **keywords: Any) -> None:
        self.data = {}
        if source is not None:
            self.update(source)
        if keywords:
            self.update(keywords)

    def __getitem__(self, key: Any) -> Any:
        if key not in self.data and hasattr(type(self), "__missing__"):
            return type(self).__missing__(self, key)
        return self.data[key]

    def __or__(self, other: Any) -> UserDict:
        other = other.data if isinstance(other, UserDict) else other
        return type(self)(self.data | other) if isinstance(other, dict) else NotImplemented

    def __ror__(self, other: Any) -> UserDict:
        other = other.data if isinstance(other, UserDict) else other
        return type(self)(other | self.data) if isinstance(other, dict) else NotImplemented

    def __ior__(self, other: Any) -> UserDict:
        self.data |= other.data if isinstance(other, UserDict) else other
        return self

    @classmethod
    def fromkeys(cls, iterable: Iterable, value: Any = None) -> UserDict:
        result = cls()
        result.update((key, value) for key in iterable)
        return result

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default

    copy = __copy__ = _shallow_copy


@_forwarding(
    _dunders("len contains setitem delitem repr lt le eq gt ge")
    + " append clear count extend index insert pop remove reverse sort",
    _dunders("mul rmul"),
)
class UserList(MutableSequence):
    __hash__ = None
    __copy__ = _shallow_copy

    def __init__(self, initlist: Iterable | None = None) -> None:
        self.data = [] if initlist is None else list(initlist)

    def __getitem__(self, index: int | slice) -> Any:
        return type(self)(self.data[index]) if isinstance(index, slice) else self.data[index]

    def __add__(self, other: Iterable) -> UserList:
        return type(self)(self.data + list(other))

    def __radd__(self, other: Iterable) -> UserList:
        return type(self)(list(other) + self.data)

    def __iadd__(self, other: Iterable) -> UserList:
        self.data += list(other)
        return self

    def __imul__(self, times: int) -> UserList:
        self.data *= times
        return self

    def copy(self) -> UserList:
        return type(self)(self)


@_forwarding(
    _dunders("len contains repr hash lt le eq gt ge")
    + " count encode endswith find format format_map index isalnum isalpha isascii isdecimal isdigit isidentifier"
    + " islower isnumeric isprintable isspace istitle isupper join partition rfind rindex rpartition rsplit split"
    + " splitlines startswith",
    _dunders("getitem mul rmul mod")
    + " capitalize casefold center expandtabs ljust lower lstrip removeprefix removesuffix replace rjust rstrip strip"
    + " swapcase title translate upper zfill",
)
class UserString(Sequence):
    maketrans = staticmethod(str.maketrans)

    def __init__(self, seq: Any) -> None:
        self.data = seq if isinstance(seq, str) else str(seq)

    def __str__(self) -> str:
        return str(self.data)

    def __int__(self) -> int:
        return int(self.data)

    def __float__(self) -> float:
        return float(self.data)

    def __complex__(self) -> complex:
        return complex(self.data)

    def __getnewargs__(self) -> tuple[str]:
        return (self.data,)

    def __add__(self, other: Any) -> UserString:
        return type(self)(self.data + str(other))

    def __radd__(self, other: Any) -> UserString:
        return type(self)(str(other) + self.data)

    def __rmod__(self, template: Any) -> UserString:
        return type(self)(str(template) % self)
