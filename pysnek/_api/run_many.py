"""run_many(): takes a job from capture to results."""

import functools
import math
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import IO, Any, Literal

from pysnek._api.arguments import (
    DEFAULT_MAX_HEAP,
    DEFAULT_MAX_RESULT,
    DEFAULT_MAX_STDOUT,
    DEFAULT_MAX_STEPS,
    Options,
    as_programs,
    check_calling,
    checked_lanes,
    checked_limits,
    checked_seed,
    checked_shape,
    checked_threads,
    stdin_texts,
    with_stdin,
)
from pysnek._api.progress import check_progress, reporting
from pysnek._api.results import Results
from pysnek._base.cores import host_threads_limited
from pysnek._base.errors import Timeout, catchable
from pysnek._base.limits import Limits
from pysnek._image.programs import CallConvention, LoadedPrograms, Program, ProgramImage, prepare
from pysnek._image.sessions import base_image
from pysnek._image.sources import allowed_imports
from pysnek._runtime.backends import card_number, choose_backend
from pysnek._runtime.backends.backend import Backend
from pysnek._runtime.host.grants import Grants
from pysnek._runtime.host.top_level import host_access
from pysnek._runtime.job_spec import JobSpec
from pysnek._runtime.run_job import run_job
from pysnek._runtime.transfers.host_inputs import Objects
from pysnek._runtime.transfers.result_buffers import ResultBuffers
from pysnek._serialize.capture.generators import take_streams
from pysnek._serialize.capture.inputs import pack_inputs
from pysnek._serialize.inputs import Inputs, as_list, card_of, classify_inputs


def _place(given: Any, backend: str, device: object) -> tuple[Any, Backend]:
    """Inputs that are on a GPU choose the card, and the job stays there. Other backends get a copy on the host."""
    if (card := card_of(given)) is None:
        return given, choose_backend(backend, device)
    if device is not None and card_number(device) != card:
        raise ValueError(f"the inputs are on device {card}, not on device {device}; move them, or leave device out")
    chosen = choose_backend(backend, card if backend in ("auto", "cuda") else device, may_share=False)
    return given if chosen.machine.card == card else given.on_host(), chosen


def run_many(
    program: Program | Sequence[Program],
    inputs: Iterable[Any] | None = None,
    *,
    entry: str | None = None,
    star: bool = False,
    pairwise: bool = False,
    backend: str = "auto",
    device: int | str | None = None,
    max_steps: int | None = DEFAULT_MAX_STEPS,
    max_heap: int | None = DEFAULT_MAX_HEAP,
    max_stdout: int | None = DEFAULT_MAX_STDOUT,
    max_result: int | None = DEFAULT_MAX_RESULT,
    timeout: float | None = None,
    seed: int | None = None,
    progress: Callable[[int, int], object] | bool | None = None,
    stdin: str | Iterable[str] | IO[str] | None = None,
    stdout: IO[str] | None = None,
    host: Mapping[str, Callable[..., Any]] | None = None,
    env: Mapping[str, str] | None = None,
    mounts: Mapping[str, Any] | None = None,
    imports: Iterable[str] | bool = (),
    lanes: int | None = None,
    threads: int | None = None,
) -> Results:
    """Runs a function or a source, or each of a list of them, on each input, every task in its own interpreter.

    `run_many(f, inputs).values()` is `[f(x) for x in inputs]`. docs/api.md describes the other forms.
    """
    options = Options(
        entry=entry,
        star=star,
        pairwise=pairwise,
        backend=backend,
        device=device,
        max_steps=max_steps,
        max_heap=max_heap,
        max_stdout=max_stdout,
        max_result=max_result,
        timeout=timeout,
        seed=seed,
        progress=progress,
        stdin=stdin,
        stdout=stdout,
        host=host,
        env=env,
        mounts=mounts,
        imports=imports,
        lanes=lanes,
        threads=threads,
    )
    return run_with_options(program, inputs, options)


def _limits_of(options: Options) -> Limits:
    return checked_limits(
        options.max_steps, options.max_heap, options.timeout, options.max_stdout, options.max_result, options.stop
    )


def run_with_options(program: Program | Sequence[Program], inputs: Iterable[Any] | None, options: Options) -> Results:
    if (threads := checked_threads(options.threads)) is None:
        return _run(program, inputs, options)
    with host_threads_limited(threads):
        return _run(program, inputs, options)


def _run(program: Program | Sequence[Program], inputs: Iterable[Any] | None, options: Options) -> Results:
    started, stdin = time.perf_counter(), options.stdin
    limits = _limits_of(options)
    seed, lanes = checked_seed(options.seed), checked_lanes(options.lanes)
    check_progress(options.progress)
    programs, is_list = as_programs(program)
    given = None if inputs is None else classify_inputs(inputs)
    check_calling(programs, given, options.entry, options.star)
    stream = stdin if hasattr(stdin, "readline") else None
    grants = Grants.checked(options.host, options.env, options.mounts, stream, options.stdout)
    texts = stdin_texts(stdin) if stream is None else None
    if given is None and texts is not None:
        given = [()] * len(texts)
    count = None if given is None else len(given) if isinstance(given, list) else given.count
    shape = checked_shape(len(programs) if is_list else None, count, options.pairwise)
    convention = CallConvention(
        options.entry,
        bool(options.star) or inputs is None,
        str(stdin) if isinstance(stdin, str) else None,
        texts is not None,
        allowed_imports(options.imports),
        sees_variables=options.env is None and all(map(callable, programs)),
        guards_data=options.guards_data,
    )
    given, backend = _place(given, options.backend, options.device)

    given = [()] if given is None else given
    captured = pack_inputs(as_list(given) if isinstance(given, list) or texts is not None else [])
    if texts is not None:
        given = with_stdin(captured.inputs, texts, shape)
    elif isinstance(given, list):
        given = captured.inputs
    if options.initializer is not None:
        number = sum(map(callable, programs)) + captured.add(options.initializer, "initializer")
        convention = replace(convention, initializer=number)
    try:
        loaded = prepare(programs, captured, convention, host_access(grants), limits, seed)
    except Timeout:
        loaded, seconds = LoadedPrograms(ProgramImage(base_image()), len(programs)), time.perf_counter() - started
        timings = {"prepare": seconds, "kernel": 0.0, "total": seconds}
        return Results(loaded, ResultBuffers.unfinished(math.prod(shape)), shape, seed, backend.name, timings)
    ready = time.perf_counter()
    if loaded.built.failures and not is_list:
        raise catchable(loaded.built.failures[0])

    with reporting(options.progress) as report:
        spec = _job_spec(loaded, given, options, limits, seed, grants, lanes, report)
        loaded, buffers = run_job(backend, spec)
    timings = {"prepare": ready - started, "kernel": buffers.kernel_seconds, "total": time.perf_counter() - started}
    run_again = functools.partial(_run_again, backend, spec, options, timings)
    return Results(loaded, buffers, shape, seed, backend.name, timings, backend.machine_for_results, run_again)


def _job_spec(
    programs: LoadedPrograms,
    inputs: Inputs | list[Any],
    options: Options,
    limits: Limits,
    seed: int,
    grants: Grants,
    lanes: int | None,
    progress: Callable[[int, int], object] | None,
) -> JobSpec:
    built, first = programs.built, options.first_task
    column: Literal["download", "keep"] | None = None
    if not built.failures:
        column = "keep" if card_of(inputs) is not None else "download" if options.wants_column else None
    spec = JobSpec(
        programs=programs,
        program_count=programs.count,
        inputs=Objects(inputs, built.image, programs.object_map, len(inputs)) if isinstance(inputs, list) else inputs,
        pairwise=options.pairwise,
        limits=limits,
        seed=seed,
        grants=grants,
        variables=built.first_variables,
        lanes=lanes,
        threads=checked_threads(options.threads),
        reservation=options.reservation,
        first_task=first,
        column=column,
        decodes_early=not built.failures and column is None,
        result_budget=options.result_budget,
        progress=progress,
        watch=options.watch and functools.partial(_show, options.watch),
    )
    if programs.generators:
        return replace(spec, first_stream=take_streams(programs.generators, spec.task_count) - first)
    return spec


def _show(watch: Callable[[Results], None], programs: LoadedPrograms, buffers: ResultBuffers) -> None:
    watch(Results(programs, buffers, (len(buffers.outcomes),), 0, "", {}))


def _run_again(
    backend: Backend,
    spec: JobSpec,
    options: Options,
    timings: dict[str, float],
    index: int,
    backend_name: str | None,
    changed_limits: dict[str, Any],
) -> Results:
    """Carries out Results.rerun()."""
    programs = replace(spec.programs, built=replace(spec.programs.built, failures={}), count=1)
    limits = _limits_of(replace(options, stop=None, **changed_limits))
    spec = replace(spec.part(index, index + 1), programs=programs, limits=limits, result_budget=None)
    backend = backend if backend_name is None else choose_backend(backend_name, may_share=card_of(spec.inputs) is None)
    if card_of(spec.inputs) not in (None, backend.machine.card):
        raise ValueError("the task's input is on a GPU, so it can be run again only there")
    return Results(*run_job(backend, spec), (1,), spec.seed, backend.name, timings)
