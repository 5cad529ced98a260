"""Finds a CUDA toolkit that suits this machine, and the architectures to build for."""

import ctypes
import os
import re
import shutil
import subprocess
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .compilation import BuildError

DEFAULT_ARCHITECTURES = [80, 90]
OLDEST_ARCHITECTURE, OLDEST_MAJOR_VERSION = 75, 12
# NVIDIA's packages on PyPI hold a whole toolkit from this version on.
PACKAGED_MAJOR_VERSION = 13


@dataclass(frozen=True)
class Toolkit:
    nvcc: Path
    version: str
    architectures: list[int]  # that it can compile pysnek for

    @classmethod
    def of(cls, nvcc: Path) -> "Toolkit":
        """Raises BuildError if this compiler is of no use here."""
        try:
            about, codes = (subprocess.check_output([nvcc, flag], text=True) for flag in ("-V", "--list-gpu-code"))
            version = re.findall(r"release ([\d.]+)", about)[0]
        except (OSError, subprocess.CalledProcessError, IndexError):
            raise BuildError(f"{nvcc} does not work, or is older than CUDA {OLDEST_MAJOR_VERSION}") from None
        major, driver = int(version.partition(".")[0]), driver_major_version()
        if major < OLDEST_MAJOR_VERSION:
            raise BuildError(f"{nvcc} is of CUDA {version}, and pysnek needs {OLDEST_MAJOR_VERSION} or later")
        if driver and major > driver and "PYSNEK_CUDA_ARCHS" not in os.environ:
            raise BuildError(f"{nvcc} is of CUDA {version}, and the NVIDIA driver runs only CUDA {driver}; update it")
        numbers = sorted(map(int, re.findall(r"sm_(\d+)\b", codes)))
        return cls(nvcc, version, [number for number in numbers if number >= OLDEST_ARCHITECTURE])

    @property
    def root(self) -> Path:
        return self.nvcc.resolve().parent.parent

    def architecture_for(self, card: int) -> int | None:
        """A GPU runs the code of its own architecture, or of an earlier one with the same major version."""
        return max((each for each in self.architectures if each // 10 == card // 10 and each <= card), default=None)

    def describe_refusal(self, card: int) -> str:
        if card < OLDEST_ARCHITECTURE:
            return f"a GPU of sm_{card} is too old, since pysnek needs sm_{OLDEST_ARCHITECTURE} or later"
        return f"{self.nvcc} (CUDA {self.version}) cannot compile for sm_{card}"


def driver_major_version() -> int | None:
    """The newest CUDA whose code the NVIDIA driver can load."""
    try:
        ctypes.CDLL("libcuda.so.1").cuDriverGetVersion(ctypes.byref(version := ctypes.c_int()))
    except (OSError, AttributeError):
        return None
    return version.value // 1000


def wanted_architectures() -> list[int]:
    """Those that PYSNEK_CUDA_ARCHS names, else those of the GPUs present, else the defaults."""
    named = os.environ.get("PYSNEK_CUDA_ARCHS")
    if named is None and shutil.which("nvidia-smi"):
        query = ["nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"]
        answer = subprocess.run(query, capture_output=True, text=True)
        named = answer.stdout if answer.returncode == 0 else None
    if named is None:
        return DEFAULT_ARCHITECTURES
    return sorted(set(map(int, re.findall(r"\d+", named.replace(".", "")))))


def packaged_nvcc() -> Path:
    """Where NVIDIA's packages put the compiler in this environment."""
    return Path(sysconfig.get_path("purelib"), "nvidia", f"cu{PACKAGED_MAJOR_VERSION}", "bin", "nvcc")


def _compilers() -> Iterator[Path]:
    home = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"), "bin", "nvcc")
    return (Path(found) for found in dict.fromkeys(map(shutil.which, ("nvcc", home, packaged_nvcc()))) if found)


def find_toolkit(wanted: list[int]) -> Toolkit:
    """The first of those that serve the most of these architectures. Raises BuildError if none serves any."""
    served: list[tuple[int, Toolkit]] = []
    reasons: list[str] = []
    for nvcc in _compilers():
        try:
            toolkit = Toolkit.of(nvcc)
        except BuildError as error:
            reasons.append(str(error))
            continue
        refusals = [toolkit.describe_refusal(card) for card in wanted if toolkit.architecture_for(card) is None]
        reasons += refusals
        if len(refusals) < len(wanted):
            served.append((len(refusals), toolkit))
    if not served:
        raise BuildError("; ".join(dict.fromkeys(reasons)) or "nvcc is not on PATH or under CUDA_HOME")
    return min(served, key=lambda pair: pair[0])[1]
