"""Decides how many lanes a job has, and gives them their records, frames and heaps."""

from pysnek import _core
from pysnek._base.shared import WINDOW_WORDS, Lanes
from pysnek._runtime.memory.workspace import Workspace

_HUGE_GROUP, _MANY_LANES = 1_000_000, 1 << 16


class LaneMemory:
    def __init__(
        self,
        workspace: Workspace,
        lanes: Lanes,
        heap_words: int,
        per_warp: int | None,
        warp_limit: int | None,
        is_group: bool,
    ) -> None:
        """Keeps `lanes` up to date. `per_warp` is the caller's keyword, if it has given it."""
        self._workspace, self._lanes, self._heap_words, self._per_warp = workspace, lanes, heap_words, per_warp
        self._machine = machine = workspace.machine
        self._heap_bytes = 8 * _core.block_words(machine.initial_heap_words, machine.initial_heap_words, 0)
        self._is_group = is_group
        self.max_warps = min(machine.max_warps, warp_limit or machine.max_warps)
        self.max_lanes = self.max_warps * machine.warp_size

    @property
    def _width(self) -> int:
        return min(self._per_warp or self._machine.warp_size, self._machine.warp_size)

    def are_too_few(self, tasks: int) -> bool:
        """Whether there is now more to run than the lanes were arranged for, and the device has more lanes."""
        return self._arranged_for < min(tasks, self.max_warps * self._width)

    def rearrange(self, tasks: int) -> None:
        """Every lane must be idle."""
        self._workspace.keep_pool(self.pool)
        self.arrange(tasks)

    def arrange(self, tasks: int) -> None:
        machine, self._arranged_for, most = self._machine, tasks, tasks
        all_lanes = self.max_lanes
        # All of a GPU's lanes need more memory than a million idle interpreters do, and half are nearly as fast.
        if self._is_group and tasks >= _HUGE_GROUP > all_lanes > _MANY_LANES:
            if self._workspace.held_bytes("initial heaps") < all_lanes * self._heap_bytes:
                self._per_warp, most = self._per_warp or machine.warp_size, all_lanes // 2
        while True:
            try:
                self._allocate(most)
                break
            except MemoryError:
                # Memory that is said to be free may be in small pieces, or another process may have taken it.
                self._workspace.release("records", "windows", "initial heaps")
                if most == 1:
                    raise
                most = max(1, min(most, all_lanes) // 2)
        self.warps = -(-self._lanes.count // self._lanes.per_warp)
        self.pool = self._workspace.take_pool(self._heap_words, self._lanes.count)

    def _allocate(self, most: int) -> None:
        """Spreads up to `most` lanes over as many warps as the device has, as far as its memory allows."""
        machine, workspace, lanes, window_bytes = self._machine, self._workspace, self._lanes, 8 * WINDOW_WORDS
        count = min(most, self.max_warps * self._width)
        if workspace.held_bytes("initial heaps") < count * self._heap_bytes:
            room = machine.free_bytes() + workspace.held_bytes("initial heaps", "windows")
            count = max(1, min(count, room // 2 // (self._heap_bytes + window_bytes)))
        lanes.count, lanes.initial_heap_words = count, machine.initial_heap_words
        lanes.per_warp = self._width if self._per_warp else -(-count // self.max_warps)
        lanes.records = workspace.buffer("records", count * _core.RECORD_BYTES)
        lanes.windows = workspace.buffer("windows", -(-count // machine.warp_size) * machine.warp_size * window_bytes)
        lanes.initial_heaps = workspace.buffer("initial heaps", count * self._heap_bytes)
