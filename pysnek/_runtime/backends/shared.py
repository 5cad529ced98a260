"""The default backend of a machine with a GPU. The CPU starts every job, and the GPU joins those that repay it."""

import contextlib
import threading
import warnings
import weakref
from collections.abc import Callable
from dataclasses import replace

from pysnek._base.errors import BackendError
from pysnek._base.exiting import delaying_exit
from pysnek._devices.machine import Machine
from pysnek._image.sessions import Image
from pysnek._runtime.backends.backend import Backend
from pysnek._runtime.job_spec import JobSpec
from pysnek._runtime.scheduling.balancer import TaskEstimate
from pysnek._runtime.scheduling.worker import Device
from pysnek._runtime.transfers.result_buffers import ResultBuffers

# What the GPU must be expected to save: if it is ready, if it must allocate its memory, and if CUDA must start.
_SECONDS_TO_JOIN, _SECONDS_TO_WARM, _SECONDS_TO_START = 0.002, 0.03, 0.4


def warn_of_unusable_gpu(problem: BackendError) -> None:
    warnings.warn(f"pysnek is running on the CPU, though there is a GPU: {problem}", RuntimeWarning, stacklevel=1)


def _take_if_free(turn: threading.Lock) -> bool:
    return turn.acquire(blocking=False)


class SharedBackend(Backend):
    def __init__(self, cpu: Backend, start_gpu: Callable[[], Backend], is_gpu_started: Callable[[], bool]) -> None:
        """`start_gpu` gives the GPU's backend, and is quick if that has been started. It raises BackendError."""
        super().__init__(cpu.machine)
        self.name, self._cpu, self._start_gpu, self._is_gpu_started = "auto", cpu, start_gpu, is_gpu_started
        self._starter: threading.Thread | None = None
        self._problem: BackendError | None = None  # of the last start, until it has been reported
        self._estimates: weakref.WeakKeyDictionary[Image, TaskEstimate] = weakref.WeakKeyDictionary()
        self._missed_seconds = 0.0  # what the GPU would have saved the jobs that were not worth readying it for

    def machine_for_results(self) -> Machine:
        """It is the GPU even if that ran no task, so that where results lie never depends on scheduling."""
        try:
            return self._start_gpu().machine
        except BackendError as problem:
            warn_of_unusable_gpu(problem)
            return self.machine

    def run(self, spec: JobSpec) -> ResultBuffers:
        missed, has_failed = 0.0, False
        if spec.jit == "wait" and spec.task_count and self.machine_for_results() is not self.machine:
            self._wait_for_code(spec)
            spec = replace(spec, jit=True)

        def borrow(saving: float | None) -> Device | None:
            nonlocal missed, has_failed
            try:
                gpu = None if has_failed else self._worthwhile_gpu(saving)
                device = None if gpu is None else stack.enter_context(gpu.lend(spec, _take_if_free))
            except BackendError as problem:
                has_failed, device = True, None
                warn_of_unusable_gpu(problem)
            missed = max(missed, saving or 0.0) if device is None and not has_failed else 0.0
            return device

        # Only a job's own tasks may start CUDA.
        estimate = self._estimates.setdefault(spec.programs.image, TaskEstimate()) if self._is_gpu_started() else None
        with contextlib.ExitStack() as stack:
            buffers = self._cpu.run_sharing(spec, borrow, estimate)
        self._missed_seconds += missed
        return buffers

    def _wait_for_code(self, spec: JobSpec) -> None:
        """Raises BackendError if the GPU can have none. A host with no C++ compiler interprets its share."""
        on_gpu, on_cpu = self._start_gpu().compilation_for(spec), self._cpu.compilation_for(spec)
        if on_gpu is not None and on_cpu is not None:
            on_gpu.wait(spec)
            with contextlib.suppress(BackendError):
                on_cpu.wait(spec)

    def _worthwhile_gpu(self, saving: float | None) -> Backend | None:
        """Never waits for CUDA to start. Raises BackendError."""
        if problem := self._problem:
            self._problem, self._missed_seconds = None, 0.0
            raise problem
        total = self._missed_seconds + (saving or 0.0)
        if not self._is_gpu_started():
            if total >= _SECONDS_TO_START and not (self._starter and self._starter.is_alive()):
                self._starter = threading.Thread(target=self._start_in_background, name="pysnek CUDA", daemon=True)
                with contextlib.suppress(RuntimeError):  # No thread can start while Python exits.
                    self._starter.start()
            return None
        if saving is not None and saving < _SECONDS_TO_JOIN:
            return None
        if not (gpu := self._start_gpu()).is_warm and total < _SECONDS_TO_WARM:
            return None
        self._missed_seconds = 0.0
        return gpu

    def _start_in_background(self) -> None:
        try:
            with delaying_exit():
                self._start_gpu()
        except BackendError as problem:
            self._problem = problem
