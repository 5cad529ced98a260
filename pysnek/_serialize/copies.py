"""Copies inputs as they are read: a generator may yield one buffer many times, and a caller may change what it gave."""

import datetime
import decimal
import fractions
import io
import itertools
import operator
import pathlib
import pickle
import re
import sys
import uuid
from collections.abc import Iterable, Iterator, Sized
from types import BuiltinFunctionType
from typing import Any, NoReturn

import numpy as np

from pysnek import _core
from pysnek._base.shared import Treatment
from pysnek._serialize.capture.bundle import is_definition_class
from pysnek._serialize.capture.instances import has_only_attributes
from pysnek._serialize.libraries.names import library_name

_TIMES = datetime.date, datetime.time, datetime.timedelta, datetime.tzinfo, np.datetime64
_NUMBERS = complex, decimal.Decimal, fractions.Fraction, np.number, np.bool_
IMMUTABLE = (*_TIMES, *_NUMBERS, np.character, range, re.Pattern, uuid.UUID, pathlib.PurePath, BuiltinFunctionType)
ATOMS = {int, float, str, bytes, bool, type(None)}

_CONTAINERS: list[Iterable[Any]] = [[], (), "", b"", range(0), set(), {}, {}.values(), {}.items()]
_PASSIVE_ITERATORS: set[type] = {type(iter(container)) for container in _CONTAINERS}
_PASSIVE_ITERATORS |= {itertools.repeat, itertools.product, itertools.combinations, itertools.permutations}
_BYTES_WORTH_A_RECORD = 1 << 12


def is_passive(iterable: Any) -> bool:
    """Whether reading it runs no code of the caller's, so that no item can change as the next is read."""
    if (cls := type(iterable)) in (zip, enumerate):
        return all(is_passive(part) for part in iterable.__reduce__()[1] if type(part) is not int)
    return cls in _PASSIVE_ITERATORS or (cls.__module__ == "builtins" and isinstance(iterable, Sized))


def treatment_by_layout(cls: type) -> int:
    """For a class whose instances are not shared: whether the core can read them by itself, and how."""
    if issubclass(cls, tuple) and not cls.__dictoffset__:
        return Treatment.NAMED_TUPLE
    return Treatment.PLAIN_INSTANCE if has_only_attributes(cls) else Treatment.UNKNOWN


class Treatments(dict[type, int]):
    """How the instances of each class are copied."""

    def __missing__(self, cls: type) -> int:
        # A copy's __del__ would let go of what the original still needs.
        if is_definition_class(cls) or issubclass(cls, IMMUTABLE) or hasattr(cls, "__del__"):
            self[cls] = Treatment.SHARED
        else:
            self[cls] = treatment_by_layout(cls)
        return self[cls]


def _shared(number: int) -> NoReturn:
    """Stands in a pickle for an object that is not copied. _Unpickler gives the object in its place."""
    raise AssertionError


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, treatments: Treatments) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._treatments, self.shared = treatments, list[object]()

    def reducer_override(self, subject: object) -> Any:
        if subject is _shared:
            return NotImplemented
        if self._treatments[type(subject)] != Treatment.SHARED and (
            type(subject) is np.ndarray or not library_name(subject)
        ):
            return NotImplemented
        self.shared.append(subject)
        return _shared, (len(self.shared) - 1,)


class _Unpickler(pickle.Unpickler):
    def __init__(self, data: bytes, shared: list[object]) -> None:
        super().__init__(io.BytesIO(data))
        self._shared = shared

    def find_class(self, module: str, name: str) -> Any:
        return self._shared.__getitem__ if module == __name__ else super().find_class(module, name)


class _Record:
    """Tells whether some objects are unchanged, in a small part of the time that pickling them again takes."""

    def __init__(self, roots: list[Any], treatments: Treatments) -> None:
        self._roots, self._originals, self._copies = roots, list[Any](), dict[int, Any]()
        left, _ = _core.record_containers(roots, self._copies, self._originals, treatments, sys.maxsize, sys.maxsize)
        is_whole = all(isinstance(each, type) for each in left)
        self._index = _core.index_copies(self._originals, self._copies) if is_whole else None

    def matches(self, roots: list[Any]) -> bool:
        are_same = len(roots) == len(self._roots) and all(map(operator.is_, roots, self._roots))
        return are_same and self._index is not None and _core.match_index(self._index)


class Copier:
    """Copies inputs, with the core if they are small and with pickle otherwise.

    Consecutive inputs that hold the same large table share one copy of it.
    """

    def __init__(self) -> None:
        self.treatments = Treatments()
        self._last: tuple[bytes, list[object], list[Any]] = b"", [], []
        self._record: _Record | None = None  # of the originals of the last copy, once it has served twice

    def each(self, iterable: Iterable[Any]) -> list[Any]:
        if not is_passive(iterable):
            return _core.copy_each(iterable, self.treatments, self._copy_any)
        # Nothing changes meanwhile, so the large inputs are copied together, and share what their originals do.
        large: list[Any] = []

        def put_off(value: Any) -> object:
            large.append(value)
            return large

        copies = _core.copy_each(iterable, self.treatments, put_off)
        if not large:
            return copies
        made = self.together(large)
        each_made = iter(map(self._copy_any, large) if made is large else made)
        return [next(each_made) if copy is large else copy for copy in copies]

    def one(self, value: Any) -> Any:
        return _core.copy_one(value, self.treatments, self._copy_any)

    def lazily(self, iterable: Iterable[Any]) -> Iterator[Any]:
        return map(_core.copy_one, iterable, itertools.repeat(self.treatments), itertools.repeat(self._copy_any))

    def _copy_any(self, value: Any) -> Any:
        if type(value) is tuple:
            copies = iter(self.together([item for item in value if type(item) not in ATOMS]))
            return tuple([item if type(item) in ATOMS else next(copies) for item in value])
        return self.together([value])[0]

    def together(self, values: list[Any]) -> list[Any]:
        """Copies that share what the originals do, or the same list if it cannot be pickled.

        If a value cannot travel either, its task fails with the reason.
        """
        last_data, last_shared, copies = self._last
        if self._record is not None and self._record.matches(values):
            return copies
        pickler = _Pickler(file := io.BytesIO(), self.treatments)
        try:
            pickler.dump(values)
            if (data := file.getvalue()) != last_data or list(map(id, pickler.shared)) != list(map(id, last_shared)):
                copies = _Unpickler(data, pickler.shared).load()
                self._last, self._record = (data, pickler.shared, copies), None
            elif self._record is None and len(data) >= _BYTES_WORTH_A_RECORD:
                self._record = _Record(values, self.treatments)
        except Exception:
            return values
        return copies
