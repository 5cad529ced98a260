"""Count the bacterial colonies in a small greyscale photograph of a culture plate."""
import numpy as np

KIND = "numpy"

SIZE = 48
ROWS, COLS = np.ogrid[:SIZE, :SIZE]
DISH = np.hypot(ROWS - 23.5, COLS - 23.5) < 22


def photograph(rng):
    image = 50 + 0.4 * COLS + rng.normal(0, 5, (SIZE, SIZE))
    for row, col in rng.integers(7, SIZE - 7, size=(rng.integers(3, 14), 2)):
        radius = rng.uniform(1.5, 3.5)
        image[(ROWS - row) ** 2 + (COLS - col) ** 2 <= radius**2] += 90
    return image.clip(0, 255).astype(np.uint8)


def neighbourhood(image):
    """The nine shifted copies that make up each pixel's 3x3 window."""
    padded = np.pad(image, 1, mode="edge")
    return np.stack([padded[r:r + SIZE, c:c + SIZE] for r in range(3) for c in range(3)])


def best_threshold(pixels):
    """The grey level that maximises the variance between dark and light pixels."""
    counts = np.bincount(pixels, minlength=256)
    dark = counts.cumsum()
    dark_sum = (counts * np.arange(256)).cumsum()
    light = dark[-1] - dark
    spread = (dark_sum[-1] * dark - dark_sum * dark[-1]).astype(float) ** 2
    return int(np.argmax(spread / np.maximum(dark * light, 1)))


def label(mask):
    labels = np.where(mask, np.arange(1, mask.size + 1).reshape(mask.shape), 0)
    while True:
        grown = labels.copy()
        grown[1:] = np.maximum(grown[1:], labels[:-1])
        grown[:-1] = np.maximum(grown[:-1], labels[1:])
        grown[:, 1:] = np.maximum(grown[:, 1:], labels[:, :-1])
        grown[:, :-1] = np.maximum(grown[:, :-1], labels[:, 1:])
        grown *= mask
        if np.array_equal(grown, labels):
            return labels
        labels = grown


def task(plate):
    image = photograph(np.random.default_rng(plate))
    smooth = neighbourhood(image).sum(axis=0, dtype=np.int32) // 9
    threshold = best_threshold(smooth[DISH])
    mask = (smooth > threshold) & DISH
    _, areas = np.unique(label(mask)[mask], return_counts=True)
    areas = areas[areas >= 4]
    cover = 100 * np.count_nonzero(mask) / np.count_nonzero(DISH)
    return len(areas), int(areas.max(initial=0)), threshold, round(float(cover), 1)


def inputs(n):
    return range(n)
