"""Choose the change gears that let an imperial lathe cut closest to a wanted metric thread."""

import heapq
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

KIND = "library"

MM_PER_INCH = Fraction("25.4")
GEARS = (20, 24, 25, 30, 32, 35, 38, 40, 45, 50, 55, 60, 63, 65, 70)


class Train(NamedTuple):
    error: Fraction
    drivers: tuple[int, int]
    driven: tuple[int, int]

    def describe(self) -> str:
        (a, c), (b, d) = self.drivers, self.driven
        return f"{a}/{b} x {c}/{d} ({float(self.error):.3%} out)"


def trains(box, wanted):
    for drivers in combinations(box, 2):
        rest = [gear for gear in box if gear not in drivers]
        for driven in combinations(rest, 2):
            ratio = Fraction(drivers[0], driven[0]) * Fraction(drivers[1], driven[1])
            yield Train(abs(ratio / wanted - 1), drivers, driven)


def task(x):
    pitch, leadscrew_tpi, box = x
    wanted = Fraction(pitch) / (MM_PER_INCH / leadscrew_tpi)
    best = heapq.nsmallest(3, trains(box, wanted))
    return [str(wanted.limit_denominator(100))] + [train.describe() for train in best]


def inputs(n):
    boxes = list(combinations(GEARS, 6))
    pitches = ["0.5", "0.7", "0.75", "0.8", "1", "1.25", "1.5", "1.75", "2", "2.5", "3", "3.5", "4", "4.5", "5", "5.5",
               "6"]
    return [(pitches[i % 17], (8, 10, 12)[i % 3], boxes[i * 31 % len(boxes)]) for i in range(n)]
