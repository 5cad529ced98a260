"""Project an age-structured salmon stock under a fishing quota in uncertain years."""
import numpy as np

KIND = "numpy"

SURVIVAL = np.array([0.30, 0.55, 0.70, 0.72, 0.50])
FECUNDITY = np.array([0.0, 0.0, 1.6, 5.0, 7.5, 8.0])
WEIGHT_KG = np.array([0.02, 0.3, 1.8, 3.6, 5.4, 7.0])
SELECTIVITY = np.array([0.0, 0.05, 0.5, 1.0, 1.0, 1.0])
CAPACITY = 40_000
RUNS, YEARS = 40, 25


def growth_rate(harvest):
    leslie = np.diag(SURVIVAL, k=-1)
    leslie[0] = FECUNDITY
    return np.abs(np.linalg.eigvals(leslie * (1 - harvest * SELECTIVITY))).max()


def task(scenario):
    seed, harvest = scenario
    rng = np.random.default_rng(seed)
    stock = np.tile([9000.0, 2700, 1500, 1000, 700, 350], (RUNS, 1))
    conditions = rng.lognormal(-0.08, 0.4, (YEARS, RUNS))
    landed = np.zeros((YEARS, RUNS))

    for year in range(YEARS):
        catch = stock * SELECTIVITY * harvest
        landed[year] = catch @ WEIGHT_KG
        stock = stock - catch
        eggs = stock @ FECUNDITY
        stock[:, 1:] = stock[:, :-1] * SURVIVAL
        stock[:, 0] = conditions[year] * eggs / (1 + eggs / CAPACITY)

    spawners = stock[:, 2:].sum(axis=1)
    figures = [growth_rate(harvest), landed.mean(), np.percentile(spawners, 10),
               np.mean(spawners < 1500)]
    return tuple(float(format(f, ".6g")) for f in figures)


def inputs(n):
    return [(i, (5 + i % 40) / 100) for i in range(n)]
