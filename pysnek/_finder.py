"""Finds the source of a module that a program imports. Nothing is imported on the host."""

import enum
import functools
import os
import sys
import sysconfig
import tokenize
from importlib.machinery import PathFinder
from pathlib import Path

_PACKAGE = Path(__file__).parent
# An installed package holds its patches; in a checkout they lie beside it.
PATCHES = _PACKAGE / "patches" if (_PACKAGE / "patches").is_dir() else _PACKAGE.parent / "patches"
STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_RESOLVED_LIBRARY = Path(STANDARD_LIBRARY).resolve()

# (source, filename, is_package), or why the module cannot be had, or None if there is no such module.
Found = tuple[str, str, bool] | str | None


class Origin(enum.Enum):
    STANDARD = enum.auto()
    INSTALLED = enum.auto()
    OWN = enum.auto()  # the caller's, which may change at any time


@functools.lru_cache(maxsize=4096)
def origin_of_file(module: str, file: str | None) -> Origin:
    is_standard = module.partition(".")[0] in sys.stdlib_module_names
    if file is None:
        return Origin.STANDARD if is_standard else Origin.OWN
    path = Path(file)
    if path.is_relative_to(PATCHES) or module in ("pysnek", "pysnek.device"):
        return Origin.STANDARD
    if "site-packages" in path.parts or "dist-packages" in path.parts:
        return Origin.INSTALLED
    return Origin.STANDARD if is_standard and path.resolve().is_relative_to(_RESOLVED_LIBRARY) else Origin.OWN


def origin_of_name(name: str) -> Origin:
    """Of the module that an import would find. One that does not exist may yet be written, so it is the caller's."""
    top = name.partition(".")[0]
    if top in sys.builtin_module_names or _is_patched(top):
        return Origin.STANDARD
    spec = PathFinder.find_spec(top, sys.path) if top.isidentifier() else None
    if spec is None:
        return Origin.OWN
    return origin_of_file(top, spec.origin or next(iter(spec.submodule_search_locations or ()), None))


@functools.cache
def _is_patched(top: str) -> bool:
    return top != "prelude" and top.isidentifier() and PathFinder.find_spec(top, [str(PATCHES)]) is not None


def read_source(path: str | os.PathLike[str]) -> str:
    with tokenize.open(path) as file:
        return file.read()


def find_module(name: str) -> Found:
    parts = name.split(".")
    if not all(part.isidentifier() for part in parts):
        return None
    patched = _is_patched(parts[0])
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
    try:
        return read_source(spec.origin), spec.origin, bool(folders)
    except (OSError, SyntaxError, UnicodeError) as problem:
        return f"No module named {name!r} in pysnek: {spec.origin} cannot be read ({problem})"
