"""Shares out the streams of the caller's random generators, so that no two tasks draw the same numbers.

Stream 0 continues the generator. The core derives each other one from the generator's state and the stream's number.

Seeding a generator again must start the count of its streams again, even if that leaves its state as it was. So the
count is kept in the state: in the low 31 bits of the first word, which the Mersenne Twister never reads once it has
been seeded or has drawn. The caller's own numbers are therefore the same as if no call had been made. When the
caller's draws renew all the words, which is every 624th, the count starts again too, with the streams of a new state.
"""

import random
import threading
import weakref
from dataclasses import dataclass
from types import FunctionType
from typing import Any

_SPARE_BITS = 2**31 - 1
_TWISTER: Any = random.Random.__base__  # whose methods a subclass or a patch does not replace


@dataclass
class _Record:
    words: tuple[int, ...]  # of the state, before a count was put in it
    streams_taken: int


_records: dict[int, _Record] = {}  # by the id of a generator
_lock = threading.Lock()


def has_streams(subject: object) -> bool:
    return issubclass(type(subject), random.Random) and not issubclass(type(subject), random.SystemRandom)


def has_own_algorithm(generator: random.Random) -> bool:
    """Whether its class replaces the Mersenne Twister with a state of its own: see patches/runtime/_reseeding.py."""
    draw, seed = type(generator).random, type(generator).seed
    is_own = type(draw) is FunctionType and {"super", "Random"}.isdisjoint(draw.__code__.co_names)
    return is_own and seed is not random.Random.seed


def streams_taken(generator: random.Random) -> tuple[int, tuple[int, ...]]:
    """Gives how many of a generator's streams are taken, and its words and position without that count in them."""
    state, record = _TWISTER.getstate(generator), _records.get(id(generator))
    if record is None or state[1:-1] != record.words[1:]:
        return 0, state
    count = (state[0] ^ record.words[0]) & _SPARE_BITS
    # The count is an earlier one if the caller has restored a saved state.
    is_latest = count == record.streams_taken & _SPARE_BITS
    return record.streams_taken if is_latest else count, (record.words[0], *state[1:])


def take_streams(generators: list[random.Random], count: int) -> int:
    """Reserves `count` streams in each generator.

    Gives the number of the first, in the generator that has given out the fewest.
    """
    firsts = []
    with _lock:
        for generator in generators:
            first, state = streams_taken(generator)
            firsts.append(first)
            # Only setstate() can give the position 0, at which the first word is yet to be drawn.
            if state[-1] or has_own_algorithm(generator):
                if id(generator) not in _records:
                    weakref.finalize(generator, _records.pop, id(generator), None)
                _records[id(generator)] = _Record(state[:-1], first + count)
                _TWISTER.setstate(generator, (state[0] ^ (first + count) & _SPARE_BITS, *state[1:]))
    return min(firsts)
