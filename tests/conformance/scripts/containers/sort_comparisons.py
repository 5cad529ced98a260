"""A sort makes CPython's comparisons, which shows when keys have no total order."""

import random
from collections import namedtuple

rng = random.Random(2)
NAN = float("nan")


class Logged:
    digest = 0

    def __init__(self, number):
        self.number = number

    def __lt__(self, other):
        Logged.digest = hash((Logged.digest, self.number, other.number))
        return self.number < other.number


def numbers(count):
    """Runs of many lengths, which overlap more or less."""
    made = []
    while len(made) < count:
        start, step = rng.randrange(200), rng.choice([0, 1, 1, 3, -1])
        made += [start + step * place + rng.choice([0] * 30 + [9]) for place in range(rng.choice([1, 1, 5, 40, 90]))]
    return made[:count]


for count in (0, 1, 2, 63, 64, 65, 130, 300, 450):
    items = numbers(count)
    print(sorted(items, key=Logged, reverse=count % 2)[::50], Logged.digest)
    floats = [NAN if number % 7 == 0 else number for number in items]
    print(sorted(floats)[::9], sorted(floats, reverse=True)[::19], sorted(zip(floats, items))[::29])
    print(sorted([{number % 5, number % 3} for number in items])[::19])

for rest in (0, 1, 30, 70, 100, 101):
    for run in (range(100), range(100, 0, -1), [n // 2 for n in range(100)]):
        items = [*run, *numbers(rest)]
        for reverse in (False, True):
            print(hash(tuple(sorted(range(len(items)), key=items.__getitem__, reverse=reverse))), end=" ")
        print(hash(tuple(sorted(items))))


# A NaN or a set at any depth of a key makes the order depend on the algorithm.
Point = namedtuple("Point", "x y")
Reading = type("Reading", (float,), {})
WRAPPERS = [
    lambda key: [key],
    lambda key: (0,) * 12 + (key,),
    lambda key: ((("a", [key]),),),
    lambda key: Point(1, key),
]
for count in (64, 150):
    numbers = [float("nan") if n % 7 == 3 else n * 37 % 101 for n in range(count)]
    sets = [frozenset(range(n * 37 % 5, n * 11 % 9)) for n in range(count)]
    for keys in (numbers, [*map(float, numbers)], sets, [*map(Reading, numbers)], [*range(count, 0, -1), *numbers[:4]]):
        for wrap in (lambda key: key, *WRAPPERS):
            for reverse in (False, True):
                print(sorted(range(len(keys)), key=lambda place: wrap(keys[place]), reverse=reverse))  # noqa: B023
