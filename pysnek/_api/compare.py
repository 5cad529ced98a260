"""compare(): runs a function in pysnek and in the host's CPython, and checks the one against the other."""

import contextlib
import copy
import dis
import io
import math
import random
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from pysnek._api.pools.batches import Failure
from pysnek._api.pools.runner import count_of
from pysnek._api.run_many import run_many, run_with_options
from pysnek._api.summary import describe_error, shown
from pysnek._base.errors import StepLimitExceeded, Timeout
from pysnek._base.options import Options
from pysnek._serialize.inputs import as_list, classify_inputs

_MAX_SHOWN, _STATES_AT_ONCE = 5, 2000
_INPUTS_WORTH_STARTING_CUDA = 10_000
_TOLERANCE = 1e-12  # sin, exp and the like may differ from the host's in the last bit
_VERSION_OF_TASKS = 3, 12
_SAME, _CLOSE, _DIFFERENT = range(3)


class Mismatch(NamedTuple):
    task: int
    input: Any
    pysnek: Any  # the value, or the exception
    cpython: Any


def _show(outcome: Any) -> str:
    return describe_error(outcome) if isinstance(outcome, BaseException) else shown(outcome)


@dataclass(frozen=True, repr=False)
class Comparison:
    """It is true if every answer agrees. It prints as a report."""

    count: int
    backend: str
    pysnek_seconds: float
    cpython_seconds: float
    mismatches: list[Mismatch] = field(default_factory=list)
    close: int = 0  # answers that agree but for the last digits of floats
    raised: int = 0  # answers that agree, and are exceptions

    @property
    def ok(self) -> bool:
        return not self.mismatches

    @property
    def speedup(self) -> float:
        return self.cpython_seconds / self.pysnek_seconds

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        wrong = len(self.mismatches)
        lines = [f"{wrong:,} of {self.count:,} answers differ" if wrong else f"All {self.count:,} answers match"]
        lines += [
            f"  task {task}, input {shown(given)}: pysnek gave {_show(ours)}, CPython gave {_show(theirs)}"
            for task, given, ours, theirs in self.mismatches[:_MAX_SHOWN]
        ]
        lines += [f"  {self.close:,} have floats that are equal only to 12 digits"] * bool(self.close)
        lines += [f"  {self.raised:,} are the same exception in both"] * bool(self.raised)
        lines.append(f"CPython: {self.cpython_seconds:.4f} s on one core")
        lines.append(f"pysnek:  {self.pysnek_seconds:.4f} s on {self.backend}, {self.speedup:.2f} times as fast")
        return "\n".join(lines)


def _parts(value: Any) -> list[Any] | None:
    """The parts of a container, to be compared one by one. Gives None for a value that is compared as a whole."""
    if isinstance(value, Failure):
        return [type(value.error).__name__, str(value.error)]
    if isinstance(value, dict):
        return [*value, *value.values()]
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, np.ndarray | np.generic):
        return [value.dtype, value.shape, value.tolist()]
    if (pandas := sys.modules.get("pandas")) and isinstance(value, pandas.Series | pandas.DataFrame | pandas.Index):
        labels = [] if isinstance(value, pandas.Index) else value.axes
        return [*labels, value.name if value.ndim == 1 else None, value.to_numpy()]
    if isinstance(value, complex):
        return [value.real, value.imag]
    is_plain = not any("__eq__" in vars(base) for base in type(value).__mro__[:-1]) or hasattr(
        value, "__dataclass_fields__"
    )
    return [value.__getstate__()] if is_plain and value is not None and not callable(value) else None


def _is_worded_by_version(error: BaseException) -> bool:
    """Whether the host's interpreter wrote this message, which another version of it might have worded differently."""
    last = error.__traceback__
    if sys.version_info[:2] == _VERSION_OF_TASKS or last is None or isinstance(error, KeyError):
        return False
    while last.tb_next is not None:
        last = last.tb_next
    return dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]] != "RAISE_VARARGS"


def _match_level(ours: Any, theirs: Any) -> int:
    if isinstance(ours, Failure) and isinstance(theirs, Failure) and _is_worded_by_version(theirs.error):
        return _SAME if type(ours.error).__name__ == type(theirs.error).__name__ else _DIFFERENT
    pairs, seen, match_level = [(ours, theirs)], {}, _SAME
    while pairs:
        ours, theirs = pair = pairs.pop()
        if ours is theirs or (id(ours), id(theirs)) in seen:
            continue
        if type(ours).__name__ != type(theirs).__name__:
            return _DIFFERENT
        if isinstance(ours, float):
            if ours != theirs and not (math.isnan(ours) and math.isnan(theirs)):
                match_level = max(match_level, _CLOSE if math.isclose(ours, theirs, rel_tol=_TOLERANCE) else _DIFFERENT)
        elif (parts := _parts(theirs)) is None:
            match_level = match_level if ours == theirs else _DIFFERENT
        elif len(our_parts := _parts(ours) or []) == len(parts):
            seen[id(ours), id(theirs)] = pair
            pairs += zip(our_parts, parts, strict=True)
        else:
            return _DIFFERENT
    return match_level


def _random_states(count: int, seed: int) -> Iterator[Any]:
    """The state of the `random` module with which each task began."""
    for first in range(0, count, _STATES_AT_ONCE):
        options = Options(star=True, backend="cpu", seed=seed, progress=False, first_task=first)
        yield from run_with_options(random.getstate, [()] * min(_STATES_AT_ONCE, count - first), options).values()


def _on_host(
    function: Any, items: list[Any], skipped: set[int], states: Iterator[Any] | None
) -> tuple[list[Any], float]:
    items, outcomes = copy.deepcopy(items), []
    with contextlib.redirect_stdout(io.StringIO()):
        started = time.perf_counter()
        for index, item in enumerate(items):
            if states is not None:
                random.setstate(next(states))
            try:
                outcomes.append("(not run: it may never end)" if index in skipped else function(item))
            except (Exception, SystemExit) as error:
                outcomes.append(Failure(error))
        return outcomes, time.perf_counter() - started


def _unwrapped(outcome: Any) -> Any:
    return outcome.error if isinstance(outcome, Failure) else outcome


def compare(f: Callable[..., Any], inputs: Iterable[Any], *, star: bool = False, **keywords: Any) -> Comparison:
    """Runs `f` on each input, with run_many() and its keywords and then here in CPython, and compares and times them.

    Where `f` draws from the `random` module, CPython runs it a second time, with each task's own numbers.
    """
    if not callable(f):
        raise TypeError(f"compare() takes a function, not a {type(f).__name__}")
    given: Any = classify_inputs(inputs, star)
    # Starting the backend is not the function's cost. Asking for its name starts CUDA, if the call may use it.
    warming = run_many(abs, [0], **dict[str, Any](keywords, progress=False))
    if count_of(given) >= _INPUTS_WORTH_STARTING_CUDA:
        _ = warming.backend
    started = time.perf_counter()
    results = run_many(f, given, star=star, **keywords)
    errors = results.errors
    ours = (
        [Failure(errors[at]) if at in errors else result.value for at, result in enumerate(results)]
        if errors
        else results.values()
    )
    seconds = time.perf_counter() - started

    items, function = as_list(given), (lambda arguments: f(*arguments)) if star else f
    endless = {index for index, error in errors.items() if isinstance(error, StepLimitExceeded | Timeout)}
    state = random.getstate()
    theirs, host_seconds = _on_host(function, items, endless, None)
    if random.getstate() != state:
        theirs, _ = _on_host(function, items, endless, _random_states(len(items), results.seed))
        random.setstate(state)
    likenesses = list(map(_match_level, ours, theirs))
    mismatches = [
        Mismatch(index, items[index], _unwrapped(ours[index]), _unwrapped(theirs[index]))
        for index, match_level in enumerate(likenesses)
        if match_level == _DIFFERENT
    ]
    raised = sum(likenesses[index] == _SAME for index in errors)
    return Comparison(len(items), results._devices, seconds, host_seconds, mismatches, likenesses.count(_CLOSE), raised)
