"""Finds, or obtains, the CPython 3.12 with which pysnek is compared."""

import functools
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SCRIPTS = ROOT / "tests" / "conformance" / "scripts"
SCRIPT_NAMES = sorted(str(path.relative_to(SCRIPTS)) for path in SCRIPTS.glob("*/*.py"))

PROBE = """
import sys, sysconfig
assert sys.implementation.name == "cpython" and sys.version_info[:2] == (3, 12)
print(sysconfig.get_path("stdlib"))
"""


def output_of(*command):
    try:
        done = subprocess.run(command, capture_output=True, text=True)
    except OSError:
        return ""
    return done.stdout.strip() if done.returncode == 0 else ""


def candidates():
    yield os.environ.get("PYSNEK_ORACLE")
    yield sys.executable
    yield shutil.which("python3.12")
    pyenv = Path(os.environ.get("PYENV_ROOT") or output_of("pyenv", "root") or Path.home() / ".pyenv")
    yield from sorted(pyenv.glob("versions/3.12*/bin/python"))
    uv = (sys.executable, "-m", "uv", "python")
    yield output_of(*uv, "find", "3.12")
    folder = ROOT / "build" / "python"
    output_of(*uv, "install", "--no-bin", "--install-dir", str(folder), "3.12")
    yield from folder.glob("*/bin/python3.12")


@dataclass(frozen=True)
class Oracle:
    executable: str
    standard_library: str

    @staticmethod
    def find():
        for candidate in filter(None, candidates()):
            if standard_library := output_of(str(candidate), "-c", PROBE):
                return Oracle(str(candidate), standard_library)
        raise RuntimeError("the tests need CPython 3.12: put python3.12 on PATH, or name it in PYSNEK_ORACLE")

    def run(self, *arguments):
        command = [self.executable, "-I", "-B", "-X", "utf8", "-W", "ignore", *map(str, arguments)]
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)

    @functools.cache  # noqa: B019
    def printed_by(self, script):
        done = self.run(SCRIPTS / script)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()
