"""Where tasks run: on a GPU or on the CPU's threads. The two differ only in their Machine."""

import functools
import os
import warnings

from .._errors import BackendError
from .cpu import CpuMachine
from .scheduler import Backend


@functools.cache
def _cpu() -> Backend:
    return Backend(CpuMachine())


@functools.cache
def _cuda() -> Backend | BackendError:
    from .cuda import CudaMachine

    try:
        return Backend(CudaMachine())
    except BackendError as problem:
        return problem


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
    cuda = _cuda()
    if isinstance(cuda, Backend):
        return cuda
    if name == "cuda":
        raise BackendError(str(cuda))
    warnings.warn(f"pysnek is running on the CPU, though there is a GPU: {cuda}", RuntimeWarning, stacklevel=3)
    return _cpu()
