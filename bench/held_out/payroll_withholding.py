"""Run a year of monthly payslips for a small team, with cumulative income tax and pension deductions."""
import random
from bisect import bisect_right
from dataclasses import dataclass, replace
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal

KIND = "library"

CENT = Decimal("0.01")
THRESHOLDS = [Decimal(amount) for amount in (0, 12000, 28000, 55000, 120000)]
RATES = [Decimal(rate) for rate in ("0", "0.15", "0.27", "0.40", "0.46")]
INSURANCE_RATE = Decimal("0.085")
INSURANCE_CEILING = Decimal(5200)


@dataclass(frozen=True)
class Contract:
    salary: Decimal
    pension_rate: Decimal
    allowance: Decimal


@dataclass
class Payslip:
    gross: Decimal
    pension: Decimal
    insurance: Decimal
    tax: Decimal

    @property
    def net(self) -> Decimal:
        return self.gross - self.pension - self.insurance - self.tax


def cents(amount: Decimal) -> Decimal:
    return amount.quantize(CENT, rounding=ROUND_HALF_UP)


def annual_tax(income: Decimal) -> Decimal:
    if income <= 0:
        return Decimal(0)
    band = bisect_right(THRESHOLDS, income) - 1
    full_bands = sum((THRESHOLDS[i + 1] - THRESHOLDS[i]) * RATES[i] for i in range(band))
    return full_bands + (income - THRESHOLDS[band]) * RATES[band]


def run_year(contract: Contract, rng: random.Random) -> list[Payslip]:
    slips = []
    taxable_so_far = tax_so_far = Decimal(0)
    review_month = rng.randint(2, 12)
    for month in range(1, 13):
        if month == review_month:
            contract = replace(contract, salary=cents(contract.salary * (100 + rng.randint(1, 7)) / 100))
        basic = cents(contract.salary / 12)
        bonus = Decimal(rng.randrange(100, 3000)) if rng.random() < 0.15 else Decimal(0)
        pension = cents(basic * contract.pension_rate)
        taxable_so_far += basic + bonus - pension
        projected = taxable_so_far * 12 / month - contract.allowance
        due = (annual_tax(projected) * month / 12).quantize(CENT, rounding=ROUND_DOWN)
        insurance = cents(min(basic + bonus, INSURANCE_CEILING) * INSURANCE_RATE)
        slips.append(Payslip(basic + bonus, pension, insurance, due - tax_so_far))
        tax_so_far = due
    return slips


def task(x: int) -> tuple[str, str, str]:
    rng = random.Random(x)
    slips = []
    for _ in range(rng.randint(3, 7)):
        contract = Contract(salary=Decimal(rng.randrange(16000, 140000, 250)),
                            pension_rate=Decimal(rng.randint(3, 9)) / 100,
                            allowance=Decimal(rng.choice([0, 0, 1260, 2900])))
        slips.extend(run_year(contract, rng))
    gross = sum(slip.gross for slip in slips)
    tax = sum(slip.tax for slip in slips)
    return f"{sum(slip.net for slip in slips):,}", str(tax), f"{tax / gross:.2%}"


def inputs(n: int) -> range:
    return range(1, n + 1)
