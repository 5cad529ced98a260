"""What the standard library of a newer host takes from its interpreter. See pysnek/_image/newer_library.py."""

from __future__ import annotations

from _runtime import Any, Iterator


class frozendict:
    __slots__ = ("_items",)

    def __init__(self, /, *arguments: Any, **keywords: Any) -> None:
        self._items = dict(*arguments, **keywords)

    def __getattr__(self, name: str) -> Any:
        if name not in ("get", "items", "keys", "values"):
            raise AttributeError(f"'frozendict' object has no attribute {name!r}")
        return getattr(self._items, name)

    def __getitem__(self, key: Any) -> Any:
        return self._items[key]

    def __contains__(self, key: Any) -> bool:
        return key in self._items

    def __iter__(self) -> Iterator:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __eq__(self, other: Any) -> bool:
        return self._items == (other._items if isinstance(other, frozendict) else other)

    def __hash__(self) -> int:
        return hash(frozenset(self._items.items()))

    def __or__(self, other: Any) -> frozendict:
        return frozendict({**self._items, **other})

    def __repr__(self) -> str:
        return f"frozendict({self._items or ''})"


class sentinel:
    def __init__(self, name: str, /, *, repr: str | None = None) -> None:
        self.__name__, self._shown = name, repr or name

    def __repr__(self) -> str:
        return self._shown

    __copy__ = __deepcopy__ = lambda self, memo=None: self


class Interpolation:
    def __repr__(self) -> str:
        return "Interpolation()"


class Template:
    """The library makes one only to learn its type. No program has one."""

    interpolations = (Interpolation(),)

    def __repr__(self) -> str:
        return "Template()"


class LazyImportType:
    """No object is one."""


def type_repr(value: Any) -> str:
    if not isinstance(value, (type, type(type_repr))):
        return "..." if value is ... else repr(value)
    return f"{value.__module__}.{value.__qualname__}".removeprefix("builtins.")


def _descriptor_get(member: Any, owner: Any) -> Any:
    return type(member).__get__(member, owner, type(owner)) if hasattr(type(member), "__get__") else member


def _normalize_encoding(name: str) -> str:
    """Joins the name's runs of letters, digits and dots with underscores."""
    return "_".join("".join([each if each.isalnum() or each == "." else " " for each in name]).split())
