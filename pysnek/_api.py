"""run_many(): checks its arguments, and takes the job from capture to results."""

import functools
import math
import operator
import os
import secrets
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import IO, Any

from . import _core
from ._backends import card_number, choose_backend
from ._backends.feeder import Objects
from ._backends.harvest import Harvest
from ._backends.scheduler import Backend, Work
from ._capture import Cargo, pack_inputs
from ._errors import Timeout, catchable
from ._grants import Grants
from ._images import Image, Limits, Switch, base_image
from ._inputs import Inputs, as_list, card_of, classify_inputs
from ._launch import Launch
from ._programs import Built, Calling, Prepared, Program, prepare
from ._progress import check_progress, reporting
from ._results import Results
from ._sources import Source, allowed_imports, as_source

DEFAULT_MAX_STEPS = 1_000_000_000
DEFAULT_MAX_HEAP = 256 << 20
DEFAULT_MAX_STDOUT = 64 << 20
DEFAULT_MAX_RESULT = 1 << 30
SMALLEST_HEAP = 1024
WARP_LANES = 32


@dataclass(frozen=True)
class Particulars:
    """What apply(), the pools and the command line need of a call, besides its keywords."""

    cells: str | None = None  # as in Work
    first_task: int = 0  # the index that the first input has in a stream
    initializer: Callable[[], object] | None = None
    stop: Switch | None = None
    watch: Callable[[Results], None] | None = None  # is shown the results so far, now and then


_NO_PARTICULARS = Particulars()


def _whole_number(name: str, value: Any) -> int:
    try:
        return int(value) if isinstance(value, float) and value.is_integer() else operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number or None, not {value!r}") from None


def _limit(name: str, value: int | None, least: int, most: int) -> int:
    number = most if value is None else _whole_number(name, value)
    if number < least:
        raise ValueError(f"{name} must be at least {least}, or None for no limit, not {value!r}")
    return min(number, most)


def _limits(
    max_steps: int | None,
    max_heap: int | None,
    timeout: float | None,
    max_stdout: int | None = DEFAULT_MAX_STDOUT,
    max_result: int | None = None,
) -> Limits:
    if timeout is not None and not (hasattr(timeout, "__float__") and timeout >= 0):
        raise ValueError(f"timeout must be a number of seconds, or None, not {timeout!r}")
    return Limits(
        _limit("max_steps", max_steps, 1, _core.UNLIMITED_STEPS),
        _limit("max_heap", max_heap, SMALLEST_HEAP, 8 * _core.LARGEST_HEAP_WORDS) // 8,
        math.inf if timeout is None else time.monotonic() + float(timeout),
        _limit("max_stdout", max_stdout, 1, _core.UNLIMITED_STEPS),
        None if max_result is None else _limit("max_result", max_result, SMALLEST_HEAP, _core.UNLIMITED_STEPS) // 8,
    )


def _lanes(lanes: int | None) -> int | None:
    if lanes is not None and not 1 <= _whole_number("lanes", lanes) <= WARP_LANES:
        raise ValueError(f"lanes must be from 1 to {WARP_LANES}, or None to have it chosen, not {lanes!r}")
    return None if lanes is None else int(lanes)


def _as_program(program: object) -> Source | Callable[..., Any]:
    if type(program) is str:
        return program.removeprefix("\ufeff")
    if isinstance(program, (str, os.PathLike)):
        return as_source(program)
    if not callable(program):
        raise TypeError(f"a program must be a function, a source or a Path, not {type(program).__name__}")
    return program


def _check_calling(programs: list[Any], given: Inputs | list[Any] | None, entry: str | None, star: bool) -> None:
    has_sources = not all(map(callable, programs))
    if entry is not None:
        if not isinstance(entry, str):
            raise TypeError(f"entry must be the name of a function in the source, not {type(entry).__name__}")
        if programs and not has_sources:
            raise TypeError("entry names a function in a source; a function that is given itself needs none")
    elif has_sources:
        if star:
            raise TypeError("star=True needs a function to call; name the source's with entry=")
        kinds = set(map(type, given)) if isinstance(given, list) else {int} if given and given.count else set()
        if not all(issubclass(kind, dict) for kind in kinds):
            raise TypeError("each input of a script must be a dict of its globals; to call a function, give entry=")


def _shape(programs: int | None, inputs: int | None, pairwise: bool) -> tuple[int, ...]:
    """None stands for a lone program, and for no inputs."""
    if pairwise and (programs is None or inputs is None):
        raise TypeError("pairwise=True needs a list of programs, and inputs")
    if pairwise and programs != inputs:
        raise ValueError(f"pairwise=True needs as many inputs as programs, not {inputs} and {programs}")
    return tuple(size for size in (programs, None if pairwise else inputs) if size is not None) or (1,)


def _stdin_texts(stdin: str | Iterable[str] | None) -> list[str] | None:
    if stdin is None or isinstance(stdin, str):
        return None
    texts = list(stdin) if isinstance(stdin, Iterable) and not isinstance(stdin, bytes) else [stdin]
    if not all(isinstance(text, str) for text in texts):
        raise TypeError("stdin must be a str, or one str for each task")
    return [str.__str__(text) for text in texts]


def _with_stdin(inputs: list[Any], texts: list[str], shape: tuple[int, ...]) -> list[Any]:
    """Pairs each input with its text, or with the texts that the programs have for it."""
    if len(texts) not in (len(inputs), math.prod(shape)):
        raise ValueError(f"stdin must have one text for each of the {math.prod(shape)} tasks, not {len(texts)}")
    if len(texts) == len(inputs):
        return list(zip(texts, inputs, strict=True))
    return [(tuple(texts[place :: len(inputs)]), item) for place, item in enumerate(inputs)]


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
        _limits, max_steps=max_steps, max_heap=max_heap, timeout=timeout, max_stdout=max_stdout, max_result=max_result
    )
    limits = limits_with() if _particulars.stop is None else replace(limits_with(), stop=_particulars.stop)
    seed = secrets.randbits(63) if seed is None else _whole_number("seed", seed)
    lanes = _lanes(lanes)
    check_progress(progress)
    is_list = isinstance(program, Sequence) and not isinstance(program, str | bytes) and not callable(program)
    programs = list(map(_as_program, program if is_list and isinstance(program, Sequence) else [program]))
    given = None if inputs is None else classify_inputs(inputs)
    _check_calling(programs, given, entry, star)
    grants = Grants.checked(host, env, mounts, stdin if hasattr(stdin, "readline") else None, stdout)
    texts = _stdin_texts(stdin) if grants.stdin is None else None
    if given is None and texts is not None and not (is_list and len(texts) == len(programs)):
        given = [()] * len(texts)
    count = None if given is None else len(given) if isinstance(given, list) else given.count
    shape = _shape(len(programs) if is_list else None, count, pairwise)
    calling = Calling(
        entry,
        bool(star) or inputs is None,
        str(stdin) if isinstance(stdin, str) else None,
        texts is not None,
        allowed_imports(imports),
    )
    given, chosen = _place(given, backend, device)

    given = [()] if given is None else given
    cargo = pack_inputs(as_list(given) if isinstance(given, list) or texts is not None else [])
    if texts is not None:
        given = _with_stdin(cargo.inputs, texts, shape)
    elif isinstance(given, list):
        given = cargo.inputs
    if (initializer := _particulars.initializer) is not None:
        calling = replace(calling, initializer=sum(map(callable, programs)) + cargo.add(initializer, "initializer"))
    prepared = _prepare_in_time(programs, cargo, calling, grants, limits, seed)
    ready = time.perf_counter()
    launch = None
    if prepared is None:
        prepared, harvest = Prepared(Built(base_image()), len(programs)), Harvest.unfinished(math.prod(shape))
    elif prepared.built.failures and not is_list:
        raise catchable(prepared.built.failures[0])
    else:
        built, first = prepared.built, _particulars.first_task
        encoded = Objects(given, built.image, prepared.counterparts, len(given)) if isinstance(given, list) else given
        cells = None if built.failures else _particulars.cells if card_of(given) is None else "kept"
        work = Work(
            built.image, encoded, len(programs), pairwise, limits, seed, lanes=lanes, cells=cells, first_task=first
        )
        launch = Launch(chosen, prepared, grants, work, limits_with)
        with reporting(progress) as report:
            watch = _particulars.watch and functools.partial(_show, _particulars.watch, prepared)
            prepared, harvest = replace(launch, work=replace(work, progress=report, watch=watch)).run()
    timings = {"prepare": ready - started, "kernel": harvest.kernel_seconds, "total": time.perf_counter() - started}
    return Results(prepared, harvest, shape, seed, chosen.machine.name, timings, launch)


def _show(watch: Callable[[Results], None], prepared: Prepared, image: Image, harvest: Harvest) -> None:
    current = replace(prepared, built=replace(prepared.built, image=image))
    watch(Results(current, harvest, (len(harvest.outcomes),), 0, "", {}))


def _prepare_in_time(
    programs: list[Any], cargo: Cargo, calling: Calling, grants: Grants, limits: Limits, seed: int
) -> Prepared | None:
    try:
        return prepare(programs, cargo, calling, grants, limits, seed)
    except Timeout:
        return None
