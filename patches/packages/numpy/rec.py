"""Making record arrays."""

from __future__ import annotations

from typing import Any

import numpy as np

from ._core.records import recarray, record
from ._lacking import names_of

__all__ = ["array", "fromarrays", "fromrecords", "recarray", "record"]


def fromarrays(arrayList: Any, dtype: Any = None, *, formats: Any = None, names: Any = None) -> recarray:
    columns = [np.asarray(each) for each in arrayList]
    if dtype is None:
        formats, names = (
            each.replace(" ", "").split(",") if isinstance(each, str) else each for each in (formats, names)
        )
        formats = formats or [each.dtype for each in columns]
        dtype = [(name.strip(), each) for name, each in zip(names or [""] * len(formats), formats, strict=True)]
    dtype = np.dtype(dtype)
    made = recarray(columns[0].shape[: columns[0].ndim - dtype[0].ndim], dtype)
    for name, column in zip(dtype.names, columns, strict=True):
        made[name] = column
    return made


def fromrecords(recList: Any, dtype: Any = None, *, formats: Any = None, names: Any = None) -> recarray:
    if dtype is not None:
        return np.array([tuple(row) for row in recList], dtype).view(recarray)
    return fromarrays(map(list, zip(*recList, strict=True)), formats=formats, names=names)


def array(obj: Any, dtype: Any = None, *, formats: Any = None, names: Any = None) -> recarray:
    if isinstance(obj, np.ndarray):
        return np.array(obj, dtype).view(recarray)
    make = fromrecords if isinstance(obj[0], (tuple, list)) else fromarrays
    return make(obj, dtype, formats=formats, names=names)


__getattr__ = names_of(__name__)
