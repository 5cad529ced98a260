"""The memory of the files that a group shares, as core_cu/runtime/shared_memory/shared_files.h lays it out.

Lanes only ever add to it. When they run out, the host gives them more, and first drops what has been overwritten or
removed, if that may be half of it.
"""

import bisect
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pysnek._base.shared import (
    APPENDS,
    TRUNCATES,
    FileStore,
    Group,
    SharedFile,
    Write,
)
from pysnek._devices.machine import Machine, Memory
from pysnek._runtime.memory.arena import HostArena

_MIN_BUCKETS = 1 << 12
_MIN_COMPACTED_BYTES = 1 << 21


class _Contents:
    """A file's bytes as runs that do not touch, since it may have gaps of a terabyte."""

    def __init__(self) -> None:
        self.size = 0
        self.starts: list[int] = []
        self.runs: list[bytearray] = []

    def truncate(self, size: int) -> None:
        kept = bisect.bisect_left(self.starts, size)
        del self.starts[kept:], self.runs[kept:]
        if kept:
            del self.runs[-1][size - self.starts[-1] :]
        self.size = size

    def write(self, start: int, data: memoryview) -> None:
        end, first = start + len(data), bisect.bisect_right(self.starts, start) - 1
        if first < 0 or self.starts[first] + len(self.runs[first]) < start:
            self.starts.insert(first := first + 1, start)
            self.runs.insert(first, bytearray())
        run, beyond = self.runs[first], bisect.bisect_right(self.starts, end)
        run[start - self.starts[first] : end - self.starts[first]] = data
        if beyond - 1 > first:
            run += self.runs[beyond - 1][end - self.starts[beyond - 1] :]
            del self.starts[first + 1 : beyond], self.runs[first + 1 : beyond]
        self.size = max(self.size, end)


class _File(NamedTuple):
    bucket: int
    name: bytes
    creation: int
    contents: _Contents


class _Snapshot:
    """A copy of the files' memory."""

    def __init__(self, machine: Machine, blocks: list[Memory]) -> None:
        blocks = sorted(blocks, key=lambda memory: memory.address)
        self._addresses = [memory.address for memory in blocks]
        self._copies = []
        for memory in blocks:
            machine.read(memory.address, copy := np.empty(memory.size, np.uint8))
            self._copies.append(copy.data)

    def _at(self, address: int) -> memoryview:
        place = bisect.bisect_right(self._addresses, address) - 1
        return self._copies[place][address - self._addresses[place] :]

    def files(self, bucket: int, address: int) -> Iterator[_File]:
        """Yields the files of one bucket that exist. The folders that are always there have no creation number."""
        while address:
            file = SharedFile.copied_from(record := self._at(address))
            name, address = bytes(record[SharedFile.SIZE :][: file.name_length]), file.next
            if name in (b"/", b"/tmp/") or file.creation:
                yield _File(bucket, name, file.creation, self._replay(file.last_write))

    def _replay(self, address: int) -> _Contents:
        writes, contents = [], _Contents()
        while address:
            write = Write.copied_from(record := self._at(address))
            writes.append((write.offset, None if write.length == TRUNCATES else record[Write.SIZE :][: write.length]))
            address = write.earlier
        for offset, data in reversed(writes):
            if data is None:
                contents.truncate(offset)
            else:
                contents.write(contents.size if offset == APPENDS else offset, data)
        return contents


def _forget_removed_entries(files: list[_File]) -> None:
    """A folder holds the name of each entry that was ever made in it: see patches/runtime/_files/shared.py."""
    present = {file.name.rstrip(b"/") for file in files}
    for file in files:
        if file.name.endswith(b"/"):
            names = dict.fromkeys(b"".join(file.contents.runs).split(b"/")[:-1])
            file.contents.truncate(0)
            file.contents.write(0, memoryview(b"".join(name + b"/" for name in names if file.name + name in present)))


def _record_size(head: int, data: bytes | bytearray) -> int:
    return head + len(data) + -len(data) % 8


def _compacted_size(files: list[_File]) -> int:
    """At most how many bytes _lay_out() makes."""
    return sum(
        _record_size(SharedFile.SIZE + Write.SIZE, file.name)
        + sum(_record_size(Write.SIZE, run) for run in file.contents.runs)
        for file in files
    )


def _lay_out(files: list[_File], address: int) -> tuple[bytearray, dict[int, int]]:
    """Gives the files' records as they will lie at this address, and the address of each bucket's first file."""
    records, firsts = bytearray(), dict[int, int]()

    def add(head: SharedFile | Write, data: bytes | bytearray) -> int:
        start = address + len(records)
        for part in (head.as_bytes().data, data, bytes(-len(data) % 8)):
            records.extend(part)
        return start

    for bucket, name, creation, contents in files:
        last = end = 0
        for start, run in zip(contents.starts, contents.runs, strict=True):
            last, end = add(Write(earlier=last, offset=start, length=len(run)), run), start + len(run)
        if end != contents.size:
            last = add(Write(earlier=last, offset=contents.size, length=TRUNCATES), b"")
        head = SharedFile(next=firsts.get(bucket, 0), name_length=len(name), creation=creation, last_write=last)
        firsts[bucket] = add(head, name)
    return records, firsts


class SharedFiles:
    def __init__(self, machine: Machine, group_size: int) -> None:
        self._machine, self._bucket_count = machine, max(_MIN_BUCKETS, 1 << (group_size - 1).bit_length())
        self._table = machine.allocate(FileStore.SIZE + 8 * self._bucket_count)
        machine.clear(self._table.address, self._table.size)
        self._arena, self._compacted = HostArena(machine), list[Memory]()
        self._compacted_bytes = 0
        self._has_room: bool | None = None

    def describe(self, group: Group) -> None:
        group.file_buckets, group.file_bucket_count = self._table.address + FileStore.SIZE, self._bucket_count

    @property
    def held_bytes(self) -> int:
        return self._table.size + self._arena.held_bytes + self._compacted_bytes

    def begin_batch(self) -> None:
        self._has_room = None

    def make_room(self) -> bool:
        """Supplies memory for all the lanes that asked in the last slice. Says whether they should try again."""
        if self._has_room is None:
            self._machine.read(self._table.address, (header := FileStore.zeroed()).as_bytes())
            self._has_room = not header.arena.wanted or self._supply(header)
        return self._has_room

    def _supply(self, header: FileStore) -> bool:
        is_due = self._arena.held_bytes >= max(_MIN_COMPACTED_BYTES, self._compacted_bytes, self._table.size)
        if header.has_garbage and is_due:
            self._compact(header)
        is_supplied = self._arena.supply(header.arena.wanted)
        self._arena.lend(header.arena)
        self._machine.write(self._table.address, header.as_bytes())
        return is_supplied

    def _compact(self, header: FileStore) -> None:
        """Copies what is still in use to new memory, and frees the old.

        If there is no room for the copy, nothing changes.
        """
        table = np.empty(self._table.size // 8, np.uint64)
        self._machine.read(self._table.address, table)
        buckets = table[FileStore.SIZE // 8 :]
        try:
            snapshot = _Snapshot(self._machine, self._compacted + self._arena.blocks)
            used = np.flatnonzero(buckets).tolist()
            files = [file for bucket in used for file in snapshot.files(bucket, int(buckets[bucket]))]
            _forget_removed_entries(files)
            memory = self._machine.allocate(max(_compacted_size(files), 8))
            records, firsts = _lay_out(files, memory.address)
        except MemoryError:
            return
        self._machine.write(memory.address, np.frombuffer(records, np.uint8))
        buckets[:] = 0
        buckets[list(firsts)] = list(firsts.values())
        header.has_garbage = header.arena.top = header.arena.end = 0
        table.view(np.uint8)[: FileStore.SIZE] = header.as_bytes()
        # Both copies are kept until the table has changed, in case of Ctrl-C.
        self._compacted.append(memory)
        self._machine.write(self._table.address, table)
        self._compacted, self._compacted_bytes, self._arena = [memory], memory.size, HostArena(self._machine)
