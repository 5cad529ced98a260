"""The core for the GPU: one cubin for each architecture, linked from files that are compiled apart."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from .compilation import PORTABLE_LAYERS, ROOT, BuildError, Step, run_all, sources, warnings_are_errors

DEFAULT_ARCHITECTURES = ["80", "90"]
REGISTERS = 64  # for 1,024 threads on each multiprocessor
LARGEST_STACK = 4096


def find_nvcc() -> str | None:
    home = os.environ.get("CUDA_HOME", "/usr/local/cuda")
    return shutil.which("nvcc") or shutil.which("nvcc", path=f"{home}/bin")


def architectures() -> list[str]:
    """Those that PYSNEK_CUDA_ARCHS names, else those of the GPUs present, else the defaults."""
    named = os.environ.get("PYSNEK_CUDA_ARCHS")
    if named is None and shutil.which("nvidia-smi"):
        query = ["nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"]
        answer = subprocess.run(query, capture_output=True, text=True)
        named = answer.stdout if answer.returncode == 0 else None
    return DEFAULT_ARCHITECTURES if named is None else sorted(set(re.findall(r"\d+", named.replace(".", ""))))


def build_cubin(nvcc: str, architecture: str, output: Path) -> None:
    target = [nvcc, f"-arch=sm_{architecture}"]
    flags = ["-std=c++17", "-Icore_cu", "-x", "cu", "-rdc=true", "-cubin", "-fmad=false", f"-maxrregcount={REGISTERS}"]
    # Without this, a switch becomes a tree of comparisons.
    flags += ["--jump-table-density=0"]
    flags += ["-Xptxas", "-v", *(["-Werror", "all-warnings"] if warnings_are_errors() else [])]
    flags += os.environ.get("NVCCFLAGS", "").split()
    steps = []
    for file in sources("ports/cuda", *PORTABLE_LAYERS):
        unit = Path("build", f"sm_{architecture}", file).with_suffix(".cubin")
        steps.append(Step([*target, *flags, "-MMD", "-MF", f"{unit}.d", str(file), "-o", str(unit)], unit))
    run_all(steps)
    units = [step.output for step in steps]
    linked = Path("build", f"sm_{architecture}", "core.cubin")
    link = Step([*target, "-dlink", "-cubin", "-Xnvlink", "-v", *map(str, units), "-o", str(linked)], linked, units)
    link.run()
    check_stack(link.beside(".log").read_text())
    shutil.copyfile(ROOT / linked, ROOT / output)


def check_stack(report: str) -> None:
    """The driver reserves the deepest stack for every hardware thread, so it must be known and small."""
    sizes = [int(size) for size in re.findall(r"(\d+) stack", report)]
    if "cannot be statically determined" in report or max(sizes) > LARGEST_STACK:
        raise BuildError(f"the core must not recurse, nor use more than {LARGEST_STACK} bytes of stack:\n{report}")


def build_cubins(folder: Path) -> None:
    nvcc = find_nvcc()
    if nvcc is None:
        raise BuildError("nvcc is not on PATH or under CUDA_HOME")
    for architecture in architectures():
        build_cubin(nvcc, architecture, folder / f"core_sm_{architecture}.cubin")
