"""Adapters that turn a task's input into the arguments of the caller's function.

The host loads this file too, so that it can refer to them.
"""

from __future__ import annotations

from collections.abc import Callable


def call(function: Callable, arguments: tuple, keywords: dict) -> object:
    return function(*arguments, **keywords)


def call_with_more(function: Callable, arguments: tuple, keywords: dict, value: object) -> object:
    return function(value, *arguments, **keywords)


def call_converted(function: Callable, convert: Callable, value: object) -> object:
    return function(convert(value))


def call_with_record(function: Callable, names: tuple, converters: tuple, values: tuple) -> object:
    return function(dict(zip(names, converted(converters, values) if converters else values, strict=True)))


def converted(converters: tuple, values: tuple) -> list:
    """Applies converters to a row's values. Each converter is a pair of a column's index and a function."""
    values = list(values)
    for place, convert in converters:
        values[place] = convert(values[place])
    return values


def or_else(missing: object, value: object) -> object:
    return missing if value is None else value


def after_ticks(epoch: object, tick: object, missing: object, count: int | None) -> object:
    return missing if count is None else epoch + tick * count


def call_with_varying(
    function: Callable, arguments: tuple, keywords: dict, places: tuple, /, *values: object
) -> object:
    """The values replace the arguments at these places, each of which is an index or a keyword."""
    arguments, keywords = list(arguments), keywords.copy()
    for place, value in zip(places, values, strict=True):
        (arguments if type(place) is int else keywords)[place] = value
    return function(*arguments, **keywords)
