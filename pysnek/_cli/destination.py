"""Where `pysnek map` writes. A file takes the output's name only once it is whole."""

import contextlib
import itertools
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator, Mapping
from typing import IO, cast

from pysnek._cli.common import UsageError, print_error
from pysnek._cli.compression import GzipMembers, is_compressed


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
        self._path = os.path.realpath(name)
        self._status = _status(self._stdout if name == "-" else name)
        self._is_stdout = name == "-" or _is_same(self._status, self._stdout)
        self._is_stream = self._status is not None and not stat.S_ISREG(self._status.st_mode)
        self._files: list[IO[bytes]] = []  # the output, and then its spool if it has one
        self._whole: tuple[IO[bytes], int] | None = None  # the file that has the finished rows, and where they end

    @property
    def is_file(self) -> bool:
        return not (self._is_stdout or self._is_stream)

    @property
    def replaces_a_file(self) -> bool:
        return self.is_file and self._status is not None

    def protect(self, files: Mapping[str | int, str]) -> None:
        """Refuses an output that would overwrite one of these files.

        Each comes with a description of its role in the command.
        """
        for file, role in files.items():
            if not self._is_stream and _is_same(self._status, file):
                name = "standard output" if self._name == "-" else self._name
                raise UsageError(f"{name} is {role} too, and writing would harm it; name another output")

    def note_whole_rows(self, file: IO[bytes]) -> None:
        """Notes that the file ends with a whole row, so that it is worth keeping up to here if the command fails."""
        file.flush()
        if self.is_file:
            self._whole = file, file.seek(0, os.SEEK_END)

    def _create_partial(self, suffix: str = "") -> IO[bytes]:
        """Creates the file that has the output until it is whole.

        It does not overwrite one that an earlier run left.
        """
        for number in itertools.count(1):
            with contextlib.suppress(FileExistsError):
                return open(f"{self._path}.partial{number if number > 1 else ''}{suffix}", "x+b")
        raise AssertionError

    def _open(self) -> IO[bytes]:
        try:
            if not self.is_file:
                return open(self._stdout if self._is_stdout else self._name, "wb", closefd=not self._is_stdout)
            if self.replaces_a_file:
                open(self._path, "ab").close()  # A rename would pass over its being read-only.
            return self._create_partial()
        except OSError as problem:
            raise UsageError(f"cannot write {self._name}: {problem.strerror}") from None

    def spool(self) -> IO[bytes]:
        """A file that holds the rows meanwhile, for a format that can be written only at the end."""
        self._files.append(self._create_partial(".arrows") if self.is_file else tempfile.TemporaryFile())
        self._copy_mode(self._files[-1])
        return self._files[-1]

    def _copy_mode(self, file: IO[bytes]) -> None:
        if self.replaces_a_file:
            shutil.copymode(self._path, file.name)

    def _clear_up(self, file: IO[bytes]) -> None:
        with contextlib.suppress(OSError):  # The disk may be full.
            file.close()
        if self._whole is not None and self._whole[0] is file:
            os.truncate(file.name, self._whole[1])
            print_error(f"pysnek map: the rows that were finished are in {os.path.relpath(file.name)}")
        elif self.is_file:
            os.remove(file.name)

    @contextlib.contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        file = self._open()
        self._files.append(file := cast(IO[bytes], GzipMembers(file)) if is_compressed(self._name) else file)
        try:
            self._copy_mode(file)
            yield file
            file.flush()
            if self.is_file:
                os.fsync(file.fileno())
                file.close()
                os.replace(self._files[0].name, self._path)
                self._files, self._whole = self._files[1:], None
        finally:
            for left in self._files:
                self._clear_up(left)
