"""Compute the titration curve of a weak acid mixture and locate its sharpest end point."""
import random

KIND = "numeric"

KW = 1e-14
SAMPLE_ML = 25.0
PKA_VALUES = [[4.76], [3.75], [1.25, 4.27], [2.15, 7.20, 12.35], [3.13, 4.76, 6.40], [6.35, 10.33]]


def mean_charge(h: float, constants: list[float]) -> float:
    """Average number of protons each acid molecule has given up."""
    term = total = 1.0
    weighted = 0.0
    for lost, ka in enumerate(constants, start=1):
        term *= ka / h
        total += term
        weighted += lost * term
    return weighted / total


def solve_ph(acids: list[tuple[float, list[float]]], base: float, added: float, low: float) -> float:
    dilution = SAMPLE_ML / (SAMPLE_ML + added)
    sodium = base * (1 - dilution)
    high = 14.0
    while high - low > 0.005:
        ph = (low + high) / 2
        h = 10 ** -ph
        anions = KW / h + dilution * sum(molarity * mean_charge(h, constants) for molarity, constants in acids)
        if h + sodium > anions:
            low = ph
        else:
            high = ph
    return (low + high) / 2


def task(x: int) -> tuple[float, float, float]:
    rng = random.Random(x)
    acids = [(rng.uniform(0.01, 0.05), [10 ** -pka for pka in pkas]) for pkas in rng.sample(PKA_VALUES, 2)]
    base = rng.uniform(0.12, 0.2)
    volumes = [2.0 * i for i in range(rng.randint(16, 24))]
    curve = []
    floor = 0.0
    for added in volumes:
        curve.append(solve_ph(acids, base, added, floor))
        floor = curve[-1] - 0.01
    jumps = [after - before for before, after in zip(curve, curve[1:])]
    steepest = jumps.index(max(jumps))
    return round(curve[0], 2), (volumes[steepest] + volumes[steepest + 1]) / 2, round(curve[-1], 2)


def inputs(n: int) -> range:
    return range(n)
