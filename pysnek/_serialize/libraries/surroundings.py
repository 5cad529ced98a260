"""The caller's environment variables and settings of libraries at one moment, for a call that is captured later."""

import builtins
import collections
import contextlib
import contextvars
import operator
import sys
from collections.abc import Container, Iterable
from typing import Any

from pysnek._base.environment import current_environment
from pysnek._base.errors import CaptureError
from pysnek._serialize.libraries.changes import Comparison, compare_packages
from pysnek._serialize.libraries.native_state import native_settings

_ITEMS_FOR_THE_PROCESS, _ITEMS_FOR_A_SETTING = 8192, 8
_COST_OF_A_CHANGE, _MAX_COST = 4096, 1 << 19  # in items


def _summary(settings: list[tuple[str, str, Any]]) -> list[object]:
    """Decimal's contexts and csv's dialects cannot be compared as they are."""
    return [setting if setting[0] == "time" else repr(setting) for setting in settings]


class Surroundings:
    def __init__(self, costs: collections.Counter[str]) -> None:
        """`costs` counts, for a series of these, the work of comparing each package again after it has changed.

        A package that has cost too much, such as one with a counter that the caller keeps advancing, is left out.
        """
        self.builtins, self._costs = vars(builtins).copy(), costs
        self.environment, self.context = current_environment(), contextvars.copy_context()
        self.size = _ITEMS_FOR_THE_PROCESS  # roughly how many items is_current() compares
        self._native = list(native_settings({"time"}))
        self._native_summary = _summary(self._native)
        self._comparisons: dict[str, Comparison] = {}
        self._included: set[str] = set()

    def include(self, packages: set[str]) -> None:
        """Adds the settings of these packages, and of those that they import."""
        with contextlib.suppress(CaptureError):  # The call's own capture will raise it.
            while packages := (packages - self._included) & sys.modules.keys():
                self._included |= packages
                for comparison in compare_packages(sorted(name for name in packages if self._costs[name] < _MAX_COST)):
                    self._comparisons[comparison.package] = comparison
                    self.size += _ITEMS_FOR_A_SETTING * comparison.size
                    packages |= comparison.dependencies

    def is_current(self) -> bool:
        context = contextvars.copy_context()
        for comparison in list(self._comparisons.values()):
            variables = [variable for variable, _ in comparison.context_variables]
            if not comparison.is_current() or any(context.get(key) is not self.context.get(key) for key in variables):
                self._costs[comparison.package] += comparison.size + _COST_OF_A_CHANGE
                return False
        current = list(vars(builtins).values())
        if len(current) != len(self.builtins) or any(map(operator.is_not, current, self.builtins.values())):
            return False
        is_native_current = _summary(list(native_settings({"time"}))) == self._native_summary
        return is_native_current and current_environment() == self.environment

    def compare_packages(self, packages: Iterable[str]) -> list[Comparison]:
        """A package that was not included is compared now."""
        known = {name: self._comparisons.get(name) for name in packages}
        later = compare_packages([name for name, comparison in known.items() if comparison is None])
        return sorted([*filter(None, known.values()), *later], key=lambda comparison: comparison.package)

    def native_settings(self, reached: Container[str]) -> list[tuple[str, str, Any]]:
        return [setting for setting in self._native if setting[0] != "time" or "time" in reached]
