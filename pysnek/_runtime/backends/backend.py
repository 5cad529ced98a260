"""A device that runs jobs, and the memory that it keeps from one to the next."""

import contextlib
import threading
import time
import weakref
from collections.abc import Callable, Iterator

from pysnek._base.errors import BackendError
from pysnek._base.shared import Tuning
from pysnek._devices.machine import Machine
from pysnek._image.sessions import Image
from pysnek._runtime.compiling.compilation import Compilation, KnownPrograms
from pysnek._runtime.job_spec import JobSpec
from pysnek._runtime.memory.workspace import Workspace
from pysnek._runtime.scheduling.balancer import TaskEstimate
from pysnek._runtime.scheduling.occupancy import OccupancyTuner
from pysnek._runtime.scheduling.scheduler import BorrowGpu, Scheduler
from pysnek._runtime.scheduling.worker import Device
from pysnek._runtime.transfers.result_buffers import ResultBuffers

_KEPT_WORKSPACES = 2
_MAX_COMPILED_PROGRAMS = 16  # in one call
# A backend that holds more than this frees it once it has been idle for so long.
_KEPT_BYTES, _IDLE_SECONDS = 128 << 20, 3.0


class Backend:
    """Jobs on the CPU run side by side. On a GPU they take turns, each until it has only a few tasks left."""

    is_remote = False  # whether a job is sent to other machines

    def __init__(self, machine: Machine) -> None:
        self.machine, self.name = machine, machine.name
        self.tuning = Tuning(refill_threshold=16, rotation=0, single_steps=False, stress_budget=0, fault_stride=0)
        self._tuners: weakref.WeakKeyDictionary[Image, OccupancyTuner] = weakref.WeakKeyDictionary()
        self._programs = KnownPrograms(machine)
        self._compilations: weakref.WeakKeyDictionary[Image, Compilation] = weakref.WeakKeyDictionary()
        self._turn = threading.Lock()
        self._holder: int | None = None  # the thread whose turn it is
        self._lock = threading.Lock()  # for the fields below
        self._workspaces: list[Workspace] = []  # those that no job is using
        self._jobs, self._last_used, self._is_watched = 0, 0.0, False

    def machine_for_results(self) -> Machine:
        """The device on which results are exported."""
        return self.machine

    @property
    def is_warm(self) -> bool:
        """Whether it still has the memory of an earlier job."""
        return bool(self._workspaces or self._jobs)

    def run(self, spec: JobSpec) -> ResultBuffers:
        return self.run_sharing(spec, None, None)

    def run_sharing(self, spec: JobSpec, borrow_gpu: BorrowGpu | None, estimate: TaskEstimate | None) -> ResultBuffers:
        buffers = ResultBuffers.unfinished(spec.task_count)
        if spec.task_count:
            with self.lend(spec, spec.limits.acquire) as device:
                if device is not None:
                    Scheduler(device, spec, buffers, borrow_gpu, estimate).run()
        return buffers

    def compilation_for(self, spec: JobSpec) -> Compilation | None:
        if (
            not spec.jit
            or spec.group is not None
            or (spec.program_count > _MAX_COMPILED_PROGRAMS and spec.jit != "wait")
        ):
            return None
        if (image := spec.programs.image) not in self._compilations:
            self._compilations[image] = Compilation(self._programs)
        return self._compilations[image]

    @contextlib.contextmanager
    def lend(self, spec: JobSpec, acquire: Callable[[threading.Lock], bool]) -> Iterator[Device | None]:
        """Gives None if `acquire` does not get the job its turn."""
        if (compilation := self.compilation_for(spec)) is not None and spec.jit == "wait":
            compilation.wait(spec)
        # A host function may make a call of its own, during the turn of the job that it serves.
        has_turn = self.machine.card is not None and self._holder != threading.get_ident()
        if has_turn and not acquire(self._turn):
            yield None
            return

        def end_turn() -> None:
            nonlocal has_turn
            if has_turn:
                has_turn, self._holder = False, None
                self._turn.release()

        try:
            if has_turn:
                self._holder = threading.get_ident()
            tuner = self._tuners.setdefault(spec.programs.image, OccupancyTuner())
            with self.machine.in_use(), self._workspace() as workspace:
                self.machine.reserve()
                yield Device(workspace, self.tuning, tuner, end_turn, compilation)
        finally:
            end_turn()

    @contextlib.contextmanager
    def _workspace(self) -> Iterator[Workspace]:
        with self._lock:
            workspace = self._workspaces.pop() if self._workspaces else Workspace(self.machine)
            self._jobs += 1
        try:
            yield workspace
        except BaseException:
            # A signal can come before a slice of the CPU is known to be running. Then it ends with the traceback.
            if self.machine.card is None:
                workspace = Workspace(self.machine)
            raise
        finally:
            with self._lock:
                self._workspaces.append(workspace)
                if len(self._workspaces) > 1:
                    self._workspaces = sorted(self._workspaces, key=Workspace.total_bytes)[-_KEPT_WORKSPACES:]
                self._jobs, self._last_used = self._jobs - 1, time.monotonic()
                self._watch_if_large()

    def _watch_if_large(self) -> None:
        if self._is_watched:
            return
        if sum(map(Workspace.total_bytes, self._workspaces)) + self.machine.reserved_bytes() > _KEPT_BYTES:
            with contextlib.suppress(RuntimeError):  # No thread can start while Python exits.
                threading.Thread(target=self._release_when_idle, name="pysnek memory", daemon=True).start()
                self._is_watched = True

    def _release_when_idle(self) -> None:
        while (left := self._last_used + _IDLE_SECONDS - time.monotonic()) > 0:
            time.sleep(left)
        self._is_watched = False
        self.release_memory()

    def release_memory(self) -> None:
        """Frees all that no running job uses."""
        with contextlib.suppress(BackendError), self.machine.in_use(), self._lock:
            self._workspaces.clear()
            if not self._jobs:
                self.machine.release_reserve()
