import decimal
from decimal import ROUND_HALF_UP, Decimal, getcontext, localcontext

price = Decimal("19.99") * 3 + Decimal(1) / 8
print(
    price,
    repr(price),
    price.quantize(Decimal("0.01"), ROUND_HALF_UP),
    round(price),
    round(price, 1),
    f"{price:>12,.2f}",
)
print(Decimal(1) / 7, Decimal(2).sqrt(), Decimal(10).ln(), Decimal(1).exp(), Decimal("1.5") ** Decimal("2.5"))
print(Decimal(0.1), Decimal("1.10").normalize(), Decimal("-1E+3").as_tuple(), divmod(Decimal(-7), 2), float(price))
print(price > 60, Decimal("0.5") == 0.5, hash(Decimal("0.5")) == hash(0.5), sum([Decimal("0.1")] * 3), Decimal("nan"))
with localcontext(prec=50):
    print(Decimal(1) / 3, getcontext().prec)
getcontext().prec = 5
print(Decimal(2) / 3, +price, getcontext().flags[decimal.Inexact] == 1, Decimal.__module__)
for action in (lambda: price / 0, lambda: Decimal("x"), lambda: price + 0.5, lambda: Decimal(10) ** 10**7):
    try:
        action()
    except (ArithmeticError, TypeError) as problem:
        print(type(problem).__name__)
