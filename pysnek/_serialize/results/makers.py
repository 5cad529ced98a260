"""What the functions that make the host's objects from a task's have in common."""

from collections.abc import Callable
from typing import Any

from pysnek._base.shared import TWISTER_FAR, TWISTER_SIZE

# Makes an instance of a class, given the standard class that it derives from, and takes what it used from the state.
Maker = Callable[[Any, Any, dict[str, Any]], Any]


def take(state: dict[str, Any], name: str, *kinds: type) -> Any:
    """Takes an attribute out of the state, and checks it.

    A task can put anything in a private attribute, such as a range that the host would take for ever to read.
    """
    value = state.pop(name)
    if not isinstance(value, kinds):
        raise TypeError(f"its {name} is of type {type(value).__name__}")
    return value


def twister_words(stored: tuple[int, ...], twisted: int) -> list[int]:
    """The core twists words only as it draws them, and CPython and NumPy a whole round at once."""
    words = list(stored)
    for index in range(twisted, TWISTER_SIZE):
        joined = words[index] & 0x80000000 | words[(index + 1) % TWISTER_SIZE] & 0x7FFFFFFF
        words[index] = words[(index + TWISTER_FAR) % TWISTER_SIZE] ^ joined >> 1 ^ 0x9908B0DF * (joined & 1)
    return words
