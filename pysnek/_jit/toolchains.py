"""Compiles generated source: for a GPU with NVRTC and nvJitLink, and for the CPU with the host's C++ compiler."""

import contextlib
import ctypes
import functools
import importlib.metadata
import os
import shlex
import shutil
import subprocess
import tempfile
import zipfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from pysnek._base.origins import PACKAGE

HOST = "host"  # any other target is a GPU's architecture, such as sm_90
HEADERS = PACKAGE / "include" / "core" if (PACKAGE / "include" / "core").is_dir() else PACKAGE.parent / "core_cu"
_CUDA_VERSION = PACKAGE / "include" / "cuda_version.txt"  # of the toolkit that built the core
_CUBIN_INPUT = 1  # of nvJitLinkInputType


class ToolchainError(Exception):
    """A tool is missing, or it failed."""


def _host_compiler() -> list[str]:
    command = shlex.split(os.environ.get("CXX", "c++"))
    if not command or shutil.which(command[0]) is None:
        raise ToolchainError("compiling for the CPU needs a C++ compiler, and there is none; install one, or set CXX")
    return command


def _library_paths(package: str, name: str) -> list[str]:
    """The library from NVIDIA's package, or else from the toolkit. It must be of the core's major version."""
    major = _CUDA_VERSION.read_text().partition(".")[0]
    files: list[Path] = []
    for distribution in package, f"{package}-cu{major}":
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            files += [Path(str(path.locate())) for path in importlib.metadata.files(distribution) or []]
    files += Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"), "lib64").glob(f"{name}*")
    if (found := next((path for path in files if path.name == f"{name}.so.{major}"), None)) is None:
        raise ToolchainError(f"{name} {major} is not installed; run `pip install '{package}=={major}.*'`")
    return [*map(str, sorted(found.parent.glob(f"{name}-builtins.so.{major}.*"))[:1]), str(found)]


def _linkable_core(target: str) -> Path:
    """See buildtools/linkable_core.py."""
    return PACKAGE / "include" / f"linkable_{target}.zip"


def port_files(target: str) -> list[Path]:
    """What else goes into compiled code, besides the files of which the core's BUILD is a digest."""
    return [*sorted(HEADERS.glob("ports/*/segment_port.h")), *filter(Path.exists, [_linkable_core(target)])]


def check_tools(target: str) -> None:
    """Raises ToolchainError, with what to do about it, if code cannot be compiled for the target."""
    if target == HOST:
        _host_compiler()
    elif not _linkable_core(target).exists():
        raise ToolchainError("pysnek was built without nvcc; install the CUDA toolkit, and then pysnek again")
    else:
        _library_paths("nvidia-cuda-nvrtc", "libnvrtc")
        _library_paths("nvidia-nvjitlink", "libnvJitLink")


@functools.cache
def _library(package: str, name: str) -> Any:
    return [ctypes.CDLL(path) for path in _library_paths(package, name)][-1]


def _strings(options: Sequence[str]) -> tuple[int, Any]:
    return len(options), (ctypes.c_char_p * len(options))(*map(os.fsencode, options))


def _read(library: Any, what: str, handle: ctypes.c_void_p) -> bytes:
    """Both libraries give their outputs through a pair of functions, such as GetCUBINSize and GetCUBIN."""
    getattr(library, f"{what}Size")(handle, ctypes.byref(size := ctypes.c_size_t()))
    getattr(library, what)(handle, buffer := ctypes.create_string_buffer(size.value))
    return buffer.raw


def compile_for_gpu(source: str, target: str, flags: Sequence[str] = ()) -> bytes:
    nvrtc, program = _library("nvidia-cuda-nvrtc", "libnvrtc"), ctypes.c_void_p()
    options = ["-std=c++17", f"-arch={target}", "-dc", "--device-int128", "-fmad=false", "-w", f"-I{HEADERS}"]
    nvrtc.nvrtcCreateProgram(ctypes.byref(program), source.encode(), b"segments.cu", 0, None, None)
    if nvrtc.nvrtcCompileProgram(program, *_strings([*options, *flags])):
        raise ToolchainError("NVRTC failed: " + _read(nvrtc, "nvrtcGetProgramLog", program).decode(errors="replace"))
    return _read(nvrtc, "nvrtcGetCUBIN", program)


def link_for_gpu(objects: Sequence[bytes], target: str) -> bytes:
    linker, handle = _library("nvidia-nvjitlink", "libnvJitLink"), ctypes.c_void_p()
    status = linker.nvJitLinkCreate(ctypes.byref(handle), *_strings([f"-arch={target}"]))
    for data in objects:
        status = status or linker.nvJitLinkAddData(handle, _CUBIN_INPUT, data, ctypes.c_size_t(len(data)), b"pysnek")
    if status or linker.nvJitLinkComplete(handle):
        raise ToolchainError(
            "nvJitLink failed: " + _read(linker, "nvJitLinkGetErrorLog", handle).decode(errors="replace")
        )
    return _read(linker, "nvJitLinkGetLinkedCubin", handle)


def _build_for_host(sources: Sequence[str], defines: Sequence[str]) -> bytes:
    flags = ["-std=c++17", "-O1", "-w", "-fPIC", "-shared", "-fvisibility=hidden", "-fno-strict-aliasing"]
    flags += ["-ffp-contract=off", "-fno-math-errno", f"-I{HEADERS}", *defines, "-x", "c++", "-"]
    with tempfile.TemporaryDirectory() as folder:
        command = [*_host_compiler(), *flags, "-o", library := os.path.join(folder, "segments.so")]
        if (done := subprocess.run(command, input="".join(sources), capture_output=True, text=True)).returncode:
            raise ToolchainError(f"the C++ compiler failed: {done.stderr}")
        return Path(library).read_bytes()


def build(sources: Sequence[str], target: str, defines: Sequence[str]) -> bytes:
    """Gives what a Machine can load."""
    if target == HOST:
        return _build_for_host(sources, defines)
    with zipfile.ZipFile(_linkable_core(target)) as core, ThreadPoolExecutor(len(sources)) as threads:
        conventions, registers = core.read("conventions.h").decode(), int(core.read("registers.txt"))
        flags = [f"-maxrregcount={registers}", *defines]
        segments = threads.map(lambda source: compile_for_gpu(conventions + source, target, flags), sources)
        cubins = [core.read(name) for name in core.namelist() if name.endswith(".cubin")]
        return link_for_gpu([*segments, *cubins], target)
