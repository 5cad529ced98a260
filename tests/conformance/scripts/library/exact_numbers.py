import math
import statistics
from fractions import Fraction

third = Fraction(1, 3)
print(
    third + 1,
    third**-2,
    1 - third * 0.5,
    Fraction("2.50"),
    Fraction(0.75),
    round(third, 2),
    math.floor(-third),
    third < 0.34,
)
print(
    Fraction(math.pi).limit_denominator(1000),
    hash(Fraction(4, 2)),
    sum(Fraction(1, n) for n in range(1, 20)),
    repr(third % Fraction(1, 4)),
)
data = [2, 4, 4, 4, 5, 5, 7, 9.5]
for (
    name
) in "mean fmean median median_low mode multimode pvariance variance pstdev stdev harmonic_mean quantiles".split():
    print(name, getattr(statistics, name)(data))
print(
    statistics.mean([third, Fraction(1, 2)]),
    round(statistics.geometric_mean(data), 9),
    round(statistics.NormalDist(1, 2).inv_cdf(0.9), 9),
)
print(round(statistics.correlation(data, range(8)), 9), round(statistics.linear_regression(range(8), data).slope, 9))
try:
    statistics.mean([])
except statistics.StatisticsError as error:
    print(error)
