"""profile(): shows which lines make a job slow on a GPU."""

import collections
import linecache
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from pysnek import _core
from pysnek._api.results import Results
from pysnek._api.run_many import run_many
from pysnek._base.shared import WARP_LANES
from pysnek._devices.cpu import CpuMachine
from pysnek._devices.cuda import CudaMachine
from pysnek._devices.machine import FINISHED_LAUNCH, BoundCode, Launch, Occupancy
from pysnek._image.programs import Program
from pysnek._runtime.backends.backend import Backend
from pysnek._serialize.inputs import Inputs, as_list, classify_inputs

_SHOWN_LINES = 20


@dataclass(frozen=True)
class ProfileLine:
    """What one line of source cost the sampled tasks."""

    filename: str
    line: int
    function: str
    source: str
    steps: int
    turns: int  # instructions that warps ran, each for however many lanes were at it
    active: float  # the share of a warp's lanes that took part in them
    why_interpreted: str | None  # None if it ran compiled

    @property
    def compiled(self) -> bool:
        return self.why_interpreted is None


@dataclass(frozen=True, repr=False)
class Profile:
    lines: list[ProfileLine]  # those with the most turns first
    results: Results
    sampled: int  # tasks

    @property
    def active(self) -> float:
        """The share of lanes that were active, over all lines."""
        return sum(line.active * line.turns for line in self.lines) / max(1, sum(line.turns for line in self.lines))

    @property
    def collecting(self) -> float:
        """The seconds of `results.timings["kernel"]` that the average lane spent collecting garbage."""
        return self.results._buffers.collecting_seconds

    @property
    def compiled(self) -> float:
        """The share of the whole job's steps that ran in compiled code."""
        return self.results._buffers.compiled_steps / max(1, self.results._buffers.steps)

    def __repr__(self) -> str:
        results, turns = self.results, max(1, sum(line.turns for line in self.lines))
        times = ", ".join(f"{name} {seconds:.4f} s" for name, seconds in results.timings.items())
        rows = [
            f"{len(results):,} tasks on {results._devices}: {times}; collecting {self.collecting:.4f} s",
            f"In {self.sampled:,} of them, run in warps of {WARP_LANES}, {self.active:.0%} of the lanes were active.",
            f"{self.compiled:.0%} of the steps ran in compiled code.",
            "",
            f"{'turns':>6} {'active':>6} {'steps':>13} {'compiled':>8}  line",
        ]
        reasons = list(dict.fromkeys(filter(None, (line.why_interpreted for line in self.lines[:_SHOWN_LINES]))))
        for line in self.lines[:_SHOWN_LINES]:
            place = f"{os.path.basename(line.filename)}:{line.line}"
            compiled = f"no ({reasons.index(line.why_interpreted) + 1})" if line.why_interpreted else "yes"
            costs = f"{line.turns / turns:6.1%} {line.active:6.0%} {line.steps:13,}"
            rows.append(f"{costs} {compiled:>8}  {place}  {line.source}")
        return "\n".join([*rows, *(f"({number}) Because {reason}." for number, reason in enumerate(reasons, 1))])


class _OneWarp(CpuMachine):
    """Lanes that go in step on one thread, as a GPU's do."""

    warp_size, initial_heap_words = WARP_LANES, CudaMachine.initial_heap_words

    def __init__(self) -> None:
        super().__init__()
        self.max_warps = 1
        self.costs: dict[tuple[str, int, str], list[int]] = collections.defaultdict(lambda: [0, 0, 0])

    def launch(
        self,
        job_address: int,
        image_address: int,
        warps: int,
        occupancy: Occupancy,
        may_block: bool,
        code: BoundCode | None,
    ) -> Launch:
        for (_, function, filename, _), line, *counts in _core.profile_slice(job_address):
            totals = self.costs[filename, line, function]
            totals[:] = map(sum, zip(totals, counts, strict=True))
        return FINISHED_LAUNCH


def _spread_sample(inputs: Inputs | list[Any], size: int) -> list[Any]:
    """Samples runs of 32 neighbouring inputs, since it is neighbours that share a warp and must keep in step."""
    count = len(inputs) if isinstance(inputs, list) else inputs.count
    warps = -(-count // WARP_LANES)
    starts = range(0, count, WARP_LANES * max(1, -(-warps * WARP_LANES // max(size, WARP_LANES))))
    runs = [(start, min(start + WARP_LANES, count)) for start in starts]
    parts = [inputs[start:stop] if isinstance(inputs, list) else inputs.part(start, stop) for start, stop in runs]
    return [item for part in parts for item in as_list(part)]


def _reasons(results: Results, jit: object) -> tuple[dict[tuple[str, int], str], str]:
    """Why each line was interpreted, which is "" if it was not, and the reason for any other line."""
    buffers = results._buffers
    if buffers.recipe is not None and buffers.compiled_steps:
        from pysnek._jit.analysis.image_reader import ImageReader

        lines = buffers.recipe.lines(ImageReader(results._programs.image))
        return lines, "the compiler's sample did not reach it, or only after changing a large captured table"
    if buffers.recipe is not None:
        return {}, "the tasks change a large captured table, differ from the sample, or are near their step limit"
    if buffers.compiler_problem is not None:
        return {}, f"nothing could be compiled: {buffers.compiler_problem}"
    return {}, 'the job ended before it had compiled code; try jit="wait"' if jit else "jit is False"


def profile(program: Program, inputs: Iterable[Any] | None = None, *, sample: int = 256, **keywords: Any) -> Profile:
    """Runs the job as run_many() does, and then about `sample` of its tasks again, counting what each line costs."""
    given: Any = None if inputs is None else classify_inputs(inputs, keywords.get("star", False))
    given = given if given is None or isinstance(given, list) else given.on_host()
    results = run_many(program, given, **keywords)
    warp = _OneWarp()
    again: dict[str, Any] = keywords | {"backend": Backend(warp), "seed": results.seed, "progress": False}
    again |= {"lanes": None, "device": None, "jit": False}
    sampled = run_many(program, None if given is None else _spread_sample(given, sample), **again)
    sources, lines = sampled._programs.sources, []
    reasons, otherwise = _reasons(results, keywords.get("jit", True))
    for (filename, number, function), (steps, turns, lanes) in warp.costs.items():
        texts = sources[filename].split("\n") if filename in sources else linecache.getlines(filename)
        source = "".join(texts[number - 1 : number]).strip()
        active, reason = lanes / max(1, turns * WARP_LANES), reasons.get((filename, number), otherwise) or None
        lines.append(ProfileLine(filename, number, function, source, steps, turns, active, reason))
    return Profile(sorted(lines, key=lambda line: -line.turns), results, len(sampled))
