"""Checks the arguments of run_many() and Interpreters."""

import math
import operator
import os
import secrets
import time
from collections.abc import Callable, Iterable, Sequence
from types import FunctionType
from typing import Any

from pysnek._base.limits import Limits, Switch
from pysnek._base.options import DEFAULT_MAX_STDOUT
from pysnek._base.shared import LARGEST_HEAP_WORDS, UNLIMITED_STEPS, WARP_LANES
from pysnek._image.sources import Source, as_source
from pysnek._serialize.inputs import Inputs

SMALLEST_HEAP = 1024


def _whole_number(name: str, value: Any) -> int:
    try:
        return int(value) if isinstance(value, float) and value.is_integer() else operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number or None, not {value!r}") from None


def _limit(name: str, value: int | None, least: int, most: int) -> int:
    number = value if type(value) is int else most if value is None else _whole_number(name, value)
    if number < least:
        raise ValueError(f"{name} must be at least {least}, or None for no limit, not {value!r}")
    return min(number, most)


def checked_limits(
    max_steps: int | None,
    max_heap: int | None,
    timeout: float | None,
    max_stdout: int | None = DEFAULT_MAX_STDOUT,
    max_result: int | None = None,
    stop: Switch | None = None,
) -> Limits:
    if timeout is not None and not (hasattr(timeout, "__float__") and timeout >= 0):
        raise ValueError(f"timeout must be a number of seconds, or None, not {timeout!r}")
    return Limits(
        _limit("max_steps", max_steps, 1, UNLIMITED_STEPS),
        _limit("max_heap", max_heap, SMALLEST_HEAP, 8 * LARGEST_HEAP_WORDS) // 8,
        math.inf if timeout is None else time.monotonic() + float(timeout),
        _limit("max_stdout", max_stdout, 1, UNLIMITED_STEPS),
        None if max_result is None else _limit("max_result", max_result, SMALLEST_HEAP, UNLIMITED_STEPS) // 8,
        stop or Switch(),
    )


def checked_seed(seed: int | None) -> int:
    return secrets.randbits(63) if seed is None else _whole_number("seed", seed)


def checked_lanes(lanes: int | None) -> int | None:
    if lanes is not None and not 1 <= _whole_number("lanes", lanes) <= WARP_LANES:
        raise ValueError(f"lanes must be from 1 to {WARP_LANES}, or None to have it chosen, not {lanes!r}")
    return None if lanes is None else int(lanes)


def checked_threads(threads: int | None) -> int | None:
    if threads is not None and _whole_number("threads", threads) < 1:
        raise ValueError(f"threads must be at least 1, or None for one on each usable core, not {threads!r}")
    return None if threads is None else int(threads)


def check_jit(jit: object) -> None:
    if not isinstance(jit, bool) and jit != "wait":
        raise ValueError(f'jit must be True, False or "wait", not {jit!r}')


def _as_program(program: object) -> Source | Callable[..., Any]:
    if type(program) is str:
        return program.removeprefix("\ufeff")
    if type(program) is not FunctionType and isinstance(program, (str, os.PathLike)):
        return as_source(program)
    if not callable(program):
        raise TypeError(f"a program must be a function, a source or a Path, not {type(program).__name__}")
    return program


def as_programs(program: object) -> tuple[list[Any], bool]:
    """Gives the programs as a list, and whether the caller gave a list."""
    if not callable(program) and isinstance(program, Sequence) and not isinstance(program, str | bytes):
        return list(map(_as_program, program)), True
    return [_as_program(program)], False


def check_calling(programs: list[Any], given: Inputs | list[Any] | None, entry: str | None, star: bool) -> None:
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


def checked_shape(programs: int | None, inputs: int | None, pairwise: bool) -> tuple[int, ...]:
    """The shape of the results. `programs` is None for a single program, and `inputs` is None if there are none."""
    if pairwise and (programs is None or inputs is None):
        raise TypeError("pairwise=True needs a list of programs, and inputs or a list of stdin texts")
    if pairwise and programs != inputs:
        raise ValueError(f"pairwise=True needs as many inputs as programs, not {inputs} and {programs}")
    return tuple(size for size in (programs, None if pairwise else inputs) if size is not None) or (1,)


def stdin_texts(stdin: str | Iterable[str] | None) -> list[str] | None:
    if stdin is None or isinstance(stdin, str):
        return None
    texts = list(stdin) if isinstance(stdin, Iterable) and not isinstance(stdin, bytes) else [stdin]
    if not all(isinstance(text, str) for text in texts):
        raise TypeError("stdin must be a str, or one str for each task")
    return [str.__str__(text) for text in texts]


def with_stdin(inputs: list[Any], texts: list[str], shape: tuple[int, ...]) -> list[Any]:
    """Pairs each input with its text, or with the texts that the programs have for it."""
    if len(texts) not in (len(inputs), math.prod(shape)):
        raise ValueError(f"stdin must have one text for each of the {math.prod(shape)} tasks, not {len(texts)}")
    if len(texts) == len(inputs):
        return list(zip(texts, inputs, strict=True))
    return [(tuple(texts[place :: len(inputs)]), item) for place, item in enumerate(inputs)]
