"""run_many(): takes a job from capture to results."""

import contextlib
import functools
import math
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from types import FunctionType
from typing import IO, Any, Literal

from pysnek._api.arguments import (
    as_programs,
    check_calling,
    check_jit,
    checked_lanes,
    checked_limits,
    checked_seed,
    checked_shape,
    checked_threads,
    stdin_texts,
    with_stdin,
)
from pysnek._api.progress import check_progress, reporting
from pysnek._api.repeated_calls import reusing_capture
from pysnek._api.results import Results
from pysnek._base.cores import host_threads_limited
from pysnek._base.environment import NO_VARIABLES, UNREAD_VARIABLES
from pysnek._base.errors import Timeout, catchable
from pysnek._base.limits import Limits
from pysnek._base.options import DEFAULT_MAX_HEAP, DEFAULT_MAX_RESULT, DEFAULT_MAX_STDOUT, DEFAULT_MAX_STEPS, Options
from pysnek._image.programs import Program, Programs, latest_build_seconds, prepare
from pysnek._image.sessions import base_image
from pysnek._runtime.backends import card_number, choose_backend
from pysnek._runtime.backends.backend import Backend
from pysnek._runtime.host.grants import Grants
from pysnek._runtime.host.top_level import host_access
from pysnek._runtime.job_spec import JobSpec
from pysnek._runtime.run_job import run_job
from pysnek._runtime.transfers.host_inputs import for_job
from pysnek._runtime.transfers.result_buffers import ResultBuffers
from pysnek._serialize.capture.generators import take_streams
from pysnek._serialize.capture.inputs import pack_inputs
from pysnek._serialize.capture.object_map import ObjectMap
from pysnek._serialize.common_parts import find_common_parts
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
    jit: bool | Literal["wait"] = True,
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
        jit=jit,
        reuses_capture=True,
    )
    return run_with_options(program, inputs, options)


def _limits_of(options: Options) -> Limits:
    return checked_limits(
        options.max_steps, options.max_heap, options.timeout, options.max_stdout, options.max_result, options.stop
    )


def run_with_options(program: Program | Sequence[Program], inputs: Iterable[Any] | None, options: Options) -> Results:
    """It puts `options` in their checked form, so each call needs its own."""
    check_progress(options.progress)
    check_jit(options.jit)
    options.lanes, options.threads = checked_lanes(options.lanes), checked_threads(options.threads)
    if options.threads is None:
        return _run(program, inputs, options)
    with host_threads_limited(options.threads):
        return _run(program, inputs, options)


def _run(program: Program | Sequence[Program], inputs: Iterable[Any] | None, options: Options) -> Results:
    started, limits, seed = time.perf_counter(), _limits_of(options), checked_seed(options.seed)
    listed, is_list = as_programs(program)
    given = None if inputs is None else classify_inputs(inputs, options.star)
    check_calling(listed, given, options.entry, options.star)
    options.star = bool(options.star) or inputs is None
    stream = options.stdin if hasattr(options.stdin, "readline") else None
    grants = Grants.checked(options.host, options.env, options.mounts, stream, options.stdout)
    if (texts := stdin_texts(options.stdin) if stream is None else None) is not None:
        options.stdin, given = texts, [()] * len(texts) if given is None else given
    count = None if given is None else len(given) if isinstance(given, list) else given.count
    shape = checked_shape(len(listed) if is_list else None, count, options.pairwise)
    given, backend = _place([()] if given is None else given, options.backend, options.device)

    object_map = ObjectMap()
    if isinstance(given, list) or texts is not None:
        # A new image would call the host's functions again from its top levels, or guard the inputs' common parts too.
        given, may_share = as_list(given), not (options.host or options.guards_data)
        given = pack_inputs(given, object_map, find_common_parts(given, latest_build_seconds()) if may_share else ())
        given = given if texts is None else with_stdin(given, texts, shape)
    else:
        options.input_converter = given.converter
    reusing: contextlib.AbstractContextManager[None] = contextlib.nullcontext()
    if type(program) is FunctionType and options.reuses_capture:
        reusing = reusing_capture(program, [subject for subject, _ in object_map.wanted.values()])
    try:
        with reusing:
            programs = prepare(listed, object_map, options, host_access(grants), limits, seed)
    except Timeout:
        programs, seconds = Programs(base_image(), len(listed)), time.perf_counter() - started
        timings = {"prepare": seconds, "kernel": 0.0, "total": seconds}
        return Results(programs, ResultBuffers.unfinished(math.prod(shape)), shape, seed, backend.name, timings)
    ready = time.perf_counter()
    if programs.failures and not is_list:
        raise catchable(programs.failures[0])

    with reporting(options.progress) as report:
        spec = _job_spec(programs, given, options, limits, seed, grants, report)
        programs, buffers = run_job(backend, spec)
    timings = {"prepare": ready - started, "kernel": buffers.kernel_seconds, "total": time.perf_counter() - started}
    run_again = functools.partial(_run_again, backend, spec, options, timings)
    return Results(programs, buffers, shape, seed, backend.name, timings, backend.machine_for_results, run_again)


def _job_spec(
    programs: Programs,
    inputs: Inputs | list[Any],
    options: Options,
    limits: Limits,
    seed: int,
    grants: Grants,
    progress: Callable[[int, int], object] | None,
) -> JobSpec:
    column: Literal["download", "keep"] | None = None
    if not programs.failures:
        column = "keep" if card_of(inputs) is not None else "download" if options.wants_column else None
    spec = JobSpec(
        programs=programs,
        program_count=programs.count,
        inputs=for_job(inputs, programs),
        pairwise=options.pairwise,
        limits=limits,
        seed=seed,
        grants=grants,
        variables=UNREAD_VARIABLES if programs.imports.sees_variables else NO_VARIABLES,
        lanes=options.lanes,
        threads=options.threads,
        jit=options.jit,
        reservation=options.reservation,
        first_task=options.first_task,
        column=column,
        decodes_early=not programs.failures and column is None,
        result_budget=options.result_budget,
        drain=options.drain,
        progress=progress,
        watch=options.watch and functools.partial(_show, options.watch),
    )
    if programs.generators:
        return replace(spec, first_stream=take_streams(programs.generators, spec.task_count) - spec.first_task)
    return spec


def _show(watch: Callable[[Results], None], programs: Programs, buffers: ResultBuffers) -> None:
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
    programs = replace(spec.programs, failures={}, count=1)
    limits = _limits_of(replace(options, stop=None, **changed_limits))
    spec = replace(spec.part(index, index + 1).without_budget(), programs=programs, limits=limits)
    backend = backend if backend_name is None else choose_backend(backend_name, may_share=card_of(spec.inputs) is None)
    if card_of(spec.inputs) not in (None, backend.machine.card):
        raise ValueError("the task's input is on a GPU, so it can be run again only there")
    return Results(*run_job(backend, spec), (1,), spec.seed, backend.name, timings)
