"""The values of a Series: an array, and a `kind`.

The kind is None if the array has pandas' dtype. Otherwise it is the name of that dtype, such as "str", "Int64" or
"datetime64[us]", and the array holds objects.
"""

from __future__ import annotations

from datetime import datetime, timedelta

import numpy as np
from _runtime import Any, Unsupported
from _version_of_pandas import VERSION

from .._missing import NA, NaT, is_missing
from .._times.timedelta import Timedelta
from .._times.timestamp import Timestamp
from .._times.units import UNIT_OF_STEP
from ..errors import IntCastingNaNError

Cells = tuple[np.ndarray, str | None]
OBJECT = np.dtype(object)
RELEASE = tuple([int(part) for part in (VERSION or "3.1").split(".")[:2]])
# pandas 3 gives text a dtype of its own, and refuses to store a value that a dtype cannot hold.
IS_STRICT = RELEASE >= (3, 0)
_NUMBERS = (int, float, complex, np.number)


class NamedDtype(str):
    """A dtype that NumPy lacks. It equals its name."""

    def __eq__(self, other: object) -> bool:
        return self.name == other or (self.name == "str" and isinstance(other, str) and other == "string")

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__, name = str.__hash__, property(str.__str__)
    kind = property(lambda self: {"da": "M", "ti": "m", "In": "i", "UI": "u", "Fl": "f", "bo": "b"}.get(self[:2], "O"))


def is_time(kind: str | None) -> bool:
    return kind is not None and kind.startswith(("datetime64", "timedelta64"))


def missing_for(kind: str | None) -> object:
    return np.nan if kind in (None, "str", "category") else NaT if is_time(kind) else NA


def as_builtin(value: Any) -> Any:
    """The value as to_dict() gives it."""
    return value.item() if isinstance(value, (np.number, np.bool_)) else None if value is NA else value


def objects(values: list | tuple) -> np.ndarray:
    return np.fromiter(values, OBJECT, len(values))


def missing_in(array: np.ndarray) -> np.ndarray:
    return np.array([is_missing(value) for value in array.tolist()], bool) if array.dtype is OBJECT else array != array


def truths(array: np.ndarray) -> np.ndarray:
    return np.array([bool(value) for value in array.tolist()], bool) if array.dtype is OBJECT else array.astype(bool)


def _with_missing(values: list, kind: str, convert: Any) -> Cells:
    missing = missing_for(kind)
    return objects([missing if is_missing(value) else convert(value) for value in values]), kind


def _times(values: list, cls: type) -> Cells:
    times = [cls(value) for value in values if not is_missing(value)]
    unit, zones = UNIT_OF_STEP[min([each._step for each in times])], {str(getattr(each, "tz", None)) for each in times}
    if len(zones) > 1:
        return objects(values), None
    kind = (
        f"{'datetime64' if cls is Timestamp else 'timedelta64'}[{unit}{'' if zones == {'None'} else ', ' + min(zones)}]"
    )
    return _with_missing(values, kind, lambda value: cls(value).as_unit(unit))


def inferred(values: list) -> Cells:
    """Chooses a dtype for values, as pandas' constructor does."""
    present = [value for value in values if not is_missing(value)]
    classes = set(map(type, present))

    def are_all(*wanted: type) -> bool:
        return bool(present) and all([issubclass(cls, wanted) for cls in classes])

    if are_all(str):
        return _with_missing(values, "str", str) if IS_STRICT else (objects(values), None)
    if are_all(datetime, np.datetime64) or are_all(timedelta, np.timedelta64):
        return _times(values, Timestamp if are_all(datetime, np.datetime64) else Timedelta)
    if are_all(bool, np.bool_) and len(present) == len(values):
        return np.array(values, bool), None
    numbers = [value for value in values if value is not None]
    if numbers and bool not in classes and all([isinstance(value, _NUMBERS) for value in numbers]):
        array = np.array([np.nan if value is None else value for value in values])
        if array.dtype.kind == "f" and len(present) == len(values) and are_all(int, np.integer):  # beyond int64
            array = np.array(values, np.uint64) if min(values) >= 0 else objects(values)
        return array, None
    if values and all([value is NaT for value in values]):
        return objects(values), "datetime64[s]"
    return objects(values), None


def as_dtype(array: np.ndarray, kind: str | None, dtype: Any) -> Cells:
    """Converts as astype() does."""
    name = "str" if dtype is str else dtype if isinstance(dtype, str) else ""
    if name == "str" and not IS_STRICT:
        return objects([str(value) for value in array]), None
    if name in ("str", "string"):
        if is_time(kind):
            raise Unsupported("pandas.Series.astype(str) of times; use map(str)")
        return _with_missing(list(array), name, str)
    if name.startswith(("Int", "UInt", "Float", "boolean")):
        cls = np.dtype(name.lower().removesuffix("ean")).type
        if name[0] != "F" and any(
            [not is_missing(value) and isinstance(value, float) and value % 1 for value in array]
        ):
            raise TypeError(f"{name} cannot hold a fraction")
        return _with_missing(array.tolist(), str(name), cls)
    if name == "category" or "[" in name or np.dtype(dtype).kind in "MmUS":
        raise Unsupported(f"a pandas Series of dtype {dtype} that is made in a task")
    dtype = np.dtype(dtype)
    if dtype.kind in "iu" and array.dtype.kind == "f" and not np.isfinite(array).all():
        raise IntCastingNaNError("an integer dtype cannot hold NaN or infinity")
    if kind is not None and dtype.kind == "f":
        array = objects([np.nan if value is NA else value for value in array])
    return (truths(array) if dtype.kind == "b" else array.astype(dtype)), None


def can_hold(array: np.ndarray, kind: str | None, value: Any) -> bool:
    """Whether storing the value would lose nothing."""
    if array.dtype is OBJECT:
        if kind is None or is_missing(value):
            return True
        if is_time(kind) or NamedDtype(kind).kind == "O":
            return isinstance(value, datetime if kind[0] == "d" else timedelta if kind[0] == "t" else str)
        return isinstance(value, (*_NUMBERS, np.bool_))
    if isinstance(value, (bool, np.bool_)) or array.dtype.kind == "b":
        return isinstance(value, (bool, np.bool_)) and array.dtype.kind == "b"
    if not isinstance(value, _NUMBERS):
        return value is None or value is NA
    if type(value) is int and not -(2**63) <= value < 2**64:
        return False
    with np.errstate(all="ignore"):
        return value != value or bool(np.array(value).astype(array.dtype).item() == value)


def stored(array: np.ndarray, kind: str | None, places: list[int], values: list, must_fit: bool) -> Cells:
    """Stores values, in the array itself if it is writable and of a dtype that holds them."""
    if not all([can_hold(array, kind, value) for value in values]):
        if must_fit:
            raise TypeError(f"the dtype {kind or array.dtype} cannot hold {values[0]!r}")
        are_numbers = array.dtype.kind in "iuf" and all(
            [type(value) is not bool and isinstance(value, _NUMBERS) for value in values]
        )
        array, kind = array.astype(np.result_type(array.dtype, np.array(values).dtype) if are_numbers else OBJECT), None
    if kind is not None or array.dtype is not OBJECT:
        missing = missing_for(kind)
        values = [missing if is_missing(value) else value for value in values]
        if array.dtype.kind in "iu" and any([value is missing for value in values]):
            array = array.astype(float)
    array = array if array.flags.writeable else array.copy()
    for place, value in zip(places, values, strict=True):
        array[place] = value
    return array, kind
