"""Share an assembly's seats among provinces by several methods and compare their fairness."""
import heapq
import math
import random
from collections import Counter
from fractions import Fraction

KIND = "library"

PROVINCES = ["Coast", "Delta", "Highlands", "Islands", "Lakes", "Plains", "Valley"]
DIVISORS = {
    "greatest divisors": lambda held: held + 1,
    "major fractions": lambda held: 2 * held + 1,
}


def highest_averages(populations, seats, divisor):
    won = Counter()
    queue = [(-Fraction(people, divisor(0)), name) for name, people in populations.items()]
    heapq.heapify(queue)
    for _ in range(seats):
        name = queue[0][1]
        won[name] += 1
        heapq.heapreplace(queue, (-Fraction(populations[name], divisor(won[name])), name))
    return won


def largest_remainders(quotas, seats):
    won = Counter({name: math.floor(quota) for name, quota in quotas.items()})
    won.update(heapq.nlargest(seats - won.total(), quotas, key=lambda name: quotas[name] % 1))
    return won


def distortion(won, quotas):
    return sum(abs(won[name] - quota) for name, quota in quotas.items()) / 2


def task(x):
    census, seats = x
    rng = random.Random(census)
    populations = {name: rng.randint(20, 300) * rng.randint(500, 4000) for name in PROVINCES}
    total = sum(populations.values())
    quotas = {name: Fraction(people * seats, total) for name, people in populations.items()}

    baseline = largest_remainders(quotas, seats)
    results = {
        method: highest_averages(populations, seats, divisor)
        for method, divisor in DIVISORS.items()
    }
    scores = {method: distortion(won, quotas) for method, won in results.items()}
    worst = max(scores, key=scores.get)
    gainers = results[worst] - baseline
    return (
        tuple(baseline[name] for name in PROVINCES),
        worst,
        str(scores[worst].limit_denominator(100)),
        ",".join(sorted(gainers.elements())),
    )


def inputs(n):
    return [(i // 16, 18 + i % 16) for i in range(n)]
