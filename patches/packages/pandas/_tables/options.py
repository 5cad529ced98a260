"""Refuses by name the options of pandas' methods that the stand-ins lack.

The TypeError that such a call would otherwise raise could be caught, and the task would go on to a wrong answer.
"""

from __future__ import annotations

from types import FunctionType

from _runtime import Any, Callable, Unsupported

_TAKES_MORE_ARGUMENTS, _TAKES_MORE_KEYWORDS = 4, 8  # in co_flags


def _checked(method: FunctionType, name: str) -> Callable:
    code = method.__code__
    known = frozenset(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])
    takes_any, most = code.co_flags & _TAKES_MORE_KEYWORDS, code.co_argcount

    def call(*arguments: Any, **keywords: Any) -> Any:
        if keywords and not takes_any and not known.issuperset(keywords):
            raise Unsupported(f"{name} with the keyword {min(keywords.keys() - known)!r}")
        if len(arguments) > most and not code.co_flags & _TAKES_MORE_ARGUMENTS:
            raise Unsupported(f"{name} with {len(arguments) - 1} positional arguments")
        return method(*arguments, **keywords)

    return call


def refuse_other_options(cls: type, label: str) -> None:
    for name, member in list(vars(cls).items()):
        if type(member) is FunctionType and name[0] != "_" and name not in ("get", "tolist", "items", "keys"):
            setattr(cls, name, _checked(member, f"pandas.{label}.{name}"))
