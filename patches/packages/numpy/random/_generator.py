"""Generator and default_rng()."""

from __future__ import annotations

import math

from _numpy_random import draw_up_to
from _runtime import Any, Unsupported

import numpy as np

from . import _choosing, _variates
from ._bit_generators import PCG64, BitGenerator
from ._sampling import (
    EXPONENTIAL,
    GAMMA,
    NORMAL,
    NOT_NEGATIVE,
    SHORT_EXPONENTIAL,
    SHORT_NORMAL,
    SHORT_UNIFORM,
    UNIFORM,
    as_parameter,
    check,
    draw,
    integers,
    places_below,
    shape_of,
)
from ._source import Source

_float64, _int64 = np.float64, np.int64
_SHORT = {UNIFORM: SHORT_UNIFORM, NORMAL: SHORT_NORMAL, EXPONENTIAL: SHORT_EXPONENTIAL}


class Generator(Source):
    __slots__ = ()

    def __init__(self, bit_generator: BitGenerator) -> None:
        if not isinstance(bit_generator, BitGenerator):
            raise AttributeError(f"'{type(bit_generator).__name__}' object has no attribute 'capsule'")
        self._bit_generator, self._state = bit_generator, bit_generator._state

    bit_generator = property(lambda self: self._bit_generator)

    def __reduce__(self) -> tuple:
        return Generator, (self._bit_generator,)

    def spawn(self, n_children: int) -> list[Generator]:
        return [type(self)(child) for child in self._bit_generator.spawn(n_children)]

    def _standard(self, distribution: int, size: Any, dtype: Any, out: Any, first: Any) -> Any:
        """Draws from a distribution whose method takes a dtype and an array to fill."""
        dtype = np.dtype(dtype)
        if dtype.char not in "fd":
            raise TypeError(f"Unsupported dtype {dtype!r}")
        if dtype.char == "f":
            if distribution not in _SHORT:
                raise Unsupported("numpy.random.Generator.standard_gamma of dtype float32")
            distribution = _SHORT[distribution]
        if out is None:
            return draw(self._state, distribution, size, first, 1.0)
        if not (out.flags.c_contiguous or out.flags.f_contiguous) or not out.flags.writeable:
            raise ValueError("out is read-only, or is not contiguous")
        if out.dtype != dtype:
            raise TypeError(f"out has the dtype {out.dtype}, not {dtype}")
        if size is not None and shape_of(size) != out.shape:
            raise ValueError("size is not the shape of out")
        in_memory_order = out if out.flags.c_contiguous else out.T
        in_memory_order[...] = draw(self._state, distribution, in_memory_order.shape, first, 1.0)
        return out

    def random(self, size: Any = None, dtype: Any = _float64, out: Any = None) -> Any:
        if dtype is _float64 and out is None:
            return draw(self._state, UNIFORM, size, 0.0, 1.0)
        return self._standard(UNIFORM, size, dtype, out, 0.0)

    def standard_normal(self, size: Any = None, dtype: Any = _float64, out: Any = None) -> Any:
        if dtype is _float64 and out is None:
            return draw(self._state, NORMAL, size, 0.0, 1.0)
        return self._standard(NORMAL, size, dtype, out, 0.0)

    def standard_exponential(
        self, size: Any = None, dtype: Any = _float64, method: str = "zig", out: Any = None
    ) -> Any:
        if method == "zig":
            return self._standard(EXPONENTIAL, size, dtype, out, 1.0)
        drawn = self.random(size, dtype, out)
        if not isinstance(drawn, np.ndarray):
            return float(np.dtype(dtype).type(-math.log1p(-drawn)))
        drawn[...] = -np.log1p(-drawn.astype(float))
        return drawn

    def standard_gamma(self, shape: Any, size: Any = None, dtype: Any = _float64, out: Any = None) -> Any:
        return self._standard(GAMMA, size, dtype, out, shape)

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        if not isinstance(low, (float, int)) or not isinstance(high, (float, int)) or high < low:
            low, high = as_parameter(low), as_parameter(high)
            check(high - low, "high - low", NOT_NEGATIVE)
        return draw(self._state, UNIFORM, size, low, high)

    def integers(
        self, low: Any, high: Any = None, size: Any = None, dtype: Any = _int64, endpoint: bool = False
    ) -> Any:
        if size is None and dtype is _int64 and type(low) is int and not endpoint:
            if high is None and 0 < low < 2**61:
                return _int64(draw_up_to(self._state, low - 1, False))
            if type(high) is int and -(2**61) < low < high < 2**61:
                return _int64(low + draw_up_to(self._state, high - low - 1, False))
        return integers(self._state, low, high, size, dtype, endpoint, False)

    def choice(
        self, a: Any, size: Any = None, replace: bool = True, p: Any = None, axis: int = 0, shuffle: bool = True
    ) -> Any:
        population, state = np.asarray(a), self._state
        count = _choosing.population_size(population, axis, size)
        chances = None if p is None else _choosing.checked_chances(p, count)
        if not replace:
            wanted = _choosing.distinct_count(size, count)
            if p is None:
                places = _choosing.distinct_places(state, count, wanted, shuffle)
            else:
                places = _choosing.distinct_weighted_places(state, chances, wanted)
            places = _choosing.shaped(places, size)
        elif p is None:
            places = places_below(state, count, size, False)
        else:
            places = _choosing.weighted_places(state, chances, size)
        if not population.shape:
            return places
        if not axis and size != () and (size is not None or len(population.shape) == 1):
            return population[places]
        return (
            np.asarray(population.take(places, axis), population.dtype) if size == () else population.take(places, axis)
        )

    def shuffle(self, x: Any, axis: int = 0) -> None:
        _choosing.shuffle_in_place(self._state, x, axis)

    def permutation(self, x: Any, axis: int = 0) -> np.ndarray:
        return _choosing.permutation(self._state, x, axis)

    def permuted(self, x: Any, *, axis: int | None = None, out: Any = None) -> np.ndarray:
        if out is None:
            out = np.array(x)
        elif out.shape != np.shape(x):
            raise ValueError("out and x differ in shape")
        else:
            np.copyto(out, x, casting="safe")
        if axis is None:
            out[...] = self.permutation(out.ravel("A")).reshape(out.shape, order="F" if np.isfortran(out) else "C")
            return out
        lines = np.moveaxis(out, axis, -1)
        for place in np.ndindex(lines.shape[:-1]):
            self.shuffle(lines[place])
        return out

    def multivariate_normal(
        self,
        mean: Any,
        cov: Any,
        size: Any = None,
        check_valid: str = "warn",
        tol: float = 1e-8,
        *,
        method: str = "svd",
    ) -> np.ndarray:
        if method not in ("svd", "eigh", "cholesky"):
            raise ValueError("the method is none of 'svd', 'eigh' and 'cholesky'")
        return self._correlated(mean, cov, size, check_valid, tol, method)

    def multivariate_hypergeometric(
        self, colors: Any, nsample: int, size: Any = None, method: str = "marginals"
    ) -> Any:
        if method != "marginals":
            raise Unsupported(f"numpy.random.Generator.multivariate_hypergeometric with the method {method!r}")
        counts, shape = np.asarray(colors).tolist(), shape_of(size)
        if not all([type(count) is int and count >= 0 for count in counts]):
            raise ValueError("colors must be a one-dimensional sequence of nonnegative integers")
        if not 0 <= nsample <= sum(counts):
            raise ValueError("nsample must be from 0 to sum(colors)")
        rows = [self._from_urn(counts, nsample) for _ in range(math.prod(shape))]
        return np.array(rows, int).reshape(*shape, len(counts))

    def _from_urn(self, counts: list[int], sample: int) -> list[int]:
        rest, picked = sum(counts), []
        picks_the_rest = sample > rest // 2
        sample = rest - sample if picks_the_rest else sample
        for count in counts:
            rest -= count
            picked.append(
                _variates.hypergeometric(self, count, rest, sample)
                if sample and len(picked) < len(counts) - 1
                else sample
            )
            sample -= picked[-1]
        return [count - taken for count, taken in zip(counts, picked, strict=True)] if picks_the_rest else picked


def default_rng(seed: Any = None) -> Generator:
    if type(seed) is not int:
        if isinstance(seed, Source):
            return seed if isinstance(seed, Generator) else Generator(seed._bit_generator)
        if isinstance(seed, BitGenerator):
            return Generator(seed)
    return Generator(PCG64(seed))
