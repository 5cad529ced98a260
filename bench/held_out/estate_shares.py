"""Follow undivided shares in a family farm through generations of wills and sales."""
import random
from collections import defaultdict
from fractions import Fraction

KIND = "library"

SPOUSE_PORTIONS = [Fraction(1, 2), Fraction(1, 3), Fraction(1, 4)]


def bequeath(share, rng):
    """Return the parts into which one owner's share falls."""
    parts = []
    if rng.random() < 0.6:
        parts.append(share * rng.choice(SPOUSE_PORTIONS))
    residue = share - sum(parts)
    weights = [rng.randint(1, 2) for _ in range(rng.randint(1, 4))]
    parts += [residue * Fraction(w, sum(weights)) for w in weights]
    return parts


def task(deed):
    number, acres = deed
    rng = random.Random(number)
    owners = defaultdict(Fraction, {0: Fraction(1)})
    next_owner = 1
    for _ in range(22):
        leaver = rng.choice(list(owners)[:6])
        share = owners.pop(leaver)
        if len(owners) > 3 and rng.random() < 0.3:
            for buyer in rng.sample(list(owners), 2):
                owners[buyer] += share / 2
            continue
        for part in bequeath(share, rng):
            owners[next_owner] += part
            next_owner += 1
    assert sum(owners.values()) == 1

    ranked = sorted(owners.values(), reverse=True)
    held, majority = Fraction(0), 0
    while held <= Fraction(1, 2):
        held += ranked[majority]
        majority += 1
    largest = (ranked[0] * acres).limit_denominator(160)
    return len(ranked), majority, str(largest), str(ranked[-1])


def inputs(n):
    return [(i, 40 + i % 600) for i in range(n)]
