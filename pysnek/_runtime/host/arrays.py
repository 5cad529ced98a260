"""Describes arrays to the lanes: see core_cu/runtime/shared_memory/. Programs know each by a number."""

import math
from dataclasses import dataclass, replace
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from pysnek._base.shared import BoundArray
from pysnek._base.structs import Address, joined_bytes
from pysnek._devices.cpu import host_view
from pysnek._devices.machine import Machine, Memory
from pysnek._formats.tables import CODES
from pysnek._serialize.capture.numpy_values import MOST_AXES

_SHARE_FOR_A_FILE = 1 / 4  # of the memory that is free


@dataclass(frozen=True)
class Bound:
    """The arguments of bound_array() in patches/packages/numpy/_core/memory.py."""

    number: int
    shape: tuple[int, ...]
    strides: tuple[int, ...] | None  # in elements, or None for C order
    offset: int  # of the first element from the lowest
    dtype: str
    is_writable: bool


@dataclass(frozen=True)
class _Entry:
    description: BoundArray
    owner: object  # keeps the memory alive
    mirrored: NDArray[Any] | None = None  # the host's array, if the lanes have a copy
    is_writable: bool = False
    is_foreign: bool = False  # other kernels may be writing it
    mirror_address: int = 0
    original: NDArray[Any] | None = None  # what was bound, which is `mirrored` or a part of it


def _layout(shape: tuple[int, ...], strides: Any, size: int) -> tuple[tuple[int, ...] | None, int, int]:
    """Takes strides in bytes, or None for C order. Gives those of Bound, its offset, and the length of the memory."""
    dense = [size * math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    if (
        not strides
        or 0 in shape
        or all(length == 1 or a == b for length, a, b in zip(shape, strides, dense, strict=True))
    ):
        return None, 0, math.prod(shape)
    steps = tuple(stride // size if length > 1 else 0 for length, stride in zip(shape, strides, strict=True))
    reaches = [(length - 1) * step for length, step in zip(shape, steps, strict=True)]
    return steps, -sum(min(reach, 0) for reach in reaches), sum(map(abs, reaches)) + 1


def _describe(address: int, shape: tuple[int, ...], strides: Any, dtype: np.dtype[Any], writable: bool) -> BoundArray:
    if dtype.str[1:] not in CODES or not dtype.isnative:
        raise TypeError(f"an array of {dtype} cannot be bound: its elements must be bools, ints or floats")
    if math.prod(shape) >> 31:
        raise ValueError("an array with 2**31 elements or more cannot be bound; bind it in parts")
    if not 1 <= len(shape) <= MOST_AXES:
        raise ValueError(f"an array must have from 1 to {MOST_AXES} dimensions to be bound, not {len(shape)}")
    if any(step % dtype.itemsize for step in (address, *(strides or ()))):
        raise ValueError("the array's elements are not aligned to their size; bind a copy of it")
    _, offset, length = _layout(shape, strides, dtype.itemsize)
    return BoundArray(
        elements=address - offset * dtype.itemsize, length=length, code=ord(CODES[dtype.str[1:]]), is_writable=writable
    )


def _as_numpy(array: Any, writable: bool) -> NDArray[Any]:
    if not isinstance(array, np.ndarray):
        if hasattr(array, "__dlpack__") and hasattr(array, "numpy"):
            return np.asarray(array.numpy())
        try:
            array = array if hasattr(array, "__array__") and not writable else memoryview(array)
        except TypeError:
            raise TypeError(
                f"bind() takes a NumPy, PyCUDA, CuPy or PyTorch array, not {type(array).__name__}"
            ) from None
    return np.asarray(array)


def _span_of(arrays: list[NDArray[Any]]) -> NDArray[np.uint8]:
    """The bytes from the first to the last of arrays that lie in one buffer."""
    ends = []
    for array in arrays:
        reaches = [(length - 1) * step for length, step in zip(array.shape, array.strides, strict=True)]
        ends.append(array.ctypes.data + sum(min(reach, 0) for reach in reaches))
        ends.append(array.ctypes.data + sum(max(reach, 0) for reach in reaches) + array.itemsize)
    return host_view(min(ends), max(ends) - min(ends), np.dtype(np.uint8))


class ArrayTable:
    """The arrays that a job's interpreters may use. The methods must be called inside Machine.in_use()."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._entries: list[_Entry | None] = []
        self._table: Memory | None = None
        self._is_current = True

    def upload(self) -> tuple[Address, int]:
        """Brings the device's table up to date, and gives its address and length."""
        if not self._is_current:
            table = joined_bytes(self.descriptions(0))
            if self._table is None or self._table.size < table.nbytes:
                self._table = self._machine.allocate(2 * table.nbytes)
            self._machine.write(self._table.address, table)
            self._is_current = True
        return self._table.address if self._table else 0, len(self._entries)

    def descriptions(self, first: int) -> list[BoundArray]:
        return [entry.description if entry else BoundArray.zeroed() for entry in self._entries[first:]]

    def _add(self, entry: _Entry) -> int:
        self._entries.append(entry)
        self._is_current = False
        return len(self._entries) - 1

    def remove(self, number: int) -> None:
        self._entries[number], self._is_current = None, False

    def add(self, array: Any, writable: bool) -> Bound:
        array = array.detach() if getattr(array, "requires_grad", False) else array
        if (interface := getattr(array, "__cuda_array_interface__", None)) is not None:
            shape, dtype = tuple(map(int, interface["shape"])), np.dtype(interface["typestr"])
            strides = interface.get("strides") and tuple(map(int, interface["strides"]))
            entry = self._device_entry(array, interface, shape, strides, writable)
        else:
            array = _as_numpy(array, writable)
            shape, dtype, entry = array.shape, array.dtype, self._host_entry(array, writable)
            strides = array.strides if array.flags.aligned else None
        return Bound(self._add(entry), shape, *_layout(shape, strides, dtype.itemsize)[:2], dtype.name, writable)

    def _device_entry(self, array: Any, interface: Any, shape: Any, strides: Any, writable: bool) -> _Entry:
        (address, is_read_only), dtype = interface["data"], np.dtype(interface["typestr"])
        if self._machine.name != "cuda":
            raise ValueError("the array is on a GPU, and the interpreters are on the CPU; bind a NumPy copy of it")
        if math.prod(shape) and not self._machine.can_reach(int(address)):
            raise ValueError(
                "the array is on another GPU, or in another CUDA context; pysnek uses the first GPU's primary context, "
                "as CuPy, PyTorch and pycuda.autoprimaryctx do"
            )
        if (writable and is_read_only) or interface.get("mask") is not None:
            raise ValueError("the array is masked, or read-only and so cannot be bound with writable=True")
        return _Entry(_describe(int(address or 0), shape, strides, dtype, writable), array, is_foreign=True)

    def _host_entry(self, array: NDArray[Any], writable: bool) -> _Entry:
        if writable and not array.flags.writeable:
            raise ValueError("the array is read-only, so it cannot be bound with writable=True")
        if self._machine.name == "cpu" and array.flags.aligned:
            return _Entry(_describe(array.ctypes.data, array.shape, array.strides, array.dtype, writable), array)
        description = _describe(0, array.shape, None, array.dtype, writable)
        overlapping = {
            number: entry
            for number, entry in enumerate(self._entries)
            if entry and entry.mirrored is not None and np.may_share_memory(entry.mirrored, array)
        }
        if overlapping and (writable or any(entry.is_writable for entry in overlapping.values())):
            return self._mirror_together(overlapping, _Entry(description, None, array, writable, original=array))
        if array.flags.aligned and not array.flags.c_contiguous:  # Tasks keep its strides, whatever is bound later.
            return self._mirror_together({}, _Entry(description, None, array, writable, original=array))
        memory = self._machine.allocate(max(array.nbytes, 8))
        description.elements = memory.address
        return _Entry(description, memory, array, writable, False, memory.address, array)

    def _mirror_together(self, earlier: dict[int, _Entry], new: _Entry) -> _Entry:
        """Views of one buffer get one copy on the device, or each would undo the others' writes as it came back."""
        entries: list[Any] = [*earlier.values(), new]
        span = _span_of([entry.original for entry in entries])
        memory = self._machine.allocate(span.nbytes + 8)
        address = memory.address + span.ctypes.data % 8

        def moved(entry: _Entry) -> _Entry:
            array = entry.original
            assert array is not None
            place = address + array.ctypes.data - span.ctypes.data
            description = _describe(place, array.shape, array.strides, array.dtype, entry.is_writable)
            owner = memory, [entry.original for entry in entries]
            return replace(entry, description=description, owner=owner, mirrored=span, mirror_address=address)

        *others, last = map(moved, entries)
        for number, entry in zip(earlier, others, strict=True):
            self._entries[number] = entry
        return last

    def add_file(self, file: BinaryIO, size: int) -> int | None:
        """Uploads a file's contents as an array of bytes.

        Gives the array's number, or None if the file is too large.
        """
        if size > _SHARE_FOR_A_FILE * self._machine.free_bytes():
            return None
        return self.add_bytes(np.frombuffer(file.read(size), np.uint8))

    def add_bytes(self, contents: NDArray[np.uint8]) -> int:
        memory = self._machine.share(contents)
        description = BoundArray(elements=memory.address, length=len(contents), code=ord("B"), is_writable=False)
        return self._add(_Entry(description, memory))

    def copy_to_lanes(self) -> None:
        entries = [entry for entry in self._entries if entry]
        if any(entry.is_foreign for entry in entries):
            self._machine.synchronize()
        for entry in entries:
            if entry.mirrored is not None and entry.mirrored.size:
                self._machine.write(entry.mirror_address, np.ascontiguousarray(entry.mirrored))

    def copy_back(self) -> None:
        for entry in self._entries:
            if entry and entry.is_writable and (array := entry.mirrored) is not None and array.size:
                copy = array if array.flags.c_contiguous else np.empty(array.shape, array.dtype)
                self._machine.read(entry.mirror_address, copy)
                if copy is not array:
                    array[...] = copy


class ArrayMirror:
    """A GPU's copy of the CPU's table, in a job that they share. Its only arrays are files, which never change."""

    def __init__(self, table: ArrayTable, machine: Machine) -> None:
        self._original, self._copy, self._count = table, ArrayTable(machine), 0

    def upload(self) -> tuple[Address, int]:
        for file in self._original.descriptions(self._count):
            self._copy.add_bytes(host_view(file.elements, file.length, np.dtype(np.uint8)))
            self._count += 1
        return self._copy.upload()
