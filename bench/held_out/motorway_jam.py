"""Simulate single-lane traffic on a ring road and measure the phantom jams that form."""
import random

KIND = "numeric"

ROAD = 160
TOP_SPEED = 5
STEPS = 45
ROADWORKS = range(100, 120)


def step(positions, speeds, dawdle, rng):
    n = len(positions)
    for i in range(n):
        gap = (positions[(i + 1) % n] - positions[i] - 1) % ROAD
        limit = 3 if positions[i] in ROADWORKS else TOP_SPEED
        v = min(speeds[i] + 1, limit, gap)
        if v > 0 and rng.random() < dawdle:
            v -= 1
        speeds[i] = v

    laps = 0
    for i in range(n):
        positions[i] += speeds[i]
        if positions[i] >= ROAD:
            positions[i] -= ROAD
            laps += 1
    return laps


def longest_queue(speeds):
    best = run = 0
    for v in speeds:
        run = run + 1 if v == 0 else 0
        if run > best:
            best = run
    return best


def task(seed):
    rng = random.Random(seed)
    cars = rng.randint(14, 34)
    dawdle = rng.uniform(0.1, 0.4)
    positions = sorted(rng.sample(range(ROAD), cars))
    speeds = [0] * cars

    flow = distance = worst = 0
    for t in range(STEPS):
        flow += step(positions, speeds, dawdle, rng)
        distance += sum(speeds)
        if t >= 10:
            worst = max(worst, longest_queue(speeds))
    return flow, worst, round(distance / (cars * STEPS), 3)


def inputs(n):
    return range(n)
