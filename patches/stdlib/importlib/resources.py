"""The data files of a package, as paths."""

from __future__ import annotations

from _runtime import Any, load_module, module


def files(anchor: str | module) -> Any:
    from pathlib import Path

    return Path((load_module(anchor) if isinstance(anchor, str) else anchor).__file__).parent


def as_file(path: Any) -> Any:
    from contextlib import nullcontext

    return nullcontext(path)


def path(package: str | module, resource: str) -> Any:
    return as_file(files(package) / resource)


def open_binary(package: str | module, resource: str) -> Any:
    return (files(package) / resource).open("rb")


def open_text(package: str | module, resource: str, encoding: str = "utf-8", errors: str = "strict") -> Any:
    return (files(package) / resource).open(encoding=encoding, errors=errors)


def read_binary(package: str | module, resource: str) -> bytes:
    return open_binary(package, resource).read()


def read_text(package: str | module, resource: str, encoding: str = "utf-8", errors: str = "strict") -> str:
    return open_text(package, resource, encoding, errors).read()
