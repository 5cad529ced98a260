"""The fixed list of standard classes whose instances return as themselves, and how pysnek lays each one out."""

import functools
import importlib
import random
import re
import struct
from collections.abc import Callable
from typing import Any

# Makes an instance of a class, given the standard class that it derives from, and takes what it used from the state.
Maker = Callable[[Any, Any, dict[str, Any]], Any]
# Completes an empty instance, given the standard class, the payload and the state.
Filler = Callable[[Any, Any, Any, dict[str, Any]], None]

_RANDOM_HEADER = struct.Struct("<HH3x?8xd")  # RandomState, in core_cu/modules/random.cpp
_TWISTER_SIZE, _TWISTER_FAR = 624, 397


def take(state: dict[str, Any], name: str, *kinds: type) -> Any:
    """A task can put anything in a private attribute, such as a range that the host would take for ever to read."""
    value = state.pop(name)
    if not isinstance(value, kinds):
        raise TypeError(f"its {name} is of type {type(value).__name__}")
    return value


def _make_complex(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    return base.__new__(cls, take(state, "_real", int, float), take(state, "_imag", int, float))


def _make_timedelta(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    return base.__new__(cls, 0, 0, take(state, "_ticks", int))


def _make_moment(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    """A date, a time or a datetime."""
    seconds, microsecond = divmod(take(state, "_ticks", int) % (86_400 * 10**6), 10**6)
    day = [take(state, name, int) for name in ("_year", "_month", "_day") if name in state]
    if "_fold" not in state:
        return base.__new__(cls, *day)
    clock = seconds // 3600, seconds // 60 % 60, seconds % 60, microsecond
    return base.__new__(cls, *day, *clock, state.pop("_tzinfo"), fold=take(state, "_fold", int))


def _make_timezone(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    offset, name = state.pop("_offset"), state.pop("_name")
    return base(offset) if name is None else base(offset, name)


def _make_fraction(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    """Its constructor would reduce it again, in quadratic time."""
    fraction = object.__new__(cls)
    for name in ("_numerator", "_denominator"):
        vars(base)[name].__set__(fraction, take(state, name, int))
    return fraction


def _make_decimal(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    del state["_is_special"]
    return base.__new__(cls, (state.pop("_sign"), tuple(map(int, take(state, "_int", str))), state.pop("_exp")))


def _make_array(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    del state["itemsize"]
    return base.__new__(cls, state.pop("typecode"), take(state, "_data", bytearray))


def _make_pattern(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    pattern = re.compile(take(state, "pattern", str, bytes), state["flags"] & ~re.DEBUG)
    state.clear()
    return pattern


def _make_path(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    """Its other private attributes are worked out from these. Python 3.11 has the second name."""
    parts = take(state, "_raw_paths" if "_raw_paths" in state else "_parts", list)
    for name in [name for name in state if hasattr(base, name)]:
        del state[name]
    return cls(*map(str.__str__, parts))


def _fill_deque(base: Any, queue: Any, _: Any, state: dict[str, Any]) -> None:
    ring, head, count, limit = (state.pop(name) for name in ("_ring", "_head", "_count", "_maxlen"))
    del state["_version"]
    base.__init__(queue, (ring[head:] + ring[:head])[:count], limit)


def _fill_ordered_dict(base: Any, mapping: Any, payload: Any, _: dict[str, Any]) -> None:
    for key, value in payload.items():
        base.__setitem__(mapping, key, value)


def _fill_random(base: Any, generator: Any, _: Any, state: dict[str, Any]) -> None:
    raw = state.pop("_state", b"")
    if len(raw) <= _RANDOM_HEADER.size:
        random.Random.seed(generator)  # The task had not seeded it either.
        return
    position, twisted, has_spare, spare = _RANDOM_HEADER.unpack_from(raw)
    words = list(struct.unpack_from(f"<{_TWISTER_SIZE}I", raw, _RANDOM_HEADER.size))
    # The core twists words only as it draws them, and CPython a whole round at once.
    for index in range(twisted, _TWISTER_SIZE):
        joined = words[index] & 0x80000000 | words[(index + 1) % _TWISTER_SIZE] & 0x7FFFFFFF
        words[index] = words[(index + _TWISTER_FAR) % _TWISTER_SIZE] ^ joined >> 1 ^ 0x9908B0DF * (joined & 1)
    random.Random.setstate(generator, (3, (*words, position), spare if has_spare else None))


MAKERS: dict[str, Maker] = {
    "builtins.complex": _make_complex,
    "fractions.Fraction": _make_fraction,
    "decimal.Decimal": _make_decimal,
    **dict.fromkeys(["datetime.date", "datetime.time", "datetime.datetime"], _make_moment),
    "datetime.timedelta": _make_timedelta,
    "datetime.timezone": _make_timezone,
    "array.array": _make_array,
    "re.Pattern": _make_pattern,
    **dict.fromkeys(["pathlib.PosixPath", "pathlib.PurePosixPath", "pathlib.PureWindowsPath"], _make_path),
}
FILLERS: dict[str, Filler] = {
    "collections.deque": _fill_deque,
    "collections.OrderedDict": _fill_ordered_dict,
    "random.Random": _fill_random,
}
_OTHERS = """
    collections.Counter collections.defaultdict types.SimpleNamespace datetime.tzinfo
    json.decoder.JSONDecodeError re.error struct.error binascii.Error csv.Error io.UnsupportedOperation copy.Error
    statistics.StatisticsError dataclasses.FrozenInstanceError graphlib.CycleError queue.Empty queue.Full
    decimal.DecimalException decimal.Clamped decimal.InvalidOperation decimal.ConversionSyntax decimal.DivisionByZero
    decimal.DivisionImpossible decimal.DivisionUndefined decimal.InvalidContext decimal.Inexact decimal.Rounded
    decimal.Subnormal decimal.Overflow decimal.Underflow decimal.FloatOperation
"""
_NAMES = frozenset({*MAKERS, *FILLERS, *_OTHERS.split()})
_PUBLIC_MODULES = {"_pydecimal": "decimal", "_csv": "csv", "_struct": "struct", "_io": "io"}
_PUBLIC_MODULES["pathlib._local"] = "pathlib"


def full_name(module: str, qualname: str) -> str:
    return f"{_PUBLIC_MODULES.get(module, module)}.{qualname}"


@functools.cache
def _load(name: str) -> type:
    module, _, last = name.rpartition(".")
    found: type = getattr(importlib.import_module(module), last)
    return found


def standard_class(module: str, qualname: str) -> type | None:
    name = full_name(module, qualname)
    return _load(name) if name in _NAMES else None


def is_listed(cls: type) -> bool:
    return standard_class(cls.__module__, cls.__qualname__) is cls
