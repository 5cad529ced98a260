"""The random module gives CPython's numbers for a seed."""

import random


def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except Exception as error:
            print(type(error).__name__, ascii(str(error)))


for seed in (0, 1, -5, True, 2**32, 2**64 - 1, 2**64, 7**9000, 0.5, -2.5, "text", b"x" * 200):
    print(random.Random(seed).random())
rng = random.Random(7)
show(
    lambda: ([rng.getrandbits(count) for count in (0, 1, 32, 33, 62, 63, 64, 100)]),
    lambda: (
        (
            rng.randrange(10),
            rng.randrange(-5, 5),
            rng.randrange(0, 100, 7),
            rng.randrange(10, 0, -3),
            rng.randrange(10**30),
            rng.randint(-(2**62), 2**62 - 1),
            rng.randint(a=1, b=1),
        )
    ),
    lambda: (
        (
            rng.choice("abc"),
            rng.choice("λμ"),
            rng.choice(range(50)),
            rng.choice([1]),
            rng.uniform(1, 2.5),
            rng.uniform(0, 10**30),
            rng.randbytes(5),
        )
    ),
)
show(
    lambda: rng.sample(range(10), 5),
    lambda: rng.sample(range(1000), 8),
    lambda: rng.sample(range(85), 21),
    lambda: rng.sample(range(86), 21),
    lambda: rng.sample(range(86), 22),
    lambda: rng.sample("ab", 3, counts=[2, 3]),
    lambda: rng.choices("abc", k=5),
    lambda: [rng.choices(range(9, -40, -7), k=k)[-3:] for k in (-1, 0, True, 256, 257)],
    lambda: [rng.choices(range(size), [n % 5 / 3 for n in range(size)], k=9) for size in (2, 256, 257)],
    lambda: [rng.choices((1, None, "é"), weights, k=9) for weights in ((0, 3, 0), [5, -2, 1], [2**60, 1, 2**60 + 1])],
    lambda: rng.choices([1, 2], [1, float("nan")]),
    lambda: rng.choices([1, 2], [1, 1], cum_weights=[1, 2]),
    lambda: rng.choices([]),
    lambda: rng.choices("abc", [1, 5, 2.5], k=5),
    lambda: rng.choices("abc", cum_weights=[1, 2, 9], k=5),
)
show(
    lambda: rng.randrange(0),
    lambda: rng.randrange(3, 1),
    lambda: rng.randrange(1, 3, -1),
    lambda: rng.randrange(1, 3, 0),
    lambda: rng.randrange(1.0),
    lambda: rng.randint(2, 1),
    lambda: rng.choice([]),
    lambda: rng.sample({1}, 1),
    lambda: rng.sample([1], 2),
    lambda: rng.choices([1], [1, 2]),
    lambda: rng.choices([1], [0]),
    lambda: rng.choices([1], 2),
    lambda: rng.getrandbits(-1),
    lambda: rng.seed([]),
    lambda: rng.shuffle((1, 2)),
)
for name, *args in [
    ("gauss",),
    ("gauss", 5, 0.5),
    ("normalvariate", 1, 2),
    ("lognormvariate", 0, 1),
    ("expovariate", 2),
    ("triangular",),
    ("triangular", 1, 5, 2),
    ("vonmisesvariate", 1, 4),
    ("gammavariate", 0.5, 2),
    ("gammavariate", 1, 2),
    ("gammavariate", 3, 2),
    ("betavariate", 2, 3),
    ("paretovariate", 3),
    ("weibullvariate", 1, 2),
    ("binomialvariate", 20, 0.2),
    ("binomialvariate", 500, 0.7),
]:
    print(name, f"{sum(getattr(rng, name)(*args) for _ in range(41)):.10g}")
deck = list(range(300))
rng.shuffle(deck)
print(deck[:9])
rng.gauss(sigma=2)
state, twin = rng.getstate(), random.Random()
twin.setstate(state)
print(
    sum(state[1]),
    state[1][-1],
    [twin.random() for _ in range(400)] == [rng.random() for _ in range(400)],
    twin.gauss() == rng.gauss(),
)
print(
    random.Random(1).getstate()[1][-3:], random.Random().random() != random.Random().random(), 0 <= random.random() < 1
)
random.seed(3)
print(random.random(), random.randint(1, 6), random.choice("abc"))
random.seed("old", version=1)
print(random.random())


class Halved(random.Random):
    def random(self):
        return super().random() / 2


class Plain(random.Random):
    def __init__(self, seed):
        super().__init__(seed)
        self.label = "plain"


for rng in Halved(1), Plain(1):
    print(rng.uniform(0, 8), rng.randint(1, 100), rng.choice("abcdef"), rng.sample(range(9), 3), round(rng.gauss(), 10))
