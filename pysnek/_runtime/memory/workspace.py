"""The device memory that a backend keeps from one job to the next."""

from pysnek._base.structs import Address
from pysnek._devices.buffers import Buffers
from pysnek._devices.cpu import CpuMachine
from pysnek._devices.machine import Machine
from pysnek._image.sessions import Image
from pysnek._runtime.memory.heap_pool import HeapPool

_LARGEST_KEPT_POOL = 1 << 30


class Workspace(Buffers):
    """The named buffers, and with them the last job's image and its pool of heaps."""

    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        self.host = Buffers(machine if machine.card is None else CpuMachine())  # for the packed inputs
        self._uploaded: Image | None = None
        self._pool: HeapPool | None = None

    def upload_image(self, image: Image) -> Address:
        """The CPU reads an image where it is."""
        if self.machine.card is None:
            self._uploaded = image
            return image.address
        if self._uploaded is not image:
            old, self._uploaded = self._uploaded, None
            self.revise("image", image.words, None if old is None else old.words)
            self._uploaded = image
        return self.buffer("image", 0)

    def total_bytes(self) -> int:
        return super().total_bytes() + self.host.total_bytes() + (self._pool.held_bytes() if self._pool else 0)

    def release_spare_memory(self) -> None:
        self._pool = None

    def take_pool(self, heap_words: int, lanes: int) -> HeapPool:
        pool, self._pool = self._pool, None
        shape = self.machine.initial_heap_words, heap_words, lanes
        return pool if pool is not None and pool.shape == shape else HeapPool(self.machine, *shape)

    def keep_pool(self, pool: HeapPool) -> None:
        """Keeps a pool for the next job, unless it takes much of a GPU. All of its blocks must have been returned."""
        is_on_cpu = self.machine.card is None
        if is_on_cpu or pool.held_bytes() <= max(_LARGEST_KEPT_POOL, 4 * self.held_bytes("initial heaps")):
            pool.rewind()
            self._pool = pool
