"""ModuleSpec and the other classes that describe an importable module."""

from __future__ import annotations

from _runtime import Any, Unsupported

SOURCE_SUFFIXES, BYTECODE_SUFFIXES, EXTENSION_SUFFIXES = [".py"], [".pyc"], []


class ModuleSpec:
    def __init__(self, name: str, loader: Any, *, origin: str | None = None, is_package: bool | None = None) -> None:
        self.name, self.loader, self.origin = name, loader, origin
        self.submodule_search_locations = [] if is_package else None

    @property
    def parent(self) -> str:
        return self.name.rpartition(".")[0] if self.submodule_search_locations is None else self.name

    def __repr__(self) -> str:
        origin = "" if self.origin is None else f", origin={self.origin!r}"
        return f"ModuleSpec(name={self.name!r}, loader={self.loader!r}{origin})"


class FileFinder:
    def __init__(self, *args: Any) -> None:
        raise Unsupported(f"importlib.machinery.{type(self).__name__}")


class SourceFileLoader:
    __init__ = FileFinder.__init__
