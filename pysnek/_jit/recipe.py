"""Ties compiled code, which holds no offsets and no captured values, to an image."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pysnek import _core
from pysnek._base.shared import CompiledCode, SegmentEntry
from pysnek._base.structs import Address, Words, joined_bytes
from pysnek._jit.analysis.image_reader import ImageReader, LogEntry, offset_of

Place = tuple[int, int]  # the number of a code object's Ref, and a word in that object


@dataclass
class Recipe:
    """It is made of what JSON can hold. The numbers of Refs are those that replaying the log gives."""

    log: list[LogEntry]
    constants: list[int]
    entries: list[list[Place | None]]  # for each segment, its start, and where its two nearest callers go on
    unchanged: list[int]
    unwritten_names: int  # this and the rest are as in CompiledCode
    copied_kinds: int
    window_words: int
    allows_finalizers: bool
    # For profile(): the number of a code object's Ref, an instruction, and why it is interpreted, or "" if it is not.
    notes: list[tuple[int, int, str]]

    def lines(self, reader: ImageReader) -> dict[tuple[str, int], str]:
        """The notes by file and line. A line that the sample never reached has none."""
        lines: dict[tuple[str, int], str] = {}
        for number, index, reason in self.notes if reader.replay(self.log) else ():
            place = reader.source_line(number, index)
            lines[place] = lines.get(place) or reason
        return lines


class Tables(NamedTuple):
    """What the lanes need in order to run the code on one image."""

    recipe: Recipe
    constants: Words
    memory: NDArray[np.uint8]  # the constants, the entries, the segments' pcs and the unchanged objects
    starts: list[int]  # of those four
    entry_mask: int

    def describe(self, code: CompiledCode, address: Address) -> None:
        """`address` is where the lanes find `memory`."""
        code.constants, code.entries, code.pcs, code.unchanged = (address + start for start in self.starts)
        code.entry_mask, code.unchanged_count = self.entry_mask, len(self.recipe.unchanged)
        code.unwritten_names, code.copied_kinds = self.recipe.unwritten_names, self.recipe.copied_kinds
        code.window_words, code.allows_finalizers = self.recipe.window_words, self.recipe.allows_finalizers


def _hash_table(starts: list[list[int]], mask: int) -> list[SegmentEntry]:
    """A search never wraps round, so there is room after the last place at which one can begin."""
    table = [SegmentEntry.zeroed()] * (mask + 2 + len(starts))
    for number, (pc, caller_pc, outer_pc) in enumerate(starts, 1):
        place = _core.first_entry(pc, mask)
        while table[place].pc:
            place += 1
        table[place] = SegmentEntry(pc=pc, segment=number, caller_pc=caller_pc, outer_pc=outer_pc)
    return table


def bind(recipe: Recipe, reader: ImageReader) -> Tables | None:
    """Gives None if the code is not right for the reader's image."""
    if not reader.replay(recipe.log):
        return None
    words = reader.words
    starts = [[offset_of(words[place[0]]) + place[1] if place else 0 for place in entry] for entry in recipe.entries]
    mask = (1 << (4 * len(starts)).bit_length()) - 1
    constants = np.array([words[number] for number in recipe.constants], np.uint64)
    parts = [
        constants.view(np.uint8),
        joined_bytes(_hash_table(starts, mask)),
        np.array([0, *(start[0] for start in starts)], np.uint32).view(np.uint8),
        np.array(sorted(offset_of(words[number]) for number in recipe.unchanged), np.uint32).view(np.uint8),
    ]
    return Tables(recipe, constants, np.concatenate(parts), np.cumsum([0, *map(len, parts[:-1])]).tolist(), mask)
