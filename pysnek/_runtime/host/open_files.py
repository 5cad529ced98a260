"""The mounted files that tasks have open. As in POSIX, one stays the same file after it is renamed or removed.

A million tasks may each have a file open, so only the most recently used keep a descriptor. The others are opened again
by their path, which is kept up to date. One that has no path left is first copied to a temporary folder.
"""

import contextlib
import errno
import fcntl
import itertools
import os
import secrets
import shutil
import stat
import tempfile
import weakref
from collections.abc import Callable
from dataclasses import dataclass

_MAX_DESCRIPTORS = 64
_SAFELY = os.O_NOFOLLOW | os.O_NONBLOCK

Identity = tuple[int, int]  # the device and the inode
Handle = tuple[int, Identity]  # a number of this process's, and what the file was when it was opened


@dataclass(eq=False)
class _File:
    number: int
    identity: Identity
    path: str
    access: int  # O_RDONLY, O_WRONLY or O_RDWR
    users: int = 0
    is_copy: bool = False


def _identity(status: os.stat_result) -> Identity:
    return status.st_dev, status.st_ino


def _close_all(descriptors: dict[_File, int]) -> None:
    while descriptors:
        os.close(descriptors.popitem()[1])


def _reopen(path: str, access: int, identity: Identity) -> int:
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        descriptor = os.open(path, access | _SAFELY)
        if _identity(status := os.fstat(descriptor)) == identity and stat.S_ISREG(status.st_mode):
            return descriptor
        os.close(descriptor)
    raise OSError(errno.ESTALE, "The open file was removed or replaced while the host had no descriptor for it")


class OpenFiles:
    def __init__(self) -> None:
        self._by_number: dict[int, _File] = {}
        self._by_identity: dict[Identity, _File] = {}
        self._descriptors: dict[_File, int] = {}  # the least recently used first
        self._numbers = itertools.count(secrets.randbits(60))
        self._copies: tempfile.TemporaryDirectory[str] | None = None
        weakref.finalize(self, _close_all, self._descriptors).atexit = False

    def close_all(self) -> None:
        _close_all(self._descriptors)
        self._by_number.clear()
        self._by_identity.clear()
        if self._copies is not None:
            self._copies.cleanup()
            self._copies = None

    def add(self, path: str, descriptor: int, access: int) -> Handle:
        """Takes ownership of the descriptor, and gives a handle.

        All the tasks that open one file share a descriptor.
        """
        identity = _identity(os.fstat(descriptor))
        if (file := self._by_identity.get(identity)) is None:
            file = _File(next(self._numbers), identity, path, access)
            self._by_number[file.number] = self._by_identity[identity] = file
        file.path, file.users = path, file.users + 1
        if file.access not in (access, os.O_RDWR):
            file.access = os.O_RDWR
        if file.access != access:
            os.close(descriptor)
            descriptor = _reopen(path, file.access, identity)
        self._keep(file, descriptor)
        return file.number, identity

    def close(self, handle: Handle) -> None:
        if (file := self._by_number.get(handle[0])) is None:
            return
        file.users -= 1
        if not file.users:
            del self._by_number[file.number]
            if file.is_copy:
                os.remove(file.path)
            else:
                del self._by_identity[file.identity]
            if file in self._descriptors:
                os.close(self._descriptors.pop(file))

    def descriptor(self, handle: Handle, access: int, resolve: Callable[[], str], appends: bool = False) -> int:
        """Gives a descriptor that is valid until the next call.

        `resolve` gives the path at which the task opened the file.
        """
        if (file := self._by_number.get(handle[0])) is None:
            # A copy of the handle has outlived the original, as in a subtask or a task that is run again.
            file = self._by_identity.get(handle[1])
            if file is None or file.access not in (access, os.O_RDWR):
                file = self._by_number[self.add(path := resolve(), _reopen(path, access, handle[1]), access)[0]]
        descriptor = self._descriptor_of(file)
        if access != os.O_RDONLY:
            fcntl.fcntl(descriptor, fcntl.F_SETFL, os.O_NONBLOCK | (os.O_APPEND if appends else 0))
        return descriptor

    def _descriptor_of(self, file: _File) -> int:
        if (descriptor := self._descriptors.pop(file, None)) is None:
            descriptor = _reopen(file.path, file.access, file.identity)
        self._keep(file, descriptor)
        return descriptor

    def _keep(self, file: _File, descriptor: int) -> None:
        if file in self._descriptors:
            os.close(self._descriptors.pop(file))
        self._descriptors[file] = descriptor
        if len(self._descriptors) > _MAX_DESCRIPTORS:
            oldest = next(iter(self._descriptors))
            try:
                # If there is no room for the copy, that is an error for the file's own users, when they next use it.
                with contextlib.suppress(OSError):
                    self._copy_if_removed(oldest)
            finally:
                os.close(self._descriptors.pop(oldest))

    def _copy_if_removed(self, file: _File) -> None:
        with contextlib.suppress(OSError):
            if _identity(os.lstat(file.path)) == file.identity:
                return
        del self._by_identity[file.identity]  # Another file may get its inode.
        self._copies = self._copies or tempfile.TemporaryDirectory(prefix="pysnek-")
        file.path, file.is_copy = os.path.join(self._copies.name, str(file.number)), True
        with open(file.path, "wb") as copy, open(self._descriptors[file], "rb", closefd=False) as original:
            if file.access != os.O_WRONLY:
                original.seek(0)
                shutil.copyfileobj(original, copy)
            copy.truncate(os.fstat(original.fileno()).st_size)
            file.identity = _identity(os.fstat(copy.fileno()))

    def _at(self, path: str) -> _File | None:
        try:
            return self._by_identity.get(_identity(os.lstat(path))) if self._by_identity else None
        except OSError:
            return None

    def _hold(self, path: str) -> None:
        """Call this before a file loses its path, so that the tasks which have it open can still use it."""
        if (file := self._at(path)) is not None:
            with contextlib.suppress(OSError):
                self._descriptor_of(file)

    def remove(self, path: str) -> None:
        self._hold(path)
        os.remove(path)

    def rename(self, path: str, target: str) -> None:
        self._hold(target)
        os.replace(path, target)
        if (file := self._at(target)) is not None:
            file.path = target
        elif os.path.isdir(target):
            for file in self._by_identity.values():
                if file.path.startswith(path + os.sep):
                    file.path = target + file.path[len(path) :]
