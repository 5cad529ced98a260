"""The names of characters, of which the core knows only the everyday ones. The rest come from the host's database."""

import io
import itertools
import re
import tokenize
import unicodedata

_ESCAPE = re.compile(r"\\N\{([^}\n]+)\}|\\.")


def names_source() -> str:
    """The source of the table of names that patches/stdlib/unicodedata.py imports.

    Unified ideographs are left out, since their names follow from their codes.
    """
    characters = map(chr, itertools.chain(range(0x30000), range(0xE0000, 0xE0200)))
    names = {each: name for each in characters if (name := unicodedata.name(each, "")) and "CJK UNIFIED" not in name}
    listed = f"NAMES = dict(zip({''.join(names)!a}, {';'.join(names.values())!r}.split(';')))"
    return listed + "\nCHARACTERS = dict(zip(NAMES.values(), NAMES))"


def _by_code(escape: re.Match[str]) -> str:
    try:
        return f"\\U{ord(unicodedata.lookup(escape[1])):08x}"
    except (KeyError, TypeError):
        return escape[0]


def with_names_resolved(source: str) -> str:
    """Writes each named escape in a plain string as a numbered one, and pads it to keep the columns of lambdas."""
    if "\\N{" not in source:
        return source
    lines = source.split("\n")
    try:
        tokens = list(tokenize.generate_tokens(io.StringIO(source).readline))
    except (tokenize.TokenError, SyntaxError, UnicodeError):
        return source
    for kind, text, (first, start), (last, end), _ in reversed(tokens):
        if kind == tokenize.STRING and "\\N{" in text and text[0] in "'\"uU":
            numbered = _ESCAPE.sub(_by_code, text).ljust(len(text))
            lines[first - 1 : last] = [lines[first - 1][:start] + numbered + lines[last - 1][end:]]
    return "\n".join(lines)
