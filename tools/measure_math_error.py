"""Prints the table of docs/math.md: the error of each function against mpmath, and how often it equals CPython's."""

import argparse
import math
import random
import subprocess
import sysconfig
import tempfile
from collections.abc import Callable
from pathlib import Path

import mpmath

ROOT = Path(__file__).resolve().parent.parent
rng = random.Random(1)
Sampler = Callable[[], float]


def spread(everyday: float, lowest: float, highest: float, signed: bool = True) -> Sampler:
    """Half uniform up to `everyday`, and half with a binary exponent that is uniform between the other two."""

    def sample() -> float:
        size = rng.uniform(0, everyday) if rng.random() < 0.5 else 2 ** rng.uniform(lowest, highest)
        return rng.choice([size, -size]) if signed else size

    return sample


POSITIVE, ANGLE, UNIT = spread(4, -1070, 1023, signed=False), spread(10, -40, 1023), spread(1, -40, 0)
POWER, WIDE = spread(10, -40, 9.46), spread(10, -40, 60)
SAMPLERS: dict[str, list[Sampler]] = {
    "exp": [POWER],
    "exp2": [POWER],
    "expm1": [POWER],
    "log": [POSITIVE],
    "log2": [POSITIVE],
    "log10": [POSITIVE],
    "log1p": [lambda: rng.choice([UNIT, POSITIVE])()],
    "pow": [spread(4, -10, 10, signed=False), lambda: rng.choice([rng.uniform(-60, 60), rng.randint(-40, 40)])],
    "cbrt": [POSITIVE],
    "hypot": [WIDE, WIDE],
    "sin": [ANGLE],
    "cos": [ANGLE],
    "tan": [ANGLE],
    "asin": [UNIT],
    "acos": [UNIT],
    "atan": [WIDE],
    "atan2": [WIDE, WIDE],
    "sinh": [POWER],
    "cosh": [POWER],
    "tanh": [POWER],
    "asinh": [WIDE],
    "acosh": [lambda: 1 + abs(WIDE())],
    "atanh": [UNIT],
    "erf": [spread(6, -40, 3)],
    "erfc": [spread(6, -10, 4.7)],
    "gamma": [spread(20, -40, 7.4)],
    "lgamma": [spread(20, -40, 40)],
}
REFERENCES = {"exp2": lambda x: 2**x, "pow": mpmath.power, "lgamma": lambda x: mpmath.loggamma(x).real}


def run_in_core(runner: Path, name: str, cases: list[list[float]]) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder) / "cases.py"
        lines = ";".join(" ".join(map(repr, case)) for case in cases)
        script.write_text(
            f"import math\nfor case in {lines!r}.split(';'):\n    print(math.{name}(*map(float, case.split())))"
        )
        output = subprocess.check_output([runner, ROOT / "patches", script, sysconfig.get_path("stdlib")])
        return list(map(float, output.split()))


def worst_error(results: list[float], truths: list[mpmath.mpf]) -> float:
    pairs = zip(results, truths, strict=True)
    return max(float(abs(result - truth) / math.ulp(float(truth))) for result, truth in pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=10000)
    parser.add_argument("--runner", type=Path, default=ROOT / "build/runner/run_script")
    options = parser.parse_args()
    mpmath.mp.prec = 120
    print("| function | worst error | CPython's worst error | equal to CPython |\n|---|--:|--:|--:|")
    for name, samplers in SAMPLERS.items():
        cases = [[sample() for sample in samplers] for _ in range(options.samples)]
        reference = REFERENCES.get(name) or getattr(mpmath, name)
        truths = [reference(*map(mpmath.mpf, case)) for case in cases]
        ours, theirs = run_in_core(options.runner, name, cases), [getattr(math, name)(*case) for case in cases]
        equal = sum(left == right for left, right in zip(ours, theirs, strict=True)) / len(cases)
        print(f"| `{name}` | {worst_error(ours, truths):.3f} | {worst_error(theirs, truths):.3f} | {equal:.2%} |")


if __name__ == "__main__":
    main()
