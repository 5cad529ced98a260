"""The table of forms, by opcode."""

import collections
from collections.abc import Callable

from pysnek._jit.emitting.step import Translator

FORMS: dict[str, list[Translator]] = collections.defaultdict(list)


def form(*opcodes: str) -> Callable[[Translator], Translator]:
    def add(translate: Translator) -> Translator:
        for opcode in opcodes:
            FORMS[opcode].append(translate)
        return translate

    return add
