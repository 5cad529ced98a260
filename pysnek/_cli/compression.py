"""Files whose names end in .gz."""

import io
import os
import zlib
from typing import IO, Any

_GZIP_WINDOW = 16 + zlib.MAX_WBITS


def is_compressed(name: str) -> bool:
    return name.lower().endswith(".gz")


class GzipMembers(io.BufferedIOBase):
    """Writes gzip, and ends a member at each flush. So the file is valid if it is cut off after any flush."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.name = file, file.name
        self._member: Any = zlib.compressobj(wbits=_GZIP_WINDOW)  # Even an empty file needs one.

    def write(self, data: Any) -> int:
        self._member = self._member or zlib.compressobj(wbits=_GZIP_WINDOW)
        self._file.write(self._member.compress(data))
        return len(data)

    def flush(self) -> None:
        member, self._member = self._member, None
        if member is not None:
            self._file.write(member.flush())
        self._file.flush()

    def seek(self, position: int, whence: int = os.SEEK_SET) -> int:
        """Positions are those of the compressed file, so only its two ends are of use."""
        self.flush()
        return self._file.seek(position, whence)

    def truncate(self, size: int | None = None) -> int:
        return self._file.truncate(size)

    def fileno(self) -> int:
        return self._file.fileno()

    def close(self) -> None:
        with self._file:
            super().close()
