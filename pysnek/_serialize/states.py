"""Reads the state of an object that is no builtin container, in the form in which it can be packed later.

| state    | of                                                                          |
|----------|-----------------------------------------------------------------------------|
| a dict   | A plain instance: its attributes. The core reads these.                     |
| a list   | Any other instance that is packed as it is: its attributes and its payload. |
| a list   | A random generator: its attributes and its GeneratorState.                  |
| a tuple  | An object that is rebuilt by a call: its recipe, as from __reduce__().      |
| its copy | A NumPy array, a pandas Series or DataFrame, or a file in memory.           |
"""

import array
import collections
import copy
import functools
import io
import operator
import random
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from pysnek._base.shared import Treatment
from pysnek._serialize.capture.bundle import is_definition_class
from pysnek._serialize.capture.generators import GeneratorState, read_generator
from pysnek._serialize.capture.instances import (
    follows_own_recipe,
    form_of,
    own_recipe,
    payload_of,
    standard_recipe,
    state_of,
)
from pysnek._serialize.capture.numpy_generators import is_bit_generator_class
from pysnek._serialize.capture.numpy_values import LARGEST_ARRAY
from pysnek._serialize.capture.packer import CONTAINERS
from pysnek._serialize.capture.pandas_values import is_of_pandas
from pysnek._serialize.copies import ATOMS, IMMUTABLE, treatment_by_layout
from pysnek._serialize.libraries.changes import TOOLS

_FILES = io.StringIO, io.BytesIO
_SIZED: tuple[Any, ...] = (*CONTAINERS, collections.deque, array.array)
_DEEPEST_COMPARISON = 8

Reader = Callable[[Any], Any]


def _is_table(cls: type) -> bool:
    return cls.__name__ in ("Series", "DataFrame") and is_of_pandas(cls)


def is_skipped(cls: type) -> bool:
    """Whether the states of its instances are never read, though they may change."""
    is_of_a_tool = str(cls.__module__).partition(".")[0] in TOOLS
    return issubclass(cls, random.SystemRandom) or is_of_a_tool or (is_of_pandas(cls) and not _is_table(cls))


def _listed(recipe: tuple[Any, ...]) -> tuple[Any, ...]:
    """A recipe's items and pairs come as iterators, which would read the object only later."""
    return tuple([list(part) if place in (3, 4) and part is not None else part for place, part in enumerate(recipe)])


def _read_form(base: type, slots: dict[str, Any], subject: object) -> list[Any]:
    return [state_of(subject, slots), payload_of(subject, base)]


def _read_generator(slots: dict[str, Any], generator: object) -> list[Any]:
    return [state_of(generator, slots), read_generator(generator)]


def _read_own_recipe(otherwise: Reader, subject: object) -> Any:
    recipe = own_recipe(subject)
    return otherwise(subject) if recipe is None else _listed(recipe)


def _reader_for(cls: type) -> Reader:
    if issubclass(cls, np.ndarray):
        return lambda table: table.copy() if table.nbytes <= LARGEST_ARRAY else None
    if cls in _FILES or _is_table(cls):
        return copy.copy if cls in _FILES else operator.methodcaller("copy")
    if is_bit_generator_class(cls):
        return functools.partial(_read_generator, {})
    form = form_of(cls)
    reader: Reader = functools.partial(_read_form, *form) if form else lambda subject: _listed(standard_recipe(subject))
    if form and form[0] is random.Random:
        reader = functools.partial(_read_generator, form[1])
    return functools.partial(_read_own_recipe, reader) if follows_own_recipe(cls) else reader


def parts_of(state: Any) -> list[Any]:
    if type(state) in CONTAINERS:
        return [state]
    return list(state.flat) if isinstance(state, np.ndarray) and state.dtype.kind == "O" else []


def _names_of(table: Any) -> str:
    """What equals() leaves out."""
    return repr([table.name if table.ndim == 1 else None, *(axis.names for axis in table.axes)])


def _are_equal_arrays(now: Any, then: Any) -> bool:
    if now.shape != then.shape or now.dtype != then.dtype:
        return False
    if type(now) is np.ndarray and now.dtype.kind in "biuf" and now.itemsize <= 8:
        return np.array_equal(now.view(f"u{now.itemsize}"), then.view(f"u{now.itemsize}"))
    return bool(now.tobytes() == then.tobytes())


class States(dict[type, int]):
    """Reads and compares states. As a dict, it gives the core the Treatment of each class."""

    def __init__(self) -> None:
        self._reader_for = functools.cache(_reader_for)

    def __missing__(self, cls: type) -> int:
        if is_definition_class(cls) or cls is type(len):
            self[cls] = Treatment.UNKNOWN
        elif is_skipped(cls) or issubclass(cls, IMMUTABLE):
            self[cls] = Treatment.SHARED
        else:
            self[cls] = treatment_by_layout(cls)
        return self[cls]

    def read(self, subject: object) -> Any:
        """Gives None for an object that cannot be read. Capturing reports that, if the call needs the object."""
        try:
            return self._reader_for(type(subject))(subject)  # type: ignore[arg-type]
        except Exception:
            return None

    @staticmethod
    def length(subject: Any) -> int:
        """How many items the object holds directly, as far as that can be told without running any of its code."""
        cls = type(subject)
        if cls in CONTAINERS:
            return len(subject)
        if issubclass(cls, np.ndarray) or _is_table(cls):
            return int(subject.size)
        if cls in _FILES:
            return sys.getsizeof(subject) // 8
        return next((base.__len__(subject) for base in _SIZED if issubclass(cls, base)), 0)

    def is_current(self, subject: object, state: Any) -> bool:
        return self.are_equal(self.read(subject) if type(state) in CONTAINERS else subject, state)

    def are_equal(self, now: Any, then: Any, depth: int = _DEEPEST_COMPARISON) -> bool:
        """Compares two states. A part that both share counts as equal, since it has a record of its own."""
        cls = type(now)
        if now is then or cls is not type(then) or not depth:
            return now is then
        if cls is dict:
            now, then = [*now, *now.values()], [*then, *then.values()]
        if cls in (list, tuple, dict):
            return len(now) == len(then) and (
                all(map(operator.is_, now, then))
                or all(self.are_equal(new, old, depth - 1) for new, old in zip(now, then, strict=True))
            )
        if cls is float or issubclass(cls, IMMUTABLE):  # Unlike ==, this tells 0.0 from -0.0, and accepts NaN.
            return repr(now) == repr(then)
        if cls in ATOMS or cls in CONTAINERS or cls is GeneratorState:
            return bool(now == then)
        if isinstance(now, np.ndarray):
            return _are_equal_arrays(now, then)
        if cls in _FILES:
            return not now.closed and (now.tell(), now.getvalue()) == (then.tell(), then.getvalue())
        if _is_table(cls):
            return bool(now.equals(then)) and _names_of(now) == _names_of(then)
        return not is_definition_class(cls) and self.are_equal(self.read(now), self.read(then), depth - 1)
