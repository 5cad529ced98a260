"""The files that a group's interpreters share, over core_cu/tasks/shared_files.cpp.

A folder is kept under its path with a slash at the end, and holds the name of each entry that was ever made in it.
"""

from __future__ import annotations

import posixpath

from _runtime import Any, Callable, call_host, shared_exists, shared_read, shared_write

from .mounted import os_error

_ALWAYS_THERE = (b"/", b"/tmp/")
_EVERYTHING = 1 << 60


def _key(path: str) -> bytes:
    return path.encode("utf-8", "surrogateescape")


def _folder_key(path: str) -> bytes:
    return _key(path.rstrip("/") + "/")


def _with_room(change: Callable, key: bytes, *arguments: Any) -> Any:
    while (done := change(key, *arguments)) is None:
        if not call_host("room"):
            raise os_error(28, key.decode("utf-8", "surrogateescape"))
    return done


def _read(*arguments: Any) -> Any:
    while (found := shared_read(*arguments)) is None:
        pass
    return found


def _is_folder(path: str) -> bool:
    key = _folder_key(path)
    return key in _ALWAYS_THERE or shared_exists(key)


def _create(path: str, key: bytes) -> bool:
    """Says whether it was this call that made it. The folders above it are made too."""
    parent, name = posixpath.split(path)
    if not _is_folder(parent):
        if shared_exists(_key(parent)):
            raise os_error(20, path)
        _create(parent, _folder_key(parent))
    if _with_room(shared_exists, key, True):
        return False
    _with_room(shared_write, _folder_key(parent), -1, _key(name + "/"))
    return True


def _check_file(path: str) -> None:
    if not shared_exists(_key(path)):
        raise os_error(21 if _is_folder(path) else 2, path)


class Shared:
    def __init__(self, path: str) -> None:
        self._key = _key(path)

    def read(self, start: int, count: int) -> bytes:
        return _read(self._key, start, count)

    def write(self, start: int, data: bytes) -> None:
        _with_room(shared_write, self._key, start, data)

    def truncate(self, size: int) -> None:
        _with_room(shared_write, self._key, size, None)

    def size(self) -> int:
        return _read(self._key)

    @staticmethod
    def open(path: str, mode: str) -> Shared:
        file = Shared(path)
        if mode[0] == "r":
            _check_file(path)
        elif _is_folder(path):
            raise os_error(21, path)
        elif not _create(path, file._key):
            if mode == "x":
                raise os_error(17, path)
            if mode == "w":
                file.truncate(0)
        return file

    @staticmethod
    def stat(path: str, follows: bool) -> tuple[int, int, float, int]:
        if _is_folder(path):
            return 0o40755, 0, 0.0, hash(path)
        _check_file(path)
        return 0o100644, _read(_key(path)), 0.0, hash(path)

    # These files have no permissions or times to change.
    chmod = utime = staticmethod(lambda path, change: Shared.stat(path, True))

    @staticmethod
    def listdir(path: str) -> list[str]:
        if not _is_folder(path):
            raise os_error(20 if shared_exists(_key(path)) else 2, path)
        folder = _folder_key(path)
        names = dict.fromkeys(_read(folder, 0, _EVERYTHING).split(b"/")[:-1])
        present = [name for name in names if shared_exists(folder + name) or shared_exists(folder + name + b"/")]
        return [name.decode("utf-8", "surrogateescape") for name in present] + ["tmp"] * (path == "/")

    @staticmethod
    def mkdir(path: str) -> None:
        if not _is_folder(posixpath.dirname(path)):
            raise os_error(2, path)
        if _is_folder(path) or shared_exists(_key(path)) or not _create(path, _folder_key(path)):
            raise os_error(17, path)

    @staticmethod
    def remove(path: str) -> None:
        _check_file(path)
        Shared(path).truncate(0)
        if not shared_exists(_key(path), False):
            raise os_error(2, path)

    @staticmethod
    def rmdir(path: str) -> None:
        if Shared.listdir(path):
            raise os_error(39, path)
        if not shared_exists(_folder_key(path), False):
            raise os_error(13, path)

    @staticmethod
    def rename(path: str, target: str) -> None:
        if not _is_folder(path):
            data = Shared.open(path, "r").read(0, _EVERYTHING)
            if target != path:
                Shared.open(target, "w").write(0, data)
                Shared.remove(path)
        elif (target + "/").startswith(path.rstrip("/") + "/"):
            raise os_error(22, path)
        else:
            Shared.mkdir(target)
            for name in Shared.listdir(path):
                Shared.rename(f"{path}/{name}", f"{target}/{name}")
            Shared.rmdir(path)
