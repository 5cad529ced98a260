"""Find the smallest rainwater tank that covers a household's demand on 90% of days."""
import math
import random

KIND = "numeric"

SIZES = [500, 1000, 1500, 2000, 3000, 5000, 7500, 10000, 15000, 22000]


def rainfall(rng):
    """A year of daily rain in millimetres, from a wet/dry Markov chain."""
    days = []
    wet = False
    for day in range(365):
        season = 1 + 0.4 * math.cos(2 * math.pi * day / 365)
        wet = rng.random() < round((0.55 if wet else 0.22) * season, 3)
        days.append(round(rng.expovariate(1 / 7.0), 1) if wet else 0.0)
    return days


def reliability(rain, roof, demand, capacity):
    level = capacity / 2
    served = 0
    spilled = 0.0
    for mm in rain:
        if mm > 0.5:
            level += (mm - 0.5) * roof * 0.85
        if level > capacity:
            spilled += level - capacity
            level = capacity
        if level >= demand:
            served += 1
        level = max(0.0, level - demand)
    return served / len(rain), spilled


def task(case):
    site, roof, demand = case
    rain = rainfall(random.Random(site))
    lo, hi = 0, len(SIZES) - 1
    while lo < hi:
        mid = (lo + hi) // 2
        if reliability(rain, roof, demand, SIZES[mid])[0] >= 0.9:
            hi = mid
        else:
            lo = mid + 1
    share, spilled = reliability(rain, roof, demand, SIZES[lo])
    return SIZES[lo], round(share, 3), int(spilled)


def inputs(n):
    return [(i, 60 + 10 * (i % 13), 90 + 25 * (i % 7)) for i in range(n)]
