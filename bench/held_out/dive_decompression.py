"""Plan the decompression stops for a scuba dive with a sixteen-compartment tissue model."""
import math

KIND = "numeric"

HALF_TIMES = [5.0, 8.0, 12.5, 18.5, 27.0, 38.3, 54.3, 77.0,
              109.0, 146.0, 187.0, 239.0, 305.0, 390.0, 498.0, 635.0]
A = [2.0 / t ** (1 / 3) for t in HALF_TIMES]
B = [1.005 - 1.0 / math.sqrt(t) for t in HALF_TIMES]
RATES = [math.log(2) / t for t in HALF_TIMES]

SURFACE = 1.013  # bar
VAPOUR = 0.0627
STOP_SPACING = 3  # metres


def pressure(depth):
    return SURFACE + depth / 10


def breathe(tissues, depth, nitrogen, minutes):
    inspired = (pressure(depth) - VAPOUR) * nitrogen
    for i, rate in enumerate(RATES):
        tissues[i] += (inspired - tissues[i]) * (1 - math.exp(-rate * minutes))


def ceiling(tissues, gradient):
    """Shallowest depth that every compartment tolerates."""
    worst = 0.0
    for load, a, b in zip(tissues, A, B):
        tolerated = (load - a * gradient) / (gradient / b + 1 - gradient)
        if tolerated > worst:
            worst = tolerated
    return max(0.0, (worst - SURFACE) * 10)


def task(x):
    depth, bottom_time, oxygen, gradient = x
    nitrogen = 1 - oxygen / 100
    tissues = [(SURFACE - VAPOUR) * 0.79] * len(RATES)

    gas = 0.0
    for d in range(0, int(depth), 3):
        breathe(tissues, d + 1.5, nitrogen, 1 / 6)
        gas += 20 * pressure(d + 1.5) / 6
    breathe(tissues, depth, nitrogen, bottom_time)
    gas += 20 * pressure(depth) * bottom_time

    first_stop = total_wait = 0
    level = int(depth // STOP_SPACING) * STOP_SPACING
    while level > 0:
        breathe(tissues, level, nitrogen, 1 / 3)
        while ceiling(tissues, gradient) > level - STOP_SPACING and total_wait < 180:
            breathe(tissues, level, nitrogen, 1)
            gas += 16 * pressure(level)
            total_wait += 1
            first_stop = first_stop or level
        level -= STOP_SPACING
    return first_stop, total_wait, round(gas)


def inputs(n):
    return [
        (24 + i % 211 / 10, 20 + i // 211 % 31, 21 + i // 6541 % 8, 0.75 + i // 52328 / 100)
        for i in range(n)
    ]
