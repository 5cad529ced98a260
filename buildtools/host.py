"""The core for the CPU: the extension module, and the runners that tests use."""

import os
import shlex
import sys
import sysconfig
from pathlib import Path

from .compilation import PORTABLE_LAYERS, Step, build, compile_step, link_step, sources, warnings_are_errors

COMMON = ["-std=c++17", "-Icore_cu", "-Wall", "-Wextra", "-fno-strict-aliasing", "-ffp-contract=off", "-pthread"]
COMMON += ["-fopenmp-simd", "-fno-trapping-math", "-Wno-pass-failed"]  # for core_cu/vector_loops.h
RELEASE = ["-O2", "-fPIC", "-fvisibility=hidden", "-fno-math-errno"]
STRESS = ["-O1", "-g1", "-DSNEK_STRESS", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
RELEASE_FOLDER, STRESS_FOLDER = Path("build/release"), Path("build/stress")
RUNNER = [Path("tests/native/run_script.cpp")]


def compiler(flags: list[str]) -> list[str]:
    strict = ["-Werror"] if warnings_are_errors() else []
    return [*shlex.split(os.environ.get("CXX", "c++")), *COMMON, *strict, *flags]


def compile_steps(command: list[str], files: list[Path], folder: Path) -> list[Step]:
    as_cpp = ["-x", "c++", "-Ipysnek/include"]
    return [compile_step([*command, *(as_cpp if file.suffix == ".cu" else []), "-c"], file, folder) for file in files]


def link(objects: list[Step], output: Path, flags: list[str], folder: Path) -> Path:
    libraries = shlex.split(os.environ.get("LDFLAGS", ""))
    build(folder, [*objects, link_step(compiler(flags), objects, output, libraries)])
    return output


def build_program(files: list[Path], output: Path, flags: list[str], folder: Path) -> Path:
    return link(compile_steps(compiler(flags), files, folder), output, flags, folder)


def core_sources() -> list[Path]:
    return sources(*PORTABLE_LAYERS, "image")


def python_flags() -> list[str]:
    return ["-isystem", sysconfig.get_paths()["include"], "-DPy_LIMITED_API=0x030B0000"]


def build_extension(output: Path, folder: Path = RELEASE_FOLDER, flags: list[str] = RELEASE) -> Path:
    objects = compile_steps(compiler(flags), core_sources(), folder)
    objects += compile_steps(compiler(flags + python_flags()), sources("ports/cpython"), folder)
    shared = ["-bundle", "-undefined", "dynamic_lookup"] if sys.platform == "darwin" else ["-shared"]
    return link(objects, output, flags + shared, folder)


def build_stress_extension() -> Path:
    """Without sanitizers, for runs that are long enough as it is."""
    folder = Path("build/stressed")
    return build_extension(folder / "_core.abi3.so", folder, [*RELEASE, "-O1", "-DSNEK_STRESS"])


def build_runner() -> Path:
    return build_program(core_sources() + RUNNER, Path("build/runner/run_script"), RELEASE, RELEASE_FOLDER)


def build_stress_runner() -> Path:
    return build_program(core_sources() + RUNNER, STRESS_FOLDER / "run_script", STRESS, STRESS_FOLDER)


def build_embedded_runner() -> Path:
    """The API for other people's kernels, on the CPU and under the sanitizers."""
    files = [*sources(*PORTABLE_LAYERS, "ports/embedding"), Path("tests/native/embedded.cu")]
    return build_program(files, STRESS_FOLDER / "embedded", STRESS, STRESS_FOLDER)
