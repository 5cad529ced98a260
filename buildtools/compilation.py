"""Describes builds to Ninja, which runs the compilers in parallel, and only for outputs that are out of date."""

import functools
import hashlib
import io
import os
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

import ninja

ROOT = Path(__file__).resolve().parent.parent


class BuildError(Exception):
    """A compiler failed; the message is its output."""


@dataclass(frozen=True)
class Step:
    """A shell command, run in the project's root, that makes `output` from `inputs`."""

    command: str
    output: Path
    inputs: list[Path]
    depfile: Path | None = None  # where a compiler lists the headers that it read


def compile_step(compiler: list[str], source: Path, folder: Path) -> Step:
    output = (folder / source).with_suffix(".o")
    depfile = output.with_suffix(".d")
    command = [*compiler, *stamp_flags(source), "-MMD", "-MF", str(depfile), str(source), "-o", str(output)]
    return Step(shlex.join(command), output, [source], depfile)


def link_step(linker: list[str], objects: list[Step], output: Path, libraries: list[str] | None = None) -> Step:
    inputs = [step.output for step in objects]
    return Step(shlex.join([*linker, *map(str, inputs), *(libraries or []), "-o", str(output)]), output, inputs)


def build(folder: Path, steps: list[Step]) -> None:
    """Ninja keeps its records in the folder."""
    text = io.StringIO()
    writer = ninja.Writer(text)
    writer.variable("builddir", str(folder))
    writer.rule("run", "$line", description="$out")
    for step in steps:
        variables = {"line": ninja.escape(step.command), "depfile": step.depfile and str(step.depfile)}
        writer.build(str(step.output), "run", list(map(str, step.inputs)), variables=variables)
    (ROOT / folder).mkdir(parents=True, exist_ok=True)
    (ROOT / folder / "build.ninja").write_text(text.getvalue())
    command = [Path(ninja.BIN_DIR, "ninja"), "--quiet", "-k0", f"-j{os.cpu_count()}", "-f", folder / "build.ninja"]
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode:
        raise BuildError(done.stdout)


def sources(*folders: str) -> list[Path]:
    """The C++ files of these folders of core_cu, relative to the project's root."""
    found = (path for folder in folders for path in (ROOT / "core_cu" / folder).rglob("*.c[pu]*"))
    return sorted(path.relative_to(ROOT) for path in found)


def warnings_are_errors() -> bool:
    return bool(os.environ.get("PYSNEK_WERROR"))


PORTABLE_LAYERS = ("memory", "objects", "bytecode", "compiler", "vm", "modules", "runtime", "compiled")
_STAMPED = (Path("core_cu/ports/cpython/module.cpp"), Path("core_cu/ports/embedding/creation.cpp"))


@functools.cache
def build_number() -> str:
    folders = (*PORTABLE_LAYERS, "image", "ports/embedding")
    files = sorted(path for folder in folders for path in (ROOT / "core_cu" / folder).rglob("*.*"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:15]


def stamp_flags(file: Path) -> list[str]:
    """The extension marks images with a digest of the core's source, and the library for embedding checks it."""
    return [f"-DSNEK_BUILD=0x{build_number()}"] if file in _STAMPED else []
