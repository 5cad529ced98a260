"""Evolves a Python expression that fits some points, scoring each generation with pysnek and with a CPython pool.

Random expressions divide by zero, overflow and ask for powers such as 9 ** 9 ** 9. Each of those costs one task its
steps, and the search goes on.
"""

import argparse
import functools
import math
import random
import time

import pysnek
from examples.cpython_pool import CORES, call_within, timed_map

Tree = str | tuple[str, "Tree", "Tree"]

LIMITS = {"max_steps": 20_000, "max_heap": 1 << 20, "timeout": 60}
POINTS = [(x, x**3 - 2 * x * x + x % 3 + 7) for x in range(-32, 32)]
OPERATORS, WEIGHTS = ("+", "-", "*", "//", "%", "**"), (6, 6, 6, 2, 2, 1)
DEEPEST, WORST_ERROR, TOURNAMENT = 6, 10**12, 5
SCORER = "def error(points): return sum(abs({} - y) for x, y in points)"


def grow(chance: random.Random, depth: int) -> Tree:
    if depth == 0 or chance.random() < 0.2:
        return "x" if chance.random() < 0.6 else str(chance.randint(1, 9))
    return chance.choices(OPERATORS, WEIGHTS)[0], grow(chance, depth - 1), grow(chance, depth - 1)


def text_of(tree: Tree) -> str:
    return tree if isinstance(tree, str) else f"({text_of(tree[1])} {tree[0]} {text_of(tree[2])})"


def depth_of(tree: Tree) -> int:
    return 0 if isinstance(tree, str) else 1 + max(map(depth_of, tree[1:]))


def any_branch(tree: Tree, chance: random.Random) -> Tree:
    return tree if isinstance(tree, str) or chance.random() < 0.3 else any_branch(chance.choice(tree[1:]), chance)


def graft(tree: Tree, branch: Tree, chance: random.Random) -> Tree:
    if isinstance(tree, str) or chance.random() < 0.2:
        return branch
    operator, left, right = tree
    if chance.random() < 0.5:
        return operator, graft(left, branch, chance), right
    return operator, left, graft(right, branch, chance)


def breed(ranked: list[Tree], chance: random.Random) -> Tree:
    mother, father = (ranked[min(chance.choices(range(len(ranked)), k=TOURNAMENT))] for _ in range(2))
    child = graft(mother, any_branch(father, chance) if chance.random() < 0.7 else grow(chance, 2), chance)
    return child if depth_of(child) <= DEEPEST else mother


def as_error(value: object) -> float:
    """A program that failed has no value, and a negative power may have made it a float."""
    return value if type(value) is int and value < WORST_ERROR else math.inf


def error_on_cpython(points: list[tuple[int, int]], source: str) -> float:
    exec(source, namespace := {})
    return as_error(call_within(1, namespace["error"], points))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", default="auto", choices=["auto", "cuda", "cpu"])
    parser.add_argument("--population", type=int, help="default: 20,000 on a GPU, 2,000 on the CPU")
    parser.add_argument("--generations", type=int, default=10)
    options = parser.parse_args()
    backend, chance = pysnek.run_many("0", backend=options.backend).backend, random.Random(0)
    population = [grow(chance, 4) for _ in range(options.population or (20_000 if backend == "cuda" else 2000))]

    ours, finished = 0.0, []
    for generation in range(options.generations):
        sources = [SCORER.format(text_of(tree)) for tree in population]
        started = time.perf_counter()
        results = pysnek.run_many(sources, [POINTS], entry="error", backend=options.backend, **LIMITS)
        errors = [as_error(result.value) for result in results]
        ours += time.perf_counter() - started
        # No alarm can stop CPython in the middle of 9 ** 9 ** 9, so it is spared what met a limit here.
        stopped = {
            place for place, error in results.errors.items() if not isinstance(error, ArithmeticError | TypeError)
        }
        finished += [pair for place, pair in enumerate(zip(sources, errors, strict=True)) if place not in stopped]
        order = sorted(range(len(sources)), key=lambda place: (errors[place], len(sources[place])))  # noqa: B023
        ranked = [population[place] for place in order]
        print(f"generation {generation}: error {errors[order[0]]}, {len(stopped)} stopped, best {text_of(ranked[0])}")
        population = ranked[:1] + [breed(ranked, chance) for _ in ranked[1:]]

    theirs, expected = timed_map(functools.partial(error_on_cpython, POINTS), [source for source, _ in finished])
    if expected != [error for _, error in finished]:
        raise SystemExit("pysnek's scores differ from CPython's")
    print(f"pysnek on {backend}: {ours:.3f} s for {len(population) * options.generations:,} programs")
    print(f"CPython on {CORES} processes: {theirs:.3f} s for the {len(finished):,} that end, with equal scores")


if __name__ == "__main__":
    main()
