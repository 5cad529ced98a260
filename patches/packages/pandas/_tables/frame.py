"""DataFrame, as a table that is only read."""

from __future__ import annotations

from collections import namedtuple

import numpy as np
from _runtime import Any, Callable, Iterator, Unsupported, new_object

from .cells import OBJECT, as_builtin, objects
from .index import MULTIPLE_LEVELS, Index, is_list_like, make_index
from .methods import order_of
from .series import Series, make_series

_set = object.__setattr__
_EVERYTHING = slice(None)


def make_frame(cells: list[tuple], index: Index, columns: Index) -> DataFrame:
    """`cells` has the values and the kind of each column. The arrays are shared, so a Series changes a copy."""
    for array, _ in cells:
        array.flags.writeable = False
    made = new_object(DataFrame)
    _set(made, "_cells", cells)
    _set(made, "index", index)
    _set(made, "columns", columns)
    return made


def _refuse_change(*arguments: object) -> None:
    raise Unsupported("changing a pandas DataFrame, which is a read-only table in a task,")


class _Indexer:
    """`loc` or `iloc`. `_find` is the method of Index that turns a key into places."""

    __slots__ = ("_frame", "_find")

    def __init__(self, frame: DataFrame, find: Any) -> None:
        self._frame, self._find = frame, find

    def __getitem__(self, key: Any) -> Any:
        frame = self._frame
        is_label = self._find is Index._by_label and frame.index._kind == MULTIPLE_LEVELS
        is_pair = type(key) is tuple and not (
            is_label and not any(map(is_list_like, key)) and key[1].__hash__ and key in frame.index._places
        )
        rows, columns = key if is_pair else (key, _EVERYTHING)
        return frame._at(
            self._find(frame.index, rows(frame) if callable(rows) else rows), self._find(frame.columns, columns)
        )

    __setitem__ = _refuse_change


class DataFrame:
    __module__, __slots__, __hash__ = "pandas", ("_cells", "index", "columns", "__dict__"), None

    def __new__(cls, *arguments: object, **keywords: object) -> DataFrame:
        raise Unsupported("making a pandas.DataFrame in a task")

    def __reduce__(self) -> tuple:
        return make_frame, (self._cells, self.index, self.columns)

    __setitem__ = __delitem__ = __setattr__ = _refuse_change
    loc = at = property(lambda self: _Indexer(self, Index._by_label))
    iloc = iat = property(lambda self: _Indexer(self, Index._by_place))
    shape = property(lambda self: (len(self.index), len(self.columns)))
    size = property(lambda self: len(self.index) * len(self.columns))
    empty = property(lambda self: not self.size)
    ndim = 2

    def _shared_dtype(self, places: Any) -> tuple:
        """The dtype and the kind of a row of these columns."""
        dtypes, kinds = {self._cells[place][0].dtype for place in places}, {self._cells[place][1] for place in places}
        if dtypes and all([dtype.kind in "iufc" for dtype in dtypes]):
            return np.result_type(*dtypes), None
        return (dtypes.pop(), kinds.pop()) if len(dtypes) == 1 == len(kinds) else (OBJECT, None)

    def _at(self, rows: Any, columns: Any) -> Any:
        if type(columns) is int:
            return self._cells[columns][0][rows] if type(rows) is int else self._column(columns)._at(rows)
        if type(rows) is int:
            (dtype, kind), values = self._shared_dtype(columns), [self._cells[place][0][rows] for place in columns]
            array = objects(values) if dtype is OBJECT else np.array(values, dtype)
            return make_series(array, kind, self.columns._take(columns), self.index[rows])
        places = np.array(rows, int)
        cells = [(self._cells[place][0][places], self._cells[place][1]) for place in columns]
        return make_frame(cells, self.index._take(rows), self.columns._take(columns))

    def _column(self, place: int) -> Series:
        return make_series(*self._cells[place], self.index, self.columns._labels[place])

    def __getitem__(self, key: Any) -> Any:
        if type(key) is slice:
            return self.iloc[key] if Series._is_by_place(self, key) else self.loc[key]
        if is_list_like(key) and type(key) is not tuple and all([isinstance(each, (bool, np.bool_)) for each in key]):
            if len(key) or hasattr(key, "dtype"):
                return self.loc[key]
        places = self.columns._by_label(key)
        if type(places) is int:
            return self._column(places)
        return make_frame([self._cells[place] for place in places], self.index, self.columns._take(places))

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and name in self.columns._places:
            return self[name]
        raise AttributeError(f"'DataFrame' object has no attribute {name!r}")

    def __len__(self) -> int:
        return len(self.index)

    def __iter__(self) -> Iterator:
        return iter(self.columns)

    def __contains__(self, label: Any) -> bool:
        return label in self.columns

    def __bool__(self) -> bool:
        raise ValueError("a DataFrame is neither true nor false; use empty, or test its columns")

    def __repr__(self) -> str:
        raise Unsupported("the text of a pandas DataFrame; use to_dict()")

    get, head, tail = Series.get, Series.head, Series.tail

    def keys(self) -> Index:
        return self.columns

    def items(self) -> Iterator:
        return zip(self.columns, map(self._column, range(len(self.columns))), strict=True)

    def to_numpy(self, dtype: Any = None, copy: bool = False) -> np.ndarray:
        shared, kind = self._shared_dtype(range(len(self.columns)))
        if kind not in (None, "str"):
            raise Unsupported(f"pandas.DataFrame.to_numpy of dtype {kind}")
        made = np.empty(self.shape[::-1], shared if dtype is None else dtype)
        for place, (array, _) in enumerate(self._cells):
            made[place] = array
        return made.T

    values, __array__ = property(to_numpy), to_numpy

    def iterrows(self) -> Iterator:
        dtype, kind = self._shared_dtype(range(len(self.columns)))
        for label, values in zip(self.index, self.itertuples(False, None), strict=True):
            yield label, make_series(values if dtype is OBJECT else np.array(values, dtype), kind, self.columns, label)

    def itertuples(self, index: bool = True, name: str | None = "Pandas") -> Iterator:
        rows = zip(*[self.index] * index, *[column.tolist() for _, column in self.items()], strict=True)
        return (
            rows
            if name is None
            else map(namedtuple(name, [*["Index"] * index, *self.columns], rename=True)._make, rows)
        )

    def to_dict(self, orient: str = "dict") -> Any:
        if orient in ("dict", "list"):
            return {label: column.to_dict() if orient == "dict" else column.tolist() for label, column in self.items()}
        if orient not in ("records", "index"):
            raise Unsupported(f"pandas.DataFrame.to_dict({orient!r})")
        rows = self.itertuples(False, None)
        records = [dict(zip(self.columns, map(as_builtin, values), strict=True)) for values in rows]
        return records if orient == "records" else dict(zip(self.index, records, strict=True))

    def isna(self) -> DataFrame:
        return make_frame([(column.isna()._values, None) for _, column in self.items()], self.index, self.columns)

    def notna(self) -> DataFrame:
        return make_frame([(column.notna()._values, None) for _, column in self.items()], self.index, self.columns)

    isnull, notnull = isna, notna

    def copy(self, deep: bool = True) -> DataFrame:
        return make_frame(self._cells, self.index, self.columns)

    def dropna(self, *, subset: Any = None) -> DataFrame:
        labels = self.columns if subset is None else subset if is_list_like(subset) else [subset]
        return self.iloc[self[list(labels)].notna().to_numpy(bool).all(1)]

    def sort_values(self, by: Any, *, ascending: Any = True, kind: str = "") -> DataFrame:
        labels, table = by if type(by) is list else [by], self
        directions = ascending if is_list_like(ascending) else [ascending] * len(labels)
        for label, is_ascending in reversed(list(zip(labels, directions, strict=True))):
            table = table.iloc[order_of(table[label], is_ascending)]
        return table

    def nlargest(self, n: int, columns: Any) -> DataFrame:
        return self.sort_values(columns, ascending=False).head(max(n, 0))

    def nsmallest(self, n: int, columns: Any) -> DataFrame:
        return self.sort_values(columns).head(max(n, 0))

    def reset_index(self, *, drop: bool = False) -> DataFrame:
        if not drop:
            raise Unsupported("pandas.DataFrame.reset_index without drop=True")
        return make_frame(self._cells, make_index(range(len(self))), self.columns)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **keywords: Any) -> DataFrame:
        if method != "__call__" or keywords or ufunc.nin != 1 or ufunc.nout != 1:
            raise Unsupported(f"numpy.{ufunc.__name__} of a pandas DataFrame; use its columns, or to_numpy()")
        return make_frame([(ufunc(column)._array(), None) for _, column in self.items()], self.index, self.columns)

    def set_index(self, keys: Any) -> DataFrame:
        if is_list_like(keys):
            raise Unsupported("pandas.DataFrame.set_index with several columns")
        kept = self.columns._without(keys, "raise")
        index = make_index(self[keys].tolist(), keys)
        return make_frame([self._cells[place] for place in kept], index, self.columns._take(kept))


def _reduction(name: str) -> Callable:
    def reduce(self: DataFrame, axis: Any = 0, *, skipna: bool = True) -> Series:
        if not all([array.dtype.kind in "if" and array.itemsize == 8 for array, _ in self._cells]) or self.empty:
            raise Unsupported(f"pandas.DataFrame.{name} of a table that is empty, or not all int64 and float64,")
        is_by_row = axis in (1, "columns")
        if not is_by_row and axis not in (0, "index"):
            raise Unsupported(f"pandas.DataFrame.{name} with axis={axis!r}")
        parts = self.iterrows() if is_by_row else self.items()
        results = [getattr(part, name)(skipna=skipna) for _, part in parts]
        return Series(results, self.index if is_by_row else self.columns)

    return reduce


def _refuse_operator(self: DataFrame, *other: object) -> None:
    raise Unsupported("arithmetic on a pandas DataFrame; use its columns, or to_numpy()")


for _name in "sum mean median min max std var".split():
    setattr(DataFrame, _name, _reduction(_name))
for (
    _name
) in """eq ne lt le gt ge add radd sub rsub mul rmul truediv rtruediv floordiv rfloordiv mod rmod pow rpow matmul
    rmatmul and or xor neg pos abs invert round""".split():
    setattr(DataFrame, f"__{_name}__", _refuse_operator)
