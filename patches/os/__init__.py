"""The parts of `os` that touch nothing outside the task."""

from __future__ import annotations

import posixpath as path
from abc import ABC, abstractmethod

from _runtime import Any, Callable, GenericAlias, Unsupported, modules, special, type_name

name, linesep, devnull, error, environ = "posix", "\n", "/dev/null", OSError, {}
curdir, pardir, sep, altsep, extsep, pathsep = ".", "..", "/", None, ".", ":"
SEEK_SET, SEEK_CUR, SEEK_END = range(3)
F_OK, X_OK, W_OK, R_OK = 0, 1, 2, 4
O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_TRUNC, O_APPEND = 0, 1, 2, 64, 128, 512, 1024
supports_dir_fd = supports_fd = supports_follow_symlinks = frozenset()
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


def fspath(path: Any) -> str | bytes:
    if isinstance(path, (str, bytes)):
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


def getcwd() -> str:
    return "/"


def getcwdb() -> bytes:
    return b"/"


def getpid() -> int:
    return 1


def cpu_count() -> int:
    return 1


def _lacking(name: str) -> Callable:
    def refuse(*args: Any, **keywords: Any) -> None:
        raise Unsupported(f"os.{name}()")

    return refuse


for _ in """_exit access chdir chmod close fdopen fstat getlogin getuid isatty kill link listdir lstat
        makedirs mkdir open pipe popen read readlink remove removedirs rename replace rmdir scandir stat symlink system
        times unlink urandom utime walk write""".split():
    globals()[_] = _lacking(_)
