"""Roll a lorry across a simply supported bridge and find the worst bending moment and sag."""

import random

KIND = "numeric"

SECTIONS = 20
POSITIONS = 24


def moments(span, loads, own_weight):
    left = own_weight * span / 2
    for where, weight in loads:
        left += weight * (span - where) / span
    result = []
    for i in range(SECTIONS + 1):
        x = span * i / SECTIONS
        m = left * x - own_weight * x * x / 2
        for where, weight in loads:
            if where < x:
                m -= weight * (x - where)
        result.append(m)
    return result


def sag(span, m, stiffness):
    # Integrate the curvature twice, then tilt the line so that both ends sit on their supports.
    h = span / SECTIONS
    slope = 0.0
    y = [0.0]
    for i in range(SECTIONS):
        previous = slope
        slope -= (m[i] + m[i + 1]) / 2 * h / stiffness
        y.append(y[-1] + (previous + slope) / 2 * h)
    return max(y[i] - y[-1] * i / SECTIONS for i in range(len(y)))


def task(x):
    span, axle_count, seed = x
    rng = random.Random(seed)
    axles = []
    length = 0.0
    for _ in range(axle_count):
        axles.append((length, rng.randint(50, 115)))
        length += rng.choice([1.3, 1.8, 3.2, 4.5])

    worst_moment = worst_sag = 0.0
    for step in range(1, POSITIONS):
        nose = (span + length) * step / POSITIONS
        loads = [(nose - back, weight) for back, weight in axles if 0 <= nose - back <= span]
        m = moments(span, loads, 18.0)
        worst_moment = max(worst_moment, max(m))
        worst_sag = max(worst_sag, sag(span, m, 9000.0 * span * span))
    return round(worst_moment, 1), round(worst_sag * 1000, 2), worst_sag < span / 600


def inputs(n):
    return [(12 + i % 29, 2 + i % 5, i) for i in range(n)]
