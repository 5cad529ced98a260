"""The results of a job's tasks, in the host's memory."""

import gc
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from pysnek import _core
from pysnek._base.structs import Words
from pysnek._devices.machine import Memory
from pysnek._formats.cells import Cells
from pysnek._image.programs import Programs
from pysnek._serialize.capture.packer import collector_paused

if TYPE_CHECKING:
    from pysnek._jit.recipe import Recipe

# Programs.decode()
Decode = Callable[[Words, Words, Words, list[Any], int], object]

DECODED_AT_ONCE, _WORDS_AT_ONCE = 2048, 1 << 16
_GROWTH, _LARGE_WORDS = 8, 1 << 26


@dataclass
class ResultBuffers:
    """The tasks' results as the lanes wrote them. Batch and Ending in core_cu/runtime/job.h explain the words."""

    outcomes: Words
    summaries: Words
    packed: Words = field(default_factory=lambda: np.empty(0, np.uint64))
    early_values: list[Any] = field(default_factory=list)  # of the first tasks, decoded while the others ran
    kernel_seconds: float = 0.0
    collecting_seconds: float = 0.0  # the part of that which the average lane spent collecting
    steps: int = 0  # roughly how many the lanes took
    compiled_steps: int = 0  # how many of those were in compiled code
    recipe: "Recipe | None" = None  # of that code
    compiler_problem: str | None = None
    cells: Cells | None = None  # if this is set, the outcomes and summaries may not have been read
    on_device: dict[str, Memory] = field(default_factory=dict)  # buffers that have not been downloaded, by name
    linked_programs: Programs | None = None  # set if the image may have grown while the tasks ran
    is_over_budget: bool = False  # if so, the unfinished tasks have had no effects, and can be run later
    task_counts: dict[str, int] = field(default_factory=dict)  # how many tasks each device ran, by its name

    @classmethod
    def unfinished(cls, count: int) -> "ResultBuffers":
        return cls(np.zeros(count, np.uint64), np.zeros(count, np.uint64))

    def extend_packed(self, words: int) -> Words:
        """Lengthens `packed`, and gives the new words for the caller to fill."""
        held, room = len(self.packed), self.packed.base
        if not isinstance(room, np.ndarray) or held + words > len(room):
            # Pages cost nothing until they are written to.
            room = np.empty((held + words) * (_GROWTH if held + words < _LARGE_WORDS else 2), np.uint64)
            _core.copy_memory(room.ctypes.data, self.packed.ctypes.data, 8 * held)
        self.packed = room[: held + words]
        return self.packed[held:]

    def decode_more(self, decode: Decode, end: int) -> None:
        """Decodes more values into `early_values`: up to `end`, or fewer if they are large.

        Python's cycle collector is run afterwards, while the new objects are still in the processor's cache.
        """
        piece, collects = slice(len(self.early_values), end), gc.isenabled()
        with collector_paused():
            decode(self.outcomes[piece], self.summaries[piece], self.packed, self.early_values, _WORDS_AT_ONCE)
            if collects:
                gc.collect(1)
