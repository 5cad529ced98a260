"""Units of time. Every length here is a count of nanoseconds, and so is a `step`, which is a value's resolution."""

from __future__ import annotations

import re
from datetime import timedelta

import numpy as np
from _runtime import Any, Callable, Unsupported

NANOSECOND, MICROSECOND, MILLISECOND, SECOND = 1, 10**3, 10**6, 10**9
MINUTE, HOUR, DAY = 60 * SECOND, 3600 * SECOND, 86_400 * SECOND
STEPS = {"s": SECOND, "ms": MILLISECOND, "us": MICROSECOND, "ns": NANOSECOND}
UNIT_OF_STEP = {step: unit for unit, step in STEPS.items()}
NAT_TEXTS = {"", "NaT", "nat", "NAT", "nan", "NaN", "NAN"}
NUMBERS = (int, float, np.integer, np.floating)

_FREQUENCIES = {"D": DAY, "d": DAY, "h": HOUR, "min": MINUTE, **STEPS}
_NAMES = {
    7 * DAY: "w",
    DAY: "d day days",
    HOUR: "h hr hour hours",
    MINUTE: "m min minute minutes",
    SECOND: "s sec second seconds",
    MILLISECOND: "ms milli millis millisecond milliseconds",
    MICROSECOND: "us µs micro micros microsecond microseconds",
    NANOSECOND: "ns nano nanos nanosecond nanoseconds",
}
_LENGTHS = {name: length for length, names in _NAMES.items() for name in names.split()}
_FREQUENCY = re.compile(r"\s*(\d*\.?\d*)\s*([A-Za-z]+)")


def length_of(unit: str) -> int:
    if unit in ("M", "Y", "y"):
        raise ValueError("months and years have no fixed length, so they cannot be a unit")
    if (length := _LENGTHS.get(unit.lower())) is None:
        raise ValueError(f"invalid unit abbreviation: {unit}")
    return length


def step_of(unit: str) -> int:
    if unit not in STEPS:
        raise NotImplementedError(f"the resolution is {unit!r}, and not one of {', '.join(STEPS)}")
    return STEPS[unit]


def scaled(number: Any, length: int) -> tuple[int, int]:
    """The length of so many units, and its step."""
    whole = int(number)
    if whole == number:
        return whole * length, min(length, MICROSECOND)
    return whole * length + int(round(float(number) - whole, len(str(length)) - 1) * length), NANOSECOND


def from_numpy(value: np.datetime64 | np.timedelta64) -> tuple[int, int]:
    unit = np.datetime_data(value.dtype)[0]
    if unit not in STEPS:
        unit = "ns" if unit == "generic" else "s"
        value = value.astype(f"{value.dtype.kind}8[{unit}]")
    return int(value.astype(np.int64)) * STEPS[unit], STEPS[unit]


def length_in(span: timedelta) -> int:
    return getattr(span, "_length", None) or span._ticks_ * 1000


def _period_of(frequency: Any) -> int:
    if not isinstance(frequency, str):
        return length_in(frequency) if isinstance(frequency, timedelta) else frequency.nanos
    parts = _FREQUENCY.findall(frequency)
    if not parts or _FREQUENCY.sub("", frequency).strip() or any([unit not in _FREQUENCIES for _, unit in parts]):
        raise ValueError(f"Invalid frequency: {frequency}. It must be of a fixed length, such as 'D', '2h' or '15min'")
    return sum([scaled(float(count or 1), _FREQUENCIES[unit])[0] for count, unit in parts])


def rounded(length: int, step: int, frequency: Any, direction: str) -> int:
    """`direction` is "floor", "ceil" or "round". The last goes to the even multiple from half-way."""
    if not (whole := _period_of(frequency)):
        raise ValueError("Division by zero in rounding")
    period = whole // step * step or step
    count, rest = divmod(length, period)
    if direction == "round":
        return (count + (2 * rest > period or (2 * rest == period and count & 1))) * period
    return (count + (direction == "ceil" and rest > 0)) * period


def with_step(length: int, step: int, round_ok: bool) -> int:
    if length % step and not round_ok:
        raise ValueError("Cannot losslessly convert units")
    return length - length % step


def with_array(operation: Callable, left: Any, right: Any) -> Any:
    """An operator on a Timestamp or a Timedelta and an array, in either order. Anything else is NotImplemented."""
    time, array = (right, left) if isinstance(left, np.ndarray) else (left, right)
    if not isinstance(array, np.ndarray):
        return NotImplemented
    if array.dtype.kind != "O" and getattr(time, "tzinfo", None) is not None:
        raise Unsupported("an operator on a NumPy array and a pandas Timestamp that has a time zone")
    own = np.array(time, object) if array.dtype.kind == "O" else time.asm8
    return operation(own, array) if time is left else operation(array, own)
