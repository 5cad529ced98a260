"""The host as a Machine: a lane is a thread."""

import contextlib
import ctypes
import mmap
import os
import tempfile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pysnek import _core
from pysnek._base.cores import usable_cores
from pysnek._base.live_objects import LiveObjects
from pysnek._devices.machine import BoundCode, Launch, Memory, Occupancy

_WORTH_HUGE_PAGES = 16 << 20
# ctypes keeps a class for each length of array for ever, so one length serves for all.
_ANY_MEMORY = ctypes.c_uint8 * (1 << 46)


def host_view(address: int, count: int, dtype: np.dtype[Any]) -> NDArray[Any]:
    return np.frombuffer(memoryview(_ANY_MEMORY.from_address(address)), dtype, count)


class _CpuLaunch:
    def __init__(self, handle: "_core.SliceHandle") -> None:
        self._handle = handle

    def wait(self, seconds: float) -> bool:
        return _core.wait_for_slice(self._handle, seconds)

    def stop(self) -> None:
        _core.stop_slice(self._handle)

    def abandon(self) -> None:
        """Dropping the handle stops the lanes and waits for them, and Ctrl-C cannot cut that short."""
        del self._handle


class _HostModule:
    max_warps = None

    def __init__(self, binary: bytes) -> None:
        with tempfile.NamedTemporaryFile(suffix=".so") as file:
            file.write(binary)
            file.flush()
            self.address = ctypes.addressof(ctypes.c_char.in_dll(ctypes.CDLL(file.name), "host_module"))
        _core.connect_host_module(self.address)


class CpuMachine:
    name = "cpu"
    target = "host"
    card: int | None = None
    warp_size = 1
    initial_heap_words = 1 << 15
    slice_seconds = 0.1

    def __init__(self) -> None:
        self._fixed_warps: int | None = None
        self._mappings = LiveObjects[mmap.mmap]()

    @property
    def max_warps(self) -> int:
        """Unless it has been set, this follows the process's affinity, which may change between calls."""
        return self._fixed_warps or usable_cores()

    @max_warps.setter
    def max_warps(self, count: int) -> None:
        self._fixed_warps = count

    def in_use(self) -> contextlib.AbstractContextManager[object]:
        return contextlib.nullcontext()

    def free_bytes(self) -> int:
        return os.sysconf("SC_PHYS_PAGES") * mmap.PAGESIZE // 2 - sum(map(len, self._mappings))

    def allocate(self, size: int) -> Memory:
        try:
            mapping = mmap.mmap(-1, size, mmap.MAP_PRIVATE)
        except OSError as problem:
            raise MemoryError(problem) from None
        if size >= _WORTH_HUGE_PAGES and hasattr(mmap, "MADV_HUGEPAGE"):
            with contextlib.suppress(OSError):  # The kernel may lack them.
                mapping.madvise(mmap.MADV_HUGEPAGE)
        self._mappings.add(mapping)
        return Memory(ctypes.addressof(ctypes.c_char.from_buffer(mapping)), size, mapping)

    def write(self, address: int, source: NDArray[Any]) -> None:
        _core.copy_memory(address, source.ctypes.data, source.nbytes)

    def read(self, address: int, destination: NDArray[Any]) -> None:
        _core.copy_memory(destination.ctypes.data, address, destination.nbytes)

    def view(self, address: int, count: int, dtype: np.dtype[Any]) -> NDArray[Any]:
        return host_view(address, count, dtype)

    def share(self, array: NDArray[Any]) -> Memory:
        return Memory(array.ctypes.data, array.nbytes, array)

    def copy(self, destination: int, source: int, size: int) -> None:
        _core.copy_memory(destination, source, size)

    def clear(self, address: int, size: int) -> None:
        ctypes.memset(address, 0, size)

    def can_reach(self, device_address: int) -> bool:
        return False

    def synchronize(self) -> None:
        pass

    def load_compiled(self, binary: bytes) -> _HostModule:
        return _HostModule(binary)

    def launch(
        self,
        job_address: int,
        image_address: int,
        warps: int,
        occupancy: Occupancy,
        may_block: bool,
        code: BoundCode | None,
    ) -> Launch:
        return _CpuLaunch(_core.start_slice(job_address, warps, may_block))

    def export_tasks(self, job_address: int, lanes: int) -> None:
        _core.export_tasks(job_address)

    def reserve(self) -> None:
        pass

    def reserved_bytes(self) -> int:
        return 0

    def release_reserve(self) -> None:
        pass
