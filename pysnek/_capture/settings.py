"""The settings of the standard library that the caller has changed, and that a forked process would inherit."""

import sys
from collections.abc import Iterator
from typing import Any

# The module, the function that reads the setting, the one that changes it, and its default.
_PLAIN_SETTINGS = (
    ("sys", "get_int_max_str_digits", "set_int_max_str_digits", 4300),
    ("csv", "field_size_limit", "field_size_limit", 131072),
    ("calendar", "firstweekday", "setfirstweekday", 0),
)
_USUAL_RECURSION_LIMIT = 1000


def _changed_context(decimal: Any) -> Any:
    context = decimal.getcontext().copy()
    context.clear_flags()
    traps = [decimal.DivisionByZero, decimal.InvalidOperation, decimal.Overflow]
    usual = decimal.Context(28, decimal.ROUND_HALF_EVEN, -999999, 999999, 1, 0, [], traps)
    return None if context.__reduce__() == usual.__reduce__() else context


def changed_settings() -> Iterator[tuple[str, str, object]]:
    """For each, a module, the function of it that makes the change, and its argument."""
    if sys.getrecursionlimit() > _USUAL_RECURSION_LIMIT:
        yield "sys", "setrecursionlimit", sys.getrecursionlimit()
    for module, reader, writer, default in _PLAIN_SETTINGS:
        # The caller may have a module of its own by that name, or none loaded.
        if (read := getattr(sys.modules.get(module), reader, None)) and (value := read()) != default:
            yield module, writer, value
    if hasattr(decimal := sys.modules.get("decimal"), "getcontext") and (context := _changed_context(decimal)):
        yield "decimal", "setcontext", context
