"""A GPU as a Machine, through PyCUDA."""

import contextlib
import ctypes
import os
import threading
import time
import weakref
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pysnek import _core
from pysnek._base.errors import BackendError
from pysnek._base.exiting import delaying_exit, leave_if_exiting
from pysnek._base.shared import SMALL_BLOCK_LANES, WARP_LANES
from pysnek._devices import faults
from pysnek._devices.machine import BoundCode, Launch, Memory, Occupancy

_MIN_STAGING_BYTES, _MAX_STAGING_BYTES = 1 << 20, 32 << 20
_KEPT_STAGING_BUFFERS = 2
_ROOM_FOR_LARGE_HEAPS = 512 << 10  # bytes for each lane. Heaps that start twice as large are collected less often.
_SPINNING_SECONDS = 0.002
_NON_BLOCKING = 1
_DEVICE_POINTER = 3  # a CUpointer_attribute


def _cubin_for(target: str) -> Path:
    return Path(__file__).parent.parent / f"core_{target}.cubin"


def _check_build() -> None:
    """The lanes and the host must agree on every struct and on the image."""
    stamp = Path(__file__).parent.parent / "include" / "device_build.txt"
    if not stamp.exists() or stamp.read_text() != str(_core.BUILD):
        raise BackendError(faults.STALE_CODE)


def _find_target(major: int, minor: int) -> str:
    """The newest architecture with a cubin that this GPU can run, which is any earlier one of its major version."""
    for older in range(minor, -1, -1):
        if _cubin_for(target := f"sm_{major}{older}").exists():
            return target
    raise BackendError(faults.no_code(major, minor))


class _CompiledKernel:
    address = 0

    def __init__(self, module: Any, multiprocessors: int) -> None:
        self.function, self.constants = module.get_function("run_compiled_slice"), module.get_global("constants")[0]
        # It has so many registers that one block of the largest size fills a multiprocessor.
        self.max_warps: int = multiprocessors * (self.function.max_threads_per_block // WARP_LANES)
        self.function.prepare("PI")
        self.held: NDArray[np.uint64] | None = None  # the constants that it has now
        self.lock = threading.Lock()


class _Copies(threading.local):
    stream: Any = None  # for this thread's copies; the default one puts them after any slice


class _CudaLaunch:
    def __init__(self, finished: Any, idle_events: list[Any], copies: _Copies) -> None:
        """The event `finished` joins the idle ones once it is no longer needed."""
        self._finished, self._idle_events, self._copies, self._waited = finished, idle_events, copies, 0.0

    def wait(self, seconds: float) -> bool:
        """Polls, since a blocking wait would delay Ctrl-C."""
        started = now = time.perf_counter()
        while self._finished is not None and not self._finished.query():
            if now - started >= seconds:
                self._waited += now - started
                return False
            if self._waited + now - started > _SPINNING_SECONDS:
                time.sleep(0.0001)
            now = time.perf_counter()
        self.abandon()
        return True

    def stop(self) -> None:
        pass

    def abandon(self) -> None:
        """The slice ends by itself, and CUDA puts whatever comes next after it."""
        if self._finished is not None:
            self._idle_events.append(self._finished)
            self._finished = self._copies.stream = None


def _start_driver(card: int) -> None:
    """Does the slow part of starting CUDA without the GIL, which PyCUDA would hold. PyCUDA then reports any failure."""
    with contextlib.suppress(OSError):
        library, device, context = ctypes.CDLL("libcuda.so.1"), ctypes.c_int(), ctypes.c_void_p()
        if not library.cuInit(0) and not library.cuDeviceGet(ctypes.byref(device), card):
            leave_if_exiting()
            library.cuDevicePrimaryCtxRetain(ctypes.byref(context), device)
    leave_if_exiting()


class CudaMachine:
    name = "cuda"
    warp_size = WARP_LANES
    initial_heap_words = 1 << 12
    slice_seconds = 0.03

    def __init__(self, card: int = 0) -> None:
        try:
            import pycuda.driver as driver
        except ImportError as problem:
            raise BackendError(faults.cannot_import(problem)) from None
        self._driver, self._process = driver, os.getpid()
        self.card: int | None = card
        self._loss: str | None = None
        # An allocation is dropped only once _free() has freed it. If PyCUDA's own destructor had to, in a daemon
        # thread while Python exits, it would abort the process.
        self._allocations: dict[int, Any] = {}
        # For the same reason events are never dropped, but used again.
        self._events: list[Any] = []
        self._idle_events: list[Any] = []
        _start_driver(card)
        try:
            driver.init()
            if card and card >= (count := driver.Device.count()):
                raise BackendError(f"there is no device {card}: CUDA sees {count}, numbered from 0")
            device = driver.Device(card)
            self._context = device.retain_primary_context()
        except driver.MemoryError as problem:
            raise BackendError(faults.no_memory(problem)) from None
        except driver.Error as problem:
            raise BackendError(faults.cannot_start(problem)) from None
        with self.in_use():
            self._module = self._load_module(*device.compute_capability())
            self._kernel = self._module.get_function("run_slice")
            self._kernel.prepare("PPI")
            self._exporter = self._module.get_function("export_tasks")
            self._exporter.prepare("P")
            self._stack_before: int | None = None  # the context's limit, while the kernel's own is in force
            self.reserve()
            self._idle_staging = [driver.pagelocked_empty(_MIN_STAGING_BYTES, np.uint8)]
            self._side_stream = driver.Stream(_NON_BLOCKING)
            self._copies = _Copies()
            free_bytes = self.free_bytes()
        self._multiprocessors: int = device.multiprocessor_count
        self._hardware_threads: int = device.multiprocessor_count * device.max_threads_per_multiprocessor
        threads = min(
            device.max_threads_per_multiprocessor, device.max_registers_per_multiprocessor // self._kernel.num_regs
        )
        self.max_warps: int = (
            device.multiprocessor_count * (threads // SMALL_BLOCK_LANES) * SMALL_BLOCK_LANES // self.warp_size
        )
        if free_bytes >= _ROOM_FOR_LARGE_HEAPS * self.max_warps * self.warp_size:
            self.initial_heap_words *= 2

    def _load_module(self, major: int, minor: int) -> Any:
        self.target = _find_target(major, minor)
        _check_build()
        try:
            return self._driver.module_from_buffer(_cubin_for(self.target).read_bytes())
        except self._driver.Error as problem:
            # Only the message tells an unsuitable cubin from a context that was lost before pysnek started.
            if not any(word in str(problem) for word in ("image", "binary", "version")):
                raise
            raise BackendError(faults.no_code(major, minor, problem)) from None

    def reserve(self) -> None:
        """The driver keeps a native stack for every hardware thread, which comes to about a gigabyte."""
        if self._stack_before is None:
            before = self._driver.Context.get_limit(self._driver.limit.STACK_SIZE)
            self._stack = before
            self._grow_stack(self._kernel.local_size_bytes)
            self._stack_before = before

    def _grow_stack(self, size: int) -> None:
        if size > self._stack:
            context, limit = self._driver.Context, self._driver.limit.STACK_SIZE
            try:
                context.set_limit(limit, max(size, context.get_limit(limit)))
            except self._driver.MemoryError as problem:
                raise BackendError(faults.no_memory(problem)) from None
            self._stack = context.get_limit(limit)

    def reserved_bytes(self) -> int:
        return 0 if self._stack_before is None else self._hardware_threads * int(self._stack - self._stack_before)

    def release_reserve(self) -> None:
        """If another library has changed the limit since, it may rely on it."""
        context, limit = self._driver.Context, self._driver.limit.STACK_SIZE
        before, self._stack_before = self._stack_before, None
        if before is not None and context.get_limit(limit) == self._stack:
            context.set_limit(limit, before)
        del self._idle_staging[:]

    def check_health(self) -> None:
        if self._process != os.getpid():
            raise BackendError(faults.FORKED)
        if self._loss is not None:
            raise BackendError(self._loss)

    @contextlib.contextmanager
    def in_use(self) -> Iterator[None]:
        self.check_health()
        try:
            with delaying_exit():
                self._context.push()
                try:
                    yield
                finally:
                    self._context.pop()
        except self._driver.MemoryError as problem:
            raise BackendError(faults.no_memory(problem)) from None
        except self._driver.Error as problem:
            self._loss = faults.lost_context(problem)
            raise BackendError(self._loss) from problem

    def free_bytes(self) -> int:
        return int(self._driver.mem_get_info()[0])

    def allocate(self, size: int) -> Memory:
        try:
            allocation = self._driver.mem_alloc(size)
        except self._driver.MemoryError as problem:
            raise MemoryError(problem) from None
        memory = Memory(int(allocation), size, allocation)
        self._allocations[id(allocation)] = allocation
        weakref.finalize(memory, self._free, allocation).atexit = False
        return memory

    def _free(self, allocation: Any) -> None:
        """Frees memory inside the context. PyCUDA would leak memory that any thread but the first drops outside it."""
        # A forked process, a lost context and a daemon thread at exit all leave it allocated.
        with contextlib.suppress(BackendError, SystemExit), self.in_use():
            allocation.free()
            del self._allocations[id(allocation)]

    def _pieces(self, address: int, array: NDArray[Any]) -> Iterator[tuple[int, int, NDArray[Any]]]:
        """Splits a copy into pieces. Each has its address on the device, its address on the host, and a pinned buffer.

        A copy has the pinned buffer to itself, since one thread may read results while another runs a call.
        """
        try:
            staging = self._idle_staging.pop()
        except IndexError:
            staging = None
        if staging is None or len(staging) < min(array.nbytes, _MAX_STAGING_BYTES):
            size = min(max(4 * array.nbytes, _MIN_STAGING_BYTES), _MAX_STAGING_BYTES)
            staging = self._driver.pagelocked_empty(size, np.uint8)
        for start in range(0, array.nbytes, len(staging)):
            yield address + start, array.ctypes.data + start, staging[: array.nbytes - start]
        if len(self._idle_staging) < _KEPT_STAGING_BUFFERS:
            self._idle_staging.append(staging)

    def write(self, address: int, source: NDArray[Any]) -> None:
        for place, piece, pinned in self._pieces(address, source):
            _core.copy_memory(pinned.ctypes.data, piece, len(pinned))
            if (stream := self._copies.stream) is None:
                self._driver.memcpy_htod(place, pinned)
            else:
                self._driver.memcpy_htod_async(place, pinned, stream)
                stream.synchronize()

    def read(self, address: int, destination: NDArray[Any]) -> None:
        for place, piece, pinned in self._pieces(address, destination):
            if (stream := self._copies.stream) is None:
                self._driver.memcpy_dtoh(pinned, place)
            else:
                self._driver.memcpy_dtoh_async(pinned, place, stream)
                stream.synchronize()
            _core.copy_memory(piece, pinned.ctypes.data, len(pinned))

    def view(self, address: int, count: int, dtype: np.dtype[Any]) -> NDArray[Any]:
        self.read(address, items := np.empty(count, dtype))
        return items

    def share(self, array: NDArray[Any]) -> Memory:
        self.write((memory := self.allocate(max(array.nbytes, 8))).address, array)
        return memory

    def copy(self, destination: int, source: int, size: int) -> None:
        self._driver.memcpy_dtod_async(destination, source, size, self._side_stream)
        self._side_stream.synchronize()

    def clear(self, address: int, size: int) -> None:
        self._driver.memset_d8(address, 0, size)

    def can_reach(self, device_address: int) -> bool:
        """PyCUDA does not wrap this call. It fails for memory that the current context has not mapped."""
        mapped = ctypes.c_uint64()
        ask = ctypes.CDLL("libcuda.so.1").cuPointerGetAttribute
        status: int = ask(ctypes.byref(mapped), _DEVICE_POINTER, ctypes.c_uint64(device_address))
        return status == 0 and mapped.value == device_address

    def synchronize(self) -> None:
        self._driver.Context.synchronize()

    def load_compiled(self, binary: bytes) -> _CompiledKernel:
        module = self._driver.module_from_buffer(binary)
        kernel = _CompiledKernel(module, self._multiprocessors)
        self._allocations[id(module)] = vars(kernel), module
        weakref.finalize(kernel, self._unload, id(module)).atexit = False
        return kernel

    def _unload(self, key: int) -> None:
        """PyCUDA unloads a module with its last reference, which must be dropped inside the context."""
        with contextlib.suppress(BackendError, SystemExit), self.in_use():
            self.synchronize()
            self._allocations.pop(key)[0].clear()

    def _launch_compiled(self, code: BoundCode, grid: tuple[int, int], threads: int, *arguments: int) -> None:
        kernel: _CompiledKernel = code.module
        with kernel.lock:
            self._grow_stack(kernel.function.local_size_bytes)
            if kernel.held is not code.constants:
                self._driver.memcpy_htod(kernel.constants, code.constants)
                kernel.held = code.constants
            kernel.function.prepared_call(grid, (threads, 1, 1), *arguments)

    def launch(
        self,
        job_address: int,
        image_address: int,
        warps: int,
        occupancy: Occupancy,
        may_block: bool,
        code: BoundCode | None,
    ) -> Launch:
        threads = SMALL_BLOCK_LANES
        if code is not None and occupancy.keeps_blocks_in_step:
            at_once = min(-(-warps // occupancy.shifts), code.module.max_warps)
            threads = max(2 * threads, self.warp_size * -(-at_once // self._multiprocessors))
        blocks = -(-warps * self.warp_size // threads)
        share = -(-blocks // occupancy.shifts)
        for first in range(0, blocks, share):
            grid = min(share, blocks - first), 1
            if code is None:
                self._kernel.prepared_call(grid, (SMALL_BLOCK_LANES, 1, 1), job_address, image_address, first)
            else:
                self._launch_compiled(code, grid, threads, job_address, first)
        try:
            finished = self._idle_events.pop()
        except IndexError:
            self._events.append(finished := self._driver.Event(self._driver.event_flags.DISABLE_TIMING))
        finished.record()
        self._copies.stream = self._side_stream
        return _CudaLaunch(finished, self._idle_events, self._copies)

    def export_tasks(self, job_address: int, lanes: int) -> None:
        grid = -(-lanes * self.warp_size // SMALL_BLOCK_LANES), 1
        self._exporter.prepared_call(grid, (SMALL_BLOCK_LANES, 1, 1), job_address)
