"""A Monte Carlo study with NumPy: how often does a 95% confidence interval for a mean really hold it?

The data are skewed, as incomes and insurance claims are. Each task is one experiment. It draws a lognormal sample, and
builds three intervals from it: Student's, the percentile bootstrap and the bootstrap-t.
"""

import argparse
import math

import numpy as np

import pysnek

SIGMA, RESAMPLES = 1.0, 199
TRUE_MEAN = math.exp(SIGMA**2 / 2)
STUDENT_QUANTILES = {10: 2.262, 20: 2.093, 40: 2.023}  # at 97.5%, by the size of the sample
METHODS = "Student's t", "percentile bootstrap", "bootstrap-t"


def experiment(size: int, number: int) -> np.ndarray:
    """Gives the two ends of each method's interval."""
    rng = np.random.default_rng([size, number])
    sample = rng.lognormal(0.0, SIGMA, size)
    mean, error = sample.mean(), sample.std(ddof=1) / math.sqrt(size)
    means, errors = np.empty(RESAMPLES), np.empty(RESAMPLES)
    for place in range(RESAMPLES):
        resample = rng.choice(sample, size)
        means[place], errors[place] = resample.mean(), resample.std(ddof=1) / math.sqrt(size)
    student = mean + STUDENT_QUANTILES[size] * error * np.array([-1, 1])
    studentized = mean - error * np.percentile((means - mean) / errors, [97.5, 2.5])
    return np.array([student, np.percentile(means, [2.5, 97.5]), studentized])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, default=100_000, help="experiments for each size of sample")
    parser.add_argument("--backend", default="auto")
    options = parser.parse_args()
    checked = 0
    for size in STUDENT_QUANTILES:
        cases = [(size, number) for number in range(options.n)]
        intervals = pysnek.run_many(experiment, cases, star=True, backend=options.backend).to_numpy()
        low, high = intervals[..., 0], intervals[..., 1]
        coverage = ((low <= TRUE_MEAN) & (high >= TRUE_MEAN)).mean(axis=0)
        print(f"Samples of {size}:")
        for method, share, width in zip(METHODS, coverage, np.median(high - low, axis=0), strict=True):
            margin = 1.96 * math.sqrt(share * (1 - share) / options.n)
            print(f"  {method:22} holds the mean in {share:.1%} ± {margin:.1%}, with a median width of {width:.2f}")
        np.testing.assert_allclose(intervals[:50], [experiment(*case) for case in cases[:50]], rtol=1e-12)
        checked += len(cases[:50])
    print(f"The first {checked} experiments agree with NumPy")
