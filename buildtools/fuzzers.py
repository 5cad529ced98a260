"""The extension module again, with sanitizers, coverage and libFuzzer, for tests/fuzz. It needs clang."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from .compilation import ROOT, Step, run_all, sources
from .host import COMMON, core_sources, python_flags, reading

FOLDER = Path("build/fuzz")
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-shared-libsan"]
# Tracing an interpreter's every comparison would cost most of its speed. The dictionaries make up for it.
COVERAGE = ["-fsanitize=fuzzer-no-link", "-fno-sanitize-coverage=trace-cmp,stack-depth,indirect-calls"]
CONTINUE_COLLECTION = "_ZN4snek19continue_collectionERNS_2VmEi"


def clang(*flags: str) -> list[str]:
    return [*shlex.split(os.environ.get("CLANG", "clang++")), *COMMON, "-O1", "-gline-tables-only", "-fPIC", *flags]


def compile_steps(files: list[Path], *flags: str) -> list[Step]:
    outputs = {file: (FOLDER / "objects" / file).with_suffix(".o") for file in files}
    return [
        Step(clang(*flags, *reading(file), "-MMD", "-MF", f"{output}.d", "-o", str(output)), output)
        for file, output in outputs.items()
    ]


def runtime(name: str) -> str:
    return subprocess.check_output(clang(f"-print-file-name=libclang_rt.{name}"), text=True).strip()


def build_fuzzers() -> None:
    """Leaves in FOLDER all that a machine without clang needs."""
    steps = compile_steps(core_sources(), *SANITIZERS, *COVERAGE)
    steps += compile_steps(sources("ports/cpython"), *SANITIZERS, *COVERAGE, *python_flags())
    steps += compile_steps([Path("tests/fuzz/driver.cpp")])
    run_all(steps)
    objects, output, machine = [step.output for step in steps], FOLDER / "_core.abi3.so", os.uname().machine
    # Without -Bsymbolic, the sanitizer's empty coverage hooks would be called in place of libFuzzer's.
    linking = ["-shared", "-Wl,-Bsymbolic", f"-Wl,--wrap={CONTINUE_COLLECTION}", runtime(f"fuzzer_no_main-{machine}.a")]
    Step(clang(*SANITIZERS, *map(str, objects), *linking, "-o", str(output)), output, objects).run()
    if not (ROOT / FOLDER / "libclang_rt.asan.so").exists():
        shutil.copy(runtime(f"asan-{machine}.so"), ROOT / FOLDER / "libclang_rt.asan.so")
