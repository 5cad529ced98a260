"""The caller's environment variables and settings of libraries at one moment, for a call that is captured later."""

import builtins
import contextlib
import contextvars
import operator
import sys
from collections.abc import Container, Iterable
from types import FunctionType
from typing import Any

from pysnek._base.environment import current_environment
from pysnek._base.errors import CaptureError
from pysnek._base.origins import Origin
from pysnek._serialize.libraries.changes import Comparison, compare_packages
from pysnek._serialize.libraries.names import origin_of_class, origin_of_module
from pysnek._serialize.libraries.native_state import native_settings

_ITEMS_FOR_THE_PROCESS, _ITEMS_FOR_A_SETTING = 8192, 8


def _summary(settings: list[tuple[str, str, Any]]) -> list[object]:
    """Decimal's contexts and csv's dialects cannot be compared as they are."""
    return [setting if setting[0] == "time" else repr(setting) for setting in settings]


def _is_changeable(value: object) -> bool:
    if type(value) is FunctionType:
        return origin_of_module(value.__globals__.get("__name__")) is Origin.OWN
    return issubclass(type(value), list | dict | set | bytearray) or origin_of_class(type(value)) is Origin.OWN


class Surroundings:
    def __init__(self) -> None:
        self.builtins = vars(builtins).copy()
        self.environment, self.context = current_environment(), contextvars.copy_context()
        self.size = _ITEMS_FOR_THE_PROCESS  # roughly how many items is_current() compares
        self._native = list(native_settings({"time"}))
        self._native_summary = _summary(self._native)
        self._comparisons: dict[str, Comparison] = {}
        self._changeable: dict[str, list[Any]] = {}  # by package
        self._included: set[str] = set()

    def include(self, packages: set[str]) -> None:
        """Adds the settings of these packages, and of those that they import."""
        with contextlib.suppress(CaptureError):  # The call's own capture will raise it.
            while packages := (packages - self._included) & sys.modules.keys():
                self._included |= packages
                for comparison in compare_packages(sorted(packages)):
                    self._comparisons[comparison.package] = comparison
                    values = [change.value for change in comparison.changes if change.kind != "contents"]
                    self._changeable[comparison.package] = list(filter(_is_changeable, values))
                    self.size += _ITEMS_FOR_A_SETTING * comparison.size
                    packages |= comparison.dependencies

    def changeable_values(self, packages: set[str]) -> list[Any]:
        """The containers, and the caller's own functions and instances, that the caller has put into these packages."""
        reached, waiting = set[str](), list(packages)
        while waiting:
            if (name := waiting.pop()) in self._comparisons and name not in reached:
                reached.add(name)
                waiting += self._comparisons[name].dependencies
        return [value for name in reached for value in self._changeable[name]]

    def is_current(self) -> bool:
        context = contextvars.copy_context()
        for comparison in list(self._comparisons.values()):
            variables = [variable for variable, _ in comparison.context_variables]
            if not comparison.is_current() or any(context.get(key) is not self.context.get(key) for key in variables):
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
