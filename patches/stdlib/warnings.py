"""Warnings and their filters. The host's module is not used, since it would load `re` for its default filters."""

from __future__ import annotations

import sys

from _runtime import Any, frame_at

__all__ = ["catch_warnings", "filterwarnings", "formatwarning", "resetwarnings", "showwarning", "simplefilter", "warn"]
__all__ += ["warn_explicit"]

_QUIET = (DeprecationWarning, PendingDeprecationWarning, ImportWarning, ResourceWarning)
filters = [("default", None, DeprecationWarning, "__main__", 0)] + [("ignore", None, kind, None, 0) for kind in _QUIET]
defaultaction = "default"
_shown, _log = set(), None


class WarningMessage:
    def __init__(self, message: Warning, category: type, filename: str, lineno: int, *others: Any) -> None:
        self.message, self.category, self.filename, self.lineno = message, category, filename, lineno
        self.file = self.line = self.source = None


def formatwarning(message: Any, category: type, filename: str, lineno: int, line: str | None = None) -> str:
    return f"{filename}:{lineno}: {category.__name__}: {message}\n" + (f"  {line.strip()}\n" if line else "")


def showwarning(message: Any, category: type, filename: str, lineno: int, file: Any = None, line: Any = None) -> None:
    if _log is None:
        (file or sys.stderr).write(formatwarning(message, category, filename, lineno, line))
    else:
        _log.append(WarningMessage(message, category, filename, lineno))


def filterwarnings(
    action: str, message: str = "", category: type = Warning, module: str = "", lineno: int = 0, append: bool = False
) -> None:
    assert action in ("error", "ignore", "always", "default", "module", "once"), f"invalid action: {action!r}"
    if message or module:
        import re

        message, module = message and re.compile(message, re.IGNORECASE), module and re.compile(module)
    entry = (action, message or None, category, module or None, lineno)
    if not append and entry in filters:
        filters.remove(entry)
    if entry not in filters:
        filters.insert(len(filters) if append else 0, entry)
    _shown.clear()


def simplefilter(action: str, category: type = Warning, lineno: int = 0, append: bool = False) -> None:
    filterwarnings(action, "", category, "", lineno, append)


def resetwarnings() -> None:
    filters.clear()
    _shown.clear()


def _matches(pattern: Any, text: str) -> bool:
    return pattern is None or (pattern == text if isinstance(pattern, str) else pattern.match(text) is not None)


def warn_explicit(
    message: Any, category: type, filename: str, lineno: int, module: str | None = None, *others: Any, **more: Any
) -> None:
    warning = message if isinstance(message, Warning) else category(message)
    text, category, module, action = str(warning), type(warning), module or filename, defaultaction
    for wanted, pattern, kind, place, line in filters:
        if issubclass(category, kind) and line in (0, lineno) and _matches(pattern, text) and _matches(place, module):
            action = wanted
            break
    if action == "error":
        raise warning
    key = (text, category, action == "once" or module, action == "default" and lineno)
    if action == "always" or (action != "ignore" and key not in _shown):
        _shown.add(key)
        showwarning(warning, category, filename, lineno)


def warn(message: Any, category: type | None = None, stacklevel: int = 1, source: Any = None, **more: Any) -> None:
    category = type(message) if isinstance(message, Warning) else category or UserWarning
    if not (isinstance(category, type) and issubclass(category, Warning)):
        raise TypeError(f"category must be a Warning subclass, not '{type(category).__name__}'")
    function, line = frame_at(max(stacklevel, 1)) or frame_at(1)
    warn_explicit(message, category, function.__code__.co_filename, line, function.__globals__.get("__name__"))


_DEPRECATED_MSG = "{name!r} is deprecated"


def _deprecated(name: str, message: str = _DEPRECATED_MSG, *, remove: tuple) -> None:
    warn(message.format(name=name, remove=f"{remove[0]}.{remove[1]}"), DeprecationWarning, 3)


class catch_warnings:
    def __init__(self, *, record: bool = False, module: Any = None, action: str | None = None, **filter: Any) -> None:
        self._records_, self._action_, self._filter = record, action, filter

    def __enter__(self) -> list[WarningMessage] | None:
        global filters, _log
        self._saved_, filters = (filters, showwarning, _log), filters.copy()
        _shown.clear()
        if self._action_ is not None:
            simplefilter(self._action_, **self._filter)
        if self._records_:
            _log = []
        return _log if self._records_ else None

    def __exit__(self, *details: Any) -> None:
        global filters, showwarning, _log
        filters, showwarning, _log = self._saved_
        _shown.clear()
