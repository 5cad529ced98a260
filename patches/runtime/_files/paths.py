"""Resolves a path to its file system: a mount, an installed package, or else the group's shared files."""

from __future__ import annotations

import os
import posixpath

from _runtime import Any, Unsupported, has_shared_files, package_holding

from .binary import finish_dropped_writers, flush_all
from .mounted import Mounted, Nowhere, os_error
from .packaged import Packaged
from .shared import Shared

_mount_points = []
folder = "/"  # This is the current working directory.


def mount(points: tuple[str, ...]) -> None:
    _mount_points.extend([point.rstrip("/") + "/" for point in points])


def _is_mounted(path: str) -> bool:
    return any([(path + "/").startswith(point) for point in _mount_points])


def locate(given: Any) -> tuple[Any, str]:
    """Returns the file system that holds a path, and the absolute path.

    It flushes all files first, because CPython would already have closed any that the program dropped.
    """
    if isinstance(given, int):
        raise Unsupported("a file descriptor in place of a path")
    name = os.fsdecode(given)
    if "\0" in name:
        raise ValueError("embedded null byte")
    if not name:
        raise os_error(2, name)
    path = "/" + posixpath.join(folder, name).lstrip("/")
    normal = posixpath.normpath(path) if "/." in path or "//" in path or path.endswith("/") else path
    finish_dropped_writers(normal)
    flush_all()
    if _is_mounted(normal):
        return Mounted, normal
    if (package := package_holding(normal)) is not None:
        return Packaged(package), normal
    parts = path.split("/") if ".." in path else ()
    if any([_is_mounted(posixpath.normpath("/".join(parts[:end]))) for end in range(2, len(parts))]):
        raise os_error(13, name)
    return Shared if has_shared_files() else Nowhere, normal


def mounted_below(path: str) -> list[str]:
    above = path.rstrip("/") + "/"
    return [point[len(above) :].partition("/")[0] for point in _mount_points if point.startswith(above)]
