"""The core for the GPU. Its files are compiled apart, once, then linked into cubins and archived for embedding."""

import re
import shlex
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

from .compilation import (
    PORTABLE_LAYERS,
    ROOT,
    BuildError,
    Step,
    build,
    build_number,
    compile_step,
    link_step,
    sources,
    warnings_are_errors,
)
from .linkable_core import COMPILED_KERNEL, archive_in, build_linkable_core
from .toolkits import Toolkit, find_toolkit, wanted_architectures

REGISTERS = 64  # for 1,024 threads on each multiprocessor
LARGEST_STACK = 4352
FOLDER = Path("build/device")
LIBRARY = Path("include", "libpysnek.a")  # within the package
VERSION_FILE = Path("include", "cuda_version.txt")
BUILD_FILE = Path("include", "device_build.txt")  # which the extension's BUILD must equal
PROBLEM_FILE = Path("include", "device_problem.txt")  # why code is missing, for `pysnek doctor`


def compile_steps(nvcc: str, chosen: list[int], *folders: str) -> list[Step]:
    """Each object holds the machine code of every chosen architecture."""
    flags = [f"-gencode=arch=compute_{architecture},code=sm_{architecture}" for architecture in chosen]
    flags += ["-std=c++17", "-Icore_cu", "-x", "cu", "-dc", "-fmad=false", f"-maxrregcount={REGISTERS}"]
    # Without this, a switch becomes a tree of comparisons. Tables for sparser ones would overflow the constant memory.
    flags += ["--jump-table-density=10"]
    flags += ["-Xcompiler", "-fPIC", *(["-Werror", "all-warnings"] if warnings_are_errors() else [])]
    # Only the PTX of the compiled code's kernel is used, and ptxas warns that it has no calling conventions yet.
    quiet = {COMPILED_KERNEL: ["-Xptxas", "-w"]}
    return [keeping_ptx(compile_step([nvcc, *flags, *quiet.get(file, [])], file, FOLDER)) for file in sources(*folders)]


def keeping_ptx(step: Step) -> Step:
    """nvcc keeps all of its intermediate files or none, so the large ones are then removed."""
    folder, stem = shlex.quote(str(step.output.parent)), shlex.quote(str(step.output.with_suffix("")))
    unwanted = " ".join(f"{stem}.*{kind}" for kind in ("ii", "cubin", "fatbin", "fatbin.c", "cudafe1.*"))
    return replace(step, command=f"{step.command} --keep --keep-dir {folder} && rm -f {unwanted}")


def ptx_of(step: Step, architecture: int, chosen: list[int]) -> Path:
    return step.output.with_suffix(f".compute_{architecture}.ptx" if len(chosen) > 1 else ".ptx")


def cubin_step(nvcc: str, architecture: int, objects: list[Step]) -> Step:
    """The linker's report is kept beside the cubin."""
    cubin = FOLDER / f"core_sm_{architecture}.cubin"
    step = link_step([nvcc, f"-arch=sm_{architecture}", "-dlink", "-cubin", "-Xnvlink", "-v"], objects, cubin)
    report = cubin.with_suffix(".log")
    return replace(step, command=f"{step.command} >{report} 2>&1 || {{ cat {report}; false; }}")


def check_stack(report: str) -> None:
    """The driver reserves the deepest stack for every hardware thread, so it must be known, and should be small.

    Its size depends on the compiler and the architecture, so only a strict build enforces the bound.
    """
    is_large = max(map(int, re.findall(r"(\d+) stack", report))) > LARGEST_STACK
    if "cannot be statically determined" in report or (is_large and warnings_are_errors()):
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


def record_problem(package: Path, problem: str) -> None:
    (ROOT / package / PROBLEM_FILE).parent.mkdir(parents=True, exist_ok=True)
    (ROOT / package / PROBLEM_FILE).write_text(problem)


def remove_device_code(package: Path) -> None:
    """Code from an earlier build would not match the core."""
    folder = ROOT / package
    archives = archive_in(package, "*")
    for stale in [
        *folder.glob("*.cubin"),
        *archives.parent.glob(archives.name),
        folder / LIBRARY,
        folder / PROBLEM_FILE,
    ]:
        stale.unlink(missing_ok=True)


def build_wanted_code(package: Path) -> None:
    if wanted := wanted_architectures():
        build_device_code(package, find_toolkit(wanted), wanted)


def build_device_code(package: Path, toolkit: Toolkit, wanted: list[int]) -> None:
    """Puts the library in this folder, and the code for each of the architectures that the toolkit can serve."""
    nvcc, chosen = str(toolkit.nvcc), sorted(set(filter(None, map(toolkit.architecture_for, wanted))))
    refusals = "; ".join(toolkit.describe_refusal(card) for card in wanted if toolkit.architecture_for(card) is None)
    if not chosen:
        raise BuildError(refusals)
    kernels, embedding = (compile_steps(nvcc, chosen, port) for port in ("ports/cuda", "ports/embedding"))
    core = compile_steps(nvcc, chosen, *PORTABLE_LAYERS)
    linked_later = [step for step in kernels if COMPILED_KERNEL in step.inputs]
    main_kernel = [step for step in kernels if step not in linked_later]
    cubins = [cubin_step(nvcc, architecture, main_kernel + core) for architecture in chosen]
    library = archive_step(nvcc, embedding + core)
    try:
        build(FOLDER, [*kernels, *embedding, *core, *cubins, library])
        for cubin in cubins:
            check_stack((ROOT / cubin.output).with_suffix(".log").read_text())
            check_constants((ROOT / cubin.output).read_bytes())
    finally:
        remove_device_code(package)
    (ROOT / package / LIBRARY).parent.mkdir(parents=True, exist_ok=True)
    for architecture in chosen:
        ptx = {step.inputs[0]: ptx_of(step, architecture, chosen) for step in [*core, *linked_later]}
        build_linkable_core(nvcc, architecture, ptx, FOLDER / f"linkable_sm_{architecture}", package)
    for cubin in cubins:
        shutil.copy(ROOT / cubin.output, ROOT / package)
    shutil.copy(ROOT / library.output, ROOT / package / LIBRARY)
    (ROOT / package / VERSION_FILE).write_text(toolkit.version)
    (ROOT / package / BUILD_FILE).write_text(str(int(build_number(), 16)))
    if refusals:
        record_problem(package, refusals)
