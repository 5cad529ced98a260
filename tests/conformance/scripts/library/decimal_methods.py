"""Random decimals of up to 64 digits through the methods and conversions, with the flags that each leaves."""

import decimal
import math
import operator
import random
from decimal import Context, Decimal, localcontext

rng = random.Random(globals().get("SEED", 5))
ROUNDINGS = sorted(name for name in dir(decimal) if name.startswith("ROUND_"))
SIGNALS = decimal.Inexact, decimal.Rounded, decimal.Clamped, decimal.Subnormal, decimal.FloatOperation
ODD = "-Inf 0 -0 0.00 -0E+3 0E-9 1E+500 1E-500 1.00 -1 10 0.1 -1.000 1E+2 4 0.25 1.44E+4 9.99995 1E-7 0.000001".split()
SPECS = "|f|F|.0f|,.2f|+.3f| ,f|>12|<9|*^21,.1f|%|.1%|,|-15,|012.2f|.3|.2e|=9f|z.1f|.70f|5|<<8f|,.0%".split("|")


def text():
    if rng.random() < 0.2:
        return rng.choice(ODD)
    length = rng.choice([1, 2, 3, 5, 9, 10, 18, 19, 28, 62, 63, 64])
    digits = "".join(rng.choices(rng.choice(["0123456789", "0123456789", "9", "05", "0001"]), k=length))
    point = rng.randrange(len(digits) + 1)
    exponent = f"{rng.choice('eE')}{rng.randrange(-30, 30):{rng.choice('+-')}}" if rng.random() < 0.3 else ""
    return f"{rng.choice(['', '', '-', '+'])}{digits[:point]}.{digits[point:]}{exponent}"


def show(label, function, *operands):
    traps = [decimal.DivisionByZero, decimal.InvalidOperation] + [decimal.Inexact] * (rng.random() < 0.05)
    precision = rng.choice([1, 3, 9, 28, 28, 57, 63, 70])
    context = Context(precision, rng.choice(ROUNDINGS), -999999, 999999, rng.randrange(2), 0, [], traps)
    with localcontext(context) as current:
        try:
            outcome = repr(function(*operands)), [signal.__name__ for signal in SIGNALS if current.flags[signal]]
        except (ArithmeticError, ValueError) as error:
            outcome = type(error).__name__
    print(label, *operands, precision, context.rounding, outcome)


for _ in range(globals().get("ROUNDS", 40)):
    first, second = Decimal(text()), rng.choice([Decimal(text()), Decimal(text()), 7, -1200])
    for name in "add", "mul", "truediv", "floordiv", "mod":
        show(name, getattr(operator, name), *rng.sample([first, second], 2))
    for function in operator.neg, operator.pos, abs, hash, str, bool, Decimal.normalize, Decimal.sqrt, Decimal:
        show(function is Decimal, function, first)
    show("whole", lambda given: (int(given), round(given), math.floor(given), math.ceil(given)), first)
    show("integral", Decimal.to_integral_value, first, rng.choice([None, *ROUNDINGS]))
    show("quantize", Decimal.quantize, first, second, rng.choice([None, *ROUNDINGS]))
    show("round", round, first, rng.randrange(-4, 30))
    show("scaleb", Decimal.scaleb, first, rng.choice([0, 3, -40, Decimal(2), Decimal("2.0"), 10**10]))
    show("format", format, first, rng.choice(SPECS))
    show("power", pow, first, rng.choice([1, 2, 7, 12, -1, -3, -60, Decimal(5), 365]))
    show("exp", Decimal.exp, Decimal(rng.randrange(-(10**9), 10**9)).scaleb(-rng.choice([4, 7, 9, 12, 40])))
    show("float", Decimal, rng.choice([0.0, -0.0, 2.5, 1e22, rng.uniform(-9, 9) * 10.0 ** rng.randrange(-20, 20)]))

for spelled in "1e", "e1", "1e+", ".e1", "+", "+-1", "1e1.0", "1e--1", "1e0000001", "1e1000000", "+.5E-0", "1e1_0":
    show("text", Decimal, spelled)
print(hash(Decimal(-1)), hash(Decimal("2.5")) == hash(2.5), hash(Decimal(2**61 - 1)), hash(Decimal("1e999999")))
for rounding in "ROUND_UX", "ROUND_HALF_EVENS", "", 3:
    for method, arguments in (Decimal.quantize, [Decimal(1)]), (Decimal.to_integral_value, []):
        try:
            print(method(Decimal("2.5"), *arguments, rounding))
        except (TypeError, KeyError):
            print("refused", rounding)
