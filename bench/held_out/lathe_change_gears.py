"""Choose the change gears that let a lathe with an imperial leadscrew cut a given metric thread."""
import heapq
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

KIND = "library"

MM_PER_INCH = Fraction("25.4")
CATALOGUE = [20, 24, 25, 30, 32, 35, 38, 40, 45, 48, 50, 55, 57, 60, 63, 65, 70, 75, 80]
LEADSCREWS_TPI = [8, 10, 12, 16]
CLEARANCE_TEETH = 15


def gears_in_drawer(drawer: int) -> list[int]:
    """Decode a drawer number into the gears that this workshop owns."""
    remaining = list(CATALOGUE)
    owned = []
    for _ in range(6 + (drawer % 3 == 0)):
        drawer, index = divmod(drawer, len(remaining))
        owned.append(remaining.pop(index))
    return sorted(owned)


def meshes(a: int, b: int, c: int, d: int) -> bool:
    return a + b >= c + CLEARANCE_TEETH and c + d >= b + CLEARANCE_TEETH


def trains(gears: list[int]) -> Iterator[tuple[Fraction, tuple[int, ...]]]:
    for small, large in combinations(gears, 2):
        yield Fraction(small, large), (small, large)
    for a, c in combinations(gears, 2):
        others = [gear for gear in gears if gear not in (a, c)]
        for b, d in combinations(others, 2):
            if meshes(a, b, c, d):
                yield Fraction(a, b) * Fraction(c, d), (a, b, c, d)


def task(x: tuple[int, int]) -> tuple[str, float, str, int]:
    drawer, hundredths = x
    pitch = Fraction(hundredths, 100)
    leadscrew_pitch = MM_PER_INCH / LEADSCREWS_TPI[drawer % len(LEADSCREWS_TPI)]
    wanted = pitch / leadscrew_pitch
    candidates = ((abs(ratio - wanted), len(train), train) for ratio, train in trains(gears_in_drawer(drawer)))
    shortlist = heapq.nsmallest(4, candidates)
    error, _, best = shortlist[0]
    usable = sum(miss / wanted < Fraction(1, 50) for miss, _, _ in shortlist)
    drift_per_100_mm = float(error / wanted * 100)
    return ":".join(map(str, best)), round(drift_per_100_mm, 4), str(wanted.limit_denominator(80)), usable


def inputs(n: int) -> list[tuple[int, int]]:
    pitches = [50, 70, 75, 80, 100, 125, 150, 175, 200, 250, 300]
    return [(i * 7919, pitches[i % len(pitches)]) for i in range(n)]
