"""Align landmarks digitised from moth wings and test whether two populations differ in shape."""
import numpy as np

KIND = "numpy"

TEMPLATE = np.array([
    [0.0, 0.0], [1.1, 0.7], [2.6, 1.2], [4.1, 1.4], [4.4, 0.5],
    [4.0, -0.6], [3.2, -1.3], [1.6, -0.9], [2.2, 0.2], [3.1, 0.1],
])
PER_GROUP = 10
SHUFFLES = 60


def collect(rng):
    count = 2 * PER_GROUP
    wings = TEMPLATE + rng.normal(0, 0.06, (count, *TEMPLATE.shape))
    wings[PER_GROUP:, 3:6, 0] += rng.uniform(0, 0.18)
    angle = rng.uniform(-np.pi / 4, np.pi / 4, count)
    cos, sin = np.cos(angle), np.sin(angle)
    turns = np.stack([cos, sin, -sin, cos], axis=-1).reshape(count, 2, 2)
    return wings @ turns * rng.uniform(8, 12, (count, 1, 1)) + rng.uniform(0, 100, (count, 1, 2))


def align(wings):
    shapes = wings - wings.mean(axis=1, keepdims=True)
    shapes /= np.linalg.norm(shapes, axis=(1, 2), keepdims=True)
    consensus = shapes[0]
    for _ in range(2):
        u, _, vt = np.linalg.svd(np.einsum("nki,kj->nij", shapes, consensus))
        shapes = shapes @ (u @ vt)
        consensus = shapes.mean(axis=0)
    return (shapes - consensus).reshape(len(shapes), -1)


def task(sample):
    rng = np.random.default_rng(sample)
    residuals = align(collect(rng))

    variances = np.linalg.eigvalsh(np.cov(residuals, rowvar=False))[::-1]
    components = np.searchsorted(np.cumsum(variances) / variances.sum(), 0.9) + 1

    contrast = np.repeat([1.0, -1.0], PER_GROUP) / PER_GROUP
    observed = np.linalg.norm(contrast @ residuals)
    shuffled = rng.permuted(np.tile(contrast, (SHUFFLES, 1)), axis=1)
    as_large = np.sum(np.linalg.norm(shuffled @ residuals, axis=1) > observed - 1e-9)

    oddest = np.argmax((residuals**2).sum(axis=1))
    return int(components), int(as_large), int(oddest), round(float(observed), 3)


def inputs(n):
    return range(n)
