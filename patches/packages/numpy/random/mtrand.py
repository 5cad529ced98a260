"""RandomState, and the one whose methods are the functions of numpy.random."""

from __future__ import annotations

from _numpy_random import draw_up_to
from _runtime import Any

import numpy as np

from . import _choosing
from ._bit_generators import MT19937, BitGenerator, set_shared, set_spare_normal, spare_normal
from ._sampling import EXPONENTIAL, GAMMA, LEGACY, NORMAL, UNIFORM, draw, integers, places_below, shuffled
from ._source import Source


class RandomState(Source):
    __slots__ = ()
    _legacy = LEGACY

    def __init__(self, seed: Any = None) -> None:
        if isinstance(seed, BitGenerator):
            bits = seed
        else:
            bits = object.__new__(MT19937)
            bits._state = bytearray(MT19937._BLANK)
            bits._legacy_seeding(seed)
        self._bit_generator, self._state = bits, bits._state

    def __reduce__(self) -> tuple:
        return restored_random_state, (self._bit_generator, *spare_normal(self._state))

    def __copy__(self) -> RandomState:
        return restored_random_state(self._bit_generator._copied(), *spare_normal(self._state))

    def seed(self, seed: Any = None) -> None:
        if not isinstance(self._bit_generator, MT19937):
            raise TypeError("can only re-seed a MT19937 BitGenerator")
        self._bit_generator._legacy_seeding(seed)

    def get_state(self, legacy: bool = True) -> Any:
        state = self._bit_generator.state
        state["has_gauss"], state["gauss"] = spare_normal(self._state)
        if not legacy or state["bit_generator"] != "MT19937":
            return state
        return "MT19937", state["state"]["key"], state["state"]["pos"], state["has_gauss"], state["gauss"]

    def set_state(self, state: Any) -> None:
        if not isinstance(state, dict):
            if not isinstance(state, (tuple, list)):
                raise TypeError("state must be a dict or a tuple.")
            spare = dict(zip(("has_gauss", "gauss"), state[3:], strict=False))
            state = {"bit_generator": state[0], "state": {"key": state[1], "pos": state[2]}, **spare}
        self._bit_generator.state = state
        set_spare_normal(self._state, state.get("has_gauss", 0), state.get("gauss", 0.0))

    def random_sample(self, size: Any = None) -> Any:
        return draw(self._state, UNIFORM, size, 0.0, 1.0)

    random = random_sample

    def rand(self, *shape: int) -> Any:
        return draw(self._state, UNIFORM, shape or None, 0.0, 1.0)

    def randn(self, *shape: int) -> Any:
        return draw(self._state, NORMAL + LEGACY, shape or None, 0.0, 1.0)

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        return draw(self._state, UNIFORM, size, low, high)

    def standard_normal(self, size: Any = None) -> Any:
        return draw(self._state, NORMAL + LEGACY, size, 0.0, 1.0)

    def standard_exponential(self, size: Any = None) -> Any:
        return draw(self._state, EXPONENTIAL + LEGACY, size, 1.0, 0.0)

    def standard_gamma(self, shape: Any, size: Any = None) -> Any:
        return draw(self._state, GAMMA + LEGACY, size, shape, 1.0)

    def randint(self, low: Any, high: Any = None, size: Any = None, dtype: Any = int) -> Any:
        if size is None and dtype is int and type(low) is int:
            if high is None and 0 < low < 2**61:
                return draw_up_to(self._state, low - 1, True)
            if type(high) is int and -(2**61) < low < high < 2**61:
                return low + draw_up_to(self._state, high - low - 1, True)
        return integers(self._state, low, high, size, dtype, False, True)

    def random_integers(self, low: int, high: int | None = None, size: Any = None) -> Any:
        low, high = (1, low) if high is None else (low, high)
        return self.randint(low, int(high) + 1, size, np.int64)

    def tomaxint(self, size: Any = None) -> Any:
        drawn = integers(self._state, 0, 2**64, size, np.uint64, False, True) >> 1
        return int(drawn) if size is None else drawn.astype(int)

    def choice(self, a: Any, size: Any = None, replace: bool = True, p: Any = None) -> Any:
        population, state = np.asarray(a), self._state
        if len(population.shape) > 1:
            raise ValueError("a must be 1-dimensional")
        count = _choosing.population_size(population, 0, size)
        chances = None if p is None else _choosing.checked_chances(p, count)
        if not replace:
            wanted = _choosing.distinct_count(size, count)
            if p is None:
                places = shuffled(state, np.arange(count))[:wanted]
            else:
                places = _choosing.distinct_weighted_places(state, chances, wanted)
            places = _choosing.shaped(places, size)
        elif p is None:
            places = places_below(state, count, size, True)
        else:
            places = _choosing.weighted_places(state, chances, size)
        if not population.shape:
            return places
        return np.asarray(population[places], population.dtype) if size == () else population[places]

    def shuffle(self, x: Any) -> None:
        _choosing.shuffle_in_place(self._state, x)

    def permutation(self, x: Any) -> np.ndarray:
        return _choosing.permutation(self._state, x)

    def multivariate_normal(
        self, mean: Any, cov: Any, size: Any = None, check_valid: str = "warn", tol: float = 1e-8
    ) -> np.ndarray:
        return self._correlated(mean, cov, size, check_valid, tol, "svd")


def restored_random_state(bits: BitGenerator, has_spare: int, spare: float) -> RandomState:
    set_spare_normal(bits._state, has_spare, spare)
    return RandomState(bits)


def let_initializer_seed() -> None:
    """From now on, seeding the module's generator is like seeding any other."""
    set_shared(_rand._state, False)


_rand = RandomState()
set_shared(_rand._state, True)
FUNCTIONS = {name: getattr(_rand, name) for name in dir(RandomState) if name[0] != "_" and name != "tomaxint"}
FUNCTIONS["ranf"] = FUNCTIONS["sample"] = _rand.random_sample
globals().update(FUNCTIONS)
