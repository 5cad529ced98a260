"""The part of the host's tokenize module that CPython writes in C. An f-string is one STRING, as before Python 3.12."""

from __future__ import annotations

import re
import token

from _runtime import Callable, Iterator

_QUOTED = [rf"{mark * 3}(?:[^\\]|\\.)*?{mark * 3}|{mark}(?!{mark * 2})(?:[^\\\n{mark}]|\\.)*{mark}" for mark in "'\""]
_KINDS = {
    "COMMENT": r"#[^\r\n]*",
    "NEWLINE": r"\r?\n|\Z",
    "STRING": rf"(?i:[rbuf]|[bf]r|r[bf])?(?:{'|'.join(_QUOTED)})",
    "NUMBER": r"(?i:0[xob][0-9a-f_]+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:e[-+]?\d[\d_]*)?j?)",
    "NAME": r"\w+",
    "OP": "|".join(map(re.escape, sorted(token.EXACT_TOKEN_TYPES, reverse=True))) + r"|[^'\"\\]",
}
_TOKEN = re.compile(
    rf"(?:[ \t\f]|\\\r?\n)*(?:{'|'.join(f'(?P<{name}>{form})' for name, form in _KINDS.items())})", re.S
)


def _lines(readline: Callable, encoding: str | None) -> Iterator:
    for line in iter(readline, None):
        if not line:
            return
        yield line.decode(encoding) if encoding else line


def _indent(levels: list[int], margin: str, row: int, line: str) -> Iterator:
    width, end = len(margin.expandtabs()), (row, len(margin))
    if width > levels[-1]:
        levels.append(width)
        yield token.INDENT, margin, (row, 0), end, line
    while width < levels[-1]:
        levels.pop()
        yield token.DEDENT, "", end, end, line
    if width != levels[-1]:
        raise IndentationError("unindent does not match any outer indentation level", ("<string>", *end, line))


def TokenizerIter(readline: Callable, /, *, extra_tokens: bool, encoding: str | None = None) -> Iterator:
    text = "".join(_lines(readline, encoding))
    levels, depth, place, row, has_code = [0], 0, 0, 1, False
    while True:
        found = _TOKEN.match(text, place)
        if found is None or (depth and place == len(text)):
            raise SyntaxError("unexpected EOF in multi-line statement", ("<string>", row, 0, ""))
        kind, (start, end) = getattr(token, found.lastgroup), found.span(found.lastgroup)
        row += text.count("\n", place, start)
        begin = text.rfind("\n", 0, start) + 1
        if begin == len(text):
            break
        line = text[begin : text.find("\n", max(start, end - 1)) + 1 or None]
        if not has_code and kind not in (token.COMMENT, token.NEWLINE):
            has_code = True
            yield from _indent(levels, text[begin:start], row, line)
        word, first, place = text[start:end], (row, start - begin), end
        if kind == token.NEWLINE:
            kind, has_code = kind if has_code and not depth else token.NL, depth > 0
            yield kind, word, first, (row, end - begin + (not word and kind == token.NEWLINE)), line
            row += 1
            if not word:
                break
        else:
            depth = max(0, depth + (word in ("(", "[", "{")) - (word in (")", "]", "}")))
            row += word.count("\n")
            yield kind, word, first, (row, end - text.rfind("\n", 0, end) - 1), line
    yield from _indent(levels, "", row, "")
    yield token.ENDMARKER, "", (row, 0), (row, 0), ""
