"""Fence a herd's GPS fixes with a convex hull and measure the paddock."""
from math import dist
from random import Random

KIND = "numeric"


def cross(o, a, b):
    return (a[0] - o[0]) * (b[1] - o[1]) - (a[1] - o[1]) * (b[0] - o[0])


def half_hull(points):
    chain = []
    for p in points:
        while len(chain) >= 2 and cross(chain[-2], chain[-1], p) <= 0:
            chain.pop()
        chain.append(p)
    return chain[:-1]


def convex_hull(points):
    points = sorted(set(points))
    return half_hull(points) + half_hull(reversed(points))


def task(herd):
    rng = Random(herd)
    fixes = []
    for _ in range(rng.randint(4, 8)):
        x, y = rng.randint(-200, 200), rng.randint(-200, 200)
        for _ in range(25):
            x += rng.randint(-30, 30)
            y += rng.randint(-30, 30)
            fixes.append((x, y))

    hull = convex_hull(fixes)
    edges = list(zip(hull, hull[1:] + hull[:1]))
    area = abs(sum(x1 * y2 - x2 * y1 for (x1, y1), (x2, y2) in edges)) / 2
    fence = sum(dist(a, b) for a, b in edges)
    width = min(max(cross(a, b, p) for p in hull) / dist(a, b) for a, b in edges)
    has_well = all(cross(a, b, (150, 150)) >= 0 for a, b in edges)
    return len(hull), area, round(fence, 2), round(width, 2), has_well


def inputs(n):
    return range(1000, 1000 + n)
