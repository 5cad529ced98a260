"""Make up postage from a drawer of stamp values, and count where the greedy choice is wasteful."""

import random

KIND = "numeric"

ROOM_ON_ENVELOPE = 6


def fewest_table(values, limit):
    fewest = [0] + [limit + 1] * limit
    ways = [1] + [0] * limit
    for value in values:
        for amount in range(value, limit + 1):
            ways[amount] += ways[amount - value]
            fewest[amount] = min(fewest[amount], fewest[amount - value] + 1)
    return fewest, ways


def greedy(values, amount):
    used = 0
    for value in reversed(values):
        count, amount = divmod(amount, value)
        used += count
    return used


def task(x):
    values, postage = x
    fewest, ways = fewest_table(values, postage)
    wasteful = sum(1 for amount in range(1, postage + 1) if greedy(values, amount) > fewest[amount])
    first_gap = next((amount for amount, count in enumerate(fewest) if count > ROOM_ON_ENVELOPE), 0)
    return [fewest[postage], ways[postage], wasteful, first_gap]


def inputs(n):
    rng = random.Random(1840)
    return [
        ((1, rng.randint(2, 5), rng.randint(6, 19), rng.randint(20, 49), rng.randint(50, 140)), rng.randint(300, 700))
        for _ in range(n)
    ]
