"""literal_eval(). There are no syntax trees: the text is checked to be a literal, and then evaluated."""

from __future__ import annotations

from _runtime import Any, Iterator, is_loading_module, load_module

__all__ = ["literal_eval"]


def __getattr__(name: str) -> Any:
    if is_loading_module() and not name.startswith("__"):
        return load_module("_absent").placeholder(f"ast.{name}")
    raise AttributeError(f"module 'ast' has no attribute '{name}'")


def _end_of_string(text: str, start: int) -> int:
    quote = text[start] * 3 if text.startswith(text[start] * 3, start) else text[start]
    place = start + len(quote)
    while not text.startswith(quote, place):
        place += 2 if text[place] == "\\" else 1
    return place + len(quote)


def _tokens(text: str) -> Iterator:
    """Yields the tokens of a valid expression. A string literal gives its prefix, if it has one, and then one quote."""
    place = 0
    while place < len(text):
        start, first, place = place, text[place], place + 1
        if first in "'\"":
            place = _end_of_string(text, start)
            yield '"'
        elif first == "#":
            place = text.find("\n", place) + 1 or len(text)
        elif first.isalnum() or first in "._":
            is_decimal = first in "0123456789." and text[place : place + 1] not in ("x", "X")
            while (following := text[place : place + 1]) and (
                following.isalnum() or following in "._" or is_decimal and following in "+-" and text[place - 1] in "eE"
            ):
                place += 1
            yield text[start:place]
        elif not first.isspace() and first != "\\":
            yield first


def _is_number(token: str) -> bool:
    return token.removeprefix(".")[:1].isdigit() and token.count(".") < 2


def _is_allowed(before: str, token: str, after: str) -> bool:
    if token in "+-":
        return _is_number(after) and (before in "([{,:" or _is_number(before) and after[-1] in "jJ")
    if token in "([":
        return before in "([{,:" or (before, token, after) == ("set", "(", ")")
    if token.lower() in ("b", "r", "u", "br", "rb"):
        return after == '"'
    if token == "set":
        return after == "("
    return token in ')]{},:"' or token in ("True", "False", "None", "...") or _is_number(token)


def literal_eval(node_or_string: str) -> Any:
    if isinstance(node_or_string, str):
        code = compile(node_or_string.lstrip(" \t"), "<unknown>", "eval")
        tokens = [",", *_tokens(node_or_string), ","]
        if all(_is_allowed(*tokens[index : index + 3]) for index in range(len(tokens) - 2)):
            return eval(code, {})
    raise ValueError(f"malformed node or string: {node_or_string!r}")
