"""Takes Visits to the machine: the queue that idle lanes draw from, and the answers for those that kept their lanes."""

from typing import Any

import numpy as np

from pysnek._base.layout import HALF_SHIFT, Words
from pysnek._devices.buffers import Buffers
from pysnek._devices.machine import Memory
from pysnek._image.linker import IncrementalLinker, Packed
from pysnek._runtime.waiting.events import ANSWER, PLACE, ROW_WORDS, SPAN, WHO, arriving, have_tickets, who_of

_MOST_WORDS_AT_ONCE = 1 << 27


class RunQueue:
    def __init__(self, buffers: Buffers, linker: IncrementalLinker) -> None:
        self._buffers, self._linker = buffers, linker
        # Visits with the words of their spans, and the columns that hold spans.
        self._backlog: list[tuple[Words, Words, tuple[int, ...]]] = []
        self._for_tickets: list[tuple[Words, Words, tuple[int, ...]]] = []
        self._still_read: list[Memory] = []
        self._next_visit = self._visit_words = 0
        self.offered = 0  # the visits on the machine that no lane has taken
        self.pending = 0  # those, and the backlog's

    def add(self, visits: Words, words: Words, span_columns: tuple[int, ...] = (SPAN,)) -> None:
        self._backlog.append((visits, words, span_columns))
        self.pending += len(visits)

    def answer(self, events: Words, answers: list[Any]) -> None:
        """One answer for each event, or one for all."""
        if len(events):
            self._send(events, self._linker.pack_answers(answers), "Answered")

    def resume(self, events: Words) -> None:
        nothing = np.zeros(1, np.uint64)
        self._send(events, Packed(nothing, nothing, nothing[:0]), "Resumed")

    def _send(self, events: Words, packed: Packed, arrival: str) -> None:
        visits, held = events.copy(), have_tickets(events)
        visits[:, WHO], visits[:, ANSWER], visits[:, SPAN] = (
            arriving(who_of(events), arrival),
            packed.values,
            packed.spans,
        )
        if held.any():
            self._for_tickets.append((visits[held], packed.words, (SPAN,)))
            visits = visits[~held]
        if len(visits):
            self.add(visits, packed.words)

    def _upload(self, name: str, parts: list[tuple[Words, Words, tuple[int, ...]]], by_ticket: bool) -> tuple[int, int]:
        """Gives the addresses of the visits and of their words."""
        count = sum(len(visits) for visits, _, _ in parts)
        block = np.empty(ROW_WORDS * count + sum(len(words) for _, words, _ in parts), np.uint64)
        table, all_words = block[: ROW_WORDS * count].reshape(count, ROW_WORDS), block[ROW_WORDS * count :]
        row = first_word = 0
        for visits, words, span_columns in parts:
            for column in span_columns if first_word else ():
                visits[:, column] += np.uint64(first_word) << HALF_SHIFT
            table[visits[:, PLACE] if by_ticket else slice(row, row + len(visits))] = visits
            all_words[first_word : first_word + len(words)] = words
            row, first_word = row + len(visits), first_word + len(words)
        address = self._buffers.upload(name, block)
        return address, address + table.nbytes

    def dispatch(self, unread: bool) -> dict[str, int]:
        """Gives the Job's fields for the next slice. While lanes have messages yet to read, none is overwritten."""
        if not unread:
            self._still_read.clear()
        answers = answer_words = 0
        if self._for_tickets:
            self._still_read += self._buffers.detach("answers") if unread else []
            parts, self._for_tickets = self._for_tickets, []
            answers, answer_words = self._upload("answers", parts, by_ticket=True)
        if self._backlog and not self.offered:
            self._still_read += self._buffers.detach("visits") if unread else []
            sizes = np.cumsum([len(words) for _, words, _ in self._backlog])
            taken = max(1, int(np.searchsorted(sizes, _MOST_WORDS_AT_ONCE)))
            parts, self._backlog = self._backlog[:taken], self._backlog[taken:]
            self._next_visit, self._visit_words = self._upload("visits", parts, by_ticket=False)
            self.offered = sum(len(visits) for visits, _, _ in parts)
        return {
            "visits": self._next_visit,
            "visit_words": self._visit_words,
            "answers": answers,
            "answer_words": answer_words,
        }

    def note_taken(self, count: int) -> None:
        self._next_visit += 8 * ROW_WORDS * count
        self.offered, self.pending = self.offered - count, self.pending - count
