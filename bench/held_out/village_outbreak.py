"""Simulate a flu outbreak across a village's households and report how bad it gets."""
import random

KIND = "numeric"

SUSCEPTIBLE, IMMUNE = 0, -1
SICK_DAYS = 4


def task(seed):
    rng = random.Random(seed)
    coverage = (seed % 8) / 10
    homes = []
    for _ in range(30):
        size = rng.choices([1, 2, 3, 4, 5], weights=[28, 35, 15, 14, 8])[0]
        homes.append([IMMUNE if rng.random() < coverage else SUSCEPTIBLE for _ in range(size)])
    population = sum(map(len, homes))
    for home in rng.sample(homes, 2):
        home[0] = SICK_DAYS

    total = sick = peak = 2
    peak_day = day = 0
    while sick and day < 60:
        day += 1
        # people stay at home once a tenth of the village is ill
        contact = 0.15 if sick > population / 10 else 0.45
        outside = contact * sick / population
        for home in homes:
            ill_here = sum(1 for state in home if state > 0)
            risk = 1 - (1 - outside) * 0.88 ** ill_here
            for i, state in enumerate(home):
                if state == SUSCEPTIBLE:
                    if rng.random() < risk:
                        home[i] = SICK_DAYS
                        sick += 1
                        total += 1
                elif state == 1:
                    home[i] = IMMUNE
                    sick -= 1
                elif state > 1:
                    home[i] -= 1
        if sick > peak:
            peak, peak_day = sick, day
    return total, peak, peak_day, day


def inputs(n):
    return range(n)
