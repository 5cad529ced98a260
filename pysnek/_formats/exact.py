"""Makes Arrow and Polars columns of values, and refuses those that the library would change."""

import dataclasses
import datetime
import decimal
import sys
from collections.abc import Callable, Iterable
from typing import Any

from pysnek._base.printable import shown

# Either library holds a column of just one of these types exactly, or raises an error.
_PLAIN_TYPES = {bool, int, float, str, bytes}
_NUMBERS = int, float, decimal.Decimal


def _fields(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return value._asdict() if hasattr(value, "_asdict") else value


def is_kept(value: Any, stored: Any, for_a_file: bool = False) -> bool:
    """Whether a column gives back the value that it was given, in the library's form: a tuple as a list, say.

    In a file, a record may also gain null fields, and a moment may be stored in another time zone.
    """
    if value is stored:
        return True
    if isinstance(stored, dict):
        value = _fields(value)
        return (
            isinstance(value, dict)
            and (value.keys() <= stored.keys() if for_a_file else value.keys() == stored.keys())
            and all(is_kept(value.get(name), field, for_a_file) for name, field in stored.items())
        )
    if isinstance(stored, list | tuple):
        return (
            isinstance(value, list | tuple | set | frozenset | range)
            and len(value) == len(stored)
            and all(is_kept(*pair, for_a_file) for pair in zip(value, stored, strict=True))
        )
    if isinstance(value, _NUMBERS):
        kind: Any = _NUMBERS if isinstance(value, int) else float if isinstance(value, float) else decimal.Decimal
        if not isinstance(stored, kind) or isinstance(value, bool) != isinstance(stored, bool):
            return False
        return bool(value == stored or (value != value and stored != stored))
    if isinstance(value, datetime.datetime) and isinstance(stored, datetime.datetime):
        if value.utcoffset() != stored.utcoffset():
            return for_a_file and value == stored
        return value.replace(tzinfo=None) == stored.replace(tzinfo=None)
    return (value == stored) is True


def _checked(values: list[Any], library: str, make: Callable[[], Any], read: str, for_a_file: bool = False) -> Any:
    types = set(map(type, values)) - {type(None)}
    try:
        column = make()
        stored = values if len(types) < 2 and types <= _PLAIN_TYPES else getattr(column, read)()
    except Exception as problem:
        names = " and ".join(sorted(kind.__name__ for kind in types))
        cause = str(problem).partition("\n")[0]
        raise TypeError(f"no {library} column holds these values of type {names} ({cause})") from None
    for row, (value, kept) in enumerate(zip(values, stored, strict=True) if stored is not values else ()):
        if not is_kept(value, kept, for_a_file):
            place = "" if len(values) == 1 else f" of row {row}"
            raise TypeError(f"{library} would change the value {shown(value)}{place} to {shown(kept)}")
    return column


def _has_nanoseconds(values: Iterable[Any], name: str) -> bool:
    return any(getattr(value, name, 0) for value in values if isinstance(value, datetime.date | datetime.timedelta))


def arrow_column(values: list[Any], for_a_file: bool = False) -> Any:
    import pyarrow as pa

    def make() -> Any:
        try:
            column = pa.array(values)
        except OverflowError:  # Arrow infers no unsigned type.
            return pa.array(values, pa.uint64())
        if pa.types.is_timestamp(column.type) and _has_nanoseconds(values, "nanosecond"):
            return pa.array(values, pa.timestamp("ns", column.type.tz))
        if pa.types.is_duration(column.type) and _has_nanoseconds(values, "nanoseconds"):
            return pa.array(values, pa.duration("ns"))
        return column

    return _checked(values, "Arrow", make, "to_pylist", for_a_file)


def polars_column(name: str, values: list[Any]) -> Any:
    """Only when it is not strict does Polars look beyond the first value for a type."""
    is_strict = len(set(map(type, values)) - {type(None)}) < 2 and not any(isinstance(v, list | dict) for v in values)
    return _checked(values, "Polars", lambda: sys.modules["polars"].Series(name, values, strict=is_strict), "to_list")
