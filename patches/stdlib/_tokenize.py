"""The part of the host's tokenize module that CPython writes in C."""

from __future__ import annotations

import re
import token

from _runtime import Callable, Iterator

_QUOTED = [rf"{mark * 3}(?:[^\\]|\\.)*?{mark * 3}|{mark}(?!{mark * 2})(?:[^\\\n{mark}]|\\.)*{mark}" for mark in "'\""]
_KINDS = {
    "COMMENT": r"#[^\r\n]*",
    "NEWLINE": r"\r?\n|\Z",
    **({"FSTRING_START": r"(?i:fr?|rf)(?:'''|\"\"\"|['\"])"} if hasattr(token, "FSTRING_START") else {}),
    "STRING": rf"(?i:[rbuf]|[bf]r|r[bf])?(?:{'|'.join(_QUOTED)})",
    "NUMBER": r"(?i:0[xob][0-9a-f_]+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:e[-+]?\d[\d_]*)?j?)",
    "NAME": r"\w+",
    "OP": "|".join(map(re.escape, sorted(token.EXACT_TOKEN_TYPES, reverse=True))) + r"|[^'\"\\]",
}
_TOKEN = re.compile(
    rf"(?:[ \t\f]|\\\r?\n)*(?:{'|'.join(f'(?P<{name}>{form})' for name, form in _KINDS.items())})", re.S
)


class _FString:
    """An f-string whose end has not been reached. It is split into tokens if the host is Python 3.12 or later."""

    def __init__(self, opening: str) -> None:
        self.quote, self.is_raw = opening.lstrip("fFrR"), "r" in opening.lower()
        self.fields = []  # for each replacement field that is open, how many brackets were open outside it
        self.is_in_text = True

    def read_text(self, text: str, start: int) -> tuple[int | None, int, int]:
        """Reads literal text or a format specification.

        Gives the kind of token, its end, and the place at which to go on. The kind is None if a field comes first.
        """
        if text.startswith(self.quote, start):
            return token.FSTRING_END, start + len(self.quote), start + len(self.quote)
        place, is_in_name = start, False
        while not text.startswith(self.quote, place):
            character, following = text[place : place + 1], text[place + 1 : place + 2]
            if not character or (character == "\n" and len(self.quote) == 1 and not self.fields):
                raise SyntaxError("unterminated f-string literal", ("<string>", text.count("\n", 0, start) + 1, 0, ""))
            if character == "}" and is_in_name:
                return token.FSTRING_MIDDLE, place + 1, place + 1
            if character in "{}":
                if following == character and not self.fields:
                    return token.FSTRING_MIDDLE, place + 1, place + 2
                self.is_in_text = False
                return None if place == start and character == "{" else token.FSTRING_MIDDLE, place, place
            if not self.is_raw and text.startswith("\\N{", place):
                place, is_in_name = place + 3, True
            else:
                place += 2 if character == "\\" and following not in "{}" else 1
        return token.FSTRING_MIDDLE, place, place


def _spans(text: str) -> Iterator:
    """Yields the kind, start and end of each token, and how many brackets are open after it. It never ends."""
    strings, depth, place = [], 0, 0
    while True:
        string = strings[-1] if strings else None
        follows_text = string is not None and string.is_in_text
        while string is not None and string.is_in_text:
            start, (kind, end, place) = place, string.read_text(text, place)
            if kind is not None:
                yield kind, start, end, depth
            if kind == token.FSTRING_END:
                strings.pop()
                string, follows_text = strings[-1] if strings else None, False
        found = _TOKEN.match(text, place)
        if found is None or (depth and place == len(text)):
            raise SyntaxError(
                "unexpected EOF in multi-line statement", ("<string>", text.count("\n", 0, place) + 1, 0, "")
            )
        (start, place), word = found.span(found.lastgroup), found[found.lastgroup]
        if found.lastgroup == "FSTRING_START":
            strings.append(_FString(word))
        elif follows_text and word == "{":
            string.fields.append(depth)
        elif string is not None and string.fields and depth == string.fields[-1] + 1 and word in (":", ":=", "}"):
            place, string.is_in_text = start + 1, True
            if word == "}":
                string.fields.pop()
        depth = max(0, depth + (word in ("(", "[", "{")) - (word in (")", "]", "}")))
        yield getattr(token, found.lastgroup), start, place, depth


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
    levels, place, row, has_code = [0], 0, 1, False
    for kind, start, end, depth in _spans(text):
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
            row += word.count("\n")
            yield kind, word, first, (row, end - text.rfind("\n", 0, end) - 1), line
    yield from _indent(levels, "", row, "")
    yield token.ENDMARKER, "", (row, 0), (row, 0), ""
