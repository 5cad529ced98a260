"""The scripts that read a global SEED agree with CPython for other seeds too. PYSNEK_SEEDS says how many to try."""

import os

import pytest
from oracle import SCRIPT_NAMES, SCRIPTS

SEEDS = range(1, 1 + int(os.environ.get("PYSNEK_SEEDS", "2")))
SEEDED = [name for name in SCRIPT_NAMES if '"SEED"' in (SCRIPTS / name).read_text(encoding="utf-8")]


@pytest.mark.parametrize("name", SEEDED)
def test_other_seeds(name, oracle, run, backend):
    if backend != "cpu" and "PYSNEK_SEEDS" not in os.environ:
        pytest.skip("one lane is slow; a GPU takes part in the long mode")
    text = (SCRIPTS / name).read_text(encoding="utf-8")
    sources = [f"SEED = {seed}\n{text}" for seed in SEEDS]
    for seed, source, result in zip(SEEDS, sources, run(sources), strict=True):
        expected = oracle.run("-c", source)
        assert expected.returncode == 0, f"seed {seed}: {expected.stderr.decode()}"
        assert result.ok, f"seed {seed}: {result.error!r}"
        assert result.stdout.split("\n") == expected.stdout.decode().split("\n"), f"seed {seed}"
