"""Finds the source of a module that a program imports. Nothing is imported on the host."""

import enum
import functools
import os
import sys
import sysconfig
import tokenize
from importlib.machinery import PathFinder
from pathlib import Path

from ._character_names import names_source, with_names_resolved

_PACKAGE = Path(__file__).parent
# An installed package holds its patches; in a checkout they lie beside it.
PATCHES = _PACKAGE / "patches" if (_PACKAGE / "patches").is_dir() else _PACKAGE.parent / "patches"
STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_RESOLVED_LIBRARY = Path(STANDARD_LIBRARY).resolve()
_VERSION_PREFIX, _NAMES_MODULE = "_version_of_", "_rare_names"
# Parts of the host's packages that work under pysnek's stand-ins for those.
_BORROWED = {"re._parser": "re/_parser.py", "re._constants": "re/_constants.py"}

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
    if top in sys.builtin_module_names or is_patched(top) or top == _NAMES_MODULE:
        return Origin.STANDARD
    if top.startswith(_VERSION_PREFIX):
        return Origin.INSTALLED
    spec = PathFinder.find_spec(top, sys.path) if top.isidentifier() else None
    if spec is None:
        return Origin.OWN
    return origin_of_file(top, spec.origin or next(iter(spec.submodule_search_locations or ()), None))


@functools.cache
def is_patched(top: str) -> bool:
    return top != "prelude" and top.isidentifier() and PathFinder.find_spec(top, [str(PATCHES)]) is not None


def read_source(path: str | os.PathLike[str]) -> str:
    with tokenize.open(path) as file:
        return file.read()


def _read_module(name: str, path: str, is_package: bool) -> Found:
    # A package that was compiled for speed keeps its source beside the extension.
    source = path if path.endswith(".py") else str(Path(path).with_name(Path(path).name.partition(".")[0] + ".py"))
    if not os.path.exists(source):
        return f"No module named {name!r} in pysnek: it is a compiled extension"
    try:
        text = read_source(source)
    except (OSError, SyntaxError, UnicodeError) as problem:
        return f"No module named {name!r} in pysnek: {source} cannot be read ({problem})"
    return with_names_resolved(text), source, is_package


def _describe_installed(name: str) -> Found:
    from ._package_data import data_source, version_source

    if name.startswith(_VERSION_PREFIX):
        return version_source(name.removeprefix(_VERSION_PREFIX)), f"<{name}>", False
    package = find_module(name.partition(".")[0])
    if not isinstance(package, tuple) or not package[2] or origin_of_name(name) is not Origin.INSTALLED:
        return None
    try:
        return data_source(Path(package[1]).parent), f"<{name}>", False
    except OSError:
        return None


def find_module(name: str) -> Found:
    parts = name.split(".")
    if not all(part.isidentifier() for part in parts):
        return None
    if name.startswith(_VERSION_PREFIX) or parts[1:] == ["__data__"]:
        return _describe_installed(name)
    if name == _NAMES_MODULE:
        return names_source(), f"<{name}>", False
    if name in _BORROWED:
        return _read_module(name, os.path.join(STANDARD_LIBRARY, _BORROWED[name]), False)
    patched = is_patched(parts[0])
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
    return _read_module(name, spec.origin, bool(folders))
