"""One Monte Carlo batch of a gearbox tolerance stack: how many assemblies bind or rattle?"""

import numpy as np

KIND = "numpy"

NAMES = ["housing", "bearing A", "spacer", "gear", "collar", "bearing B"]
NOMINAL = np.array([80.30, 12.0, 16.0, 30.0, 10.0, 12.0])
TOLERANCE = np.array([0.15, 0.06, 0.10, 0.08, 0.10, 0.06])
DIRECTION = np.array([1, -1, -1, -1, -1, -1])
EXPANSION = np.array([23e-6, 12e-6, 12e-6, 12e-6, 19e-6, 12e-6])
GAP_LIMITS = (0.18, 0.45)
BATCH = 1500


def manufacture(rng, sigmas):
    parts = rng.normal(NOMINAL, TOLERANCE / sigmas, size=(BATCH, len(NAMES)))
    parts[:, 2] += np.linspace(0, 0.04, BATCH)  # the spacer's cutting tool wears through the batch
    passed = (np.abs(parts - NOMINAL) <= TOLERANCE).all(axis=1)
    return parts[passed]


def task(x):
    seed, sigmas, celsius = x
    parts = manufacture(np.random.default_rng(seed), sigmas)
    warm = parts * (1 + EXPANSION * (celsius - 20))
    gap = warm @ DIRECTION
    low, high = GAP_LIMITS
    cpk = min(high - gap.mean(), gap.mean() - low) / (3 * gap.std(ddof=1))
    return {
        "scrapped": BATCH - len(parts),
        "binding": int((gap < low).sum()),
        "rattling": int((gap > high).sum()),
        "cpk": round(float(cpk), 3),
        "p99": round(float(np.percentile(gap, 99)), 4),
        "culprit": NAMES[parts.var(axis=0).argmax()],
    }


def inputs(n):
    return [(i, 2.0 + i % 5 * 0.25, -10 + i % 91) for i in range(n)]
