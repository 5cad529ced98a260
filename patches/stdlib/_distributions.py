"""The distributions of random.Random. Each draws and rounds in the same order as CPython, to give the same numbers."""

from __future__ import annotations

from math import acos, cos, e, exp, floor, lgamma, log, log2, pi, sqrt, tau

NORMAL_RATIO_BOUND = 4 * exp(-0.5) / sqrt(2.0)
LOG_OF_FOUR = log(4.0)
GAMMA_SQUEEZE = 1.0 + log(4.5)


def gamma_above_one(draw: object, shape: float) -> float:
    """Cheng's rejection method."""
    spread = sqrt(2.0 * shape - 1.0)
    while True:
        if not 1e-7 < (first := draw()) < 0.9999999:
            continue
        product = first * first * (1.0 - draw())
        logit = log(first / (1.0 - first)) / spread
        candidate = shape * exp(logit)
        score = shape - LOG_OF_FOUR + (shape + spread) * logit - candidate
        if score + GAMMA_SQUEEZE - 4.5 * product >= 0.0 or score >= log(product):
            return candidate


def gamma_below_one(draw: object, shape: float) -> float:
    """Ahrens and Dieter's algorithm GS."""
    bound = (e + shape) / e
    while True:
        point = bound * draw()
        candidate = point ** (1.0 / shape) if point <= 1.0 else -log((bound - point) / shape)
        if draw() <= (exp(-candidate) if point <= 1.0 else candidate ** (shape - 1.0)):
            return candidate


def binomial_by_waiting(draw: object, trials: int, chance: float) -> int:
    """Devroye's method: skip from one success to the next."""
    successes, scale = 0, log2(1.0 - chance)
    while scale and (trials := trials - floor(log2(draw()) / scale) - 1) >= 0:
        successes += 1
    return successes


def binomial_by_rejection(draw: object, trials: int, chance: float) -> int:
    """Hörmann's transformed rejection with squeeze."""
    deviation = sqrt(trials * chance * (1.0 - chance))
    slope = 1.15 + 2.53 * deviation
    bend = -0.0873 + 0.0248 * slope + 0.01 * chance
    mode = floor((trials + 1) * chance)
    while True:
        offset = draw() - 0.5
        margin = 0.5 - abs(offset)
        count = floor((2.0 * bend / margin + slope) * offset + (trials * chance + 0.5))
        if not 0 <= count <= trials:
            continue
        height = draw()
        if margin >= 0.07 and height <= 0.92 - 4.2 / slope:
            return count
        height *= (2.83 + 5.1 / slope) * deviation / (bend / (margin * margin) + slope)
        ways = lgamma(mode + 1) + lgamma(trials - mode + 1) - lgamma(count + 1) - lgamma(trials - count + 1)
        if log(height) <= ways + (count - mode) * log(chance / (1.0 - chance)):
            return count


def triangular(self: object, low: float = 0.0, high: float = 1.0, mode: float | None = None) -> float:
    point = self.random()
    if mode is not None and high == low:
        return low
    peak = 0.5 if mode is None else (mode - low) / (high - low)
    if point > peak:
        return high + (low - high) * sqrt((1.0 - point) * (1.0 - peak))
    return low + (high - low) * sqrt(point * peak)


def normalvariate(self: object, mu: float = 0.0, sigma: float = 1.0) -> float:
    """Kinderman and Monahan's ratio of uniforms."""
    while True:
        across, up = self.random(), 1.0 - self.random()
        ratio = NORMAL_RATIO_BOUND * (across - 0.5) / up
        if ratio * ratio / 4.0 <= -log(up):
            return mu + ratio * sigma


def lognormvariate(self: object, mu: float, sigma: float) -> float:
    return exp(self.normalvariate(mu, sigma))


def expovariate(self: object, lambd: float = 1.0) -> float:
    return -log(1.0 - self.random()) / lambd


def vonmisesvariate(self: object, mu: float, kappa: float) -> float:
    """Best and Fisher's method."""
    if kappa <= 1e-6:
        return tau * self.random()
    half_inverse = 0.5 / kappa
    envelope = half_inverse + sqrt(1.0 + half_inverse * half_inverse)
    while True:
        cosine, height = cos(pi * self.random()), self.random()
        ratio = cosine / (envelope + cosine)
        if height < 1.0 - ratio * ratio or height <= (1.0 - ratio) * exp(ratio):
            break
    angle = acos((1.0 / envelope + cosine) / (1.0 + 1.0 / envelope * cosine))
    return (mu + angle if self.random() > 0.5 else mu - angle) % tau


def gammavariate(self: object, alpha: float, beta: float) -> float:
    if alpha <= 0.0 or beta <= 0.0:
        raise ValueError("gammavariate: alpha and beta must be > 0.0")
    if alpha == 1.0:
        return -log(1.0 - self.random()) * beta
    return (gamma_above_one if alpha > 1.0 else gamma_below_one)(self.random, alpha) * beta


def betavariate(self: object, alpha: float, beta: float) -> float:
    share = self.gammavariate(alpha, 1.0)
    return share / (share + self.gammavariate(beta, 1.0)) if share else 0.0


def paretovariate(self: object, alpha: float) -> float:
    return (1.0 - self.random()) ** (-1.0 / alpha)


def weibullvariate(self: object, alpha: float, beta: float) -> float:
    return alpha * (-log(1.0 - self.random())) ** (1.0 / beta)


def binomialvariate(self: object, n: int = 1, p: float = 0.5) -> int:
    if n < 0:
        raise ValueError("n must be non-negative")
    if p < 0.0 or p > 1.0:
        raise ValueError("p must be in the range 0.0 <= p <= 1.0")
    if p == 0.0 or p == 1.0:
        return n if p else 0
    if n == 1:
        return int(self.random() < p)
    if p > 0.5:
        return n - self.binomialvariate(n, 1.0 - p)
    return (binomial_by_waiting if n * p < 10.0 else binomial_by_rejection)(self.random, n, p)
