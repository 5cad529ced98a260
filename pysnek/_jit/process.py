"""Generates and compiles code in a process of its own, which cannot hold up the caller, and which ends in time.

If the caller exits first, the process still fills the cache for the next run.
"""

import hashlib
import os
import pickle
import signal
import subprocess
import sys
import tempfile
from typing import Any, NamedTuple

from pysnek import _core
from pysnek._base.cores import usable_cores
from pysnek._image.sessions import Image
from pysnek._jit import cache, toolchains
from pysnek._jit.toolchains import ToolchainError

_MAX_SECONDS = 300
_CHARACTERS_FOR_A_THREAD, _MAX_THREADS = 25_000, 8
_START = "import sys; sys.path[:] = sys.argv[1:]; from pysnek._jit.process import main; main()"


class Request(NamedTuple):
    key: str
    target: str
    defines: list[str]
    recorded: tuple[Any, ...]
    steps: int  # that the sample took
    known_digest: str | None  # of the source that there is already code for


def compile_here(image: Image, request: Request) -> bytes:
    """Gives a Compiled as bytes, or no bytes if there is nothing new to compile."""
    from pysnek._jit.translation import translate

    if (translation := translate(image, request.recorded)) is None:
        return b""
    if (digest := hashlib.sha256("".join(translation.sources(1)).encode()).hexdigest()) == request.known_digest:
        return b""
    threads = min(1 + sum(map(len, translation.functions)) // _CHARACTERS_FOR_A_THREAD, _MAX_THREADS, usable_cores())
    sources = translation.sources(1 if request.target == toolchains.HOST else threads)
    binary = toolchains.build(sources, request.target, request.defines)
    share = sum(node.count for node in translation.plans) / max(1, request.steps)
    cache.store(request.key, data := cache.Compiled(translation.recipe, digest, share, binary).to_bytes())
    return data


def compile_apart(image: Image, request: Request) -> cache.Compiled | None:
    """Raises ToolchainError."""
    if getattr(sys, "frozen", False) or not sys.executable:
        raise ToolchainError("this program has no Python executable in which to run the compiler")
    with tempfile.TemporaryFile() as file:
        pickle.dump(request, file)
        file.write(_core.image_memory(image.handle))
        file.seek(0)
        command = [
            sys.executable,
            "-I",
            "-c",
            _START,
            *(os.path.abspath(path) for path in sys.path if isinstance(path, str)),
        ]
        done = subprocess.run(command, stdin=file, capture_output=True, start_new_session=True)
    if done.returncode:
        raise ToolchainError(
            done.stderr.decode(errors="replace").strip() or f"the compiler ended with {done.returncode}"
        )
    return cache.Compiled.from_bytes(done.stdout)


def main() -> None:
    signal.alarm(_MAX_SECONDS)
    os.nice(5)
    request = pickle.load(sys.stdin.buffer)
    sys.stdout.buffer.write(compile_here(Image(_core.load_image(sys.stdin.buffer.read())), request))
