"""Keeps shallow copies of the containers that are too large to look through at every submission.

Submissions share one copy for as long as the container is unchanged. Comparing the two takes time in proportion to
their size, so a long series of submissions compares them only now and then. A call may thus see a container as it was
at an earlier submission, as it would in a forked worker, but never as it became after its own.
"""

import array
import collections
import copy
import operator
import weakref
from typing import Any

import numpy as np

MAPPINGS = {dict, collections.OrderedDict, collections.defaultdict, collections.Counter}
BUFFERS = {bytearray, array.array, np.ndarray}
_FIRST_BUDGET, _BUDGET_FOR_A_SUBMISSION = 1 << 20, 16  # in items compared
_LARGEST_BUFFER = 256 << 20  # in bytes


def can_be_copied(subject: Any) -> bool:
    if type(subject) is np.ndarray:
        return not subject.dtype.hasobject and subject.nbytes <= _LARGEST_BUFFER
    return type(subject) not in BUFFERS or memoryview(subject).nbytes <= _LARGEST_BUFFER


def _are_same(now: Any, then: Any) -> bool:
    kind = type(now)
    if kind is np.ndarray:
        return bool(now.shape == then.shape and now.tobytes() == then.tobytes())
    if kind in BUFFERS:
        return bytes(now) == bytes(then)
    if kind is set:
        return bool(now == then)
    if len(now) != len(then) or not all(map(operator.is_, list(now), then)):
        return False
    return kind not in MAPPINGS or all(map(operator.is_, list(now.values()), then.values()))


class TableCopy:
    def __init__(self, subject: Any) -> None:
        self._subject, self._copy = subject, copy.copy(subject)
        self._is_array = type(subject) is np.ndarray
        self._size = subject.size if self._is_array else len(subject)
        self._budget, self._is_outdated = _FIRST_BUDGET, False

    def compare_next_time(self) -> None:
        self._budget = max(self._budget, self._size)

    def is_current(self) -> bool:
        if self._is_outdated:
            return False
        if self._budget >= self._size:
            self._budget -= self._size
            self._is_outdated = not _are_same(self._subject, self._copy)
        else:
            self._budget += _BUDGET_FOR_A_SUBMISSION
            self._is_outdated = not self._is_array and len(self._subject) != self._size
        return not self._is_outdated

    def restore(self) -> Any:
        """Gives the container as it was when it was copied, which is the container itself if it has not changed."""
        return self._subject if _are_same(self._subject, self._copy) else self._copy


class TableCopies:
    """The latest copy of each container, for as long as a snapshot holds it."""

    def __init__(self) -> None:
        self._latest: weakref.WeakValueDictionary[int, TableCopy] = weakref.WeakValueDictionary()

    def of(self, subject: Any) -> TableCopy:
        latest = self._latest.get(id(subject))
        if latest is None or not latest.is_current():
            latest = self._latest[id(subject)] = TableCopy(subject)
        return latest

    def compare_next_time(self) -> None:
        """Call this when a batch begins to gather. Capturing for it will read the whole of each container anyway."""
        for reference in self._latest.valuerefs():
            if (latest := reference()) is not None:
                latest.compare_next_time()
