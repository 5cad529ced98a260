"""The random module, which gives the same numbers as CPython 3.12.

The most used methods of Random are natives. Their Python bodies here handle keywords, unusual arguments and subclasses.
"""

# A native's Python body has the same name as the native, which ruff takes for a redefinition.
# ruff: noqa: F811
from __future__ import annotations

import _random
from _random import choice, gauss, getrandbits, randint, random, randrange, seed, shuffle, uniform
from bisect import bisect_right as _bisect
from hashlib import sha512 as _sha512
from math import cos as _cos
from math import floor as _floor
from math import isfinite as _isfinite
from math import log as _log
from math import sin as _sin
from math import sqrt as _sqrt
from math import tau as _tau

import _distributions
from _runtime import ORIGIN_BITS as _ORIGIN_BITS
from _runtime import ORIGIN_CALLER as _ORIGIN_CALLER
from _runtime import ORIGIN_OWN as _ORIGIN_OWN
from _runtime import RANDOM_SLOTS as _RANDOM_SLOTS
from _runtime import as_index, as_method, body, payload
from _runtime import is_sequence_subject as _is_sequence_subject

_streams = 0  # This counts the unseeded generators made so far, apart from the module's own.

# A task switches a captured generator to the task's own stream when it first draws from it. But getstate() may be
# called before that. If that state is later restored, it must lead to the same stream. If it is given to another
# generator, that one must be an exact copy.
_saved_early = {}  # By id, this has each such generator, the state that it gave, and its origin.


def _inherit(generator: Random, stream: int) -> None:
    """Marks a generator as the caller's: see pysnek/_serialize/capture/generators.py."""
    _ensure_state(generator)
    _random.set_origin(generator, stream << _ORIGIN_BITS | _ORIGIN_CALLER)


def _let_initializer_seed() -> None:
    _random.unshare(_shared)


def _keep_exact(generator: Random) -> None:
    _ensure_state(generator)
    if _random.pending_origin(generator):
        _random.set_origin(generator, _ORIGIN_OWN)
        _saved_early.pop(id(generator), None)


def _save_early(generator: Random, origin: int) -> tuple:
    _random.set_origin(generator, _ORIGIN_OWN)
    saved = _random.save(generator)
    _random.set_origin(generator, origin)
    return _saved_early.setdefault(id(generator), (generator, saved[:-1], origin))[1], saved[-1]


def _follow_early_state(generator: Random, words: tuple) -> None:
    for source, saved, origin in list(_saved_early.values()):
        if saved is words and source is not generator and _random.pending_origin(source):
            _keep_exact(source)
        elif saved is words:
            _random.set_origin(generator, origin)


def _ensure_state(generator: Random) -> None:
    """Seeds the generator if it has no state, since a subclass might not call Random.__init__()."""
    if not isinstance(generator, Random):
        raise TypeError(f"a Random is required, not '{type(generator).__name__}'")
    if not hasattr(generator, "_state_"):
        Random.seed(generator)


def _legacy_hash(text: str) -> int:
    total = ord(text[0]) << 7 if text else 0
    for character in text:
        total = (total * 1000003 ^ ord(character)) % 2**64
    return total ^ len(text)


@body
def seed(self: Random, a: object = None, version: int = 2) -> None:
    global _streams
    if not isinstance(self, Random):
        _ensure_state(self)
    if a is None:
        _streams += 1
        return _random.seed_later(self, _streams)
    if version == 1 and isinstance(a, (str, bytes)):
        a = _legacy_hash(a if isinstance(a, str) else a.decode("latin-1"))
    elif version == 2 and isinstance(a, (str, bytes, bytearray)):
        data = a.encode() if isinstance(a, str) else bytes(a)
        a = int.from_bytes(data + _sha512(data).digest())
    elif not isinstance(a, (int, float, str, bytes, bytearray)):
        raise TypeError("The only supported seed types are: None,\nint, float, str, bytes, and bytearray.")
    _random.seed(self, payload(a) if isinstance(a, int) else hash(a) % 2**64)


@body
def random(self: Random, /) -> float:
    _ensure_state(self)
    return _random.random(self)


@body
def getrandbits(self: Random, k: int, /) -> int:
    _ensure_state(self)
    return _random.getrandbits(self, k)


@body
def randrange(self: Random, start: int, stop: int | None = None, step: int = 1) -> int:
    first = as_index(start)
    if stop is None:
        if type(step) is not int or step != 1:
            raise TypeError("Missing a non-None stop argument")
        if first <= 0:
            raise ValueError("empty range for randrange()")
        return self._randbelow(first)
    width, stride = as_index(stop) - first, as_index(step)
    if not stride:
        raise ValueError("zero step for randrange()")
    if (count := -(-width // stride)) <= 0:
        raise ValueError(f"empty range in randrange({start}, {stop}{'' if stride == 1 else f', {step}'})")
    return first + stride * self._randbelow(count)


@body
def randint(self: Random, a: int, b: int) -> int:
    return self.randrange(a, b + 1)


@body
def choice(self: Random, seq: object) -> object:
    if not (count := len(seq)):
        raise IndexError("Cannot choose from an empty sequence")
    return seq[self._randbelow(count)]


@body
def shuffle(self: Random, x: object) -> None:
    for last in range(len(x) - 1, 0, -1):
        other = self._randbelow(last + 1)
        x[last], x[other] = x[other], x[last]


@body
def uniform(self: Random, a: float, b: float) -> float:
    return a + (b - a) * self.random()


@body
def gauss(self: Random, mu: float = 0.0, sigma: float = 1.0) -> float:
    normal, self.gauss_next = self.gauss_next, None
    if normal is None:
        angle, radius = self.random() * _tau, _sqrt(-2.0 * _log(1.0 - self.random()))
        normal, self.gauss_next = _cos(angle) * radius, _sin(angle) * radius
    return mu + normal * sigma


def _below_by_bits(self: Random, limit: int) -> int:
    width = limit.bit_length()
    while (number := self.getrandbits(width)) >= limit:
        pass
    return number


def _below_by_fractions(self: Random, limit: int) -> int:
    whole = 2**53
    if limit >= whole:
        return _floor(self.random() * limit)
    while (fraction := self.random()) >= (whole - whole % limit) / whole:
        pass
    return _floor(fraction * whole) % limit


def _running_totals(weights: object) -> list:
    totals = []
    for weight in weights:
        totals.append(totals[-1] + weight if totals else weight)
    return totals


def _is_sequence(value: object) -> bool:
    return isinstance(value, (list, tuple, range, str, bytes, bytearray)) or _is_sequence_subject(value)


def _set_would_be_larger(size: int, wanted: int) -> bool:
    """Whether CPython would sample from a copy of the population, and not track a set.

    It picks the smaller of the two.
    """
    return size <= 21 + (4 ** (((3 * wanted - 1).bit_length() + 1) // 2) if wanted > 5 else 0)


class Random:
    __slots__ = (*_RANDOM_SLOTS, "__dict__")
    VERSION = 3

    def __init__(self, x: object = None) -> None:
        self.seed(x)

    def __init_subclass__(cls, /, **kwargs: object) -> None:
        """Makes a subclass draw its ints from whichever of getrandbits() and random() was overridden last."""
        super().__init_subclass__(**kwargs)
        own = next(own for own in map(vars, cls.__mro__) if {"_randbelow", "getrandbits", "random"} & set(own))
        if "_randbelow" not in own:
            cls._randbelow = _below_by_bits if "getrandbits" in own else _below_by_fractions

    seed = as_method(seed)
    random = as_method(random)
    getrandbits = as_method(getrandbits)
    randrange = as_method(randrange)
    randint = as_method(randint)
    choice = as_method(choice)
    shuffle = as_method(shuffle)
    uniform = as_method(uniform)
    gauss = as_method(gauss)
    _randbelow = _below_by_bits

    betavariate = _distributions.betavariate
    binomialvariate = _distributions.binomialvariate
    expovariate = _distributions.expovariate
    gammavariate = _distributions.gammavariate
    lognormvariate = _distributions.lognormvariate
    normalvariate = _distributions.normalvariate
    paretovariate = _distributions.paretovariate
    triangular = _distributions.triangular
    vonmisesvariate = _distributions.vonmisesvariate
    weibullvariate = _distributions.weibullvariate

    @property
    def gauss_next(self) -> float | None:
        _ensure_state(self)
        _random.exchange_spare(self, spare := _random.exchange_spare(self, None))
        return spare

    @gauss_next.setter
    def gauss_next(self, spare: float | None) -> None:
        _ensure_state(self)
        _random.exchange_spare(self, spare)

    def getstate(self) -> tuple:
        _ensure_state(self)
        if origin := _random.pending_origin(self):
            return self.VERSION, *_save_early(self, origin)
        saved = _random.save(self)
        return self.VERSION, saved[:-1], saved[-1]

    def setstate(self, state: tuple) -> None:
        if state[0] not in (2, 3):
            raise ValueError(f"state with version {state[0]} passed to Random.setstate() of version {self.VERSION}")
        _, words, spare = state
        if not isinstance(words, tuple):
            raise TypeError("state vector must be a tuple")
        if len(words) != 625:
            raise ValueError("state vector is the wrong size")
        _random.restore(self, (*[as_index(word) % 2**32 for word in words], spare))
        if _saved_early:
            _follow_early_state(self, words)

    def __getstate__(self) -> tuple:
        _keep_exact(self)
        return self.getstate()

    def __setstate__(self, state: tuple) -> None:
        self.setstate(state)

    def __reduce__(self) -> tuple:
        _keep_exact(self)
        return type(self), (), self.getstate()

    def randbytes(self, n: int) -> bytes:
        return self.getrandbits(8 * n).to_bytes(n, "little")

    def sample(self, population: object, k: int, *, counts: object = None) -> list:
        if counts is None and type(self) is Random and (picked := _random.sample(self, population, k)) is not None:
            return picked
        if not _is_sequence(population):
            raise TypeError("Population must be a sequence.  For dicts or sets, use sorted(d).")
        size = len(population)
        if counts is not None:
            totals = _running_totals(counts)
            if len(totals) != size:
                raise ValueError("The number of counts does not match the population")
            if not isinstance(total := totals.pop() if totals else 0, int):
                raise TypeError("Counts must be integers")
            if total < 0:
                raise ValueError("Counts must be non-negative")
            return [population[_bisect(totals, place)] for place in self.sample(range(total), k)]
        if not 0 <= k <= size:
            raise ValueError("Sample larger than population or is negative")
        below = self.randrange if type(self) is Random else self._randbelow
        if not _set_would_be_larger(size, as_index(k)):
            places = {}
            while len(places) < k:
                places[below(size)] = None
            return [population[place] for place in places]
        pool, picked = list(population), []
        for left in range(size, size - k, -1):
            place = below(left)
            picked.append(pool[place])
            pool[place] = pool[left - 1]
        return picked

    def choices(self, population: object, weights: object = None, *, cum_weights: object = None, k: int = 1) -> list:
        if type(self) is Random and (weights is None or cum_weights is None):
            given = weights if cum_weights is None else cum_weights
            if (picked := _random.choices(self, population, given, weights is None, k)) is not None:
                return picked
        size = len(population)
        if weights is None and cum_weights is None:
            return [population[_floor(self.random() * size)] for _ in range(k)]
        if weights is not None and cum_weights is not None:
            raise TypeError("Cannot specify both weights and cumulative weights")
        if isinstance(weights, int):
            raise TypeError(f"The number of choices must be a keyword argument: k={weights}")
        totals = cum_weights if weights is None else _running_totals(weights)
        if len(totals) != size:
            raise ValueError("The number of weights does not match the population")
        if (total := totals[-1] + 0.0) <= 0.0:
            raise ValueError("Total of weights must be greater than zero")
        if not _isfinite(total):
            raise ValueError("Total of weights must be finite")
        return [population[_bisect(totals, self.random() * total, 0, size - 1)] for _ in range(k)]


class SystemRandom(Random):
    def seed(self, *args: object, **keywords: object) -> None:
        pass

    def randbytes(self, n: int) -> bytes:
        return __import__("os").urandom(n)

    def getrandbits(self, k: int) -> int:
        if k < 0:
            raise ValueError("number of bits must be non-negative")
        return int.from_bytes(self.randbytes((k + 7) // 8)) >> -k % 8

    def random(self) -> float:
        return self.getrandbits(53) / 2**53

    def getstate(self, *args: object) -> None:
        raise NotImplementedError("System entropy source does not have state.")

    setstate = getstate


_shared = _inst = object.__new__(Random)  # Packages use CPython's name for it.
_random.seed_later(_shared, 0)

betavariate = _shared.betavariate
binomialvariate = _shared.binomialvariate
choice = _shared.choice
choices = _shared.choices
expovariate = _shared.expovariate
gammavariate = _shared.gammavariate
gauss = _shared.gauss
getrandbits = _shared.getrandbits
getstate = _shared.getstate
lognormvariate = _shared.lognormvariate
normalvariate = _shared.normalvariate
paretovariate = _shared.paretovariate
randbytes = _shared.randbytes
randint = _shared.randint
random = _shared.random
randrange = _shared.randrange
sample = _shared.sample
seed = _shared.seed
setstate = _shared.setstate
shuffle = _shared.shuffle
triangular = _shared.triangular
uniform = _shared.uniform
vonmisesvariate = _shared.vonmisesvariate
weibullvariate = _shared.weibullvariate

__all__ = ["Random", "SystemRandom", *[name for name in dir(Random) if name[0] != "_" and name in globals()]]
