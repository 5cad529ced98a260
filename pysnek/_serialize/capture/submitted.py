"""Lets a pool capture a function in the background, with its data as that was when the call was submitted."""

import contextlib
import contextvars
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from pysnek._base.environment import submitted_environment
from pysnek._serialize.libraries.surroundings import Surroundings

UNBOUND: Any = object()


class Earlier(NamedTuple):
    # By the id of a module's globals, a class, a function or a cell: the values of its variables. A cell's is named "".
    variables: Mapping[int, Mapping[str, Any]]
    # By the id of a builtin container: a copy of it. By that of another object: its state (_serialize/states.py).
    contents: Mapping[int, Any]
    surroundings: Surroundings


_earlier = contextvars.ContextVar[Earlier | None]("earlier", default=None)


@contextlib.contextmanager
def capturing_with(earlier: Earlier | None) -> Iterator[None]:
    token = _earlier.set(earlier)
    other_token = submitted_environment.set(None if earlier is None else earlier.surroundings.environment)
    try:
        yield
    finally:
        _earlier.reset(token)
        submitted_environment.reset(other_token)


def as_submitted(holder: object, name: str, current: Any) -> Any:
    """The value that a variable had when the call was submitted. Both it and `current` may be UNBOUND."""
    earlier = _earlier.get()
    return current if earlier is None else earlier.variables.get(id(holder), {}).get(name, current)


def contents_as_submitted() -> Mapping[int, Any]:
    earlier = _earlier.get()
    return {} if earlier is None else earlier.contents


def surroundings_as_submitted() -> Surroundings | None:
    earlier = _earlier.get()
    return None if earlier is None else earlier.surroundings
