"""Runs a job whose values are wanted as a column. They are read piece by piece, while later tasks run."""

import itertools

import numpy as np

from .._data.cells import SEEN, SORT, Cells
from .harvest import Harvest
from .scheduler import Backend, Run, Work

_TEXT_WORDS_PER_TASK, _SHARE_FOR_TEXTS = 12, 1 / 8
_BYTES_PER_TASK = 33
_READ_AT_ONCE = 1 << 21


class Tabulating(Run):
    """One batch, whose values are also written as cells. With `Work.cells == "kept"` they stay on the machine."""

    def __init__(self, backend: Backend, work: Work, harvest: Harvest) -> None:
        super().__init__(backend, work, harvest)
        count, self._keeps = work.task_count, work.cells == "kept"
        self._cells = Cells(count, work.image, backend.machine)
        self._finished = self._fetched = 0
        self._set(cells=backend.buffer("cells", 8 * count), sorts=backend.buffer("sorts", count))
        self._set(sorts_seen=backend.buffer("sorts seen", len(SEEN)))
        self._machine.clear(self._get("sorts_seen"), len(SEEN))
        if self._keeps:
            self._set(reals=backend.buffer("reals", 8 * count))
            return
        self._cells.words, self._cells.sorts = np.empty(count, np.uint64), np.empty(count, np.uint8)
        wanted = 8 * _TEXT_WORDS_PER_TASK * count + 2 * backend.held_bytes("input words")
        size = backend.affordable("texts", wanted, _SHARE_FOR_TEXTS)
        self._set(texts=backend.buffer("texts", size), text_words=size // 8)

    @staticmethod
    def fits(backend: Backend, work: Work) -> bool:
        is_held = backend.held_bytes("cells") >= 8 * work.task_count
        return is_held or _BYTES_PER_TASK * work.task_count < backend.machine.free_bytes() // 4

    def _batch_size(self) -> int:
        return self._work.task_count

    def _offer_tasks(self, count: int) -> None:
        if not self._get("busy"):
            self._finished = self._get("next_task")
        super()._offer_tasks(count)

    def _fetch_cells(self, end: int) -> bool:
        start, self._fetched = self._fetched, end
        if start < end:
            sorts = self._cells.sorts[start:end]
            self._machine.read(self._get("sorts") + start, sorts)
            if sorts.max() > SORT["True"]:  # A bool is all in its sort.
                self._machine.read(self._get("cells") + 8 * start, self._cells.words[start:end])
        return start < end

    def _work_ahead(self) -> bool:
        end = min(self._finished, self._fetched + _READ_AT_ONCE)
        return self._feeder.work_ahead() or (not self._keeps and self._fetch_cells(end))

    def _collect(self, count: int, finished: bool) -> None:
        """The outcomes are read only where the cells do not say it all."""
        cells, flags = self._cells, np.empty(len(SEEN), np.uint8)
        self._machine.read(self._get("sorts_seen"), flags)
        cells.seen = frozenset(itertools.compress(SEEN, flags.tolist()))
        if not finished or self._get("request"):
            return super()._collect(count, finished)
        self._harvest.cells = cells
        if self._keeps:
            names = "outcomes", "summaries", "cells", "sorts", "reals"
            cells.held = {name: self._backend.detach(name)[0] for name in names}
            return
        self._fetch_cells(count)
        if top := self._get("text_top"):
            cells.kept_texts = np.empty(min(top + 1, self._get("text_words")), np.uint64)
            self._machine.read(self._get("texts"), cells.kept_texts)
        if not cells.is_regular:
            super()._collect(count, finished)
