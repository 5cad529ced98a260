"""An open binary file. It buffers reads and writes, so that it seldom calls the file system."""

from __future__ import annotations

from io import BufferedIOBase, UnsupportedOperation
from io._bases import size_limit

from _runtime import (
    KEPT_EXIT_HOOKS,
    Any,
    as_index,
    buffer_bytes,
    exit_hooks,
    finalize_all_garbage,
    finalize_holders,
    generator,
    is_on_lane,
    kept,
    type_name,
    watched_list,
)

from . import descriptors

_READ_AHEAD, _HELD_BACK = 8192, 8192
_PIECE = 1 << 26


class _Unflushed(dict):
    """The files that have buffered writes, by id. Calling it flushes them all."""

    def __call__(self) -> None:
        for file in list(self.values()):
            file.flush()


def flush_all() -> None:
    if kept(KEPT_EXIT_HOOKS) and (unflushed := exit_hooks().get("files")):
        unflushed()


_writers: dict[str, int] = {}  # how many files are open for writing at each path


def finish_dropped_writers(path: str) -> None:
    """An archive that was dropped without being closed writes its last bytes in its finalizer.

    So this searches for garbage, at any cost, if the path is open for writing and more than files may be dropped.
    """
    if path in _writers and set(map(type, watched_list(False) or ())) - {BinaryFile, generator, type(None)}:
        finalize_all_garbage()


class BinaryFile(BufferedIOBase):
    """A buffered binary file.

    `_ahead` holds bytes that were read ahead, and `_held` bytes that are not yet written. At least one of them is
    empty. `_place` is the position in the file at which the other begins.
    """

    path = None  # This is the full path, if the file has one.
    _descriptor = None  # A descriptor is allocated only when fileno() is called.
    raw = property(lambda self: self)

    def __init__(self, contents: Any, name: Any, mode: str, buffering: int) -> None:
        self._contents, self.name, self.mode = contents, name, mode
        self._reads, self._writes, self._appends = mode[0] == "r" or "+" in mode, mode != "rb", mode[0] == "a"
        self._ahead, self._taken, self._held, self._closed_ = b"", 0, bytearray(), False
        self._place = None if self._appends else 0  # None means the end of the file.
        self.hold_back(buffering)

    def set_path(self, path: str) -> None:
        self.path = path
        if self._writes:
            _writers[path] = _writers.get(path, 0) + 1

    def hold_back(self, buffering: int) -> None:
        # A top level that runs on the host has no exit hooks to flush its files, so its writes are not buffered.
        holds_back = self._writes and buffering not in (0, 1) and is_on_lane()
        self._max_held = max(buffering, _HELD_BACK) if holds_back else 0

    def fileno(self) -> int:
        self._check_open_()
        if self._descriptor is None:
            self._descriptor = descriptors.add(self)
        return self._descriptor

    def close(self) -> None:
        if self._writes and not self._closed_:
            finalize_holders(self)
        if self._closed_:
            return
        if self._descriptor is not None:
            descriptors.forget(self._descriptor)
        if self._writes and (others := _writers.pop(self.path, 1) - 1):
            _writers[self.path] = others
        try:
            super().close()
        finally:
            self._contents.close()

    def readable(self) -> bool:
        self._check_open_()
        return self._reads

    def writable(self) -> bool:
        self._check_open_()
        return self._writes

    def seekable(self) -> bool:
        self._check_open_()
        return True

    def _move_to(self, place: int | None) -> None:
        self._ahead, self._taken, self._place = b"", 0, place

    def _fill(self, count: int) -> bytes:
        """Refills the read buffer, which must have been used up."""
        self._move_to(self.tell())
        self._ahead = self._contents.read(self._place, min(count, _PIECE))
        return self._ahead

    def _begin_reading(self) -> None:
        if not self.readable():
            raise UnsupportedOperation("not readable")
        if self._held:
            self.flush()

    def peek(self, size: int = 0, /) -> bytes:
        self._begin_reading()
        return self._ahead[self._taken :] or self._fill(_READ_AHEAD)

    def read(self, size: int | None = -1, /) -> bytes:
        self._begin_reading()
        wanted, pieces = size if (size := size_limit(size)) >= 0 else 1 << 60, []
        while wanted and (self._taken < len(self._ahead) or self._fill(max(wanted, _READ_AHEAD))):
            pieces.append(piece := self._ahead[self._taken : self._taken + wanted])
            self._taken, wanted = self._taken + len(piece), wanted - len(piece)
        if self._ahead and self._taken == len(self._ahead):
            self._move_to(self.tell())
        return pieces[0] if len(pieces) == 1 else b"".join(pieces)

    def readline(self, size: int | None = -1, /) -> bytes:
        self._begin_reading()
        wanted, pieces = size if (size := size_limit(size)) >= 0 else 1 << 60, []
        while wanted and (self._taken < len(self._ahead) or self._fill(_READ_AHEAD)):
            end = self._ahead.find(b"\n", self._taken, self._taken + wanted) + 1
            pieces.append(piece := self._ahead[self._taken : end or self._taken + wanted])
            self._taken, wanted = self._taken + len(piece), 0 if end else wanted - len(piece)
        return b"".join(pieces)

    def write(self, data: Any, /) -> int:
        if not self.writable():
            raise UnsupportedOperation("not writable")
        if type(data) is not bytes:
            if isinstance(data, str):
                raise TypeError(f"a bytes-like object is required, not '{type_name(data)}'")
            data = buffer_bytes(data)
        if self._ahead:
            self._move_to(self.tell())
        if not self._held and self._max_held:
            exit_hooks().setdefault("files", _Unflushed())[id(self)] = self
        self._held += data
        if len(self._held) > self._max_held:
            self.flush()
        return len(data)

    def flush(self) -> None:
        self._check_open_()
        if self._max_held and kept(KEPT_EXIT_HOOKS) and "files" in exit_hooks():
            exit_hooks()["files"].pop(id(self), None)
        if self._held:
            data, self._held = bytes(self._held), bytearray()
            self._contents.write(-1 if self._appends else self._place, data)
            self._place = None if self._appends else self._place + len(data)

    def tell(self) -> int:
        if self._place is None or (self._held and self._appends):
            self.flush()
            self._place = self._contents.size()
        return self._place + self._taken + len(self._held)

    def seek(self, offset: int, whence: int = 0, /) -> int:
        self.flush()
        if whence not in (0, 1, 2):
            raise ValueError(f"whence value {whence} unsupported")
        place = as_index(offset) + (0 if whence == 0 else self.tell() if whence == 1 else self._contents.size())
        if not 0 <= place < 1 << 60:
            raise OSError(22, "Invalid argument")
        self._move_to(place)
        return place

    def truncate(self, size: int | None = None, /) -> int:
        if not self.writable():
            raise UnsupportedOperation("truncate")
        place = self.seek(0, 1)
        if (size := place if size is None else as_index(size)) < 0:
            raise OSError(22, "Invalid argument")
        self._contents.truncate(size)
        return size

    def __repr__(self) -> str:
        kind = "Random" if self._reads and self._writes else "Reader" if self._reads else "Writer"
        return f"<_io.Buffered{kind} name={self.name!r}>"


class BorrowedFile(BinaryFile):
    """A file that was opened from a descriptor with closefd=False. Closing it leaves the descriptor open."""

    def __init__(self, owner: BinaryFile, buffering: int) -> None:
        super().__init__(owner._contents, owner.fileno(), owner.mode, buffering)
        self._owner, self._descriptor, self._place = owner, owner.fileno(), owner.seek(0, 1)

    def close(self) -> None:
        if not self._closed_ and not self._owner.closed:
            self._owner.seek(self.seek(0, 1))
        self._closed_ = True
