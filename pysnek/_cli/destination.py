"""Where `pysnek map` writes. A file takes the output's name only once it is whole."""

import contextlib
import itertools
import os
import shutil
import stat
import sys
from collections.abc import Iterator, Mapping
from typing import IO

from .common import Mistake, complain


def _status(file: str | int) -> os.stat_result | None:
    try:
        return os.stat(file)
    except OSError:
        return None


def _is_same(status: os.stat_result | None, file: str | int) -> bool:
    return status is not None and (other := _status(file)) is not None and os.path.samestat(status, other)


class Destination:
    def __init__(self, name: str) -> None:
        self._name, self._stdout = name, sys.stdout.fileno()
        self._status = _status(self._stdout if name == "-" else name)
        self._is_stdout = name == "-" or _is_same(self._status, self._stdout)
        self._is_stream = self._status is not None and not stat.S_ISREG(self._status.st_mode)
        self._whole_bytes = 0

    @property
    def is_file(self) -> bool:
        return not (self._is_stdout or self._is_stream)

    @property
    def replaces_a_file(self) -> bool:
        return self.is_file and self._status is not None

    def protect(self, files: Mapping[str | int, str]) -> None:
        """Each file comes with what it is to the command."""
        for file, role in files.items():
            if not self._is_stream and _is_same(self._status, file):
                name = "standard output" if self._name == "-" else self._name
                raise Mistake(f"{name} is {role} too, and writing would harm it; name another output")

    def note_whole_rows(self, file: IO[bytes]) -> None:
        """What has been written so far is worth keeping, whatever comes after."""
        file.flush()
        if self.is_file:
            self._whole_bytes = file.tell()

    def _create_partial(self, path: str) -> IO[bytes]:
        """The rows that an earlier run left are not overwritten either."""
        for number in itertools.count(1):
            with contextlib.suppress(FileExistsError):
                return open(f"{path}.partial{number if number > 1 else ''}", "xb")
        raise AssertionError

    def _open(self, path: str) -> IO[bytes]:
        try:
            if not self.is_file:
                return open(self._stdout if self._is_stdout else self._name, "wb", closefd=not self._is_stdout)
            if self.replaces_a_file:
                open(path, "ab").close()  # A rename would pass over its being read-only.
            return self._create_partial(path)
        except OSError as problem:
            raise Mistake(f"cannot write {self._name}: {problem.strerror}") from None

    def _set_aside(self, partial: str) -> None:
        if self._whole_bytes:
            os.truncate(partial, self._whole_bytes)
            complain(f"pysnek map: the rows that were finished are in {os.path.relpath(partial)}")
        else:
            os.remove(partial)

    @contextlib.contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        path = os.path.realpath(self._name)
        file = self._open(path)
        if not self.is_file:
            with file:
                yield file
            return
        try:
            with file:
                if self.replaces_a_file:
                    shutil.copymode(path, file.name)
                yield file
                file.flush()
                os.fsync(file.fileno())
            os.replace(file.name, path)
        except BaseException:
            self._set_aside(file.name)
            raise
