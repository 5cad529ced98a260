"""Routes Resumptions to a job's devices. An interpreter resumes where it was saved, and a subtask starts anywhere."""

import collections
from typing import Any

import numpy as np

from pysnek._base.shared import SPAN_SHIFT, EventWord, ResumeKind, ResumptionWord
from pysnek._base.structs import Words
from pysnek._image.linker import IncrementalLinker, PackedValues
from pysnek._runtime.waiting.device_queue import DeviceQueue, Part
from pysnek._runtime.waiting.events import devices_of, have_tickets, ids_of, with_kind

_SUBTASK_SPANS = ResumptionWord.SLOT, ResumptionWord.SPAN


def _span_range(span: np.uint64) -> range:
    start = int(span) >> SPAN_SHIFT
    return range(start, start + (int(span) & (1 << SPAN_SHIFT) - 1))


def _with_own_words(rows: Words, words: Words) -> Part:
    """Some consecutive subtasks of a part, with only the words that they need.

    A parent's context comes before the calls of its subtasks, so only the first one's lies outside their words.
    """
    rows, contexts = rows.copy(), rows[:, ResumptionWord.SLOT]
    context, start = _span_range(contexts[0]), _span_range(rows[0, ResumptionWord.SPAN]).start
    stop = _span_range(rows[-1, ResumptionWord.SPAN]).stop
    for column in _SUBTASK_SPANS:
        rows[:, column] -= np.uint64(start - len(context) << SPAN_SHIFT)
    rows[contexts == contexts[0], ResumptionWord.SLOT] = len(context)
    return Part(rows, np.concatenate([words[context.start : context.stop], words[start:stop]]), _SUBTASK_SPANS)


class HostRunQueue:
    def __init__(self, linker: IncrementalLinker) -> None:
        self._linker = linker
        self.devices: list[DeviceQueue] = []
        self._subtasks: collections.deque[tuple[Words, Words]] = collections.deque()
        self.subtask_count = 0  # those that no device has been given

    @property
    def pending(self) -> int:
        return self.subtask_count + sum(device.pending for device in self.devices)

    def add_subtasks(self, resumptions: Words, words: Words) -> None:
        self._subtasks.append((resumptions, words))
        self.subtask_count += len(resumptions)

    def deal_subtasks(self, device: DeviceQueue, count: int) -> None:
        """Gives the device the first `count` subtasks."""
        self.subtask_count -= count
        while count:
            rows, words = self._subtasks.popleft()
            if count < len(rows):
                self._subtasks.appendleft((rows[count:], words))
            device.add(_with_own_words(rows[:count], words))
            count -= min(count, len(rows))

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
        numbers = devices_of(events) if len(self.devices) > 1 else 0
        for number, device in enumerate(self.devices):
            is_own = numbers == number
            if (with_tickets := is_own & held).any():
                device.answer_tickets(Part(rows[with_tickets], packed.words))
            if (saved := is_own & ~held).any():
                device.add(Part(rows if saved.all() else rows[saved], packed.words))
