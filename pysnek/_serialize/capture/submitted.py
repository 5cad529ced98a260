"""Lets a pool capture a function in the background, with its variables as they were when the call was submitted."""

import contextlib
import contextvars
from collections.abc import Iterator, Mapping
from typing import Any

UNBOUND: Any = object()

# By the id of a module's globals, a class or a cell: the earlier values of its variables. A cell has one, named "".
Earlier = Mapping[int, Mapping[str, Any]]

_earlier = contextvars.ContextVar[Earlier | None]("earlier", default=None)


@contextlib.contextmanager
def capturing_with(earlier: Earlier | None) -> Iterator[None]:
    token = _earlier.set(earlier)
    try:
        yield
    finally:
        _earlier.reset(token)


def as_submitted(holder: object, name: str, current: Any) -> Any:
    """The value that a variable had when the call was submitted. Both it and `current` may be UNBOUND."""
    earlier = _earlier.get()
    return current if earlier is None else earlier.get(id(holder), {}).get(name, current)
