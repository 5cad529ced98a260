"""The core as a job's compiled code is linked with it: a zip file of relocatable cubins for each architecture.

It is assembled from the same PTX as the interpreter's cubin, but with more registers, and with calling conventions that
make use of them. Linking the files in advance would break their jump tables.
"""

import re
import shlex
import zipfile
from pathlib import Path

from .compilation import ROOT, Step, build
from .conventions import REGISTERS, Conventions, can_be_chosen

COMPILED_KERNEL = Path("core_cu/ports/cuda/compiled_kernel.cu")


def archive_in(package: Path, architecture: int | str) -> Path:
    return ROOT / package / "include" / f"linkable_sm_{architecture}.zip"


def _core_calls() -> list[str]:
    return re.findall(r"^CORE_CALL\(\w+, (\w+)", (ROOT / "core_cu/compiled/core_calls.def").read_text(), re.MULTILINE)


def _write_if_changed(path: Path, text: str) -> None:
    if not path.exists() or path.read_text() != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def build_linkable_core(nvcc: str, architecture: int, ptx_files: dict[Path, Path], folder: Path, package: Path) -> None:
    """`ptx_files` has the PTX of each source file of the core and of the compiled code's kernel."""
    ptx = {str(source.with_suffix("")): (ROOT / file).read_text() for source, file in ptx_files.items()}
    header = ""
    if can_be_chosen(ptx[str(COMPILED_KERNEL.with_suffix(""))]):
        conventions = Conventions(ptx, _core_calls())
        ptx, header = {label: conventions.applied_to(label) for label in ptx}, conventions.header()
    # ptxas warns of each function that has the same convention as its caller.
    command = [nvcc, f"-arch=sm_{architecture}", "-rdc=true", "-cubin", f"-maxrregcount={REGISTERS}", "-Xptxas", "-w"]
    steps = []
    for label, text in ptx.items():
        source, cubin = folder / f"{label}.ptx", folder / f"{label}.cubin"
        _write_if_changed(ROOT / source, text)
        steps.append(Step(shlex.join([*command, str(source), "-o", str(cubin)]), cubin, [source]))
    build(folder, steps)
    with zipfile.ZipFile(archive_in(package, architecture), "w") as archive:
        members = {"conventions.h": header.encode(), "registers.txt": str(REGISTERS).encode()}
        members |= {f"{label}.cubin": (ROOT / step.output).read_bytes() for label, step in zip(ptx, steps, strict=True)}
        for name, data in members.items():
            # With no date, the same code gives the same file, which is part of the key of the cache.
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
