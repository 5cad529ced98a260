"""A weak set that one thread may read while another adds to it, which weakref.WeakSet does not allow."""

import weakref
from collections.abc import Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


class LiveObjects(Generic[T]):
    def __init__(self) -> None:
        self._by_id: weakref.WeakValueDictionary[int, T] = weakref.WeakValueDictionary()

    def add(self, member: T) -> None:
        self._by_id[id(member)] = member

    def __iter__(self) -> Iterator[T]:
        return (member for reference in self._by_id.valuerefs() if (member := reference()) is not None)
