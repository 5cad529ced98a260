"""Price a household's half-hourly electricity use on three tariffs, to the penny."""
import random
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal

KIND = "library"

PENNY = Decimal("0.01")
VAT = Decimal("0.05")
TARIFFS = {
    "flat": {"standing": "0.5335", "bands": [(48, "0.2450")]},
    "night": {"standing": "0.5510", "bands": [(14, "0.1312"), (48, "0.2987")]},
    "peak": {"standing": "0.4790",
             "bands": [(10, "0.1490"), (32, "0.2215"), (38, "0.3960"), (48, "0.2215")]},
}


def day_cost(readings, tariff):
    cost = Decimal(tariff["standing"])
    start = 0
    for end, price in tariff["bands"]:
        rate = Decimal(price)
        for kwh in readings[start:end]:
            cost += (kwh * rate).quantize(Decimal("0.0001"), ROUND_HALF_EVEN)
        start = end
    return cost


def task(meter):
    rng = random.Random(meter)
    heater = rng.choice([0, 0, 350, 900])
    days = []
    for _ in range(5):
        watt_hours = [rng.randrange(40, 420) + (heater if slot < 12 else 0) for slot in range(48)]
        days.append([Decimal(wh) / 1000 for wh in watt_hours])

    quotes = []
    for name, tariff in TARIFFS.items():
        net = sum(day_cost(day, tariff) for day in days)
        quotes.append(((net * (1 + VAT)).quantize(PENNY, ROUND_HALF_UP), name))
    quotes.sort()
    cheapest, dearest = quotes[0], quotes[-1]
    saving = (dearest[0] - cheapest[0]) / dearest[0]
    return cheapest[1], str(cheapest[0]), f"{saving:.1%}"


def inputs(n):
    return [1200000000000 + i for i in range(n)]
