"""Decimal arithmetic around the lengths at which it changes method, with digits that cause carries and ties."""

import decimal
import operator
import random
from decimal import Decimal

rng = random.Random(7)
ROUNDINGS = [
    getattr(decimal, "ROUND_" + name) for name in "UP DOWN FLOOR CEILING HALF_UP HALF_DOWN HALF_EVEN 05UP".split()
]
LENGTHS = [1, 1, 2, 3, 8, 9, 10, 17, 18, 19, 27, 28, 29, 45, 49, 50, 51]
OPERATIONS = [operator.add, operator.sub, operator.mul, operator.truediv, operator.lt, operator.eq, operator.ge]


def number():
    alphabet = rng.choice(["0123456789", "09", "9", "05", "499", "00001"])
    digits = "".join(rng.choices(alphabet, k=rng.choice(LENGTHS)))
    return Decimal(f"{rng.choice(['', '-'])}{digits}e{rng.choice([0, 0, -1, -2, -9, -30, 3, 50, -51])}")


def attempt(operation, *operands):
    context.clear_flags()
    try:
        result = repr(operation(*operands))
    except decimal.DecimalException as error:
        result = type(error).__name__
    return result + "".join(sorted(signal.__name__[:3] for signal in context.flags if context.flags[signal]))


context = decimal.getcontext()
for _ in range(120):
    context.prec, context.rounding = rng.choice([1, 2, 9, 18, 28, 28, 50, 51]), rng.choice(ROUNDINGS)
    left, right = number(), number() if rng.random() < 0.8 else rng.choice([0, 7, -1200, 10**18, -(2**62), 2**70])
    if rng.random() < 0.3:
        left, right = right if type(right) is int else left * right, left
    print([attempt(operation, left, right) for operation in OPERATIONS])
    value, unit = number(), Decimal(1).scaleb(rng.randint(-12, 4))
    print(attempt(value.quantize, unit, rng.choice(ROUNDINGS + [None])), attempt(round, value, rng.randint(-1, 21)))
    print(attempt(value.normalize), attempt(value.scaleb, rng.randint(-9, 9)), value, float(value), hash(value))

context.prec, context.rounding = 5, decimal.ROUND_HALF_EVEN
for text in ["0", "-0", "007.50", ".5", "5.", "-.5", ".", "-", "", "1.2.3", "--1", "+1", " 1", "1_0", "١", "0.0000001"]:
    print(attempt(Decimal, text))
for signal in decimal.Inexact, decimal.Rounded:
    with decimal.localcontext() as context:
        context.traps[signal] = True
        print(attempt(operator.truediv, Decimal(1), 3), attempt(operator.mul, Decimal(1000), 1000))
        print(attempt(Decimal("1.50").quantize, Decimal("0.1")), attempt(Decimal("1.55").quantize, Decimal("0.1")))
    print(bool(decimal.getcontext().traps[signal]))

for value in map(Decimal, ["-1234.565", "0.5", "2.5", "-0.01", "1E+3", "1E-9"]):
    print([format(value, spec) for spec in ("", "12", "<12", "^13,.2f", ">3.1f", "012.2f", "<<9", ">")])
    print(value.to_integral_value(), value.to_integral_value(decimal.ROUND_UP))
