"""An installed package's data files. They come from the host as a module: see pysnek/_image/package_data.py."""

from __future__ import annotations

from _runtime import Unsupported, load_module, module

from .mounted import Uploaded, os_error


class Packaged:
    def __init__(self, package: module) -> None:
        self._start = len(package.__path__[0])
        try:
            self._entries = load_module(f"{package.__name__}.__data__").ENTRIES
        except ImportError:
            raise Unsupported(f"reading the files of {package.__name__}, unless mounts= grants its folder") from None

    def _entry(self, path: str) -> bytes | int | list[str]:
        """Returns the names in a folder, or a file's contents, or only its size if the contents were not sent."""
        if (entry := self._entries.get(path[self._start :])) is None:
            raise os_error(2, path)
        return entry

    def open(self, path: str, mode: str) -> Uploaded:
        if mode != "r":
            raise os_error(13, path)
        if type(entry := self._entry(path)) is list:
            raise os_error(21, path)
        if type(entry) is int:
            raise Unsupported(f"reading {path}, which is code or too large, unless mounts= grants its folder")
        return Uploaded(entry)

    def stat(self, path: str, follows: bool) -> tuple[int, int, float, int]:
        if type(entry := self._entry(path)) is list:
            return 0o40555, 0, 0.0, hash(path)
        return 0o100444, entry if type(entry) is int else len(entry), 0.0, hash(path)

    def listdir(self, path: str) -> list[str]:
        if type(entry := self._entry(path)) is not list:
            raise os_error(20, path)
        return entry

    def mkdir(self, path: str, *others: str) -> None:
        raise os_error(13, path)

    remove = rmdir = rename = chmod = utime = mkdir
