"""os.environ. It has the variables from `env=` and those that the task sets, and fetches any other from the caller."""

from __future__ import annotations

from _collections_abc import Mapping, MutableMapping

from _runtime import Any, Iterator, caller_variable, payload, type_name


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"str expected, not {type_name(text)}")
    return payload(text)


def _fetch(name: str) -> str | None:
    found = caller_variable(name)
    return None if found is None else found.decode("utf-8", "surrogateescape")


class _Environ(MutableMapping):
    __module__ = "os"

    def __init__(self) -> None:
        self._changes = {}  # A deleted variable has the value None.

    def get(self, key: str, default: Any = None) -> Any:
        name = _checked(key)
        value = self._changes[name] if name in self._changes else _fetch(name) if name else None
        return default if value is None else value

    def __getitem__(self, key: str) -> str:
        if (value := self.get(key)) is None:
            raise KeyError(key)
        return value

    def __setitem__(self, key: str, value: str) -> None:
        name, text = _checked(key), _checked(value)
        if "\0" in name or "\0" in text:
            raise ValueError("embedded null byte")
        if "=" in name:
            raise ValueError("illegal environment variable name")
        self._changes[name] = text

    def __delitem__(self, key: str) -> None:
        self[key]
        self._changes[_checked(key)] = None

    def _names(self) -> list[str]:
        inherited = dict.fromkeys((_fetch("") or "").split("="), "")
        return [name for name, value in (inherited | self._changes).items() if name and value is not None]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names())

    def __len__(self) -> int:
        return len(self._names())

    def __repr__(self) -> str:
        return f"environ({self.copy()!r})"

    def copy(self) -> dict[str, str]:
        return {name: self[name] for name in self._names()}

    def __or__(self, other: Mapping) -> dict:
        return {**self, **other} if isinstance(other, Mapping) else NotImplemented

    def __ror__(self, other: Mapping) -> dict:
        return {**other, **self} if isinstance(other, Mapping) else NotImplemented

    def __ior__(self, other: Any) -> _Environ:
        self.update(other)
        return self


class _BytesEnviron(_Environ):
    """The class of os.environb."""

    __module__ = "os"

    def __init__(self, texts: _Environ) -> None:
        self._texts = texts

    def get(self, key: bytes, default: Any = None) -> Any:
        value = self._texts.get(_decoded(key))
        return default if value is None else value.encode("utf-8", "surrogateescape")

    def __setitem__(self, key: bytes, value: bytes) -> None:
        self._texts[_decoded(key)] = _decoded(value)

    def __delitem__(self, key: bytes) -> None:
        del self._texts[_decoded(key)]

    def _names(self) -> list[bytes]:
        return [name.encode("utf-8", "surrogateescape") for name in self._texts]


def _decoded(data: bytes) -> str:
    if not isinstance(data, bytes):
        raise TypeError(f"bytes expected, not {type_name(data)}")
    return data.decode("utf-8", "surrogateescape")


environ = _Environ()
environb = _BytesEnviron(environ)
