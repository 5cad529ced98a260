"""Runs compilers in parallel, and only for outputs that are out of date."""

import functools
import hashlib
import os
import shlex
import subprocess
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


class BuildError(Exception):
    """A compiler failed; the message is its output."""


@dataclass
class Step:
    """A command, run in the project's root, that writes `output`. A compiler lists what it read in `output`.d."""

    command: list[str]
    output: Path
    inputs: list[Path] = field(default_factory=list)

    def beside(self, suffix: str) -> Path:
        return ROOT / f"{self.output}{suffix}"

    def is_current(self) -> bool:
        try:
            read = [ROOT / path for path in self.inputs]
            if not self.inputs:
                read = [ROOT / name for name in shlex.split(self.beside(".d").read_text().replace("\\\n", ""))[1:]]
            built = self.beside("").stat().st_mtime_ns
            unchanged = all(path.stat().st_mtime_ns <= built for path in read if path.name != ":")
            return unchanged and self.beside(".command").read_text() == shlex.join(self.command)
        except FileNotFoundError:
            return False

    def run(self) -> None:
        if self.is_current():
            return
        self.beside("").parent.mkdir(parents=True, exist_ok=True)
        self.beside(".command").unlink(missing_ok=True)
        done = subprocess.run(self.command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.beside(".log").write_text(done.stdout)
        if done.returncode:
            raise BuildError(f"{shlex.join(self.command)}\n{done.stdout}")
        self.beside(".command").write_text(shlex.join(self.command))


def run_all(steps: Iterable[Step]) -> None:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = [future.exception() for future in [pool.submit(step.run) for step in steps]]
    if any(failures):
        raise BuildError("\n".join(str(failure) for failure in failures if failure))


def sources(*folders: str) -> list[Path]:
    """The C++ files of these folders of core_cu, relative to the project's root."""
    found = (path for folder in folders for path in (ROOT / "core_cu" / folder).glob("*.c[pu]*"))
    return sorted(path.relative_to(ROOT) for path in found)


def warnings_are_errors() -> bool:
    return bool(os.environ.get("PYSNEK_WERROR"))


PORTABLE_LAYERS = ("memory", "objects", "bytecode", "compiler", "vm", "modules", "tasks")
_STAMPED = (Path("core_cu/ports/cpython/module.cpp"), Path("core_cu/ports/embedding/creation.cpp"))


@functools.cache
def _build_number() -> str:
    folders = (*PORTABLE_LAYERS, "image", "ports/embedding")
    files = sorted(path for folder in folders for path in (ROOT / "core_cu" / folder).rglob("*.*"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:15]


def stamp_flags(file: Path) -> list[str]:
    """The extension marks images with a digest of the core's source, and the library for embedding checks it."""
    return [f"-DSNEK_BUILD=0x{_build_number()}"] if file in _STAMPED else []
