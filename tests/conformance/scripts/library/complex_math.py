"""The cmath module, to 12 digits, on both sides of its cuts and at infinity."""

import cmath


def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except Exception as error:
            print(type(error).__name__, ascii(str(error)))


PARTS = [0.0, -0.0, 0.5, 1.0, -1.0, -2.5, 709.0, 1e308, cmath.inf, -cmath.inf]


def outcome(function, z):
    try:
        return f"{function(z):.12g}"
    except (ValueError, OverflowError) as error:
        return str(error)


for name in "sqrt exp log log10 sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh phase".split():
    for x in PARTS:
        print(name, x, *[outcome(getattr(cmath, name), complex(x, y)) for y in PARTS])
show(
    lambda: cmath.sqrt(-4),
    lambda: cmath.polar(3j),
    lambda: cmath.rect(2, 0),
    lambda: cmath.log(8, 2),
    lambda: cmath.sqrt("1"),
    lambda: (
        (
            cmath.isclose(1j, 1j + 1e-12),
            cmath.isnan(cmath.nanj),
            cmath.isinf(cmath.infj),
            cmath.isfinite(1),
            cmath.sqrt(cmath.nan),
        )
    ),
)
