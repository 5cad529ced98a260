"""Trace a fall in one sector's demand through a region's input-output table."""
import numpy as np

KIND = "numpy"

SECTORS = (
    "farming", "mining", "food", "textiles", "chemicals", "metals", "machinery", "energy",
    "building", "retail", "transport", "finance", "health", "tourism",
)
N = len(SECTORS)


def survey(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    output = rng.lognormal(mean=6.0, sigma=0.35, size=N)
    shares = rng.dirichlet(np.full(N, 0.8), size=N).T
    flows = shares * rng.uniform(0.25, 0.6, N) * output
    return flows + 0.01, output


def rebalance(flows: np.ndarray, sales: np.ndarray, purchases: np.ndarray) -> np.ndarray:
    """Scale rows and columns in turn until they match this year's totals."""
    flows = flows.copy()
    for _ in range(25):
        flows *= (sales / flows.sum(axis=1))[:, np.newaxis]
        flows *= purchases / flows.sum(axis=0)
        if np.abs(flows.sum(axis=1) / sales - 1).max() < 1e-4:
            break
    return flows


def task(x: tuple[int, str]) -> tuple[int, str, int, float]:
    region, sector = x
    rng = np.random.default_rng(region)
    flows, output = survey(rng)
    sales = flows.sum(axis=1) * rng.uniform(0.9, 1.15, N)
    purchases = flows.sum(axis=0) * rng.uniform(0.9, 1.15, N)
    purchases *= sales.sum() / purchases.sum()
    coefficients = rebalance(flows, sales, purchases) / output

    requirements = np.linalg.inv(np.eye(N) - coefficients)
    backward = requirements.sum(axis=0)
    forward = requirements.sum(axis=1)
    key_sectors = np.flatnonzero((backward > backward.mean()) & (forward > forward.mean()))

    hit = SECTORS.index(sector)
    shock = np.zeros(N)
    shock[hit] = 0.15 * output[hit]
    jobs_lost = (requirements @ shock) * rng.integers(4, 22, N)
    knock_on = next(i for i in np.argsort(-jobs_lost) if i != hit)
    growth = np.abs(np.linalg.eigvals(coefficients)).max()
    return round(float(jobs_lost.sum())), SECTORS[knock_on], key_sectors.size, round(float(growth), 2)


def inputs(n: int) -> list[tuple[int, str]]:
    return [(i // N, SECTORS[i % N]) for i in range(n)]
