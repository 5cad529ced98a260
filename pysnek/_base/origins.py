"""Says where a module comes from: the standard library, an installed package, or the caller's own code."""

import enum
import functools
import os
import sys
import sysconfig
import tokenize
from importlib.machinery import PathFinder
from pathlib import Path

PACKAGE = Path(__file__).parent.parent
# An installed package holds its patches; in a checkout they lie beside it.
PATCHES = PACKAGE / "patches" if (PACKAGE / "patches").is_dir() else PACKAGE.parent / "patches"
# The folders that modules are imported from. The package `pysnek` has parts in three, and its __init__.py in the first.
PATCH_FOLDERS = [PATCHES / name for name in ("runtime", "adapters", "packages", "stdlib")]
STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_RESOLVED_LIBRARY = Path(STANDARD_LIBRARY).resolve()
# These name the modules that the host writes on demand: a package's version, a time zone, and rare characters' names.
VERSION_PREFIX, ZONE_PREFIX, NAMES_MODULE = "_version_of_", "_zone_named_", "_rare_names"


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
    if "site-packages" in path.parts or "dist-packages" in path.parts or path.is_relative_to(PACKAGE):
        return Origin.INSTALLED
    if is_standard and path.resolve().is_relative_to(_RESOLVED_LIBRARY):
        return Origin.STANDARD
    return Origin.INSTALLED if _is_recorded(module.partition(".")[0], path) else Origin.OWN


def _is_recorded(top: str, path: Path) -> bool:
    """Whether an installer put the package here, as `pip install --target` does, and left its record beside it."""
    for place in (path, *path.parents):
        if place.name in (top, f"{top}.py") and place.name in _recorded_names(place.parent):
            return True
    return False


@functools.cache
def _recorded_names(folder: Path) -> frozenset[str]:
    lines = (line for record in folder.glob("*.dist-info/RECORD") for line in record.read_bytes().splitlines())
    return frozenset(os.fsdecode(line.partition(b",")[0].partition(b"/")[0]) for line in lines)


def origin_of_name(name: str) -> Origin:
    """The origin of the module that an import would find.

    A module that does not exist counts as the caller's own, since the caller may yet write it.
    """
    top = name.partition(".")[0]
    if top in sys.builtin_module_names or is_patched(top) or top == NAMES_MODULE or top.startswith(ZONE_PREFIX):
        return Origin.STANDARD
    if top.startswith(VERSION_PREFIX):
        return Origin.STANDARD if is_patched(top.removeprefix(VERSION_PREFIX)) else Origin.INSTALLED
    spec = PathFinder.find_spec(top, sys.path) if top.isidentifier() else None
    if spec is None:
        return Origin.OWN
    return origin_of_file(top, spec.origin or next(iter(spec.submodule_search_locations or ()), None))


@functools.cache
def is_patched(top: str) -> bool:
    return top.isidentifier() and PathFinder.find_spec(top, list(map(str, PATCH_FOLDERS))) is not None


def read_source(path: str | os.PathLike[str]) -> str:
    with tokenize.open(path) as file:
        return file.read()
