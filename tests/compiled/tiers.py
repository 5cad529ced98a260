"""Runs a job with compiling forced, and compares it with the interpreter. tools/check_compiled.py uses this too."""

import contextlib
import dataclasses
import os
import traceback
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any, NamedTuple
from unittest import mock

import pysnek
from pysnek import _core
from pysnek._devices.cpu import CpuMachine
from pysnek._image.sessions import Image
from pysnek._jit import cache, process, toolchains
from pysnek._jit.analysis import feedback
from pysnek._jit.segments import planning
from pysnek._runtime.compiling import compilation, sampling

FAILING_GUARDS = "-DSNEK_FAILING_GUARDS"
QUICK_TO_COMPILE = "-O0 -Dalways_inline=unused"  # for the host, unless PYSNEK_JIT_FLAGS has a level of its own


@dataclasses.dataclass
class Case:
    name: str
    source: str
    inputs: Sequence[Any] | None = None  # for the function main(), if the source has one
    sampled: Sequence[Any] | None = None  # the inputs that the compiler sees, if those are others
    options: Mapping[str, Any] = dataclasses.field(default_factory=dict)


class Outcome(NamedTuple):
    value: str
    error: str
    stdout: str
    stderr: str
    steps: int


class Comparison(NamedTuple):
    outcomes: list[Outcome]  # the interpreter's
    differences: list[str]
    steps: int
    compiled_steps: int


def _compile_everything(memory: bytes, request: process.Request, max_nodes: int) -> bytes:
    """Functions are shared between their callers as usual, but nothing is left out for being rare."""
    if request.target == toolchains.HOST and not any(flag.startswith("-O") for flag in request.defines):
        request = request._replace(defines=[*request.defines, *QUICK_TO_COMPILE.split()])
    build = feedback.Feedback._build

    def build_and_lift_limit(self: feedback.Feedback, shared: set[int]) -> list[feedback.Node]:
        feedback.MAX_NODES = max_nodes
        return build(self, shared)

    with (
        mock.patch.object(feedback, "MAX_NODES", feedback.MAX_NODES),
        mock.patch.object(feedback.Feedback, "_build", build_and_lift_limit),
        mock.patch.object(planning, "_RARE", 0),
        mock.patch.object(cache, "store"),
    ):
        return process.compile_here(Image(_core.load_image(memory)), request)


@contextlib.contextmanager
def compiling_forced(flags: str = "", workers: Executor | None = None, max_nodes: int = 1 << 30) -> Iterator[None]:
    """Without worker processes, only one thread may compile. Code is never compiled again, nor cached on disk.

    With failing guards, the CPU's heaps also start small, so that allocations often fail too.
    """
    heap_words = 256 if FAILING_GUARDS in flags else CpuMachine.initial_heap_words

    def compile_apart(image: Image, request: process.Request) -> cache.Compiled | None:
        arguments = bytes(_core.image_memory(image.handle)), request, max_nodes
        data = workers.submit(_compile_everything, *arguments).result() if workers else _compile_everything(*arguments)
        return cache.Compiled.from_bytes(data)

    with (
        mock.patch.dict(os.environ, PYSNEK_JIT_FLAGS=f"{os.environ.get('PYSNEK_JIT_FLAGS', '')} {flags}"),
        mock.patch.object(process, "compile_apart", compile_apart),
        mock.patch.object(CpuMachine, "initial_heap_words", heap_words),
        mock.patch.object(cache, "load", return_value=None),
        mock.patch.object(compilation.Compilation, "_is_due", return_value=False),
        mock.patch.object(sampling, "_PARTS", 1 << 30),
        mock.patch.object(sampling, "_SECONDS", 60),
    ):
        yield


def outcome_of(result: pysnek.Result) -> Outcome:
    error = "".join(traceback.format_exception(result.error)) if result.error else ""
    return Outcome(repr(result.value), error, result.stdout, result.stderr, result.steps)


def _first_difference(ours: object, theirs: object) -> str:
    pairs = zip([*str(ours).split("\n"), None], [*str(theirs).split("\n"), None], strict=False)
    return next(f"{first!r:.400}, not {second!r:.400}" for first, second in pairs if first != second)


def describe_differences(ours: Outcome, expected: Outcome) -> str:
    fields = zip(Outcome._fields, ours, expected, strict=True)
    return "; ".join(f"{name}: {_first_difference(first, second)}" for name, first, second in fields if first != second)


def compare_tiers(case: Case, backend: str, interpreter: str | None = None) -> Comparison:
    """Call it with compiling forced. `interpreter` is the backend that interprets, if that is another."""
    # Each image keeps its code, so other flags need another source.
    source = f"{case.source}\nNone  # {os.environ['PYSNEK_JIT_FLAGS']}"
    options = {"seed": 1, "entry": None if case.inputs is None else "main", **case.options}
    if case.sampled is not None:
        pysnek.run_many(source, case.sampled, backend=backend, jit="wait", **options)
    compiled = pysnek.run_many(source, case.inputs, backend=backend, jit="wait", **options)
    interpreted = pysnek.run_many(source, case.inputs, backend=interpreter or backend, jit=False, **options)
    expected = list(map(outcome_of, interpreted))
    differences = [
        f"{case.name}, input {given!r:.60}: {describe_differences(ours, theirs)}"
        for given, ours, theirs in zip(case.inputs or [None], map(outcome_of, compiled), expected, strict=True)
        if ours != theirs
    ]
    return Comparison(expected, differences, compiled._buffers.steps, compiled._buffers.compiled_steps)
