"""A Machine with one lane, which records type feedback as it runs tasks."""

from typing import Any

from pysnek import _core
from pysnek._devices.cpu import CpuMachine
from pysnek._devices.machine import FINISHED_LAUNCH, BoundCode, Launch, Occupancy


class RecordingMachine(CpuMachine):
    slice_seconds = 0.02

    def __init__(self) -> None:
        super().__init__()
        self.max_warps, self.steps, self._recorder = 1, 0, _core.new_recorder()

    def launch(
        self,
        job_address: int,
        image_address: int,
        warps: int,
        occupancy: Occupancy,
        may_block: bool,
        code: BoundCode | None,
    ) -> Launch:
        self.steps += _core.record_slice(self._recorder, job_address)
        return FINISHED_LAUNCH

    def recorded(self) -> tuple[Any, ...]:
        return _core.read_recorder(self._recorder)
