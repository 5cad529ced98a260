"""The host's side of core_cu/tasks/shelf.h."""

from pysnek._devices.machine import Machine, Memory

_LEAST_BYTES = 1 << 18
_KEPT_FREE_BYTES = 1 << 30  # for heaps that grow
_ALWAYS_ALLOWED_BYTES = 64 << 20


class Shelf:
    def __init__(self, machine: Machine, name: str) -> None:
        """The name begins those of its fields in the Job."""
        self._machine, self.name = machine, name
        self.stretches: list[Memory] = []
        self._top = self._end = 0
        self.refused = False

    @property
    def held_bytes(self) -> int:
        return sum(memory.size for memory in self.stretches)

    def lend(self) -> dict[str, int]:
        """The Job's fields for a slice. Should take_back() never follow, the rest of the stretch is left unused."""
        values = {"top": self._top, "end": self._end, "wanted": 0, "refused": self.refused}
        self._top = self._end = 0
        return {f"{self.name}_{field}": value for field, value in values.items()}

    def take_back(self, top: int, end: int, wanted: int) -> None:
        self._top, self._end = min(top, end), end
        self.refused = wanted > 0 and not self.supply(wanted)

    def supply(self, wanted: int) -> bool:
        held = self.held_bytes
        spare = max(self._machine.free_bytes() - _KEPT_FREE_BYTES, _ALWAYS_ALLOWED_BYTES - held)
        if wanted > spare:
            return False
        size = max(wanted, min(max(held // 2, _LEAST_BYTES), spare))
        try:
            memory = self._machine.allocate(size)
        except MemoryError:
            return False
        self.stretches.append(memory)
        self._top, self._end = memory.address, memory.address + size
        return True
