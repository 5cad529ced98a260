"""Asking whether a module exists, and making one by hand."""

from __future__ import annotations

from _runtime import Any, absolute_name, lacking, load_module, module, modules, run_again

from .machinery import ModuleSpec

spec_from_file_location = lacking("importlib.util.spec_from_file_location")


class _SourceLoader:
    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, made: module) -> None:
        run_again(made)

    def get_data(self, path: str) -> bytes:
        with open(path, "rb") as file:
            return file.read()


def resolve_name(name: str, package: str | None) -> str:
    if not (level := len(name) - len(name.lstrip("."))):
        return name
    if not package:
        raise ImportError(f"no package specified for {name!r} (required for relative module names)")
    return absolute_name(name[level:], {"__package__": package}, level)


def _is_available(name: str) -> bool:
    try:
        load_module(name)
    except ModuleNotFoundError as missing:
        return missing.name != name
    return True


def find_spec(name: str, package: str | None = None) -> ModuleSpec | None:
    """Returns a module's spec, or None. The module gets loaded, because the host runs any module that it finds."""
    name = resolve_name(name, package)
    if "." in name:
        load_module(name.rpartition(".")[0])
    if not _is_available(name):
        return None
    return _describe(modules.get(name, module(name)))


def _describe(loaded: module) -> ModuleSpec:
    found = vars(loaded)
    spec = ModuleSpec(loaded.__name__, _SourceLoader(), origin=found.get("__file__", "built-in"))
    spec.submodule_search_locations = found.get("__path__")
    return found.get("__spec__") or spec


def spec_from_loader(
    name: str, loader: Any, *, origin: str | None = None, is_package: bool | None = None
) -> ModuleSpec:
    if is_package is None and hasattr(loader, "is_package"):
        is_package = loader.is_package(name)
    return ModuleSpec(name, loader, origin=origin, is_package=is_package)


def module_from_spec(spec: ModuleSpec) -> module:
    made = spec.loader and spec.loader.create_module(spec) or module(spec.name)
    made.__spec__, made.__loader__, made.__package__ = spec, spec.loader, spec.parent
    if spec.submodule_search_locations is not None:
        made.__path__ = spec.submodule_search_locations
    return made
