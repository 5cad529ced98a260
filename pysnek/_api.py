"""run_many()."""

import math
import operator
import secrets
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from . import _core
from ._backends import choose_backend
from ._backends.scheduler import ModuleNeeded, Work
from ._images import Limits
from ._inputs import Inputs, classify_inputs, packed_inputs
from ._programs import Program, as_source, prepare_one, prepare_sources, with_module
from ._results import Results

DEFAULT_MAX_STEPS = 1_000_000_000
DEFAULT_MAX_HEAP = 256 << 20
SMALLEST_HEAP = 1024


def _limit(name: str, value: int | None, least: int, most: int) -> int:
    if value is None:
        return most
    number = int(value) if isinstance(value, float) and value.is_integer() else operator.index(value)
    if number < least:
        raise ValueError(f"{name} must be at least {least}, or None for no limit, not {value!r}")
    return min(number, most)


def _limits(max_steps: int | None, max_heap: int | None, timeout: float | None) -> Limits:
    if timeout is not None and not timeout >= 0:
        raise ValueError(f"timeout must be a number of seconds, or None, not {timeout!r}")
    return Limits(
        _limit("max_steps", max_steps, 1, _core.UNLIMITED_STEPS),
        _limit("max_heap", max_heap, SMALLEST_HEAP, 8 * _core.LARGEST_HEAP_WORDS) // 8,
        math.inf if timeout is None else time.monotonic() + timeout,
    )


def run_many(
    program: Program | Sequence[Program],
    inputs: Iterable[Any] | None = None,
    *,
    entry: str | None = None,
    star: bool = False,
    pairwise: bool = False,
    backend: str = "auto",
    max_steps: int | None = DEFAULT_MAX_STEPS,
    max_heap: int | None = DEFAULT_MAX_HEAP,
    timeout: float | None = None,
    seed: int | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Results:
    """Runs a function or a source, or each of a list of them, on each input. See docs/api.md."""
    started = time.perf_counter()
    limits = _limits(max_steps, max_heap, timeout)
    seed = secrets.randbits(63) if seed is None else operator.index(seed)
    chosen = choose_backend(backend)
    many = isinstance(program, list | tuple)
    programs = list(program) if many else [program]
    sources = [as_source(program) for program in programs]
    star = star or inputs is None
    prepared = prepare_sources(sources, entry, star, limits) if many else prepare_one(sources[0], entry, star, limits)
    if not many and prepared.failures:
        raise prepared.failures[0]
    given = classify_inputs([()] if inputs is None else inputs)
    if not isinstance(given, Inputs):
        given = packed_inputs(*_core.encode_inputs(prepared.image.handle, given, {}, {})[:2])
    shape = (
        (len(programs),)
        if many and (pairwise or inputs is None)
        else (len(programs), given.count)
        if many
        else (given.count,)
    )
    ready = time.perf_counter()
    while True:
        try:
            harvest = chosen.run(Work(prepared.image, given, len(programs), pairwise, limits, seed, progress))
            break
        except ModuleNeeded as needed:
            prepared = with_module(prepared, needed.args[0], limits)
    ended = time.perf_counter()
    timings = {"prepare": ready - started, "kernel": harvest.kernel_seconds, "total": ended - started}
    return Results(prepared, harvest, shape, seed, chosen.machine.name, timings)
