"""The functions of `os` that touch files."""

from __future__ import annotations

import os
import posixpath
import stat as modes

from _runtime import Any, Callable, Iterator, as_index

from . import descriptors, paths
from .binary import flush_all
from .mounted import Mounted, os_error
from .opening import open as open
from .opening import open_descriptor as open_descriptor
from .paths import locate, mounted_below
from .paths import mount as mount


def stat(path: Any, *, dir_fd: None = None, follow_symlinks: bool = True) -> os.stat_result:
    if isinstance(path, int):
        file = descriptors.file_of(path)
        flush_all()
        if (status := file._contents.status()) is not None:
            return _status(*status)
        path = file.path
    system, path = locate(path)
    is_above_mounts = system is not Mounted and mounted_below(path)
    if is_above_mounts:
        return _status(modes.S_IFDIR | 0o555, 0, 0.0, hash(path))
    return _status(*system.stat(path, bool(follow_symlinks)))


def _status(mode: int, size: int, time: float, inode: int, details: tuple | None = None) -> os.stat_result:
    """A real file's details are its device, its number of links, and its three times in nanoseconds."""
    device, links, *times = details or (1, 1, *[int(time * 1e9)] * 3)
    status = os.stat_result((mode, inode, device, links, 0, 0, size, *[each // 10**9 for each in times]))
    for name, value in zip("mode ino dev nlink uid gid size".split(), status, strict=False):
        setattr(status, "st_" + name, value)
    status.st_atime_ns, status.st_mtime_ns, status.st_ctime_ns = times
    status.st_atime, status.st_mtime, status.st_ctime = [each // 10**9 + each % 10**9 * 1e-9 for each in times]
    return status


def lstat(path: Any, *, dir_fd: None = None) -> os.stat_result:
    return stat(path, follow_symlinks=False)


def access(path: Any, mode: int, **_: Any) -> bool:
    try:
        return stat(path).st_mode >> 6 & mode == mode
    except OSError:
        return False


def readlink(path: Any, *, dir_fd: None = None) -> str:
    """Returns the full path of the link's final target."""
    if not modes.S_ISLNK(lstat(path).st_mode):
        raise os_error(22, os.fspath(path))
    return Mounted.readlink(locate(path)[1])


def utime(path: Any, times: tuple | None = None, *, ns: tuple | None = None, **_: Any) -> None:
    system, path = locate(path)
    if times is not None:
        accessed, modified = times
        ns = round(accessed * 1e9), round(modified * 1e9)
    system.utime(path, ns and tuple(ns))


def chmod(path: Any, mode: int, **_: Any) -> None:
    system, path = locate(path)
    system.chmod(path, as_index(mode))


def truncate(path: Any, length: int) -> None:
    with open(path, "r+b", closefd=not isinstance(path, int)) as file:
        file.truncate(length)


def listdir(path: Any = ".") -> list[str]:
    system, full = locate(path)
    below = list(filter(None, mounted_below(full)))
    try:
        names = system.listdir(full)
    except FileNotFoundError:
        if not below:
            raise
        names = []
    names = sorted({*names, *below})
    return list(map(os.fsencode, names)) if isinstance(path, bytes) else names


def mkdir(path: Any, mode: int = 0o777, *, dir_fd: None = None) -> None:
    system, path = locate(path)
    system.mkdir(path)


def makedirs(name: Any, mode: int = 0o777, exist_ok: bool = False) -> None:
    system, path = locate(name)
    if not posixpath.exists(parent := posixpath.dirname(path)) and parent != path:
        makedirs(parent, mode, True)
    try:
        system.mkdir(path)
    except OSError:
        if not exist_ok or not posixpath.isdir(path):
            raise


def remove(path: Any, *, dir_fd: None = None) -> None:
    system, path = locate(path)
    system.remove(path)


def rmdir(path: Any, *, dir_fd: None = None) -> None:
    system, path = locate(path)
    system.rmdir(path)


def _prune_above(name: Any) -> None:
    try:
        while (name := posixpath.dirname(os.fsdecode(name).rstrip("/"))).strip("/"):
            rmdir(name)
    except OSError:
        pass


def removedirs(name: Any) -> None:
    rmdir(name)
    _prune_above(name)


def renames(old: Any, new: Any) -> None:
    makedirs(posixpath.dirname(locate(new)[1]), exist_ok=True)
    rename(old, new)
    _prune_above(old)


def rename(src: Any, dst: Any, **_: None) -> None:
    (system, path), (other, target) = locate(src), locate(dst)
    if system is not other:
        raise os_error(18, path)
    system.rename(path, target)


unlink, replace = remove, rename


def chdir(path: Any) -> None:
    if not modes.S_ISDIR(stat(path).st_mode):
        raise os_error(20, os.fspath(path))
    paths.folder = locate(path)[1]


def getcwd() -> str:
    return paths.folder


class scandir:
    def __init__(self, path: Any = ".") -> None:
        self._entries = iter([os.DirEntry(os.fspath(path), name) for name in listdir(path)])

    def __next__(self) -> os.DirEntry:
        return next(self._entries)

    __iter__ = __enter__ = lambda self: self
    __exit__ = close = lambda self, *details: None


def walk(top: Any, topdown: bool = True, onerror: Callable | None = None, followlinks: bool = False) -> Iterator:
    top, folders, files = os.fspath(top), [], []
    try:
        for entry in scandir(top):
            is_folder = entry.is_dir(follow_symlinks=followlinks is not os._walk_symlinks_as_files)
            (folders if is_folder else files).append(entry.name)
    except OSError as error:
        if onerror is not None:
            onerror(error)
        return
    if topdown:
        yield top, folders, files
    for name in folders:
        if followlinks or not posixpath.islink(posixpath.join(top, name)):
            yield from walk(posixpath.join(top, name), topdown, onerror, followlinks)
    if not topdown:
        yield top, folders, files
