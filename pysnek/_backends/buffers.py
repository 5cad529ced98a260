"""A machine's memory that is kept, by name, for later calls."""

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
            self._held[name] = self.machine.allocate(max(size, 4096))
        return self._held[name].address

    def held_bytes(self, *names: str) -> int:
        return sum(self._held[name].size for name in names if name in self._held)

    def upload(self, name: str, words: Words) -> int:
        address = self.buffer(name, words.nbytes)
        self.machine.write(address, words)
        return address
