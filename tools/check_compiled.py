"""Runs programs with compiling forced, and compares their values, errors, output and steps with the interpreter's.

Each program is compiled twice, the second time with guards that fail at random. Random programs are also compared with
CPython.
"""

import argparse
import itertools
import multiprocessing
import os
import random
import sys
import tempfile
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = str(ROOT), str(ROOT / "tests"), str(ROOT / "tests" / "compiled")

import known_programs  # noqa: E402
import random_programs  # noqa: E402
from oracle import SCRIPT_NAMES, Oracle  # noqa: E402
from run_corpora import find_corpora, read_corpus  # noqa: E402
from tiers import FAILING_GUARDS, Case, compare_tiers, compiling_forced  # noqa: E402

SUITES = "scripts", "statements", "corpora", "regressions", "random"
PROGRAMS_IN_A_PART, DIFFERENCES_SHOWN = 25, 3


def cases_of(suite: str, options: argparse.Namespace) -> list[Case]:
    if suite == "random":
        return [random_programs.random_case(seed) for seed in range(options.seed, options.seed + options.seeds)]
    if suite == "regressions":
        return list(map(known_programs.regression, known_programs.REGRESSION_NAMES))
    if suite == "corpora":
        paths = sorted(folder.glob("*.jsonl")) if (folder := find_corpora()) else []
        if not paths:
            print("There are no corpora. PYSNEK_CORPORA can name their folder.")
        programs = [program for path in paths for program in read_corpus(path).items()]
        return [known_programs.corpus_part(dict(part)) for part in itertools.batched(programs, PROGRAMS_IN_A_PART)]
    make = known_programs.whole_script if suite == "scripts" else known_programs.script_by_statements
    return [make(name) for name in SCRIPT_NAMES]


def chosen_cases(options: argparse.Namespace) -> list[Case]:
    """The suites take turns, so that a run which is cut short still has some of each."""
    suites = []
    for suite in options.suites or SUITES:
        cases = [case for case in cases_of(suite, options) if options.match in case.name]
        random.Random(options.seed).shuffle(cases)
        suites.append(cases[: options.sample])
    return [case for row in itertools.zip_longest(*suites) for case in row if case is not None]


def check_all(cases: list[Case], options: argparse.Namespace, is_late: Callable[[], bool]) -> Iterator[bool]:
    """Says of each case that it had time for whether it passed."""
    oracle = Oracle.find()

    def check(case: Case) -> bool | None:
        if is_late():
            return None
        started = time.monotonic()
        try:
            comparison = compare_tiers(case, options.backend, "cpu")
            problems, share = comparison.differences, comparison.compiled_steps / max(1, comparison.steps)
            if case.name.startswith("seed"):
                with tempfile.TemporaryDirectory() as folder:
                    problems += random_programs.differences_from_cpython(case, comparison, oracle, Path(folder))
        except Exception:
            problems, share = [traceback.format_exc()], 0
        summary = f"{'FAILED' if problems else 'ok':6} {share:4.0%} compiled {time.monotonic() - started:5.1f} s"
        print("\n    ".join([f"{summary}  {case.name}", *problems[:DIFFERENCES_SHOWN]]), flush=True)
        return not problems

    with ThreadPoolExecutor(options.jobs) as threads:
        yield from (has_passed for has_passed in threads.map(check, cases) if has_passed is not None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"some of {', '.join(SUITES)} (default: all)")
    parser.add_argument("--backend", default="cpu", choices=["cpu", "cuda"], help="where the compiled code runs")
    parser.add_argument("--guards", default="both", choices=["sound", "failing", "both"])
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="how many programs are compiled at once")
    parser.add_argument("--seconds", type=float, default=float("inf"), help="start no program after so long")
    parser.add_argument("--sample", type=int, help="take only so many programs of each suite")
    parser.add_argument("--match", default="", help="take only the programs with this in their name")
    parser.add_argument("--seed", type=int, default=0, help="chooses the sample, and the first random program")
    parser.add_argument("--seeds", type=int, default=50, help="the number of random programs")
    parser.add_argument("--max-nodes", type=int, default=20_000, help="the most instructions compiled in one program")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(SUITES):
        parser.error(f"there is no suite {unknown.pop()}")
    warnings.simplefilter("ignore", SyntaxWarning)
    cases, results, started = chosen_cases(options), [], time.monotonic()
    rounds = {"sound": [""], "failing": [FAILING_GUARDS], "both": ["", FAILING_GUARDS]}[options.guards]
    with ProcessPoolExecutor(options.jobs, multiprocessing.get_context("spawn")) as workers:
        for number, flags in enumerate(rounds, 1):
            print("With guards that fail at random:" if flags else "With sound guards:", flush=True)
            deadline = started + options.seconds * number / len(rounds)
            with compiling_forced(flags, workers, options.max_nodes):
                results += check_all(cases, options, lambda deadline=deadline: time.monotonic() > deadline)
    left = len(cases) * len(rounds) - len(results)
    print(f"{sum(results)} of {len(results)} passed in {time.monotonic() - started:.0f} s, and {left} were not started")
    sys.exit(0 if results and all(results) else 1)


if __name__ == "__main__":
    main()
