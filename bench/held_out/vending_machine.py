"""Run a day's customers past a vending machine and tally why sales were lost."""
import random
from dataclasses import dataclass, field

KIND = "objects"

COINS = (200, 100, 50, 20, 10, 5)
PRODUCTS = {"water": 95, "cola": 140, "crisps": 85, "flapjack": 125, "mints": 60, "juice": 165}


class VendError(Exception):
    """A sale that could not go ahead."""


class SoldOut(VendError):
    pass


class NotEnoughMoney(VendError):
    pass


class NoChange(VendError):
    pass


@dataclass
class Slot:
    price: int
    stock: int
    sold: int = 0


@dataclass
class Machine:
    slots: dict[str, Slot]
    tubes: dict[int, int] = field(default_factory=dict)

    def find_change(self, amount, coins=COINS):
        if amount == 0:
            return {}
        if not coins:
            return None
        coin, rest = coins[0], coins[1:]
        for count in range(min(amount // coin, self.tubes.get(coin, 0)), -1, -1):
            change = self.find_change(amount - coin * count, rest)
            if change is not None:
                return change | {coin: count} if count else change
        return None

    def vend(self, product, paid):
        slot = self.slots[product]
        if slot.stock == 0:
            raise SoldOut(product)
        surplus = sum(paid) - slot.price
        if surplus < 0:
            raise NotEnoughMoney(-surplus)
        change = self.find_change(surplus)
        if change is None:
            raise NoChange(surplus)
        for coin in paid:
            self.tubes[coin] = self.tubes.get(coin, 0) + 1
        for coin, count in change.items():
            self.tubes[coin] -= count
        slot.stock -= 1
        slot.sold += 1


def customers(rng, count):
    names = list(PRODUCTS)
    for _ in range(count):
        product = rng.choice(names)
        purse = rng.choices(COINS, k=rng.randint(2, 6))
        paid = []
        while purse and sum(paid) < PRODUCTS[product]:
            paid.append(purse.pop())
        yield product, paid


def task(x):
    seed, float_coins = x
    rng = random.Random(seed)
    machine = Machine(
        slots={name: Slot(price, rng.randint(4, 12)) for name, price in PRODUCTS.items()},
        tubes={coin: float_coins for coin in COINS if coin < 100},
    )
    lost = {SoldOut: 0, NotEnoughMoney: 0, NoChange: 0}
    for product, paid in customers(rng, 50):
        try:
            machine.vend(product, paid)
        except VendError as error:
            lost[type(error)] += 1
    takings = sum(slot.price * slot.sold for slot in machine.slots.values())
    favourite = max(machine.slots, key=lambda name: machine.slots[name].sold)
    return takings, favourite, *lost.values()


def inputs(n):
    return [(i // 5, 2 + 2 * (i % 5)) for i in range(n)]
