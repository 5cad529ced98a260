"""The host's side of the pool of heap blocks: see core_cu/memory/pool.h."""

from typing import Any

import numpy as np

from pysnek import _core
from pysnek._base.layout import TIER
from pysnek._devices.machine import Machine, Memory

_KEPT_FREE_BYTES = 256 << 20
_FIRST_SHARE, _SLICES_TO_DOUBLE = 1 / 16, 128
_SHARE_BELOW_ANOTHER = 1 / 5  # the most for a tier while a higher one is in use


class Pool:
    """Supplies blocks to the tiers that interpreters are waiting for."""

    def __init__(self, machine: Machine, home_words: int, heap_words: int, lanes: int) -> None:
        self.shape = home_words, heap_words, lanes
        self.tiers = np.zeros(_core.TIER_COUNT, TIER)
        self._machine, self._lanes = machine, lanes
        self._sizes = sorted({8 * _core.block_words(home_words, heap_words, tier) for tier in range(_core.TIER_COUNT)})
        self._blocks: list[list[Memory]] = [[] for _ in self._sizes]
        self._addresses: Memory | None = None
        self.rewind()

    def held_bytes(self) -> int:
        return sum(memory.size for blocks in self._blocks for memory in blocks)

    def rewind(self) -> None:
        """Readies a pool whose blocks have all been returned for another job."""
        self.tiers["cursor"] = self.tiers["refused"] = 0
        self._slices_short = [0] * len(self._sizes)

    def serve(self, tiers: Any) -> None:
        """Takes the Tiers as a slice left them, and makes `self.tiers` those for the next."""
        self.tiers[:] = tiers
        self.tiers["refused"] = 0
        if not np.count_nonzero(self.tiers["waiting"]):
            return
        shortfalls = self.tiers["waiting"].astype(np.int64) - self.tiers["available"].astype(np.int64)
        # Higher tiers go first: their tasks are the nearest to giving memory back.
        for place, tier in enumerate(np.flatnonzero(shortfalls > 0)[::-1].tolist()):
            self._supply(tier, int(shortfalls[tier]), is_highest=place == 0)
        self.tiers["waiting"] = 0

    def _affordable(self, tier: int) -> int:
        """Half of what is free, less a reserve that lets one task climb through every higher tier."""
        free = self._machine.free_bytes()
        spare = free - min(_KEPT_FREE_BYTES, free // 4)
        reserve = sum(self._sizes[higher] for higher in range(tier + 1, len(self._sizes)) if not self._blocks[higher])
        return (spare - min(reserve, spare // 2)) // 2 // self._sizes[tier]

    def _release_idle_tiers(self) -> None:
        for tier, blocks in enumerate(self._blocks):
            state = self.tiers[tier]
            if state["available"] == state["count"] and not state["waiting"]:
                blocks.clear()
                state["available"] = state["count"] = state["cursor"] = 0

    def _allowance(self, tier: int, is_highest: bool) -> int:
        """How many blocks the tier should have at most.

        Its tasks may be on their way up, and then would hold blocks while they wait for memory that those very blocks
        use. So a tier gets a small share, which creeps up while no higher one is short, and doubles only once its
        blocks come back. The cursor passes the count only when a block is taken for a second time.
        """
        state = self.tiers[tier]
        self._slices_short[tier] += is_highest
        share = _FIRST_SHARE * (1 + self._slices_short[tier] / _SLICES_TO_DOUBLE)
        everything = (self._machine.free_bytes() + self.held_bytes()) / self._sizes[tier]
        blocks = int(share * everything)
        if is_highest and state["cursor"] > state["count"]:
            blocks = max(blocks, 2 * int(state["count"]))
        return min(blocks, int(_SHARE_BELOW_ANOTHER * everything)) if any(self._blocks[tier + 1 :]) else blocks

    def _supply(self, tier: int, wanted: int, is_highest: bool) -> None:
        state, size = self.tiers[tier], self._sizes[tier]
        held = int(state["count"])
        # Asking for as many again as there are keeps the number of allocations small.
        wanted = min(max(wanted, held), self._lanes - held, self._allowance(tier, is_highest) - held)
        if self._affordable(tier) < max(wanted, not held):
            self._release_idle_tiers()
        count = min(wanted, self._affordable(tier))
        if count <= 0 and held:
            return
        count = max(count, 1)
        try:
            if size > self._machine.free_bytes():
                raise MemoryError
            self._addresses = self._addresses or self._machine.allocate(8 * self._lanes * len(self._sizes))
            memory = self._machine.allocate(count * size)
        except MemoryError:
            state["refused"] = not held
            return
        self._blocks[tier].append(memory)
        state["blocks"] = addresses = self._addresses.address + 8 * self._lanes * tier
        self._machine.write(
            addresses + 8 * held, np.arange(count, dtype=np.uint64) * np.uint64(size) + np.uint64(memory.address)
        )
        state["count"], state["available"] = held + count, int(state["available"]) + count
