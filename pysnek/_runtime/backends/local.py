"""The backends of this machine. Each is started once, and keeps its buffers for later calls."""

import functools
import os
import threading
from typing import TYPE_CHECKING

from pysnek._devices.cpu import CpuMachine
from pysnek._runtime.backends.backend import Backend

if TYPE_CHECKING:
    from pysnek._devices.cuda import CudaMachine


@functools.cache
def cpu_backend() -> Backend:
    return Backend(CpuMachine())


class _Cuda:
    """Starts each card once. A failure is not remembered, since memory may be free by the next call."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._started: dict[int, tuple[CudaMachine, Backend]] = {}

    def backend(self, card: int) -> Backend:
        with self.lock:
            if card not in self._started:
                from pysnek._devices.cuda import CudaMachine

                self._started[card] = (machine := CudaMachine(card)), Backend(machine)
        self._started[card][0].check_health()
        return self._started[card][1]


_cuda = _Cuda()


def _after_fork() -> None:
    """Another thread may have held a lock, and that thread is gone."""
    cpu_backend.cache_clear()
    _cuda.lock = threading.Lock()


os.register_at_fork(after_in_child=_after_fork)


def gpu_is_present() -> bool:
    hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    return not hidden and any(map(os.path.exists, ("/dev/nvidiactl", "/dev/dxg")))


def cuda_backend(card: int) -> Backend:
    return _cuda.backend(card)
