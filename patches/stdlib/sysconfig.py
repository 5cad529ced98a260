"""How CPython was built. None of that applies to a task, so no variable is set."""

from __future__ import annotations

from _runtime import lacking

get_path, get_paths, get_platform = [lacking(f"sysconfig.get_{name}") for name in ("path", "paths", "platform")]


def get_config_var(name: str) -> None:
    return None


def get_config_vars(*names: str) -> list | dict:
    return [None] * len(names) if names else {}


def get_python_version() -> str:
    return "3.12"
