"""Builtins of numbers, given user classes and subclasses of int and float."""

import math


def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except Exception as error:
            print(type(error).__name__, ascii(str(error)))


class Index:
    def __index__(self):
        return 65


class Real:
    def __float__(self):
        return 2.5

    def __int__(self):
        return 2

    def __abs__(self):
        return "abs"

    def __round__(self, places="none"):
        return places

    def __divmod__(self, other):
        return "divmod"

    def __rdivmod__(self, other):
        return "rdivmod"

    def __pow__(self, other, modulus=None):
        return other, modulus

    def __floor__(self):
        return "floor"


class Wrong:
    def __int__(self):
        return "1"

    def __float__(self):
        return 1


class Count(int):
    def __str__(self):
        return "count"


class Metres(float):
    pass


show(
    lambda: int(Index()),
    lambda: float(Index()),
    lambda: hex(Index()),
    lambda: chr(Index()),
    lambda: round(1.25, Index()),
    lambda: int("11", Count(2)),
    lambda: complex(Index(), Real()),
    lambda: math.sqrt(Index()),
    lambda: math.gcd(Index(), 10),
)
show(
    lambda: int(Real()),
    lambda: float(Real()),
    lambda: abs(Real()),
    lambda: round(Real()),
    lambda: round(Real(), 2),
    lambda: divmod(Real(), 1),
    lambda: divmod(1, Real()),
    lambda: pow(Real(), 2),
    lambda: pow(Real(), 2, 3),
    lambda: math.floor(Real()),
    lambda: math.ceil(Real()),
    lambda: math.trunc(Real()),
    lambda: math.fsum([Real(), 1]),
)
show(
    lambda: int(Wrong()),
    lambda: float(Wrong()),
    lambda: abs(Wrong()),
    lambda: divmod(Wrong(), 1),
    lambda: pow(Wrong(), 1, 2),
    lambda: math.sin(Wrong()),
)
show(
    lambda: (
        (
            Count(5) + 1,
            1 - Count(5),
            Count(5) ** 2,
            2 ** Count(5),
            -Count(5),
            abs(Count(-5)),
            divmod(Count(5), 2),
            pow(Count(5), 2, 7),
            Count(5) * 1.5,
            round(Count(15), -1),
        )
    ),
    lambda: (
        (f"{Count(5)}", f"{Count(5):3}", repr(Count(5)), "%d %s" % (Count(5), Count(5)), type(int(Count(5))).__name__)
    ),
    lambda: "ab" * Count(2),
    lambda: "abc"[Count(1)],
)
show(
    lambda: (
        (
            Metres(1.5) * 2,
            2 ** Metres(2),
            round(Metres(1.25), 1),
            int(Metres(1.5)),
            f"{Metres(1.5):.2f}",
            math.floor(Metres(1.5)),
            Metres("2") == 2,
            hash(Metres(2)),
            type(Metres.fromhex("1")).__name__,
        )
    )
)


class Count(int):
    def __radd__(self, other):
        return "reflected"

    def __isub__(self, other):
        return "in place"


class Ratio(float):
    pass


class Three:
    def __index__(self):
        return 3


count = Count(6)
print(1 + count, count + 1, 1 - count, count * Ratio(0.5), 2**count, count & True, type(count // 4))
count -= 1
print(count, "a".__mul__(Three()), b"a".__rmul__(Three()), Three() * "b")


class Reflecting(Three, tuple):
    def __radd__(self, other):
        return "added"

    def __rmul__(self, other):
        return "multiplied"


items = [0]
items += Reflecting()
print(items, "a" * Reflecting(), [0] * Reflecting(), (0,) + Reflecting())
