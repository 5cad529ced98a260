"""Measure what JPEG-style block quantisation does to a synthetic photo tile at several qualities."""
import numpy as np

KIND = "numpy"

SIZE = 64
FREQUENCY = np.arange(8)
DCT = 0.5 * np.cos(np.outer(FREQUENCY, 2 * FREQUENCY + 1) * np.pi / 16)
DCT[0] /= np.sqrt(2)
BASE_TABLE = 12 + 7 * np.add.outer(FREQUENCY, FREQUENCY)


def make_tile(rng: np.random.Generator) -> np.ndarray:
    rows, cols = np.ogrid[:SIZE, :SIZE]
    tile = 110 + 40 * np.sin(rows * rng.uniform(0.02, 0.3)) * np.cos(cols * rng.uniform(0.02, 0.3))
    for row, col, radius in rng.integers(6, SIZE - 6, size=(3, 3)):
        tile[(rows - row) ** 2 + (cols - col) ** 2 < (radius / 3) ** 2] += rng.uniform(-60, 60)
    return np.clip(tile + rng.normal(0, 3, tile.shape), 0, 255)


def entropy_bits(levels: np.ndarray) -> float:
    counts = np.bincount((levels - levels.min()).ravel())
    shares = counts[counts > 0] / levels.size
    return float(-np.sum(shares * np.log2(shares)))


def task(x: int) -> tuple[float, ...]:
    tile = make_tile(np.random.default_rng(x))
    blocks = tile.reshape(SIZE // 8, 8, SIZE // 8, 8).swapaxes(1, 2) - 128
    coefficients = DCT @ blocks @ DCT.T
    report = []
    for scale in (0.3, 1.0, 2.5):
        table = np.ceil(BASE_TABLE * scale)
        levels = np.rint(coefficients / table).astype(int)
        restored = np.clip(DCT.T @ (levels * table) @ DCT, -128, 127)
        psnr = 10 * np.log10(255 ** 2 / np.mean((restored - blocks) ** 2))
        report += [round(float(psnr), 2), round(entropy_bits(levels), 3)]
    return tuple(report)


def inputs(n: int) -> range:
    return range(n)
