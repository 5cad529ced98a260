"""The host's side of the pool of heap blocks, which core_cu/memory/collection/pool.h describes.

A size class is known by its index, and a higher one has larger blocks.
"""

import ctypes
from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from pysnek import _core
from pysnek._base.shared import SIZE_CLASS_COUNT, SizeClass
from pysnek._base.structs import array_of
from pysnek._devices.machine import Machine, Memory

_KEPT_FREE_BYTES = 256 << 20
_FIRST_SHARE, _SLICES_TO_DOUBLE = 1 / 16, 128
_SHARE_BELOW_ANOTHER = 1 / 5  # the most of the memory that a class may have while a higher one is in use
_SizeClasses = array_of(SizeClass, SIZE_CLASS_COUNT)


class HeapPool:
    """Supplies blocks to the size classes that interpreters are waiting for."""

    def __init__(self, machine: Machine, initial_words: int, heap_words: int, lanes: int) -> None:
        self.shape = initial_words, heap_words, lanes
        self.size_classes: Sequence[SizeClass] = _SizeClasses()
        self._machine, self._lanes = machine, lanes
        self._sizes = sorted({8 * _core.block_words(initial_words, heap_words, n) for n in range(SIZE_CLASS_COUNT)})
        self._states = self.size_classes[: len(self._sizes)]  # views of the classes that this heap limit allows
        self._blocks: list[list[Memory]] = [[] for _ in self._sizes]
        self._addresses: Memory | None = None
        self.rewind()

    def held_bytes(self) -> int:
        return sum([memory.size for blocks in self._blocks for memory in blocks])

    def rewind(self) -> None:
        """Readies the pool for another job. All of its blocks must have been returned."""
        for state in self._states:
            state.cursor, state.refused = 0, False
        self._slices_short = [0] * len(self._sizes)

    def serve(self, left_by_slice: Sequence[SizeClass]) -> None:
        """Takes the size classes as a slice left them, and makes `size_classes` what the next slice should have."""
        ctypes.memmove(cast(Any, self.size_classes), cast(Any, left_by_slice), SizeClass.SIZE * SIZE_CLASS_COUNT)
        short = []
        for index, state in enumerate(self._states):
            state.refused = False
            # On the CPU a lane that lacks a block ends the slice, and the others may have returned theirs by then.
            if state.waiting > (state.available if self._machine.card is not None else 0):
                short.append(index)
        # Higher classes go first, since their tasks are the nearest to giving memory back.
        for index in reversed(short):
            state = self._states[index]
            # The host's pages cost nothing until they are used.
            wanted = state.waiting - state.available if self._machine.card is not None else self._lanes
            self._supply(index, wanted, is_highest=index == short[-1])
        for state in self._states:
            state.waiting = 0

    def _affordable(self, index: int) -> int:
        """How many blocks fit in half of the free memory, less a reserve for one block of every higher class."""
        free = self._machine.free_bytes()
        spare = free - min(_KEPT_FREE_BYTES, free // 4)
        reserve = sum(self._sizes[higher] for higher in range(index + 1, len(self._sizes)) if not self._blocks[higher])
        return (spare - min(reserve, spare // 2)) // 2 // self._sizes[index]

    def _release_idle_classes(self) -> None:
        for state, blocks in zip(self._states, self._blocks, strict=True):
            if state.available == state.count and not state.waiting:
                blocks.clear()
                state.available = state.count = state.cursor = 0

    def _allowance(self, index: int, is_highest: bool) -> int:
        """How many blocks the class should have at most.

        Its tasks may still be growing. Then they would hold its blocks while they wait for larger ones, for which
        those very blocks leave no memory. So a class gets a small share at first. The share creeps up while no higher
        class is short, and doubles only once blocks come back. That shows in the cursor, which passes the count only
        when a block is taken for a second time.
        """
        state = self._states[index]
        self._slices_short[index] += is_highest
        share = _FIRST_SHARE * (1 + self._slices_short[index] / _SLICES_TO_DOUBLE)
        everything = (self._machine.free_bytes() + self.held_bytes()) / self._sizes[index]
        blocks = int(share * everything)
        if is_highest and state.cursor > state.count:
            blocks = max(blocks, 2 * state.count)
        return min(blocks, int(_SHARE_BELOW_ANOTHER * everything)) if any(self._blocks[index + 1 :]) else blocks

    def _supply(self, index: int, wanted: int, is_highest: bool) -> None:
        state, size = self._states[index], self._sizes[index]
        held = state.count
        # Asking for as many again as there are keeps the number of allocations small.
        wanted = min(max(wanted, held), self._lanes - held, self._allowance(index, is_highest) - held)
        if self._affordable(index) < max(wanted, not held):
            self._release_idle_classes()
        count = min(wanted, self._affordable(index))
        if count <= 0 and held:
            return
        count = max(count, 1)
        try:
            if size > self._machine.free_bytes():
                raise MemoryError
            self._addresses = self._addresses or self._machine.allocate(8 * self._lanes * len(self._sizes))
            memory = self._machine.allocate(count * size)
        except MemoryError:
            state.refused = not held
            return
        self._blocks[index].append(memory)
        state.blocks = self._addresses.address + 8 * self._lanes * index
        addresses = np.arange(count, dtype=np.uint64) * np.uint64(size) + np.uint64(memory.address)
        self._machine.write(state.blocks + 8 * held, addresses)
        state.count, state.available = held + count, state.available + count
