"""The backends of this machine. Each is started once, and keeps its buffers for later calls."""

import contextlib
import functools
import os
import threading
from typing import TYPE_CHECKING

from pysnek._base.errors import BackendError
from pysnek._devices import faults
from pysnek._devices.cpu import CpuMachine
from pysnek._runtime.backends.backend import Backend
from pysnek._runtime.backends.shared import SharedBackend

if TYPE_CHECKING:
    from pysnek._devices.cuda import CudaMachine


@functools.cache
def cpu_backend() -> Backend:
    return Backend(CpuMachine())


class _Cuda:
    """Starts each card once. A failure is not remembered, since memory may be free by the next call."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.started: dict[int, tuple[CudaMachine, Backend]] = {}
        self.was_forked_while_starting = False
        self.shared: dict[int, SharedBackend] = {}

    def backend(self, card: int) -> Backend:
        with contextlib.nullcontext() if card in self.started else self.lock:
            if card not in self.started:
                if self.was_forked_while_starting:
                    raise BackendError(faults.FORKED)
                from pysnek._devices.cuda import CudaMachine

                self.started[card] = (machine := CudaMachine(card)), Backend(machine)
        self.started[card][0].check_health()
        return self.started[card][1]


_cuda = _Cuda()


def _after_fork() -> None:
    """Another thread may have held a lock, and that thread is gone."""
    cpu_backend.cache_clear()
    _cuda.was_forked_while_starting |= _cuda.lock.locked()
    _cuda.lock, _cuda.shared = threading.Lock(), {}


os.register_at_fork(after_in_child=_after_fork)


def gpu_is_present() -> bool:
    hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    return not hidden and (os.access("/dev/nvidiactl", os.F_OK) or os.access("/dev/dxg", os.F_OK))


def cuda_backend(card: int) -> Backend:
    return _cuda.backend(card)


def shared_backend(card: int) -> Backend:
    cuda = _cuda
    if card not in cuda.shared:
        cuda.shared[card] = SharedBackend(cpu_backend(), lambda: cuda.backend(card), lambda: card in cuda.started)
    return cuda.shared[card]


def release_memory() -> None:
    """Frees the memory that pysnek keeps for later calls, on the host and on every GPU."""
    for backend in (cpu_backend(), *(backend for _, backend in list(_cuda.started.values()))):
        backend.release_memory()
