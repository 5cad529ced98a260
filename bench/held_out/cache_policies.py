"""Replay a stream of thumbnail requests against three cache eviction policies."""
import random
from abc import ABC, abstractmethod

KIND = "objects"


class Cache(ABC):
    def __init__(self, budget):
        self.budget = budget
        self.sizes = {}
        self.used = self.hits = 0

    def __contains__(self, key):
        return key in self.sizes

    def touch(self, key):
        pass

    @abstractmethod
    def victim(self): ...

    def request(self, key, size):
        if key in self:
            self.hits += 1
        else:
            while self.used + size > self.budget:
                self.used -= self.sizes.pop(self.victim())
            self.sizes[key] = size
            self.used += size
        self.touch(key)


class Fifo(Cache):
    def victim(self):
        return next(iter(self.sizes))


class Lru(Fifo):
    def touch(self, key):
        self.sizes[key] = self.sizes.pop(key)


class Lfu(Cache):
    def __init__(self, budget):
        super().__init__(budget)
        self.counts = {}

    def touch(self, key):
        self.counts[key] = self.counts.get(key, 0) + 1

    def victim(self):
        return min(self.sizes, key=self.counts.__getitem__)


def task(config):
    seed, budget = config
    rng = random.Random(seed)
    caches = [policy(budget) for policy in (Fifo, Lru, Lfu)]
    for tick in range(200):
        photo = int(40 * rng.random() * rng.random()) + tick // 50 * 3
        variant, size = ("large", 9) if rng.random() < 0.2 else ("small", 2)
        for cache in caches:
            cache.request((photo, variant), size + photo % 3)
    return {type(cache).__name__: cache.hits for cache in caches}


def inputs(n):
    return [(i, 30 + 10 * (i % 9)) for i in range(n)]
