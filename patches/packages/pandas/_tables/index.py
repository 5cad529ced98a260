"""Index: the labels of a Series or a table, and how a key is looked up in them."""

from __future__ import annotations

import operator
from bisect import bisect_left, bisect_right
from datetime import date

import numpy as np
from _runtime import Any, Callable, Iterator, Unsupported, new_object

from .._missing import is_missing
from .._times.timestamp import Timestamp
from ..errors import IndexingError
from .cells import NamedDtype, inferred, objects

MULTIPLE_LEVELS = "MultiIndex"
_NUMBER_DTYPES = "int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64".split()


def make_index(labels: list | range, name: Any = None, kind: str | None = None) -> Index:
    """`kind` is the name of the dtype, if the labels alone do not settle it."""
    made = new_object(Index)
    made._labels, made.name, made._kind = labels, name, kind
    return made


def is_list_like(value: Any) -> bool:
    return hasattr(value, "__iter__") and not isinstance(value, (str, bytes, type, np.generic))


def mask_in(key: Any, length: int) -> list[int] | None:
    """The places that a list-like key picks, if it is a mask."""
    if isinstance(key, np.ndarray) and key.dtype.kind != "O":
        found = np.flatnonzero(key).tolist() if key.dtype.kind == "b" else None
    elif len(key) and all([isinstance(each, (bool, np.bool_)) for each in key]):
        found = [place for place, is_kept in enumerate(key) if is_kept]
    else:
        found = None
    if found is not None and len(key) != length:
        raise IndexError(f"the mask has {len(key)} flags for {length} labels")
    return found


class Index:
    # `_places` maps each label to its place, or to a list of places. It is made when it is first needed.
    __module__, __slots__, __hash__ = "pandas", ("_labels", "name", "_kind", "_places"), None

    def __init__(self, data: Any = (), *, name: Any = None) -> None:
        self._labels = data if type(data) is range else data.tolist() if hasattr(data, "tolist") else list(data)
        self.name, self._kind = getattr(data, "name", None) if name is None else name, None
        if len(self._labels) and all([type(label) is tuple for label in self._labels]):
            self._kind = MULTIPLE_LEVELS

    def __getattr__(self, name: str) -> Any:
        if name != "_places":
            if name[0] != "_" and hasattr(Timestamp, name) and self._has_moments():
                raise Unsupported(f"pandas.DatetimeIndex.{name}")
            raise AttributeError(f"'Index' object has no attribute {name!r}")
        self._places = places = dict(zip(self._labels, range(len(self._labels)), strict=True))
        if len(places) < len(self._labels):
            repeats = {}
            for place, label in enumerate(self._labels):
                repeats.setdefault(label, []).append(place)
            places.update({label: found for label, found in repeats.items() if len(found) > 1})
        return places

    def __reduce__(self) -> tuple:
        return make_index, (self._labels, self.name, self._kind)

    size = property(lambda self: len(self._labels))
    shape = property(lambda self: (len(self._labels),))
    empty = property(lambda self: not len(self._labels))
    is_unique = property(lambda self: len(self._places) == len(self._labels))
    values = property(
        lambda self: inferred(list(self._labels))[0] if self._kind != MULTIPLE_LEVELS else objects(self._labels)
    )
    ndim = 1

    @property
    def dtype(self) -> Any:
        array, kind = inferred(list(self._labels))
        return array.dtype if kind is None else NamedDtype(kind)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return self.values if dtype is None else self.values.astype(dtype)

    def tolist(self) -> list:
        return list(self._labels)

    to_list, to_numpy = tolist, __array__

    def __len__(self) -> int:
        return len(self._labels)

    def __iter__(self) -> Iterator:
        return iter(self._labels)

    def __contains__(self, label: Any) -> bool:
        return self._find(label) is not None

    def __bool__(self) -> bool:
        raise ValueError("an Index is neither true nor false; use empty")

    def __repr__(self) -> str:
        raise Unsupported("the text of a pandas Index; use tolist()")

    def __getitem__(self, key: Any) -> Any:
        places = self._by_place(key)
        if type(places) is not int:
            return self._take(places)
        label = self._labels[places]
        is_number = type(label) in (int, float) and type(self._labels) is not range and self._kind != "object"
        if not is_number:
            return label
        return np.dtype(self._kind).type(label) if self._kind in _NUMBER_DTYPES else np.array(label)[()]

    def equals(self, other: Any) -> bool:
        return self is other or (isinstance(other, Index) and list(self._labels) == list(other._labels))

    def isin(self, values: Any) -> np.ndarray:
        wanted = set(values)
        return np.array([label in wanted for label in self._labels], bool)

    def get_loc(self, key: Any) -> int:
        if type(place := self._place_of(key)) is not int:
            raise Unsupported("pandas.Index.get_loc of a repeated label")
        return place

    def drop(self, labels: Any, errors: str = "raise") -> Index:
        return self._take(self._without(labels, errors))

    def _without(self, labels: Any, errors: str) -> list[int]:
        labels = list(labels) if is_list_like(labels) and type(labels) is not tuple else [labels]
        if errors == "raise" and (absent := [label for label in labels if label not in self]):
            raise KeyError(f"{absent} not found in axis")
        return np.flatnonzero(~self.isin(labels)).tolist()

    def _take(self, places: list[int] | range) -> Index:
        labels = self._labels
        if type(places) is range and places.step > 0:
            return make_index(labels[places.start : places.stop : places.step], self.name, self._kind)
        return make_index([labels[place] for place in places], self.name, self._kind)

    def _has_moments(self) -> bool:
        return bool(len(self._labels)) and type(self._labels[0]) is Timestamp

    def _as_label(self, key: Any) -> Any:
        """An index of moments takes the text of one, unless that could stand for a period that holds several."""
        if not isinstance(key, (str, date, np.datetime64)) or not self._has_moments():
            return key
        moment = Timestamp(key)
        if isinstance(key, str) and key.count(":") < 2 and (len(key) != 10 or self._kind != "days"):
            raise Unsupported(f"looking up the period {key!r} in a pandas DatetimeIndex; give a Timestamp")
        return moment.tz_localize(self._labels[0].tz) if moment.tz is None else moment

    def _find(self, label: Any) -> int | list[int] | None:
        if type(self._labels) is range:
            is_there = isinstance(label, (int, float, np.number)) and label % 1 == 0 and int(label) in self._labels
            return self._labels.index(int(label)) if is_there else None
        if (place := self._places.get(label)) is not None:
            return place
        if self._kind == MULTIPLE_LEVELS and (type(label) is not tuple or len(label) < len(self._labels[0])):
            raise Unsupported("looking up a part of a label in a pandas MultiIndex")
        return self._places.get(self._as_label(label))

    def _place_of(self, label: Any) -> int | list[int]:
        if (place := self._find(label)) is None:
            raise KeyError(label)
        return place

    def _bound(self, label: Any, search: Callable, past: int) -> int:
        """Where a slice begins or ends. A label that is not there has a place only if the labels are in order."""
        labels = self._labels
        if (place := self._find(label)) is None:
            if not all(map(operator.le, labels, labels[1:])):
                raise KeyError(label)
            return search(labels, self._as_label(label))
        if type(place) is list and place[-1] - place[0] >= len(place):
            raise KeyError(f"a slice cannot end at {label!r}, which is in several places")
        return (place if type(place) is int else place[-past]) + past

    def _by_label(self, key: Any) -> int | list[int] | range:
        """The place of a label, or the places that any other key of `loc` picks."""
        if type(key) is slice:
            first, last = (key.start, key.stop) if (key.step or 1) > 0 else (key.stop, key.start)
            start = 0 if first is None else self._bound(first, bisect_left, 0)
            return range(start, len(self) if last is None else self._bound(last, bisect_right, 1))[:: key.step]
        if type(key) is tuple or not is_list_like(key):
            return self._place_of(key)
        if hasattr(key, "_array") and (key._array().dtype.kind == "b" or key._kind == "boolean"):
            if not self.equals(key.index) and not all([label in key for label in self._labels]):
                raise IndexingError("the mask lacks some of the labels")
            key = key if self.equals(key.index) else key.loc[self]
            key = key._array() if key._kind is None else [each is True or each is np.True_ for each in key]
        key = key if isinstance(key, np.ndarray) else list(key)
        if (places := mask_in(key, len(self))) is not None:
            return places
        if absent := [label for label in key if label not in self]:
            if all([isinstance(label, (bool, np.bool_)) or is_missing(label) for label in key]):
                raise ValueError("a mask has missing values; fill them with fillna(False)")
            raise KeyError(f"{absent} not in index")
        return [each for found in map(self._find, key) for each in (found if type(found) is list else [found])]

    def _by_place(self, key: Any) -> int | list[int] | range:
        """Likewise for `iloc`."""
        everything = range(len(self._labels))
        if type(key) is slice:
            return everything[key]
        if not is_list_like(key):
            if not isinstance(key, (int, np.integer)):
                raise TypeError(f"a position is an integer, not {type(key).__name__}")
            if not -len(everything) <= key < len(everything):
                raise IndexError(f"there is no position {key} among {len(everything)}")
            return everything[key]
        key = key if isinstance(key, np.ndarray) else list(key)
        return [everything[place] for place in key] if (places := mask_in(key, len(self))) is None else places


def _on_values(name: str) -> Callable:
    return lambda self, other: getattr(operator, name)(self.values, np.asarray(other) if is_list_like(other) else other)


def _refused(self: Index, other: object) -> None:
    raise Unsupported("arithmetic on a pandas Index; use to_numpy()")


for _name in "eq", "ne", "lt", "le", "gt", "ge":
    setattr(Index, f"__{_name}__", _on_values(_name))
for _name in "add radd sub rsub mul rmul truediv rtruediv floordiv mod pow".split():
    setattr(Index, f"__{_name}__", _refused)
