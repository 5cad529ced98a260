"""Has the lanes write a job's values as a column of cells, and downloads it piece by piece while later tasks run."""

import itertools

import numpy as np

from pysnek._base.shared import CellType, ColumnOutput
from pysnek._base.structs import Words
from pysnek._devices.buffers import Buffers
from pysnek._formats.cells import SEEN, Cells
from pysnek._image.sessions import Image
from pysnek._runtime.transfers.placement import Placement, read_items
from pysnek._runtime.transfers.result_buffers import ResultBuffers

_TEXT_WORDS_PER_TASK, _SHARE_FOR_TEXTS = 12, 1 / 8
_BYTES_PER_TASK = 33
_READ_AT_ONCE = 1 << 21


def has_room_for_column(workspace: Buffers, count: int) -> bool:
    """A job with a column runs as a single batch, so the device must hold the results of all its tasks at once."""
    return workspace.held_bytes("cells") >= 8 * count or _BYTES_PER_TASK * count < workspace.machine.free_bytes() // 4


class ColumnDownloader:
    def __init__(self, count: int, keeps: bool) -> None:
        """With `keeps`, the cells are left on the job's only device."""
        self._count, self._keeps, rows = count, keeps, 0 if keeps else count
        self._words, self._types = np.empty(rows, np.uint64), np.empty(rows, np.uint8)
        self._devices: list[tuple[Buffers, ColumnOutput]] = []

    def prepare_device(self, workspace: Buffers, column: ColumnOutput) -> None:
        """Fills in a device's `column`."""
        count = self._count
        if not has_room_for_column(workspace, count):
            raise MemoryError("the device has no room for the column")
        column.cells, column.types = workspace.buffer("cells", 8 * count), workspace.buffer("cell types", count)
        column.types_seen = workspace.buffer("types seen", len(SEEN))
        workspace.machine.clear(column.types_seen, len(SEEN))
        if self._keeps:
            column.reals = workspace.buffer("reals", 8 * count)
        else:
            wanted = 8 * _TEXT_WORDS_PER_TASK * count + 2 * workspace.held_bytes("input words")
            size = workspace.affordable("texts", wanted, _SHARE_FOR_TEXTS)
            column.texts, column.text_capacity = workspace.buffer("texts", size), size // 8
        self._devices.append((workspace, column))

    def begin_batch(self, placement: Placement) -> None:
        self._placement = placement
        self.finished = self._downloaded = 0  # counts of the first tasks; the scheduler advances `finished`

    def _download(self, end: int) -> None:
        start, self._downloaded = self._downloaded, end
        for number, tasks in self._placement.parts(start, end):
            workspace, column = self._devices[number]
            types = read_items(workspace.machine, column.types, tasks, self._types)
            # The type of a bool's cell already says whether it is True, so a piece of bools needs nothing more.
            if types.max() > CellType.TRUE:
                read_items(workspace.machine, column.cells, tasks, self._words)

    @property
    def has_work(self) -> bool:
        return not self._keeps and self._downloaded < self.finished

    def work_ahead(self) -> bool:
        """Downloads one more piece, and says whether there was one."""
        if has_work := self.has_work:
            self._download(min(self.finished, self._downloaded + _READ_AT_ONCE))
        return has_work

    def _seen(self) -> frozenset[str]:
        flags = [each.machine.view(column.types_seen, len(SEEN), np.dtype(np.uint8)) for each, column in self._devices]
        return frozenset(itertools.compress(SEEN, np.any(flags, axis=0).tolist()))

    def _download_texts(self) -> Words:
        """The first device's texts follow the second's, since that is the GPU, and usually has most of the cells."""
        sizes = [min(column.text_top + bool(column.text_top), column.text_capacity) for _, column in self._devices]
        texts, end = np.empty(sum(sizes), np.uint64), sum(sizes)
        for (workspace, column), size in zip(self._devices, sizes, strict=True):
            workspace.machine.read(column.texts, texts[end - size : end])
            end -= size
        if sizes[0] and (shift := sum(sizes[1:])):
            is_first = np.zeros(self._count, np.bool_)
            for number, tasks in self._placement.parts(0, self._count):
                is_first[tasks] = number == 0
            first = np.flatnonzero(is_first)
            self._words[first[self._types[first] == CellType.KEPT_TEXT]] += np.uint64(shift)
        return texts

    def finish(self, buffers: ResultBuffers, image: Image) -> bool:
        """Gives `buffers` the column once every task has ended. Says whether the outcomes must be downloaded too."""
        buffers.cells = cells = Cells(self._count, image.handle, self._seen(), self._words, self._types)
        if self._keeps:
            names = "outcomes", "summaries", "cells", "cell types", "reals"
            buffers.on_device = {name: self._devices[0][0].detach(name)[0] for name in names}
            return False
        self._download(self._count)
        cells.kept_texts = self._download_texts()
        return not cells.is_regular
