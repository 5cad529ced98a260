"""A device that runs one job at a time."""

import threading
import weakref

from pysnek._base.shared import Tuning
from pysnek._devices.machine import Machine
from pysnek._image.sessions import Image
from pysnek._runtime.job_spec import JobSpec
from pysnek._runtime.memory.workspace import Workspace
from pysnek._runtime.occupancy import OccupancyTuner
from pysnek._runtime.scheduler import Scheduler
from pysnek._runtime.transfers.downloader import ResultBuffers


class Backend:
    is_remote = False  # whether a job is sent to other machines

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.tuning = Tuning(refill_threshold=16, rotation=0, stress_budget=0, fault_stride=0)
        self._workspace = Workspace(machine)
        self._tuners: weakref.WeakKeyDictionary[Image, OccupancyTuner] = weakref.WeakKeyDictionary()
        self._lock = threading.Lock()
        self._holder: int | None = None  # the thread that has the lock

    def run(self, spec: JobSpec) -> ResultBuffers:
        # A host function may make a call of its own, while the lanes and buffers belong to the job that it serves.
        if self._holder == threading.get_ident():
            return Backend(self.machine).run(spec)
        buffers = ResultBuffers.unfinished(spec.task_count)
        if spec.task_count and spec.limits.acquire(self._lock):
            try:
                self._holder = threading.get_ident()
                tuner = self._tuners.setdefault(spec.programs.built.image, OccupancyTuner())
                with self.machine.in_use():
                    Scheduler(self._workspace, spec, buffers, self.tuning, tuner).run()
            finally:
                self._holder = None
                self._lock.release()
        return buffers
