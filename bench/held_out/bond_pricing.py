"""Price a fixed-coupon bond for settlement, with accrued interest and duration."""
import calendar
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal

KIND = "library"

FACE = Decimal(100)
FIRST_TRADE = date(2021, 1, 4)
HOLIDAYS = {(1, 1), (5, 1), (12, 25), (12, 26)}


def add_months(day, months):
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    last = calendar.monthrange(year, month + 1)[1]
    return date(year, month + 1, min(day.day, last))


def next_business_day(day):
    while day.weekday() >= calendar.SATURDAY or (day.month, day.day) in HOLIDAYS:
        day += timedelta(days=1)
    return day


def coupon_dates(settlement, maturity):
    """The last coupon date on or before settlement, then all those still to come."""
    dates = [maturity]
    while dates[-1] > settlement:
        dates.append(add_months(maturity, -6 * len(dates)))
    return dates[::-1]


def present_values(flows, annual_yield, stub):
    growth = 1 + annual_yield / 2
    discount = 1 / (1 + annual_yield / 2 * stub)
    for flow in flows:
        yield flow * discount
        discount /= growth


def quote(value, places="0.0001"):
    return str(value.quantize(Decimal(places), rounding=ROUND_HALF_UP))


def task(x):
    trade_offset, months, yield_bp = x
    settlement = FIRST_TRADE + timedelta(days=trade_offset)
    for _ in range(2):
        settlement = next_business_day(settlement + timedelta(days=1))
    maturity = add_months(FIRST_TRADE.replace(day=(15, 31, 7)[months % 3]), months)
    previous, *upcoming = coupon_dates(settlement, maturity)

    coupon = FACE * Decimal(8 + months % 41) / 800 / 2
    elapsed = Decimal((settlement - previous).days) / (upcoming[0] - previous).days
    accrued = coupon * elapsed
    flows = [coupon] * len(upcoming)
    flows[-1] += FACE

    rate = Decimal(yield_bp).scaleb(-4)
    values = list(present_values(flows, rate, 1 - elapsed))
    dirty = sum(values)
    duration = sum(
        value * (next_business_day(day) - settlement).days for value, day in zip(values, upcoming)
    ) / dirty / 365
    stressed = sum(present_values(flows, rate + Decimal("0.01"), 1 - elapsed))
    return (
        settlement.isoformat(),
        quote(dirty - accrued),
        quote(accrued),
        quote(duration, "0.01"),
        quote(dirty - stressed, "0.01"),
    )


def inputs(n):
    return [(i % 997, 180 + i // 997 % 307, 150 + i % 89 * 5 + i // 306079) for i in range(n)]
