"""Compiles the pattern in a result, unless CPython would take too long over it."""

import functools
import importlib
import re
from typing import Any

_ALWAYS_QUICK, _LONGEST = 100, 200_000  # characters; the parser is quadratic in places
# CPython's compiler goes through each character of a range below this code, and a set costs as much as some hundreds of
# characters.
_END_OF_VISITED, _COST_OF_A_SET, _MAX_COST = 1 << 16, 300, 5_000_000


def _cost_of_sets(text: str | bytes, flags: int) -> int:
    parser = importlib.import_module("re._parser")
    cost, waiting = 0, [parser.parse(text, flags)]
    while waiting:
        node = waiting.pop()
        if type(node) is tuple and node and node[0] is parser.RANGE:
            cost += max(0, min(node[1][1], _END_OF_VISITED) - node[1][0])
        elif node is parser.IN:
            cost += _COST_OF_A_SET
        elif isinstance(node, tuple | list | parser.SubPattern):
            waiting += node
    return cost


@functools.lru_cache(maxsize=256, typed=True)
def compile_pattern(text: Any, flags: int) -> re.Pattern[Any]:
    flags &= ~re.DEBUG
    if len(text) > _LONGEST or (len(text) > _ALWAYS_QUICK and _cost_of_sets(text, flags) > _MAX_COST):
        raise ValueError("a pattern would take too long to compile; return its text instead")
    return re.compile(text, flags)
