"""The Events that lanes leave and the Visits that answer them, as core_cu/tasks/visits.h lays them out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pysnek import _core
from pysnek._base.errors import ResultError
from pysnek._base.layout import ENDING, MESSAGE, VALUE, Words
from pysnek._base.layout import REASON as REASON
from pysnek._image.programs import Prepared

ARRIVAL = {name: number for number, name in enumerate(_core.ARRIVALS.split())}
YIELDING = {name: number for number, name in enumerate(_core.YIELDINGS.split())}
FIRST_SUBTASK = 1 << 32
_DECODED_AT_ONCE = 512

# The columns of an Event, and of a Visit.
ROW_WORDS = 4
WHO, PLACE, OUTCOME, STEPS_LEFT = range(ROW_WORDS)
ANSWER, SPAN = 2, 3

_WHO_MASK, _ENDING_SHIFT, _TOP_SHIFT, _HAS_TICKET = np.uint64((1 << 48) - 1), np.uint64(48), np.uint64(56), np.uint64(8)


def who_of(rows: Words) -> Words:
    return rows[:, WHO] & _WHO_MASK


def reasons_of(rows: Words) -> NDArray[np.uint8]:
    return (rows[:, WHO] >> _TOP_SHIFT).astype(np.uint8)


def have_tickets(rows: Words) -> NDArray[np.bool_]:
    held: NDArray[np.bool_] = rows[:, WHO] >> _ENDING_SHIFT & _HAS_TICKET != 0
    return held


def arriving(who: Words, arrival: str) -> Words:
    return who | np.uint64(ARRIVAL[arrival]) << _TOP_SHIFT


def joined(pieces: Sequence[Words]) -> Words:
    return pieces[0] if len(pieces) == 1 else np.concatenate(pieces)


@dataclass(frozen=True)
class Outbox:
    """The requests of one slice."""

    prepared: Prepared
    words: Words

    def values(self, rows: Words) -> list[Any]:
        """In place of one that cannot travel is its ResultError."""
        outcomes, endings = np.ascontiguousarray(rows[:, OUTCOME]), rows[:, WHO] >> _ENDING_SHIFT
        try:
            return self.prepared.decode(self.prepared.built.image, outcomes, endings, self.words)
        except ResultError as problem:
            if len(rows) == 1:
                return [problem]
        return self.values(rows[: len(rows) // 2]) + self.values(rows[len(rows) // 2 :])

    def pieces(self, rows: Words) -> Iterator[list[Any]]:
        """The values, a few at a time, so that each is used and freed while it is in the cache."""
        return (self.values(rows[first : first + _DECODED_AT_ONCE]) for first in range(0, len(rows), _DECODED_AT_ONCE))

    def error(self, row: Words) -> BaseException:
        assert int(row[WHO] >> _ENDING_SHIFT) & 7 == ENDING["Raised"]

        def part(which: int, rebuilder: object) -> Any:
            return _core.decode_result(
                self.prepared.built.image.handle, self.words, int(row[OUTCOME]), which, rebuilder
            )

        return self.prepared.rebuilder.error(lambda rebuilder: (part(VALUE, rebuilder), part(MESSAGE, None)))
