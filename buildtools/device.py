"""The core for the GPU. Its files are compiled apart, once, then linked into cubins and archived for embedding."""

import os
import re
import shutil
import subprocess
from collections import Counter
from dataclasses import replace
from pathlib import Path

from .compilation import (
    PORTABLE_LAYERS,
    ROOT,
    BuildError,
    Step,
    build,
    compile_step,
    link_step,
    sources,
    warnings_are_errors,
)

DEFAULT_ARCHITECTURES = ["80", "90"]
REGISTERS = 64  # for 1,024 threads on each multiprocessor
LARGEST_STACK = 4096
FOLDER = Path("build/device")
LIBRARY = Path("include", "libpysnek.a")  # within the package
# A job's compiled code is linked with this and the library. Linking them in advance would break their jump tables.
COMPILED_KERNEL = Path("include", "compiled_kernel.o")
VERSION_FILE = Path("include", "cuda_version.txt")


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
    flags += ["-Xcompiler", "-fPIC", *(["-Werror", "all-warnings"] if warnings_are_errors() else [])]
    return [compile_step([nvcc, *flags], file, FOLDER) for file in sources(*folders)]


def cubin_step(nvcc: str, architecture: str, objects: list[Step]) -> Step:
    """The linker's report is kept beside the cubin."""
    cubin = FOLDER / f"core_sm_{architecture}.cubin"
    step = link_step([nvcc, f"-arch=sm_{architecture}", "-dlink", "-cubin", "-Xnvlink", "-v"], objects, cubin)
    report = cubin.with_suffix(".log")
    return replace(step, command=f"{step.command} >{report} 2>&1 || {{ cat {report}; false; }}")


def toolkit_version(nvcc: str) -> str:
    return re.findall(r"release ([\d.]+)", subprocess.check_output([nvcc, "--version"], text=True))[0]


def check_stack(report: str) -> None:
    """The driver reserves the deepest stack for every hardware thread, so it must be known and small."""
    sizes = [int(size) for size in re.findall(r"(\d+) stack", report)]
    if "cannot be statically determined" in report or max(sizes) > LARGEST_STACK:
        raise BuildError(f"the core must not recurse, nor use more than {LARGEST_STACK} bytes of stack:\n{report}")


def check_constants(cubin: bytes) -> None:
    """nvcc names an inline function's constant structs by the function and a number, which each file counts for itself.

    The linker merges equal names. So if a function has two such constants, one can take the other's value.
    """
    numbered = set(re.findall(rb"(?<=\0)_Z\w+\$\d+(?=\0)", cubin))
    functions = set(re.findall(rb"\.text\.(_Z\w+\$\d+)(?=\0)", cubin))
    owners = Counter(name.partition(b"$")[0].decode() for name in numbered - functions)
    if unsafe := sorted(owner for owner, count in owners.items() if count > 1):
        raise BuildError(f"the linker may mix up the constant structs of {', '.join(unsafe)}; use numbers or a TABLE")


def archive_step(nvcc: str, objects: list[Step]) -> Step:
    """An archiver would add to the old library, so that is removed first."""
    step = link_step([nvcc, "-lib"], objects, FOLDER / LIBRARY.name)
    return replace(step, command=f"rm -f {step.output} && {step.command}")


def build_device_code(package: Path) -> None:
    """Puts a cubin for each architecture, and the library, in this folder."""
    nvcc, chosen = find_nvcc(), architectures()
    if nvcc is None:
        raise BuildError("nvcc is not on PATH or under CUDA_HOME")
    if not chosen:
        return
    kernels, embedding = (compile_steps(nvcc, chosen, port) for port in ("ports/cuda", "ports/embedding"))
    core = compile_steps(nvcc, chosen, *PORTABLE_LAYERS)
    linked_later = [step for step in kernels if step.output.stem == "compiled_kernel"]
    main_kernel = [step for step in kernels if step not in linked_later]
    cubins = [cubin_step(nvcc, architecture, main_kernel + core) for architecture in chosen]
    library = archive_step(nvcc, embedding + core)
    build(FOLDER, [*kernels, *embedding, *core, *cubins, library])
    (ROOT / package / LIBRARY).parent.mkdir(parents=True, exist_ok=True)
    for cubin in cubins:
        check_stack((ROOT / cubin.output).with_suffix(".log").read_text())
        check_constants((ROOT / cubin.output).read_bytes())
        shutil.copy(ROOT / cubin.output, ROOT / package)
    for step in linked_later:
        shutil.copy(ROOT / step.output, ROOT / package / COMPILED_KERNEL)
    shutil.copy(ROOT / library.output, ROOT / package / LIBRARY)
    (ROOT / package / VERSION_FILE).write_text(toolkit_version(nvcc))
