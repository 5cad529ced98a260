"""The math module. Results that libraries round differently are shown to 13 digits."""

import math


def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except Exception as error:
            print(type(error).__name__, ascii(str(error)))


inf, nan = math.inf, math.nan
ARGUMENTS = [
    0.0,
    -0.0,
    1e-300,
    1e-9,
    0.3,
    -0.5,
    1,
    -1,
    2,
    2.5,
    -3.75,
    20.5,
    171,
    700,
    1000,
    -1000.5,
    1e22,
    1.7e308,
    inf,
    -inf,
    nan,
]


def outcome(function, *args):
    try:
        return f"{function(*args):.13g}"
    except (ValueError, OverflowError, ZeroDivisionError) as error:
        return str(error)


NAMES = "sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan".split()
for name in NAMES + "sinh cosh tanh asinh acosh atanh erf erfc gamma lgamma degrees radians fabs ulp".split():
    print(name, [outcome(getattr(math, name), x) for x in ARGUMENTS])
for name in "atan2 pow fmod remainder hypot log nextafter".split():
    for x in (0.0, -0.0, 1, -1, 0.5, -3, 1e300, inf, -inf, nan):
        print(name, x, [outcome(getattr(math, name), x, y) for y in (0.0, -0.0, 1, -3, 2, 0.5, inf, -inf, nan)])
show(
    lambda: (
        (
            [math.log10(10**n) for n in range(23)],
            [math.log2(2**n) for n in (1, 29, 1023, 5000)],
            math.log(10**400),
            math.log(math.e),
            math.log(8, 2),
            math.exp(1),
            math.sin(math.pi),
            math.cos(math.pi / 3),
            math.atan(1) * 4,
            math.gamma(21),
            math.exp2(-1074),
        )
    )
)
show(
    lambda: (
        (
            math.floor(-0.5),
            math.ceil(1e20),
            math.trunc(-1.5),
            math.floor(True),
            math.copysign(1, -0.0),
            math.ldexp(1, -1074),
            math.ldexp(0, 10**30),
            math.frexp(inf),
            math.modf(-inf),
            math.nextafter(0, 1, steps=3),
        )
    ),
    lambda: math.floor(inf),
    lambda: math.ceil("a"),
    lambda: math.ldexp(1, 2000),
    lambda: math.sqrt(10**400),
    lambda: math.sqrt("a"),
    lambda: math.log(-(10**400)),
)
show(
    lambda: (
        (
            math.fsum([0.1] * 10),
            math.fsum(iter([1e100, 1, -1e100])),
            math.fsum([2.0**53, 1, 1e-100]),
            math.fsum([]),
            math.fsum([inf, 1]),
        )
    ),
    lambda: math.fsum([inf, -inf]),
    lambda: math.fsum([1e308, 1e308]),
    lambda: ((math.hypot(), math.hypot(3, 4, 12), math.hypot(3e-320, 4e-320), math.dist((1, 2), [4, 6]))),
    lambda: math.dist((1,), (1, 2)),
)
show(
    lambda: (
        (
            math.gcd(),
            math.gcd(-12, 18, 0),
            math.gcd(6**50, 10**50),
            math.gcd(2**70, 0),
            math.gcd(-(2**62), 0),
            math.lcm(),
            math.lcm(4, -6),
            math.lcm(0, 0),
        )
    ),
    lambda: math.gcd(1.0, 2),
)
show(
    lambda: (
        [
            math.isqrt(n * n + step) - n
            for n in (1, 2**26 + 1, 2**31 - 1, 2**31, 3**40, 10**100)
            for step in (-1, 0, 2 * n)
        ]
    ),
    lambda: math.isqrt(-1),
)
show(
    lambda: (
        (
            math.factorial(0),
            math.factorial(20),
            math.factorial(60),
            math.comb(10, 3),
            math.comb(100, 50),
            math.comb(2, 3),
            math.perm(30, 20),
            math.perm(5),
            math.comb(2**70, 2),
        )
    ),
    lambda: math.factorial(-1),
    lambda: math.factorial(2.0),
    lambda: math.comb(-1, 1),
    lambda: math.perm(1, -1),
)
show(
    lambda: (
        (
            math.prod([]),
            math.prod([2, 1.5], start=2),
            math.sumprod([1, 2], [3, 4]),
            math.sumprod([0.1] * 10, [1] * 10),
            math.isclose(1, 1 + 1e-10),
            math.isclose(0, 1e-10),
            math.isclose(0, 1, abs_tol=1),
            math.isclose(inf, inf),
        )
    ),
    lambda: math.sumprod([1], []),
    lambda: math.isclose(1, 1, rel_tol=-1),
)


def products_and_multiples():
    import random

    rng = random.Random(globals().get("SEED", 2))
    makers = [lambda: rng.uniform(-1, 1) * 10.0 ** rng.randrange(-20, 20), lambda: rng.randrange(-(2**31), 2**31)]
    makers += [lambda: rng.random() < 0.5, lambda: rng.randrange(2**62), lambda: rng.choice([-0.0, 1e300, math.inf])]
    for _ in range(globals().get("ROUNDS", 40)):
        length = rng.choice([0, 1, 3, 20])
        left, right = [[make() for _ in range(length)] for make in rng.choices(makers, k=2)]
        print(math.sumprod(left, tuple(right)), math.sumprod(iter(left), right))
        first, second = [rng.choice([0, -6, 15, 2**62 - 1, -(2**62), rng.randrange(2**33)]) for _ in range(2)]
        print(math.lcm(first, second), math.isclose(first, second + 1), math.isclose(first, 0.5, abs_tol=second**2))


products_and_multiples()
