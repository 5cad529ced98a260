"""The core for the CPU: the extension module, and the runners that tests use."""

import os
import shlex
import sys
import sysconfig
from pathlib import Path

from .compilation import PORTABLE_LAYERS, Step, run_all, sources, stamp_flags, warnings_are_errors

COMMON = ["-std=c++17", "-Icore_cu", "-Wall", "-Wextra", "-fno-strict-aliasing", "-ffp-contract=off", "-pthread"]
RELEASE = ["-O2", "-fPIC", "-fvisibility=hidden", "-fno-math-errno"]
STRESS = ["-O1", "-g1", "-DSNEK_STRESS", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
RUNNER = [Path("tests/native/run_script.cpp")]


def compiler(flags: list[str]) -> list[str]:
    strict = ["-Werror"] if warnings_are_errors() else []
    return [*shlex.split(os.environ.get("CXX", "c++")), *COMMON, *strict, *flags]


def reading(file: Path) -> list[str]:
    as_cpp = ["-x", "c++", "-Ipysnek/include"] if file.suffix == ".cu" else []
    return [*stamp_flags(file), *as_cpp, "-c", str(file)]


def compile_steps(files: list[Path], folder: str, flags: list[str]) -> list[Step]:
    outputs = {file: Path("build", folder, file).with_suffix(".o") for file in files}
    return [
        Step([*compiler(flags), *reading(file), "-MMD", "-MF", f"{output}.d", "-o", str(output)], output)
        for file, output in outputs.items()
    ]


def link(steps: list[Step], output: Path, flags: list[str]) -> Path:
    run_all(steps)
    objects = [step.output for step in steps]
    extra = shlex.split(os.environ.get("LDFLAGS", ""))
    Step([*compiler(flags), *map(str, objects), *extra, "-o", str(output)], output, objects).run()
    return output


def core_sources() -> list[Path]:
    return sources(*PORTABLE_LAYERS, "image")


def python_flags() -> list[str]:
    return ["-isystem", sysconfig.get_paths()["include"], "-DPy_LIMITED_API=0x030B0000"]


def build_extension(output: Path, folder: str = "release", flags: list[str] = RELEASE) -> Path:
    steps = compile_steps(core_sources(), folder, flags)
    steps += compile_steps(sources("ports/cpython"), folder, flags + python_flags())
    shared = ["-bundle", "-undefined", "dynamic_lookup"] if sys.platform == "darwin" else ["-shared"]
    return link(steps, output, flags + shared)


def build_stress_extension() -> Path:
    """Without sanitizers, for runs that are long enough as it is."""
    return build_extension(Path("build/stressed/_core.abi3.so"), "stressed", [*RELEASE, "-O1", "-DSNEK_STRESS"])


def build_runner() -> Path:
    return link(compile_steps(core_sources() + RUNNER, "release", RELEASE), Path("build/runner/run_script"), RELEASE)


def build_stress_runner() -> Path:
    return link(compile_steps(core_sources() + RUNNER, "stress", STRESS), Path("build/stress/run_script"), STRESS)


def build_embedded_runner() -> Path:
    """The API for other people's kernels, on the CPU and under the sanitizers."""
    files = [*sources(*PORTABLE_LAYERS, "ports/embedding"), Path("tests/native/embedded.cu")]
    return link(compile_steps(files, "stress", STRESS), Path("build/stress/embedded"), STRESS)
