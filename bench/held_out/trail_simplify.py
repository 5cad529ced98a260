"""Thin out a recorded hiking track and estimate its length, climb and walking time."""
import math
import random

KIND = "numeric"

TOLERANCE = 12.0  # metres


def record_track(seed, count=90):
    rng = random.Random(seed)
    x = y = slope = 0.0
    z = rng.uniform(100, 900)
    heading = rng.uniform(0, 2 * math.pi)
    track = []
    for _ in range(count):
        track.append((x, y, z))
        heading += rng.gauss(0, 0.35)
        slope = 0.8 * slope + rng.uniform(-0.1, 0.1)
        stride = rng.uniform(20, 45)
        x += stride * math.cos(heading)
        y += stride * math.sin(heading)
        z += stride * slope
    return track


def distance_to_segment(p, a, b):
    dx, dy = b[0] - a[0], b[1] - a[1]
    length_sq = dx * dx + dy * dy
    t = ((p[0] - a[0]) * dx + (p[1] - a[1]) * dy) / length_sq if length_sq else 0.0
    t = max(0.0, min(1.0, t))
    return math.hypot(p[0] - a[0] - t * dx, p[1] - a[1] - t * dy)


def simplify(track):
    keep = [False] * len(track)
    keep[0] = keep[-1] = True
    pending = [(0, len(track) - 1)]
    while pending:
        lo, hi = pending.pop()
        farthest, split = TOLERANCE, None
        for i in range(lo + 1, hi):
            d = distance_to_segment(track[i], track[lo], track[hi])
            if d > farthest:
                farthest, split = d, i
        if split is not None:
            keep[split] = True
            pending.append((lo, split))
            pending.append((split, hi))
    return [p for p, kept in zip(track, keep) if kept]


def task(seed):
    route = simplify(record_track(seed))
    length = climb = hours = 0.0
    for a, b in zip(route, route[1:]):
        run = math.dist(a[:2], b[:2])
        rise = b[2] - a[2]
        length += run
        if rise > 0:
            climb += rise
        speed = 6 * math.exp(-3.5 * abs(rise / max(run, 1.0) + 0.05))
        hours += run / 1000 / speed
    return len(route), round(length), round(climb), round(hours * 60)


def inputs(n):
    return range(1, n + 1)
