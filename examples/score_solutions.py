"""Scores generated solutions against test cases and prints pass@k, with pysnek and with a pool of CPython processes.

The "generator" stands for a language model. It damages a right solution at random, so that among its samples are right,
wrong, crashing, endless and malformed programs.
"""

import argparse
import collections
import functools
import math
import random
import re
import time
from dataclasses import dataclass
from typing import Any

import pysnek
from examples.cpython_pool import CORES, call_within, timed_map

# Several times what a right solution needs. An endless one holds its lane until these steps are gone.
LIMITS = {"max_steps": 50_000, "max_heap": 1 << 20, "max_stdout": 10_000, "timeout": 120}
SECONDS_FOR_CPYTHON = 0.02

SOLUTIONS = {
    "digit sum": """
def solve(number):
    total = 0
    while number > 0:
        total += number % 10
        number //= 10
    return total
""",
    "collatz length": """
def solve(number):
    steps = 0
    while number != 1:
        number = number // 2 if number % 2 == 0 else 3 * number + 1
        steps += 1
    return steps
""",
    "prime factors": """
def solve(number):
    factors, divisor = [], 2
    while number > 1:
        if number % divisor == 0:
            factors.append(divisor)
            number //= divisor
        else:
            divisor += 1
    return factors
""",
    "binary digits": """
def solve(number):
    if number < 2:
        return str(number)
    return solve(number // 2) + str(number % 2)
""",
}
SLIPS = [
    (" > ", " >= "),
    (" < ", " > "),
    (" == ", " != "),
    (" += ", " -= "),
    (" // ", " % "),
    ("//=", "%="),
    (" 1", " 0"),
]
SLIPS += [(":\n", "\n"), ("    return", "return"), ("solve(", "solution("), ("str(", "("), ("number", "numbr")]


@dataclass
class Problem:
    name: str
    samples: list[str]
    cases: list[int]
    answers: list[Any]


def generate(solution: str, number: int, chance: random.Random) -> str:
    for right, wrong in chance.sample(SLIPS, chance.randrange(4)):
        if places := [found.start() for found in re.finditer(re.escape(right), solution)]:
            place = chance.choice(places)
            solution = solution[:place] + wrong + solution[place + len(right) :]
    return f"# Sample {number}{solution}"


def load(source: str) -> Any:
    exec(source, namespace := {})
    return namespace["solve"]


def make_problem(name: str, samples: int, cases: int) -> Problem:
    chance, solution = random.Random(name), SOLUTIONS[name]
    inputs = [chance.randrange(1, 2000) for _ in range(cases)]
    sources = [generate(solution, number, chance) for number in range(samples)]
    return Problem(name, sources, inputs, list(map(load(solution), inputs)))


def verdict(results: list[pysnek.Result], answers: list[Any]) -> str:
    """The answers stay on the host, where no program can read or change them."""
    for result, answer in zip(results, answers, strict=True):
        if isinstance(result.error, pysnek.StepLimitExceeded | RecursionError):
            return "endless"
        if not result.ok:
            return "malformed" if isinstance(result.error, SyntaxError) else "crashed"
        if result.value != answer:
            return "wrong"
    return "right"


def score(problem: Problem, backend: str) -> list[str]:
    results = pysnek.run_many(problem.samples, problem.cases, entry="solve", backend=backend, **LIMITS)
    width = len(problem.cases)
    return [verdict(results[first : first + width], problem.answers) for first in range(0, len(results), width)]


def passes_on_cpython(cases: list[int], answers: list[Any], source: str) -> bool:
    solve = call_within(1, load, source)
    pairs = zip(cases, answers, strict=True)
    return all(call_within(SECONDS_FOR_CPYTHON, solve, case) == answer for case, answer in pairs)


def pass_at(k: int, samples: int, right: int) -> float:
    """The chance that one of k samples, drawn without replacement, is right."""
    return 1 - math.comb(samples - right, k) / math.comb(samples, k)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", default="auto", choices=["auto", "cuda", "cpu"])
    parser.add_argument("--samples", type=int, help="for each problem; default: 2,000 on a GPU, 200 on the CPU")
    parser.add_argument("--cases", type=int, default=32)
    options = parser.parse_args()
    backend = pysnek.run_many("0", backend=options.backend).backend
    samples, ours, theirs = options.samples or (2000 if backend == "cuda" else 200), 0.0, 0.0

    for name in SOLUTIONS:
        problem = make_problem(name, samples, options.cases)
        started = time.perf_counter()
        verdicts = score(problem, options.backend)
        ours += time.perf_counter() - started
        seconds, passed = timed_map(
            functools.partial(passes_on_cpython, problem.cases, problem.answers), problem.samples
        )
        theirs += seconds
        if passed != [each == "right" for each in verdicts]:
            raise SystemExit(f"pysnek's verdicts on {name} differ from CPython's")
        chances = [f"pass@{k} {pass_at(k, samples, sum(passed)):.3f}" for k in (1, 5, 10) if k <= samples]
        counts = [f"{count} {kind}" for kind, count in collections.Counter(verdicts).most_common()]
        print(f"{name:<15} {'  '.join(chances)}  ({', '.join(counts)})")
    print(f"pysnek on {backend}: {ours:.3f} s, running every case")
    print(f"CPython on {CORES} processes: {theirs:.3f} s, stopping at a sample's first failure, with equal verdicts")


if __name__ == "__main__":
    main()
