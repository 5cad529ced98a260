"""concat(), for Series."""

from __future__ import annotations

import numpy as np
from _runtime import Any, Unsupported

from .cells import OBJECT
from .index import make_index
from .series import Series, make_series


def concat(objs: Any, *, axis: Any = 0, ignore_index: bool = False, **others: Any) -> Series:
    if isinstance(objs, (Series, str)):
        raise TypeError(f"concat() takes a list of Series, not one {type(objs).__name__}")
    parts = [part for part in objs if part is not None]
    if not parts:
        raise ValueError("concat() was given nothing to join")
    if others or axis not in (0, "index") or not all([isinstance(part, Series) for part in parts]):
        raise Unsupported("pandas.concat of anything but a list of Series, end to end,")
    kinds, arrays = {part._kind for part in parts}, [part._array() for part in parts]
    if len(kinds) > 1 and not kinds <= {None, "str"}:
        raise Unsupported("pandas.concat of times or nullable values with those of another dtype")
    letters = {array.dtype.kind for array in arrays}
    values = np.concatenate(
        arrays if letters <= set("iufc") or len(letters) == 1 else [a.astype(OBJECT) for a in arrays]
    )
    first = parts[0]
    index_name = first._index.name if all([part._index.name == first._index.name for part in parts]) else None
    labels = [label for part in parts for label in part._index]
    index = make_index(range(len(values))) if ignore_index else make_index(labels, index_name)
    name = first.name if all([part.name == first.name for part in parts]) else None
    return make_series(values, kinds.pop() if len(kinds) == 1 else None, index, name)
