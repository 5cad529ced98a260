"""The extension module again, with sanitizers, coverage and libFuzzer, for tests/fuzz. It needs clang."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from .compilation import ROOT, build, link_step, sources
from .host import COMMON, compile_steps, core_sources, python_flags

FOLDER = Path("build/fuzz")
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-shared-libsan"]
# Tracing an interpreter's every comparison would cost most of its speed. The dictionaries make up for it.
COVERAGE = ["-fsanitize=fuzzer-no-link", "-fno-sanitize-coverage=trace-cmp,stack-depth,indirect-calls"]
CONTINUE_COLLECTION = "_ZN4snek19continue_collectionERNS_2VmEi"


def clang(*flags: str) -> list[str]:
    return [*shlex.split(os.environ.get("CLANG", "clang++")), *COMMON, "-O1", "-gline-tables-only", "-fPIC", *flags]


def runtime(name: str) -> str:
    return subprocess.check_output(clang(f"-print-file-name=libclang_rt.{name}"), text=True).strip()


def build_fuzzers() -> None:
    """Leaves in FOLDER all that a machine without clang needs."""
    objects = compile_steps(clang(*SANITIZERS, *COVERAGE), core_sources(), FOLDER)
    objects += compile_steps(clang(*SANITIZERS, *COVERAGE, *python_flags()), sources("ports/cpython"), FOLDER)
    objects += compile_steps(clang(), [Path("tests/fuzz/driver.cpp")], FOLDER)
    machine = os.uname().machine
    # Without -Bsymbolic, the sanitizer's empty coverage hooks would be called in place of libFuzzer's.
    linking = ["-shared", "-Wl,-Bsymbolic", f"-Wl,--wrap={CONTINUE_COLLECTION}", runtime(f"fuzzer_no_main-{machine}.a")]
    build(FOLDER, [*objects, link_step(clang(*SANITIZERS), objects, FOLDER / "_core.abi3.so", linking)])
    if not (ROOT / FOLDER / "libclang_rt.asan.so").exists():
        shutil.copy(runtime(f"asan-{machine}.so"), ROOT / FOLDER / "libclang_rt.asan.so")
