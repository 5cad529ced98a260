"""Random cases of numpy.random, the statistics, fft and linalg agree with the installed NumPy."""

import math
import os
import random

import numpy as np
import pytest
from comparing import RELEASE, differences, require_numpy_2

SEEDS = range(int(os.environ.get("PYSNEK_SEEDS", "1")))
# Each distribution with parameters for each of its methods.
DISTRIBUTIONS = {
    "random": [""],
    "standard_normal": [""],
    "standard_cauchy": [""],
    "uniform": ["-2, 3.5", "[0, 1], 4"],
    "normal": ["1, 2.5", "[0, 10], [1, 2]"],
    "lognormal": ["3, 0.6"],
    "exponential": ["2.5"],
    "gamma": ["0.3", "1", "8, 0.125"],
    "beta": ["0.4, 0.7", "2, 5"],
    "chisquare": ["3"],
    "noncentral_chisquare": ["0.5, 2", "3, 2"],
    "f": ["3, 8"],
    "standard_t": ["5"],
    "gumbel": ["1, 2"],
    "laplace": ["1, 2"],
    "logistic": ["1, 2"],
    "pareto": ["3"],
    "power": ["3"],
    "rayleigh": ["2"],
    "triangular": ["0, 1, 4"],
    "vonmises": ["1, 4"],
    "wald": ["2, 3"],
    "weibull": ["1.5"],
    "poisson": ["0.8", "[3, 40]", "1e6"],
    "binomial": ["10, 0.3", "[200, 5000], 0.7", "0, 0.5"],
    "negative_binomial": ["4, 0.3"],
    "geometric": ["0.05", "0.6"],
    "hypergeometric": ["7, 9, 5", "300, 200, 60"],
    "logseries": ["0.8"],
    "zipf": ["1.8"],
    "multinomial": ["50, [0.2, 0.3, 0.5]"],
    "dirichlet": ["[0.5, 2, 3]"],
    "choice": [
        "7",
        "v",
        "4, p=[0.1, 0.2, 0.3, 0.4]",
        "900, replace=False",
        "1000, replace=False, p=np.full(1000, 0.001)",
    ],
}


def lines_about_distributions(draw):
    """The last draw shows that the others have used as many bits as NumPy's."""
    for maker, integers in ("default_rng", "integers"), ("RandomState", "randint"):
        for name, cases in (DISTRIBUTIONS | {integers: ["6", "-5, 10**6", "2**40"]}).items():
            for parameters in cases:
                call = f"g.{name}({parameters}{', ' * bool(parameters)}"
                start = f"g = np.random.{maker}({draw.randrange(2**32)})"
                yield f"{start}; {call}), {call}size=(150, 2))[::15], g.permutation(6), g.random()  # close"


def any_array(draw, *shape, kinds="f"):
    size, kind = range(shape[0] * (shape[1] if shape[1:] else 1)), draw.choice(kinds)
    values = [draw.randint(-4, 4) if kind == "i" else round(draw.uniform(-2, 2), 3) for _ in size]
    values = [complex(value, round(draw.random(), 2)) for value in values] if kind == "c" else values
    return f"np.array({values}).reshape{shape}"


def lines_about_statistics(draw):
    methods = (
        "linear lower higher nearest midpoint hazen weibull inverted_cdf averaged_inverted_cdf closest_observation"
    )
    for method in methods.split():
        start = f"a = {any_array(draw, draw.randint(1, 5), draw.randint(1, 20), kinds='fi')}"
        axis, shares = draw.choice([None, 0, 1]), [draw.choice([0, 50, 100, draw.uniform(0, 100)]) for _ in range(3)]
        yield f"{start}; np.percentile(a, {shares}, {axis}, method={method!r}), np.median(a, {axis})"
        yield f"{start}; np.histogram(a, {draw.randint(1, 12)}), np.unique(a, True, True, True)"
        yield f"{start}; np.interp(a, [-1, 0, 2], v[:3])"
        gappy = f"{start}; a = np.where(a > 1, nan, a)"
        yield f"{gappy}; np.nanmean(a, {axis}), np.nanvar(a, {axis}), np.nanmedian(a, {axis})"
        yield f"{start}; np.cov(a), np.convolve(a.ravel(), v, 'same'), np.einsum('ij,kj,k->i', a, a, a[:, 0])  # close"


def lines_about_transforms(draw):
    """Terms cancel, so the error is judged against the sum of their sizes."""
    for length in [draw.randint(1, 70) for _ in range(8)] + [64, 53, 120, 131, 254]:
        start = f"a = {any_array(draw, length, kinds='fc')}"
        for call in "fft(a)", "ifft(a)", "rfft(a.real)", f"irfft(a, {length + 1})":
            yield f"{start}; np.fft.{call} + 2 * abs(a).sum()  # close"


def lines_about_matrices(draw):
    """The vectors are compared too, so their order and, but for complex eigenvectors, their signs must be LAPACK's."""
    for _ in range(10):
        size, height = draw.randint(1, 6), draw.randint(1, 9)
        start = f"L = np.linalg; a = {any_array(draw, size, size, kinds='ffc')}; b = {any_array(draw, height, size)}"
        steady = f"{start}; a += 5 * np.eye({size})"
        yield f"{steady}; L.inv(a), L.det(a), L.solve(a, b[0]), L.solve(a, b.T), L.cholesky(a @ a.conj().T)  # close"
        yield f"{start}; w, u = L.eig(a); w.round(8) + 0, (u if u.dtype == float else u * u).round(8) + 0  # close"
        for results in "L.eigh(a + a.conj().T)", "L.svd(b, False)", "L.svd(a)", "L.qr(b)", "[L.pinv(b)]":
            yield f"{start}; [x.round(8) + 0 for x in {results}]  # close"


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "lines_about", [lines_about_distributions, lines_about_statistics, lines_about_transforms, lines_about_matrices]
)
def test_random_cases_agree_with_numpy(lines_about, seed, run):
    assert not (found := differences(run, list(lines_about(random.Random(seed))))), "\n".join(found)


@pytest.mark.parametrize(
    "value",
    [
        np.poly1d([1, 2], variable="z"),
        np.polynomial.Polynomial([1, 2]),
        np.polynomial.Chebyshev([1, 2, 3], domain=[0, 5], symbol="t"),
        np.linalg.eigh(np.eye(2)),
        *([np.unique_counts([4, 4, 1])] if RELEASE >= (2, 0) else []),
    ],
    ids=lambda value: type(value).__name__,
)
def test_polynomials_and_named_results_travel(value, run):
    require_numpy_2()
    [(given, captured, text)] = run(lambda given: (given, value, repr(value)), [value]).values()
    assert type(given) is type(captured) is type(value) and repr(given) == repr(captured) == text == repr(value)


def test_the_caller_can_catch_an_error_of_linalg(run):
    with pytest.raises(np.linalg.LinAlgError):
        run("import numpy\nnumpy.linalg.inv([[0.0]])").values()


def test_loops_that_are_long_enough_to_pause_lose_no_draw(run):
    calls = "normal(size=n)[::9973]", "integers(7, size=n, dtype='u1')[::9973]", "permutation(n)[::9973]"
    lines = [f"g, n = np.random.default_rng(5), 2**21; g.{call}, g.random()  # close" for call in calls]
    lines.append("np.fft.fft(np.arange(3 * 2**16) % 7)[::9973] + 10**6  # close")
    assert not (found := differences(run, lines)), "\n".join(found)


def test_elementary_functions_of_arrays_have_the_digits_of_the_math_module(run):
    def unequal(seed):
        x = np.random.default_rng(seed).random(500)
        names = "exp expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh cbrt".split()
        scales = {name: (1,) if name in ("asin", "acos") else (1e-9, 1, 600) for name in names}
        return [
            name
            for name in names
            for scale in scales[name]
            if getattr(np, name)(x * scale).tolist() != list(map(getattr(math, name), (x * scale).tolist()))
        ]

    require_numpy_2()
    assert run(unequal, [3]).values() == [[]]


@pytest.mark.parametrize("dtype", ["f8", "f4", "i8", "u8", "i2", "u1", "?"])
def test_long_rows_are_sorted_stably_whatever_their_range(run, dtype):
    def sort(task):
        length, spread = task
        numbers = np.random.default_rng(length).integers(-spread, spread, (2, length), endpoint=True).astype(dtype)
        if numbers.dtype.kind == "f":
            numbers[0, ::7], numbers[0, 1::11], numbers[0, 2::13] = np.nan, -np.inf, -0.0
        return numbers.argsort(kind="stable").tolist(), str(np.sort(numbers, kind="stable").tolist())

    tasks = [(length, spread) for length in (63, 64, 200, 700) for spread in (0, 3, 200, 70_000, 2**62)]
    assert run(sort, tasks).values() == list(map(sort, tasks))


@pytest.mark.parametrize("dtype", ["i8", "u8", "i1", "u1"])
def test_integers_are_divided_by_one_number_and_squared(run, dtype):
    def divide(divisor):
        limits = np.iinfo(dtype)
        numbers = np.array([limits.min, limits.min + 1, limits.max, *range(max(limits.min, -20), 20)], dtype)
        return [(each.dtype.name, each.tolist()) for each in (numbers // divisor, numbers % divisor, numbers**2)]

    divisors = [1, 2, 3, 16, 100, np.iinfo(dtype).max, np.iinfo(dtype).max // 2 + 1]
    assert run(divide, divisors).values() == list(map(divide, divisors))
