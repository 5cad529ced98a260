"""The files that a group's interpreters share. core_cu/runtime/shared_memory/shared_files.cpp stores them.

A folder is stored like a file, under its path with a slash at the end. It lists every name that was ever created in it,
including those that have since been removed.
"""

from __future__ import annotations

import posixpath

from _runtime import Any, Callable, call_host, shared_exists, shared_read, shared_replace, shared_write

from .mounted import Contents, Unnamed, os_error

_ALWAYS_THERE = (b"/", b"/tmp/")
_EVERYTHING = 1 << 60
_opened = {}  # This has the _Open of each open file, by path.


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
    return key in _ALWAYS_THERE or shared_exists(key) > 0


def _create(path: str, key: bytes) -> bool:
    """Creates the entry and the folders above it. Returns whether it was this call that created it."""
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


class _Open(Contents):
    """The state that this interpreter's handles on one file share.

    They stay valid if it renames or removes the file.
    """

    def __init__(self, path: str, creation: int) -> None:
        self.path, self.key, self.creation, self.users = path, _key(path), creation, 0
        self.orphan = None  # Once the file is removed, this holds its contents.

    def _check(self) -> None:
        if shared_exists(self.key) != self.creation:
            raise os_error(116, self.path)

    def read(self, start: int, count: int) -> bytes:
        if self.orphan:
            return self.orphan.read(start, count)
        return (_read(self.key, start, count), self._check())[0]

    def write(self, start: int, data: bytes) -> None:
        if self.orphan:
            return self.orphan.write(start, data)
        self._check()
        _with_room(shared_write, self.key, start, data)

    def truncate(self, size: int) -> None:
        if self.orphan:
            return self.orphan.truncate(size)
        self._check()
        _with_room(shared_write, self.key, size, None)

    def size(self) -> int:
        return self.orphan.size() if self.orphan else (_read(self.key), self._check())[0]

    def status(self) -> tuple[int, int, float, int]:
        return 0o100644, self.size(), 0.0, hash(self.path)

    def close(self) -> None:
        self.users -= 1
        if not self.users and _opened.get(self.path) is self:
            del _opened[self.path]


def _take_handles(path: str) -> _Open | None:
    file = _opened.pop(path, None)
    return file if file is not None and file.creation == shared_exists(file.key) else None


def _orphan_handles(path: str) -> None:
    if (file := _take_handles(path)) is not None:
        orphan = Unnamed()
        orphan.write(0, _read(file.key, 0, _EVERYTHING))
        file.orphan = orphan


def _create_file(path: str, must_be_new: bool) -> None:
    if _is_folder(path):
        raise os_error(21, path)
    if not _create(path, _key(path)) and must_be_new:
        raise os_error(17, path)


def _rename_file(path: str, target: str) -> None:
    """Renames a file. The target exists throughout, so another interpreter that opens it never finds it missing."""
    data = _read(_key(path), 0, _EVERYTHING)
    _orphan_handles(target)
    _create_file(target, False)
    creation = _with_room(shared_replace, _key(target), data)
    if (file := _take_handles(path)) is not None:
        _opened[target], file.path, file.key, file.creation = file, target, _key(target), creation
    Shared.remove(path)


class Shared:
    @staticmethod
    def open(path: str, mode: str) -> _Open:
        if mode[0] != "r":
            _create_file(path, mode[0] == "x")
        if not (creation := shared_exists(_key(path))):
            raise os_error(21 if _is_folder(path) else 2, path)
        if (file := _opened.get(path)) is None or file.creation != creation:
            file = _opened[path] = _Open(path, creation)
        file.users += 1
        if mode[0] == "w":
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
        _orphan_handles(path)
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
            _check_file(path)
            if target != path:
                _rename_file(path, target)
        elif (target + "/").startswith(path.rstrip("/") + "/"):
            raise os_error(22, path)
        else:
            Shared.mkdir(target)
            for name in Shared.listdir(path):
                Shared.rename(f"{path}/{name}", f"{target}/{name}")
            Shared.rmdir(path)
