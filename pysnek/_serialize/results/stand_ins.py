"""Turns what a task made of the stand-ins for some standard values back into the real ones."""

import io
import time
import types
from collections.abc import Callable
from typing import Any

from pysnek._serialize.results.makers import take

_LONGEST_TEXT = 1 << 30


def _real_struct_time(value: Any) -> Any:
    if not all(type(field) is int for field in value):
        return value
    return time.struct_time((*value, value.tm_zone, value.tm_gmtoff))


def _real_mapping_proxy(value: Any) -> Any:
    return types.MappingProxyType(value._mapping) if isinstance(value._mapping, dict) else value


def _placed_like(value: Any, file: io.IOBase) -> io.IOBase:
    file.seek(value._position_)
    if value._closed_:
        file.close()
    return file


def _real_string_io(value: Any) -> Any:
    """The text has had its line ends translated already, so it is put in as pickle does."""
    written = [value._text_] if type(value._text_) is str else take(vars(value._text_).copy(), "_blocks_", list)
    pieces = written + take(vars(value), "_appended_", list)
    if sum(map(len, pieces)) > _LONGEST_TEXT:  # A task can repeat one piece at no cost to itself.
        raise ValueError("the StringIO is too long")
    file: Any = io.StringIO()
    file.__setstate__(("".join(pieces), value._newline_, 0, None))
    return _placed_like(value, file)


def _real_bytes_io(value: Any) -> Any:
    return _placed_like(value, io.BytesIO(take(vars(value), "_data_", bytes, bytearray)))


# By module and name, the classes that are written in C here, and that arrive as stand-ins with a task's attributes.
CONVERTERS: dict[tuple[str, str], Callable[[Any], Any]] = {
    ("time", "struct_time"): _real_struct_time,
    ("builtins", "mappingproxy"): _real_mapping_proxy,
    ("_io", "StringIO"): _real_string_io,
    ("_io", "BytesIO"): _real_bytes_io,
}
