"""NumPy's own errors and warnings."""

from __future__ import annotations


class AxisError(ValueError, IndexError):
    def __init__(self, axis: int | str, ndim: int | None = None, msg_prefix: str | None = None) -> None:
        self.axis, self.ndim, self._msg = (None, None, axis) if ndim is None else (axis, ndim, msg_prefix)

    def __str__(self) -> str:
        if self.ndim is None:
            return self._msg
        message = f"axis {self.axis} is out of bounds for array of dimension {self.ndim}"
        return message if self._msg is None else f"{self._msg}: {message}"


class DTypePromotionError(TypeError):
    pass


class TooHardError(RuntimeError):
    pass


class ComplexWarning(RuntimeWarning):
    pass


class RankWarning(RuntimeWarning):
    pass


class VisibleDeprecationWarning(UserWarning):
    pass


class ModuleDeprecationWarning(DeprecationWarning):
    pass
