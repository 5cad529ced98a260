"""Where tasks run: on a GPU or on the CPU's threads. The two differ only in their Machine."""

import functools
import os
import threading
import warnings
from typing import TYPE_CHECKING

from .._errors import BackendError
from .cpu import CpuMachine
from .scheduler import Backend

if TYPE_CHECKING:
    from .cuda import CudaMachine


@functools.cache
def _cpu() -> Backend:
    return Backend(CpuMachine())


class _Cuda:
    """Starts CUDA once. A failure is not remembered, since memory may be free by the next call."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._started: tuple[CudaMachine, Backend] | None = None

    def backend(self) -> Backend:
        with self.lock:
            if self._started is None:
                from .cuda import CudaMachine

                self._started = (machine := CudaMachine()), Backend(machine)
        self._started[0].check_health()
        return self._started[1]


_cuda = _Cuda()


def _after_fork() -> None:
    """Another thread may have held a lock, and that thread is gone."""
    _cpu.cache_clear()
    _cuda.lock = threading.Lock()


os.register_at_fork(after_in_child=_after_fork)


def _gpu_is_present() -> bool:
    hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    return not hidden and any(map(os.path.exists, ("/dev/nvidiactl", "/dev/dxg")))


def choose_backend(name: str | Backend) -> Backend:
    if isinstance(name, Backend):
        return name
    if name not in ("auto", "cuda", "cpu"):
        raise ValueError(f"backend must be 'auto', 'cuda' or 'cpu', not {name!r}")
    if name == "cpu" or (name == "auto" and not _gpu_is_present()):
        return _cpu()
    try:
        return _cuda.backend()
    except BackendError as problem:
        if name == "cuda":
            raise
        warnings.warn(f"pysnek is running on the CPU, though there is a GPU: {problem}", RuntimeWarning, stacklevel=3)
    return _cpu()
