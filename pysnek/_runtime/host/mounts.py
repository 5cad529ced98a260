"""Files in the folders that `mounts` grants. A path is checked here, whatever the task has made of it."""

import errno
import functools
import os
import posixpath
import stat
from collections.abc import Callable
from typing import Any

from pysnek._runtime.host.arrays import ArrayTable
from pysnek._runtime.host.grants import Mount
from pysnek._runtime.host.open_files import Handle, OpenFiles

_LARGEST_SENT_WHOLE = 8 << 10
_LARGEST_READ = 1 << 28
# The mode, size, time of change and inode, and the details that patches/runtime/_files/__init__.py lists.
Status = tuple[int, int, float, int, tuple[int, ...]]


def _error(number: int) -> OSError:
    return OSError(number, os.strerror(number))


def _hiding_host_paths(operation: Callable[..., Any]) -> Callable[..., Any]:
    def run(path: str, *arguments: Any) -> Any:
        try:
            return operation(path, *arguments)
        except OSError as problem:
            raise OSError(problem.errno, problem.strerror, path) from None

    return run


class Mounts:
    def __init__(self, mounts: tuple[Mount, ...], arrays: ArrayTable | None, files: OpenFiles) -> None:
        self._files = files
        self._mounts, self._arrays = sorted(mounts, key=lambda mount: -len(mount.point)), arrays
        self._uploaded: dict[tuple[object, ...], int | None] = {}
        # Many tasks open the same file at once. If they cannot change its folder, they all get one answer.
        self._open_once = functools.lru_cache(1024)(self._open_for_reading)

    def services(self) -> dict[str, Callable[..., Any]]:
        operations = (self.stat, self.readlink, self.listdir)
        of_open_files = (self.open, self.read, self.write, self.truncate, self.fstat, self.close)
        changes = (self.mkdir, self.remove, self.rmdir, self.rename, self.chmod, self.utime)
        return {
            f"file {method.__name__}": _hiding_host_paths(method) for method in (*operations, *of_open_files, *changes)
        }

    def begin_batch(self) -> None:
        self._open_once.cache_clear()

    def _mount_of(self, path: str) -> tuple[Mount, str]:
        path = posixpath.normpath(path)
        for mount in self._mounts:
            if (path + "/").startswith(mount.point.rstrip("/") + "/"):
                return mount, path[len(mount.point) :].lstrip("/")
        raise _error(errno.EACCES)

    def _resolve(self, path: str, writes: bool = False, follows: bool = True) -> str:
        """The host's path for a task's path, with all links resolved.

        Unless `follows` is set, a link at its end is kept.
        """
        mount, rest = self._mount_of(path)
        inner, last = (rest, "") if follows else posixpath.split(rest)
        real = os.path.realpath(os.path.join(mount.folder, inner))
        is_inside = os.path.commonpath([real, mount.folder]) == mount.folder
        if not is_inside or (writes and not mount.is_writable) or not (follows or last):
            raise _error(errno.EACCES)
        return os.path.join(real, last) if last else real

    def _open(self, real: str, flags: int) -> int:
        """Opens only a regular file, since a pipe or a device could block the host for ever."""
        descriptor = os.open(real, flags | os.O_NOFOLLOW | os.O_NONBLOCK, 0o666)
        mode = os.fstat(descriptor).st_mode
        if not stat.S_ISREG(mode):
            os.close(descriptor)
            raise _error(errno.EISDIR if stat.S_ISDIR(mode) else errno.EACCES)
        return descriptor

    def open(self, path: str, mode: str) -> bytes | tuple[int, int] | Handle:
        """Gives the contents, or the number and length of an array of them, or a handle if they are read on demand."""
        if mode == "r" and not self._mount_of(path)[0].is_writable and (whole := self._open_once(path)) is not None:
            return whole
        creating = {"r": 0, "w": os.O_CREAT | os.O_TRUNC, "a": os.O_CREAT, "x": os.O_CREAT | os.O_EXCL}[mode[0]]
        access = os.O_RDWR if "+" in mode else os.O_RDONLY if mode == "r" else os.O_WRONLY
        real = self._resolve(path, writes=mode != "r")
        return self._files.add(real, self._open(real, access | creating), access)

    def _descriptor(self, path: str, handle: Handle, access: int, appends: bool = False) -> int:
        if not self._mount_of(path)[0].is_writable and access != os.O_RDONLY:
            raise _error(errno.EACCES)
        return self._files.descriptor(handle, access, lambda: self._resolve(path), appends)

    def _open_for_reading(self, path: str) -> bytes | tuple[int, int] | None:
        with open(self._open(self._resolve(path), os.O_RDONLY), "rb") as file:
            status = os.fstat(file.fileno())
            if status.st_size <= _LARGEST_SENT_WHOLE:
                contents: bytes = file.read(_LARGEST_SENT_WHOLE)
                return contents
            key = status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
            if key not in self._uploaded:
                self._uploaded[key] = self._arrays.add_file(file, status.st_size) if self._arrays else None
            number = self._uploaded[key]
            return None if number is None else (number, status.st_size)

    def read(self, path: str, handle: Handle, start: int, count: int) -> bytes:
        descriptor = self._descriptor(path, handle, os.O_RDONLY)
        left = max(0, os.fstat(descriptor).st_size - start)
        return os.pread(descriptor, min(count, left, _LARGEST_READ), start)

    def write(self, path: str, handle: Handle, start: int, data: bytes) -> None:
        """A start of -1 appends."""
        descriptor, done = self._descriptor(path, handle, os.O_WRONLY, appends=start < 0), 0
        while done < len(data):
            done += os.write(descriptor, data[done:]) if start < 0 else os.pwrite(descriptor, data[done:], start + done)

    def truncate(self, path: str, handle: Handle, size: int) -> None:
        os.ftruncate(self._descriptor(path, handle, os.O_WRONLY), size)

    def fstat(self, path: str, handle: Handle) -> Status:
        return self._described(path, os.fstat(self._descriptor(path, handle, os.O_RDONLY)))

    def close(self, path: str, handle: Handle) -> None:
        self._files.close(handle)

    def stat(self, path: str, follows: bool) -> Status:
        return self._described(path, os.lstat(self._resolve(path, follows=follows or not self._mount_of(path)[1])))

    def _described(self, path: str, status: os.stat_result) -> Status:
        mode = status.st_mode if self._mount_of(path)[0].is_writable else status.st_mode & ~0o222
        details = status.st_dev, status.st_nlink, status.st_atime_ns, status.st_mtime_ns, status.st_ctime_ns
        return mode, status.st_size, status.st_mtime, status.st_ino, details

    def readlink(self, path: str) -> str:
        mount, real = self._mount_of(path)[0], self._resolve(path)
        return posixpath.normpath(posixpath.join(mount.point, os.path.relpath(real, mount.folder)))

    def listdir(self, path: str) -> list[str]:
        return sorted(os.listdir(self._resolve(path)))

    def mkdir(self, path: str) -> None:
        if os.path.lexists(self._resolve(path)):
            raise _error(errno.EEXIST)
        os.mkdir(self._resolve(path, writes=True, follows=False))

    def remove(self, path: str) -> None:
        self._files.remove(self._resolve(path, writes=True, follows=False))

    def rmdir(self, path: str) -> None:
        os.rmdir(self._resolve(path, writes=True, follows=False))

    def rename(self, path: str, target: str) -> None:
        self._files.rename(
            self._resolve(path, writes=True, follows=False), self._resolve(target, writes=True, follows=False)
        )

    def chmod(self, path: str, mode: int) -> None:
        """It never sets the bits that would make a program run as its owner or group."""
        os.chmod(self._resolve(path, writes=True), mode & 0o777)

    def utime(self, path: str, nanoseconds: tuple[int, int] | None) -> None:
        real = self._resolve(path, writes=True)
        return os.utime(real) if nanoseconds is None else os.utime(real, ns=nanoseconds)
