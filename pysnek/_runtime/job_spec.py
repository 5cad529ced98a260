"""What a backend is asked to run."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from pysnek._base.environment import NO_VARIABLES, Variables
from pysnek._base.limits import Limits, Switch
from pysnek._base.thread_budget import Reservation
from pysnek._image.programs import Programs
from pysnek._runtime.host.grants import NO_GRANTS, Grants
from pysnek._runtime.transfers.host_inputs import Objects
from pysnek._runtime.transfers.result_buffers import ResultBuffers
from pysnek._serialize.inputs import Inputs

if TYPE_CHECKING:
    from pysnek._runtime.host.context import GroupCommand


@dataclass(frozen=True)
class JobSpec:
    """The programs and inputs of a job's tasks, their limits, and how their results are wanted."""

    programs: Programs
    program_count: int
    inputs: Inputs | Objects
    pairwise: bool
    limits: Limits
    seed: int
    grants: Grants = NO_GRANTS
    variables: Variables = NO_VARIABLES
    group: "GroupCommand | None" = None  # set if the tasks are a command for a group of interpreters
    lanes: int | None = None  # how many of each warp's lanes take tasks
    threads: int | None = None  # the most of the CPU's threads that run tasks
    jit: bool | Literal["wait"] = True
    reservation: Reservation | None = None  # set if the job shares those threads with others
    may_wait: bool = True  # if not, a task that has to wait ends the job with WaitRefused
    first_stream: int = 0  # the stream of the captured generators that the task with index 0 draws from
    # A job may be a part of a call. Then these are the index of its first task, and the sizes of the call and the part.
    first_task: int = 0
    part_of: tuple[int, int] | None = None
    # With this, the lanes also write the values as a column, which is either downloaded or kept on the device.
    column: Literal["download", "keep"] | None = None
    decodes_early: bool = False  # whether the host should make the values while it waits for later tasks
    # Once the results take more bytes than this, or `drain` is on, no further task starts.
    result_budget: int | None = None
    drain: Switch | None = None
    progress: Callable[[int, int], object] | None = None
    watch: Callable[[Programs, ResultBuffers], None] | None = None  # is shown the results so far

    @property
    def is_cross_product(self) -> bool:
        """Whether several programs run on each input. Then any part or batch may need every input."""
        return self.program_count > 1 and not self.pairwise

    @property
    def needs_every_input(self) -> bool:
        """Whether no task can start until all the inputs are ready."""
        return self.is_cross_product or self.group is not None

    @property
    def task_count(self) -> int:
        return self.part_of[1] if self.part_of else self.inputs.count * (1 if self.pairwise else self.program_count)

    @property
    def call_size(self) -> int:
        """The number of tasks in the whole call."""
        return self.part_of[0] if self.part_of else self.first_task + self.task_count

    def is_over_budget(self, result_words: int) -> bool:
        is_draining = self.drain is not None and self.drain.is_on
        return is_draining or (self.result_budget is not None and 8 * result_words > self.result_budget)

    def without_budget(self) -> "JobSpec":
        """The same job, of which every task starts however large the results are, and even if the caller drains it."""
        return replace(self, result_budget=None, drain=None)

    def part(self, start: int, stop: int) -> "JobSpec":
        """Some of the tasks. They keep their indices, and so draw the same random numbers."""
        return replace(
            self,
            inputs=self.inputs if self.is_cross_product else self.inputs.part(start, stop),
            first_task=self.first_task + start,
            part_of=(self.call_size, stop - start),
            progress=None,
            column=None,
            watch=None,
            reservation=None,
        )
