"""One call of apply(): the function with run_many()'s keywords, and the column that comes of them."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from .. import _twins
from .._api import Particulars, run_many
from .._inputs import Inputs
from .._output import pass_on
from .._results import Results
from .cells import Cells
from .tables import Column, Table

# Makes, in the task, what the function is given from what its column holds.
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
class Applying:
    function: Callable[..., Any]
    keywords: dict[str, Any]

    def converting(self, convert: Converter) -> "Applying":
        if convert is None:
            return self
        return replace(self, function=functools.partial(_twins.calls().call_converted, self.function, convert))

    def run(self, inputs: Any) -> Outcome:
        given: Any = Inputs.of_table(inputs) if isinstance(inputs, Table) else inputs
        return Outcome(run_many(self.function, given, **self.keywords, _particulars=Particulars(cells="read")))
