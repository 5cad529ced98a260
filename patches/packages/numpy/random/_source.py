"""The methods that Generator and RandomState have in common."""

from __future__ import annotations

import math
import warnings

from _runtime import Any

import numpy as np

from . import _variates
from ._sampling import (
    ANY,
    BETA,
    BINOMIAL,
    EXPONENTIAL,
    GAMMA,
    LOGNORMAL,
    NORMAL,
    NOT_NEGATIVE,
    POISSON,
    POSITIVE,
    PROBABILITY,
    STUDENT,
    as_parameter,
    check,
    draw,
    draw_each,
    integers,
    shape_for,
    shape_of,
)

_ABOVE_ONE = (lambda x: not x > 1, "{0} <= 1 or {0} is NaN")
_POSSIBLE = (lambda x: not 0 < x <= 1, "{0} <= 0, {0} > 1 or {0} contains NaNs")
_UNCERTAIN = (lambda x: not 0 <= x < 1, "{0} < 0, {0} >= 1 or {0} is NaN")


class Source:
    # `_state` is that of the bit generator. `_legacy` is added to the code of a distribution.
    __slots__ = ("_bit_generator", "_state")
    _legacy = 0

    def __str__(self) -> str:
        return f"{type(self).__name__}({type(self._bit_generator).__name__})"

    def __repr__(self) -> str:
        return f"{self} at 0x{id(self):X}"

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return draw(self._state, NORMAL + self._legacy, size, loc, scale)

    def lognormal(self, mean: Any = 0.0, sigma: Any = 1.0, size: Any = None) -> Any:
        return draw(self._state, LOGNORMAL + self._legacy, size, mean, sigma)

    def exponential(self, scale: Any = 1.0, size: Any = None) -> Any:
        return draw(self._state, EXPONENTIAL + self._legacy, size, scale, 0.0)

    def gamma(self, shape: Any, scale: Any = 1.0, size: Any = None) -> Any:
        return draw(self._state, GAMMA + self._legacy, size, shape, scale)

    def beta(self, a: Any, b: Any, size: Any = None) -> Any:
        return draw(self._state, BETA + self._legacy, size, a, b)

    def standard_t(self, df: Any, size: Any = None) -> Any:
        return draw(self._state, STUDENT + self._legacy, size, df, 0.0)

    def poisson(self, lam: Any = 1.0, size: Any = None) -> Any:
        return draw(self._state, POISSON, size, lam, 0.0)

    def binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        return draw(self._state, BINOMIAL + self._legacy, size, n, p)

    def chisquare(self, df: Any, size: Any = None) -> Any:
        check(df := as_parameter(df), "df", POSITIVE)
        return self.gamma(df / 2, 2.0, size)

    def standard_cauchy(self, size: Any = None) -> Any:
        return draw_each(_variates.cauchy, self, size, float)

    def f(self, dfnum: Any, dfden: Any, size: Any = None) -> Any:
        return draw_each(_variates.f, self, size, float, dfnum=(dfnum, POSITIVE), dfden=(dfden, POSITIVE))

    def noncentral_chisquare(self, df: Any, nonc: Any, size: Any = None) -> Any:
        return draw_each(
            _variates.noncentral_chisquare, self, size, float, df=(df, POSITIVE), nonc=(nonc, NOT_NEGATIVE)
        )

    def noncentral_f(self, dfnum: Any, dfden: Any, nonc: Any, size: Any = None) -> Any:
        parameters = {"dfnum": (dfnum, POSITIVE), "dfden": (dfden, POSITIVE), "nonc": (nonc, NOT_NEGATIVE)}
        return draw_each(_variates.noncentral_f, self, size, float, **parameters)

    def gumbel(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return draw_each(_variates.gumbel, self, size, float, loc=(loc, ANY), scale=(scale, NOT_NEGATIVE))

    def laplace(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return draw_each(_variates.laplace, self, size, float, loc=(loc, ANY), scale=(scale, NOT_NEGATIVE))

    def logistic(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return draw_each(_variates.logistic, self, size, float, loc=(loc, ANY), scale=(scale, NOT_NEGATIVE))

    def pareto(self, a: Any, size: Any = None) -> Any:
        return draw_each(_variates.pareto, self, size, float, a=(a, POSITIVE))

    def power(self, a: Any, size: Any = None) -> Any:
        return draw_each(_variates.power, self, size, float, a=(a, POSITIVE))

    def rayleigh(self, scale: Any = 1.0, size: Any = None) -> Any:
        return draw_each(_variates.rayleigh, self, size, float, scale=(scale, NOT_NEGATIVE))

    def weibull(self, a: Any, size: Any = None) -> Any:
        return draw_each(_variates.weibull, self, size, float, a=(a, NOT_NEGATIVE))

    def wald(self, mean: Any, scale: Any, size: Any = None) -> Any:
        return draw_each(_variates.wald, self, size, float, mean=(mean, POSITIVE), scale=(scale, POSITIVE))

    def vonmises(self, mu: Any, kappa: Any, size: Any = None) -> Any:
        return draw_each(_variates.vonmises, self, size, float, mu=(mu, ANY), kappa=(kappa, NOT_NEGATIVE))

    def triangular(self, left: Any, mode: Any, right: Any, size: Any = None) -> Any:
        left, mode, right = as_parameter(left), as_parameter(mode), as_parameter(right)
        for is_bad, message in (
            (left > mode, "left > mode"),
            (mode > right, "mode > right"),
            (left == right, "left == right"),
        ):
            if is_bad is not False and np.any(is_bad):
                raise ValueError(message)
        return draw_each(
            _variates.triangular, self, size, float, left=(left, ANY), mode=(mode, ANY), right=(right, ANY)
        )

    def geometric(self, p: Any, size: Any = None) -> Any:
        return draw_each(_variates.geometric, self, size, int, p=(p, _POSSIBLE))

    def logseries(self, p: Any, size: Any = None) -> Any:
        return draw_each(_variates.logseries, self, size, int, p=(p, _UNCERTAIN))

    def negative_binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        return draw_each(_variates.negative_binomial, self, size, int, n=(n, POSITIVE), p=(p, _POSSIBLE))

    def zipf(self, a: Any, size: Any = None) -> Any:
        return draw_each(_variates.zipf, self, size, int, a=(a, _ABOVE_ONE))

    def hypergeometric(self, ngood: Any, nbad: Any, nsample: Any, size: Any = None) -> Any:
        if np.any(np.add(ngood, nbad) < nsample):
            raise ValueError("ngood + nbad < nsample")
        counts = {"ngood": (ngood, NOT_NEGATIVE), "nbad": (nbad, NOT_NEGATIVE)}
        counts["nsample"] = nsample, POSITIVE if self._legacy else NOT_NEGATIVE
        return draw_each(_variates.hypergeometric, self, size, int, **counts)

    def bytes(self, length: int) -> Any:
        return integers(self._state, 0, 2**32, (length + 3) // 4, np.uint32, False, True).tobytes()[:length]

    def _shares(self, trials: int, chances: list[float]) -> list[int]:
        counts, rest = [0] * len(chances), 1.0
        for place, chance in enumerate(chances[:-1]):
            counts[place] = draw(self._state, BINOMIAL, None, trials, min(chance / rest, 1.0) if rest > 0 else 1.0)
            trials, rest = trials - counts[place], rest - chance
            if not trials:
                break
        counts[-1] += trials
        return counts

    def multinomial(self, n: Any, pvals: Any, size: Any = None) -> np.ndarray:
        chances, trials = np.asarray(pvals, float), as_parameter(n, np.dtype(int))
        if not chances.ndim or not chances.shape[-1] or (self._legacy and chances.ndim > 1):
            raise (ValueError if chances.ndim or not self._legacy else TypeError)("pvals must be a 1-d sequence")
        check(chances, "pvals", PROBABILITY)
        check(trials, "n", NOT_NEGATIVE)
        width = chances.shape[-1]
        if any([math.fsum(row[:-1]) > 1 + 1e-12 for row in chances.reshape(-1, width).tolist()]):
            raise ValueError("sum(pvals[:-1]) > 1.0")
        shape = shape_for(size, [trials, chances[..., 0]])
        rows = np.broadcast_to(chances, (*shape, width)).reshape(-1, width).tolist()
        pairs = zip(np.broadcast_to(trials, shape).ravel().tolist(), rows, strict=True)
        return np.array([self._shares(*pair) for pair in pairs], int).reshape(*shape, width)

    def _broken_stick(self, weights: list[float]) -> list[float]:
        """For weights so small that their gamma variates could all underflow."""
        rests, parts, left = np.cumsum(weights[::-1]).tolist()[::-1], [0.0] * len(weights), 1.0
        for place, (weight, rest) in enumerate(zip(weights, rests[1:], strict=False)):
            share = self.beta(weight or 5e-324, rest or 5e-324)
            parts[place], left = left * share, left * (1 - share)
            if not rest:
                break
        parts[-1] = left
        return parts if rests[0] else [0.0] * len(weights)

    def dirichlet(self, alpha: Any, size: Any = None) -> np.ndarray:
        weights = np.asarray(alpha, float)
        if weights.ndim != 1:
            raise ValueError(f"object {'too deep' if weights.ndim else 'of too small depth'} for desired array")
        check(weights, "alpha", POSITIVE if self._legacy else NOT_NEGATIVE)
        shape = (*shape_of(size), len(weights))
        if not self._legacy and weights.size and weights.max() < 0.1:
            return np.array([self._broken_stick(weights.tolist()) for _ in range(math.prod(shape[:-1]))]).reshape(shape)
        drawn = self.gamma(weights, 1.0, shape)
        return drawn * (1 / drawn.cumsum(-1)[..., -1:])

    def _correlated(self, mean: Any, cov: Any, size: Any, check_valid: str, tol: float, method: str) -> np.ndarray:
        mean, cov = np.array(mean), np.array(cov, float)
        if mean.ndim != 1:
            raise ValueError("mean must be 1 dimensional")
        if cov.ndim != 2 or cov.shape[0] != cov.shape[1]:
            raise ValueError("cov must be 2 dimensional and square")
        if len(mean) != len(cov):
            raise ValueError("mean and cov must have same length")
        shape = (*shape_of(size), len(mean))
        drawn = self.normal(size=shape).reshape(-1, len(mean))
        if method == "cholesky":
            return (mean + drawn @ np.linalg.cholesky(cov).T).reshape(shape)
        if method == "eigh":
            variances, axes = np.linalg.eigh(cov)
            is_valid = not np.any(variances < -tol)
        else:
            axes, variances, rows = np.linalg.svd(cov)
            is_valid = np.allclose(rows.T * variances @ rows, cov, rtol=tol, atol=tol)
            axes = rows.T if self._legacy else axes
        _report_covariance(is_valid, check_valid)
        return (mean + drawn @ (axes * np.sqrt(abs(variances))).T).reshape(shape)


def _report_covariance(is_valid: bool, action: str) -> None:
    if action not in ("warn", "raise", "ignore"):
        raise ValueError("check_valid is none of 'warn', 'raise' and 'ignore'")
    message = "covariance is not symmetric positive-semidefinite."
    if not is_valid and action == "raise":
        raise ValueError(message)
    if not is_valid and action == "warn":
        warnings.warn(message, RuntimeWarning, stacklevel=4)
