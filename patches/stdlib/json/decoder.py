"""JSON's decoder. A native parses the text, and this module raises the errors and applies the hooks."""

from __future__ import annotations

from _json_text import scan as _scan
from _runtime import Callable

__all__ = ["JSONDecodeError", "JSONDecoder"]

_SPACES = " \t\n\r"
NaN, PosInf, NegInf = float("nan"), float("inf"), float("-inf")
_CONSTANTS = {"NaN": NaN, "Infinity": PosInf, "-Infinity": NegInf}


class JSONDecodeError(ValueError):
    def __init__(self, msg: str, doc: str, pos: int) -> None:
        self.msg, self.doc, self.pos = msg, doc, pos
        self.lineno, self.colno = doc.count("\n", 0, pos) + 1, pos - doc.rfind("\n", 0, pos)
        super().__init__(f"{msg}: line {self.lineno} column {self.colno} (char {pos})")

    def __reduce__(self) -> tuple:
        return type(self), (self.msg, self.doc, self.pos)


def _read(text: str, start: int, strict: bool, raw: bool | None) -> tuple[object, int]:
    value, end, problem = _scan(text, start, bool(strict), raw)
    if problem is not None:
        raise JSONDecodeError(problem, text, end)
    return value, end


def scanstring(s: str, end: int, strict: bool = True) -> tuple[str, int]:
    return _read(s, end, strict, None)


class JSONDecoder:
    def __init__(
        self,
        *,
        object_hook: Callable | None = None,
        parse_float: Callable | None = None,
        parse_int: Callable | None = None,
        parse_constant: Callable | None = None,
        strict: bool = True,
        object_pairs_hook: Callable | None = None,
    ) -> None:
        self.object_hook, self.object_pairs_hook, self.strict = object_hook, object_pairs_hook, strict
        self.parse_float, self.parse_int = parse_float or float, parse_int or int
        self.parse_constant = parse_constant or _CONSTANTS.__getitem__
        self._has_hooks_ = bool(object_hook or object_pairs_hook or parse_float or parse_int or parse_constant)

    def decode(self, s: str) -> object:
        value, end = self.raw_decode(s, len(s) - len(s.lstrip(_SPACES)))
        if rest := s[end:].lstrip(_SPACES):
            raise JSONDecodeError("Extra data", s, len(s) - len(rest))
        return value

    def raw_decode(self, s: str, idx: int = 0) -> tuple[object, int]:
        value, end = _read(s, idx, self.strict, self._has_hooks_)
        return self._apply_hooks_(value) if self._has_hooks_ else value, end

    def _apply_hooks_(self, raw: object) -> object:
        """Applies the hooks to the parser's raw output.

        There, an object is a tuple of alternating keys and values, and a number is the bytes of its text.
        """
        kind = type(raw)
        if kind is bytes:
            if (word := raw.decode()) in _CONSTANTS:
                return self.parse_constant(word)
            return self.parse_int(word) if word.lstrip("-").isdigit() else self.parse_float(word)
        if kind is list:
            return [self._apply_hooks_(item) for item in raw]
        if kind is not tuple:
            return raw
        pairs = [(raw[place], self._apply_hooks_(raw[place + 1])) for place in range(0, len(raw), 2)]
        if self.object_pairs_hook is not None:
            return self.object_pairs_hook(pairs)
        return dict(pairs) if self.object_hook is None else self.object_hook(dict(pairs))
