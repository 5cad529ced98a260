"""The base class of the structs in shared.py, and helpers for the words that the core reads and writes."""

import ctypes
from typing import TYPE_CHECKING, Any, Self, dataclass_transform

import numpy as np
from numpy.typing import NDArray

Address = int  # on the device that runs the lanes
Words = NDArray[np.uint64]
# With this as its __slots__ a struct has no __dict__, so that setting a misspelt field fails. If it were written out,
# mypy would reject setting any field.
NO_SLOTS: tuple[str, ...] = ()

# The stubs of ctypes let a structure have any attribute, so with that base mypy would accept a misspelt field.
if TYPE_CHECKING:
    _Structure = object
else:
    _Structure = ctypes.Structure


@dataclass_transform(kw_only_default=True)
class Struct(_Structure):
    """A C struct. Reading a field that is itself a struct gives a view of the same memory, and not a copy."""

    __slots__ = NO_SLOTS

    @classmethod
    def zeroed(cls) -> Self:
        return cls()

    @classmethod
    def copied_from(cls, buffer: Any) -> Self:
        copy: Self = cls.from_buffer_copy(buffer)  # type: ignore[attr-defined]
        return copy

    def as_bytes(self) -> NDArray[np.uint8]:
        """A view of its memory, to copy to or from a device."""
        return np.frombuffer(self, np.uint8)  # type: ignore[call-overload, no-any-return]


class BitField:
    """Adjacent bits of a word."""

    def __init__(self, mask: int) -> None:
        self.mask, self.shift = mask, (mask & -mask).bit_length() - 1

    def of(self, word: int) -> int:
        return (word & self.mask) >> self.shift

    def holding(self, number: int) -> int:
        """The word that has this number in the field, and nothing else."""
        return number << self.shift


def array_of(item_type: Any, length: int) -> Any:
    """The ctypes type of a C array."""
    return item_type * length


def joined_bytes(structs: list[Any]) -> NDArray[np.uint8]:
    """The memory of a C array of them."""
    return np.frombuffer(b"".join(map(bytes, structs)), np.uint8)
