"""Runs a sample of a job's tasks once more, on one thread, for the compiled tier's type feedback.

The results are thrown away. A task has no effects until it first waits, and the sample's tasks are stopped there.
"""

import contextlib
import time
from dataclasses import replace

from pysnek._base.limits import Limits
from pysnek._base.shared import Tuning
from pysnek._devices.machine import Machine
from pysnek._jit.recording import RecordingMachine
from pysnek._runtime.host.grants import NO_GRANTS
from pysnek._runtime.job_spec import JobSpec
from pysnek._runtime.memory.workspace import Workspace
from pysnek._runtime.scheduling.occupancy import OccupancyTuner
from pysnek._runtime.scheduling.scheduler import ModuleNeeded, Scheduler, WaitRefused
from pysnek._runtime.scheduling.worker import Device
from pysnek._runtime.transfers.result_buffers import ResultBuffers
from pysnek._serialize.inputs import Inputs

_STEPS, _TASKS, _PARTS, _SECONDS = 4_000_000, 8192, 32, 1.5
_MAX_HEAP_WORDS = 1 << 25
_GOLDEN_FRACTION = 0.6180339887


class Sampler:
    def __init__(self, jobs_machine: Machine) -> None:
        self._jobs_machine = jobs_machine
        self.lacked_module = False  # If so, the job is likely to start again with another image.
        self.machine, self._rounds, self._parts = RecordingMachine(), 0, 0

    def record(self, spec: JobSpec) -> None:
        """Each call takes other tasks, from all over the job, and follows them four times as far as the last."""
        scale, self._rounds = 4**self._rounds, self._rounds + 1
        machine, count = self.machine, spec.task_count
        heap_words, deadline = min(spec.limits.heap_words, _MAX_HEAP_WORDS), time.monotonic() + scale * _SECONDS
        limits = Limits(min(spec.limits.steps, scale * _STEPS // 2), heap_words, deadline, spec.limits.stdout)
        device = Device(Workspace(machine), Tuning.zeroed(), OccupancyTuner(), lambda: None, None)
        before, taken, size = machine.steps, 0, 1
        while (steps := machine.steps - before) < scale * _STEPS and taken < min(count, scale * _TASKS):
            if limits.seconds_left() <= 0:
                break
            size = max(1, min(4 * size, scale * _TASKS // _PARTS, scale * _STEPS * taken // (1 + steps * _PARTS)))
            start = int(self._parts * _GOLDEN_FRACTION % 1 * count)
            part = spec.part(0, count) if count <= _PARTS else spec.part(start, min(count, start + size))
            self._run(device, replace(part, limits=limits))
            taken, self._parts = taken + part.task_count, self._parts + 1

    def _run(self, device: Device, part: JobSpec) -> None:
        if isinstance(inputs := part.inputs, Inputs) and inputs.table is not None and inputs.table.card is not None:
            with self._jobs_machine.in_use():
                part = replace(part, inputs=replace(inputs, table=inputs.table.downloaded(self._jobs_machine.read)))
        part = replace(part.without_budget(), grants=NO_GRANTS, may_wait=False, decodes_early=False, lanes=None)
        try:
            with contextlib.suppress(WaitRefused):
                Scheduler(device, part, ResultBuffers.unfinished(part.task_count), None).run()
        except ModuleNeeded:
            self.lacked_module = True
