"""A task has no files, and so no lines of source to show."""

from __future__ import annotations

from _runtime import Any

cache = {}


def getline(filename: str, lineno: int, module_globals: dict | None = None) -> str:
    return ""


def getlines(filename: str, module_globals: dict | None = None) -> list[str]:
    return []


def checkcache(*args: Any) -> None:
    pass


clearcache = lazycache = checkcache
