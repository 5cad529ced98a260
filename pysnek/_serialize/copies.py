"""Copies inputs as they are read: a generator may yield one buffer many times, and a caller may change what it gave."""

import datetime
import decimal
import fractions
import io
import itertools
import pathlib
import pickle
import re
import uuid
from collections.abc import Iterable, Iterator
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


class Copier:
    """Copies inputs, with the core if they are small and with pickle otherwise.

    Consecutive inputs that hold the same large table share one copy of it.
    """

    def __init__(self) -> None:
        self.treatments = Treatments()
        self._last: tuple[bytes, list[object], Any] = b"", [], None

    def each(self, iterable: Iterable[Any]) -> list[Any]:
        return _core.copy_each(iterable, self.treatments, self._copy_any)

    def one(self, value: Any) -> Any:
        return _core.copy_one(value, self.treatments, self._copy_any)

    def lazily(self, iterable: Iterable[Any]) -> Iterator[Any]:
        return map(_core.copy_one, iterable, itertools.repeat(self.treatments), itertools.repeat(self._copy_any))

    def _copy_any(self, value: Any) -> Any:
        if type(value) is tuple:
            copies = iter(self._by_pickle([item for item in value if type(item) not in ATOMS]))
            return tuple([item if type(item) in ATOMS else next(copies) for item in value])
        return self._by_pickle(value)

    def _by_pickle(self, value: Any) -> Any:
        """What cannot be pickled is left as it is. If it cannot travel either, its task fails with the reason."""
        pickler = _Pickler(file := io.BytesIO(), self.treatments)
        try:
            pickler.dump(value)
            data, (last_data, last_shared, copy) = file.getvalue(), self._last
            if data != last_data or list(map(id, pickler.shared)) != list(map(id, last_shared)):
                copy = _Unpickler(data, pickler.shared).load()
                self._last = data, pickler.shared, copy
        except Exception:
            return value
        return copy
