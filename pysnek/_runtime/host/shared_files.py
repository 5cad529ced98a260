"""The memory of the files that a group shares, as core_cu/tasks/shared_files.cpp lays it out.

Lanes only ever add to it. When they run out, the host gives them more, and first drops what has been overwritten or
removed, if that may be half of it.
"""

import bisect
import struct
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pysnek._base.layout import Words
from pysnek._devices.machine import Machine, Memory
from pysnek._runtime.memory.arena import Shelf

_FEWEST_BUCKETS = 1 << 12
_LEAST_COMPACTED_BYTES = 1 << 21
_TOP, _END, _WANTED, _REFUSED, _HAS_GARBAGE, _CREATIONS, _HEADER_WORDS = range(7)  # a FileStore
_FILE, _WRITE = struct.Struct("4Q"), struct.Struct("3Q")
_APPENDS = _TRUNCATES = 2**64 - 1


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

    def __init__(self, machine: Machine, stretches: list[Memory]) -> None:
        stretches = sorted(stretches, key=lambda memory: memory.address)
        self._addresses = [memory.address for memory in stretches]
        self._copies = []
        for memory in stretches:
            machine.read(memory.address, copy := np.empty(memory.size, np.uint8))
            self._copies.append(copy.data)

    def _at(self, address: int) -> memoryview:
        place = bisect.bisect_right(self._addresses, address) - 1
        return self._copies[place][address - self._addresses[place] :]

    def files(self, bucket: int, address: int) -> Iterator[_File]:
        """Those of one bucket that exist. The folders that are always there were never created."""
        while address:
            address, name_length, creation, last_write = _FILE.unpack_from(record := self._at(address))
            if (name := bytes(record[_FILE.size :][:name_length])) in (b"/", b"/tmp/") or creation:
                yield _File(bucket, name, creation, self._replay(last_write))

    def _replay(self, address: int) -> _Contents:
        writes, contents = [], _Contents()
        while address:
            address, offset, length = _WRITE.unpack_from(record := self._at(address))
            writes.append((offset, None if length == _TRUNCATES else record[_WRITE.size :][:length]))
        for offset, data in reversed(writes):
            if data is None:
                contents.truncate(offset)
            else:
                contents.write(contents.size if offset == _APPENDS else offset, data)
        return contents


def _forget_removed_entries(files: list[_File]) -> None:
    """A folder holds the name of each entry that was ever made in it: see patches/_files/shared.py."""
    present = {file.name.rstrip(b"/") for file in files}
    for file in files:
        if file.name.endswith(b"/"):
            names = dict.fromkeys(b"".join(file.contents.runs).split(b"/")[:-1])
            file.contents.truncate(0)
            file.contents.write(0, memoryview(b"".join(name + b"/" for name in names if file.name + name in present)))


def _lay_out(files: list[_File]) -> tuple[bytearray, list[int], dict[int, int]]:
    """Their records, with offsets for addresses; the words that hold such offsets; and each bucket's first file."""
    records, links, firsts = bytearray(8), list[int](), dict[int, int]()

    def add(layout: struct.Struct, fields: tuple[int, ...], data: bytes | bytearray, *linking: int) -> int:
        start = len(records)
        links.extend(start // 8 + field for field in linking if fields[field])
        for part in (layout.pack(*fields), data, bytes(-len(data) % 8)):
            records.extend(part)
        return start

    for bucket, name, creation, contents in files:
        last = end = 0
        for start, run in zip(contents.starts, contents.runs, strict=True):
            last, end = add(_WRITE, (last, start, len(run)), run, 0), start + len(run)
        if end != contents.size:
            last = add(_WRITE, (last, contents.size, _TRUNCATES), b"", 0)
        firsts[bucket] = add(_FILE, (firsts.get(bucket, 0), len(name), creation, last), name, 0, 3)
    return records, links, firsts


class SharedFiles:
    def __init__(self, machine: Machine, group_size: int) -> None:
        self._machine, self._bucket_count = machine, max(_FEWEST_BUCKETS, 1 << (group_size - 1).bit_length())
        self._table = machine.allocate(8 * (_HEADER_WORDS + self._bucket_count))
        machine.clear(self._table.address, self._table.size)
        self._shelf, self._compacted = Shelf(machine, "files"), list[Memory]()
        self._compacted_bytes = 0
        self._has_room: bool | None = None

    @property
    def fields(self) -> dict[str, int]:
        """Of the Job."""
        return {"file_buckets": self._table.address + 8 * _HEADER_WORDS, "file_bucket_count": self._bucket_count}

    @property
    def held_bytes(self) -> int:
        return self._table.size + self._shelf.held_bytes + self._compacted_bytes

    def begin_batch(self) -> None:
        self._has_room = None

    def make_room(self) -> bool:
        """Between slices, for all the lanes that have asked. Says whether it is of use to try again."""
        if self._has_room is None:
            self._machine.read(self._table.address, header := np.empty(_HEADER_WORDS, np.uint64))
            self._has_room = not header[_WANTED] or self._supply(header)
        return self._has_room

    def _supply(self, header: Words) -> bool:
        is_due = self._shelf.held_bytes >= max(_LEAST_COMPACTED_BYTES, self._compacted_bytes, self._table.size)
        if header[_HAS_GARBAGE] and is_due:
            self._compact(header)
        is_supplied, lent = self._shelf.supply(int(header[_WANTED])), self._shelf.lend()
        header[[_TOP, _END, _WANTED]] = lent["files_top"], lent["files_end"], 0
        self._machine.write(self._table.address, header)
        return is_supplied

    def _compact(self, header: Words) -> None:
        """Without memory for the copy, it leaves all as it is."""
        table = np.empty(self._table.size // 8, np.uint64)
        self._machine.read(self._table.address, table)
        buckets = table[_HEADER_WORDS:]
        try:
            snapshot = _Snapshot(self._machine, self._compacted + self._shelf.stretches)
            used = np.flatnonzero(buckets).tolist()
            files = [file for bucket in used for file in snapshot.files(bucket, int(buckets[bucket]))]
            _forget_removed_entries(files)
            records, links, firsts = _lay_out(files)
            memory = self._machine.allocate(len(records))
        except MemoryError:
            return
        words = np.frombuffer(records, np.uint64)
        words[links] += np.uint64(memory.address)
        self._machine.write(memory.address, words)
        buckets[:] = 0
        buckets[list(firsts)] = [memory.address + offset for offset in firsts.values()]
        header[_HAS_GARBAGE] = table[_TOP] = table[_END] = table[_HAS_GARBAGE] = 0
        # Both copies are kept until the table has changed, in case of Ctrl-C.
        self._compacted.append(memory)
        self._machine.write(self._table.address, table)
        self._compacted, self._compacted_bytes, self._shelf = [memory], memory.size, Shelf(self._machine, "files")
