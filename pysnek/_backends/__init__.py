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
    """Starts each card once. A failure is not remembered, since memory may be free by the next call."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._started: dict[int, tuple[CudaMachine, Backend]] = {}

    def backend(self, card: int) -> Backend:
        with self.lock:
            if card not in self._started:
                from .cuda import CudaMachine

                self._started[card] = (machine := CudaMachine(card)), Backend(machine)
        self._started[card][0].check_health()
        return self._started[card][1]


_cuda = _Cuda()


def _after_fork() -> None:
    """Another thread may have held a lock, and that thread is gone."""
    _cpu.cache_clear()
    _cuda.lock = threading.Lock()


os.register_at_fork(after_in_child=_after_fork)


def _gpu_is_present() -> bool:
    hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    return not hidden and any(map(os.path.exists, ("/dev/nvidiactl", "/dev/dxg")))


def card_number(device: object) -> int:
    """From a number, or from what prints as PyTorch names a card."""
    number = "0" if str(device) == "cuda" else str(device).removeprefix("cuda:")
    if not (number.isascii() and number.isdigit()):
        problem = ValueError if type(device) in (int, str) else TypeError
        raise problem(f"device must be the number of a GPU, such as 0 or 'cuda:1', not {device!r}")
    return int(number)


def choose_backend(name: str | Backend, device: object = None) -> Backend:
    if isinstance(name, Backend):
        return name
    if name not in ("auto", "cuda", "cpu", "ray"):
        raise ValueError(f"backend must be 'auto', 'cuda', 'cpu' or 'ray', not {name!r}")
    if device is not None:
        card = card_number(device)
        if name in ("cpu", "ray"):
            raise ValueError(f"device picks one of this machine's GPUs, so it does not go with backend={name!r}")
        return _cuda.backend(card)
    if name == "ray":
        from .cluster import Cluster

        return Cluster()
    if name == "cpu" or (name == "auto" and not _gpu_is_present()):
        return _cpu()
    try:
        return _cuda.backend(0)
    except BackendError as problem:
        if name == "cuda":
            raise
        warnings.warn(f"pysnek is running on the CPU, though there is a GPU: {problem}", RuntimeWarning, stacklevel=4)
    return _cpu()
