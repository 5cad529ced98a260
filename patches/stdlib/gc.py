"""The gc module. collect() runs finalizers. The settings have no effect, since memory is collected when it runs out."""

from __future__ import annotations

from _runtime import finalize_all_garbage

garbage, callbacks = [], []
_enabled, _thresholds = True, (700, 10, 10)


def collect(generation: int = 2) -> int:
    return finalize_all_garbage()


def enable() -> None:
    global _enabled
    _enabled = True


def disable() -> None:
    global _enabled
    _enabled = False


def isenabled() -> bool:
    return _enabled


def get_threshold() -> tuple[int, int, int]:
    return _thresholds


def set_threshold(*thresholds: int) -> None:
    global _thresholds
    _thresholds = thresholds + _thresholds[len(thresholds) :]


def get_count() -> tuple[int, int, int]:
    return 0, 0, 0


def freeze() -> None:
    pass


unfreeze = freeze
