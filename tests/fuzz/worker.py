"""One fuzzer's process: `worker.py TARGET [libFuzzer's arguments]`. tools/fuzz.py starts it, with the sanitizers."""

import ctypes
import functools
import importlib.util
import os
import sys
import traceback
import warnings
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
from mutation import damage

ROOT = Path(__file__).resolve().parent.parent.parent
CORE = ROOT / "build" / "fuzz" / "_core.abi3.so"
MAX_STEPS, MAX_HEAP = 60_000, 1 << 20
WITNESS = "import math\ndef f(): return [len('ab'), math.floor(2.5), sorted({3: 1})]"

sys.path.insert(0, str(ROOT))
sys.modules["pysnek._core"] = importlib.util.module_from_spec(importlib.util.spec_from_file_location("_core", CORE))

import pysnek  # noqa: E402
from pysnek._base.limits import Limits  # noqa: E402
from pysnek._base.options import Options  # noqa: E402
from pysnek._devices.machine import Memory  # noqa: E402
from pysnek._image import programs  # noqa: E402
from pysnek._image.sources import as_source  # noqa: E402
from pysnek._runtime.backends import choose_backend  # noqa: E402
from pysnek._runtime.job_spec import JobSpec  # noqa: E402
from pysnek._runtime.scheduling.scheduler import ModuleNeeded, WaitRefused  # noqa: E402
from pysnek._runtime.transfers.host_inputs import Objects  # noqa: E402
from pysnek._runtime.transfers.result_buffers import ResultBuffers  # noqa: E402
from pysnek._serialize.capture.object_map import ObjectMap  # noqa: E402


def allocate_with_guards(size: int) -> Memory:
    """The sanitizer watches the edges of what malloc() gives, and not of a mapping."""
    array = np.empty(size, np.uint8)
    return Memory(array.ctypes.data, size, array)


def prepare_cases() -> Callable[[str, bytes], pysnek.Result]:
    """Each case is a task on one frozen image."""
    limits = Limits(MAX_STEPS, MAX_HEAP // 8)
    program, options = as_source(Path(__file__).with_name("cases.py")), Options(entry="run_case", star=True)
    loaded = programs.prepare([program], ObjectMap(), options, None, Limits(), 0)
    for failure in loaded.failures.values():
        raise failure

    def run(target: str, data: bytes) -> pysnek.Result:
        inputs = Objects([(target, data)], loaded.image, loaded.object_map, 1)
        try:
            buffers = choose_backend("cpu").run(JobSpec(loaded, 1, inputs, False, limits, 0, may_wait=False))
        except (ModuleNeeded, WaitRefused):
            buffers = ResultBuffers.unfinished(1)
        return pysnek.Results(loaded, buffers, (1,), 0, "cpu", {})[0]

    return run


def run_as_program(source: str, entry: str | None) -> None:
    """Through the whole API, where code is frozen and linked. Whatever it does, the next program must be right."""
    programs = [source + "\ndef f(): pass", WITNESS] if entry else [source, WITNESS + "\nf()"]
    results = pysnek.run_many(programs, entry=entry, backend="cpu", max_steps=MAX_STEPS, max_heap=MAX_HEAP, seed=0)
    assert isinstance(results[0].stdout, str) and results[0].ok in (True, False)
    assert results[1].value == [2, 2, [3]], results[1]


def try_case(run: Callable[[str, bytes], pysnek.Result], target: str, data: bytes) -> None:
    result = run(target, data)
    assert isinstance(result.stdout, str) and result.steps <= MAX_STEPS
    if not result.ok and target == "patterns":
        assert not isinstance(result.error, AssertionError), result.error
    if target == "programs" and (lot := zlib.crc32(data) % 32) < 2:
        run_as_program(data.decode("utf-8", "replace"), "f" if lot else None)


def main(target: str, *arguments: str) -> None:
    warnings.simplefilter("ignore")
    machine = choose_backend("cpu").machine
    machine.allocate, machine.initial_heap_words, machine.max_warps = allocate_with_guards, 1 << 12, 1
    attempt = functools.partial(try_case, prepare_cases(), target)

    @ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_size_t)
    def run(data: int, size: int) -> int:
        try:
            attempt(ctypes.string_at(data, size))
        except BaseException:
            traceback.print_exc()
            os.abort()
        return 0

    @ctypes.PYFUNCTYPE(ctypes.c_size_t, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_size_t, ctypes.c_uint)
    def mutate(data: int, size: int, room: int, seed: int) -> int:
        mutant = damage(ctypes.string_at(data, size), seed)[:room] if target == "programs" and seed % 3 == 0 else b""
        ctypes.memmove(data, mutant, len(mutant))
        return len(mutant)

    words = [word.encode() for word in (target, *arguments)]
    ctypes.PyDLL(str(CORE)).fuzz(len(words), (ctypes.c_char_p * (len(words) + 1))(*words), run, mutate)


main(*sys.argv[1:])
