"""The lines of a file that the task can open. A task does not have the source of its own code."""

from __future__ import annotations

import os

from _runtime import Any, file_system

cache = {}  # By file name: the size, the time of the last change or None, the lines, and the path.


def getline(filename: str, lineno: int, module_globals: dict | None = None) -> str:
    lines = getlines(filename)
    return lines[lineno - 1] if 1 <= lineno <= len(lines) else ""


def getlines(filename: str, module_globals: dict | None = None) -> list[str]:
    return cache[filename][2] if filename in cache else updatecache(filename)


def updatecache(filename: str, module_globals: dict | None = None) -> list[str]:
    cache.pop(filename, None)
    # Code that only decorates a message with its line of source must not fail for the lack of files.
    if not filename or filename.startswith("<") or (filename.endswith(".py") and not file_system):
        return []
    try:
        status = os.stat(filename)
        with open(filename, encoding="utf-8-sig") as file:
            lines = file.readlines()
    except (OSError, UnicodeDecodeError):
        return []
    if lines and not lines[-1].endswith("\n"):
        lines[-1] += "\n"
    cache[filename] = status.st_size, status.st_mtime, lines, filename
    return lines


def checkcache(filename: str | None = None) -> None:
    for name in list(cache) if filename is None else [filename]:
        if name in cache and cache[name][1] is not None:
            updatecache(name)


def clearcache() -> None:
    cache.clear()


def lazycache(filename: str, module_globals: Any) -> bool:
    return False
