"""score(): takes programs and their tests to verdicts."""

import contextlib
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pysnek._api.arguments import checked_limits, checked_seed, checked_threads
from pysnek._api.progress import check_progress, reporting
from pysnek._api.results import Results
from pysnek._api.scoring.judging import Matcher, Verdict, judge, verdict_of_error
from pysnek._api.scoring.rounds import Rounds
from pysnek._api.scoring.scores import Ledger, Scores
from pysnek._api.scoring.suite import STDIN, Suite, Test, for_each_program
from pysnek._base.cores import host_threads_limited
from pysnek._base.errors import Timeout
from pysnek._base.limits import Limits
from pysnek._base.options import DEFAULT_MAX_HEAP, Options
from pysnek._base.shared import ENDING_BITS
from pysnek._image.programs import Programs, prepare
from pysnek._runtime.backends import choose_backend
from pysnek._runtime.backends.backend import Backend
from pysnek._runtime.job_spec import JobSpec
from pysnek._runtime.run_job import run_job
from pysnek._runtime.transfers.host_inputs import for_job
from pysnek._serialize.capture.inputs import pack_inputs
from pysnek._serialize.capture.object_map import ObjectMap


def _limits_of_programs(count: int, deadline: float, max_result: int | None, **given: object) -> list[Limits]:
    rows = list(zip(*[for_each_program(name, value, count) for name, value in given.items()], strict=True))
    checked = {row: checked_limits(row[0], row[1], None, row[2], max_result) for row in set(rows)}
    checked = {row: replace(limits, deadline=deadline) for row, limits in checked.items()}
    return [checked[row] for row in rows]


def _check_room_for_output(suite: Suite, limits: list[Limits]) -> None:
    longest: dict[int, int] = {}
    for number, (problem, limit) in enumerate(zip(suite.problems, limits, strict=True)):
        if id(problem) not in longest:
            outputs = [each for kind, each in zip(problem.kinds, problem.expected, strict=True) if kind == STDIN]
            longest[id(problem)] = max(map(len, outputs), default=0)
        if (length := longest[id(problem)]) > limit.stdout:
            raise ValueError(f"a test of program {number} expects {length:,} characters; raise max_stdout")


class _Scoring:
    def __init__(
        self, suite: Suite, limits: list[Limits], options: Options, backend: Backend, seed: int, matches: Matcher | None
    ) -> None:
        self._suite, self._limits, self._options = suite, limits, options
        self._backend, self._seed, self._matches = backend, seed, matches
        self.ledger, self._probes = Ledger(suite), suite.probes
        self._script_of = np.array(suite.script_of)[suite.program_of]

    def _inputs(self, places: NDArray[np.intp], steps: NDArray[np.int64]) -> list[object]:
        probes = map(self._probes.__getitem__, places.tolist())
        return list(zip(steps[places].tolist(), self._script_of[places].tolist(), probes, strict=True))

    def _prepare(self) -> Programs:
        """The tests of a script that does not compile get their verdicts here."""
        suite, ledger, object_map = self._suite, self.ledger, ObjectMap()
        self._probes = pack_inputs(suite.probes, object_map)
        limits = Limits(1, deadline=self._limits[0].deadline)
        programs = prepare(list(suite.scripts), object_map, self._options, None, limits, self._seed)
        if failures := programs.failures:
            probes = np.array([-1 if probe[0] is None else probe[0] for probe in suite.probes])
            scripts = np.where(np.isin(self._script_of, list(failures)), self._script_of, probes)
            places = np.flatnonzero(np.isin(scripts, list(failures)))
            errors = list(map(failures.__getitem__, scripts[places].tolist()))
            ledger.verdicts[places] = list(map(verdict_of_error, errors))
            ledger.errors.update(zip(places.tolist(), errors, strict=True))
        return replace(programs, failures={}, count=1)

    def _run_job(
        self,
        programs: Programs,
        places: NDArray[np.intp],
        steps: NDArray[np.int64],
        report: Callable[..., object] | None,
    ) -> None:
        ledger, count = self.ledger, len(self._suite.kinds)
        decided = count - int((ledger.verdicts == Verdict.TIMEOUT).sum())
        spec = JobSpec(
            programs=programs,
            program_count=1,
            inputs=for_job(self._inputs(places, steps), programs),
            pairwise=False,
            limits=replace(self._limits[self._suite.program_of[places[0]]], steps=int(steps[places].max())),
            seed=self._seed,
            threads=self._options.threads,
            jit=False,
            progress=report and (lambda done, _: report(decided + done, count)),
        )
        programs, buffers = run_job(self._backend, spec)
        results = Results(programs, buffers, (len(places),), self._seed, self._backend.name, {})
        ledger.verdicts[places] = judge(results, places, self._suite, self._matches, ledger.errors)
        ledger.steps[places], ledger.peak_memory[places] = buffers.summaries >> ENDING_BITS, results._peak_memory()
        ledger.job_of[places], ledger.task_of[places] = len(ledger.jobs), np.arange(len(places))
        ledger.jobs.append(results)

    def run(self, stops_at_failure: bool) -> None:
        try:
            programs = self._prepare()
        except Timeout:
            return
        # Each task sets its own limit on steps, but the other limits are those of a job.
        groups: dict[tuple[int, int], int] = {}
        rows = [(each.steps, groups.setdefault((each.heap_words, each.stdout), len(groups))) for each in self._limits]
        max_steps, group_of = np.array(rows)[self._suite.program_of].T
        is_gradual = stops_at_failure or self._options.timeout is not None
        with reporting(self._options.progress) as report:
            for chosen, steps in Rounds(self.ledger, max_steps, is_gradual, stops_at_failure):
                for group in np.unique(group_of[chosen]):
                    self._run_job(programs, np.flatnonzero(chosen & (group_of == group)), steps, report)


def score(
    programs: Iterable[str],
    tests: Iterable[Iterable[Test]],
    *,
    entry: str | Iterable[str | None] | None = None,
    max_steps: int | Iterable[int | None] | None = 100_000_000,
    max_heap: int | Iterable[int | None] | None = DEFAULT_MAX_HEAP,
    max_stdout: int | Iterable[int | None] | None = 4 << 20,
    max_result: int | None = 64 << 20,
    stop_at_failure: bool = False,
    matches: Matcher | None = None,
    timeout: float | None = None,
    imports: Iterable[str] | bool = (),
    seed: int | None = None,
    backend: str = "auto",
    device: int | str | None = None,
    threads: int | None = None,
    progress: Callable[[int, int], object] | bool | None = None,
) -> Scores:
    """Runs each program on each of its own tests, every test in its own interpreter, and gives their verdicts.

    A test is {"stdin": ..., "stdout": ...}, {"args": [...], "expected": ...} or a str of assertions. See
    docs/scoring.md.
    """
    deadline, seed, threads = checked_limits(None, None, timeout).deadline, checked_seed(seed), checked_threads(threads)
    check_progress(progress)
    if matches is not None and not callable(matches):
        raise TypeError(f"matches must be a function of an answer and the expected one, not {type(matches).__name__}")
    suite = Suite(programs, tests, entry)
    limits = _limits_of_programs(
        len(suite.problems), deadline, max_result, max_steps=max_steps, max_heap=max_heap, max_stdout=max_stdout
    )
    _check_room_for_output(suite, limits)
    options = Options(imports=imports, timeout=timeout, threads=threads, progress=progress, runs_tests=True)
    scoring = _Scoring(suite, limits, options, choose_backend(backend, device), seed, matches)
    if limits:
        with contextlib.nullcontext() if threads is None else host_threads_limited(threads):
            scoring.run(bool(stop_at_failure))
    return Scores(scoring.ledger, seed)
