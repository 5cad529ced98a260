"""Compute exact tennis match odds from each player's chance of winning a point on serve."""
from math import comb

KIND = "numeric"


def hold(p):
    q = 1 - p
    deuce = p * p / (1 - 2 * p * q)
    return p**4 * (1 + 4 * q + 10 * q * q) + 20 * p**3 * q**3 * deuce


def race(target, chance):
    """Chances of winning a race to target by two clear, and of ending level at target - 1."""
    table = [[0.0] * (target + 1) for _ in range(target + 1)]
    table[0][0] = 1.0
    for a in range(target):
        for b in range(target):
            if a == b == target - 1:
                continue
            p = chance(a + b)
            table[a + 1][b] += table[a][b] * p
            table[a][b + 1] += table[a][b] * (1 - p)
    return sum(table[target]), table[target - 1][target - 1]


def match_odds(pa, pb, sets):
    won, level = race(7, lambda k: pa if k % 4 in (0, 3) else 1 - pb)
    both, neither = pa * (1 - pb), (1 - pa) * pb
    tiebreak = won + level * both / (both + neither)
    ha, hb = hold(pa), hold(pb)
    won, level = race(6, lambda k: 1 - hb if k % 2 else ha)
    s = won + level * (ha * (1 - hb) + (ha * hb + (1 - ha) * (1 - hb)) * tiebreak)
    need = sets // 2 + 1
    return sum(comb(need - 1 + lost, lost) * s**need * (1 - s) ** lost for lost in range(need))


def task(match):
    pa, pb, sets = match
    # also find how well the first player must serve to be a 3-to-1 favourite
    lo, hi = 0.3, 0.95
    while hi - lo > 1e-4:
        mid = (lo + hi) / 2
        if match_odds(mid, pb, sets) < 0.75:
            lo = mid
        else:
            hi = mid
    return round(match_odds(pa, pb, sets), 6), round(hi, 4)


def inputs(n):
    side = int(n**0.5) + 1
    return [(0.5 + 0.25 * (i // side) / side, 0.5 + 0.25 * (i % side) / side, 5 if i % 3 == 0 else 3)
            for i in range(n)]
