"""The host's side of an Arena, the bump allocator in core_cu/runtime/waiting/arena.h."""

from pysnek._base.shared import Arena
from pysnek._devices.machine import Machine, Memory

_MIN_BYTES = 1 << 18
_KEPT_FREE_BYTES = 1 << 30  # for heaps that grow
_ALWAYS_ALLOWED_BYTES = 64 << 20


class HostArena:
    """Owns an arena's memory, and adds a block whenever the lanes run out."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.blocks: list[Memory] = []
        self._top = self._end = 0
        self._refused = False

    @property
    def held_bytes(self) -> int:
        return sum(memory.size for memory in self.blocks)

    def lend(self, arena: Arena) -> None:
        """Gives the free memory to the lanes. If take_back() never follows, the rest of the block stays unused."""
        arena.top, arena.end, arena.wanted, arena.refused = self._top, self._end, 0, self._refused
        self._top = self._end = 0

    def take_back(self, arena: Arena) -> None:
        self._top, self._end = min(arena.top, arena.end), arena.end
        self._refused = arena.wanted > 0 and not self.supply(arena.wanted)

    def supply(self, wanted: int) -> bool:
        """Adds a block of at least so many bytes, and says whether that was possible."""
        held = self.held_bytes
        spare = max(self._machine.free_bytes() - _KEPT_FREE_BYTES, _ALWAYS_ALLOWED_BYTES - held)
        if wanted > spare:
            return False
        size = max(wanted, min(max(held // 2, _MIN_BYTES), spare))
        try:
            memory = self._machine.allocate(size)
        except MemoryError:
            return False
        self.blocks.append(memory)
        self._top, self._end = memory.address, memory.address + size
        return True
