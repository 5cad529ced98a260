"""Times several hundred everyday operations beside CPython, and lists them by how much slower pysnek is.

Run it as `python bench/census`. Each operation runs in a loop, with compiling off, and the time of a run with no turns
of that loop is subtracted. On the CPU that is one task on one thread, and the time is CPU time. On a GPU it is --tasks
identical tasks, and the kernel's time is divided by their number. With --first-use it lists instead the steps that each
task spends on an operation's first turn beyond those of a later one.
"""

import argparse
import statistics
import textwrap
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

import builtin_types
import language
import library
import long_operands
from group import Group

import pysnek

GROUPS = language.GROUPS + builtin_types.GROUPS + library.GROUPS + long_operands.GROUPS


class Row(NamedTuple):
    loss: float
    seconds: float
    cpython_seconds: float
    steps: float
    name: str


def source_of(group: Group, statements: list[str]) -> str:
    """A program whose `task((index, turns))` repeats one of the statements."""
    parts = [textwrap.dedent(group.definitions)]
    for index, statement in enumerate(statements):
        loop = "for _ in range(turns):\n" + textwrap.indent(statement, "    ")
        body = textwrap.dedent(group.variables).strip() + "\n" + loop
        parts.append(f"def loop_{index}(turns):\n" + textwrap.indent(body, "    "))
    parts.append(f"LOOPS = [{', '.join(f'loop_{index}' for index in range(len(statements)))}]")
    parts.append("def task(request):\n    LOOPS[request[0]](request[1])\n")
    return "\n".join(parts)


def cpu_seconds(call: Callable[[], object]) -> float:
    start = time.process_time()
    call()
    return time.process_time() - start


def time_on_cpython(task: Callable, index: int, seconds: float) -> float:
    """The time of one turn."""

    def run(turns: int) -> float:
        return min(cpu_seconds(lambda: task((index, turns))) for _ in range(3))

    turns, empty = 2, run(0)
    while (spent := run(turns) - empty) < max(seconds / 2, empty):
        turns *= 3
    return spent / turns


def time_on_pysnek(source: str, index: int, options: argparse.Namespace) -> tuple[float, float]:
    """The time and the steps of one turn."""
    on_cpu = options.backend == "cpu"
    tasks, settings = (1, {"threads": 1}) if on_cpu else (options.tasks, {})

    def run(turns: int) -> tuple[float, int]:
        inputs = [(index, turns)] * tasks
        start = time.process_time()
        results = pysnek.run_many(source, inputs, entry="task", backend=options.backend, jit=False, **settings)
        seconds = time.process_time() - start if on_cpu else results.timings["kernel"]
        if not results[0].ok:
            raise RuntimeError(results[0].error)
        return seconds, results[0].steps

    run(1)
    empty, first_steps = min(run(0) for _ in range(3 if on_cpu else 1))
    turns = 1
    while (whole := run(turns))[0] - empty < options.seconds / 2:
        turns *= 4
    seconds, steps = min([whole] + [run(turns) for _ in range(2 if on_cpu else 0)])
    return max(seconds - empty, 1e-9) / turns / tasks, (steps - first_steps) / turns


def programs(words: list[str]) -> Iterator[tuple[str, list[str]]]:
    """For each group, the source of the operations that these words choose, and their names."""
    for group in GROUPS:
        names = {statement: f"{group.name}: {' '.join(statement.split())}" for statement in group.statements()}
        if chosen := [s for s, name in names.items() if not words or any(word in name for word in words)]:
            yield source_of(group, chosen), [names[statement] for statement in chosen]


def measure(source: str, names: list[str], options: argparse.Namespace) -> Iterator[Row]:
    namespace = {"__name__": "__main__"}
    exec(source, namespace)
    for index, name in enumerate(names):
        on_cpython = time_on_cpython(namespace["task"], index, options.seconds / 2)
        seconds, steps = time_on_pysnek(source, index, options)
        yield Row(seconds / on_cpython, seconds, on_cpython, steps, name)


def first_uses(source: str, names: list[str]) -> Iterator[tuple[int, int, str]]:
    """The extra steps of each operation's first turn, the steps of its second, and its name."""
    for index, name in enumerate(names):
        results = pysnek.run_many(source, [(index, turns) for turns in range(3)], entry="task", backend="cpu")
        none, one, two = (result.steps for result in results)
        yield (one - none) - (two - one), two - one, name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="time only the operations whose names contain one of these")
    parser.add_argument("--backend", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--tasks", type=int, default=16_384, help="how many copies of a task a GPU runs")
    parser.add_argument("--seconds", type=float, default=0.003, help="about how long one measurement lasts")
    parser.add_argument("--top", type=int, help="list only this many")
    parser.add_argument("--first-use", action="store_true", help="list the extra steps of first turns")
    options = parser.parse_args()
    if options.first_use:
        print(f"{'extra':>8} {'steps':>8}  operation")
        costs = sorted((cost for program in programs(options.words) for cost in first_uses(*program)), reverse=True)
        for extra, steps, name in costs[: options.top]:
            print(f"{extra:8} {steps:8}  {name}")
        return
    rows = sorted((row for program in programs(options.words) for row in measure(*program, options)), reverse=True)
    print(f"{'loss':>8} {'pysnek ns':>11} {'CPython ns':>11} {'steps':>8}  operation")
    for row in rows[: options.top]:
        times = f"{row.seconds * 1e9:11.1f} {row.cpython_seconds * 1e9:11.1f}"
        print(f"{row.loss:8.3g} {times} {row.steps:8.0f}  {row.name}")
    mean = statistics.geometric_mean(row.loss for row in rows)
    print(f"{len(rows)} operations, a geometric mean loss of {mean:.3g}, {sum(row.loss > 3 for row in rows)} above 3")


main()
