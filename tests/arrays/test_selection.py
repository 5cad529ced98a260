"""Medians and quantiles of long vectors are selected without sorting."""

import numpy as np
import pytest


def statistics_of(case):
    kind, dtype, length = case
    rng = np.random.default_rng(length)
    x = {
        "random": lambda: rng.normal(60, 20, length),
        "few values": lambda: rng.integers(0, 3, length),
        "constant": lambda: np.full(length, 7),
        "falling": lambda: np.arange(2 * length)[::-2] % 250,
        "hill": lambda: np.minimum(np.arange(length), np.arange(length)[::-1]) // 3,
        "with a NaN": lambda: np.append(rng.random(length), np.nan),
    }[kind]().astype(dtype)[::-1]
    return repr((np.median(x), np.nanmedian(x), np.percentile(x, [0, 37.5, 100]), np.quantile(x, 0.999)))


@pytest.mark.memcheck
def test_they_are_numpy_s(agrees):
    kinds = "random", "few values", "constant", "falling", "hill"
    cases = [(kind, dtype, length) for kind in kinds for dtype in ("f8", "f4", "i2") for length in (300, 301, 1400)]
    agrees(statistics_of, [*cases, ("few values", "u8", 500), ("with a NaN", "f8", 500), ("with a NaN", "f4", 501)])
