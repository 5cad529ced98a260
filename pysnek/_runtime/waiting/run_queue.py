"""Takes Resumptions to the device: those for idle lanes, and the answers for interpreters that kept their lanes."""

from typing import Any, NamedTuple

import numpy as np

from pysnek._base.shared import SPAN_SHIFT, EventWord, ResumeKind, ResumptionWord, RunQueue, Waiting
from pysnek._base.structs import Address, Words
from pysnek._devices.buffers import Buffers
from pysnek._devices.machine import Memory
from pysnek._image.linker import IncrementalLinker, PackedValues
from pysnek._runtime.waiting.events import have_tickets, ids_of, with_kind

_MAX_WORDS_AT_ONCE = 1 << 27


class _Part(NamedTuple):
    resumptions: Words  # a row for each
    words: Words  # what their spans refer to
    span_columns: tuple[int, ...] = (ResumptionWord.SPAN,)


class HostRunQueue:
    def __init__(self, buffers: Buffers, linker: IncrementalLinker) -> None:
        self._buffers, self._linker = buffers, linker
        self._backlog: list[_Part] = []
        self._for_tickets: list[_Part] = []
        self._still_read: list[Memory] = []
        self._next_address = self._words_address = 0
        self.offered = 0  # the resumptions that are on the device, and that no lane has taken
        self.pending = 0  # those, and the ones in the backlog

    def add(self, resumptions: Words, words: Words, span_columns: tuple[int, ...] = (ResumptionWord.SPAN,)) -> None:
        self._backlog.append(_Part(resumptions, words, span_columns))
        self.pending += len(resumptions)

    def answer(self, events: Words, answers: list[Any]) -> None:
        """Resumes the interpreters of these events. There is either an answer for each, or one for all."""
        if len(events):
            self._send(events, self._linker.pack_answers(answers), ResumeKind.ANSWER)

    def resume(self, events: Words) -> None:
        """Resumes interpreters that were preempted."""
        nothing = np.zeros(1, np.uint64)
        self._send(events, PackedValues(nothing, nothing, nothing[:0]), ResumeKind.CONTINUE)

    def _send(self, events: Words, packed: PackedValues, kind: int) -> None:
        rows, held = np.empty((len(events), ResumptionWord.COUNT), np.uint64), have_tickets(events)
        rows[:, ResumptionWord.ID] = with_kind(ids_of(events), kind)
        rows[:, ResumptionWord.SLOT] = events[:, EventWord.SLOT]
        rows[:, ResumptionWord.VALUE], rows[:, ResumptionWord.SPAN] = packed.values, packed.spans
        if held.any():
            self._for_tickets.append(_Part(rows[held], packed.words))
            rows = rows[~held]
        if len(rows):
            self.add(rows, packed.words)

    def _upload_parts(self, name: str, parts: list[_Part], by_ticket: bool) -> tuple[Address, Address]:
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
