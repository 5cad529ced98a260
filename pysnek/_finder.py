"""Finds the source of a module that a program imports. Nothing is imported on the host."""

import sys
import sysconfig
import tokenize
from importlib.machinery import PathFinder
from pathlib import Path

_PACKAGE = Path(__file__).parent
# An installed package holds its patches; in a checkout they lie beside it.
PATCHES = _PACKAGE / "patches" if (_PACKAGE / "patches").is_dir() else _PACKAGE.parent / "patches"
STANDARD_LIBRARY = sysconfig.get_path("stdlib")


def read_source(path: str | Path) -> str:
    with tokenize.open(path) as file:
        return file.read()


def find_module(name: str) -> tuple[str, str, bool] | str | None:
    """(source, filename, is_package), or why the module cannot be had, or None if there is no such module."""
    parts = name.split(".")
    if not all(part.isidentifier() for part in parts):
        return None
    patched = parts[0] != "prelude" and PathFinder.find_spec(parts[0], [str(PATCHES)]) is not None
    if not patched and name in sys.builtin_module_names:
        return f"No module named {name!r} in pysnek: CPython has it in C"
    folders = [str(PATCHES)] if patched else sys.path
    for part in parts:
        spec = PathFinder.find_spec(part, folders)
        if spec is None:
            return None
        # A namespace package's own list of folders would look for its parent in the host's sys.modules.
        folders = list(getattr(spec.submodule_search_locations, "_path", spec.submodule_search_locations) or ())
    assert spec is not None
    if spec.origin is None:
        return "", str(Path(folders[0], "__init__.py")), True
    if not spec.origin.endswith(".py"):
        return f"No module named {name!r} in pysnek: it is a compiled extension"
    return read_source(spec.origin), spec.origin, bool(folders)
