"""Times jobs of many shapes on a warm multiprocessing.Pool and on each backend, and checks that the answers agree.

The table gives how many times as fast as the Pool each backend is, from the call to a list of values.
"""

import argparse
import functools
import json
import multiprocessing
import random
import statistics
import sys
import threading
import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from held_out_shapes import SHAPES as HELD_OUT
from pools import CORES, timed
from varied_shapes import SHAPES as VARIED

import pysnek

MOVES_IN_A_MILLISECOND = 4000  # of walk(), on one CPython core
SHORT_SECONDS, LONG_SECONDS = 0.005, 3
CORPORA = Path(__file__).resolve().parent.parent.parent / "shared" / "corpora"
WORDS = "alpha bravo charlie delta echo foxtrot golf hotel india juliet kilo lima mike november oscar papa".split()
PRICES = {f"item {number}": number * 37 % 1000 for number in range(200_000)}


def walk(job: tuple[int, int]) -> int:
    """A random walk that counts its visits in a dict."""
    state, moves = job
    place, visits = 0, {}
    for _ in range(moves):
        state = (state * 1103515245 + 12345) % 2147483648
        place += 1 if state & 65536 else -1
        visits[place] = visits.get(place, 0) + 1
    return max(visits.values(), default=0)


def build_table(size: int) -> int:
    table = {number * 7: str(number) for number in range(size)}
    return sum(map(len, table.values()))


def describe(number: int) -> dict[str, Any]:
    return {"id": number, "square": number * number, "is_even": number % 2 == 0, "name": f"n{number}"}


def tidy(line: str) -> str:
    return " ".join(word.capitalize() for word in line.split() if word != "echo")


def try_formula(formula: str) -> int:
    function = eval(f"lambda x: {formula}")
    return sum(function(x) for x in range(100))


def run_source(source: str) -> None:
    with warnings.catch_warnings(action="ignore"):
        exec(source, {"__name__": "__main__"})


def square(number: int) -> int:
    return number * number


def count_words(text: str) -> list[tuple[str, int]]:
    counts: dict[str, int] = {}
    for word in text.split():
        counts[word] = counts.get(word, 0) + 1
    return sorted(counts.items())[:3]


def price_basket(seed: int) -> int:
    return sum(PRICES[f"item {(seed * 7919 + place * 104729) % 200_000}"] for place in range(20))


def list_multiples(number: int) -> list[int]:
    return [number * factor for factor in range(2000)]


def walks(milliseconds: Sequence[float]) -> list[tuple[int, int]]:
    return [(seed, int(length * MOVES_IN_A_MILLISECOND)) for seed, length in enumerate(milliseconds)]


def pareto_lengths(count: int) -> list[float]:
    draw = random.Random(1).paretovariate
    return [min(0.03 * draw(1.2), 300) for _ in range(count)]


def lines(count: int, length: int) -> list[str]:
    draw = random.Random(2).choices
    return [f"{number} {' '.join(draw(WORDS, k=length))}" for number in range(count)]


def formulas(count: int) -> list[str]:
    draw = random.Random(3)
    terms = ["x", "x * x", "(x + {0})", "x % {0}", "max(x, {0})", "({0} if x > 40 else x)", "abs(x - {0})"]
    return [" + ".join(term.format(draw.randint(1, 99)) for term in draw.choices(terms, k=5)) for _ in range(count)]


def corpus_sources(folder: Path) -> list[str]:
    """They are new each time, so that nothing that was compiled before can be used."""
    entries = [json.loads(line) for path in sorted(folder.glob("*.jsonl")) for line in path.read_text().splitlines()]
    return [f"{entry['source']}\n_ = {time.time_ns()}, {copy}\nNone" for copy in range(4) for entry in entries]


@dataclass(frozen=True)
class Shape:
    name: str
    task: Callable[[Any], Any]
    make_inputs: Callable[[], Sequence[Any]]
    calls: int = 1


def all_shapes(corpora: Path) -> list[Shape]:
    shapes = [
        Shape("10 tasks of 0.3 ms", walk, lambda: walks([0.3] * 10)),
        Shape("16 tasks of 50 ms", walk, lambda: walks([50] * 16)),
        Shape("200 tasks of 10 ms", walk, lambda: walks([10] * 200)),
        Shape("2,000 tasks of 2 ms", walk, lambda: walks([2] * 2000)),
        Shape("100,000 short tasks, and one of 0.2 s", walk, lambda: walks([0.01] * 50_000 + [200] + [0.01] * 50_000)),
        Shape("50,000 tasks with Pareto lengths", walk, lambda: walks(pareto_lengths(50_000))),
        Shape("500 tasks of 10 MB", build_table, lambda: range(100_000, 100_500)),
        Shape("50 calls of 300 tasks", walk, lambda: walks([0.3] * 300), calls=50),
        Shape("a million small dicts as results", describe, lambda: range(1_000_000)),
        Shape("a million distinct lines in, and as many out", tidy, lambda: lines(1_000_000, 8)),
        Shape("50,000 formulas for `eval`, each called 100 times", try_formula, lambda: formulas(50_000)),
        Shape("4,548 new sources", run_source, lambda: corpus_sources(corpora)),
        Shape("600 tasks of 20 ms", walk, lambda: walks([20] * 600)),
        Shape("20,000 tasks of 0.5 ms", walk, lambda: walks([0.5] * 20_000)),
        Shape("300,000 empty tasks, then 5,000 of 2 ms", walk, lambda: walks([0] * 300_000 + [2] * 5000)),
        Shape("4,000 tasks that grow from 0 to 4 ms", walk, lambda: walks([n / 1000 for n in range(4000)])),
        Shape("3 million squares", square, lambda: range(3_000_000)),
        Shape("1,000 texts of 100 KB", count_words, lambda: [f"{text} {text}" * 8 for text in lines(1000, 1000)]),
        Shape("200,000 tasks that read one large dict", price_basket, lambda: range(200_000)),
        Shape("2,000 lists of 2,000 ints as results", list_multiples, lambda: range(2000)),
        *(Shape(*row) for row in VARIED),
    ]
    return [shape for shape in shapes if shape.task is not run_source or corpora.is_dir()]


def run_on(backend: str, shape: Shape, inputs: Sequence[Any]) -> list[Any]:
    if shape.task is run_source:
        return pysnek.run_many(inputs, backend=backend).values()
    return pysnek.run_many(shape.task, inputs, backend=backend).values()


def wait_for_compilers() -> None:
    for thread in threading.enumerate():
        if thread.name == "pysnek compiler":
            thread.join()


def time_in_turns(
    shape: Shape, inputs: Sequence[Any], runs: list[Callable[[Any], Any]], repeats: int
) -> list[tuple[float, Any]]:
    """The median time and the answers of each run. They take turns, so that code compiled meanwhile serves all alike.

    The first call of each is not counted, unless it takes so long that warming up cannot matter. A very short call
    follows one of its own kind, or its time would depend on whether the run before it left the threads awake.
    """
    times, answers = {run: [] for run in runs}, {}
    for run in runs * (1 + repeats):
        if not times[run] or times[run][0] <= LONG_SECONDS:
            if times[run] and times[run][-1] < SHORT_SECONDS:
                run(inputs)
            given, answers[run] = shape.make_inputs() if shape.task is run_source else inputs, None
            seconds, answers[run] = timed(lambda: [run(given) for _ in range(shape.calls)][-1])  # noqa: B023
            times[run].append(seconds)
            wait_for_compilers()
    return [(statistics.median_low(times[run][1:] or times[run]), answers[run]) for run in runs]


def time_shape(shape: Shape, pool: Any, options: argparse.Namespace) -> tuple[float, list[float]]:
    """The Pool's seconds, and each backend's speed over it."""
    inputs = shape.make_inputs()
    chunk = max(1, len(inputs) // (16 * CORES))
    [(pool_seconds, expected)] = time_in_turns(shape, inputs, [lambda given: pool.map(shape.task, given, chunk)], 2)
    runs = [functools.partial(run_on, backend, shape) for backend in options.backends]
    outcomes = time_in_turns(shape, inputs, runs, options.repeats)
    for backend, (_, values) in zip(options.backends, outcomes, strict=True):
        if values != expected:
            sys.exit(f"{shape.name}: the answers on {backend} differ from CPython's")
    return pool_seconds, [pool_seconds / seconds for seconds, _ in outcomes]


def time_endless_loop() -> None:
    def times(inputs: list[tuple[int, int]]) -> float:
        return timed(lambda: pysnek.run_many(walk, inputs).errors)[0]

    inputs = walks([0.02] * 1_000_000)
    before = min(times(inputs), times(inputs))
    inputs[500_000] = (1, 10**15)
    print(f"\nOne endless loop among a million tasks delays the call by {times(inputs) - before:.1f} s.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=int, help="the numbers of the shapes, from 1; default: all")
    parser.add_argument("--backends", nargs="+", choices=["auto", "cpu", "cuda"])
    parser.add_argument("--repeats", type=int, default=3, help="warm calls, of which the median counts")
    parser.add_argument("--corpora", type=Path, default=CORPORA, help="a folder of programs in .jsonl files")
    parser.add_argument("--held-out", action="store_true", help="time the shapes that the scheduler was not tuned on")
    options = parser.parse_args()
    shapes = [Shape(*row) for row in HELD_OUT] if options.held_out else all_shapes(options.corpora)
    shapes = [shape for row, shape in enumerate(shapes, 1) if row in (options.rows or [row])]
    with multiprocessing.Pool(CORES) as pool:
        has_gpu = pysnek.run_many("0").backend == "cuda"
        options.backends = options.backends or (["auto", "cpu", "cuda"] if has_gpu else ["cpu"])
        print(f"| shape | Pool of {CORES}, ms | {' | '.join(options.backends)} |")
        print("|---|--:|" + "--:|" * len(options.backends))
        table = []
        for shape in shapes:
            pool_seconds, ratios = time_shape(shape, pool, options)
            table.append(ratios)
            print(
                f"| {shape.name} | {1000 * pool_seconds:.1f} | {' | '.join(f'{r:.2f}' for r in ratios)} |", flush=True
            )
    means = [f"{statistics.geometric_mean(column):.2f}" for column in zip(*table, strict=True)]
    print(f"| geometric mean | | {' | '.join(means)} |")
    if not (options.rows or options.held_out):
        time_endless_loop()


if __name__ == "__main__":
    main()
