"""Series: how one is made, read and assigned to. Other modules add its arithmetic, statistics and further methods."""

from __future__ import annotations

import numpy as np
from _runtime import Any, Iterator, Unsupported, new_object

from .._missing import NA, NaT
from .cells import (
    IS_STRICT,
    OBJECT,
    RELEASE,
    NamedDtype,
    as_builtin,
    as_dtype,
    inferred,
    is_time,
    missing_for,
    objects,
    stored,
)
from .index import Index, is_list_like, make_index

_set = object.__setattr__
_FIELDS = "_values", "_kind", "_index", "name"


def make_series(values: np.ndarray | tuple | list, kind: str | None, index: Index, name: Any) -> Series:
    """See cells.py for the values and their kind. Objects may wait in a tuple or a list until an array is needed."""
    made = new_object(Series)
    _set(made, "_values", values)
    _set(made, "_kind", kind)
    _set(made, "_index", index)
    _set(made, "name", name)
    return made


def as_index(labels: Any) -> Index:
    return labels if type(labels) is Index else Index(labels)


def cells_of(data: Any, length: int | None) -> tuple:
    """The values and the kind for an array, any other iterable, or a single value that is to be repeated."""
    if isinstance(data, np.ndarray) and data.ndim != 1:
        raise ValueError(f"a Series has one dimension, but the array has the shape {data.shape}")
    if isinstance(data, np.ndarray) and data.dtype.kind in "biufc":
        return np.array(data), None
    if isinstance(data, (set, frozenset)):
        raise TypeError("a set has no order, so it cannot become a Series")
    values = list(data) if is_list_like(data) else [data] * (1 if length is None else length)
    array, kind = inferred(values)
    is_kept = isinstance(data, np.ndarray) and data.dtype is OBJECT and kind is None
    return objects(values) if is_kept else array, kind


class _Indexer:
    """`loc` or `iloc`. `_find` is the method of Index that turns a key into places."""

    __slots__ = ("_series", "_find")

    def __init__(self, series: Series, find: Any) -> None:
        self._series, self._find = series, find

    def __getitem__(self, key: Any) -> Any:
        series = self._series
        return series._at(self._find(series._index, key(series) if callable(key) else key))

    def __setitem__(self, key: Any, value: Any) -> None:
        series = self._series
        if self._find is Index._by_label:
            series._assign(key, value)
        else:
            series._store(series._index._by_place(key), value.tolist() if isinstance(value, Series) else value)


class Series:
    __module__, __slots__, __hash__ = "pandas", (*_FIELDS, "__dict__"), None
    __array_priority__ = 1000

    def __new__(
        cls, data: Any = None, index: Any = None, dtype: Any = None, name: Any = None, copy: Any = None
    ) -> Series:
        index = None if index is None else as_index(index)
        if isinstance(data, Series):
            made = data.copy() if index is None else data.reindex(index)
            return (made if dtype is None else made.astype(dtype))._named(data.name if name is None else name)
        if isinstance(data, dict):
            index = Index(data) if index is None else index
            data = [data.get(label, np.nan) for label in index]
        elif data is None or (index is not None and type(data) is list and not data):
            data = [np.nan] * len(index) if index is not None else []
        if dtype is not None and is_list_like(data) and not isinstance(data, np.ndarray):
            array, kind = objects(list(data)), None
        else:
            array, kind = cells_of(data, None if index is None else len(index))
        if dtype is not None:
            array, kind = as_dtype(array, kind, dtype)
        if index is not None and len(index) != len(array):
            raise ValueError(f"there are {len(array)} values for {len(index)} labels")
        return make_series(array, kind, make_index(range(len(array))) if index is None else index, name)

    def __reduce__(self) -> tuple:
        return make_series, (self._array().copy(), self._kind, self._index, self.name)

    def _array(self) -> np.ndarray:
        if type(self._values) is not np.ndarray:
            _set(self, "_values", objects(self._values))
        return self._values

    def _like(self, values: np.ndarray, kind: str | None = None) -> Series:
        return make_series(values, kind, self._index, self.name)

    def _named(self, name: Any) -> Series:
        _set(self, "name", name)
        return self

    def _at(self, places: int | list[int] | range) -> Any:
        values = self._values
        if type(places) is int:
            return values[places]
        taken = values[np.array(places, int)] if type(values) is np.ndarray else [values[place] for place in places]
        return make_series(taken, self._kind, self._index._take(places), self.name)

    def _is_by_place(self, key: Any) -> bool:
        if type(key) is int and not IS_STRICT:  # pandas 2 takes an int as a place, if the labels are text.
            return type(self) is Series and set(map(type, self._index)) == {str}
        return type(key) is slice and all(
            [isinstance(end, (int, np.integer, type(None))) for end in (key.start, key.stop)]
        )

    def __getitem__(self, key: Any) -> Any:
        if type(key) is str and type(place := self._index._places.get(key)) is int:
            return self._values[place]
        return self.iloc[key] if self._is_by_place(key) else self.loc[key]

    def _store(self, places: int | list[int] | range, value: Any, must_fit: bool = IS_STRICT) -> None:
        if type(places) is int:
            if self._kind is None and type(self._values) is not np.ndarray:
                _set(self, "_values", values := list(self._values))
                values[places] = value
                return
            places, values = [places], [value]
        elif isinstance(value, (Series, dict)):
            values = [value.get(self._index._labels[place], np.nan) for place in places]
        else:
            values = list(value) if is_list_like(value) else [value] * len(places)
            if len(values) != len(places):
                raise ValueError(f"there are {len(values)} values for {len(places)} places")
        array, kind = stored(self._array(), self._kind, places, values, must_fit)
        _set(self, "_values", array)
        _set(self, "_kind", kind)

    def _assign(self, key: Any, value: Any) -> None:
        index = self._index
        if type(key) is slice or (is_list_like(key) and type(key) is not tuple) or key in index:
            return self._store(index._by_label(key), value)
        values = self._values
        if not len(values):
            values, kind = inferred([value])
            _set(self, "_kind", kind)
        else:
            values = np.concatenate([values, values[:1]]) if type(values) is np.ndarray else [*values, None]
        if isinstance(value, (float, np.floating)) and type(values) is np.ndarray:
            if values.dtype.kind in "iu" and RELEASE < (3, 1):
                values = values.astype(float)
            elif values.dtype.kind == "f" and abs(float(value)) <= float(np.finfo(values.dtype).max):
                value = values.dtype.type(value)
        _set(self, "_values", values)
        _set(self, "_index", make_index([*index._labels, key], index.name, index._kind if type(key) is tuple else None))
        self._store(len(index), value, False)

    def __setitem__(self, key: Any, value: Any) -> None:
        if self._is_by_place(key):
            self.iloc[key] = value
        else:
            self._assign(
                key,
                value.tolist() if type(key) is list and isinstance(value, Series) and len(value) == len(key) else value,
            )

    def __delitem__(self, label: Any) -> None:
        self._index._place_of(label)
        self._become(self._at(self._index._without(label, "raise")))

    def _become(self, other: Series) -> None:
        for name in _FIELDS:
            _set(self, name, getattr(other, name))

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("__") and name not in _FIELDS and type(self._index._labels) is not range:
            if (place := self._index._places.get(name)) is not None:
                return self._values[place] if type(place) is int else self._at(place)
        if name in ("cat", "list", "sparse", "struct"):
            raise Unsupported(f"pandas.Series.{name}")
        raise AttributeError(f"'Series' object has no attribute {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self._index._places and name not in vars(Series):
            self._assign(name, value)
        else:
            _set(self, name, value)

    def __len__(self) -> int:
        return len(self._values)

    def __iter__(self) -> Iterator:
        return iter(self.tolist() if self._kind is None else self._values)

    def __contains__(self, label: Any) -> bool:
        return label in self._index

    def __bool__(self) -> bool:
        raise ValueError("a Series is neither true nor false; use any(), all() or empty")

    @property
    def index(self) -> Index:
        return self._index

    @index.setter
    def index(self, labels: Any) -> None:
        if len(index := as_index(labels)) != len(self):
            raise ValueError(
                f"Length mismatch: Expected axis has {len(self)} elements, new values have {len(index)} elements"
            )
        _set(self, "_index", index)

    loc = at = property(lambda self: _Indexer(self, Index._by_label))
    iloc = iat = property(lambda self: _Indexer(self, Index._by_place))
    dtype = dtypes = property(lambda self: self._array().dtype if self._kind is None else NamedDtype(self._kind))
    size = property(lambda self: len(self._values))
    shape = property(lambda self: (len(self._values),))
    empty = property(lambda self: not len(self._values))
    T, ndim = property(lambda self: self), 1

    def to_numpy(self, dtype: Any = None, copy: bool = False) -> np.ndarray:
        array, kind = self._array(), self._kind
        if is_time(kind) and "," not in kind and dtype is not object:
            array = np.array(["NaT" if value is NaT else value.asm8 for value in array], kind)
        elif kind is not None and NamedDtype(kind).kind in "iuf" and dtype is not object:
            array = inferred([np.nan if value is missing_for(kind) else value for value in array])[0]
        if copy or (dtype is not None and array.dtype != dtype):
            return np.array(array, dtype)
        view = array.view()
        view.flags.writeable = not IS_STRICT and array.flags.writeable
        return view

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return self.to_numpy(dtype, bool(copy))

    @property
    def values(self) -> np.ndarray:
        """Unlike to_numpy(), it keeps NA, and gives the times of a zone in UTC."""
        kind = self._kind
        if is_time(kind):
            return self._like(self._values, kind.partition(",")[0].removesuffix("]") + "]").to_numpy()
        return self.to_numpy(object if missing_for(kind) is NA and self.hasnans else None)

    def tolist(self) -> list:
        values = self._values
        if self._kind is not None and NamedDtype(self._kind).kind in "biuf":
            return [value.item() if isinstance(value, np.generic) else value for value in values]
        return values.tolist() if type(values) is np.ndarray else list(values)

    to_list = tolist

    def get(self, key: Any, default: Any = None) -> Any:
        try:
            return self[key]
        except (KeyError, IndexError):
            return default

    def keys(self) -> Index:
        return self._index

    def items(self) -> Iterator:
        return zip(self._index._labels, self.tolist(), strict=True)

    def to_dict(self) -> dict:
        return {label: as_builtin(value) for label, value in self.items()}

    def copy(self, deep: bool = True) -> Series:
        values = self._values
        return self._like(values if type(values) is tuple else values.copy(), self._kind)
