"""The lanes of a GPU's warp share their loops over arrays. Each must get its own results, whatever the others do."""

import numpy as np
import pytest

TYPES = ["f8", "f8", "f4", "f2", "i8", "u8", "i4", "u1", "i1", "?"]
OPERATIONS = """
    x + y ¦ 3 * x ¦ x / (y + 1) ¦ x < y ¦ x % 7 ¦ np.maximum(x, 5) ¦ np.sqrt(x) ¦ np.floor(x / 3) ¦ np.fmod(x / 1, 2.5)
    x[::-2] * y[::2] ¦ g + g[0] ¦ g * g[:, :1] ¦ g.T + 1 ¦ g[:, None, :] * g[None, :3, :] ¦ x * y.astype("f8")
    ~(x > 3) ¦ x.astype("i2") ¦ g.T.copy() ¦ np.roll(g, 1, 1) ¦ np.concatenate([x, y[1:]]) ¦ np.full(len(x), x[0])
    np.zeros(len(x)) ¦ np.arange(len(x)) ¦ np.where(x > y, x, 1) ¦ x[np.arange(len(x))[::-1]] ¦ x[x > 2]
    (x + 1j) * (y - 2j) ¦ g.sum(0) ¦ g.sum(1) ¦ g.max(0) ¦ g.argmin(1) ¦ g.astype("f8").mean(1) ¦ g @ g.T ¦ g @ g[0]
    np.sort(x) ¦ np.sort(g, 0) ¦ np.argsort(x, kind="stable") ¦ np.convolve(x / 1.0, [1, 2, 3])
    np.correlate(x.astype("f8"), y.astype("f8"), "full") ¦ np.interp(x.astype("f8"), [0, 4, 8], [0, 8, 4])
    np.fft.ifft(np.fft.fft(x.astype("f8"))).real.round(6) + 0 ¦ np.add(g, 1, out=np.zeros(g.shape[::-1]).T)
    x.astype("O")[::2].copy() ¦ g.cumsum(0) ¦ np.maximum.accumulate(g) ¦ x.cumsum() ¦ g.astype("f8").mean(0) ¦ x // 4
    x % 4 ¦ 9.0 - x ¦ x.argmax() ¦ np.append(x, [12, 0]).argmax() ¦ (x + 1.0).min() ¦ np.count_nonzero(x) ¦ x.sum()
    (g > 1).all(1) ¦ (g > 8).any(0) ¦ np.count_nonzero(g > 4, axis=0) ¦ x * (y > 3) ¦ x + y.astype("i8")
    x < y.astype("f4") ¦ (x > 2) & (y < 7) ¦ g[:, ::2] * g[:, :1].astype("i4") ¦ operator.iadd(x * 1.0, y[::-1])
    operator.imul(g.astype("i8"), g > 2) ¦ x[::3] ** 2 ¦ np.float32(0.1) * x ¦ np.hypot(x * 1.0, 0)
    g[:4] @ np.stack([g.T, g.T[::-1]])[..., :5] ¦ np.matmul(g[None, :3, None, :], np.stack([g[:4].T] * 2)[:, None])
    (g[:3] * 1j) @ np.stack([g[:2].T] * 3) ¦ g[:, :0] @ np.zeros((2, 0, 3)) ¦ np.zeros((0, 2, 2)) @ np.ones((1, 2, 4))
    np.array([[x[0], 1j], [np.exp(0j), 2**40]]) ¦ np.array([(x[1], True)], complex) ¦ np.array([[x[0]], [1j]])
"""
CALLS = [call for line in OPERATIONS.strip().splitlines() for call in line.strip().split(" ¦ ")]
SOURCE = f"""
import operator
import numpy as np

CALLS = [{", ".join(f"lambda x, y, g: {call}" for call in CALLS)}]

def main(task):
    numbers, dtype, length, width = task
    x, y = np.random.default_rng(length).integers(0, 10, (2, length)).astype(dtype)
    g = np.resize(x, (length // width + 1, width))
    return [CALLS[number](x, y, g) for number in numbers]
"""


def check(run, tasks):
    exec(SOURCE, namespace := {})
    for task, found in zip(tasks, run(SOURCE, tasks, entry="main", lanes=32).values(), strict=True):
        for number, ours, theirs in zip(task[0], found, namespace["main"](task), strict=True):
            assert (ours.dtype, ours.tolist()) == (theirs.dtype, theirs.tolist()), (CALLS[number], task[1:])


@pytest.mark.memcheck
def test_lanes_do_the_same_to_arrays_of_other_sizes_and_types(run):
    draw = np.random.default_rng(1).integers
    everything = range(len(CALLS))
    check(run, [(everything, TYPES[n % len(TYPES)], int(draw(3, 400)), int(draw(1, 40))) for n in range(64)])


def test_lanes_do_other_operations(run):
    draw = np.random.default_rng(2).integers
    check(run, [(draw(0, len(CALLS), 8).tolist(), "f8", int(draw(20, 300)), int(draw(1, 9))) for _ in range(96)])


def test_only_the_lane_that_owns_an_array_hears_of_its_trouble(run):
    def divide(number):
        divisors, places = np.ones(100), np.arange(100)
        divisors[number], places[number] = number % 3, 100 if number % 5 == 0 else 0
        try:
            with np.errstate(divide="raise"):
                return float((1 / divisors)[places].sum())
        except (FloatingPointError, IndexError) as error:
            return type(error).__name__

    assert run(divide, range(64), lanes=32).values() == list(map(divide, range(64)))


def test_a_view_whose_elements_overlap_is_written_in_order(run):
    def fill(number):
        base = np.zeros(60)
        np.lib.stride_tricks.as_strided(base, (30, 30), (8, 8))[...] = np.arange(900.0).reshape(30, 30) + number
        return base.tolist()

    assert run(fill, range(32), lanes=32).values() == list(map(fill, range(32)))


def test_long_lists_are_filled_copied_and_collected(run):
    def churn(length):
        kept = []
        for turn in range(40):
            kept = [([turn] * length + kept[0][:length] if kept else [0] * length), *kept[:2]]
            del kept[0][:3]
        return kept

    assert run(churn, range(60, 380, 5), lanes=32).values() == list(map(churn, range(60, 380, 5)))
