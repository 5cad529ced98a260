"""A long text that can be changed in place, for StringIO."""

from __future__ import annotations


class BlockText:
    """A text stored in blocks, all but the last of SIZE characters.

    It is sliced like a str, but without negative indices.
    """

    SIZE = 256

    def __init__(self, text: str) -> None:
        self._blocks_, self._length_ = [], 0
        self.overwrite(0, text)

    def __len__(self) -> int:
        return self._length_

    def __getitem__(self, part: slice) -> str:
        start, stop, _ = part.indices(self._length_)
        first, skipped = divmod(start, self.SIZE)
        return "".join(self._blocks_[first : stop // self.SIZE + 1])[skipped : stop - start + skipped]

    def find(self, wanted: str, start: int, stop: int) -> int:
        for place in range(start, min(stop, self._length_), self.SIZE):
            if (found := self[place : min(place + self.SIZE + len(wanted) - 1, stop)].find(wanted)) >= 0:
                return place + found
        return -1

    def overwrite(self, start: int, text: str) -> None:
        """Writes over the text from `start`. The new text may extend past the end, but must not start beyond it."""
        size, end = self.SIZE, start + len(text)
        first, skipped = divmod(start, size)
        after = end // size + 1
        old = "".join(self._blocks_[first:after])
        new = old[:skipped] + text + old[skipped + len(text) :]
        self._blocks_[first:after] = [new[place : place + size] for place in range(0, len(new), size)]
        self._length_ = max(self._length_, end)

    def truncated(self, length: int) -> BlockText:
        last, kept = divmod(length, self.SIZE)
        self._blocks_[last:] = [self._blocks_[last][:kept]] if kept else []
        self._length_ = length
        return self
