"""The host as a Machine: a lane is a thread."""

import contextlib
import ctypes
import mmap
import os
import weakref
from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from pysnek import _core
from pysnek._base.limits import usable_cores
from pysnek._devices.machine import Memory


class CpuMachine:
    name = "cpu"
    card: int | None = None
    warp_size = 1
    initial_heap_words = 1 << 15
    slice_seconds = 0.1

    def __init__(self) -> None:
        self.most_warps = usable_cores()
        self._mappings: weakref.WeakSet[mmap.mmap] = weakref.WeakSet()

    def in_use(self) -> contextlib.AbstractContextManager[object]:
        return contextlib.nullcontext()

    def free_bytes(self) -> int:
        return os.sysconf("SC_PHYS_PAGES") * mmap.PAGESIZE // 2 - sum(map(len, self._mappings))

    def allocate(self, size: int) -> Memory:
        try:
            mapping = mmap.mmap(-1, size, mmap.MAP_PRIVATE)
        except OSError as problem:
            raise MemoryError(problem) from None
        self._mappings.add(mapping)
        return Memory(ctypes.addressof(ctypes.c_char.from_buffer(mapping)), size, mapping)

    def write(self, address: int, source: NDArray[Any]) -> None:
        ctypes.memmove(address, source.ctypes.data, source.nbytes)

    def read(self, address: int, destination: NDArray[Any]) -> None:
        ctypes.memmove(destination.ctypes.data, address, destination.nbytes)

    def clear(self, address: int, size: int) -> None:
        ctypes.memset(address, 0, size)

    def can_reach(self, device_address: int) -> bool:
        return False

    def synchronize(self) -> None:
        pass

    def run_slice(
        self, job_address: int, image_address: int, warps: int, shifts: int, meanwhile: Callable[[], bool] = bool
    ) -> None:
        """`meanwhile` is never called, since the lanes take every core."""
        _core.run_slice(job_address)
