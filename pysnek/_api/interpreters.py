"""Interpreters: a group that keeps its state from one command to the next."""

import copy
import keyword
import operator
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import IO, Any, Self

from pysnek._api.arguments import (
    checked_lanes,
    checked_limits,
    checked_seed,
    checked_threads,
)
from pysnek._api.group import Command, Group
from pysnek._api.results import Results
from pysnek._base.options import DEFAULT_MAX_HEAP, DEFAULT_MAX_STDOUT, DEFAULT_MAX_STEPS
from pysnek._base.shared import SourceMode
from pysnek._image.sources import allowed_imports, as_source, text_of
from pysnek._runtime.backends import choose_backend
from pysnek._runtime.host.grants import Grants
from pysnek._serialize.inputs import as_list, classify_inputs

Sources = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

_MAX_INTERPRETERS = 1 << 22


def _checked_name(name: object, dotted: bool) -> str:
    if not isinstance(name, str):
        raise TypeError(f"name must be the name of a global of the interpreters, not {type(name).__name__}")
    if not all(part.isidentifier() and not keyword.iskeyword(part) for part in (name.split(".") if dotted else [name])):
        raise ValueError(f"name must be an identifier, not {name!r}")
    return str.__str__(name)


class Interpreters:
    """`n` interpreters, each with its own globals. docs/interpreters.md describes them.

    The limits, and `timeout`, apply to each command.
    """

    __module__ = "pysnek"

    def __init__(
        self,
        n: int,
        backend: str = "auto",
        *,
        device: int | str | None = None,
        max_steps: int | None = DEFAULT_MAX_STEPS,
        max_heap: int | None = DEFAULT_MAX_HEAP,
        max_stdout: int | None = DEFAULT_MAX_STDOUT,
        timeout: float | None = None,
        seed: int | None = None,
        lanes: int | None = None,
        threads: int | None = None,
        host: Mapping[str, Callable[..., Any]] | None = None,
        env: Mapping[str, str] | None = None,
        mounts: Mapping[str, Any] | None = None,
        stdin: IO[str] | None = None,
        stdout: IO[str] | None = None,
        imports: Iterable[str] | bool = (),
    ) -> None:
        if isinstance(n, bool) or not hasattr(n, "__index__"):
            raise TypeError(f"n must be a whole number of interpreters, not {n!r}")
        size = operator.index(n)
        if not 1 <= size <= _MAX_INTERPRETERS:
            raise ValueError(f"n must be from 1 to {_MAX_INTERPRETERS:,}, not {n!r}")
        self._max_steps, self._max_heap, self._max_stdout, self._timeout = max_steps, max_heap, max_stdout, timeout
        checked_limits(max_steps, max_heap, timeout, max_stdout)
        seed = checked_seed(seed)
        grants, lanes = Grants.checked(host, env, mounts, stdin, stdout), checked_lanes(lanes)
        self._members, allowed = range(size), allowed_imports(imports)
        chosen = choose_backend(backend, device, may_share=False)
        limits = checked_limits(max_steps, None, None)
        self._group = Group(size, chosen, limits, seed, lanes, checked_threads(threads), grants, allowed)

    @property
    def backend(self) -> str:
        return self._group.backend.machine.name

    def __len__(self) -> int:
        return len(self._members)

    def __getitem__(self, key: int | slice) -> Self:
        """Some of the same interpreters. An index gives a slice of one."""
        if not isinstance(key, slice):
            if not -len(self) <= operator.index(key) < len(self):
                raise IndexError(f"index {key} is out of range for {len(self):,} interpreters")
            key = slice(key, key + 1 or None)
        some = copy.copy(self)
        some._members = self._members[key]
        return some

    def __iter__(self) -> Iterator[Self]:
        return (self[index] for index in range(len(self)))

    def __repr__(self) -> str:
        some = "" if len(self) == self._group.size else f" of {self._group.size:,}"
        return f"<Interpreters: {len(self):,}{some} on {self.backend}{', closed' * self._group.is_closed}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> None:
        """Frees the whole group's memory. Results stay valid."""
        self._group.close()

    def _run(self, make_command: Callable[[], Command], max_steps: int | None, timeout: float | None) -> Results:
        max_steps, timeout = (
            self._max_steps if max_steps is None else max_steps,
            self._timeout if timeout is None else timeout,
        )
        limits = checked_limits(max_steps, self._max_heap, timeout, self._max_stdout)
        return self._group.run(self._members, limits, make_command)

    def _check_count(self, what: str, count: int) -> None:
        if count != len(self):
            raise ValueError(
                f"there must be one of the {what} for each of the {len(self):,} interpreters, not {count:,}; "
                "a slice such as group[:10] addresses fewer"
            )

    def _source_command(self, source: Sources, mode: int) -> Command:
        if isinstance(source, str | os.PathLike):
            return self._group.source_command(as_source(source), mode, len(self))
        texts: list[Any] = list(source) if isinstance(source, Iterable) and not isinstance(source, bytes) else [source]
        if set(map(type, texts)) - {str}:
            if not all(isinstance(text, str | os.PathLike) for text in texts):
                raise TypeError("source must be a str or a Path, or one for each interpreter")
            texts = [text_of(as_source(text)) for text in texts]
        self._check_count("sources", len(texts))
        return self._group.sources_command(texts, mode)

    def exec(self, source: Sources, *, max_steps: int | None = None, timeout: float | None = None) -> Results:
        """Runs statements in each interpreter. The value is that of a final expression, else None."""
        return self._run(lambda: self._source_command(source, SourceMode.SCRIPT), max_steps, timeout)

    def eval(self, source: Sources, *, max_steps: int | None = None, timeout: float | None = None) -> Results:
        """Evaluates an expression in each interpreter."""
        return self._run(lambda: self._source_command(source, SourceMode.EXPRESSION), max_steps, timeout)

    def call(
        self,
        name: str,
        inputs: Iterable[Any] | None = None,
        *,
        star: bool = False,
        max_steps: int | None = None,
        timeout: float | None = None,
    ) -> Results:
        """Has each interpreter call its function of that name on its own input; with no inputs, on nothing."""
        name, given = _checked_name(name, dotted=True), [()] if inputs is None else classify_inputs(inputs, star)
        given = as_list(given) if isinstance(given, list) or given.converter else given.on_host()
        if inputs is not None:
            self._check_count("inputs", len(given) if isinstance(given, list) else given.count)
        return self._run(
            lambda: self._group.call_command(name, bool(star) or inputs is None, given), max_steps, timeout
        )

    def bind(self, name: str, array: Any, writable: bool = False) -> None:
        """Makes a NumPy, PyCUDA, CuPy or PyTorch array a global of each interpreter. They all share its elements."""
        name, group = _checked_name(name, dotted=False), self._group
        limits = checked_limits(None, self._max_heap, None)
        group.run(
            self._members, limits, lambda: group.bind_command(self._members, name, array, bool(writable))
        ).values()

    def _show(self, source: str) -> Results:
        """Each value is the text that a prompt would show."""
        return self._run(
            lambda: self._group.source_command(source, SourceMode.SCRIPT, len(self), shows=True), None, None
        )
