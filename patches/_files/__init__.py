"""open() and the functions of `os` that touch files. A path leads into a mount, a package or the group's files."""

from __future__ import annotations

import os
import posixpath
import stat as modes
from io import TextIOWrapper

from _runtime import Any, Callable, Iterator, Unsupported, has_shared_files, package_holding, type_name

from .binary import BinaryFile, flush_all
from .mounted import Mounted, Nowhere, os_error
from .packaged import Packaged
from .shared import Shared
from .text import TextFile

_mount_points = []
_folder = "/"


def mount(points: tuple[str, ...]) -> None:
    _mount_points.extend([point.rstrip("/") + "/" for point in points])


def _is_mounted(path: str) -> bool:
    return any([(path + "/").startswith(point) for point in _mount_points])


def _find(given: Any) -> tuple[Any, str]:
    """The file system that has the path, and the path in full. CPython would have closed a forgotten file by now."""
    if isinstance(given, int):
        raise Unsupported("file descriptors")
    name = os.fsdecode(given)
    if "\0" in name:
        raise ValueError("embedded null byte")
    if not name:
        raise os_error(2, name)
    flush_all()
    path = "/" + posixpath.join(_folder, name).lstrip("/")
    normal = posixpath.normpath(path) if "/." in path or "//" in path or path.endswith("/") else path
    if _is_mounted(normal):
        return Mounted, normal
    if (package := package_holding(normal)) is not None:
        return Packaged(package), normal
    parts = path.split("/") if ".." in path else ()
    if any([_is_mounted(posixpath.normpath("/".join(parts[:end]))) for end in range(2, len(parts))]):
        raise os_error(13, name)
    return Shared if has_shared_files() else Nowhere, normal


def _mounted_below(path: str) -> list[str]:
    folder = path.rstrip("/") + "/"
    return [point[len(folder) :].partition("/")[0] for point in _mount_points if point.startswith(folder)]


def _parse_mode(mode: str) -> str:
    if not isinstance(mode, str):
        raise TypeError(f"open() argument 'mode' must be str, not {type_name(mode)}")
    if mode.strip("rwaxbt+") or len(set(mode)) != len(mode):
        raise ValueError(f"invalid mode: {mode!r}")
    if "b" in mode and "t" in mode:
        raise ValueError("can't have text and binary mode at once")
    if len(kind := "".join([letter for letter in mode if letter in "rwax"])) != 1:
        raise ValueError("must have exactly one of create/read/write/append mode")
    return kind


def open(
    file: Any,
    mode: str = "r",
    buffering: int = -1,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
    closefd: bool = True,
    opener: Callable | None = None,
) -> Any:
    kind, updates = _parse_mode(mode), "+" in mode
    for name, value in (("an encoding", encoding), ("an errors", errors), ("a newline", newline)) * ("b" in mode):
        if value is not None:
            raise ValueError(f"binary mode doesn't take {name} argument")
    if newline not in (None, "", "\n", "\r", "\r\n"):
        raise ValueError(f"illegal newline value: {newline}")
    if opener is not None:
        raise Unsupported("open() with an opener")
    is_like_ascii = encoding is None or "\n".encode(encoding).removeprefix(b"\xef\xbb\xbf") == b"\n"
    system, path = _find(file)
    contents = system.open(path, "r+" if kind == "r" and updates else kind)
    binary = BinaryFile(contents, os.fspath(file), kind + "b" + "+" * updates, buffering)
    if "b" in mode:
        return binary
    text = (TextFile if is_like_ascii else TextIOWrapper)(binary, encoding, errors, newline)
    text.name, text.mode = binary.name, mode
    return text


def stat(path: Any, *, dir_fd: None = None, follow_symlinks: bool = True) -> os.stat_result:
    system, path = _find(path)
    is_above_mounts = system is not Mounted and _mounted_below(path)
    mode, size, time, inode = (
        (modes.S_IFDIR | 0o555, 0, 0.0, hash(path)) if is_above_mounts else system.stat(path, bool(follow_symlinks))
    )
    status = os.stat_result((mode, inode, 1, 1, 0, 0, size, int(time), int(time), int(time)))
    for name, value in zip("mode ino dev nlink uid gid size".split(), status, strict=False):
        setattr(status, "st_" + name, value)
    status.st_atime = status.st_mtime = status.st_ctime = time
    status.st_atime_ns = status.st_mtime_ns = status.st_ctime_ns = int(time * 1e9)
    return status


def lstat(path: Any, *, dir_fd: None = None) -> os.stat_result:
    return stat(path, follow_symlinks=False)


def access(path: Any, mode: int, **_: Any) -> bool:
    try:
        return stat(path).st_mode >> 6 & mode == mode
    except OSError:
        return False


def readlink(path: Any, *, dir_fd: None = None) -> str:
    """Gives the full path that the link leads to in the end."""
    if not modes.S_ISLNK(lstat(path).st_mode):
        raise os_error(22, os.fspath(path))
    return Mounted.readlink(_find(path)[1])


def utime(path: Any, *times: Any, **keywords: Any) -> None:
    """Only for Path.touch(), which goes on to create the file if this fails."""
    if any(times) or keywords:
        raise Unsupported("os.utime() with times")
    open(path, "r+b").close()


def listdir(path: Any = ".") -> list[str]:
    system, full = _find(path)
    below = list(filter(None, _mounted_below(full)))
    try:
        names = system.listdir(full)
    except FileNotFoundError:
        if not below:
            raise
        names = []
    names = sorted({*names, *below})
    return list(map(os.fsencode, names)) if isinstance(path, bytes) else names


def mkdir(path: Any, mode: int = 0o777, *, dir_fd: None = None) -> None:
    system, path = _find(path)
    system.mkdir(path)


def makedirs(name: Any, mode: int = 0o777, exist_ok: bool = False) -> None:
    system, path = _find(name)
    if not posixpath.exists(parent := posixpath.dirname(path)) and parent != path:
        makedirs(parent, mode, True)
    try:
        system.mkdir(path)
    except OSError:
        if not exist_ok or not posixpath.isdir(path):
            raise


def remove(path: Any, *, dir_fd: None = None) -> None:
    system, path = _find(path)
    system.remove(path)


def rmdir(path: Any, *, dir_fd: None = None) -> None:
    system, path = _find(path)
    system.rmdir(path)


def rename(src: Any, dst: Any, **_: None) -> None:
    (system, path), (other, target) = _find(src), _find(dst)
    if system is not other:
        raise os_error(18, path)
    system.rename(path, target)


unlink, replace = remove, rename


def chdir(path: Any) -> None:
    global _folder
    if not modes.S_ISDIR(stat(path).st_mode):
        raise os_error(20, os.fspath(path))
    _folder = _find(path)[1]


def getcwd() -> str:
    return _folder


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
