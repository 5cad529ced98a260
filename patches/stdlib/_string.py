"""The parsers of str.format(), for string.Formatter."""

from __future__ import annotations

from _runtime import parse_format, split_field_name


def formatter_parser(template: str, /) -> object:
    return iter(parse_format(template))


def formatter_field_name_split(name: str, /) -> tuple:
    first, accessors = split_field_name(name)
    return first, iter(accessors)
