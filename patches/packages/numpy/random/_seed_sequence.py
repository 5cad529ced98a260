"""SeedSequence, which hashes a seed into the state of a bit generator, or into the seeds of many."""

from __future__ import annotations

import random

from _numpy_random import hash_seed

import numpy as np


def _bytes_of(entropy: object) -> bytes:
    """Gives the 32-bit words of an int, or of each int of a nested sequence in turn."""
    if type(entropy) is int and 0 <= entropy < 2**32:
        return entropy.to_bytes(4, "little")
    if type(entropy) is list or type(entropy) is tuple:
        return b"".join([_bytes_of(part) for part in entropy])
    if isinstance(entropy, str):
        entropy = int(entropy, 16 if entropy.startswith("0x") else 10)
    if isinstance(entropy, (float, np.floating)):
        raise TypeError("seed must be integer")
    if not isinstance(entropy, (int, np.integer)):
        return b"".join([_bytes_of(part) for part in entropy])
    number = int(entropy)
    if number < 0:
        raise ValueError("expected non-negative integer")
    return number.to_bytes(4 * ((number.bit_length() + 31) // 32 or 1), "little")


class SeedSequence:
    __module__ = "numpy.random.bit_generator"
    __slots__ = ("entropy", "spawn_key", "pool_size", "n_children_spawned", "_key")

    def __init__(
        self, entropy: object = None, *, spawn_key: tuple = (), pool_size: int = 4, n_children_spawned: int = 0
    ) -> None:
        if pool_size < 4:
            raise ValueError("pool_size is below 4")
        if entropy is None:
            entropy = random.Random().getrandbits(32 * pool_size)
        elif not isinstance(entropy, (int, np.integer, list, tuple, range, np.ndarray)):
            raise TypeError(f"a seed is an int or a sequence of ints, not {entropy!r}")
        self.entropy, self.spawn_key = entropy, tuple(spawn_key)
        self.pool_size, self.n_children_spawned = pool_size, n_children_spawned
        self._key = _bytes_of(entropy).ljust(4 * pool_size, b"\0") + _bytes_of(self.spawn_key)

    @property
    def pool(self) -> np.ndarray:
        return np.frombuffer(hash_seed(self._key, self.pool_size, None), np.uint32).copy()

    @property
    def state(self) -> dict:
        return {name: getattr(self, name) for name in ("entropy", "spawn_key", "pool_size", "n_children_spawned")}

    def generate_state(self, n_words: int, dtype: object = np.uint32) -> np.ndarray:
        dtype = np.dtype(dtype)
        if dtype.kind != "u" or dtype.itemsize < 4:
            raise ValueError("only support uint32 or uint64")
        return np.frombuffer(hash_seed(self._key, self.pool_size, n_words * dtype.itemsize // 4), dtype).copy()

    def spawn(self, n_children: int) -> list[SeedSequence]:
        if n_children < 0:
            raise ValueError("n_children must be non-negative")
        numbers = range(self.n_children_spawned, self.n_children_spawned + n_children)
        self.n_children_spawned = numbers.stop
        return [type(self)(self.entropy, spawn_key=(*self.spawn_key, n), pool_size=self.pool_size) for n in numbers]

    def __reduce__(self) -> tuple:
        return restored_sequence, tuple(self.state.values())

    def __repr__(self) -> str:
        defaults = {"spawn_key": (), "pool_size": 4, "n_children_spawned": 0}
        shown = [(name, value) for name, value in self.state.items() if name == "entropy" or value != defaults[name]]
        return "SeedSequence(\n" + "".join([f"    {name}={value!r},\n" for name, value in shown]) + ")"


def restored_sequence(entropy: object, spawn_key: tuple, pool_size: int, spawned: int) -> SeedSequence:
    return SeedSequence(entropy, spawn_key=spawn_key, pool_size=pool_size, n_children_spawned=spawned)
