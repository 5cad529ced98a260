"""The flags of regular expressions."""

from __future__ import annotations

import enum

from _runtime import (
    REGEX_ASCII,
    REGEX_DOTALL,
    REGEX_IGNORECASE,
    REGEX_LOCALE,
    REGEX_MULTILINE,
    REGEX_UNICODE,
    REGEX_VERBOSE,
)


def spell(value: int, order: list[str]) -> str:
    words = [f"re.{name}" for name in order if value & BITS[name]]
    unknown = value & ~sum(BITS.values())
    return "|".join([*words, hex(unknown)] if unknown else words)


class RegexFlag(enum.IntFlag, boundary=enum.KEEP):
    __module__ = "re"

    NOFLAG = 0
    ASCII = A = REGEX_ASCII
    IGNORECASE = I = REGEX_IGNORECASE  # noqa: E741
    LOCALE = L = REGEX_LOCALE
    UNICODE = U = REGEX_UNICODE
    MULTILINE = M = REGEX_MULTILINE
    DOTALL = S = REGEX_DOTALL
    VERBOSE = X = REGEX_VERBOSE
    TEMPLATE = T = 1
    DEBUG = 128

    def __repr__(self) -> str:
        if self._name_ is None:
            return f"re.RegexFlag({self._value_})"
        return spell(self._value_, list(BITS)) or "re.NOFLAG"

    __str__ = __repr__


# The value of each flag, in the order in which a repr lists them.
BITS = {flag._name_: flag._value_ for flag in RegexFlag}
