"""Runs a million tasks of which one in ten misbehaves, and checks how each of them ends."""

import argparse
import builtins
import collections
import copy
import json
import re
import sys
import time
from collections.abc import Callable
from typing import Any

import pysnek

LIMITS = {"max_steps": 60_000, "max_heap": 1 << 18, "max_stdout": 2000}
SHARED = {"rate": 3}
STEPS = pysnek.StepLimitExceeded
DEPTH = (RecursionError, MemoryError, STEPS)  # which limit comes first is not the point
Outcome = type[BaseException] | tuple[type[BaseException], ...] | Callable[[Any], bool]


def behave(number: int) -> tuple[int, str]:
    counts = collections.Counter(str(number * SHARED["rate"] * 2654435761))
    return sum(int(digit) * count for digit, count in counts.items()) + len(counts), "".join(sorted(counts))


def nested(depth: int, kind: type = list) -> Any:
    value = kind()
    for _ in range(depth):
        value = kind((value,))
    return value


def cycle() -> list[Any]:
    items: list[Any] = [shared := [1], shared]
    items.append(items)
    return items


def outlast() -> None:
    while True:
        try:
            while True:
                pass
        except BaseException:
            pass
        finally:
            continue  # noqa: B012


def recurse(depth: int) -> int:
    return depth and 1 + recurse(depth - 1)


def recurse_past_the_default() -> int:
    sys.setrecursionlimit(10**6)
    return recurse(1500)


def hoard() -> None:
    kept = []
    while True:
        kept.append(bytes(4000))


def chatter() -> None:
    while True:
        print("on and on")


def sort_under_a_key() -> None:
    items = [3, 1, 2]
    items.sort(key=lambda item: items.append(item) or item)


def grow_while_iterating() -> None:
    table = {0: 0}
    for key in table:
        table[key + 1] = 0


def clear_from_equality() -> object:
    table = {}

    class Key:
        def __hash__(self) -> int:
            return 1

        def __eq__(self, other: object) -> bool:
            table.clear()
            return False

    table[Key()] = 1
    return table.get(Key(), "gone")


def resume_itself() -> None:
    held: list[Any] = []
    held.append(next(held[0]) for _ in "a")
    next(held[0])


def vandalize() -> int:
    SHARED["rate"] = 0
    builtins.len = builtins.sum = builtins.sorted = None
    collections.Counter.items = None
    return SHARED["rate"]


MISBEHAVIOURS: list[tuple[str, Callable[[], Any], Outcome]] = [
    ("an endless loop that catches everything", outlast, STEPS),
    ("10 ** 10 ** 9", lambda: 10**10**9, (STEPS, MemoryError)),
    ("a huge string", lambda: "a" * 10**12, (MemoryError, STEPS)),
    ("a huge sum", lambda: sum(range(10**18)), STEPS),
    ("a backtracking pattern", lambda: re.match("(a|aa)+$", "a" * 80 + "b"), STEPS),
    ("a long sort", lambda: sorted([5, 3, 8, 1] * 1500), STEPS),
    ("a full heap", hoard, MemoryError),
    ("endless printing", chatter, MemoryError),
    ("endless recursion", lambda: recurse(-1), RecursionError),
    ("recursion 1,000 deep", lambda: recurse(1000), lambda value: value == 1000),
    ("recursion under a raised limit", recurse_past_the_default, lambda value: value == 1500),
    ("repr of deep data", lambda: repr(nested(4000)), DEPTH),
    ("== of cycles", lambda: cycle() == cycle(), DEPTH),
    ("hash of deep data", lambda: hash(nested(4500, tuple)), DEPTH),
    ("json of a cycle", lambda: json.dumps(cycle()), ValueError),
    ("json nested deeply", lambda: json.loads("[" * 5000), RecursionError),
    ("a copy of deep data", lambda: copy.deepcopy(nested(2000)), DEPTH),
    ("a deep result", lambda: nested(300), lambda value: value == nested(300)),
    ("a cyclic result", cycle, lambda value: value[2] is value and value[0] is value[1]),
    ("a result that cannot travel", lambda: (item for item in "a"), pysnek.ResultError),
    ("deeply nested source", lambda: compile("(" * 1000, "", "single"), SyntaxError),
    ("a list changed by its sort key", sort_under_a_key, ValueError),
    ("a dict changed during iteration", grow_while_iterating, RuntimeError),
    ("a dict cleared by __eq__", clear_from_equality, lambda value: value == "gone"),
    ("a generator that resumes itself", resume_itself, ValueError),
    ("changes to builtins and shared data", vandalize, lambda value: value == 0),
    ("reading a file", lambda: open(__file__).read(), (OSError, pysnek.Unsupported)),
    ("exiting", lambda: sys.exit(1), SystemExit),
]
ACTS = [act for _, act, _ in MISBEHAVIOURS]


def task(number: int) -> Any:
    return behave(number) if number % 10 else ACTS[number // 10 % len(ACTS)]()


def faults(results: pysnek.Results) -> collections.Counter[str]:
    found: collections.Counter[str] = collections.Counter()
    for number, result in enumerate(results):
        if number % 10:
            found["a task that behaved"] += result.value != behave(number)
            continue
        name, _, outcome = MISBEHAVIOURS[number // 10 % len(ACTS)]
        if not (
            isinstance(result.error, outcome)
            if isinstance(outcome, type | tuple)
            else result.ok and outcome(result.value)
        ):
            found[f"{name}: {type(result.error).__name__}"] += 1
    return +found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", default="auto", choices=["auto", "cuda", "cpu"])
    parser.add_argument("--tasks", type=int, help="default: a million on a GPU, 10,000 on the CPU")
    options = parser.parse_args()
    backend = pysnek.run_many(task, [1], backend=options.backend, **LIMITS).backend
    count = options.tasks or (1_000_000 if backend == "cuda" else 10_000)
    results = pysnek.run_many(task, range(count), backend=backend, timeout=120, **LIMITS)
    print(f"{count:,} tasks on {backend}, one in ten misbehaving in {len(ACTS)} ways: {results.timings['total']:.2f} s")
    started, found = time.perf_counter(), faults(results)
    print(f"{found.total()} ended wrongly (checking took {time.perf_counter() - started:.1f} s)")
    sys.exit("\n".join(f"{count:>9,} {name}" for name, count in found.items()) or 0)


if __name__ == "__main__":
    main()
