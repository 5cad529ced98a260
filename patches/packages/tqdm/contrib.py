"""The builtins that tqdm wraps in a bar."""

from __future__ import annotations

from _runtime import Any, Callable, Iterable, Iterator


def tenumerate(iterable: Iterable, start: int = 0, *others: Any, **settings: Any) -> Iterator:
    return enumerate(iterable, start)


def tzip(*iterables: Iterable, **settings: Any) -> Iterator:
    return zip(*iterables, strict=False)


def tmap(function: Callable, *iterables: Iterable, **settings: Any) -> Iterator:
    return map(function, *iterables)
