"""Explode customer orders through a bill of materials, using stock first and buying the rest."""
import random
from collections import Counter
from collections.abc import Iterator

KIND = "objects"


class Discontinued(Exception):
    """A part is out of stock and can no longer be bought."""


class Part:
    def __init__(self, code: str, cost: int, days: int, available: bool = True) -> None:
        self.code = code
        self.cost = cost
        self.days = days
        self.available = available

    def supply(self, quantity: int, stock: Counter, used: Counter) -> tuple[int, int]:
        """Return the cost and lead time of getting hold of this many."""
        taken = min(quantity, stock[self.code] - used[self.code])
        used[self.code] += taken
        return (0, 0) if taken == quantity else self.obtain(quantity - taken, stock, used)

    def obtain(self, quantity: int, stock: Counter, used: Counter) -> tuple[int, int]:
        if not self.available:
            raise Discontinued(self.code)
        return quantity * self.cost, self.days

    def raw_codes(self) -> Iterator[str]:
        yield self.code


class Assembly(Part):
    def __init__(self, code: str, labour: int, days: int, components: list[tuple[Part, int]]) -> None:
        super().__init__(code, labour, days)
        self.components = components

    def obtain(self, quantity: int, stock: Counter, used: Counter) -> tuple[int, int]:
        labour, days = super().obtain(quantity, stock, used)
        quotes = [part.supply(quantity * count, stock, used) for part, count in self.components]
        return labour + sum(cost for cost, _ in quotes), days + max(wait for _, wait in quotes)

    def raw_codes(self) -> Iterator[str]:
        for part, _ in self.components:
            yield from part.raw_codes()


def build_catalogue(rng: random.Random) -> list[list[Part]]:
    levels = [[Part(f"RAW-{i:02d}", rng.randint(2, 90), rng.randint(1, 20), rng.random() > 0.04) for i in range(14)]]
    for prefix, size in [("SUB", 7), ("MOD", 4), ("FIN", 3)]:
        level = []
        for i in range(size):
            components = [(part, rng.randint(1, 3)) for part in rng.sample(levels[-1], rng.randint(2, 3))]
            level.append(Assembly(f"{prefix}-{i:02d}", rng.randint(20, 200), rng.randint(1, 4), components))
        levels.append(level)
    return levels


def task(x: int) -> tuple[int, int, int, int]:
    rng = random.Random(x)
    levels = build_catalogue(rng)
    stock = Counter({part.code: rng.randint(0, 150 // 4 ** i) for i, level in enumerate(levels) for part in level})
    spend = longest = refused = 0
    involved = set()
    for _ in range(rng.randint(5, 9)):
        product = rng.choice(levels[-1])
        used = Counter()
        try:
            cost, days = product.supply(rng.randint(1, 6), stock, used)
        except Discontinued:
            refused += 1
            continue
        stock.subtract(used)
        spend += cost
        longest = max(longest, days)
        involved.update(product.raw_codes())
    return spend, longest, refused, len(involved)


def inputs(n: int) -> range:
    return range(n)
