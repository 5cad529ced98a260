"""Splits a list of calls into what they have in common, which is captured once, and an input for each task."""

import functools
from collections.abc import Callable, Hashable, Sequence
from types import MethodType
from typing import Any

from pysnek._base import shared_modules
from pysnek._serialize.copies import ATOMS

Call = tuple[Callable[..., Any], tuple[Any, ...], dict[str, Any]]
_LONGEST_REPEATED_TEXT = 1000


def callable_key(function: object) -> Hashable:
    """The same for two callables that do the same. Reading a method makes a new object each time."""
    return (id(function.__func__), id(function.__self__)) if type(function) is MethodType else id(function)


def _is_small_atom(value: Any) -> bool:
    return len(value) <= _LONGEST_REPEATED_TEXT if type(value) in (str, bytes) else type(value) in ATOMS


def _is_only_a_value(value: Any) -> bool:
    """Whether its identity cannot matter, as it would if it were an item of another argument."""
    return type(value) in ATOMS or (type(value) is tuple and ATOMS.issuperset(map(type, value)))


def _have_one_form(calls: Sequence[Call]) -> bool:
    first, count, names = calls[0][0], len(calls[0][1]), list(calls[0][2])
    return all(
        (function is first or callable_key(function) == callable_key(first))
        and len(arguments) == count
        and list(keywords) == names
        for function, arguments, keywords in calls
    )


def _varying_columns(calls: Sequence[Call]) -> dict[int | str, Sequence[Any]]:
    """The values of each argument, by its index or its keyword, except for large ones that every call has."""
    columns: dict[int | str, Sequence[Any]] = dict(enumerate(zip(*[call[1] for call in calls], strict=True)))
    columns |= {name: [call[2][name] for call in calls] for name in calls[0][2]}
    varying = {
        place: column
        for place, column in columns.items()
        if _is_small_atom(column[0]) or any(value is not column[0] for value in column)
    }
    if len(varying) < len(columns) and all(all(map(_is_only_a_value, column)) for column in varying.values()):
        return varying
    return columns


def split_calls(calls: list[Call]) -> tuple[Callable[..., Any], list[Any]]:
    """Gives a function, and for each call the arguments with which that function makes the call."""
    if not _have_one_form(calls):
        return shared_modules.calls().call, calls
    (function, arguments, keywords), varying = calls[0], _varying_columns(calls)
    if len(calls) == 1 or (not keywords and len(varying) == len(arguments)):
        return (shared_modules.calls().call, calls) if keywords else (function, [call[1] for call in calls])
    fixed = tuple(None if place in varying else value for place, value in enumerate(arguments))
    named = {name: None if name in varying else value for name, value in keywords.items()}
    caller = functools.partial(shared_modules.calls().call_with_varying, function, fixed, named, tuple(varying))
    return caller, list(zip(*varying.values(), strict=True)) if varying else [()] * len(calls)
