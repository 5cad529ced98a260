"""Choose the most profitable five-year crop rotation that suits a field's soil."""
import heapq
import operator
import random
from collections import namedtuple
from enum import Enum, Flag, auto
from functools import cache, reduce
from itertools import accumulate, pairwise, permutations

KIND = "library"


class Family(Enum):
    CEREAL = auto()
    LEGUME = auto()
    BRASSICA = auto()
    ROOT = auto()


class Needs(Flag):
    NOTHING = 0
    DRAINAGE = auto()
    LIME = auto()
    WATER = auto()


Crop = namedtuple("Crop", ["name", "family", "margin", "nitrogen", "needs"])

CROPS = [
    Crop("wheat", Family.CEREAL, 820, -60, Needs.NOTHING),
    Crop("barley", Family.CEREAL, 640, -40, Needs.LIME),
    Crop("oats", Family.CEREAL, 560, -30, Needs.NOTHING),
    Crop("beans", Family.LEGUME, 430, 55, Needs.NOTHING),
    Crop("peas", Family.LEGUME, 470, 45, Needs.DRAINAGE),
    Crop("clover", Family.LEGUME, 180, 110, Needs.NOTHING),
    Crop("rapeseed", Family.BRASSICA, 760, -55, Needs.LIME),
    Crop("kale", Family.BRASSICA, 350, -25, Needs.NOTHING),
    Crop("potatoes", Family.ROOT, 1400, -80, Needs.DRAINAGE | Needs.WATER),
    Crop("beet", Family.ROOT, 980, -50, Needs.DRAINAGE | Needs.LIME),
]


def rotations(crops):
    # A rotation is a cycle, so the first crop can stay where it is.
    first, *others = crops
    for order in permutations(others):
        cycle = (first, *order)
        if all(a.family is not b.family for a, b in pairwise(cycle + (first,))):
            yield cycle


def task(field_id):
    rng = random.Random(field_id)
    soil = reduce(operator.or_, (need for need in Needs if rng.random() < 0.7), Needs.NOTHING)
    suitable = [crop for crop in CROPS if crop.needs in soil]
    prices = {crop.name: rng.randint(75, 130) for crop in suitable}
    reserve = rng.randrange(20, 120)

    @cache
    def margin(previous, crop):
        bonus = 12 if previous.family is Family.LEGUME else -6 if previous.family is Family.ROOT else 0
        return crop.margin * (prices[crop.name] + bonus) // 100

    def profit(cycle):
        lowest = min(accumulate((crop.nitrogen for crop in cycle), initial=reserve))
        income = sum(margin(a, b) for a, b in pairwise(cycle + cycle[:1]))
        return income + 3 * min(lowest, 0)

    options = [cycle for _ in range(4) for cycle in rotations(rng.sample(suitable, 5))]
    if not options:
        return "fallow", 0, 0
    shortlist = heapq.nlargest(3, options, key=profit)
    best = shortlist[0]
    return ">".join(crop.name for crop in best), profit(best), profit(best) - profit(shortlist[-1])


def inputs(n):
    return range(n)
