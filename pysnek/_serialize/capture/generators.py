"""Shares out the streams of the caller's random generators, so that no two tasks draw the same numbers.

Stream 0 continues the generator. The core derives each other one from the generator's state and the stream's number.

Seeding a generator again must start the count of its streams again, even if that leaves its state as it was. So the
state carries a mark that stands for the count. The mark is in the low 31 bits of the first word, which the Mersenne
Twister never reads once it has been seeded or has drawn. The caller's own numbers are therefore the same as if no call
had been made. When the caller's draws renew all the words, which is every 624th, the count starts again too, with the
streams of a new state.

Only reading a generator marks it. A pool does that when a call is submitted, and takes the streams later, from the
state that it read.
"""

import itertools
import random
import threading
import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from types import FunctionType
from typing import Any

_SPARE_BITS = 2**31 - 1
_KEPT_MARKS = 4096
_TWISTER: Any = random.Random.__base__  # whose methods a subclass or a patch does not replace


@dataclass(eq=False)
class _Streams:
    """The count of the streams that have been taken from one state."""

    words: tuple[int, ...]  # of the state, without a mark
    earlier: dict[int, int]  # the count that each earlier mark stood for, in case the caller restores a saved state
    new_marks: Iterator[int]
    mark: int = 0
    taken: int = 0
    taken_when_marked: int = 0


@dataclass(frozen=True)
class GeneratorState:
    """A generator as it was at one moment."""

    streams: _Streams
    position: int
    gauss_next: float | None

    @property
    def words_and_position(self) -> tuple[int, ...]:
        return (*self.streams.words, self.position)


_latest: dict[int, _Streams] = {}  # by the id of a generator
_lock = threading.Lock()


def has_streams(subject: object) -> bool:
    return issubclass(type(subject), random.Random) and not issubclass(type(subject), random.SystemRandom)


def has_own_algorithm(generator: random.Random) -> bool:
    """Whether its class replaces the Mersenne Twister with a state of its own: see patches/runtime/_reseeding.py."""
    draw, seed = type(generator).random, type(generator).seed
    is_own = type(draw) is FunctionType and {"super", "Random"}.isdisjoint(draw.__code__.co_names)
    return is_own and seed is not random.Random.seed


def _streams_of(state: tuple[int, ...], latest: _Streams | None) -> _Streams:
    if latest is None or state[1:-1] != latest.words[1:]:
        return _Streams(state[:-1], {}, itertools.count())
    if (mark := (state[0] ^ latest.words[0]) & _SPARE_BITS) == latest.mark:
        return latest
    # The caller has seeded the generator again, or has restored a saved state.
    latest.earlier[latest.mark] = latest.taken
    taken = latest.earlier.get(mark, latest.taken) if mark else 0
    return _Streams(latest.words, latest.earlier, latest.new_marks, mark, taken, taken_when_marked=-1)


def read_generator(generator: random.Random) -> GeneratorState:
    """Reads a generator. It gets a new mark if it has none, or if streams have been taken since it got the last."""
    with _lock:
        state, latest = _TWISTER.getstate(generator), _latest.get(id(generator))
        if latest is None:
            weakref.finalize(generator, _latest.pop, id(generator), None)
        streams = _latest[id(generator)] = _streams_of(state, latest)
        needs_mark = not streams.mark or streams.taken != streams.taken_when_marked
        # Only setstate() can give the position 0, at which the first word is yet to be drawn.
        if needs_mark and (state[-1] or has_own_algorithm(generator)):
            earlier = streams.earlier
            earlier[streams.mark] = streams.taken
            if len(earlier) > _KEPT_MARKS:
                del earlier[next(iter(earlier))]
            streams.mark, streams.taken_when_marked = next(streams.new_marks) % _SPARE_BITS + 1, streams.taken
            _TWISTER.setstate(generator, (streams.words[0] ^ streams.mark, *state[1:]))
        return GeneratorState(streams, state[-1], getattr(generator, "gauss_next", None))


def take_streams(generators: list[GeneratorState], count: int) -> int:
    """Reserves `count` streams in each generator.

    Gives the number of the first, in the generator that has given out the fewest.
    """
    with _lock:
        first = min(generator.streams.taken for generator in generators)
        for generator in generators:
            generator.streams.taken += count
    return first
