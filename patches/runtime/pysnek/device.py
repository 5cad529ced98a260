"""The functions by which interpreters work together. They are documented in the host's pysnek/device.py."""

from __future__ import annotations

import operator
from functools import reduce

from _messages import name_of, shared_objects
from _runtime import (
    ATOMIC_ADD,
    ATOMIC_AND,
    ATOMIC_COMPARE_EXCHANGE,
    ATOMIC_EXCHANGE,
    ATOMIC_MAXIMUM,
    ATOMIC_MINIMUM,
    ATOMIC_OR,
    ATOMIC_SUBTRACT,
    ATOMIC_XOR,
    KEPT_EXIT_HOOKS,
    REASON_BARRIER,
    REASON_FOLDED,
    REASON_REDUCE,
    Any,
    Callable,
    array_change,
    as_index,
    ask_for,
    is_on_lane,
    kept,
    make_message,
    open_message,
    run_exit_hooks,
    type_name,
    unwrap_answer,
)
from _runtime import member_count as count
from _runtime import member_index as index

__all__ = ["allreduce", "atomic_add", "atomic_and", "atomic_cas", "atomic_exchange", "atomic_max", "atomic_min"]
__all__ += ["atomic_or", "atomic_sub", "atomic_xor", "barrier", "count", "index"]


def _has_peers() -> bool:
    """Whether there are other interpreters to wait for. If so, it flushes files, so that the others can read them."""
    if not is_on_lane():
        return False
    if kept(KEPT_EXIT_HOOKS):
        run_exit_hooks()
    return True


def barrier() -> None:
    if _has_peers():
        unwrap_answer(ask_for(REASON_BARRIER, None))


def _wrapped(value: Any) -> Any:
    """Wraps a value as a message, with the names of its shared objects, by which the receiver finds its own classes."""
    if type(value) is int or type(value) is float or type(value) is bool:
        return value
    known = shared_objects()
    return make_message(value, known, None, False), *map(name_of, known)


def _unwrapped(value: Any) -> Any:
    if type(value) is not tuple:
        return value
    known = {name_of(shared_object): shared_object for shared_object in shared_objects()} if len(value) > 1 else None
    return open_message(value[0], [known.get(name, object) for name in value[1:]])


def allreduce(value: Any, op: Callable = operator.add) -> Any:
    if not callable(op):
        raise TypeError(f"op must be a function of two values, not {type_name(op)}")
    if not _has_peers():
        return value
    answer = ask_for(REASON_REDUCE, _wrapped(value))
    while type(answer) is list:
        answer = ask_for(REASON_FOLDED, _wrapped(reduce(op, map(_unwrapped, answer))))
    return _unwrapped(unwrap_answer(answer))


def _place(array: Any, index: Any) -> int:
    """Where an element lies in the storage of a NumPy array."""
    shape, strides, place = array.shape, array._strides, 0
    if type(index) is int and len(shape) == 1 and strides is None and 0 <= index < shape[0]:
        return index + array._offset
    indices = index if isinstance(index, tuple) else (index,)
    if len(indices) != len(shape):
        raise IndexError(f"an element of this array needs {len(shape)} indices")
    for axis, length in enumerate(shape):
        if not -length <= (given := as_index(indices[axis])) < length:
            raise IndexError(f"index {given} is out of bounds for axis {axis} with size {length}")
        place = place * length + given % length if strides is None else place + given % length * strides[axis]
    return place + array._offset


def _change(array: Any, index: Any, change: int, value: Any, expected: Any = 0) -> Any:
    if type(number := getattr(array, "_storage", None)) is not int:
        raise TypeError(f"an atomic operation needs an array from group.bind(), not {type_name(array)}")
    if array._offset < 0:
        raise ValueError("the array is read-only; bind it with writable=True")
    return array_change(number, _place(array, index), change, value, expected)


def atomic_add(array: Any, index: Any, value: Any = 1) -> Any:
    return _change(array, index, ATOMIC_ADD, value)


def atomic_sub(array: Any, index: Any, value: Any = 1) -> Any:
    return _change(array, index, ATOMIC_SUBTRACT, value)


def atomic_min(array: Any, index: Any, value: Any) -> Any:
    return _change(array, index, ATOMIC_MINIMUM, value)


def atomic_max(array: Any, index: Any, value: Any) -> Any:
    return _change(array, index, ATOMIC_MAXIMUM, value)


def atomic_and(array: Any, index: Any, value: int) -> int:
    return _change(array, index, ATOMIC_AND, value)


def atomic_or(array: Any, index: Any, value: int) -> int:
    return _change(array, index, ATOMIC_OR, value)


def atomic_xor(array: Any, index: Any, value: int) -> int:
    return _change(array, index, ATOMIC_XOR, value)


def atomic_exchange(array: Any, index: Any, value: Any) -> Any:
    return _change(array, index, ATOMIC_EXCHANGE, value)


def atomic_cas(array: Any, index: Any, expected: Any, value: Any) -> Any:
    return _change(array, index, ATOMIC_COMPARE_EXCHANGE, value, expected)
