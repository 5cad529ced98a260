"""Stands for pycuda.driver. Its memory is the host's and its kernel is the CPU's, and it fails when told to."""

import ctypes
import threading
import types

import numpy as np

from pysnek import _core


class Error(Exception):
    pass


class OutOfMemory(Error):
    pass


class Allocation:
    def __init__(self, driver, size):
        self.driver, self.size, self.array = driver, size, np.empty(size, np.uint8)
        driver.used += size

    def __int__(self):
        return self.array.ctypes.data

    def free(self):
        self.driver.enter("cuMemFree")
        self.driver.used, self.array = self.driver.used - self.size, None


class Event:
    def __init__(self, driver):
        self.driver, self.is_finished = driver, False

    def record(self):
        self.is_finished = False

    def query(self):
        """The slice is already over, but the scheduler learns so only at the second time of asking."""
        self.driver.enter("cuEventQuery")
        was_finished, self.is_finished = self.is_finished, True
        return was_finished


class Driver(types.SimpleNamespace):
    """It is also its own device, context, module, kernel and stream."""

    Error, MemoryError = Error, OutOfMemory
    limit, event_flags = types.SimpleNamespace(STACK_SIZE=0), types.SimpleNamespace(DISABLE_TIMING=0)
    multiprocessor_count, max_threads_per_multiprocessor, max_registers_per_multiprocessor = 1, 64, 65536
    num_regs, local_size_bytes = 64, 4096

    def __init__(self):
        self.total, self.used, self.largest_piece, self.capability = 1 << 30, 0, 1 << 30, (9, 0)
        self.failures, self.stack = {}, threading.local()
        self.Context = self
        self.Device = self.Stream = lambda _: self
        self.Event, self.stack_limit = lambda _: Event(self), 1024
        self.prepare = self.synchronize = lambda *_: None

    def fail_if_told(self, call):
        if failure := self.failures.get(call):
            raise type(failure)(f"{call} failed: {failure}")

    def enter(self, call):
        if not self.depth:
            raise AssertionError(f"{call} outside the context")
        self.fail_if_told(call)

    @property
    def depth(self):
        return getattr(self.stack, "depth", 0)

    def init(self):
        self.fail_if_told("cuInit")

    def compute_capability(self):
        return self.capability

    def retain_primary_context(self):
        self.fail_if_told("cuDevicePrimaryCtxRetain")
        return self

    def push(self):
        self.fail_if_told("cuCtxPushCurrent")
        self.stack.depth = self.depth + 1

    def pop(self):
        self.stack.depth -= 1

    def module_from_buffer(self, _):
        self.enter("cuModuleLoadDataEx")
        return self

    def get_limit(self, _):
        return self.stack_limit

    def set_limit(self, _, size):
        self.enter("cuCtxSetLimit")
        self.stack_limit = size

    def pagelocked_empty(self, size, dtype):
        return np.empty(size, dtype)

    def mem_get_info(self):
        return self.total - self.used, self.total

    def mem_alloc(self, size):
        self.enter("cuMemAlloc")
        if size > min(self.total - self.used, self.largest_piece):
            raise OutOfMemory("cuMemAlloc failed: out of memory")
        return Allocation(self, size)

    def memcpy_htod(self, address, array, stream=None):
        self.enter("cuMemcpyHtoD")
        ctypes.memmove(address, array.ctypes.data, array.nbytes)

    def memcpy_dtoh(self, array, address, stream=None):
        ctypes.memmove(array.ctypes.data, address, array.nbytes)

    memcpy_htod_async, memcpy_dtoh_async = memcpy_htod, memcpy_dtoh

    def memcpy_dtod_async(self, destination, source, size, stream):
        self.enter("cuMemcpyDtoDAsync")
        ctypes.memmove(destination, source, size)

    def memset_d8(self, address, byte, size):
        ctypes.memset(address, byte, size)

    def get_function(self, name):
        return self if name == "run_slice" else types.SimpleNamespace(prepare=self.prepare, prepared_call=self.export)

    def export(self, grid, block, job_address):
        self.enter("cuLaunchKernel")
        _core.export_tasks(job_address)

    def prepared_call(self, grid, block, job_address, image_address, first_block):
        self.enter("cuLaunchKernel")
        if first_block == 0:
            _core.start_slice(job_address, 1 << 30, True)
