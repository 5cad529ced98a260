"""Importing a module whose name is computed."""

from __future__ import annotations

from _runtime import absolute_name, lacking, load_module, module


def import_module(name: str, package: str | None = None) -> module:
    level = len(name) - len(name.lstrip("."))
    if level and not package:
        raise TypeError(f"the 'package' argument is required to perform a relative import for {name!r}")
    if not name:
        raise ValueError("Empty module name")
    return load_module(absolute_name(name[level:], {"__package__": package}, level) if level else name)


reload = lacking("importlib.reload")


def invalidate_caches() -> None:
    pass
