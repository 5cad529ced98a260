"""What interpreters use to work together. Under CPython, as here, the group is of one. See docs/shared-data.md.

In a task, the module of this name is patches/runtime/pysnek/device.py.
"""

import operator
import threading
from collections.abc import Callable
from typing import Any, TypeVar

__all__ = ["allreduce", "atomic_add", "atomic_and", "atomic_cas", "atomic_exchange", "atomic_max", "atomic_min"]
__all__ += ["atomic_or", "atomic_sub", "atomic_xor", "barrier", "count", "index"]

_Value = TypeVar("_Value")
_Index = int | tuple[int, ...]
_lock = threading.Lock()


def index() -> int:
    """This interpreter's place in its group, or this task's in its call."""
    return 0


def count() -> int:
    """The number of interpreters in the group, or of tasks in the call."""
    return 1


def barrier() -> None:
    """Waits until every interpreter has called it."""


def allreduce(value: _Value, op: Callable[[_Value, _Value], _Value] = operator.add) -> _Value:
    """Waits until all have called it, and gives each of them all the values, combined in order by `op`."""
    if not callable(op):
        raise TypeError(f"op must be a function of two values, not {type(op).__name__}")
    return value


def _plain(number: Any) -> Any:
    """Python's own ints do not wrap around, so storing a result that is out of range is an error."""
    return number.item() if hasattr(number, "item") else number


def _change(array: Any, index: _Index, change: Callable[[Any, Any], Any], value: Any) -> Any:
    with _lock:
        old = _plain(array[index])
        array[index] = new = change(old, _plain(value))
        if type(new) is int and type(old) is int and _plain(array[index]) != new:  # NumPy 1 wraps it around.
            array[index] = old
            raise OverflowError(f"{new} is out of range for the array's elements")
    return old


def atomic_add(array: Any, index: _Index, value: Any = 1) -> Any:
    """Adds to an element. Like the other atomic functions, it returns what the element was before."""
    return _change(array, index, operator.add, value)


def atomic_sub(array: Any, index: _Index, value: Any = 1) -> Any:
    return _change(array, index, operator.sub, value)


def atomic_min(array: Any, index: _Index, value: Any) -> Any:
    return _change(array, index, min, value)


def atomic_max(array: Any, index: _Index, value: Any) -> Any:
    return _change(array, index, max, value)


def atomic_and(array: Any, index: _Index, value: int) -> Any:
    return _change(array, index, operator.and_, value)


def atomic_or(array: Any, index: _Index, value: int) -> Any:
    return _change(array, index, operator.or_, value)


def atomic_xor(array: Any, index: _Index, value: int) -> Any:
    return _change(array, index, operator.xor, value)


def atomic_exchange(array: Any, index: _Index, value: Any) -> Any:
    return _change(array, index, lambda _, new: new, value)


def atomic_cas(array: Any, index: _Index, expected: Any, value: Any) -> Any:
    """Compare and swap: stores the value only if the element is the expected one."""
    return _change(array, index, lambda old, new: new if old == expected else old, value)
