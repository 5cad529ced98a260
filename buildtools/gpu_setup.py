"""Readies a checkout's environment for its GPU. What the machine lacks comes from NVIDIA's packages on PyPI."""

import importlib.util
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from pathlib import Path

from .compilation import ROOT, BuildError
from .device import build_device_code, record_problem
from .toolkits import (
    PACKAGED_MAJOR_VERSION,
    Toolkit,
    driver_major_version,
    find_toolkit,
    packaged_nvcc,
    wanted_architectures,
)

_PACKAGE = Path("pysnek")
_TOOLKIT = f"cuda-toolkit[nvcc,crt,nvvm,cudart,cccl,profiler]=={PACKAGED_MAJOR_VERSION}.0.*"


def _pip(*arguments: str | Path) -> None:
    command = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check", *arguments]
    if subprocess.run(command).returncode:
        raise BuildError(f"pip {' '.join(map(str, arguments))} failed")


def install_toolkit() -> Toolkit:
    if (driver := driver_major_version()) and driver < PACKAGED_MAJOR_VERSION:
        raise BuildError(f"the nvcc on PyPI needs a driver for CUDA {PACKAGED_MAJOR_VERSION}; update the driver")
    if not packaged_nvcc().exists():
        print("Installing the CUDA compiler from PyPI.", file=sys.stderr)
        _pip("install", _TOOLKIT)
    return Toolkit.of(packaged_nvcc())


def _install_pycuda(requirement: str, toolkit: Toolkit) -> None:
    """PyCUDA comes as source. By default it links cuRAND and a libcuda.so, which only a whole toolkit has."""
    settings = {"CUDA_ROOT": str(toolkit.root), "CUDA_ENABLE_CURAND": False, "CUDADRV_LIBNAME": [":libcuda.so.1"]}
    with tempfile.TemporaryDirectory() as folder:
        _pip("download", "--no-deps", "--no-binary", "pycuda", "--dest", folder, requirement)
        with tarfile.open(next(Path(folder).glob("*.tar.gz"))) as archive:
            archive.extractall(folder, filter="data")
        source = next(Path(folder).glob("*/setup.py")).parent
        (source / "siteconf.py").write_text("".join(f"{name} = {value!r}\n" for name, value in settings.items()))
        _pip("install", source)


def _build(toolkit: Toolkit, wanted: list[int]) -> None:
    build_device_code(_PACKAGE, toolkit, wanted)
    if importlib.util.find_spec("pycuda") is None:
        extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
        pycuda, *others = extras["cuda"]
        _pip("install", *others)
        _install_pycuda(pycuda, toolkit)


def set_up_gpu() -> None:
    """If that fails, pysnek still runs on the CPU, and `pysnek doctor` gives the reason."""
    wanted, reasons = wanted_architectures(), []
    for obtain in (lambda: find_toolkit(wanted), install_toolkit) if wanted else ():
        try:
            return _build(obtain(), wanted)
        except BuildError as error:
            reasons.append(str(error))
    if problem := "\n".join(dict.fromkeys(reasons)):
        record_problem(_PACKAGE, problem)
        print(f"pysnek will run only on the CPU: {problem}", file=sys.stderr)
