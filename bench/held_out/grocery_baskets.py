"""Find which groceries sell together in an hour of till receipts."""
import random
from collections import Counter, namedtuple
from itertools import chain, combinations, groupby

KIND = "library"

Rule = namedtuple("Rule", "lift support given then")

MEALS = [
    ("pasta", "tomatoes", "parmesan", "basil"),
    ("bread", "butter", "jam"),
    ("tea", "milk", "biscuits"),
    ("rice", "chicken", "onions", "yoghurt"),
    ("eggs", "bacon", "bread", "tomatoes"),
    ("cereal", "milk", "bananas"),
]


def scans(rng):
    for receipt in range(45):
        for item in chain.from_iterable(rng.choices(MEALS, k=2)):
            if rng.random() < 0.7:
                yield receipt, item


def task(store_hour):
    store, hour = store_hour
    rng = random.Random(hour * 1000 + store)
    baskets = [sorted({item for _, item in lines})
               for _, lines in groupby(scans(rng), key=lambda scan: scan[0])]

    singles = Counter(chain.from_iterable(baskets))
    pairs, triples = Counter(), Counter()
    for basket in baskets:
        pairs.update(combinations(basket, 2))
        triples.update(combinations(basket, 3))

    rules = [Rule(count * len(baskets) / (singles[a] * singles[b]), count, a, b)
             for (a, b), count in pairs.items() if count >= 3]
    best = max(rules, default=Rule(0.0, 0, "", ""))
    (bundle, sold), = triples.most_common(1)
    return f"{best.given}>{best.then}", round(best.lift, 3), len(rules), "+".join(bundle), sold


def inputs(n):
    return [divmod(i, 200)[::-1] for i in range(n)]
