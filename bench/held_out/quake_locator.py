"""Locate a small earthquake from arrival times at a few stations, by grid search and refinement."""

import numpy as np

KIND = "numpy"

WAVE_SPEED = 5.8  # km/s
DEPTH = 8.0
STATIONS = np.array([[-48, -35], [-40, 42], [3, 55], [51, 30], [44, -46], [-2, -58], [8, 4], [-60, 5]], dtype=float)


def distances(points):
    offset = points[..., np.newaxis, :] - STATIONS
    return np.sqrt((offset**2).sum(axis=-1) + DEPTH**2)


def coarse_guess(arrivals):
    axis = np.linspace(-50, 50, 15)
    grid = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    misfit = (arrivals - distances(grid) / WAVE_SPEED).var(axis=1)
    return grid[np.argmin(misfit)]


def refine(position, arrivals):
    origin = 0.0
    for _ in range(5):
        reach = distances(position)
        residual = arrivals - origin - reach / WAVE_SPEED
        jacobian = np.column_stack([(position - STATIONS) / (WAVE_SPEED * reach[:, None]), np.ones(len(STATIONS))])
        change = np.linalg.lstsq(jacobian, residual, rcond=None)[0]
        position = position + change[:2]
        origin += change[2]
    return position, residual


def task(seed):
    rng = np.random.default_rng(seed)
    truth = rng.uniform(-40, 40, size=2)
    arrivals = rng.uniform(0, 30) + distances(truth) / WAVE_SPEED + rng.normal(0, 0.12, len(STATIONS))
    position, residual = refine(coarse_guess(arrivals), arrivals)
    return {
        "epicentre": np.round(position, 2).tolist(),
        "miss_km": round(float(np.linalg.norm(position - truth)), 2),
        "worst_station": int(np.abs(residual).argmax()),
    }


def inputs(n):
    return [1906 + i for i in range(n)]
