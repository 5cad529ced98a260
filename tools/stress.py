"""The long forms of the memory tests, on the CPU, with a core that is built to fail its allocations.

`collect` runs the test suite with a collection at every allocation of every task. `sweep` runs each program once for
each of its allocations, which then raises MemoryError; the run must end in that, or with the usual output.
"""

import argparse
import ast
import importlib.util
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from buildtools.host import build_stress_extension  # noqa: E402

spec = importlib.util.spec_from_file_location("_core", ROOT / build_stress_extension())
sys.modules["pysnek._core"] = importlib.util.module_from_spec(spec)

from run_corpora import find_corpora, read_corpus  # noqa: E402

import pysnek  # noqa: E402
from pysnek._runtime.backends.backend import Backend  # noqa: E402

FIRST_TRIALS, MAX_ALLOCATIONS = 64, 1 << 30
# These handle any exception by design, so a program that uses one has only to end.
HANDLERS = ("__exit__", "except*", "atexit", "doctest", "threading", "unittest", "unraisablehook")


def tune(**fields: int) -> None:
    """Sets these fields in the Jobs of every backend that is made from now on."""
    plain_start = Backend.__init__

    def start(backend: Backend, machine: Any) -> None:
        plain_start(backend, machine)
        for name, value in fields.items():
            setattr(backend.tuning, name, value)

    Backend.__init__ = start


def collect(words: int, arguments: list[str]) -> int:
    import pytest

    tune(stress_budget=words)
    # The one that is left out has slices so short that each collection would end one.
    chosen = ["-m", "not native", "-k", "not cuda and not resume_on_other_lanes"]
    # Workers of xdist would load the ordinary core, and pass.
    return pytest.main(["-p", "no:xdist", *chosen, *arguments])


class LetThrough(ast.NodeTransformer):
    """A program that handled a MemoryError could rightly print anything."""

    def visit_Try(self, node: ast.Try) -> ast.AST:
        if node.handlers:
            node.handlers.insert(0, ast.ExceptHandler(ast.Name("MemoryError"), None, [ast.Raise()]))
        return self.generic_visit(node)


def programs(group: str) -> Iterator[tuple[str, str]]:
    if group == "scripts":
        yield from (
            (path.stem, path.read_text("utf-8")) for path in sorted((ROOT / "tests/conformance/scripts").rglob("*.py"))
        )
    elif corpora := find_corpora():
        for path in sorted(corpora.glob("*.jsonl")):
            yield from read_corpus(path).items()


def stems_from_memory(error: BaseException | None, depth: int = 10) -> bool:
    """A `finally` or an `__exit__` may fail in turn, on what the MemoryError left undone."""
    if error is None or isinstance(error, MemoryError) or not depth:
        return isinstance(error, MemoryError)
    inner = [error.__context__, error.__cause__, *getattr(error, "exceptions", ())]
    return any(stems_from_memory(each, depth - 1) for each in inner)


def trials(source: str, count: int, stride: int) -> pysnek.Results:
    """Task 0 is left alone, and task n fails after n * stride allocations."""
    backend = pysnek._runtime.backends.choose_backend("cpu")
    backend.tuning.fault_stride = stride
    return pysnek.run_many(source, [{}] * count, backend="cpu", seed=0)


def sweep_one(name: str, source: str, most: int) -> tuple[int, int]:
    """Gives the number of runs, and of those that went wrong."""
    source = ast.unparse(LetThrough().visit(ast.parse(source))) + "\nNone"
    # Each task would otherwise draw numbers of its own.
    source = ("import random\nrandom.seed(0)\n" if "random" in source else "") + source
    usual, allocations = trials(source, 1, 0)[0], FIRST_TRIALS
    if not usual.ok:
        print(f"{name} needs to handle a MemoryError, and is left out")
        return 0, 0
    while allocations < MAX_ALLOCATIONS and trials(source, 2, allocations)[1].steps != usual.steps:
        allocations += allocations // 2
    stride = -(-allocations // most)
    results, wrong = trials(source, allocations // stride + 1, stride), []
    for number, result in enumerate(() if any(handler in source for handler in HANDLERS) else results):
        # An error in a finalizer is only reported, as in CPython, and the program goes on without that work.
        if "MemoryError" in result.stderr:
            continue
        if not (result.stdout == usual.stdout if result.ok else stems_from_memory(result.error)):
            wrong.append(f"{name}, allocation {number * stride}: {result.error or 'other output'!r:.150}")
    if wrong:
        print(f"{wrong[0]} (and {len(wrong) - 1} more)", flush=True)
    return len(results), len(wrong)


def sweep(groups: list[str], most: int) -> int:
    counts = [sweep_one(name, source, most) for group in groups for name, source in programs(group)]
    runs, wrong = map(sum, zip((0, 0), *counts, strict=True))
    print(f"{len(counts)} programs, {runs:,} runs, {wrong} wrong")
    return 1 if wrong else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    collecting = commands.add_parser("collect", help="other arguments go to pytest")
    collecting.add_argument("--words", type=float, default=2e9, help="a task is spared after copying so many")
    sweeping = commands.add_parser("sweep")
    sweeping.add_argument("--groups", nargs="+", choices=["scripts", "corpora"], default=["scripts", "corpora"])
    sweeping.add_argument("--most", type=int, default=2000, help="runs of one program; past that, evenly spaced ones")
    options, others = parser.parse_known_args()
    if options.command == "collect":
        return collect(int(options.words), others)
    parser.parse_args()
    return sweep(options.groups, options.most)


if __name__ == "__main__":
    sys.exit(main())
