"""Estimate an insurer's outstanding claims by the chain-ladder method and back-test the estimate."""
import numpy as np

KIND = "numpy"


def paid_triangle(rng: np.random.Generator, years: int) -> np.ndarray:
    """Cumulative payments by accident year and delay, with NaN for the future."""
    delay = np.arange(years)
    premiums = rng.uniform(800, 1200) * np.cumprod(rng.normal(1.04, 0.03, years))
    pattern = np.diff(1 - np.exp(-np.arange(years + 1) / rng.uniform(1.5, 4)))
    payments = rng.gamma(25, np.outer(0.7 * premiums, pattern) / 25)
    triangle = payments.cumsum(axis=1)
    triangle[delay[:, None] + delay >= years] = np.nan
    return triangle


def complete(triangle: np.ndarray) -> np.ndarray:
    square = triangle.copy()
    for delay in range(1, len(triangle)):
        known = ~np.isnan(triangle[:, delay])
        factor = triangle[known, delay].sum() / triangle[known, delay - 1].sum()
        square[~known, delay] = square[~known, delay - 1] * factor
    return square


def back_test(triangle: np.ndarray) -> float:
    """Root mean square percentage error in forecasting the latest year from the ones before."""
    earlier = triangle[:-1, :-1].copy()
    rows = np.arange(1, len(earlier))
    cols = len(earlier) - rows
    earlier[rows, cols] = np.nan
    errors = complete(earlier)[rows, cols] / triangle[rows, cols] - 1
    return float(100 * np.sqrt(np.mean(errors ** 2)))


def task(x: int) -> tuple[float, float, float]:
    years = 10 + x % 9
    triangle = paid_triangle(np.random.default_rng(x), years)
    square = complete(triangle)
    reserve = np.sum(square[:, -1] - np.nanmax(triangle, axis=1))
    rows, cols = np.nonzero(np.isnan(triangle))
    cash_flow = np.bincount(rows + cols - years, weights=square[rows, cols] - square[rows, cols - 1])
    discounted = cash_flow @ 1.035 ** -(np.arange(len(cash_flow)) + 0.5)
    return round(float(reserve), 1), round(float(discounted), 1), round(back_test(triangle), 3)


def inputs(n: int) -> range:
    return range(n)
