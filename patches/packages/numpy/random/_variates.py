"""Single draws from the distributions that have no native. Each takes a Generator or a RandomState first.

NumPy has improved some methods for Generator, and keeps the older ones for RandomState.
"""

from __future__ import annotations

from math import acos, ceil, cos, exp, expm1, floor, fmod, inf, lgamma, log, log1p, nan, pi, sqrt

from _numpy_random import draw_up_to
from _runtime import Any

_LARGEST = 2**63 - 1


def _power(base: float, exponent: float) -> float:
    try:
        return base**exponent
    except (OverflowError, ZeroDivisionError):
        return inf


def _inner_fraction(source: Any) -> float:
    """A fraction that is not 0."""
    return source.random() or _inner_fraction(source)


def cauchy(source: Any) -> float:
    return source.normal() / source.normal()


def f(source: Any, numerator: float, denominator: float) -> float:
    return noncentral_f(source, numerator, denominator, 0)


def noncentral_chisquare(source: Any, freedom: float, shift: float) -> float:
    if shift != shift:
        return nan
    if shift == 0 or freedom <= 1:
        return source.gamma((freedom + 2 * source.poisson(shift / 2)) / 2, 2.0)
    central, normal = source.gamma((freedom - 1) / 2, 2.0), source.normal() + sqrt(shift)
    return central + normal * normal


def noncentral_f(source: Any, numerator: float, denominator: float, shift: float) -> float:
    above = noncentral_chisquare(source, numerator, shift) * denominator
    below = source.gamma(denominator / 2, 2.0) * numerator
    return above / below if below else inf


def gumbel(source: Any, location: float, scale: float) -> float:
    return location - scale * log(-log(1 - _inner_fraction(source)))


def laplace(source: Any, location: float, scale: float) -> float:
    u = _inner_fraction(source)
    return location - scale * log(2 - u - u) if u >= 0.5 else location + scale * log(u + u)


def logistic(source: Any, location: float, scale: float) -> float:
    u = _inner_fraction(source)
    return location + scale * log(u / (1 - u))


def pareto(source: Any, shape: float) -> float:
    power = source.exponential() / shape
    return inf if power > 709.782712893384 else exp(power) - 1 if source._legacy else expm1(power)


def power(source: Any, shape: float) -> float:
    drawn = source.exponential()
    return (1 - exp(-drawn) if source._legacy else -expm1(-drawn)) ** (1 / shape)


def rayleigh(source: Any, scale: float) -> float:
    return scale * sqrt(-2 * log1p(-source.random()) if source._legacy else 2 * source.exponential())


def weibull(source: Any, shape: float) -> float:
    return _power(source.exponential(), 1 / shape) if shape else 0.0


def triangular(source: Any, left: float, mode: float, right: float) -> float:
    base, u = right - left, source.random()
    if u <= (mode - left) / base:
        return left + sqrt(u * ((mode - left) * base))
    return right - sqrt((1 - u) * ((right - mode) * base))


def wald(source: Any, mean: float, scale: float) -> float:
    normal = source.normal()
    y = mean * normal * normal
    if source._legacy:
        x = mean + mean / (2 * scale) * (y - sqrt(4 * scale * y + y * y))
    else:
        x = mean * (1 - 2 / (1 + sqrt(1 + 4 * scale / y)))
    return x if source.random() <= mean / (mean + x) else mean * mean / x


def vonmises(source: Any, mode: float, kappa: float) -> float:
    """Best and Fisher's method."""
    if kappa < 1e-8 or kappa != kappa:
        return pi * (2 * source.random() - 1) if kappa == kappa else nan
    if kappa > 1e6 and not source._legacy:
        angle = mode + sqrt(1 / kappa) * source.normal()
        return angle + 2 * pi if angle < -pi else angle - 2 * pi if angle > pi else angle
    r = 1 + sqrt(1 + 4 * kappa * kappa)
    rho = (r - sqrt(2 * r)) / (2 * kappa)
    s = 1 / kappa + kappa if kappa < 1e-5 else (1 + rho * rho) / (2 * rho)
    while True:
        z = cos(pi * source.random())
        w = (1 + s * z) / (s + z)
        y, v = kappa * (s - w), source.random()
        if y * (2 - y) - v >= 0 or (y > 0 and log(y / v) + 1 - y >= 0):
            break
    angle = (-acos(w) if source.random() < 0.5 else acos(w)) + mode
    wrapped = fmod(abs(angle) + pi, 2 * pi) - pi
    return -wrapped if angle < 0 else wrapped


def geometric(source: Any, p: float) -> int:
    if p < 1 / 3:
        trials = log1p(-source.random()) / log(1 - p) if source._legacy else -source.exponential() / log1p(-p)
        return ceil(min(trials, _LARGEST))
    u, trials, total, mass = source.random(), 1, p, p
    while u > total:
        mass *= 1 - p
        trials, total = trials + 1, total + mass
    return trials


def logseries(source: Any, p: float) -> int:
    """Kemp's method."""
    v = _inner_fraction(source)
    if v >= p:
        return 1
    q = 1 - exp(log(1 - p) * source.random()) if source._legacy else -expm1(log1p(-p) * source.random())
    return floor(1 + log(v) / log(q)) if v <= q * q else 1 if v >= q else 2


def negative_binomial(source: Any, successes: float, p: float) -> int:
    return source.poisson(source.gamma(successes, (1 - p) / p))


def zipf(source: Any, a: float) -> int:
    """Devroye's rejection method."""
    if a >= 1025:
        return 1
    b, least = 2.0 ** (a - 1), 0 if source._legacy else float(_LARGEST) ** (1 - a)
    while True:
        u, v = source.random(), source.random()
        x = _power(u * least + (1 - u), -1 / (a - 1))
        if 1 <= x <= _LARGEST:
            t = (1 + 1 / floor(x)) ** (a - 1)
            if v * floor(x) * (t - 1) / (b - 1) <= t / b:
                return floor(x)


def hypergeometric(source: Any, good: float, bad: float, sample: float) -> int:
    good, bad, sample = int(good), int(bad), int(sample)
    if source._legacy:
        method = _by_ratio_of_uniforms if sample > 10 else _by_fractions
    else:
        method = _by_ratio_of_uniforms if 10 <= sample <= good + bad - 10 else _by_picking
    return method(source, good, bad, sample)


def _by_picking(source: Any, good: int, bad: int, sample: int) -> int:
    total, left = good + bad, good
    picks_the_rest = sample > total // 2
    picks = total - sample if picks_the_rest else sample
    while picks and 0 < left < total:
        total, picks = total - 1, picks - 1
        left -= draw_up_to(source._state, total, True) < left
    if left == total:
        left -= picks
    return left if picks_the_rest else good - left


def _by_fractions(source: Any, good: int, bad: int, sample: int) -> int:
    fewer = left = min(good, bad)
    for total in range(good + bad, good + bad - sample, -1):
        if left:
            left -= floor(source.random() + left / total)
    return sample - (fewer - left) if good > bad else fewer - left


def _by_ratio_of_uniforms(source: Any, good: int, bad: int, sample: int) -> int:
    """Stadlober's HRUA, for the rarer kind of item and the smaller of the sample and the rest."""
    total, fewer, more, picks = good + bad, min(good, bad), max(good, bad), min(sample, good + bad - sample)

    def weight(count: int) -> float:
        return (
            lgamma(count + 1) + lgamma(fewer - count + 1) + lgamma(picks - count + 1) + lgamma(more - picks + count + 1)
        )

    variance = (total - picks) * (sample if source._legacy else picks) * (fewer / total) * (more / total) / (total - 1)
    middle, spread = picks * (fewer / total) + 0.5, sqrt(variance + 0.5)
    width, bound = 1.7155277699214135 * spread + 0.8989161620588988, min(picks, fewer, floor(middle + 16 * spread) - 1)
    at_mode = weight((picks + 1) * (fewer + 1) // (total + 2))
    while True:
        u = _inner_fraction(source)
        count = floor(middle + width * (source.random() - 0.5) / u)
        if 0 <= count <= bound and 2 * log(u) <= at_mode - weight(count):
            break
    count = picks - count if good > bad else count
    return good - count if picks < sample else count
