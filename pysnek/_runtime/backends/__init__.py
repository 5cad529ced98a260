"""Chooses where a job runs: on the CPU's threads, on a GPU, on both, or on a Ray cluster."""

from pysnek._base.errors import BackendError
from pysnek._runtime.backends import local
from pysnek._runtime.backends.backend import Backend
from pysnek._runtime.backends.shared import warn_of_unusable_gpu


def card_number(device: object) -> int:
    """From a number, or from what prints as PyTorch names a card."""
    number = "0" if str(device) == "cuda" else str(device).removeprefix("cuda:")
    if not (number.isascii() and number.isdigit()):
        problem = ValueError if type(device) in (int, str) else TypeError
        raise problem(f"device must be the number of a GPU, such as 0 or 'cuda:1', not {device!r}")
    return int(number)


def choose_backend(name: str | Backend, device: object = None, may_share: bool = True) -> Backend:
    """Without `may_share`, "auto" means the GPU alone if there is one."""
    if isinstance(name, Backend):
        return name
    if name not in ("auto", "cuda", "cpu", "ray"):
        raise ValueError(f"backend must be 'auto', 'cuda', 'cpu' or 'ray', not {name!r}")
    if device is not None:
        card = card_number(device)
        if name in ("cpu", "ray"):
            raise ValueError(f"device picks one of this machine's GPUs, so it does not go with backend={name!r}")
        gpu = local.cuda_backend(card)
        return local.shared_backend(card) if name == "auto" and may_share else gpu
    if name == "ray":
        from pysnek._runtime.backends.cluster import Cluster

        return Cluster()
    if name == "cpu" or (name == "auto" and not local.gpu_is_present()):
        return local.cpu_backend()
    if name == "auto" and may_share:
        return local.shared_backend(0)
    try:
        return local.cuda_backend(0)
    except BackendError as problem:
        if name == "cuda":
            raise
        warn_of_unusable_gpu(problem)
    return local.cpu_backend()
