"""Spares a function that is run again and again from being captured each time, which is a third of a short call.

This serves only a plain bundle of little data, since a snapshot can then tell cheaply that nothing in it has changed.
"""

import contextlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from pysnek._api.snapshots.records import TableRecords
from pysnek._api.snapshots.snapshot import Snapshot
from pysnek._serialize.capture.bundle import Bundle, BundleCache, caching_bundles

_FIRST_WAIT, _LONGEST_WAIT = 2, 64  # in calls


@dataclass
class _Series:
    """Consecutive calls with the same function, and the same classes among their inputs."""

    ids: list[int]
    kept: tuple[Snapshot, BundleCache] | None = None
    wait: int = _FIRST_WAIT  # before the next snapshot. It doubles with each that turns out to be of no use.
    plain_calls: int = 0  # in a row, since the last snapshot

    def count(self, bundle: Bundle) -> bool:
        """It accepts no bundle, since there is no snapshot."""
        self.plain_calls = self.plain_calls + 1 if bundle.is_plain else 0
        return False

    def drop_snapshot(self) -> None:
        self.kept, self.wait, self.plain_calls = None, min(2 * self.wait, _LONGEST_WAIT), 0


_latest = _Series([])


def _keeps_only_a_module_alive(function: FunctionType) -> bool:
    namespace = getattr(sys.modules.get(function.__module__), "__dict__", None)
    return function.__closure__ is None and namespace is function.__globals__


@contextlib.contextmanager
def reusing_capture(function: FunctionType, others: list[Any]) -> Iterator[None]:
    """Within this, capturing the function and the others gives the last call's bundle, if that is still right."""
    global _latest
    series, ids = _latest, [id(function), *map(id, others)]
    if series.ids != ids:
        series = _latest = _Series(ids)
    if (kept := series.kept) is not None and not kept[0].is_unchanged():
        kept = None
        series.drop_snapshot()
    if kept is not None:
        series.wait = _FIRST_WAIT
    elif series.plain_calls >= series.wait and _keeps_only_a_module_alive(function):
        snapshot = Snapshot.of(function, others, TableRecords(), has_unseen_inputs=False)
        kept = snapshot, BundleCache(snapshot.watched if snapshot.is_small else (), lambda bundle: bundle.is_plain)
    with caching_bundles(BundleCache(ids, series.count) if kept is None else kept[1]):
        yield
    if kept is not None and kept[1].last is None:
        series.drop_snapshot()
    else:
        series.kept = kept
