"""Look for stains and broken threads in a small camera tile of woven cloth."""
import numpy as np

KIND = "numpy"

SIZE = 112


def photograph(tile_id):
    rng = np.random.default_rng(tile_id)
    yy, xx = np.mgrid[:SIZE, :SIZE]
    img = 130 + 24 * ((xx // 2 + yy // 2) % 2) + rng.integers(-9, 10, (SIZE, SIZE))
    for _ in range(rng.integers(0, 4)):
        cy, cx = rng.integers(6, SIZE - 6, size=2)
        img[(yy - cy) ** 2 + (xx - cx) ** 2 <= rng.integers(4, 30)] -= 45
    if rng.random() < 0.25:
        img[:, rng.integers(SIZE)] += 40
    return np.clip(img, 0, 255).astype(np.uint8)


def box_sum(img, k):
    table = np.pad(img.astype(np.int64), ((1, 0), (1, 0))).cumsum(0).cumsum(1)
    return table[k:, k:] - table[:-k, k:] - table[k:, :-k] + table[:-k, :-k]


def task(tile_id):
    img = photograph(tile_id)
    smooth = box_sum(img, 4) // 16
    background = np.median(smooth)
    stains = smooth < background - 14

    columns = img.sum(axis=0, dtype=np.int64)
    broken = np.flatnonzero(columns - np.median(columns) > 25 * SIZE)

    counts = np.bincount(img.ravel() >> 3, minlength=32)
    p = counts[counts > 0] / img.size
    entropy = -(p * np.log2(p)).sum()

    extent = 0
    if stains.any():
        rows, cols = np.nonzero(stains)
        extent = int((np.ptp(rows) + 1) * (np.ptp(cols) + 1))
    return int(stains.sum()), extent, len(broken), round(float(entropy), 5)


def inputs(n):
    return list(range(n))
