"""Times pysnek.score() beside a harness that starts a CPython process for each test, 16 at a time.

A stand-in for a language model damages right solutions at random. Every call gets new programs and new tests, so no
cache serves it. The harness gets a few seconds for each row, and its verdicts are compared with pysnek's.
"""

import argparse
import ast
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from pools import CORES, timed

import pysnek

PROCESSES, SECONDS_FOR_A_TEST, SECONDS_FOR_A_ROW = 16, 1, 5
SAMPLES_OF_A_PROBLEM = 8


def numbers(chance: random.Random) -> list[int]:
    return [chance.randrange(1, 100) for _ in range(chance.randrange(5, 40))]


def word(chance: random.Random) -> str:
    return "".join(chance.choices("abcde", k=chance.randrange(3, 16)))


# Each is the source of solve(), and a function that makes its argument.
PROBLEMS: list[tuple[str, Callable[[random.Random], Any]]] = [
    (
        """
import bisect
def solve(values):
    tails = []
    for value in values:
        place = bisect.bisect_left(tails, value)
        if place == len(tails):
            tails.append(value)
        else:
            tails[place] = value
    return len(tails)
""",
        numbers,
    ),
    (
        """
from collections import Counter
def solve(text):
    counts = Counter(text)
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return "".join(letter * count for letter, count in ranked if count > 1)
""",
        word,
    ),
    (
        """
def solve(text):
    other = text[::-1]
    row = [0] * (len(other) + 1)
    for letter in text:
        above, row = row, [0]
        for place, match in enumerate(other):
            row.append(above[place] + 1 if letter == match else max(row[-1], above[place + 1]))
    return row[-1]
""",
        word,
    ),
    (
        """
import heapq
def solve(values):
    heap, costs = list(values), []
    heapq.heapify(heap)
    for _ in range(len(values) - 1):
        cost = heapq.heappop(heap) + heapq.heappop(heap)
        costs.append(cost)
        heapq.heappush(heap, cost)
    return [max(costs), sum(costs)]
""",
        numbers,
    ),
]
SLIPS = [(" > ", " >= "), (" == ", " != "), (" + ", " - "), (" - ", " + "), ("max(", "min("), ("[0]", "[1]")]
SLIPS += [("len(", "size("), (".append", ".add"), ("    return", "return"), (" + 1)", ")")]
SCRIPT = """
import sys
words = sys.stdin.read().split()
print(solve(words[0] if words[0].isalpha() else [*map(int, words)]))
"""
ENDLESS = "\nwhile True:\n    pass\n"


class Row(NamedTuple):
    kind: str
    endless_share: float = 0  # A row that has endless programs stops at each program's first failure.

    def __str__(self) -> str:
        return self.kind + (f"; {self.endless_share:.0%} endless" if self.endless_share else "")


def make_test(kind: str, argument: Any, answer: Any) -> Any:
    if kind == "stdin":
        return {
            "stdin": argument if isinstance(argument, str) else " ".join(map(str, argument)),
            "stdout": f"{answer}\n",
        }
    return {"args": [argument], "expected": answer} if kind == "calls" else f"assert solve({argument!r}) == {answer!r}"


def make_batch(row: Row, seed: str, options: argparse.Namespace) -> tuple[list[str], list[list[Any]]]:
    chance, programs, tests = random.Random(seed), [], []
    for number in range(options.programs):
        if number % SAMPLES_OF_A_PROBLEM == 0:
            solution, make_argument = PROBLEMS[number // SAMPLES_OF_A_PROBLEM % len(PROBLEMS)]
            exec(solution, namespace := {})
            arguments = [make_argument(chance) for _ in range(options.tests)]
            cases = [make_test(row.kind, argument, namespace["solve"](argument)) for argument in arguments]
        source = solution
        for right, wrong in chance.sample(SLIPS, chance.randrange(3)):
            source = source.replace(right, wrong, 1)
        source += ENDLESS * (chance.random() < row.endless_share) + SCRIPT * (row.kind == "stdin")
        programs.append(f"# Sample {number} of {seed}{source}")
        tests.append(cases)
    return programs, tests


def passes_in_a_process(program: str, test: Any) -> bool:
    if isinstance(test, str):
        source, text = f"{program}\n{test}", ""
    elif "stdin" in test:
        source, text = program, test["stdin"]
    else:
        source, text = f"{program}\nprint(repr(solve(*{test['args']!r})))", ""
    # A limit on the processor's time does not fail a right program when the machine is busy.
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_CPU, [{SECONDS_FOR_A_TEST}] * 2)\n"
    done = subprocess.run([sys.executable, "-I", "-c", limit + source], input=text, capture_output=True, text=True)
    if done.returncode or isinstance(test, str):
        return not done.returncode
    return done.stdout == test["stdout"] if "stdin" in test else ast.literal_eval(done.stdout) == test["expected"]


def run_harness(programs: list[str], tests: list[list[Any]], stops: bool) -> tuple[float, list[list[bool]]]:
    """Gives the tests that it scores in a second, and the verdicts of the programs that it had time for."""
    started = time.perf_counter()

    def run_program(program: str, cases: list[Any]) -> list[bool]:
        if time.perf_counter() - started > SECONDS_FOR_A_ROW:
            return []
        passed: list[bool] = []
        for case in cases:
            passed.append(not (stops and False in passed) and passes_in_a_process(program, case))
        return passed

    with ThreadPoolExecutor(PROCESSES) as pool:
        verdicts = list(pool.map(run_program, programs, tests))
    return sum(map(len, verdicts)) / (time.perf_counter() - started), verdicts


def measure(row: Row, options: argparse.Namespace) -> bool:
    """Prints a row, and says whether the verdicts agree. The first call, which loads the modules, does not count."""
    times, stops = [], bool(row.endless_share)

    def score(programs: list[str], tests: list[list[Any]]) -> list[list[str]]:
        scores = pysnek.score(programs, tests, entry="solve", stop_at_failure=stops, backend=options.backend)
        return [each.verdicts for each in scores]

    for repeat in range(1 + (min(options.repeats, 3) if stops else options.repeats)):
        batch = make_batch(row, f"{row} {repeat}", options)
        seconds, verdicts = timed(lambda batch=batch: score(*batch))
        times.append(seconds)
    theirs, expected = run_harness(*batch, stops)
    pairs = zip(verdicts, expected, strict=True)
    agrees = all([verdict == "passed" for verdict in ours] == passed for ours, passed in pairs if passed)
    seconds = statistics.median(times[1:])
    ours, right = options.programs * options.tests / seconds, sum(set(each) == {"passed"} for each in verdicts)
    cells = f"{right / len(verdicts):.0%}", f"{1000 * seconds:.1f}", f"{ours:,.0f}", f"{theirs:,.0f}"
    print(f"| {row}", *cells, f"{ours / theirs:.0f}", "equal |" if agrees else "DIFFERENT |", sep=" | ", flush=True)
    return agrees


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", default="auto", choices=["auto", "cuda", "cpu"])
    parser.add_argument("--programs", type=int, default=256, help="in a call")
    parser.add_argument("--tests", type=int, default=20, help="for each program")
    parser.add_argument("--repeats", type=int, default=9, help="of which the median counts")
    options = parser.parse_args()
    print(f"{options.programs} programs of {options.tests} tests a call, on {options.backend}, with {CORES} cores.\n")
    print("| tests | right | ms a call | tests a second | with processes | times as fast | verdicts |")
    print("|---|--:|--:|--:|--:|--:|---|")
    # A GPU's lane would take minutes over an endless program that cannot move to the CPU.
    rows = [Row("stdin"), Row("calls"), Row("assertions")] + [Row("calls", 0.02)] * (options.backend != "cuda")
    sys.exit(0 if all([measure(row, options) for row in rows]) else "some verdicts differ from CPython's")


if __name__ == "__main__":
    main()
