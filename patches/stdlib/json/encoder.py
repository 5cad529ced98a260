"""JSON's encoder. It converts data to builtin types, which a native then writes."""

from __future__ import annotations

from _json_text import encode as _encode
from _runtime import JSON_ALLOW_NAN as _ALLOW_NAN
from _runtime import JSON_CHECK_CIRCULAR as _CHECK_CIRCULAR
from _runtime import JSON_ENSURE_ASCII as _ENSURE_ASCII
from _runtime import JSON_SORT_KEYS as _SORT_KEYS
from _runtime import Callable, Iterator


def _encode_plain(
    value: object,
    ensure_ascii: bool,
    check_circular: bool,
    allow_nan: bool,
    sort_keys: bool,
    indent: int | str | None,
    separators: tuple[str, str] | None,
) -> str | None:
    """Encodes a value with the native writer. Returns None if the value is not made of builtin types alone."""
    options = (_ENSURE_ASCII if ensure_ascii else 0) | (_CHECK_CIRCULAR if check_circular else 0)
    options |= (_ALLOW_NAN if allow_nan else 0) | (_SORT_KEYS if sort_keys else 0)
    between_items, after_key = (", " if indent is None else ",", ": ") if separators is None else separators
    if indent is not None and not isinstance(indent, str):
        indent = " " * indent
    return _encode(value, options, between_items, after_key, indent)


def encode_basestring(s: str) -> str:
    return _encode(s, 0, "", "", None)


def encode_basestring_ascii(s: str) -> str:
    return _encode(s, _ENSURE_ASCII, "", "", None)


def _is_leaf(value: object) -> bool:
    return value is None or issubclass(type(value), (str, int, float))


class JSONEncoder:
    item_separator, key_separator = ", ", ": "

    def __init__(
        self,
        *,
        skipkeys: bool = False,
        ensure_ascii: bool = True,
        check_circular: bool = True,
        allow_nan: bool = True,
        sort_keys: bool = False,
        indent: int | str | None = None,
        separators: tuple[str, str] | None = None,
        default: Callable | None = None,
    ) -> None:
        self.skipkeys, self.ensure_ascii, self.check_circular = skipkeys, ensure_ascii, check_circular
        self.allow_nan, self.sort_keys, self.indent = allow_nan, sort_keys, indent
        if separators is not None:
            self.item_separator, self.key_separator = separators
        elif indent is not None:
            self.item_separator = ","
        if default is not None:
            self.default = default

    def default(self, o: object) -> object:
        raise TypeError(f"Object of type {o.__class__.__name__} is not JSON serializable")

    def encode(self, o: object) -> str:
        return "".join(self.iterencode(o, _one_shot=True))

    def iterencode(self, o: object, _one_shot: bool = False) -> Iterator[str]:
        yield self._text_(o, self.sort_keys) or self._text_(self._make_plain_(o, set()), False)

    def _text_(self, value: object, sort_keys: bool) -> str | None:
        checks = self.ensure_ascii, self.check_circular, self.allow_nan
        return _encode_plain(value, *checks, sort_keys, self.indent, (self.item_separator, self.key_separator))

    def _make_plain_(self, value: object, around: set[int]) -> object:
        if _is_leaf(value):
            return value
        if id(value) in around and self.check_circular:
            raise ValueError("Circular reference detected")
        around.add(id(value))
        if isinstance(value, (list, tuple)):
            made = [self._make_plain_(item, around) for item in value]
        elif isinstance(value, dict):
            pairs = sorted(value.items()) if self.sort_keys else value.items()
            made = {key: self._make_plain_(item, around) for key, item in pairs if self._keeps_(key)}
        else:
            made = self._make_plain_(self.default(value), around)
        around.discard(id(value))
        return made

    def _keeps_(self, key: object) -> bool:
        if not _is_leaf(key) and not self.skipkeys:
            raise TypeError(f"keys must be str, int, float, bool or None, not {type(key).__name__}")
        return _is_leaf(key)
