"""Random decimals through the operators, in random contexts, with the flags that each leaves."""

import decimal
import operator
import random
from decimal import Context, Decimal, localcontext

rng = random.Random(globals().get("SEED", 3))
ROUNDINGS = sorted(name for name in dir(decimal) if name.startswith("ROUND_"))
SIGNALS = decimal.Inexact, decimal.Rounded, decimal.Overflow, decimal.Underflow, decimal.Subnormal, decimal.Clamped
BINARY = "add sub mul truediv lt le eq ne gt ge".split()
ODD = "NaN -Inf 0 -0 0.00 -0E+3 1E+500 1E-500 1.00 -1 .5 5. +1.5 -.25 1_0 007.10".split()


def number():
    if rng.random() < 0.1:
        return Decimal(rng.choice(ODD))
    digits = "".join(rng.choices(rng.choice(["0123456789", "9", "05", "0001"]), k=rng.choice([1, 2, 4, 7, 30])))
    point = rng.randrange(len(digits) + 1)
    exponent = f"e{rng.randrange(-12, 12)}" if rng.random() < 0.2 else ""
    return Decimal(f"{rng.choice(['', '-'])}{digits[:point]}.{digits[point:]}{exponent}")


def context(reach):
    traps = [decimal.DivisionByZero, decimal.InvalidOperation] + rng.sample(SIGNALS[:1], rng.random() < 0.1)
    precision = rng.choice([1, 3, 9, 28, 28, 50])
    return Context(precision, rng.choice(ROUNDINGS), -reach, reach, 1, int(rng.random() < 0.1), [], traps)


def show(label, function, *operands, reach=None):
    with localcontext(context(reach or rng.choice([999999, 999999, 999999, 12]))) as current:
        try:
            outcome = repr(function(*operands)), [signal.__name__ for signal in SIGNALS if current.flags[signal]]
        except ArithmeticError as error:
            outcome = type(error).__name__
    print(label, *operands, current.prec, current.rounding, current.Emax, outcome)


for _ in range(120):
    first, second, whole = number(), number(), rng.choice([0, 1, -3, 100, 10**25])
    for name in rng.sample(BINARY, 3):
        show(name, getattr(operator, name), *rng.choice([(first, second)] * 3 + [(first, whole), (whole, first)]))
    show("divmod", lambda left, right: (left // right, left % right), first, second, reach=999999)
    show("signs", lambda given: (+given, -given, abs(given)), first)
    unit = Decimal(1).scaleb(rng.randrange(-6, 3))
    show("quantize", Decimal.quantize, first, unit, rng.choice([None, *ROUNDINGS]))
    show("round", round, first, rng.randrange(-2, 6))
    show("format", format, first, rng.choice([".2f", ",.2f", ".0f", ",.0f", ".7f", ">9.1f"]))
    show("power", pow, first, rng.choice([1, 2, 3, -1, -4, Decimal(12), 360]), reach=999999)

for text in ("", ".", "-", "1.2.3", ".-5", "--1", "\u0663.5", "\u00b2", " 1.5\n"):
    try:
        print(repr(Decimal(text)))
    except decimal.InvalidOperation as error:
        print(repr(error))
print(Decimal("1.05") ** 10, Decimal("-1.10") ** 3, decimal.getcontext().flags[decimal.Clamped])
with localcontext(prec=4500):
    long = Decimal(1) / 7
    print(str(long * long + 1)[-20:], long > 0, len(str(Decimal(10**4400))), int(long.scaleb(4400)) % 1000)
