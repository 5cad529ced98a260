"""Replay a random workload against a buddy memory allocator and report fragmentation."""
import random

KIND = "objects"

MIN_ORDER = 4


class OutOfMemory(Exception):
    pass


class Allocator:
    def __init__(self, max_order):
        self.max_order = max_order
        self.free_blocks = {order: set() for order in range(MIN_ORDER, max_order + 1)}
        self.free_blocks[max_order].add(0)
        self.live = {}
        self.splits = 0

    def _take(self, order):
        if order > self.max_order:
            raise OutOfMemory
        blocks = self.free_blocks[order]
        if blocks:
            address = min(blocks)
            blocks.remove(address)
        else:
            address = self._take(order + 1)
            blocks.add(address + (1 << order))
            self.splits += 1
        return address

    def _give_back(self, address, order):
        buddy = address ^ (1 << order)
        if buddy in self.free_blocks[order]:
            self.free_blocks[order].remove(buddy)
            self._give_back(min(address, buddy), order + 1)
        else:
            self.free_blocks[order].add(address)

    def allocate(self, size):
        order = max(MIN_ORDER, (size - 1).bit_length())
        address = self._take(order)
        self.live[address] = (order, size)
        return address

    def release(self, address):
        order, _ = self.live.pop(address)
        self._give_back(address, order)

    @property
    def padding(self):
        return sum((1 << order) - size for order, size in self.live.values())

    @property
    def largest_free(self):
        return max((1 << order for order, blocks in self.free_blocks.items() if blocks), default=0)


def task(seed):
    rng = random.Random(seed)
    heap = Allocator(max_order=13)
    expiring = {}
    failures = 0
    for tick in range(140):
        for address in expiring.pop(tick, ()):
            heap.release(address)
        size = rng.randint(300, 1500) if rng.random() < 0.15 else rng.randint(8, 200)
        try:
            address = heap.allocate(size)
        except OutOfMemory:
            failures += 1
        else:
            expiring.setdefault(tick + rng.randint(1, 50), []).append(address)
    return failures, heap.splits, heap.padding, heap.largest_free


def inputs(n):
    return range(n)
