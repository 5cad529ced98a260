"""The flags of regular expressions."""

from __future__ import annotations

import enum

# In the order in which a repr lists them.
BITS = {"ASCII": 256, "IGNORECASE": 2, "LOCALE": 4, "UNICODE": 32, "MULTILINE": 8, "DOTALL": 16, "VERBOSE": 64}
BITS |= {"TEMPLATE": 1, "DEBUG": 128}


def spell(value: int, order: list[str]) -> str:
    words = [f"re.{name}" for name in order if value & BITS[name]]
    unknown = value & ~sum(BITS.values())
    return "|".join([*words, hex(unknown)] if unknown else words)


class RegexFlag(enum.IntFlag, boundary=enum.KEEP):
    __module__ = "re"

    NOFLAG = 0
    ASCII = A = 256
    IGNORECASE = I = 2  # noqa: E741
    LOCALE = L = 4
    UNICODE = U = 32
    MULTILINE = M = 8
    DOTALL = S = 16
    VERBOSE = X = 64
    TEMPLATE = T = 1
    DEBUG = 128

    def __repr__(self) -> str:
        if self._name_ is None:
            return f"re.RegexFlag({self._value_})"
        return spell(self._value_, list(BITS)) or "re.NOFLAG"

    __str__ = __repr__
