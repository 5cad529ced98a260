"""Records what the caller's objects hold, at any depth, so that they can be captured later as they are now.

Submissions share the record of a large table for as long as the table is unchanged. Comparing the two takes time in
proportion to their size, so a burst of submissions compares them only now and then. A call may thus see a table as it
was at an earlier submission, as it would in a forked worker, but never as it became after its own.
The same goes for the caller's environment variables and settings of libraries.
"""

import functools
import sys
import weakref
from time import perf_counter
from types import BuiltinMethodType, MethodType
from typing import Any

from pysnek import _core
from pysnek._base.shared import Treatment
from pysnek._serialize.capture.bundle import is_definition_class
from pysnek._serialize.capture.packer import CONTAINERS
from pysnek._serialize.libraries.names import MODULE_GENERATOR
from pysnek._serialize.libraries.surroundings import Surroundings
from pysnek._serialize.states import States, parts_of

# All of these are in items compared.
_FIRST_BUDGET, _BUDGET_FOR_A_SUBMISSION, _ITEMS_FOR_A_STATE = 1 << 22, 64, 64
_ITEMS_READ_AGAIN = 1 << 16
_ITEMS_A_SECOND = 5e7  # A comparison is somewhat faster than this.
_MAX_TABLES = 16  # that get a record each. Any more share one.

# These only lead to other objects, through the attributes that are named below.
_WRAPPERS = {MethodType, BuiltinMethodType, functools.partial, staticmethod, classmethod, property}
_WRAPPERS |= {functools.cached_property, type(functools.cache(abs))}
_WRAPPED = "__wrapped__", "__func__", "__self__", "fget", "fset", "func", "args", "keywords"


class Record:
    """Shallow copies of containers, and the states of other objects. It keeps the objects alive, so ids stay valid."""

    def __init__(self, states: States, largest: int = sys.maxsize, room: int = sys.maxsize) -> None:
        """It takes no object of more than `largest` items, and `room` items in all."""
        self._reader, self._largest, self._room = states, largest, room
        self._originals: list[object] = []
        self._others: dict[int, object] = {}  # by id, the objects that the core has left to this class
        self._copies: dict[int, Any] = {}  # by id
        self._states: dict[int, tuple[object, Any]] = {}  # by id, with the object
        self.is_complete = True  # false if the state of some object could not be read

    def __contains__(self, subject: object) -> bool:
        return id(subject) in self._copies or id(subject) in self._states

    def make_room(self, items: int) -> None:
        self._room += items

    def add(self, roots: list[Any]) -> tuple[list[Any], list[Any]]:
        """Records what the roots reach. Gives the definitions that it met, and the objects that it had no room for."""
        definitions, too_large = [], []
        while roots:
            others, self._room = _core.record_containers(
                roots, self._copies, self._originals, self._reader, self._largest, self._room
            )
            roots = []
            for subject in others:
                if id(subject) in self._others or subject is MODULE_GENERATOR:  # Tasks have their own.
                    continue
                self._others[id(subject)], cls = subject, type(subject)
                if cls in _WRAPPERS:
                    roots += [getattr(subject, name, None) for name in _WRAPPED]
                elif is_definition_class(cls):
                    definitions.append(subject)
                elif (
                    cls in CONTAINERS or self._reader[cls] == Treatment.PLAIN_INSTANCE or not self._add(subject, roots)
                ):
                    too_large.append(subject)
        return definitions, too_large

    def _add(self, subject: object, parts: list[Any]) -> bool:
        """Records an object's state and lists its parts. Gives False if there is no room for it."""
        length = self._reader.length(subject)
        if length > self._largest or length + _ITEMS_FOR_A_STATE > self._room:
            return False
        if (state := self._reader.read(subject)) is not None:
            self._states[id(subject)] = subject, state
            self._room -= _ITEMS_FOR_A_STATE + length
            parts += parts_of(state)
        else:
            self.is_complete = False
        return True

    def is_current(self) -> bool:
        if self._copies and not self._are_copies_current():
            return False
        return not self._states or all(self._reader.is_current(*entry) for entry in self._states.values())

    def _are_copies_current(self) -> bool:
        return _core.match_copies(self._originals, self._copies)

    def agrees_with(self, other: "Record") -> bool:
        common = self._copies.keys() & other._copies.keys()
        if not _core.match_copies([self._copies[key] for key in common], {key: other._copies[key] for key in common}):
            return False
        common = self._states.keys() & other._states.keys()
        return all(self._reader.are_equal(self._states[key][1], other._states[key][1]) for key in common)

    def equals(self, other: "Record") -> bool:
        if self._states.keys() != other._states.keys() or not self.agrees_with(other):
            return False
        if self._copies.keys() == other._copies.keys():
            return True
        # Each reading of a state makes new containers, so those are compared by what they held.
        if self._has_more_than(other) or other._has_more_than(self):
            return False
        # One that yet another reading meets is not of that kind, but is the caller's own and has replaced another.
        again = Record(self._reader, self._largest, _ITEMS_READ_AGAIN)
        again.add([subject for subject, _ in self._states.values()])
        if not again._copies.keys().isdisjoint(self._copies.keys() ^ other._copies.keys()):
            return False
        own, others = self.restore({}), other.restore({})
        return all(self._reader.are_equal(own[key], others[key]) for key in self._states)

    def _has_more_than(self, other: "Record") -> bool:
        """Whether it has a copy that the other lacks, besides those of the containers that make up its states."""
        extra, parts = self._copies.keys() - other._copies.keys(), [state for _, state in self._states.values()]
        while parts:
            if type(part := parts.pop()) in (tuple, list, dict) and id(part) in extra:
                extra.remove(id(part))
                parts += self._copies[id(part)].values() if type(part) is dict else self._copies[id(part)]
        return bool(extra)

    def update(self, other: "Record") -> None:
        """Takes in the other's copies and states. After this, the record serves only for restoring."""
        self._originals.append(other)
        self._copies.update(other._copies)
        self._states.update(other._states)

    def restore(self, known: dict[int, Any]) -> dict[int, Any]:
        """Gives the contents for an Earlier. They are always copies, since the caller may be changing the originals."""
        if not (self._copies or self._states):
            return known
        contents = _core.restore_containers(self._copies, known)
        for key, (_, state) in self._states.items():
            contents.setdefault(key, contents.get(id(state), state))
        return contents


class OccasionalCheck:
    """Checks whether something large has changed: each time at first, and later only as often as a budget allows.

    It always checks if that takes less time than the caller has spent since it last asked.
    """

    size: int
    _budget, _is_outdated, _last_asked = _FIRST_BUDGET, False, 0.0

    def is_current(self) -> bool:
        raise NotImplementedError

    def compare_next_time(self) -> None:
        self._budget = max(self._budget, self.size)

    def seems_current(self) -> bool:
        now = perf_counter()
        if self._budget < self.size and (now - self._last_asked) * _ITEMS_A_SECOND < self.size:
            self._budget += _BUDGET_FOR_A_SUBMISSION
        elif not self._is_outdated:
            self._budget = max(self._budget - self.size, 0)
            self._is_outdated, now = not self.is_current(), perf_counter()
        self._last_asked = now
        return not self._is_outdated


class SurroundingsRecord(Surroundings, OccasionalCheck):
    pass


class TableRecord(Record, OccasionalCheck):
    """The record of objects that are too large to look through at every submission."""

    def __init__(self, states: States, roots: list[Any]) -> None:
        super().__init__(states)
        self.definitions, self.size = self.add(roots)[0], sys.maxsize - self._room
        self._lengths = [(root, states.length(root)) for root in roots[:_MAX_TABLES]]

    @functools.cached_property
    def _index(self) -> object:
        return _core.index_copies(self._originals, self._copies)

    def _are_copies_current(self) -> bool:
        return _core.match_index(self._index)

    def seems_current(self) -> bool:
        for root, length in self._lengths:
            if self._reader.length(root) != length:
                self._is_outdated = True
        return super().seems_current()


class TableRecords:
    """The latest record of each large object, for as long as a snapshot holds it or the last batch has used it."""

    def __init__(self) -> None:
        self.states = States()
        self._latest: weakref.WeakValueDictionary[int, TableRecord] = weakref.WeakValueDictionary()  # by a root's id
        self._recent: list[weakref.ref[TableRecord]] = []
        self._of_namespaces: weakref.WeakValueDictionary[int, TableRecord] = weakref.WeakValueDictionary()
        self._surroundings: SurroundingsRecord | None = None
        self._restored = tuple[TableRecord, ...](), Record(self.states), dict[int, Any]()

    def _make(self, roots: list[Any]) -> TableRecord:
        record = TableRecord(self.states, roots)
        self._latest.update(dict.fromkeys(map(id, roots), record))
        self._recent = [weakref.ref(record), *self._recent[:_MAX_TABLES]]
        return record

    def _find(self, subject: object) -> TableRecord | None:
        candidates = self._latest.get(id(subject)), *[reference() for reference in self._recent]
        return next((record for record in candidates if record is not None and subject in record), None)

    def of(self, subjects: list[Any], must_compare: bool) -> list[TableRecord]:
        """Gives records that cover these objects."""
        records, usable, rest = list[TableRecord](), dict[TableRecord, bool](), []
        for subject in subjects:
            if any(subject in record for record in records[:_MAX_TABLES]):
                continue
            if (record := self._find(subject)) is not None and record not in usable:
                if must_compare:
                    record.compare_next_time()
                usable[record] = record.seems_current()
                records += [record] if usable[record] else []
            if record is None or not usable[record]:
                if len(records) < _MAX_TABLES:
                    records.append(self._make([subject]))
                else:
                    rest.append(subject)
        return [*records, self._make(rest)] if rest else records

    def of_namespace(self, namespace: dict[str, Any]) -> TableRecord:
        """A record of all the data in a namespace. It is made once for a batch, and never compared."""
        if (record := self._of_namespaces.get(id(namespace))) is None:
            values = [value for name, value in namespace.copy().items() if not str(name).startswith("__")]
            record = self._of_namespaces[id(namespace)] = TableRecord(self.states, values)
        return record

    def surroundings(self, packages: set[str]) -> SurroundingsRecord:
        if (record := self._surroundings) is None or not record.seems_current():
            record = self._surroundings = SurroundingsRecord()
        record.include(packages)
        return record

    def _merged(self, *records: Record) -> Record:
        merged = Record(self.states)
        for record in records:
            merged.update(record)
        return merged

    def restore(self, tables: tuple[TableRecord, ...], small: Record) -> dict[int, Any]:
        """Restores these records together. A later one takes precedence. The work for the tables is kept for reuse."""
        if not tables:
            return small.restore({})
        if (restored := self._restored)[0] != tables:
            merged = self._merged(*tables)
            restored = self._restored = tables, merged, merged.restore({})
        _, merged, contents = restored
        return small.restore(contents) if small.agrees_with(merged) else self._merged(merged, small).restore({})

    def compare_next_time(self) -> None:
        """Call this when a batch begins to gather. Capturing for it will read the whole of each table anyway."""
        if self._surroundings is not None:
            self._surroundings.compare_next_time()
        self._of_namespaces.clear()
        for reference in self._latest.valuerefs():
            if (latest := reference()) is not None:
                latest.compare_next_time()
