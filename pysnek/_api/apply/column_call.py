"""Runs the tasks of one call of apply(), and gives access to the column that they make."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from pysnek._api.results import Results
from pysnek._api.run_many import run_with_options
from pysnek._base import shared_modules
from pysnek._base.options import Options
from pysnek._formats.cells import Cells
from pysnek._formats.tables import Column, Table
from pysnek._serialize.inputs import Inputs
from pysnek._serialize.results.output import pass_on

# A converter runs in the task. It turns the value that a column holds into the function's argument.
Converter = Callable[[Any], Any] | None


def converters_of(columns: Iterable[tuple[Column, Converter]]) -> tuple[tuple[int, Converter], ...]:
    return tuple((place, convert) for place, (_, convert) in enumerate(columns) if convert is not None)


@dataclass(frozen=True)
class Outcome:
    results: Results

    @property
    def cells(self) -> Cells | None:
        return self.results._cells

    def values(self) -> list[Any]:
        """Raises the first error."""
        return self._others() if self.cells is None else self.cells.values(self._others)

    def _others(self) -> list[Any]:
        pass_on(self.results._all_printed())
        return self.results.values()


@dataclass(frozen=True)
class ColumnCall:
    function: Callable[..., Any]
    keywords: dict[str, Any]
    allow_changes: bool

    def converting(self, convert: Converter) -> "ColumnCall":
        if convert is None:
            return self
        return replace(self, function=functools.partial(shared_modules.calls().call_converted, self.function, convert))

    def run(self, inputs: Any) -> Outcome:
        given: Any = Inputs.of_table(inputs) if isinstance(inputs, Table) else inputs
        return Outcome(self.results(given, wants_column=True))

    def results(self, inputs: Any, wants_column: bool = False) -> Results:
        options = Options(**self.keywords, wants_column=wants_column, guards_data=not self.allow_changes)
        results = run_with_options(self.function, inputs, options)
        pass_on(results._programs.printed)
        return results
