"""The fixed list of standard classes whose instances return as themselves, and how pysnek lays each one out."""

import datetime
import functools
import importlib
import operator
import pkgutil
import random
import struct
import weakref
from collections.abc import Callable
from typing import Any

from pysnek._base.shared import TWISTER_SIZE, RandomHeader
from pysnek._serialize.results.makers import Maker, take, twister_words
from pysnek._serialize.results.numpy_generators import GENERATOR_MAKERS
from pysnek._serialize.results.numpy_values import NAMES_IN_NUMPY, NUMPY_MAKERS, OTHER_NUMPY_CLASSES
from pysnek._serialize.results.pandas_values import PANDAS_HOMES, PANDAS_MAKERS
from pysnek._serialize.results.patterns import compile_pattern

# Completes an empty instance, given the standard class, the payload and the state.
Filler = Callable[[Any, Any, Any, dict[str, Any]], None]


DAY_TICKS = 86_400 * 10**6  # The stand-ins for dates and times count in microseconds.


def _make_complex(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    return base.__new__(cls, take(state, "_real_", int, float), take(state, "_imag_", int, float))


def _make_timedelta(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    return base.__new__(cls, 0, 0, take(state, "_ticks_", int))


def _make_moment(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    """A date, a time or a datetime."""
    seconds, microsecond = divmod(take(state, "_ticks_", int) % DAY_TICKS, 10**6)
    day = [take(state, name, int) for name in ("_year_", "_month_", "_day_") if name in state]
    if "_fold_" not in state:
        return base.__new__(cls, *day)
    clock = seconds // 3600, seconds // 60 % 60, seconds % 60, microsecond
    return base.__new__(cls, *day, *clock, state.pop("_tzinfo_"), fold=take(state, "_fold_", int))


def _make_timezone(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    offset, name = state.pop("_offset"), state.pop("_name")
    return base(offset) if name is None else base(offset, name)


def _make_fraction(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    """Makes a Fraction without its constructor, which would reduce it again in quadratic time."""
    fraction = object.__new__(cls)
    for name in ("_numerator", "_denominator"):
        vars(base)[name].__set__(fraction, take(state, name, int))
    return fraction


def _make_decimal(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    del state["_is_special_"]
    return base.__new__(cls, (state.pop("_sign_"), tuple(map(int, take(state, "_int_", str))), state.pop("_exp_")))


def _make_array(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    del state["itemsize"]
    return base.__new__(cls, state.pop("typecode"), take(state, "_data_", bytearray))


def _make_pattern(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    pattern = compile_pattern(take(state, "pattern", str, bytes), take(state, "flags", int))
    state.clear()
    return pattern


def _make_path(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    """Its other private attributes are worked out from these. Python 3.11 has the second name."""
    parts = take(state, "_raw_paths" if "_raw_paths" in state else "_parts", list)
    for name in [name for name in state if hasattr(base, name)]:
        del state[name]
    return cls(*map(str.__str__, parts))


def _make_uuid(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    safety = state.pop("is_safe")
    made = object.__new__(cls)
    base.__init__(made, int=take(state, "int", int), is_safe=_load("uuid.SafeUUID")[safety._name_])
    return made


def _make_ip(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    """An address, a network or an interface. Its constructor works out the other attributes."""
    source = state
    if "network_address" in state:
        address = state["network_address"]
        source = {"_ip": address._ip, "_scope_id": getattr(address, "_scope_id", None)}
    address = take(source, "_ip", int)
    if source.get("_scope_id") is not None:
        address = f"{_load('ipaddress.IPv6Address')(address)}%{take(source, '_scope_id', str)}"
    made = object.__new__(cls)
    base.__init__(made, (address, take(state, "_prefixlen", int)) if "_prefixlen" in state else address)
    state.clear()
    return made


def _make_zone(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    if state["_key"] is None:
        raise ValueError("a ZoneInfo that was read from a file has no key by which to find it")
    return base(take(state, "_key", str))


def _make_pytz_offset(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    pytz = importlib.import_module("pytz")
    return pytz.FixedOffset(take(state, "_minutes", int, float)) if state else pytz.utc


def _make_pytz_zone(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    """pytz makes a class for each zone, with its name, and an instance for each offset that the zone has had."""
    zone = importlib.import_module("pytz").timezone(cls.__name__)
    rule = tuple(state.pop(name, None) for name in ("_utcoffset", "_dst", "_tzname"))
    return zone if rule[0] is None else zone._tzinfos[rule]


def _make_weak_reference(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    [target] = state["_box_"]
    state.clear()
    return weakref.ref(set() if target is None else target)


def _make_partial(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    return functools.partial(state.pop("func"), *take(state, "args", tuple), **take(state, "keywords", dict))


def _make_item_getter(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    return operator.itemgetter(state.pop("_first"), *take(state, "_others", tuple))


def _make_attribute_getter(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    del state["_only"]
    return operator.attrgetter(*map(".".join, take(state, "_paths", list)))


def _fill_deque(base: Any, queue: Any, _: Any, state: dict[str, Any]) -> None:
    ring, head, count, limit = (state.pop(name) for name in ("_ring_", "_head_", "_count_", "_maxlen_"))
    del state["_version_"]
    base.__init__(queue, (ring[head:] + ring[:head])[:count], limit)


def _fill_ordered_dict(base: Any, mapping: Any, payload: Any, _: dict[str, Any]) -> None:
    for key, value in payload.items():
        base.__setitem__(mapping, key, value)


def _fill_random(base: Any, generator: Any, _: Any, state: dict[str, Any]) -> None:
    raw = state.pop("_state_", b"")
    if len(raw) <= RandomHeader.SIZE:
        random.Random.seed(generator)  # The task had not seeded it either.
        return
    header = RandomHeader.copied_from(raw)
    words = twister_words(struct.unpack_from(f"<{TWISTER_SIZE}I", raw, RandomHeader.SIZE), header.twisted)
    random.Random.setstate(generator, (3, (*words, header.position), header.spare if header.has_spare else None))


def _quick_date(cls: Any, _: int, year: int, month: int, day: int) -> Any:
    return cls(year, month, day)


def _quick_time(cls: Any, ticks: int, zone: Any, fold: int) -> Any:
    return _quick_datetime(datetime.datetime, ticks, 1, 1, 1, zone, fold).timetz()


def _quick_datetime(cls: Any, ticks: int, year: int, month: int, day: int, zone: Any, fold: int) -> Any:
    seconds, microsecond = divmod(divmod(ticks, DAY_TICKS)[1], 10**6)
    moment = cls(year, month, day, seconds // 3600, seconds // 60 % 60, seconds % 60, microsecond, zone)
    return moment.replace(fold=fold) if fold else moment


def _quick_decimal(cls: Any, sign: int, digits: str, exponent: int | str, is_special: bool) -> Any:
    if type(exponent) is int and digits.isdigit():
        return cls(f"{'-' if sign else ''}{digits}E{exponent}")
    return cls((sign, tuple(map(int, digits)), exponent))


def _quick_fraction(cls: Any, numerator: int, denominator: int) -> Any:
    fraction = object.__new__(cls)
    fraction._numerator, fraction._denominator = int.__int__(numerator), int.__int__(denominator)
    return fraction


# Quicker makers for the instances of exactly these immutable classes. Each gets the class and then these slots, which
# hold only numbers, text, or other such instances.
QUICK_MAKERS: dict[str, tuple[Callable[..., Any], str]] = {
    "builtins.complex": (lambda cls, real, imag: cls(real, imag), "_real_ _imag_"),
    "datetime.date": (_quick_date, "_ticks_ _year_ _month_ _day_"),
    "datetime.time": (_quick_time, "_ticks_ _tzinfo_ _fold_"),
    "datetime.datetime": (_quick_datetime, "_ticks_ _year_ _month_ _day_ _tzinfo_ _fold_"),
    "datetime.timedelta": (lambda cls, ticks: cls(0, 0, ticks), "_ticks_"),
    "datetime.timezone": (
        lambda cls, offset, name: cls(offset) if name is None else cls(offset, name),
        "_offset _name",
    ),
    "decimal.Decimal": (_quick_decimal, "_sign_ _int_ _exp_ _is_special_"),
    "fractions.Fraction": (_quick_fraction, "_numerator _denominator"),
}
_IP_CLASSES = [f"ipaddress.IPv{version}{kind}" for version in "46" for kind in ("Address", "Network", "Interface")]
_OF_LIBRARIES = GENERATOR_MAKERS | PANDAS_MAKERS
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
    "uuid.UUID": _make_uuid,
    **dict.fromkeys(_IP_CLASSES, _make_ip),
    "zoneinfo.ZoneInfo": _make_zone,
    **NUMPY_MAKERS,
    **{name: maker for name, (maker, _) in _OF_LIBRARIES.items()},
}
# What these make can run code, so they serve only the results of the caller's own functions.
_MAKERS_FOR_FUNCTIONS: dict[str, Maker] = {
    "weakref.ReferenceType": _make_weak_reference,
    "functools.partial": _make_partial,
    "operator.itemgetter": _make_item_getter,
    "operator.attrgetter": _make_attribute_getter,
}
_PYTZ_MAKERS = {"pytz.UTC": _make_pytz_offset, "pytz._FixedOffset": _make_pytz_offset}
# The only attributes that a maker reads. The others are large, or cannot travel.
NEEDED: dict[Maker, frozenset[str]] = {
    _make_zone: frozenset({"_key"}),
    _make_pytz_offset: frozenset({"_minutes"}),
    _make_pytz_zone: frozenset({"_utcoffset", "_dst", "_tzname"}),
    _make_ip: frozenset({"_ip", "_scope_id", "_prefixlen", "network_address"}),
    **{maker: frozenset(names.split()) for maker, names in _OF_LIBRARIES.values()},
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
    uuid.SafeUUID ipaddress.AddressValueError ipaddress.NetmaskValueError zoneinfo.ZoneInfoNotFoundError
    decimal.DecimalException decimal.Clamped decimal.InvalidOperation decimal.ConversionSyntax decimal.DivisionByZero
    decimal.DivisionImpossible decimal.DivisionUndefined decimal.InvalidContext decimal.Inexact decimal.Rounded
    decimal.Subnormal decimal.Overflow decimal.Underflow decimal.FloatOperation
    pandas.errors.OutOfBoundsDatetime pandas.errors.OutOfBoundsTimedelta pandas.errors.IntCastingNaNError
    pandas.errors.ParserError pandas.errors.IndexingError
"""
_NAMES = frozenset({*MAKERS, *FILLERS, *_OTHERS.split(), *OTHER_NUMPY_CLASSES})
_PUBLIC_MODULES = {"_pydecimal": "decimal", "_csv": "csv", "_struct": "struct", "_io": "io"}
_PUBLIC_MODULES |= {"pathlib._local": "pathlib", "zoneinfo._zoneinfo": "zoneinfo", "zoneinfo._common": "zoneinfo"}
_PUBLIC_MODULES["collections._wrappers"] = "collections"
_PUBLIC_MODULES |= PANDAS_HOMES


def public_module(module: str) -> str:
    return _PUBLIC_MODULES.get(module, module)


def full_name(module: str, qualname: str) -> str:
    name = f"{public_module(module)}.{qualname}"
    return NAMES_IN_NUMPY.get(name, name)


@functools.cache
def _load(name: str) -> Any:
    return pkgutil.resolve_name(name)


def standard_class(module: str, qualname: str) -> type | None:
    name = full_name(module, qualname)
    return _load(name) if name in _NAMES else None


def maker_of_stand_in(cls: type, is_of_function: bool) -> Maker | None:
    """The maker for a class that is known here only by its name."""
    name = f"{cls.__module__}.{cls.__qualname__}"
    if name in _MAKERS_FOR_FUNCTIONS and is_of_function:
        return _MAKERS_FOR_FUNCTIONS[name]
    return _make_pytz_zone if cls.__module__ == "pytz.tzfile" else _PYTZ_MAKERS.get(name)


def is_listed(cls: type) -> bool:
    return standard_class(cls.__module__, cls.__qualname__) is cls
