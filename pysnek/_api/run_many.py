"""run_many(): takes a job from capture to results."""

import functools
import math
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import IO, Any

from pysnek._api.arguments import (
    DEFAULT_MAX_HEAP,
    DEFAULT_MAX_RESULT,
    DEFAULT_MAX_STDOUT,
    DEFAULT_MAX_STEPS,
    as_programs,
    check_calling,
    checked_lanes,
    checked_limits,
    checked_seed,
    checked_shape,
    stdin_texts,
    with_stdin,
)
from pysnek._api.progress import check_progress, reporting
from pysnek._api.results import Results
from pysnek._base.errors import Timeout, catchable
from pysnek._base.limits import Limits, Switch
from pysnek._image.programs import CallConvention, Prepared, Program, ProgramImage, prepare
from pysnek._image.sessions import Image, base_image
from pysnek._image.sources import allowed_imports
from pysnek._runtime.backends import card_number, choose_backend
from pysnek._runtime.host.grants import Grants
from pysnek._runtime.host.top_level import host_access
from pysnek._runtime.launch import Launch
from pysnek._runtime.scheduler import Backend, Work
from pysnek._runtime.transfers.downloader import ResultBuffers
from pysnek._runtime.transfers.uploader import Objects
from pysnek._serialize.capture.generators import take_streams
from pysnek._serialize.capture.inputs import CapturedInputs, pack_inputs
from pysnek._serialize.inputs import as_list, card_of, classify_inputs


@dataclass(frozen=True)
class Particulars:
    """What apply(), the pools and the command line need of a call, besides its keywords."""

    cells: str | None = None  # as in Work
    first_task: int = 0  # the index that the first input has in a stream
    initializer: Callable[[], object] | None = None
    stop: Switch | None = None
    watch: Callable[[Results], None] | None = None  # is shown the results so far, now and then
    result_budget: int | None = None  # as in Work
    guards_data: bool = False  # as in CallConvention


_NO_PARTICULARS = Particulars()


def _place(given: Any, backend: str, device: object) -> tuple[Any, Backend]:
    """Inputs that are on a GPU choose the card. For another backend they are copied to the host."""
    if (card := card_of(given)) is None:
        return given, choose_backend(backend, device)
    if device is not None and card_number(device) != card:
        raise ValueError(f"the inputs are on device {card}, not on device {device}; move them, or leave device out")
    chosen = choose_backend(backend, card if backend in ("auto", "cuda") else device)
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
    _particulars: Particulars = _NO_PARTICULARS,
) -> Results:
    """Runs a function or a source, or each of a list of them, on each input, every task in its own interpreter.

    `run_many(f, inputs).values()` is `[f(x) for x in inputs]`. docs/api.md describes the other forms.
    """
    started = time.perf_counter()
    limits_with = functools.partial(
        checked_limits,
        max_steps=max_steps,
        max_heap=max_heap,
        timeout=timeout,
        max_stdout=max_stdout,
        max_result=max_result,
    )
    limits = limits_with() if _particulars.stop is None else replace(limits_with(), stop=_particulars.stop)
    seed, lanes = checked_seed(seed), checked_lanes(lanes)
    check_progress(progress)
    programs, is_list = as_programs(program)
    given = None if inputs is None else classify_inputs(inputs)
    check_calling(programs, given, entry, star)
    grants = Grants.checked(host, env, mounts, stdin if hasattr(stdin, "readline") else None, stdout)
    texts = stdin_texts(stdin) if grants.stdin is None else None
    if given is None and texts is not None:
        given = [()] * len(texts)
    count = None if given is None else len(given) if isinstance(given, list) else given.count
    shape = checked_shape(len(programs) if is_list else None, count, pairwise)
    calling = CallConvention(
        entry,
        bool(star) or inputs is None,
        str(stdin) if isinstance(stdin, str) else None,
        texts is not None,
        allowed_imports(imports),
        sees_variables=env is None and all(map(callable, programs)),
        guards_data=_particulars.guards_data,
    )
    given, chosen = _place(given, backend, device)

    given = [()] if given is None else given
    captured = pack_inputs(as_list(given) if isinstance(given, list) or texts is not None else [])
    if texts is not None:
        given = with_stdin(captured.inputs, texts, shape)
    elif isinstance(given, list):
        given = captured.inputs
    if (initializer := _particulars.initializer) is not None:
        calling = replace(calling, initializer=sum(map(callable, programs)) + captured.add(initializer, "initializer"))
    prepared = _prepare_in_time(programs, captured, calling, grants, limits, seed)
    ready = time.perf_counter()
    launch = None
    if prepared is None:
        prepared, buffers = (
            Prepared(ProgramImage(base_image()), len(programs)),
            ResultBuffers.unfinished(math.prod(shape)),
        )
    elif prepared.built.failures and not is_list:
        raise catchable(prepared.built.failures[0])
    else:
        built, first = prepared.built, _particulars.first_task
        encoded = Objects(given, built.image, prepared.object_map, len(given)) if isinstance(given, list) else given
        cells = None if built.failures else _particulars.cells if card_of(given) is None else "kept"
        work = Work(
            built.image, encoded, len(programs), pairwise, limits, seed, lanes=lanes, cells=cells, first_task=first
        )
        if prepared.generators:
            work = replace(work, first_stream=take_streams(prepared.generators, work.task_count) - first)
        launch = Launch(chosen, prepared, grants, work, limits_with)
        with reporting(progress) as report:
            watch = _particulars.watch and functools.partial(_show, _particulars.watch, prepared)
            watched = replace(work, progress=report, watch=watch, result_budget=_particulars.result_budget)
            prepared, buffers = replace(launch, work=watched).run()
    timings = {"prepare": ready - started, "kernel": buffers.kernel_seconds, "total": time.perf_counter() - started}
    return Results(prepared, buffers, shape, seed, chosen.machine.name, timings, launch)


def _show(watch: Callable[[Results], None], prepared: Prepared, image: Image, buffers: ResultBuffers) -> None:
    current = replace(prepared, built=replace(prepared.built, image=image))
    watch(Results(current, buffers, (len(buffers.outcomes),), 0, "", {}))


def _prepare_in_time(
    programs: list[Any], captured: CapturedInputs, calling: CallConvention, grants: Grants, limits: Limits, seed: int
) -> Prepared | None:
    try:
        return prepare(programs, captured, calling, host_access(grants), limits, seed)
    except Timeout:
        return None
