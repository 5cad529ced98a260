"""Pattern, Match and error. The methods are natives, whose Python bodies handle keywords and unusual arguments."""

# A native's Python body has the same name as the native, which ruff takes for a redefinition.
# ruff: noqa: F811
from __future__ import annotations

import _re
from _re import expand, findall, following, fullmatch, groups, match, search, split, sub, subn
from _runtime import (
    MATCH_SLOTS,
    PATTERN_SLOTS,
    Callable,
    GenericAlias,
    Iterator,
    as_index,
    as_method,
    body,
    new_object,
    payload,
)

from ._flags import BITS, spell

ENDLESS = 1 << 61


class error(Exception):
    __module__ = "re"

    def __init__(self, msg: str, pattern: str | bytes | None = None, pos: int | None = None) -> None:
        self.msg, self.pattern, self.pos, self.lineno, self.colno = msg, pattern, pos, None, None
        if pattern is not None and pos is not None:
            lines = pattern[:pos].split(newline := "\n" if isinstance(pattern, str) else b"\n")
            self.lineno, self.colno = len(lines), len(lines[-1]) + 1
            msg = f"{msg} at position {pos}"
            if newline in pattern:
                msg += f" (line {self.lineno}, column {self.colno})"
        super().__init__(msg)


@body
def search(self: Pattern, /, string: str, pos: int = 0, endpos: int = ENDLESS) -> Match | None:
    return _re.search(self, string, pos, endpos)


@body
def match(self: Pattern, /, string: str, pos: int = 0, endpos: int = ENDLESS) -> Match | None:
    return _re.match(self, string, pos, endpos)


@body
def fullmatch(self: Pattern, /, string: str, pos: int = 0, endpos: int = ENDLESS) -> Match | None:
    return _re.fullmatch(self, string, pos, endpos)


@body
def findall(self: Pattern, /, string: str, pos: int = 0, endpos: int = ENDLESS) -> list:
    return _re.findall(self, string, pos, endpos)


@body
def split(self: Pattern, /, string: str, maxsplit: int = 0) -> list:
    return _re.split(self, string, maxsplit)


def checked_template(pattern: Pattern, template: object) -> str | bytes:
    if not isinstance(template, str) and not hasattr(template, "__buffer__"):
        raise TypeError(f"decoding to str: need a bytes-like object, {type(template).__name__} found")
    template = payload(template) if isinstance(template, str) else bytes(template)
    if problem := _re.template_problem(pattern, template):
        raise error(problem[0], template, problem[1])
    return template


@body
def subn(self: Pattern, /, repl: str | Callable, string: str, count: int = 0) -> tuple[str, int]:
    nothing = self.pattern[:0]
    if not (is_function := callable(repl)):
        repl = checked_template(self, repl)
        if type(repl) is type(nothing):
            return _re.subn(self, repl, string, count)
    limit, made, done, pieces = as_index(count) or ENDLESS, 0, 0, []
    found = _re.search(self, string)
    while found is not None and made < limit:
        start, end = found.span()
        if start > done:
            pieces.append(string[done:start])
        if (replacement := repl(found) if is_function else repl) is not None:
            pieces.append(replacement)
        made, done = made + 1, end
        found = following(found, False) if made < limit else None
    if done < len(string):
        pieces.append(string[done:])
    return nothing.join(pieces), made


@body
def sub(self: Pattern, /, repl: str | Callable, string: str, count: int = 0) -> str:
    return subn(self, repl, string, count)[0]


@body
def expand(self: Match, /, template: str) -> str:
    template = checked_template(self.re, template)
    if isinstance(template, str) != isinstance(self.string, str):
        raise TypeError(f"cannot expand a {type(template).__name__} template with {type(self.string).__name__}")
    return _re.expand(self, template)


@body
def groups(self: Match, /, default: object = None) -> tuple:
    return _re.groups(self, default)


def matches_from(found: Match | None) -> Iterator[Match]:
    while found is not None:
        yield found
        found = following(found, False)


class Immutable:
    __slots__ = ()
    __class_getitem__ = classmethod(GenericAlias)

    def __new__(cls, *args: object, **kwargs: object) -> None:
        raise TypeError(f"cannot create 're.{cls.__name__}' instances")

    def __copy__(self) -> Immutable:
        return self

    def __deepcopy__(self, memo: dict, /) -> Immutable:
        return self


class Match(Immutable):
    __module__ = "re"
    __slots__ = MATCH_SLOTS

    group = __getitem__ = as_method(_re.group)
    groups = as_method(groups)
    start = as_method(_re.start)
    end = as_method(_re.end)
    span = as_method(_re.span)
    expand = as_method(expand)
    pos = property(lambda self: _re.match_positions(self)[0])
    endpos = property(lambda self: _re.match_positions(self)[1])
    lastindex = property(lambda self: _re.match_positions(self)[2])
    regs = property(lambda self: tuple([self.span(number) for number in range(self.re.groups + 1)]))

    @property
    def lastgroup(self) -> str | None:
        last = _re.match_positions(self)[2]
        for name, number in self.re._names.items():
            if number == last:
                return name
        return None

    def groupdict(self, /, default: object = None) -> dict:
        texts = self.groups(default)
        return {name: texts[number - 1] for name, number in self.re._names.items()}

    def __repr__(self) -> str:
        return f"<re.Match object; span={self.span()}, match={self.group()!r:.50}>"


class Pattern(Immutable):
    __module__ = "re"
    __slots__ = (*PATTERN_SLOTS, "pattern", "flags", "groups")

    search = as_method(search)
    match = as_method(match)
    fullmatch = as_method(fullmatch)
    findall = as_method(findall)
    split = as_method(split)
    sub = as_method(sub)
    subn = as_method(subn)
    groupindex = property(lambda self: type(type.__dict__)(self._names) if self._names else {})

    def finditer(self, /, string: str, pos: int = 0, endpos: int = ENDLESS) -> Iterator[Match]:
        return matches_from(_re.search(self, string, pos, endpos))

    def scanner(self, /, string: str, pos: int = 0, endpos: int = ENDLESS) -> Progress:
        return Progress(self, (string, pos, endpos))

    def __eq__(self, other: object) -> bool:
        if type(other) is not Pattern:
            return NotImplemented
        return self.flags == other.flags and self.pattern == other.pattern

    def __hash__(self) -> int:
        return hash(self.pattern) ^ self.flags

    def __repr__(self) -> str:
        flags = self.flags & ~BITS["UNICODE"] if isinstance(self.pattern, str) else self.flags
        return f"re.compile({self.pattern!r:.200}{', ' if flags else ''}{spell(flags, sorted(BITS, key=BITS.get))})"


class Progress:
    """Finds one match after another, until there is none."""

    def __init__(self, pattern: Pattern, arguments: tuple) -> None:
        self.pattern, self._arguments, self._last = pattern, arguments, None

    def _advance(self, adjoining: bool) -> Match | None:
        if self._arguments:
            self._last, self._arguments = (match if adjoining else search)(self.pattern, *self._arguments), None
        elif self._last is not None:
            self._last = following(self._last, adjoining)
        return self._last

    def match(self) -> Match | None:
        return self._advance(True)

    def search(self) -> Match | None:
        return self._advance(False)


def final_flags(flags: int, is_text: bool) -> int:
    is_ascii, is_locale, is_unicode = flags & BITS["ASCII"], flags & BITS["LOCALE"], flags & BITS["UNICODE"]
    if is_locale if is_text else is_unicode:
        raise ValueError(f"cannot use {'LOCALE flag with a str' if is_text else 'UNICODE flag with a bytes'} pattern")
    if is_ascii and (is_locale or is_unicode):
        raise ValueError(f"ASCII and {'UNICODE' if is_text else 'LOCALE'} flags are incompatible")
    return flags | BITS["UNICODE"] if is_text and not is_ascii else flags


def new_pattern(source: str | bytes, flags: int) -> Pattern:
    compiled = _re.compile(payload(source), flags)
    if len(compiled) == 2:
        message, position = compiled
        raise error(message) if position is None else error(message, source, position)
    made = new_object(Pattern)
    made._program, flags, made.groups, made._names = compiled
    made._match_class, made.pattern, made.flags = Match, source, final_flags(flags, isinstance(source, str))
    return made
