"""Area, fence length and tightest bounding rectangle of a surveyed field."""
from math import atan2, hypot
from random import Random

KIND = "numeric"


def cross(o, a, b):
    return (a[0] - o[0]) * (b[1] - o[1]) - (a[1] - o[1]) * (b[0] - o[0])


def half_hull(pts):
    chain = []
    for p in pts:
        while len(chain) > 1 and cross(chain[-2], chain[-1], p) <= 0:
            chain.pop()
        chain.append(p)
    return chain[:-1]


def edges(poly):
    return zip(poly, poly[1:] + poly[:1])


def best_rectangle(poly):
    best = None
    for (x1, y1), (x2, y2) in edges(poly):
        length = hypot(x2 - x1, y2 - y1)
        ux, uy = (x2 - x1) / length, (y2 - y1) / length
        along = [px * ux + py * uy for px, py in poly]
        across = [py * ux - px * uy for px, py in poly]
        area = (max(along) - min(along)) * (max(across) - min(across))
        if best is None or area < best[0] - 1e-3:
            best = (area, atan2(uy, ux))
    return best


def sig(v):
    return float("%.6g" % v)


def task(field_no):
    rng = Random(field_no)
    w, h = rng.uniform(30, 120), rng.uniform(20, 80)
    skew = rng.uniform(-0.6, 0.6)
    pegs = []
    for _ in range(160):
        east, north = rng.triangular(-w, w), rng.triangular(-h, h)
        pegs.append((round(100 * (east + skew * north)), round(100 * north)))  # cm
    pegs.sort()
    hull = half_hull(pegs) + half_hull(pegs[::-1])

    twice_area = sum(a[0] * b[1] - b[0] * a[1] for a, b in edges(hull))
    fence = sum(hypot(a[0] - b[0], a[1] - b[1]) for a, b in edges(hull))
    box, heading = best_rectangle(hull)
    return len(hull), twice_area // 20000, sig(fence / 100), sig(box / 1e4), sig(heading)


def inputs(n):
    return list(range(40000, 40000 + n))
