"""Light the west edge of a random forest and see how far the fire gets."""

import random

KIND = "numeric"

EMPTY, TREE, BURNT = 0, 1, 2
SIZE = 36


def plant(rng, density):
    return [[TREE if rng.random() < density else EMPTY for _ in range(SIZE)] for _ in range(SIZE)]


def burn(grid):
    front = []
    for row in range(SIZE):
        if grid[row][0] == TREE:
            grid[row][0] = BURNT
            front.append((row, 0))

    hours = 0
    furthest = 0
    while front:
        hours += 1
        caught = []
        for row, col in front:
            furthest = max(furthest, col)
            for r, c in ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)):
                if 0 <= r < SIZE and 0 <= c < SIZE and grid[r][c] == TREE:
                    grid[r][c] = BURNT
                    caught.append((r, c))
        front = caught
    return hours, furthest


def task(seed):
    rng = random.Random(seed)
    grid = plant(rng, rng.uniform(0.55, 0.72))
    trees = sum(map(sum, grid))
    hours, furthest = burn(grid)
    lost = sum(row.count(BURNT) for row in grid)
    return {"hours": hours, "crossed": furthest == SIZE - 1, "lost": round(lost / trees, 4)}


def inputs(n):
    return list(range(n))
