"""Work out the resistance across a mesh of imperfect resistors by nodal analysis."""
import random

KIND = "numeric"

ROWS, COLS = 4, 5
E12 = (100, 120, 150, 180, 220, 270, 330, 390, 470, 560, 680, 820)


def solve(a, b):
    n = len(b)
    for col in range(n):
        pivot = max(range(col, n), key=lambda r: abs(a[r][col]))
        a[col], a[pivot] = a[pivot], a[col]
        b[col], b[pivot] = b[pivot], b[col]
        for r in range(col + 1, n):
            factor = a[r][col] / a[col][col]
            if factor == 0:
                continue
            for c in range(col, n):
                a[r][c] -= factor * a[col][c]
            b[r] -= factor * b[col]
    x = [0.0] * n
    for r in range(n - 1, -1, -1):
        x[r] = (b[r] - sum(a[r][c] * x[c] for c in range(r + 1, n))) / a[r][r]
    return x


def task(board):
    rng = random.Random(board)
    n = ROWS * COLS
    links = [(i, i + 1) for i in range(n) if (i + 1) % COLS]
    links += [(i, i + COLS) for i in range(n - COLS)]
    g = [[0.0] * n for _ in range(n)]
    parts = []
    for i, j in links:
        ohms = rng.choice(E12) * rng.uniform(0.95, 1.05)
        if rng.random() < 0.04:  # cracked solder joint
            ohms *= 1000
        parts.append((i, j, ohms))
        g[i][i] += 1 / ohms
        g[j][j] += 1 / ohms
        g[i][j] -= 1 / ohms
        g[j][i] -= 1 / ohms
    # ground the last node and push one amp into the first
    volts = solve([row[:-1] for row in g[:-1]], [1.0] + [0.0] * (n - 2)) + [0.0]
    power = [(volts[i] - volts[j]) ** 2 / ohms for i, j, ohms in parts]
    return round(volts[0], 3), links[power.index(max(power))]


def inputs(n):
    return range(n)
