"""Keeps results printable. One that shares its parts may be small, and yet take for ever to write out."""

import gc
from types import FunctionType, MethodType, ModuleType, TracebackType

from pysnek._base.errors import ResultError

_MAX_GROWTH = 30_000_000  # in characters, roughly, that sharing may add
_ITEM = 10  # characters
_LEAVES = (int, float, type(None), type, FunctionType, MethodType, ModuleType, TracebackType)
_TOO_LARGE = "<too large to print>"


def _own_size(value: object) -> int:
    if type(value) is int:
        return _ITEM + value.bit_length() // 3
    return _ITEM + (len(value) if type(value) is str or type(value) is bytes or type(value) is bytearray else 0)


def _parts(value: object) -> list[object]:
    """The parts that printing the value may show.

    Exceptions, and most of the caller's classes, do not show their attributes.
    """
    if type(value) is dict:
        return [*value, *value.values()]
    if issubclass(type(value), _LEAVES) or type(value).__repr__ is object.__repr__:
        return []
    if isinstance(value, BaseException):
        attributes = vars(value)
        return [attributes.get("__notes__"), *(part for part in gc.get_referents(value) if part is not attributes)]
    return gc.get_referents(value)


def _unfolds_too_far(root: object) -> bool:
    # An object that is still being measured counts as the dots that stand for a cycle.
    sizes = {id(root): _ITEM}
    path, totals, growth = [(root, iter(_parts(root)))], [0], 0
    while path and growth <= _MAX_GROWTH:
        for part in path[-1][1]:
            if id(part) in sizes:
                totals[-1] += sizes[id(part)]
                growth += sizes[id(part)] - _ITEM
            elif inner := _parts(part):
                sizes[id(part)] = _ITEM
                path.append((part, iter(inner)))
                totals.append(_ITEM)
                break
            else:
                totals[-1] += (size := _own_size(part))
                if size > 10 * _ITEM:
                    sizes[id(part)] = size
        else:
            sizes[id(path.pop()[0])] = total = totals.pop()
            if totals:
                totals[-1] += total
    return growth > _MAX_GROWTH


def shown(value: object) -> str:
    try:
        return _TOO_LARGE if _unfolds_too_far(value) else repr(value)
    except (ValueError, RecursionError):  # an int of too many digits, or too deep a nest
        return _TOO_LARGE


def _is_simple(error: BaseException) -> bool:
    """A quick test for an error that is sure to be printable. Most are, and a call may have millions."""
    is_alone = error.__cause__ is None and error.__context__ is None and not vars(error)
    return is_alone and len(error.args) < 2 and all(type(argument) is str for argument in error.args)


def make_printable(error: BaseException) -> None:
    """Drops what would keep a log or a traceback from ever being written."""
    if not _is_simple(error) and _unfolds_too_far(error):
        error.args, error.__cause__, error.__context__ = (_TOO_LARGE,), None, None
        vars(error).pop("__notes__", None)
        if _unfolds_too_far(error):
            raise ResultError(f"this {type(error).__name__} shares its parts so much that it cannot be printed")
