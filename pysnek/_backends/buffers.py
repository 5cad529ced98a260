"""A machine's memory that is kept, by name, for later calls."""

import contextlib

from .._layout import Words
from .machine import Machine, Memory


class Buffers:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._held: dict[str, Memory] = {}

    def buffer(self, name: str, size: int) -> int:
        """A buffer that has to grow loses its contents."""
        if name not in self._held or self._held[name].size < size:
            self._held.pop(name, None)
            self._held[name] = self._allocate(name, max(size, 4096))
        return self._held[name].address

    def _allocate(self, name: str, size: int) -> Memory:
        with contextlib.suppress(MemoryError):
            return self.machine.allocate(size)
        self.release_spare_memory()
        try:
            return self.machine.allocate(size)
        except MemoryError:
            raise MemoryError(
                f"the {self.machine.name} backend has {self.machine.free_bytes() >> 20} MB free, and needs "
                f"{size / 2**20:.1f} MB for the call's {name}; free some memory, or give each call less data"
            ) from None

    def release_spare_memory(self) -> None:
        """Gives up what only a later call would use."""

    def release(self, *names: str) -> None:
        for name in names:
            self._held.pop(name, None)

    def detach(self, name: str) -> list[Memory]:
        """Hands the buffer over, if there is one. The next of that name will be another."""
        return [self._held.pop(name)] if name in self._held else []

    def affordable(self, name: str, size: int, share: float) -> int:
        """As many of these bytes as the buffer has, or as fit in that share of the free memory."""
        held = self.held_bytes(name)
        return size if size <= held else min(size, max(held, int(share * self.machine.free_bytes())))

    def held_bytes(self, *names: str) -> int:
        return sum(self._held[name].size for name in names if name in self._held)

    def upload(self, name: str, words: Words) -> int:
        address = self.buffer(name, words.nbytes)
        self.machine.write(address, words)
        return address
