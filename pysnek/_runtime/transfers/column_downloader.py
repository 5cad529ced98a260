"""Has the lanes write a job's values as a column of cells, and downloads it piece by piece while later tasks run."""

import itertools

import numpy as np

from pysnek._base.shared import CellType, ColumnOutput
from pysnek._devices.buffers import Buffers
from pysnek._formats.cells import SEEN, Cells
from pysnek._image.sessions import Image
from pysnek._runtime.transfers.downloader import ResultBuffers

_TEXT_WORDS_PER_TASK, _SHARE_FOR_TEXTS = 12, 1 / 8
_BYTES_PER_TASK = 33
_READ_AT_ONCE = 1 << 21


def has_room_for_column(workspace: Buffers, count: int) -> bool:
    """A job with a column runs as a single batch, so the device must hold the results of all its tasks at once."""
    return workspace.held_bytes("cells") >= 8 * count or _BYTES_PER_TASK * count < workspace.machine.free_bytes() // 4


class ColumnDownloader:
    def __init__(self, workspace: Buffers, column: ColumnOutput, count: int, keeps: bool) -> None:
        """Fills in `column`. With `keeps`, the cells are left on the device."""
        self._workspace, self._machine, self._column, self._keeps = workspace, workspace.machine, column, keeps
        self.finished = self._downloaded = 0  # counts of the first tasks; the scheduler advances `finished`
        column.cells, column.types = workspace.buffer("cells", 8 * count), workspace.buffer("cell types", count)
        column.types_seen = workspace.buffer("types seen", len(SEEN))
        self._machine.clear(column.types_seen, len(SEEN))
        self._count, rows = count, 0 if keeps else count
        self._words, self._types = np.empty(rows, np.uint64), np.empty(rows, np.uint8)
        if keeps:
            column.reals = workspace.buffer("reals", 8 * count)
        else:
            wanted = 8 * _TEXT_WORDS_PER_TASK * count + 2 * workspace.held_bytes("input words")
            size = workspace.affordable("texts", wanted, _SHARE_FOR_TEXTS)
            column.texts, column.text_capacity = workspace.buffer("texts", size), size // 8

    def _download(self, end: int) -> bool:
        start, self._downloaded = self._downloaded, end
        if start < end:
            types = self._types[start:end]
            self._machine.read(self._column.types + start, types)
            # The type of a bool's cell already says whether it is True, so a piece of bools needs nothing more.
            if types.max() > CellType.TRUE:
                self._machine.read(self._column.cells + 8 * start, self._words[start:end])
        return start < end

    def work_ahead(self) -> bool:
        """Downloads one more piece, and says whether there was one."""
        return not self._keeps and self._download(min(self.finished, self._downloaded + _READ_AT_ONCE))

    def finish(self, buffers: ResultBuffers, image: Image) -> bool:
        """Gives `buffers` the column once every task has ended. Says whether the outcomes must be downloaded too."""
        column, flags = self._column, np.empty(len(SEEN), np.uint8)
        self._machine.read(column.types_seen, flags)
        seen = frozenset(itertools.compress(SEEN, flags.tolist()))
        buffers.cells = cells = Cells(self._count, image.handle, seen, self._words, self._types)
        if self._keeps:
            names = "outcomes", "summaries", "cells", "cell types", "reals"
            buffers.on_device = {name: self._workspace.detach(name)[0] for name in names}
            return False
        self._download(self._count)
        if column.text_top:
            cells.kept_texts = np.empty(min(column.text_top + 1, column.text_capacity), np.uint64)
            self._machine.read(column.texts, cells.kept_texts)
        return not cells.is_regular
