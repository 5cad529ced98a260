"""Finds the source of a module that a program imports. Nothing is imported on the host."""

import os
import sys
from importlib.machinery import PathFinder
from pathlib import Path

from pysnek._base.character_names import names_source, with_names_resolved
from pysnek._base.lazy_annotations import with_early_annotations_quoted
from pysnek._base.origins import (
    NAMES_MODULE,
    PATCH_FOLDERS,
    PATCHES,
    STANDARD_LIBRARY,
    VERSION_PREFIX,
    ZONE_PREFIX,
    Origin,
    is_patched,
    origin_of_file,
    origin_of_name,
    read_source,
)
from pysnek._image.newer_library import in_the_tasks_language

# Parts of the host's packages that work under pysnek's stand-ins for those.
_BORROWED = {"re._parser": "re/_parser.py", "re._constants": "re/_constants.py"}
_BORROWED_FROM_NUMPY = {"numpy.lib._version", "numpy.lib.mixins", "numpy.matlib", "numpy.version"}
_LACKING_IN_NUMPY = "from numpy._lacking import names_of\n__getattr__ = names_of(__name__)"

# (source, filename, is_package), or why the module cannot be had, or None if there is no such module.
Found = tuple[str, str, bool] | str | None


def _read_module(name: str, path: str, is_package: bool) -> Found:
    # A package that was compiled for speed keeps its source beside the extension.
    source = path if path.endswith(".py") else str(Path(path).with_name(Path(path).name.partition(".")[0] + ".py"))
    if not os.path.exists(source):
        return f"No module named {name!r} in pysnek: it is a compiled extension"
    try:
        text = read_source(source)
    except (OSError, SyntaxError, UnicodeError) as problem:
        return f"No module named {name!r} in pysnek: {source} cannot be read ({problem})"
    if not Path(source).is_relative_to(PATCHES):
        text = in_the_tasks_language(name, text) if origin_of_file(name, source) is Origin.STANDARD else text
        text = with_early_annotations_quoted(text)
    return with_names_resolved(text), source, is_package


def _describe_installed(name: str) -> Found:
    from pysnek._image.package_data import data_source, version_source, zone_source

    if name.startswith(ZONE_PREFIX):
        return zone_source(name.removeprefix(ZONE_PREFIX)), f"<{name}>", False
    if name.startswith(VERSION_PREFIX):
        return version_source(name.removeprefix(VERSION_PREFIX)), f"<{name}>", False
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
    if name.startswith((VERSION_PREFIX, ZONE_PREFIX)) or parts[1:] == ["__data__"]:
        return _describe_installed(name)
    if name == NAMES_MODULE:
        return names_source(), f"<{name}>", False
    if name in _BORROWED:
        return _read_module(name, os.path.join(STANDARD_LIBRARY, _BORROWED[name]), False)
    if is_patched(parts[0]):
        stand_in = next(filter(None, (_search(name, [str(folder)]) for folder in PATCH_FOLDERS)), None)
        return stand_in or (_find_in_numpy(name) if parts[0] == "numpy" else None)
    if name in sys.builtin_module_names:
        return f"No module named {name!r} in pysnek: CPython has it in C"
    return _search(name, sys.path)


def _find_in_numpy(name: str) -> Found:
    """Any module of the host's NumPy can be imported, so that only a task which uses a missing one fails."""
    found = _search(name, sys.path)
    return found if found is None or name in _BORROWED_FROM_NUMPY else (_LACKING_IN_NUMPY, f"<{name}>", True)


def _search(name: str, folders: list[str]) -> Found:
    for part in name.split("."):
        spec = PathFinder.find_spec(part, folders)
        if spec is None:
            return None
        # A namespace package's own list of folders would look for its parent in the host's sys.modules.
        folders = list(getattr(spec.submodule_search_locations, "_path", spec.submodule_search_locations) or ())
    assert spec is not None
    if spec.origin is None:
        return "", str(Path(folders[0], "__init__.py")), True
    return _read_module(name, spec.origin, bool(folders))
