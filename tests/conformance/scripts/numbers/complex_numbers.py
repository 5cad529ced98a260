"""The complex type."""


def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except Exception as error:
            print(type(error).__name__, ascii(str(error)))


show(lambda: ([1j, -1j, 1 + 2j, 0j, complex(-0.0, 0), complex(1e16, 1e-5), complex("nan+infj"), 1.5 - 0j]))
show(
    lambda: ([complex(text) for text in ("1", "j", "-j", " (1e+3-2.5J) ", "1+j", "1e-3j", "1_0j")]),
    lambda: complex("1 + 2j"),
    lambda: complex(""),
    lambda: complex("1j+1"),
    lambda: complex("1", 2),
    lambda: complex(1, "2"),
    lambda: complex(None),
    lambda: complex(1, None),
    lambda: complex(1j, 1j),
    lambda: complex(imag=2),
)
show(
    lambda: (
        (
            (1 + 2j) * (3 - 4j),
            (1 + 2j) / (3 - 4j),
            (1 + 2j) / (4 + 3j),
            1 / 2j,
            2 - 1j,
            -(1 + 1j),
            abs(3 + 4j),
            (1 + 2j).conjugate(),
            (1 + 2j).imag,
            sum([1j, 2]),
        )
    )
)
show(
    lambda: ((1j**2, (1 + 1j) ** -3, 0j**0, 0j**2.5, (1 + 2j) ** 0.5, 2**1j, 1j**1j)),
    lambda: 1j / 0,
    lambda: 0j**-1,
    lambda: 0j**1j,
    lambda: (1e200 + 0j) ** 2.5,
    lambda: pow(1j, 2, 3),
    lambda: 1j < 2j,
    lambda: 1j // 1,
    lambda: int(1j),
)
show(
    lambda: (
        (1 + 0j == 1, 1.5 == 1.5 + 0j, 1j != 1j, 1j == "a", bool(0j), hash(2 + 0j), hash(1.5 - 2j), {1: "a"}[1 + 0j])
    )
)
show(
    lambda: ([format(1.5 - 2j, spec) for spec in ("", ".2f", "12", "*^14.1e", "+", ".3", "g")]),
    lambda: format(2j, ">5"),
    lambda: format(1j, "05"),
    lambda: format(1j, "d"),
)


def quotients_and_powers():
    import random

    rng = random.Random(globals().get("SEED", 2))

    def part():
        return rng.choice([0.0, -0.0, 1.0, 1e200, 1e-200, 1e999, rng.uniform(-9, 9), rng.uniform(-9, 9), rng.random()])

    for _ in range(globals().get("ROUNDS", 60)):
        z, w, count = complex(part(), part()), complex(part(), part()), rng.choice([1, 2, 3, 17, 100])
        for operate in (
            (lambda z, w, n: z / w),
            (lambda z, w, n: z / n),
            (lambda z, w, n: n / w),
            (lambda z, w, n: z**n),
        ):
            try:
                print(operate(z, w, count))
            except ArithmeticError as error:
                print(repr(error))


quotients_and_powers()
