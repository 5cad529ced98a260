"""Makes NumPy's own random generators from those in a result: see core_cu/modules/numpy_random/bit_generators.h."""

import struct
from typing import Any

import numpy as np

from pysnek._base.shared import TWISTER_SIZE, RandomHeader
from pysnek._serialize.results.makers import Maker, take, twister_words

_WORDS = RandomHeader.SIZE + 8  # where the algorithm's own state begins


def _own_state(name: str, raw: bytearray) -> dict[str, Any]:
    header, words = RandomHeader.copied_from(raw), np.frombuffer(raw, np.uint64, offset=_WORDS)
    if name == "MT19937":
        key = twister_words(struct.unpack_from(f"<{TWISTER_SIZE}I", raw, _WORDS), header.twisted)
        return {"state": {"key": np.array(key, np.uint32), "pos": min(header.position, TWISTER_SIZE)}}
    if name == "Philox":
        position = min(header.position, 4)
        return {"state": {"counter": words[:4], "key": words[4:6]}, "buffer": words[6:], "buffer_pos": position}
    if name == "SFC64":
        return {"state": {"state": words}}
    return {"state": {"state": int(words[1]) << 64 | int(words[0]), "inc": int(words[3]) << 64 | int(words[2])}}


def _make_bit_generator(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    raw, seed, name = take(state, "_state", bytearray), state.pop("_seed", None), cls.__qualname__
    made = getattr(np.random, name)(seed if isinstance(seed, int | np.random.SeedSequence) else None)
    if any(raw[_WORDS:]):  # Otherwise the task had not seeded it either.
        half, has_half = struct.unpack_from("<IB", raw, RandomHeader.SIZE)
        made.state = {"bit_generator": name, "has_uint32": has_half, "uinteger": half, **_own_state(name, raw)}
    return made


def _make_generator(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    return np.random.Generator(take(state, "_bit_generator", np.random.BitGenerator))


def _make_random_state(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    made = np.random.RandomState(take(state, "_bit_generator", np.random.BitGenerator))
    header = RandomHeader.copied_from(take(state, "_state", bytearray))
    spare = {"has_gauss": header.has_spare, "gauss": header.spare if header.has_spare else 0.0}
    made.set_state(made.get_state(legacy=False) | spare)
    return made


def _make_seed_sequence(base: Any, cls: Any, state: dict[str, Any]) -> Any:
    entropy, key = take(state, "entropy", int, np.integer, list, tuple, np.ndarray), take(state, "spawn_key", tuple)
    words = [*(entropy if isinstance(entropy, list | tuple | np.ndarray) else [entropy]), *key]
    if not all(isinstance(word, int | np.integer) for word in words):
        raise TypeError("its seed is not an int or a flat sequence of ints")
    size, spawned = min(take(state, "pool_size", int), 1 << 12), take(state, "n_children_spawned", int)
    return np.random.SeedSequence(entropy, spawn_key=key, pool_size=size, n_children_spawned=spawned)


_BIT_GENERATORS = "_pcg64.PCG64", "_pcg64.PCG64DXSM", "_sfc64.SFC64", "_philox.Philox", "_mt19937.MT19937"
# By the name of the class in a task: its maker, and the only attributes that this reads.
GENERATOR_MAKERS: dict[str, tuple[Maker, str]] = {
    "numpy.random._generator.Generator": (_make_generator, "_bit_generator"),
    "numpy.random.mtrand.RandomState": (_make_random_state, "_bit_generator _state"),
    "numpy.random.bit_generator.SeedSequence": (_make_seed_sequence, "entropy spawn_key pool_size n_children_spawned"),
    **{f"numpy.random.{name}": (_make_bit_generator, "_state _seed") for name in _BIT_GENERATORS},
}
