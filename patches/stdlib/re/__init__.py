"""Regular expressions, compiled and matched by natives."""

from __future__ import annotations

from _runtime import Callable, Iterator
from _runtime import as_index as _as_index

from ._flags import RegexFlag
from ._objects import Match, Pattern, error
from ._objects import new_pattern as _new_pattern

_FUNCTIONS = ["match", "fullmatch", "search", "sub", "subn", "split", "findall", "finditer", "compile"]
_FLAGS = {name: int(flag) for name, flag in RegexFlag.__members__.items()}
globals().update(RegexFlag.__members__)
__all__ = [*_FUNCTIONS, "purge", "escape", "error", "Pattern", "Match", "RegexFlag"]
__all__ += [name for name in _FLAGS if name not in ("T", "TEMPLATE", "DEBUG")]

_LONGEST_RULE_TABLE, _RULE_TABLE_DEPTH, _PATTERN_SIGNS = 64, 2, frozenset("\\[(|*+?^$")

# These cache compiled patterns, by pattern or by (pattern, flags). `_prepared` is filled while the image is built.
# Tasks write only to `_recent`, so they never have to copy `_prepared`.
_prepared = {}
_recent = {}
_MAX_PREPARED, _MAX_RECENT, _LONGEST_PREPARED, _MAX_FLAG_CHOICES = 4096, 512, 4000, 8

_ESCAPES = {ord(special): "\\" + special for special in "\t\n\v\f\r #$&()*+-.?[\\]^{|}~"}


def compile(pattern: str | bytes | Pattern, flags: int = 0) -> Pattern:
    if type(flags) is not int:
        flags = _as_index(flags)
    if type(pattern) is Pattern:
        if flags:
            raise ValueError("cannot process flags argument with a compiled pattern")
        return pattern
    key = (pattern, flags) if flags else pattern
    if (known := _prepared.get(key)) is not None or (known := _recent.get(key)) is not None:
        return known
    if not isinstance(pattern, (str, bytes)):
        raise TypeError("first argument must be string or compiled pattern")
    if len(_recent) >= _MAX_RECENT:
        del _recent[next(iter(_recent))]
    _recent[key] = known = _new_pattern(pattern, flags)
    return known


def _patterns_in(value: object, depth: int = 0) -> list:
    """A string itself, or those strings of a small table of rules that look like patterns."""
    if type(value) is bytes or (type(value) is str and not (depth and _PATTERN_SIGNS.isdisjoint(value))):
        return [value]
    if type(value) not in (list, tuple, dict) or len(value) > _LONGEST_RULE_TABLE or depth == _RULE_TABLE_DEPTH:
        return []
    items = [*value, *value.values()] if type(value) is dict else value
    return [found for item in items for found in _patterns_in(item, depth + 1)]


def _compile_ahead(constants: tuple, namespace: dict) -> None:
    """Compiles every string that some code might use as a pattern, while an image is being built.

    The code's constants include the names that it uses. Each string is compiled with every combination of the flags
    that are named there.
    """
    words = [constant for constant in constants if type(constant) in (str, bytes)]
    if not any(word in _FUNCTIONS and (word != "split" or "re" in words) for word in words):
        return
    choices = [0]
    for flag in [_FLAGS[word] for word in words if word in _FLAGS]:
        if flag not in choices and len(choices) < _MAX_FLAG_CHOICES:
            choices += [int(RegexFlag(choice | flag)) for choice in choices]
    for source in words + [found for word in words for found in _patterns_in(namespace.get(word))]:
        for flags in choices if len(source) <= _LONGEST_PREPARED else ():
            key = (source, flags) if flags else source
            if key in _prepared or key in _recent or len(_prepared) >= _MAX_PREPARED:
                continue
            try:
                _prepared[key] = _new_pattern(source, flags)
            except (error, ValueError, OverflowError):
                continue


def _compile_module_ahead(constants: tuple, namespace: dict) -> None:
    """Calls _compile_ahead() for each function that names `re`, in a module that has just run."""
    for inner in [constant.co_consts for constant in constants if hasattr(constant, "co_consts")]:
        if "re" in inner:
            _compile_ahead(inner, namespace)
        _compile_module_ahead(inner, namespace)


def purge() -> None:
    _recent.clear()


def match(pattern: str, string: str, flags: int = 0) -> Match | None:
    return compile(pattern, flags).match(string)


def fullmatch(pattern: str, string: str, flags: int = 0) -> Match | None:
    return compile(pattern, flags).fullmatch(string)


def search(pattern: str, string: str, flags: int = 0) -> Match | None:
    return compile(pattern, flags).search(string)


def sub(pattern: str, repl: str | Callable, string: str, count: int = 0, flags: int = 0) -> str:
    return compile(pattern, flags).sub(repl, string, count)


def subn(pattern: str, repl: str | Callable, string: str, count: int = 0, flags: int = 0) -> tuple[str, int]:
    return compile(pattern, flags).subn(repl, string, count)


def split(pattern: str, string: str, maxsplit: int = 0, flags: int = 0) -> list:
    return compile(pattern, flags).split(string, maxsplit)


def findall(pattern: str, string: str, flags: int = 0) -> list:
    return compile(pattern, flags).findall(string)


def finditer(pattern: str, string: str, flags: int = 0) -> Iterator[Match]:
    return compile(pattern, flags).finditer(string)


def escape(pattern: str | bytes) -> str | bytes:
    if isinstance(pattern, str):
        return pattern.translate(_ESCAPES)
    return str(pattern, "latin-1").translate(_ESCAPES).encode("latin-1")


class Scanner:
    """Cuts a text into tokens by a list of (pattern, action). The first pattern that matches wins."""

    def __init__(self, lexicon: list[tuple], flags: int = 0) -> None:
        self.lexicon = lexicon
        self._rules_ = [(compile(pattern, flags), action) for pattern, action in lexicon]

    def scan(self, string: str) -> tuple[list, str]:
        tokens, position = [], 0
        while True:
            for pattern, action in self._rules_:  # noqa: B007 - the action is used after the loop
                if found := pattern.match(string, position):
                    break
            else:
                break
            if found.end() == position:
                break
            self.match, position = found, found.end()
            if (token := action(self, found.group()) if callable(action) else action) is not None:
                tokens.append(token)
        return tokens, string[position:]
