"""Explode a product's bill of materials and work out what must be bought to build a batch."""

from __future__ import annotations

import random

KIND = "objects"


class Part:
    def __init__(self, code: str, pence: int, lead_days: int) -> None:
        self.code = code
        self.pence = pence
        self.lead_days = lead_days

    def cost(self) -> int:
        return self.pence

    def ready_in(self) -> int:
        return self.lead_days

    def explode(self, quantity: int):
        yield self, quantity


class Assembly(Part):
    def __init__(self, code: str, labour: int, days: int, lines: list[tuple[Part, int]]) -> None:
        super().__init__(code, labour, days)
        self.lines = lines

    def cost(self) -> int:
        return super().cost() + sum(part.cost() * each for part, each in self.lines)

    def ready_in(self) -> int:
        return self.lead_days + max(part.ready_in() for part, _ in self.lines)

    def explode(self, quantity: int):
        for part, each in self.lines:
            yield from part.explode(quantity * each)


def design(rng: random.Random) -> Assembly:
    pool = [Part(f"P{i:03}", rng.randint(2, 400), rng.randint(1, 30)) for i in range(24)]
    for level, count in enumerate((8, 6, 4, 1), start=1):
        choices = pool[-10:] if level > 1 else pool
        pool = pool + [
            Assembly(f"A{level}{i}", rng.randint(100, 900), level,
                     [(part, rng.randint(1, 3)) for part in rng.sample(choices, 5)])
            for i in range(count)
        ]
    return pool[-1]


def task(order: dict) -> dict:
    rng = random.Random(order["design"])
    product = design(rng)
    needed: dict[Part, int] = {}
    for part, quantity in product.explode(order["batch"]):
        needed[part] = needed.get(part, 0) + quantity
    spend = {}
    for part, quantity in needed.items():
        if (short := quantity - rng.randrange(1500)) > 0:
            spend[part.code] = short * part.pence
    return {
        "unit_cost": product.cost(),
        "days": product.ready_in(),
        "to_buy": sum(spend.values()),
        "dearest": max(spend, key=spend.get, default=""),
    }


def inputs(n: int) -> list[dict]:
    return [{"design": i, "batch": 1 + i % 25} for i in range(n)]
