"""The part of `os` that a task has. The functions that touch files are in _files."""

from __future__ import annotations

import posixpath as path
from abc import ABC, abstractmethod

from _runtime import (
    Any,
    Callable,
    GenericAlias,
    as_index,
    derive_builtin,
    exit_at_once,
    file_system,
    files,
    lacking,
    modules,
    special,
    type_name,
)

from ._environ import _Environ, environ, environb  # noqa: F401

name, linesep, devnull, error, supports_bytes_environ = "posix", "\n", "/dev/null", OSError, True
curdir, pardir, sep, altsep, extsep, pathsep = ".", "..", "/", None, ".", ":"
SEEK_SET, SEEK_CUR, SEEK_END = range(3)
F_OK, X_OK, W_OK, R_OK = 0, 1, 2, 4
O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_TRUNC, O_APPEND = 0, 1, 2, 64, 128, 512, 1024
O_NONBLOCK, O_TMPFILE = 2048, 0o20200000
supports_dir_fd = supports_fd = supports_follow_symlinks = frozenset()
_walk_symlinks_as_files = object()  # newer versions of shutil and pathlib give this to walk()
modules["os.path"] = path


class stat_result(tuple):
    pass


class terminal_size(tuple):
    columns, lines = property(lambda self: self[0]), property(lambda self: self[1])


def get_terminal_size(fd: int = 1, /) -> terminal_size:
    raise OSError(25, "Inappropriate ioctl for device")


def uname() -> tuple:
    return "Linux", "pysnek", "", "", ""


class PathLike(ABC):
    __slots__ = ()
    __class_getitem__ = classmethod(GenericAlias)

    @abstractmethod
    def __fspath__(self) -> str | bytes:
        raise NotImplementedError

    @classmethod
    def __subclasshook__(cls, subclass: type) -> Any:
        return True if cls is PathLike and hasattr(subclass, "__fspath__") else NotImplemented


class DirEntry:
    __class_getitem__ = classmethod(GenericAlias)

    def __init__(self, folder: str, name: str) -> None:
        self.name, self.path = name, path.join(folder, name)

    def __fspath__(self) -> str:
        return self.path

    def __repr__(self) -> str:
        return f"<DirEntry {self.name!r}>"

    def stat(self, *, follow_symlinks: bool = True) -> stat_result:
        return files("os.stat", self.path).stat(self.path, follow_symlinks=follow_symlinks)

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return path.isdir(self.path) and (follow_symlinks or not self.is_symlink())

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return path.isfile(self.path) and (follow_symlinks or not self.is_symlink())

    def is_symlink(self) -> bool:
        return path.islink(self.path)

    def inode(self) -> int:
        return self.stat(follow_symlinks=False).st_ino

    def is_junction(self) -> bool:
        return False


def fspath(path: Any) -> str | bytes:
    if type(path) is str or isinstance(path, (str, bytes)):
        return path
    convert = special(path, "__fspath__")
    if convert is None:
        raise TypeError(f"expected str, bytes or os.PathLike object, not {type_name(path)}")
    return convert()


def fsencode(filename: Any) -> bytes:
    filename = fspath(filename)
    return filename.encode("utf-8", "surrogateescape") if isinstance(filename, str) else filename


def fsdecode(filename: Any) -> str:
    filename = fspath(filename)
    return filename.decode("utf-8", "surrogateescape") if isinstance(filename, bytes) else filename


def getenv(key: str, default: Any = None) -> Any:
    return environ.get(key, default)


def getenvb(key: bytes, default: Any = None) -> Any:
    return environb.get(key, default)


_callers_folder = "/"


def _set_callers_folder(folder: str) -> None:
    global _callers_folder
    _callers_folder = folder


def getcwd() -> str:
    return file_system[0].getcwd() if file_system else _callers_folder


def getcwdb() -> bytes:
    return fsencode(getcwd())


def _exit(status: int) -> None:
    exit_at_once(as_index(status))


def getpid() -> int:
    return 1


def cpu_count() -> int:
    return 1


def isatty(descriptor: int, /) -> bool:
    """A task has no terminal."""
    as_index(descriptor)
    return False


def putenv(name: str, value: str, /) -> None:
    """Does nothing, since only a child process would see the variable."""


def unsetenv(name: str, /) -> None:
    pass


def urandom(size: int, /) -> bytes:
    """Returns bytes that are derived from the call's seed, like those of an unseeded generator."""
    import random

    if size < 0:
        raise ValueError("negative argument not allowed")
    return random.Random().randbytes(size)


def _of_files(name: str) -> Callable:
    only_looks = name in ("access", "lstat", "stat")

    def run(*args: Any, **keywords: Any) -> Any:
        return getattr(files(f"os.{name}", args[0] if args else None, only_looks), name)(*args, **keywords)

    return derive_builtin(run, name, "os", False)


def open(path: Any, flags: int, mode: int = 0o777, *, dir_fd: None = None) -> int:
    return files("os.open", path).open_descriptor(path, flags, mode)


for _ in """access chdir chmod listdir lstat makedirs mkdir readlink remove removedirs rename renames replace rmdir
        scandir stat truncate unlink utime walk""".split():
    globals()[_] = _of_files(_)

for _ in """dup dup2 getlogin getuid kill link pipe popen symlink system times""".split():
    globals()[_] = lacking(f"os.{_}")


def _of_descriptors(name: str) -> Callable:
    def run(*args: Any, **keywords: Any) -> Any:
        return getattr(__import__("_descriptors"), name)(*args, **keywords)

    return derive_builtin(run, name, "os", False)


for _ in "close fdopen fstat fsync ftruncate lseek read write".split():
    globals()[_] = _of_descriptors(_)
