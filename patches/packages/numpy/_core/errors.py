"""What happens when arithmetic goes wrong, and the errors that many functions share."""

from __future__ import annotations

import sys
import warnings

from _runtime import Any, Callable, as_index, frame_at

from ..exceptions import AxisError
from .classes import watched_troubles

__all__ = ["errstate", "geterr", "geterrcall", "seterr", "seterrcall"]

# These follow Trouble in core_cu/objects/arrays/operations.h.
DIVISION, OVERFLOWED, INVALID, NEGATIVE_POWER = 1, 2, 4, 8
_RAISED_TROUBLES = 4
_TROUBLES = {"divide": (DIVISION, "divide by zero"), "over": (OVERFLOWED, "overflow")}
_TROUBLES["invalid"] = INVALID, "invalid value"
_actions = {"divide": "warn", "over": "warn", "under": "ignore", "invalid": "warn"}
_handler = [None]


def geterr() -> dict[str, str]:
    return _actions.copy()


def seterr(
    all: str | None = None,
    divide: str | None = None,
    over: str | None = None,
    under: str | None = None,
    invalid: str | None = None,
) -> dict[str, str]:
    before = geterr()
    for name, given in ("divide", divide), ("over", over), ("under", under), ("invalid", invalid):
        action = given or all or before[name]
        if action not in ("ignore", "warn", "raise", "call", "log", "print"):
            raise ValueError(f"invalid error mode {action!r}")
        _actions[name] = action
    watched = 0
    for name, (bit, _) in _TROUBLES.items():
        watched |= (
            bit * (_actions[name] != "ignore") | bit * (_actions[name] not in ("ignore", "warn")) << _RAISED_TROUBLES
        )
    watched_troubles[0] = watched
    return before


def geterrcall() -> Any:
    return _handler[0]


def seterrcall(func: Any) -> Any:
    if func is not None and not callable(func) and not hasattr(func, "write"):
        raise TypeError("python object must be callable or have a callable write method")
    before, _handler[0] = _handler[0], func
    return before


class errstate:
    __module__ = "numpy"

    def __init__(self, **actions: Any) -> None:
        self._actions = actions

    def __enter__(self) -> None:
        actions = self._actions.copy()
        self._handler = seterrcall(actions.pop("call", geterrcall()))
        self._before = seterr(**actions)

    def __exit__(self, *exception: object) -> None:
        seterr(**self._before)
        seterrcall(self._handler)

    def __call__(self, function: Callable) -> Callable:
        def call(*arguments: Any, **keywords: Any) -> Any:
            with errstate(**self._actions):
                return function(*arguments, **keywords)

        call.__name__, call.__doc__, call.__wrapped__ = function.__name__, function.__doc__, function
        return call


def warn(message: str, category: type = RuntimeWarning) -> None:
    """Warns at the first line outside NumPy. The functions of this package are hidden already."""
    depth = 0
    while (frame := frame_at(depth)) and frame[0].__globals__.get("__name__", "").partition(".")[0] == "numpy":
        depth += 1
    warnings.warn(message, category, depth + 1)


def report(troubles: int, operation: str) -> None:
    if troubles & NEGATIVE_POWER:
        raise ValueError("Integers to negative integer powers are not allowed.")
    for name, (bit, words) in _TROUBLES.items():
        action, message = troubles & bit and _actions[name], f"{words} encountered in {operation}"
        if action == "raise":
            raise FloatingPointError(message)
        if action == "warn":
            warn(message)
        elif action in ("call", "log") and _handler[0] is None:
            raise NameError(f"{action} was specified for {words} (in {operation}), but numpy.seterrcall was not called")
        elif action == "call":
            _handler[0](words, troubles & (DIVISION | OVERFLOWED) | 8 * bool(troubles & INVALID))
        elif action in ("log", "print"):
            (_handler[0] if action == "log" else sys.stderr).write(f"Warning: {message}\n")


def shape_text(shape: tuple) -> str:
    return str(shape).replace(" ", "")


def checked_axis(axis: Any, count: int, argument: str | None = None) -> int:
    """Gives the axis as a number from 0."""
    if type(axis) is not int:
        axis = as_index(axis)
    if not -count <= axis < count:
        raise AxisError(axis, count, argument)
    return axis + count if axis < 0 else axis


def checked_axes(axes: Any, count: int, argument: str | None = None) -> tuple[int, ...]:
    if not hasattr(axes, "__iter__"):
        return (checked_axis(axes, count, argument),)
    found = tuple([checked_axis(axis, count, argument) for axis in axes])
    if len(set(found)) != len(found):
        raise ValueError(f"repeated axis in `{argument}` argument" if argument else "repeated axis")
    return found
