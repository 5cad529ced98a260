"""Faster or stricter versions of parts of `operator`. The host's own operator module imports them from here."""

from __future__ import annotations

from _runtime import Any, as_index

__all__ = ["attrgetter", "index", "itemgetter"]


def index(a: Any, /) -> int:
    return as_index(a)


class itemgetter:
    __module__ = "operator"
    __slots__ = ("_first", "_others")

    def __init__(self, item: Any, /, *items: Any) -> None:
        self._first, self._others = item, items

    def __call__(self, container: Any, /) -> Any:
        if not self._others:
            return container[self._first]
        return tuple([container[key] for key in (self._first,) + self._others])

    def __repr__(self) -> str:
        return f"operator.itemgetter({', '.join(map(repr, self.__reduce__()[1]))})"

    def __reduce__(self) -> tuple:
        return type(self), (self._first,) + self._others


class attrgetter:
    __module__ = "operator"
    __slots__ = ("_paths", "_only")

    def __init__(self, attr: str, /, *attrs: str) -> None:
        self._paths = []
        for name in (attr,) + attrs:
            if not isinstance(name, str):
                raise TypeError("attribute name must be a string")
            self._paths.append(name.split("."))
        self._only = None if attrs or "." in attr else attr

    def __call__(self, source: Any, /) -> Any:
        if self._only is not None:
            return getattr(source, self._only)
        found = []
        for path in self._paths:
            value = source
            for name in path:
                value = getattr(value, name)
            found.append(value)
        return value if len(found) == 1 else tuple(found)

    def __repr__(self) -> str:
        return f"operator.attrgetter({', '.join(map(repr, self.__reduce__()[1]))})"

    def __reduce__(self) -> tuple:
        return type(self), tuple([".".join(path) for path in self._paths])


def _compare_digest(a: Any, b: Any, /) -> bool:
    return a == b
