"""Says what is installed, what is missing, and how to get it."""

import argparse
import ctypes
import importlib.metadata
import importlib.util
import platform

from pysnek._api.run_many import run_many
from pysnek._base.cores import usable_cores
from pysnek._base.errors import BackendError
from pysnek._base.origins import PACKAGE

_BUILD_PROBLEM = PACKAGE / "include" / "device_problem.txt"  # what the build could not do, and why
_LINES_OF_A_PROBLEM = 12

# The module, what it is for, and what to give pip.
_OPTIONAL = (
    ("pycuda", "the GPU backend", "'pysnek[cuda]'"),
    ("ray", "backend='ray'", "'pysnek[ray]'"),
    ("pyarrow", "Parquet files, and columns of strings", "'pysnek[parquet]'"),
    ("pandas", "apply() over its frames", "pandas"),
    ("polars", "apply() over its columns", "polars"),
    ("torch", "its tensors as inputs and results", "torch"),
    ("cupy", "its arrays as inputs and results", "cupy-cuda12x (or cupy-cuda13x)"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--require-gpu", action="store_true", help="fail unless the GPU backend works")


def _say(is_well: object, name: str, detail: str) -> bool:
    print(f"{'ok' if is_well else 'missing':8}{name:14}{detail}")
    return bool(is_well)


def version_of(name: str) -> str:
    try:
        return importlib.metadata.version(name)
    except importlib.metadata.PackageNotFoundError:
        return "present"


def _driver() -> None:
    try:
        driver, version = ctypes.CDLL("libcuda.so.1"), ctypes.c_int()
    except OSError:
        _say(False, "NVIDIA driver", "for the GPU backend; on a machine with an NVIDIA GPU, install its driver")
        return
    driver.cuDriverGetVersion(ctypes.byref(version))
    _say(True, "NVIDIA driver", f"for CUDA {version.value // 1000}.{version.value % 1000 // 10}")


def _gpu_code() -> None:
    built = sorted(path.stem.removeprefix("core_") for path in PACKAGE.glob("core_sm_*.cubin"))
    if built:
        _say(True, "GPU code", ", ".join(built))
    if _BUILD_PROBLEM.exists():
        problem = "\n".join(_BUILD_PROBLEM.read_text().splitlines()[:_LINES_OF_A_PROBLEM])
        _say(False, "GPU code", f"install pysnek again once this is put right: {problem}")
    elif not built:
        _say(False, "GPU code", "install pysnek again with nvcc on PATH")


def _compilers() -> None:
    from pysnek._jit import toolchains

    for name, target in ("CPU compiler", toolchains.HOST), ("GPU compiler", "any GPU"):
        try:
            toolchains.check_tools(target)
            _say(True, name, "compiles the tasks' hot code")
        except toolchains.ToolchainError as problem:
            _say(False, name, f"optional, and without it tasks are interpreted; {problem}")


def _try_backend(name: str, success: str) -> bool:
    try:
        values = run_many("def f(n): return str(n) * 2", range(3), entry="f", backend=name).values()
    except (BackendError, MemoryError) as problem:
        return _say(False, f"{name} backend", str(problem))
    is_right = values == ["00", "11", "22"]
    return _say(is_right, f"{name} backend", success if is_right else f"gave {values}; install pysnek again")


def run(options: argparse.Namespace) -> int:
    _say(True, "Python", f"{platform.python_version()} on {platform.system()} {platform.machine()}")
    for name in ("pysnek", "numpy", "tqdm"):
        found = importlib.util.find_spec(name)
        _say(found, name, version_of(name) if found else f"pip install {name}")
    has_cpu = _try_backend("cpu", f"runs tasks on {usable_cores()} cores")
    _driver()
    _gpu_code()
    _compilers()
    has_gpu = _try_backend("cuda", "runs tasks on the GPU")
    for name, purpose, package in _OPTIONAL:
        found = importlib.util.find_spec(name)
        _say(found, name, version_of(name) if found else f"optional, for {purpose}; pip install {package}")
    print(f"\nTasks will run on the {'GPU' if has_gpu else 'CPU'}.")
    return 0 if has_cpu and (has_gpu or not options.require_gpu) else 1
