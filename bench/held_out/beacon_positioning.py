"""Locate a tagged trolley in a warehouse from noisy ranges to fixed beacons."""
import numpy as np

KIND = "numpy"

BEACONS = np.array([[0, 0], [40, 0], [80, 0], [80, 25], [80, 50], [40, 50], [0, 50], [0, 25]],
                   dtype=float)


def solve(ranges, guess):
    """Gauss-Newton with Huber weights, as a shelf may block one beacon."""
    position = guess.copy()
    for _ in range(5):
        offsets = position - BEACONS
        predicted = np.linalg.norm(offsets, axis=1)
        residual = ranges - predicted
        jacobian = offsets / predicted[:, np.newaxis]
        weights = 0.5 / np.maximum(np.abs(residual), 0.5)
        normal = jacobian.T @ (weights[:, np.newaxis] * jacobian)
        position += np.linalg.solve(normal, jacobian.T @ (weights * residual))
    return position, np.sqrt(np.trace(np.linalg.inv(normal)))


def task(tag):
    rng = np.random.default_rng(tag)
    start = rng.uniform([10, 10], [70, 40])
    truth = start + np.cumsum(rng.normal(0, 0.8, size=(4, 2)), axis=0)

    fix = BEACONS.mean(axis=0)
    track, dilution = [], []
    for point in truth:
        ranges = np.linalg.norm(BEACONS - point, axis=1) + rng.normal(0, 0.2, len(BEACONS))
        ranges[rng.integers(len(BEACONS))] += rng.exponential(2.0)
        fix, dop = solve(ranges, fix)
        track.append(fix)
        dilution.append(dop)

    error = np.sqrt(np.mean(np.sum((np.array(track) - truth) ** 2, axis=1)))
    return tuple(float("%.6g" % v) for v in (*fix, error, max(dilution)))


def inputs(n):
    return [9000 + i for i in range(n)]
