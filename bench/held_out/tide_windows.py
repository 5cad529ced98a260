"""Find when a boat can cross the harbour bar, from harmonic tide constants."""
import math

KIND = "numeric"

# speed in degrees per hour, amplitude in metres, phase lag in degrees
CONSTITUENTS = [
    (28.9841042, 1.62, 148.0),  # M2
    (30.0000000, 0.55, 196.5),  # S2
    (28.4397295, 0.31, 127.3),  # N2
    (15.0410686, 0.11, 102.8),  # K1
    (13.9430356, 0.07, 341.2),  # O1
    (57.9682084, 0.13, 131.9),  # M4
]
MEAN_LEVEL = 2.9
BAR_DRIES = 0.6
STEP = 0.25


def height(t):
    h = MEAN_LEVEL
    for speed, amplitude, lag in CONSTITUENTS:
        h += amplitude * math.cos(math.radians(speed * t - lag))
    return h


def crossing(lo, hi, level):
    rising = height(lo) < level
    for _ in range(14):
        mid = (lo + hi) / 2
        if (height(mid) < level) == rising:
            lo = mid
        else:
            hi = mid
    return (lo + hi) / 2


def task(x):
    start, draught = x
    needed = draught + BAR_DRIES + 0.5
    times = [start + i * STEP for i in range(72 * 4 + 1)]
    levels = [height(t) for t in times]

    windows = []
    opened = start if levels[0] >= needed else None
    for i in range(1, len(times)):
        if levels[i - 1] < needed <= levels[i]:
            opened = crossing(times[i - 1], times[i], needed)
        elif levels[i] < needed <= levels[i - 1]:
            windows.append(crossing(times[i - 1], times[i], needed) - opened)
            opened = None
    if opened is not None:
        windows.append(times[-1] - opened)
    return len(windows), round(sum(windows), 4), round(max(levels), 5)


def inputs(n):
    return [(i // 16, 0.9 + (i % 16) / 10) for i in range(n)]
