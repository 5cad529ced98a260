"""Shares out the streams of the caller's random generators, so that no two tasks draw the same numbers.

Stream 0 continues the generator. The core derives each other one from the generator's state and the stream's number.

Seeding a generator again must start the count of its streams again, even if that leaves its state as it was. So the
state carries a mark that stands for the count. The mark is in the low 31 bits of the first word, which the Mersenne
Twister never reads once it has been seeded or has drawn. The caller's own numbers are therefore the same as if no call
had been made. When the caller's draws renew all the words, which is every 624th, the count starts again too, with the
streams of a new state.

NumPy's bit generators are marked likewise. Those that are no Twister carry the mark in `uinteger`, the place for the
spare half of an output, when that is empty.

Only reading a generator marks it. A pool does that when a call is submitted, and takes the streams later, from the
state that it read.
"""

import itertools
import random
import threading
import weakref
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

from pysnek._serialize.capture.numpy_generators import is_bit_generator

_SPARE_BITS = 2**31 - 1
_KEPT_MARKS = _KEPT_BIT_GENERATORS = 4096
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
    of_numpy: Any = field(default=None, compare=False)  # the `state` of a bit generator, without a mark

    @property
    def words_and_position(self) -> tuple[int, ...]:
        return (*self.streams.words, self.position)


_latest: dict[int, _Streams] = {}  # by the id of a generator
_bit_generators: dict[int, object] = {}  # by id, the last to be read, since there can be no weak reference to one
_lock = threading.Lock()


def has_streams(subject: object) -> bool:
    if is_bit_generator(subject):
        return True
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


def _renew_mark(streams: _Streams) -> bool:
    """Chooses a new mark if there is none, or if streams have been taken since the last. Says whether it has."""
    if streams.mark and streams.taken == streams.taken_when_marked:
        return False
    streams.earlier[streams.mark] = streams.taken
    if len(streams.earlier) > _KEPT_MARKS:
        del streams.earlier[next(iter(streams.earlier))]
    streams.mark, streams.taken_when_marked = next(streams.new_marks) % _SPARE_BITS + 1, streams.taken
    return True


def _with_first_word(state: dict[str, Any], word: int) -> dict[str, Any]:
    if "uinteger" in state:
        return state | {"uinteger": word}
    key = state["state"]["key"].copy()
    key[0] = word
    return state | {"state": state["state"] | {"key": key}}


def _read_bit_generator(generator: Any) -> GeneratorState:
    state, key = generator.state, id(generator)
    if "uinteger" in state:
        words = state["uinteger"], hash(repr(state["state"])), state.get("buffer_pos", 0), int(not state["has_uint32"])
    else:
        words = (*state["state"]["key"].tolist(), state["state"]["pos"])
    _bit_generators[key] = _bit_generators.pop(key, generator)
    if len(_bit_generators) > _KEPT_BIT_GENERATORS:
        del _latest[oldest := next(iter(_bit_generators))], _bit_generators[oldest]
    streams = _latest[key] = _streams_of(words, _latest.get(key))
    if not words[-1]:
        return GeneratorState(streams, 0, None, state)
    if _renew_mark(streams):
        generator.state = _with_first_word(state, streams.words[0] ^ streams.mark)
    return GeneratorState(streams, words[-1], None, _with_first_word(state, streams.words[0]))


def read_generator(generator: Any) -> GeneratorState:
    """Reads a generator, and marks it if it needs that."""
    with _lock:
        if is_bit_generator(generator):
            return _read_bit_generator(generator)
        state, latest = _TWISTER.getstate(generator), _latest.get(id(generator))
        if latest is None:
            weakref.finalize(generator, _latest.pop, id(generator), None)
        streams = _latest[id(generator)] = _streams_of(state, latest)
        # Only setstate() can give the position 0, at which the first word is yet to be drawn.
        if (state[-1] or has_own_algorithm(generator)) and _renew_mark(streams):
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
