"""Named buffers of device memory, which are kept for later calls."""

import contextlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pysnek._base.structs import Words
from pysnek._devices.machine import Machine, Memory

_PAGE_WORDS, _MAX_COMPARED_WORDS, _MAX_PIECES = 2048, 1 << 22, 32


def _changed_pieces(old: Words, new: Words) -> list[list[int]]:
    """The start and stop of each run of pages that differ."""
    pages = min(len(old), len(new), _MAX_COMPARED_WORDS) // _PAGE_WORDS
    common = pages * _PAGE_WORDS
    differs = (old[:common] != new[:common]).reshape(pages, _PAGE_WORDS).any(axis=1)
    edges = np.flatnonzero(np.diff(differs, prepend=False, append=[True, False])) * _PAGE_WORDS
    edges[-1] = len(new)
    return edges.reshape(-1, 2).tolist() if len(edges) <= 2 * _MAX_PIECES else [[0, len(new)]]


class Buffers:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._held: dict[str, Memory] = {}

    def buffer(self, name: str, size: int) -> int:
        """The address of the named buffer, which has at least `size` bytes.

        A buffer that has to grow loses its contents.
        """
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
        """Gives the caller the named buffer's memory, if there is any.

        The name will get a new buffer when it is next used.
        """
        return [self._held.pop(name)] if name in self._held else []

    def affordable(self, name: str, size: int, share: float) -> int:
        """How many of `size` bytes the buffer may have: those that it has already, or as many as fit in that share of
        the free memory.
        """
        held = self.held_bytes(name)
        return size if size <= held else min(size, max(held, int(share * self.machine.free_bytes())))

    def held_bytes(self, *names: str) -> int:
        return sum([self._held[name].size for name in names if name in self._held])

    def total_bytes(self) -> int:
        return sum([memory.size for memory in self._held.values()])

    def upload(self, name: str, words: NDArray[Any]) -> int:
        address = self.buffer(name, words.nbytes)
        self.machine.write(address, words)
        return address

    def revise(self, name: str, words: Words, old: Words | None) -> None:
        """Uploads what differs from the words that the buffer has. It keeps room for them to grow a little."""
        fits = self.held_bytes(name) >= words.nbytes
        address = self.buffer(name, words.nbytes + (0 if fits else 1 << 20))
        for start, stop in _changed_pieces(old, words) if fits and old is not None else [[0, len(words)]]:
            if start < stop:
                self.machine.write(address + 8 * start, words[start:stop])
