"""Times a workload, unchanged, as a Numba CUDA kernel."""

import statistics
import warnings
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
from numba import cuda
from pools import timed

BLOCK_THREADS = 128


def as_kernel(workload: ModuleType) -> Any:
    namespace = vars(workload).copy()
    for name, value in namespace.items():
        if isinstance(value, FunctionType):
            namespace[name] = cuda.jit(device=True)(FunctionType(value.__code__, namespace, name))
    task = namespace["task"]

    @cuda.jit
    def kernel(results: Any) -> None:
        index = cuda.grid(1)
        if index < results.size:
            results[index] = task(index)

    return kernel


def time_numba(workload: ModuleType, count: int, stride: int, expected: list[Any]) -> float | None:
    """The seconds from the launch to a list of values, or None if Numba cannot compile it."""
    if workload.inputs(count) != range(count) or type(expected[0]) not in (int, float):
        return None
    kernel = as_kernel(workload)

    def call() -> list[Any]:
        results = cuda.device_array(count, type(expected[0]))
        kernel[-(-count // BLOCK_THREADS), BLOCK_THREADS](results)
        return list(results.copy_to_host().tolist())

    try:
        with warnings.catch_warnings(action="ignore"):
            values = call()
    except Exception:  # Numba has no one class for what it cannot compile
        return None
    # It fuses multiplications with additions, so the last digits of floats differ.
    assert np.median(np.abs(np.subtract(values[::stride], expected))) < 1e-6
    return statistics.median(timed(call)[0] for _ in range(3))
