"""Run a day at a currency exchange counter, with spreads, commission and rounding to real notes."""

import random
from collections import defaultdict, namedtuple
from decimal import ROUND_DOWN, ROUND_HALF_EVEN, Decimal, localcontext
from operator import itemgetter

KIND = "library"

Currency = namedtuple("Currency", "code per_pound smallest_note")
Receipt = namedtuple("Receipt", "code foreign charged margin")

PENNY = Decimal("0.01")
CURRENCIES = [
    Currency("EUR", Decimal("1.1682"), 5),
    Currency("USD", Decimal("1.2714"), 1),
    Currency("JPY", Decimal("189.42"), 1000),
    Currency("CHF", Decimal("1.1207"), 10),
    Currency("PLN", Decimal("5.0361"), 10),
    Currency("THB", Decimal("45.778"), 20),
]


def commission(pounds):
    if pounds >= 400:
        return Decimal(0)
    return max(Decimal("3.00"), (pounds * Decimal("0.015")).quantize(PENNY))


def sell(currency, budget, spread):
    rate = (currency.per_pound * (1 - spread)).quantize(Decimal("0.0001"), ROUND_DOWN)
    fee = commission(budget)
    foreign = (budget - fee) * rate // currency.smallest_note * currency.smallest_note
    charged = (foreign / rate).quantize(PENNY) + fee
    return Receipt(currency.code, foreign, charged, charged - foreign / currency.per_pound)


def task(x):
    seed, spread_text = x
    rng = random.Random(seed)
    margins = defaultdict(Decimal)
    with localcontext() as context:
        context.prec = 18
        context.rounding = ROUND_HALF_EVEN
        spread = Decimal(spread_text) / 100
        receipts = [
            sell(rng.choice(CURRENCIES), Decimal(rng.randrange(3000, 90000)).scaleb(-2), spread) for _ in range(90)
        ]
        for receipt in receipts:
            margins[receipt.code] += receipt.margin
        best, earned = max(margins.items(), key=itemgetter(1))
        return {
            "takings": f"{sum(r.charged for r in receipts):,.2f}",
            "profit": str(sum(margins.values()).quantize(PENNY)),
            "best": f"{best} {earned:.2f}",
        }


def inputs(n):
    return [(i, f"{2 + i % 4}.{i % 10}") for i in range(n)]
