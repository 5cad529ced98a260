"""Takes Resumptions to one device: those for idle lanes, and the answers for interpreters that kept their lanes."""

from typing import NamedTuple

import numpy as np

from pysnek._base.shared import SPAN_SHIFT, ResumptionWord, RunQueue, Waiting
from pysnek._base.structs import Address, Words
from pysnek._devices.buffers import Buffers
from pysnek._devices.machine import Memory

_MAX_WORDS_AT_ONCE = 1 << 27


class Part(NamedTuple):
    resumptions: Words  # a row for each
    words: Words  # what their spans refer to
    span_columns: tuple[int, ...] = (ResumptionWord.SPAN,)


class DeviceQueue:
    def __init__(self, buffers: Buffers) -> None:
        self._buffers = buffers
        self._backlog: list[Part] = []
        self._for_tickets: list[Part] = []
        self._still_read: list[Memory] = []
        self._next_address = self._words_address = 0
        self.offered = 0  # the resumptions that are on the device, and that no lane has taken
        self.pending = 0  # those, and the ones in the backlog

    def add(self, part: Part) -> None:
        self._backlog.append(part)
        self.pending += len(part.resumptions)

    def answer_tickets(self, part: Part) -> None:
        self._for_tickets.append(part)

    def _upload_parts(self, name: str, parts: list[Part], by_ticket: bool) -> tuple[Address, Address]:
        """Joins the parts in one buffer. Gives the addresses of the resumptions and of their words."""
        table_words = ResumptionWord.COUNT * sum(len(part.resumptions) for part in parts)
        block = np.empty(table_words + sum(len(part.words) for part in parts), np.uint64)
        table, all_words = block[:table_words].reshape(-1, ResumptionWord.COUNT), block[table_words:]
        first_row = first_word = 0
        for rows, words, span_columns in parts:
            for column in span_columns if first_word else ():
                rows[:, column] += np.uint64(first_word << SPAN_SHIFT)
            table[rows[:, ResumptionWord.SLOT] if by_ticket else slice(first_row, first_row + len(rows))] = rows
            all_words[first_word : first_word + len(words)] = words
            first_row, first_word = first_row + len(rows), first_word + len(words)
        address = self._buffers.upload(name, block)
        return address, address + table.nbytes

    def upload(self, queue: RunQueue, waiting: Waiting) -> None:
        """Readies the Job for the next slice. While a lane has yet to copy what it was sent, old buffers are kept."""
        if not waiting.unread:
            self._still_read.clear()
        if self._for_tickets:
            self._still_read += self._buffers.detach("answers") if waiting.unread else []
            parts, self._for_tickets = self._for_tickets, []
            waiting.answers, waiting.answer_words = self._upload_parts("answers", parts, by_ticket=True)
        if self._backlog and not self.offered:
            self._still_read += self._buffers.detach("resumptions") if waiting.unread else []
            sizes = np.cumsum([len(part.words) for part in self._backlog])
            taken = max(1, int(np.searchsorted(sizes, _MAX_WORDS_AT_ONCE)))
            parts, self._backlog = self._backlog[:taken], self._backlog[taken:]
            self._next_address, self._words_address = self._upload_parts("resumptions", parts, by_ticket=False)
            self.offered = sum(len(part.resumptions) for part in parts)
        queue.resumptions, queue.resumption_words = self._next_address, self._words_address

    def note_taken(self, count: int) -> None:
        self._next_address += 8 * ResumptionWord.COUNT * count
        self.offered, self.pending = self.offered - count, self.pending - count
