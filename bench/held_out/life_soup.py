"""Run Conway's Life from a random soup on a small torus and describe what is left."""

import numpy as np

KIND = "numpy"

SIZE = 20
GENERATIONS = 16


def step(world):
    column = world + np.roll(world, 1, axis=0) + np.roll(world, -1, axis=0)
    neighbours = column + np.roll(column, 1, axis=1) + np.roll(column, -1, axis=1) - world
    return ((neighbours == 3) | ((neighbours == 2) & (world == 1))).astype(np.uint8)


def busiest_quarter(activity):
    half = SIZE // 2
    totals = activity.reshape(2, half, 2, half).sum(axis=(1, 3))
    return ["NW", "NE", "SW", "SE"][totals.argmax()]


def task(x):
    seed, fill = x
    world = (np.random.default_rng(seed).random((SIZE, SIZE)) < fill).astype(np.uint8)
    activity = np.zeros((SIZE, SIZE), dtype=int)
    population = [int(world.sum())]
    for _ in range(GENERATIONS):
        following = step(world)
        if np.array_equal(following, world):
            break
        activity += following != world
        world = following
        population.append(int(world.sum()))
    return [population[-1], max(population), int(np.count_nonzero(activity == 0)), busiest_quarter(activity)]


def inputs(n):
    return [(i, (20 + i % 31) / 100) for i in range(n)]
