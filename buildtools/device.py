"""The core for the GPU. Its files are compiled apart, once, then linked into cubins and archived for embedding."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from .compilation import PORTABLE_LAYERS, ROOT, BuildError, Step, run_all, sources, stamp_flags, warnings_are_errors

DEFAULT_ARCHITECTURES = ["80", "90"]
REGISTERS = 64  # for 1,024 threads on each multiprocessor
LARGEST_STACK = 4096
LIBRARY = Path("include", "libpysnek.a")  # within the package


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


def compile_steps(nvcc: str, chosen: list[str], *folders: str) -> list[Step]:
    """Each object holds the machine code of every chosen architecture."""
    flags = [f"-gencode=arch=compute_{architecture},code=sm_{architecture}" for architecture in chosen]
    flags += ["-std=c++17", "-Icore_cu", "-x", "cu", "-dc", "-fmad=false", f"-maxrregcount={REGISTERS}"]
    # Without this, a switch becomes a tree of comparisons.
    flags += ["--jump-table-density=0"]
    flags += ["-Xcompiler", "-fPIC", "-Xptxas", "-v", *(["-Werror", "all-warnings"] if warnings_are_errors() else [])]
    outputs = {file: Path("build", "device", file).with_suffix(".o") for file in sources(*folders)}
    return [
        Step([nvcc, *flags, *stamp_flags(file), "-MMD", "-MF", f"{output}.d", str(file), "-o", str(output)], output)
        for file, output in outputs.items()
    ]


def link_cubin(nvcc: str, architecture: str, steps: list[Step]) -> Path:
    objects = [step.output for step in steps]
    cubin = Path("build", "device", f"core_sm_{architecture}.cubin")
    flags = [f"-arch=sm_{architecture}", "-dlink", "-cubin", "-Xnvlink", "-v"]
    link = Step([nvcc, *flags, *map(str, objects), "-o", str(cubin)], cubin, objects)
    link.run()
    check_stack(link.beside(".log").read_text())
    return ROOT / cubin


def check_stack(report: str) -> None:
    """The driver reserves the deepest stack for every hardware thread, so it must be known and small."""
    sizes = [int(size) for size in re.findall(r"(\d+) stack", report)]
    if "cannot be statically determined" in report or max(sizes) > LARGEST_STACK:
        raise BuildError(f"the core must not recurse, nor use more than {LARGEST_STACK} bytes of stack:\n{report}")


def archive(nvcc: str, steps: list[Step]) -> Path:
    objects = [step.output for step in steps]
    library = Path("build", "device", LIBRARY.name)
    # An archiver would add to the old one.
    (ROOT / library).unlink(missing_ok=True)
    Step([nvcc, "-lib", *map(str, objects), "-o", str(library)], library, objects).run()
    return ROOT / library


def build_device_code(package: Path) -> None:
    """Puts a cubin for each architecture, and the library, in this folder."""
    nvcc, chosen = find_nvcc(), architectures()
    if nvcc is None:
        raise BuildError("nvcc is not on PATH or under CUDA_HOME")
    if not chosen:
        return
    kernel, embedding = (compile_steps(nvcc, chosen, port) for port in ("ports/cuda", "ports/embedding"))
    core = compile_steps(nvcc, chosen, *PORTABLE_LAYERS)
    run_all(kernel + embedding + core)
    (ROOT / package / LIBRARY).parent.mkdir(parents=True, exist_ok=True)
    for architecture in chosen:
        shutil.copy(link_cubin(nvcc, architecture, kernel + core), ROOT / package)
    shutil.copy(archive(nvcc, embedding + core), ROOT / package / LIBRARY)
