"""The bit generators. Each keeps its state in a bytearray: see core_cu/modules/numpy_random/bit_generators.h."""

from __future__ import annotations

import struct
import threading

import _numpy_random
from _numpy_random import hash_seed
from _runtime import ORIGIN_CALLER, ORIGIN_UNSEEDED, Unsupported

import numpy as np

from ._sampling import integers
from ._seed_sequence import SeedSequence

# Where the fields of a BitState begin, in bytes.
_POSITION, _ORIGIN, _SHARED, _HAS_SPARE, _STREAM, _SPARE, _HALF, _ALGORITHM, _WORDS = 0, 5, 6, 7, 8, 16, 24, 29, 32
# The prelude reads these two, to tell whether a top level has depended on the call's seed.
_unseeded = 0  # how many generators have been made with no seed, the module's own among them
_shared_state = None  # of the module's own generator


def _blank(algorithm: int, words: int) -> bytes:
    return bytes(_ALGORITHM) + bytes([algorithm]) + bytes(_WORDS - _ALGORITHM - 1 + 8 * words)


def _mark(state: bytearray, origin: int, stream: int) -> None:
    state[_ORIGIN] = origin
    struct.pack_into("<II", state, _STREAM, stream % 2**32, 0)


def seed_later(state: bytearray) -> None:
    """Leaves the seeding to the first draw, so that each task has its own numbers."""
    global _unseeded
    _unseeded += 1
    _mark(state, ORIGIN_UNSEEDED, _unseeded)


def inherit(generator: BitGenerator, stream: int) -> None:
    """Marks a generator as the caller's: see pysnek/_serialize/capture/generators.py."""
    _mark(generator._state, ORIGIN_CALLER, stream)


def set_shared(state: bytearray, is_shared: bool) -> None:
    global _shared_state
    _shared_state, state[_SHARED] = state, is_shared


def spare_normal(state: bytearray) -> tuple[int, float]:
    """Says whether RandomState has the second of a pair of normal numbers left, and gives it."""
    return state[_HAS_SPARE], struct.unpack_from("<d", state, _SPARE)[0] if state[_HAS_SPARE] else 0.0


def set_spare_normal(state: bytearray, has_spare: int, spare: float) -> None:
    state[_HAS_SPARE] = bool(has_spare)
    struct.pack_into("<d", state, _SPARE, spare)


def restored(name: str, state: dict, sequence: SeedSequence | None) -> BitGenerator:
    generator = globals()[name](0)
    generator.state, generator._seed = state, sequence
    return generator


class BitGenerator:
    __module__ = "numpy.random.bit_generator"
    # `_seed` is a SeedSequence, what one is to be made from (an int, or Ellipsis for fresh entropy), or None.
    __slots__ = ("_state", "_seed")
    _BLANK, _SEED_WORDS = None, 8

    def __init__(self, seed: object = None) -> None:
        if self._BLANK is None:
            if type(self) is BitGenerator:
                raise NotImplementedError("BitGenerator has no algorithm; use a subclass such as PCG64")
            raise Unsupported("a subclass of numpy.random.BitGenerator with an algorithm of its own")
        self._state = state = bytearray(self._BLANK)
        if type(seed) is int and seed >= 0:
            _numpy_random.seed(state, hash_seed(seed, 4, self._SEED_WORDS))
        elif seed is None:
            seed_later(state)
            seed = ...
        else:
            seed = seed if isinstance(seed, SeedSequence) else SeedSequence(seed)
            _numpy_random.seed(state, hash_seed(seed._key, seed.pool_size, self._SEED_WORDS))
        self._seed = seed

    @property
    def seed_seq(self) -> SeedSequence | None:
        if self._seed is ... or type(self._seed) is int:
            self._seed = SeedSequence(None if self._seed is ... else self._seed)
        return self._seed

    _seed_seq = seed_seq
    lock = property(lambda self: threading.RLock())  # Threads never switch during a draw.

    @property
    def state(self) -> dict:
        _numpy_random.settle(self._state, False)
        return {"bit_generator": type(self).__name__, **self._read()}

    @state.setter
    def state(self, value: dict) -> None:
        if not isinstance(value, dict):
            raise TypeError("state must be a dict")
        if value.get("bit_generator", "") != type(self).__name__:
            raise ValueError(f"state must be for a {type(self).__name__} RNG")
        self._write(value)
        _numpy_random.seed(self._state)

    def _read(self) -> dict:
        half, has_half = struct.unpack_from("<IB", self._state, _HALF)
        return {"has_uint32": has_half, "uinteger": half}

    def _write(self, value: dict) -> None:
        struct.pack_into("<IB", self._state, _HALF, value["uinteger"], bool(value["has_uint32"]))

    def _items(self, first: int, count: int, dtype: type = np.uint64) -> np.ndarray:
        return np.frombuffer(bytes(self._state), dtype, count, _WORDS + 8 * first).copy()

    def _set_items(self, first: int, count: int, items: object, dtype: type = np.uint64) -> None:
        data = np.array([items[place] for place in range(count)], dtype).tobytes()
        self._state[_WORDS + 8 * first : _WORDS + 8 * first + len(data)] = data

    def _number(self, first: int, count: int) -> int:
        return int.from_bytes(self._state[_WORDS + 8 * first : _WORDS + 8 * (first + count)], "little")

    def _set_number(self, first: int, count: int, number: int) -> None:
        self._state[_WORDS + 8 * first : _WORDS + 8 * (first + count)] = number.to_bytes(8 * count, "little")

    def random_raw(self, size: object = None, output: bool = True) -> object:
        drawn = integers(self._state, 0, 2**32 if isinstance(self, MT19937) else 2**64, size, np.uint64, False, True)
        return None if not output else int(drawn) if size is None else drawn

    def spawn(self, n_children: int) -> list[BitGenerator]:
        if self.seed_seq is None:
            raise TypeError("a generator that was seeded with no SeedSequence cannot spawn")
        return [type(self)(seed) for seed in self.seed_seq.spawn(n_children)]

    def _copied(self) -> BitGenerator:
        return restored(type(self).__name__, self.state, None)

    def __reduce__(self) -> tuple:
        _numpy_random.settle(self._state, True)
        return restored, (type(self).__name__, self.state, self.seed_seq)


class _Congruential(BitGenerator):
    __slots__ = ()

    def _read(self) -> dict:
        return {"state": {"state": self._number(0, 2), "inc": self._number(2, 2)}, **super()._read()}

    def _write(self, value: dict) -> None:
        self._set_number(0, 2, int(value["state"]["state"]))
        self._set_number(2, 2, int(value["state"]["inc"]))
        super()._write(value)

    def advance(self, delta: int) -> BitGenerator:
        """Composes the step with itself by repeated squaring."""
        value, delta = self.state, int(delta) % 2**128
        state, multiplier, increment = value["state"]["state"], self._MULTIPLIER, value["state"]["inc"]
        while delta:
            if delta & 1:
                state = (state * multiplier + increment) % 2**128
            multiplier, increment, delta = multiplier**2 % 2**128, (multiplier + 1) * increment % 2**128, delta >> 1
        value["state"]["state"] = state
        self.state = value | {"has_uint32": 0, "uinteger": 0}
        return self

    def jumped(self, jumps: int = 1) -> BitGenerator:
        return self._copied().advance(0x9E3779B97F4A7C15F39CC0605CEDC835 * int(jumps))


class PCG64(_Congruential):
    __module__, __slots__ = "numpy.random._pcg64", ()
    _BLANK, _MULTIPLIER = _blank(0, 4), 0x2360ED051FC65DA44385DF649FCCF645


class PCG64DXSM(_Congruential):
    __module__, __slots__ = "numpy.random._pcg64", ()
    _BLANK, _MULTIPLIER = _blank(1, 4), 0xDA942042E4DD58B5


class SFC64(BitGenerator):
    __module__, __slots__ = "numpy.random._sfc64", ()
    _BLANK = _blank(2, 4)

    def _read(self) -> dict:
        return {"state": {"state": self._items(0, 4)}, **super()._read()}

    def _write(self, value: dict) -> None:
        self._set_items(0, 4, value["state"]["state"])
        super()._write(value)


class Philox(BitGenerator):
    __module__, __slots__ = "numpy.random._philox", ()
    _BLANK = _blank(3, 10)

    def __init__(self, seed: object = None, counter: object = None, key: object = None) -> None:
        if seed is not None and key is not None:
            raise ValueError("seed and key cannot be both used")
        super().__init__(seed if key is None else 0)
        if key is not None:
            self._seed = None
            self._set_either(4, 2, key, "key")
        if counter is not None:
            _numpy_random.settle(self._state, False)
            self._set_either(0, 4, counter, "counter")

    def _set_either(self, first: int, count: int, given: object, name: str) -> None:
        if np.ndim(given):
            if np.shape(given) != (count,):
                raise ValueError(f"{name} is an int, or {count} words")
            self._set_items(first, count, given)
        elif not 0 <= given < 2 ** (64 * count):
            raise ValueError(f"{name} does not fit in {64 * count} unsigned bits")
        else:
            self._set_number(first, count, int(given))

    def _read(self) -> dict:
        state = {"counter": self._items(0, 4), "key": self._items(4, 2)}
        return {"state": state, "buffer": self._items(6, 4), "buffer_pos": self._state[_POSITION], **super()._read()}

    def _write(self, value: dict) -> None:
        self._set_items(0, 4, value["state"]["counter"])
        self._set_items(4, 2, value["state"]["key"])
        self._set_items(6, 4, value["buffer"])
        struct.pack_into("<H", self._state, _POSITION, value["buffer_pos"])
        super()._write(value)

    def advance(self, delta: int) -> Philox:
        self.state = self.state | {"buffer": [0] * 4, "buffer_pos": 4, "has_uint32": 0, "uinteger": 0}
        self._set_number(0, 4, (self._number(0, 4) + int(delta)) % 2**256)
        return self

    def jumped(self, jumps: int = 1) -> Philox:
        return self._copied().advance(int(jumps) << 128)


class MT19937(BitGenerator):
    __module__, __slots__ = "numpy.random._mt19937", ()
    _BLANK, _SEED_WORDS = _blank(4, 312), 624

    def _read(self) -> dict:
        (position,) = struct.unpack_from("<H", self._state, _POSITION)
        return {"state": {"key": self._items(0, 624, np.uint32), "pos": position}}

    def _write(self, value: dict) -> None:
        self._set_items(0, 624, value["state"]["key"], np.uint32)
        struct.pack_into("<HH", self._state, _POSITION, value["state"]["pos"], 624)

    def _legacy_seeding(self, seed: object) -> None:
        self._seed = None
        if seed is None:
            seed_later(self._state)
        else:
            _numpy_random.seed_legacy(self._state, seed if type(seed) is int and 0 <= seed < 2**32 else _key_of(seed))

    def jumped(self, jumps: int = 1) -> MT19937:
        raise Unsupported("numpy.random.MT19937.jumped")


def _key_of(seed: object) -> int | bytes:
    key = np.asarray(seed.squeeze() if isinstance(seed, np.ndarray) else seed)
    if key.size == 0:
        raise ValueError("Seed must be non-empty")
    if key.dtype.kind not in "biu" and not isinstance(seed, int):
        kind = "scalar" if key.ndim == 0 else "array data"
        raise TypeError(f"the seed is {kind} of dtype {key.dtype}, but integers are needed")
    if key.ndim > 1:
        raise ValueError("Seed array must be 1-d")
    if not all([0 <= word < 2**32 for word in key.ravel().tolist()]):
        raise ValueError("Seed must be between 0 and 2**32 - 1")
    return key.astype(np.uint32).tobytes() if key.ndim else int(key)
