"""Times everyday NumPy calls on small arrays beside CPython with NumPy, and lists them by the time that pysnek loses.

Each call runs in a loop, in one task on one CPU thread with compiling off. The times are CPU times, less that of a run
with no turns of the loop. Set OPENBLAS_NUM_THREADS=1, or NumPy's idle threads count against it.
"""

import argparse
import statistics
from collections.abc import Callable

from pools import cpu_seconds

import pysnek

_VALUES = """
import numpy as np

source = np.random.default_rng(1)
X, Y, GRID, SQUARE = source.random(200) + 0.1, source.normal(size=200), source.random((15, 16)), source.random((6, 6))
WHOLE, TALL = source.integers(0, 20, 200), source.random((100, 4))
"""
_VARIABLES = """
x, y, g, k, m, tall = X.copy(), Y.copy(), GRID.copy(), WHOLE.copy(), SQUARE.copy(), TALL.copy()
z, t, s, mask, v, items = x + 1j * y, np.linspace(0, 1, 200), m @ m.T, y > 0, x[:6].copy(), x.tolist()
rng = np.random.default_rng(2)
"""
_CALLS = {
    "creation": """
        np.array(items) ¦ np.array([[1, 2], [3, 4]]) ¦ np.zeros(200) ¦ np.ones((15, 16)) ¦ np.full(200, 2.0) ¦ np.eye(6)
        np.arange(200) ¦ np.arange(0, 2, 0.01) ¦ np.linspace(0, 1, 200) ¦ np.logspace(0, 1, 50) ¦ np.zeros_like(x)
        np.meshgrid(v, v) ¦ np.mgrid[:15, :16] ¦ np.indices((15, 16)) ¦ np.diag(v) ¦ np.triu(g) ¦ np.hanning(200)
        np.fromiter(items, float) ¦ x.astype(int) ¦ x.tolist() ¦ x.copy() ¦ np.vander(x, 4) ¦ np.triu_indices(12, 1)
        """,
    "elementwise": """
        x + y ¦ 2 * x ¦ x / y ¦ x ** 2 ¦ x ** 3 ¦ x ** 1.5 ¦ 2 ** y ¦ x % 0.3 ¦ x // 0.3 ¦ k % 7 ¦ k // 3 ¦ k * x
        x < y ¦ mask & mask ¦ ~mask ¦ g - g[0] ¦ np.sqrt(x) ¦ np.exp(y) ¦ np.log(x) ¦ np.log10(x) ¦ np.log2(x)
        np.log1p(x) ¦ np.expm1(y) ¦ np.sin(y) ¦ np.cos(y) ¦ np.tan(y) ¦ np.tanh(y) ¦ np.sinh(y) ¦ np.arctan(y)
        np.arcsin(t) ¦ np.arccos(t) ¦ np.arctan2(y, x) ¦ np.hypot(x, y) ¦ np.cbrt(x) ¦ np.abs(y) ¦ np.floor(y)
        np.round(y, 2) ¦ np.sign(y) ¦ np.maximum(x, y) ¦ np.clip(y, 0, 1) ¦ np.where(mask, x, 0) ¦ np.radians(x)
        np.isnan(x) ¦ np.isclose(x, y) ¦ np.allclose(x, y) ¦ np.nan_to_num(x) ¦ np.logaddexp(x, y) ¦ np.sinc(y)
        np.divmod(k, 3) ¦ np.select([mask, x > 1], [1, 2]) ¦ np.add(x, y, out=t) ¦ np.divide(x, y, out=t, where=mask)
        x.astype("f") * 2
        """,
    "complex": """
        z * z ¦ z / z ¦ 1j * x ¦ np.abs(z) ¦ z.conj() ¦ np.exp(z) ¦ np.angle(z) ¦ z.real ¦ z.imag ¦ np.sqrt(z) ¦ -z
        np.log(z) ¦ z ** 3 ¦ z.sum() ¦ z.mean() ¦ z @ z ¦ np.vdot(z, z) ¦ x.astype(complex) ¦ z[mask] ¦ np.cumsum(z)
        z[:36].reshape(6, 6) @ z[:36].reshape(6, 6) ¦ np.outer(z[:12], z[:12]) ¦ z == 0 ¦ abs(z[3]) ¦ np.exp(z[3])
        """,
    "reductions": """
        x.sum() ¦ x.mean() ¦ x.std() ¦ x.var(ddof=1) ¦ x.max() ¦ x.argmax() ¦ x.prod() ¦ np.ptp(x) ¦ mask.sum()
        mask.any() ¦ g.sum(0) ¦ g.mean(1) ¦ g.std(0) ¦ g.max(1) ¦ g.argmin(0) ¦ np.cumsum(x) ¦ np.cumprod(x)
        np.count_nonzero(mask) ¦ np.maximum.accumulate(y) ¦ np.nanmean(x) ¦ np.nanmax(x) ¦ np.average(y, weights=x)
        np.array_equal(x, y) ¦ np.add.reduceat(x, [0, 50, 90]) ¦ np.add.at(t, k, 1.0) ¦ np.trace(m)
        np.apply_along_axis(np.sum, 1, g)
        """,
    "statistics": """
        np.median(x) ¦ np.median(g, 0) ¦ np.percentile(x, 90) ¦ np.quantile(x, [0.1, 0.5, 0.9]) ¦ np.histogram(y, 10)
        np.histogram(y, [-9, -1, 0, 1, 9]) ¦ np.histogram2d(x, y, 5) ¦ np.bincount(k) ¦ np.bincount(k, x)
        np.cov(tall.T) ¦ np.corrcoef(x, y) ¦ np.digitize(x, t) ¦ np.sort(x) ¦ np.sort(k) ¦ np.argsort(x)
        np.argpartition(x, 5) ¦ np.sort(g, 0) ¦ np.lexsort((x, k)) ¦ np.searchsorted(t, x) ¦ np.unique(k)
        np.unique(k, return_counts=True) ¦ np.unique(k, return_inverse=True) ¦ np.isin(k, [1, 5, 7])
        np.intersect1d(k, k[:9]) ¦ np.setdiff1d(k, k[:9])
        """,
    "shapes": """
        x[mask] ¦ x[k] ¦ g[k[:9] % 15, k[:9] % 16] ¦ g[:, [1, 3]] ¦ t[mask] = 0 ¦ g[1:-1, 1:-1] ¦ x.reshape(10, 20)
        g.T.ravel() ¦ np.concatenate([x, y]) ¦ np.stack([x, y]) ¦ np.vstack([x, y]) ¦ np.column_stack([x, y])
        np.append(x, 1) ¦ np.insert(x, 3, 1) ¦ np.delete(x, 3) ¦ np.roll(x, 3) ¦ np.roll(g, 1, 1) ¦ np.tile(v, 20)
        np.repeat(v, 20) ¦ np.flip(g) ¦ np.pad(g, 1) ¦ np.pad(g, 1, "edge") ¦ np.nonzero(mask) ¦ np.argwhere(g > 0.5)
        np.unravel_index(17, g.shape) ¦ np.array_split(x, 7) ¦ np.rot90(g) ¦ np.take_along_axis(g, g.argsort(1), 1)
        np.fill_diagonal(m, 1) ¦ np.r_[x, 1] ¦ np.lib.stride_tricks.sliding_window_view(x, 5).mean(1)
        g[np.ix_([1, 2], [3, 4])] ¦ sum(x) ¦ np.kron(m[:2], m)
        """,
    "signals": """
        np.fft.fft(x[:64]) ¦ np.fft.fft(z) ¦ np.fft.rfft(x) ¦ np.fft.rfft(x, 512) ¦ np.fft.rfft(x, 365)
        np.fft.fft(x[:101]) ¦ np.fft.ifft(z) ¦ np.fft.irfft(z[:129]) ¦ np.fft.fft2(g) ¦ np.fft.rfftfreq(200)
        np.fft.fftshift(x) ¦ np.diff(x) ¦ np.convolve(x, v, "same") ¦ np.correlate(x, x, "full") ¦ np.interp(x, t, y)
        np.interp(0.3, t, y) ¦ np.unwrap(y) ¦ np.gradient(x) ¦ np.gradient(g, 0.5) ¦ np.trapezoid(y, t)
        np.polyfit(t, y, 1) ¦ np.polyfit(t, y, 3) ¦ np.polyval(v, x) ¦ np.roots(v[:4])
        np.polynomial.Polynomial.fit(t, y, 2)
        """,
    "matrices": """
        x @ y ¦ m @ v ¦ m @ m ¦ g @ g.T ¦ tall.T @ tall ¦ np.outer(v, v) ¦ np.cross(v[:3], v[3:])
        np.einsum("ij,ij->i", g, g) ¦ np.einsum("ij,jk", m, m) ¦ np.tensordot(g, g) ¦ np.linalg.norm(x)
        np.linalg.norm(g, axis=1) ¦ np.linalg.solve(m, v) ¦ np.linalg.inv(m) ¦ np.linalg.det(m)
        np.linalg.lstsq(tall, x[:100]) ¦ np.linalg.qr(m) ¦ np.linalg.qr(tall) ¦ np.linalg.cholesky(s)
        np.linalg.eigh(s) ¦ np.linalg.eigh(s[:3, :3]) ¦ np.linalg.eigvalsh(s) ¦ np.linalg.eig(m) ¦ np.linalg.eigvals(m)
        np.linalg.svd(m) ¦ np.linalg.svd(tall, False) ¦ np.linalg.svd(g) ¦ np.linalg.pinv(tall)
        np.linalg.matrix_rank(m) ¦ np.linalg.matrix_power(m, 9) ¦ x.reshape(8, 5, 5) @ y.reshape(8, 5, 5)
        """,
    "random": """
        np.random.default_rng(5) ¦ np.random.seed(5) ¦ rng.random() ¦ rng.random(200) ¦ rng.uniform(1, 2, 200)
        rng.normal() ¦ rng.normal(0, 1, 200) ¦ rng.normal(x, 1) ¦ rng.integers(0, 9, 200) ¦ rng.exponential(2, 200)
        rng.poisson(4, 200) ¦ rng.poisson(40, 200) ¦ rng.poisson(x) ¦ rng.binomial(20, 0.3, 200) ¦ rng.binomial(k, 0.3)
        rng.lognormal(0, 1, 200) ¦ rng.gamma(2, 1, 200) ¦ rng.beta(2, 3, 200) ¦ rng.geometric(0.2, 200)
        rng.weibull(2, 200) ¦ rng.standard_t(5, 200) ¦ rng.triangular(0, 1, 3, 200) ¦ rng.choice(x, 50)
        rng.choice(200, 20, replace=False) ¦ rng.permutation(200) ¦ rng.choice(6, 200, p=v / v.sum()) ¦ rng.shuffle(x)
        rng.dirichlet(v) ¦ rng.multinomial(50, v / v.sum()) ¦ rng.multivariate_normal(v, s, 30) ¦ np.random.rand(200)
        np.random.randn(200) ¦ np.random.randint(0, 9, 200)
        """,
}


def source_of(call: str) -> str:
    """A program whose `task(turns)` repeats the call."""
    lines = ["def task(turns):", *_VARIABLES.strip().splitlines(), f"for _ in range(turns): {call}"]
    return _VALUES + "\n    ".join(lines)


def seconds_a_turn(run: Callable[[int], object]) -> float:
    def seconds(turns: int) -> float:
        return cpu_seconds(lambda: run(turns))

    run(1)
    empty, turns = min(seconds(0) for _ in range(3)), 4
    while seconds(turns) - empty < 0.003:
        turns *= 3
    return max(min(seconds(turns) for _ in range(3)) - empty, 1e-9) / turns


def measure(call: str) -> tuple[float, float]:
    """The times of pysnek and of NumPy."""
    source, namespace = source_of(call), {}
    exec(source, namespace)

    def on_pysnek(turns: int) -> list:
        return pysnek.run_many(source, [turns], entry="task", backend="cpu", threads=1, jit=False).values()

    return seconds_a_turn(on_pysnek), seconds_a_turn(namespace["task"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="time only the calls or the subjects that contain one of these")
    parser.add_argument("--top", type=int, help="list only this many")
    options = parser.parse_args()
    rows = [
        (*measure(call), call)
        for subject, text in _CALLS.items()
        for line in text.strip().splitlines()
        for call in line.strip().split(" ¦ ")
        if any(word in f"{subject}: {call}" for word in options.words or [""])
    ]
    print(f"{'pysnek µs':>10} {'NumPy µs':>10}  call")
    for ours, theirs, call in sorted(rows, key=lambda row: row[1] - row[0])[: options.top]:
        print(f"{ours * 1e6:10.1f} {theirs * 1e6:10.1f}  {call}")
    losses = [ours / theirs for ours, theirs, _ in rows]
    mean, slow = statistics.geometric_mean(losses), sum(loss > 3 for loss in losses)
    print(f"{len(rows)} calls, a geometric mean loss of {mean:.3g}, {slow} above 3")


if __name__ == "__main__":
    main()
