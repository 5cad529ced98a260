"""Reads the Events that lanes leave. They are rows of words, as core_cu/runtime/job.h lays them out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pysnek import _core
from pysnek._base.errors import ResultError
from pysnek._base.shared import ENDING_MASK, HAS_TICKET, ID_BITS, TOP_BYTE_SHIFT, Ending, EventWord, PackedResultWord
from pysnek._base.structs import Words
from pysnek._image.programs import Programs

_DECODED_AT_ONCE = 512
_ID_MASK, _ID_BITS, _TOP_BYTE_SHIFT = np.uint64((1 << ID_BITS) - 1), np.uint64(ID_BITS), np.uint64(TOP_BYTE_SHIFT)
_DEVICE_SHIFT = np.uint64(TOP_BYTE_SHIFT - 1)  # a bit of the id that the lanes leave clear


def ids_of(events: Words) -> Words:
    return events[:, EventWord.ID] & _ID_MASK


def reasons_of(events: Words) -> NDArray[np.uint8]:
    return (events[:, EventWord.ID] >> _TOP_BYTE_SHIFT).astype(np.uint8)


def have_tickets(events: Words) -> NDArray[np.bool_]:
    held: NDArray[np.bool_] = events[:, EventWord.ID] >> _ID_BITS & np.uint64(HAS_TICKET) != 0
    return held


def mark_device(events: Words, device: int) -> None:
    """Notes which of the job's two devices the interpreters are saved on."""
    events[:, EventWord.ID] |= np.uint64(device) << _DEVICE_SHIFT


def devices_of(events: Words) -> Words:
    return events[:, EventWord.ID] >> _DEVICE_SHIFT & np.uint64(1)


def with_kind(ids: Words, kind: int) -> Words:
    """The `id` words of Resumptions of this ResumeKind."""
    return ids | np.uint64(kind) << _TOP_BYTE_SHIFT


def joined(pieces: Sequence[Words]) -> Words:
    return pieces[0] if len(pieces) == 1 else np.concatenate(pieces)


@dataclass(frozen=True)
class Requests:
    """The values that came with the events of one slice."""

    programs: Programs
    words: Words

    def values(self, events: Words) -> list[Any]:
        """The value of each event. One that cannot be rebuilt on the host is replaced by its ResultError."""
        outcomes, endings = np.ascontiguousarray(events[:, EventWord.OUTCOME]), events[:, EventWord.ID] >> _ID_BITS
        try:
            return self.programs.decode(outcomes, endings, self.words)
        except ResultError as problem:
            if len(events) == 1:
                return [problem]
        return self.values(events[: len(events) // 2]) + self.values(events[len(events) // 2 :])

    def pieces(self, events: Words) -> Iterator[list[Any]]:
        """The values, a few at a time, so that each is used and freed while it is in the processor's cache."""
        starts = range(0, len(events), _DECODED_AT_ONCE)
        return (self.values(events[first : first + _DECODED_AT_ONCE]) for first in starts)

    def error(self, event: Words) -> BaseException:
        assert int(event[EventWord.ID] >> _ID_BITS) & ENDING_MASK == Ending.RAISED
        image, offset = self.programs.image.handle, int(event[EventWord.OUTCOME])

        def part(which: int, rebuilder: object) -> Any:
            return _core.decode_result(image, self.words, offset, which, rebuilder)

        return self.programs.rebuilder.error(
            lambda rebuilder: (part(PackedResultWord.VALUE, rebuilder), part(PackedResultWord.MESSAGE, None))
        )
