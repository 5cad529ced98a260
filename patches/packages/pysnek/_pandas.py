"""Stand-ins for the missing values, times and rows of pandas. The host loads this file too."""

from __future__ import annotations

import datetime
import operator
from collections.abc import Callable, Iterator

from pysnek import Unsupported

from ._calls import converted

_ARITHMETIC = "add radd sub rsub mul rmul truediv rtruediv floordiv rfloordiv mod rmod pow rpow neg pos abs".split()
_ORDERINGS = "lt le gt ge eq".split()
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_MONTHS = "January February March April May June July August September October November December".split()
_DATE_WORDS = {"now", "today", "sept", *[name[:size].lower() for name in _DAYS + _MONTHS for size in (3, None)]}
_NAT_TEXTS = {"", "NaT", "nat", "NAT", "nan", "NaN", "NAN"}
_NAN, _MICROSECOND = float("nan"), datetime.timedelta(microseconds=1)
_UNITS = dict(
    W="weeks", D="days", h="hours", m="minutes", min="minutes", s="seconds", ms="milliseconds", us="microseconds"
)
_HAVE_NAN = {"Decimal", "complex", "datetime64", "timedelta64"}
ZONE_MARK = "zone "  # A fixed offset whose name begins with this stands for a named time zone.


def __getattr__(name: str) -> object:
    raise AttributeError(name) if name.startswith("__") else Unsupported(f"pandas.{name} in a task")


class NAType:
    def __repr__(self) -> str:
        return "<NA>"

    def __format__(self, spec: str) -> str:
        return "<NA>"

    def __bool__(self) -> bool:
        raise TypeError("boolean value of NA is ambiguous")

    def __and__(self, other: object) -> object:
        return False if other is False else self

    def __or__(self, other: object) -> object:
        return True if other is True else self

    __rand__, __ror__ = __and__, __or__


class NaTType:
    year = month = day = hour = minute = second = microsecond = days = seconds = quarter = dayofweek = _NAN

    def __repr__(self) -> str:
        return "NaT"

    isoformat = __repr__

    def weekday(self) -> float:
        return _NAN

    total_seconds = day_name = month_name = weekday

    def strftime(self, pattern: str) -> str:
        raise ValueError("NaTType does not support strftime")


for _name in (*_ARITHMETIC, *_ORDERINGS, "ne", "xor", "rxor", "invert"):
    setattr(NAType, f"__{_name}__", lambda self, *_: self)
for _name in _ARITHMETIC:
    setattr(NaTType, f"__{_name}__", lambda self, *_: self)
for _name in _ORDERINGS:
    setattr(NaTType, f"__{_name}__", lambda self, other: False)
for _name in ("truediv", "rtruediv", "floordiv", "rfloordiv"):
    setattr(NaTType, f"__{_name}__", lambda self, other: self if isinstance(other, int | float) else _NAN)
NAType.__pow__ = lambda self, other: type(other)(1) if isinstance(other, int | float) and other == 0 else self
NAType.__rpow__ = lambda self, other: other if isinstance(other, int | float) and other == 1 else self
NA, NaT = NAType(), NaTType()


def isna(value: object) -> object:
    kind = type(value)
    if kind is str or kind is int:
        return False
    if kind is float:
        return value != value
    if value is None or value is NA or value is NaT:
        return True
    if kind is Series:
        return value.isna()
    if kind is list or kind is Labels:
        raise Unsupported("pandas.isna() or notna() of a list, which would give an array,")
    return (isinstance(value, float) or kind.__name__ in _HAVE_NAN) and value != value


def _is_missing(value: object) -> bool:
    """Like isna(), but a list counts as one value, since it may be an item of a Series."""
    return not isinstance(value, list) and isna(value) is True


def notna(value: object) -> object:
    return value.notna() if type(value) is Series else not isna(value)


isnull, notnull = isna, notna


def _parse(text: str) -> datetime.datetime:
    """Parses a time in ISO 8601.

    pandas reads many other formats. So this raises ValueError only for text that pandas would refuse too, and
    Unsupported for the rest.
    """
    try:
        return datetime.datetime.fromisoformat(text)
    except ValueError:
        words = "".join([letter if letter.isalnum() else " " for letter in text.lower()]).split()
        has_no_date = all(map(str.isalpha, words)) and _DATE_WORDS.isdisjoint(words)
        is_bad_day = [len(part) for part in text.split("-") if part.isdigit()] == [4, 2, 2] and len(text) == 10
        if has_no_date or is_bad_day:
            raise
    raise Unsupported(f"a Timestamp from {text!r}, which is not in ISO 8601; use datetime.strptime()")


class Timestamp(datetime.datetime):
    nanosecond = 0
    dayofweek = day_of_week = property(datetime.datetime.weekday)
    dayofyear = day_of_year = property(lambda self: self.timetuple().tm_yday)
    quarter = property(lambda self: (self.month + 2) // 3)
    week = weekofyear = property(lambda self: self.isocalendar()[1])
    tz = property(lambda self: self.tzinfo)
    is_month_start = property(lambda self: self.day == 1)
    is_month_end = property(lambda self: (self + datetime.timedelta(1)).day == 1)
    is_leap_year = property(lambda self: self.replace(month=12, day=31).dayofyear == 366)

    def __new__(cls, *parts: object, **named: object) -> Timestamp:
        if len(parts) != 1 or type(parts[0]) is bytes:
            return super().__new__(cls, *parts, **named)
        given, zone = parts[0], named.pop("tz", None)
        if _is_missing(given) or (isinstance(given, str) and given in _NAT_TEXTS):
            return NaT
        if isinstance(given, int | float) or named:
            raise Unsupported("a Timestamp from a number, or from text with a keyword other than tz")
        moment = _parse(text := str(given))
        fraction = text.partition(".")[2]
        nanosecond = int(fraction[6 : len(fraction) - len(fraction.lstrip("0123456789"))][:3].ljust(3, "0"))
        if isinstance(given, datetime.datetime):
            moment = Timestamp.to_pydatetime(given)
        if zone is not None:
            zone = datetime.UTC if zone == "UTC" else _zone_named(zone) if isinstance(zone, str) else zone
            moment = moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
        return timestamp_of(moment, nanosecond)

    def day_name(self) -> str:
        return _DAYS[self.weekday()]

    def month_name(self) -> str:
        return self.strftime("%B")

    def normalize(self) -> Timestamp:
        return self.replace(hour=0, minute=0, second=0, microsecond=0)

    def to_pydatetime(self) -> datetime.datetime:
        return datetime.datetime.combine(self.date(), self.timetz())

    def timestamp(self) -> float:
        """Returns the POSIX time. Like pandas, and unlike datetime, it takes a time with no zone to be in UTC."""
        return datetime.datetime.combine(self.date(), self.time(), self.tzinfo or datetime.UTC).timestamp()

    def __sub__(self, other: object) -> object:
        return _as_pandas(datetime.datetime.__sub__(self, other))

    def __rsub__(self, other: object) -> object:
        return -(self - other) if isinstance(other, datetime.datetime) else NotImplemented

    def __repr__(self) -> str:
        return f"Timestamp('{self}')"


class PreciseTimestamp(Timestamp):
    """A Timestamp that has nanoseconds or a named time zone. It is a subclass so that other Timestamps stay cheap.

    Its tzinfo is the zone's fixed offset at that moment, so that arithmetic measures elapsed time, as in pandas. The
    zone's rules are loaded only when another Timestamp is computed from it.
    """

    def _on_wall_clock(self) -> datetime.datetime:
        moment, name = self.to_pydatetime(), datetime.datetime.tzname(self) or ""
        return moment.astimezone(_zone_named(name.removeprefix(ZONE_MARK))) if name.startswith(ZONE_MARK) else moment

    def tzname(self) -> str | None:
        return self._on_wall_clock().tzname()

    def strftime(self, format: str) -> str:
        return (self._on_wall_clock() if "%Z" in format else self.to_pydatetime()).strftime(format)

    def __reduce_ex__(self, protocol: int) -> tuple:
        return timestamp_of, (self.to_pydatetime(), self.nanosecond)

    def __hash__(self) -> int:
        return hash((self.to_pydatetime(), self.nanosecond) if self.nanosecond else self.to_pydatetime())

    def __add__(self, other: object) -> object:
        if not isinstance(other, datetime.timedelta):
            return NotImplemented
        moment, zone = self.to_pydatetime() + other, self._on_wall_clock().tzinfo
        return timestamp_of(moment if zone is None else moment.astimezone(zone), self.nanosecond)

    __radd__ = __add__

    def __sub__(self, other: object) -> object:
        if not isinstance(other, datetime.datetime):
            return self + -other if isinstance(other, datetime.timedelta) else NotImplemented
        if getattr(other, "nanosecond", 0) != self.nanosecond:
            raise Unsupported("a Timedelta with nanoseconds; round the column first, with dt.round('us')")
        return _as_pandas(self.to_pydatetime() - Timestamp.to_pydatetime(other))

    def _compare(self, other: object, relation: Callable) -> object:
        if not isinstance(other, datetime.datetime):
            return NotImplemented
        theirs = Timestamp.to_pydatetime(other), getattr(other, "nanosecond", 0)
        return relation((self.to_pydatetime(), self.nanosecond), theirs)

    def replace(self, *parts: object, **named: object) -> Timestamp:
        nanosecond = named.pop("nanosecond", self.nanosecond)
        return timestamp_of(self._on_wall_clock().replace(*parts, **named), nanosecond)

    def astimezone(self, tz: datetime.tzinfo | None = None) -> Timestamp:
        return timestamp_of(self.to_pydatetime().astimezone(tz), self.nanosecond)

    def normalize(self) -> Timestamp:
        return self.replace(hour=0, minute=0, second=0, microsecond=0, nanosecond=0)

    def isoformat(self, sep: str = "T", timespec: str = "auto") -> str:
        if timespec != "nanoseconds" and not (timespec == "auto" and self.nanosecond):
            return self.to_pydatetime().isoformat(sep, timespec)
        text = self.to_pydatetime().isoformat(sep, "microseconds")
        return f"{text[:26]}{self.nanosecond:03}{text[26:]}"

    def __str__(self) -> str:
        return self.isoformat(" ")


def _comparison(relation: Callable) -> Callable:
    return lambda self, other: self._compare(other, relation)


for _name in (*_ORDERINGS, "ne"):
    setattr(PreciseTimestamp, f"__{_name}__", _comparison(getattr(operator, _name)))


def _zone_named(name: str) -> datetime.tzinfo:
    try:
        return __import__("zoneinfo").ZoneInfo(name)  # An import statement would load it for every task.
    except (KeyError, ValueError):
        raise Unsupported(f"the rules of the time zone {name}, which need the package tzdata,") from None


def timestamp_of(moment: datetime.datetime, nanosecond: int) -> Timestamp:
    zone = moment.tzinfo
    if name := getattr(zone, "key", None) or getattr(zone, "zone", None):
        moment = moment.replace(tzinfo=datetime.timezone(moment.utcoffset(), ZONE_MARK + name))
    is_plain = not nanosecond and not (moment.tzname() or "").startswith(ZONE_MARK)
    made = (Timestamp if is_plain else PreciseTimestamp).combine(moment.date(), moment.timetz())
    if nanosecond:
        made.nanosecond = nanosecond
    return made


class Timedelta(datetime.timedelta):
    def __new__(cls, *parts: object, **named: object) -> Timedelta:
        """Makes a Timedelta. A lone number needs a unit, since pandas reads it as nanoseconds and timedelta as days."""
        unit = named.pop("unit", None)
        if len(parts) == 2 and isinstance(parts[1], str):
            *parts, unit = parts
        if len(parts) != 1:
            return super().__new__(cls, *parts, **named)
        if isinstance(given := parts[0], datetime.timedelta):
            return super().__new__(cls, given.days, given.seconds, given.microseconds)
        if unit not in _UNITS or isinstance(given, str):
            raise Unsupported(f"a Timedelta from text, or from a number with no unit among {', '.join(_UNITS)}")
        return NaT if _is_missing(given) else super().__new__(cls, **{_UNITS[unit]: given})

    def __mul__(self, factor: object) -> object:
        """Multiplies as pandas does, which drops a fraction of a microsecond where timedelta would round it."""
        if not isinstance(factor, int | float):
            return NotImplemented
        return NaT if factor != factor else Timedelta(microseconds=int(self // _MICROSECOND * factor))

    __rmul__ = __mul__

    def __truediv__(self, divisor: object) -> object:
        if not isinstance(divisor, int | float):
            return datetime.timedelta.__truediv__(self, divisor)
        return NaT if divisor != divisor else Timedelta(microseconds=int(self // _MICROSECOND / divisor))

    def __str__(self) -> str:
        clock = str(datetime.timedelta(0, self.seconds, self.microseconds))
        return f"{self.days} days {'+' if self.days < 0 else ''}{'0' if self.seconds < 36_000 else ''}{clock}"

    def __repr__(self) -> str:
        return f"Timedelta('{self}')"


def _as_pandas(result: object) -> object:
    if type(result) is not datetime.timedelta:
        return result
    return datetime.timedelta.__new__(Timedelta, result.days, result.seconds, result.microseconds)


def _giving_timedelta(operation: Callable) -> Callable:
    return lambda *operands: _as_pandas(operation(*operands))


for _name in "add radd sub rsub floordiv mod neg pos abs".split():
    setattr(Timedelta, f"__{_name}__", _giving_timedelta(getattr(datetime.timedelta, f"__{_name}__")))


def timestamp_from(nanoseconds_each: int, zone: datetime.tzinfo | None, ticks: int | None) -> object:
    if ticks is None:
        return NaT
    microseconds, rest = divmod(ticks * nanoseconds_each, 1000)
    made = Timestamp(1970, 1, 1, tzinfo=zone) + datetime.timedelta(microseconds=microseconds)
    return timestamp_of(made, rest) if rest else made


class Labels(list):
    def tolist(self) -> list:
        return list(self)

    to_list = tolist

    def _refuse(self, other: object) -> None:
        """Refuses an operator, because the inherited one from list would not work item by item as NumPy's does."""
        raise Unsupported("arithmetic or a comparison on a row's values or index; use tolist(), or the row itself")

    __add__ = __radd__ = __mul__ = __rmul__ = __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _refuse
    __iadd__ = __imul__ = _refuse

    def __getitem__(self, place: int | slice) -> object:
        found = list.__getitem__(self, place)
        return Labels(found) if type(place) is slice else found

    def __setitem__(self, place: object, value: object) -> None:
        raise Unsupported("assigning to a row's values or index; assign to row[label] or row.iloc[place]")

    def __repr__(self) -> str:
        raise Unsupported("the text of a row's values or index; use tolist()")


class _ByPlace:
    """The `iloc` attribute of a Series, which indexes it by position."""

    def __init__(self, series: Series) -> None:
        self._series = series

    def __getitem__(self, place: int | slice | list) -> object:
        series = self._series
        if type(place) is slice:
            return series._take(range(len(series))[place])
        if isinstance(place, list):
            return series._where(place) if _is_mask(place) else series._take(place)
        return series._values[place]

    def __setitem__(self, place: int, value: object) -> None:
        if not isinstance(place, int):
            raise Unsupported("assigning to several places of a row at once")
        self._series._values = values = list(self._series._values)
        values[place] = value


def _is_mask(items: list) -> bool:
    return len(items) > 0 and all([type(item) is bool for item in items])


def places_of(labels: list) -> dict:
    """Maps each label to its position, or to a list of positions if the label is repeated."""
    places = {}
    for place, label in enumerate(labels):
        places.setdefault(label, []).append(place)
    return {label: found if len(found) > 1 else found[0] for label, found in places.items()}


_OWN_ATTRIBUTES = {"name", "_values", "_labels", "_places", "_is_made"}
_set_attribute = object.__setattr__


class Series:
    def __init__(self, data: object = (), index: object = None, name: object = None) -> None:
        if isinstance(data, dict | Series):
            index = list(data.keys() if index is None else index)
            data = [data.get(label, _NAN) for label in index]
        elif isinstance(data, str | bytes) or not hasattr(data, "__iter__"):
            data = [data] * (1 if index is None else len(index))
        self._values, self.name = list(data), name
        self._labels = list(range(len(self._values)) if index is None else index)
        if len(self._values) != len(self._labels):
            if self._values:
                raise ValueError(f"there are {len(self._values)} values for an index of length {len(self._labels)}")
            self._values = [_NAN] * len(self._labels)
        # `_is_made` tells a Series that the task made from a row of a DataFrame, which keeps the frame's dtype.
        self._places, self._is_made = places_of(self._labels), True

    index = property(lambda self: Labels(self._labels))
    values = property(lambda self: Labels(self._values))
    iloc = iat = property(_ByPlace)
    loc = at = property(lambda self: self)
    size = property(lambda self: len(self._values))
    shape = property(lambda self: (len(self._values),))
    empty = property(lambda self: not self._values)

    def _take(self, places: list) -> Series:
        return Series([self._values[place] for place in places], [self._labels[place] for place in places], self.name)

    def _where(self, mask: list) -> Series:
        return self._take([place for place, is_kept in zip(range(len(self)), mask, strict=True) if is_kept])

    def _select(self, labels: list | slice | Series) -> Series:
        if type(labels) is slice:
            if labels.step is not None or not {type(labels.start), type(labels.stop)} <= {str, type(None)}:
                raise Unsupported("a slice of a row that has a step or is not by names; use row.iloc")
            start = 0 if labels.start is None else self._places.get(labels.start)
            last = len(self) - 1 if labels.stop is None else self._places.get(labels.stop)
            if type(start) is not int or type(last) is not int:
                raise Unsupported("a slice of a row by a label that is missing or repeated")
            return self._take(range(start, last + 1))
        if not _is_mask(items := list(labels)):
            return Series([self[each] for each in items], items, self.name)
        is_aligned = type(labels) is not Series or labels._labels == self._labels
        return self._where(items if is_aligned else [labels[each] for each in self._labels])

    def __getitem__(self, label: object) -> object:
        if type(label) is not str and isinstance(label, (list, slice, Series)):
            return self._select(label)
        place = self._places[label]
        return self._values[place] if type(place) is int else self._take(place)

    def __setitem__(self, label: object, value: object) -> None:
        if type(label) is not str and isinstance(label, (list, slice, Series)):
            raise Unsupported("assigning to several labels of a row at once")
        self._values = list(self._values)
        if label not in self._places:
            self._labels, self._places = [*self._labels, label], {**self._places, label: len(self._values)}
            self._values.append(None)
        place = self._places[label]
        for each in [place] if type(place) is int else place:
            self._values[each] = value

    def __getattr__(self, name: str) -> object:
        if not name.startswith("__") and name in self._places:
            return self[name]
        if name in ("cat", "dt", "list", "sparse", "str", "struct"):
            raise Unsupported(f"Series.{name}")
        raise AttributeError(f"'Series' object has no attribute {name!r}")

    def __setattr__(self, name: str, value: object) -> None:
        if name not in _OWN_ATTRIBUTES and name in self._places and name not in vars(Series):
            self[name] = value
        else:
            _set_attribute(self, name, value)

    def __repr__(self) -> str:
        raise Unsupported("the text of a row or a Series; use to_dict()")

    def __len__(self) -> int:
        return len(self._values)

    def __iter__(self) -> Iterator:
        return iter(self._values)

    def __contains__(self, label: object) -> bool:
        return label in self._places

    def __bool__(self) -> bool:
        raise ValueError("The truth value of a Series is ambiguous")

    def get(self, label: object, default: object = None) -> object:
        return self[label] if label in self._places else default

    def keys(self) -> Labels:
        return self.index

    def items(self) -> Iterator:
        return zip(self._labels, self._values, strict=True)

    def to_dict(self) -> dict:
        return dict(self.items())

    def tolist(self) -> list:
        return list(self._values)

    def map(self, function: Callable) -> Series:
        return Series(map(function, self._values), self._labels, self.name)

    to_list, apply = tolist, map

    def copy(self) -> Series:
        return self._take(range(len(self)))

    def isna(self) -> Series:
        return self.map(_is_missing)

    def notna(self) -> Series:
        return self.map(lambda value: not _is_missing(value))

    isnull, notnull = isna, notna

    def dropna(self) -> Series:
        return self._take([place for place, value in enumerate(self._values) if not _is_missing(value)])

    def fillna(self, filler: object) -> Series:
        fillers = filler if isinstance(filler, dict | Series) else dict.fromkeys(self._labels, filler)
        values = [fillers.get(label, value) if _is_missing(value) else value for label, value in self.items()]
        return Series(values, self._labels, self.name)

    def count(self) -> int:
        return len(self.dropna())

    def sum(self) -> object:
        total, *rest = self.dropna().tolist() or [0]
        for value in rest:
            total += value
        return int(total) if type(total) is bool else total

    def mean(self) -> float:
        return self.sum() / self.count() if self.count() else _NAN

    def min(self) -> object:
        return min(self.dropna(), default=_NAN)

    def max(self) -> object:
        return max(self.dropna(), default=_NAN)

    def idxmin(self) -> object:
        return min(self.dropna().items(), key=lambda pair: pair[1])[0]

    def idxmax(self) -> object:
        return max(self.dropna().items(), key=lambda pair: pair[1])[0]

    def any(self) -> bool:
        return any(self.dropna())

    def all(self) -> bool:
        return all(self.dropna())


def _each(operation: str) -> Callable:
    def operate(self: Series, other: object) -> Series:
        import operator

        function = getattr(operator, operation.removeprefix("r"))
        if type(other) is Series and other._labels != self._labels:
            if operation not in _ARITHMETIC:
                raise ValueError("Can only compare identically-labeled Series objects")
            if len(self._places) < len(self) or len(other._places) < len(other):
                raise Unsupported("arithmetic on two Series whose labels differ and repeat")
            labels = sorted({*self._labels, *other._labels})
            self, other = Series(self, labels, self.name), Series(other, labels)
        is_sequence = isinstance(other, (list, tuple, range, Series)) or hasattr(other, "tolist")
        others = list(other) if is_sequence else [other] * len(self)
        if len(others) != len(self):
            raise ValueError(f"the lengths must match, but are {len(self)} and {len(others)}")
        operands = (others, self._values) if operation.startswith("r") else (self._values, others)
        return Series(map(function, *operands), self._labels, self.name)

    return operate


for _name in (*_ARITHMETIC[:-3], *_ORDERINGS, "ne"):
    setattr(Series, f"__{_name}__", _each(_name))


def call_with_row(function: Callable, labels: list, places: dict, converters: tuple, values: tuple) -> object:
    """Calls the function with a row as a Series. The last of the values is the row's label."""
    if converters:
        values = converted(converters, values)
    row = object.__new__(Series)
    _set_attribute(row, "_values", values[:-1])
    _set_attribute(row, "name", values[-1])
    _set_attribute(row, "_labels", labels)
    _set_attribute(row, "_places", places)
    return function(row)
