"""The compiled code of one image on one device, which a thread finds in the cache or has compiled."""

import contextlib
import os
import threading
import warnings
from dataclasses import replace
from typing import TYPE_CHECKING

from pysnek._base.cores import usable_cores
from pysnek._base.errors import BackendError
from pysnek._base.shared import SliceCounts
from pysnek._devices.machine import BoundCode, Machine
from pysnek._image.sessions import Image
from pysnek._runtime.job_spec import JobSpec

if TYPE_CHECKING:
    from pysnek._jit.cache import Compiled
    from pysnek._jit.recipe import Tables
    from pysnek._runtime.compiling.sampling import Sampler

# A program's code is looked for once it has had a device for the first time, and compiled once it has had the second.
_SECONDS_ON_A_GPU, _SECONDS_ON_THE_CPU = (0.01, 0.06), (0.15, 0.25)
# A GPU leaves cores idle. On the CPU the compiler takes a core from the job, which costs more the fewer there are.
_CORE_SECONDS_WORTH_COMPILING = 4.0
_FEWEST_STEPS = 200  # for a task, since the interpreter begins and ends each one
# Code is compiled again if, over so many seconds, it covers this much less of the steps than it did of the sample's.
_SECONDS_TO_JUDGE, _TOLERATED_SHORTFALL, _MAX_COMPILATIONS = 0.2, 0.03, 3
_KEPT_PROGRAMS, _TIMED_PROGRAMS = 8, 64
_THREAD_NAME, _CORES_FOR_A_COMPILER = "pysnek compiler", 4


class KnownPrograms:
    """What a device knows of each program, whatever data it has captured. The keys are those of the disk cache."""

    def __init__(self, machine: Machine) -> None:
        self.machine, self.lock = machine, threading.Lock()  # for `loaded`
        self.seconds: dict[str, float] = {}  # for which each of the latest has run
        self.loaded: dict[str, tuple[Compiled, object]] = {}

    def add_seconds(self, key: str, seconds: float) -> None:
        self.seconds[key] = self.seconds.pop(key, 0.0) + seconds
        for old in list(self.seconds)[:-_TIMED_PROGRAMS]:
            self.seconds.pop(old, None)

    def load(self, key: str, compiled: "Compiled", module: object | None) -> object:
        """`module` is what the code has already been loaded as, if anything."""
        if module is None:
            with self.machine.in_use():
                module = self.machine.load_compiled(compiled.binary)
            compiled.binary = b""
        self.loaded.pop(key, None)
        self.loaded[key] = compiled, module
        while len(self.loaded) > _KEPT_PROGRAMS:
            del self.loaded[next(iter(self.loaded))]
        return module


class Compilation:
    def __init__(self, programs: KnownPrograms) -> None:
        self._programs = programs
        self.code: tuple[BoundCode, Tables] | None = None
        self.problem: str | None = None  # why there will be no code
        self._compiled: Compiled | None = None
        self._key: str | None = None
        self._sampler: Sampler | None = None
        self._thread: threading.Thread | None = None
        self._lock = threading.Lock()  # Several jobs may have this image, and one at a time looks or compiles.
        self._compilations, self._has_nothing_to_compile = 0, False
        self._seconds, self._steps, self._compiled_steps, self._tasks = 0.0, 0, 0, 0  # since the code last changed

    def note_slice(
        self, spec: JobSpec, code: BoundCode | None, seconds: float, counts: SliceCounts, ended: int
    ) -> None:
        if self.problem is not None or code is not (self.code and self.code[0]):
            return
        self._seconds, self._tasks = self._seconds + seconds, self._tasks + ended
        self._steps, self._compiled_steps = self._steps + counts.steps, self._compiled_steps + counts.compiled
        if self._key is not None:
            self._programs.add_seconds(self._key, seconds)
        if not (self._thread and self._thread.is_alive()) and self._is_due() and self._has_room():
            spec = replace(spec, programs=replace(spec.programs))
            self._thread = threading.Thread(
                target=self._work_in_background, args=[spec], name=_THREAD_NAME, daemon=True
            )
            with contextlib.suppress(RuntimeError):  # No thread can start while Python exits.
                self._thread.start()

    def _is_due(self) -> bool:
        if self._steps < _FEWEST_STEPS * self._tasks or self._compilations >= _MAX_COMPILATIONS:
            return False
        is_cpu = self._programs.machine.card is None
        to_look, to_compile = _SECONDS_ON_THE_CPU if is_cpu else _SECONDS_ON_A_GPU
        if self._key is None:
            return self._seconds >= to_look
        if self._compiled is None:
            seconds = self._programs.seconds.get(self._key, 0.0)
            return seconds >= to_compile and (not is_cpu or seconds * usable_cores() >= _CORE_SECONDS_WORTH_COMPILING)
        shortfall = self._compiled.expected_share - self._compiled_steps / max(1, self._steps)
        return self._seconds >= _SECONDS_TO_JUDGE and shortfall > _TOLERATED_SHORTFALL

    def _has_room(self) -> bool:
        """Whether few enough other programs are being compiled. The cache may be searched at any time."""
        others = sum(thread.name == _THREAD_NAME and thread is not self._thread for thread in threading.enumerate())
        return self._key is None or others <= usable_cores() // _CORES_FOR_A_COMPILER

    def _work_in_background(self, spec: JobSpec) -> None:
        from pysnek._jit.toolchains import ToolchainError

        try:
            with self._lock:
                if self._key is None:
                    self._look(spec.programs.image)
                if self._is_due() and self._has_room():
                    self._compile(spec.programs.image, self._sample(spec))
        except ToolchainError as problem:
            self.problem = str(problem)
        except Exception as problem:  # The caller's inputs may have changed since, or the GPU may have been lost.
            self.problem = repr(problem)

    def wait(self, spec: JobSpec) -> None:
        """Gets the code ready now. Raises BackendError if that cannot be done."""
        from pysnek._jit.toolchains import ToolchainError

        with self._lock:
            try:
                if self._key is None:
                    self._look(spec.programs.image)
                if self.code is None and not self._has_nothing_to_compile:
                    is_first = self._sampler is None
                    sampler = self._sample(spec)
                    if not (is_first and sampler.lacked_module):
                        self._compile(spec.programs.image, sampler)
                self.problem = None
            except ToolchainError as problem:
                self.problem = str(problem)
                raise BackendError(f'jit="wait" could not compile the program: {problem}') from None

    def _look(self, image: Image) -> None:
        from pysnek._jit import cache, toolchains
        from pysnek._jit.analysis.image_reader import ImageReader

        programs = self._programs
        toolchains.check_tools(programs.machine.target)
        key = cache.key_for(programs.machine.target, _defines(), ImageReader(image).program_key())
        known = programs.loaded.get(key)
        if not (known and self._adopt(key, known[0], image, known[1])) and (stored := cache.load(key)):
            self._adopt(key, stored, image)
        programs.add_seconds(key, self._seconds)
        self._key = key

    def _adopt(self, key: str, compiled: "Compiled", image: Image, module: object | None = None) -> bool:
        from pysnek._jit.analysis.image_reader import ImageReader
        from pysnek._jit.recipe import bind

        if (tables := bind(compiled.recipe, ImageReader(image))) is None:
            return False
        with self._programs.lock:
            code = BoundCode(self._programs.load(key, compiled, module), tables.constants)
        self._compiled, self.code = compiled, (code, tables)
        self._seconds, self._steps, self._compiled_steps, self._tasks = 0.0, 0, 0, 0
        return True

    def _sample(self, spec: JobSpec) -> "Sampler":
        from pysnek._runtime.compiling.sampling import Sampler

        self._sampler = self._sampler or Sampler(self._programs.machine)
        self._sampler.record(spec)
        return self._sampler

    def _compile(self, image: Image, sampler: "Sampler") -> None:
        from pysnek._jit import process

        assert self._key is not None
        self._compilations += 1
        known = self._compiled.source_digest if self._compiled else None
        machine = sampler.machine
        request = process.Request(
            self._key, self._programs.machine.target, _defines(), machine.recorded(), machine.steps, known
        )
        if (compiled := process.compile_apart(image, request)) is None:
            self._compilations, self._has_nothing_to_compile = _MAX_COMPILATIONS, True
        elif not self._adopt(self._key, compiled, image):
            warnings.warn(
                "pysnek compiled code that does not fit the program, and will interpret it",
                RuntimeWarning,
                stacklevel=1,
            )


def _defines() -> list[str]:
    """Tests and measurements can give the C++ compiler more options."""
    return os.environ.get("PYSNEK_JIT_FLAGS", "").split()
